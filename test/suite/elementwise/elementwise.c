/* Every elementwise function and cast in every type, against the scalar reference. */
#include "support/harness.h"
#include "support/samples.h"
#include "support/scalar_reference.h"

#include <math.h>
#include <stdlib.h>

enum { LENGTH = SAMPLE_COUNT };

static const int real_ulps[FUNCTION_COUNT] = {
#define OF_REALS(name, ulps, value) [FN_##name] = (ulps),
#include "support/catalog.def"
};
static const int complex_ulps[FUNCTION_COUNT] = {
#define OF_COMPLEXES(name, ulps, value) [FN_##name] = (ulps),
#include "support/catalog.def"
};

/* Element i of a result is made from sample (first + i) % LENGTH. */
typedef struct {
    exact a[LENGTH], b[LENGTH];
    ar_array x, y;
    int first;
} operands;

static operands *make_operands(ar_dtype dtype)
{
    static operands made;
    make_samples(dtype, made.a, made.b);
    made.x = upload_exact(made.a, dtype, AR_SHAPE(LENGTH));
    made.y = upload_exact(made.b, dtype, AR_SHAPE(LENGTH));
    made.first = 0;
    return &made;
}

/* The error may be `ulps` of the result's modulus, or of `least` if that is more. */
typedef struct {
    long double ulps, least;
    bool any_sign; /* of a part that is 0 or infinite */
    bool anything;
} bound;

static bool is_moderate(exact z)
{
    long double size = hypotl(z.re, z.im);
    return size == 0 || (size > 0x1p-60 && size < 0x1p60);
}

static bound bound_of(function_id id, ar_dtype dtype, exact a, exact b, exact wanted)
{
    if (kind_of(dtype) != COMPLEXES) {
        int ulps = kind_of(result_dtype(id, dtype)) == FLOATS
        ? real_ulps[id] : 0;
        return (bound){.ulps = is_half(dtype) && ulps ? 1 : ulps,
                       .least = id == FN_logaddexp || id == FN_lgamma};
    }
    bound allowed = {.ulps = complex_ulps[id]};
    /* The standard leaves their infinities open. */
    if (id == FN_mul || id == FN_square || id == FN_div || id == FN_reciprocal || id == FN_pow) {
        allowed.any_sign = true;
        allowed.anything = !is_moderate(a) || (id == FN_pow && !is_moderate(wanted));
    }
    if (id == FN_pow && (a.re != 0 || a.im != 0))
        allowed.ulps *=
            1 + hypotl(b.re, b.im) * hypotl(logl(hypotl(a.re, a.im)), atan2l(a.im, a.re));
    /* It leaves these signs open too; complex_special_values has those that it does not. */
    bool periodic = id == FN_exp || id == FN_expm1;
    allowed.any_sign |= allowed.ulps > 0 && (isnan(a.re + wanted.re) || isnan(a.im + wanted.im) ||
                                             (periodic && isinf(a.im)));
    return allowed;
}

static long double error_allowed(long double size, ar_dtype dtype, bound allowed)
{
    size = fmaxl(fmaxl(size, allowed.least), ldexpl(1, 1 - top_exponent_of(dtype)));
    return ldexpl(allowed.ulps, ilogbl(size) + 1 - digits_of(dtype));
}

static bool identical(long double a, long double b, bool any_sign)
{
    return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b)) ||
           (any_sign && (a == 0 || isinf(a)) && fabsl(a) == fabsl(b));
}

static bool part_agrees(long double got, long double wanted, long double rounded, ar_dtype dtype,
                        bound allowed)
{
    return identical(got, rounded, allowed.any_sign) ||
           (allowed.ulps > 0 && isfinite(rounded) && wanted != 0 &&
            fabsl(got - wanted) <= error_allowed(fabsl(wanted), dtype, allowed));
}

static bool agrees(exact got, exact wanted, ar_dtype dtype, bound allowed)
{
    exact rounded = converted(wanted, dtype, dtype);
    if (allowed.anything || (part_agrees(got.re, wanted.re, rounded.re, dtype, allowed) &&
                             part_agrees(got.im, wanted.im, rounded.im, dtype, allowed)))
        return true;
    if (kind_of(dtype) != COMPLEXES || allowed.ulps == 0)
        return false;
    if (!isfinite(rounded.re) || !isfinite(rounded.im))
        return false;
    bool wrong_zero = (wanted.re == 0 && !identical(got.re, wanted.re, false)) ||
                      (wanted.im == 0 && !identical(got.im, wanted.im, false));
    return (allowed.any_sign || !wrong_zero) &&
           hypotl(got.re - wanted.re, got.im - wanted.im) <=
               error_allowed(hypotl(wanted.re, wanted.im), dtype, allowed);
}

/* Prints the first element that is wrong, and says whether there is one. Null bounds allow nothing.
 */
static bool differs(const char *name, const operands *in, ar_array result, const exact *wanted,
                    const bound *bounds)
{
    exact *got = read_exact(result);
    bool wrong = false;
    for (int k = 0; k < ar_size(result) && !wrong; k++) {
        int i = (in->first + k) % LENGTH;
        wrong = !agrees(got[k], wanted[i], ar_dtype_of(result), bounds ? bounds[i] : (bound){0});
        if (wrong)
            print_error(
                "%s of %s (%.20Lg, %Lg), (%.20Lg, %Lg) is (%.20Lg, %Lg), not (%.20Lg, %Lg)\n", name,
                ar_dtype_name(ar_dtype_of(in->x)), in->a[i].re, in->a[i].im, in->b[i].re,
                in->b[i].im, got[k].re, got[k].im, wanted[i].re, wanted[i].im);
    }
    free(got);
    return wrong;
}

static bool function_differs(function_id id, ar_dtype dtype, const operands *in, ar_array result)
{
    static exact wanted[LENGTH];
    static bound bounds[LENGTH];
    for (int k = 0; k < LENGTH && k < ar_size(result); k++) {
        int i = (in->first + k) % LENGTH;
        wanted[i] = scalar_reference(id, dtype, in->a[i], in->b[i]);
        bounds[i] = bound_of(id, dtype, in->a[i], in->b[i], wanted[i]);
    }
    assert_int_equal(ar_dtype_of(result), result_dtype(id, dtype));
    assert_int_equal(ar_ndim(result), ar_ndim(in->x));
    assert_int_equal(ar_size(result), ar_size(in->x));
    return differs(function_name(id), in, result, wanted, bounds);
}

/* Maths on integers is a cast and then the f64 function, so where compiling is slow one will do. */
static bool is_tried(function_id id, ar_dtype dtype)
{
    bool repeats =
        kind_of(dtype) & BITS && result_dtype(id, dtype) == AR_F64 && id != FN_div && id != FN_sqrt;
    return result_dtype(id, dtype) && !(repeats && samples_on_opencl());
}

static int wrong_functions(const operands *in)
{
    ar_dtype dtype = ar_dtype_of(in->x);
    ar_array results[FUNCTION_COUNT];
    for (EACH_FUNCTION(id))
        results[id] = is_tried(id, dtype) ? apply(id, in->x, in->y) : ar_zeros(dtype, AR_SHAPE(0));
    assert_ok(ar_eval_many(FUNCTION_COUNT, results));
    int wrong = 0;
    for (EACH_FUNCTION(id))
        wrong += is_tried(id, dtype) && function_differs(id, dtype, in, results[id]);
    return wrong;
}

static void functions_match_the_reference(void **state)
{
    (void)state;
    int wrong = 0;
    for (EACH_DTYPE(dtype))
        wrong += wrong_functions(make_operands(dtype));
    assert_int_equal(wrong, 0);
}

/* A layout changes only the loads, so where compiling is slow, a type of each size will do. */
static bool tries_layouts(ar_dtype dtype)
{
    return is_interpreted() || is_long_run() || dtype == AR_I8 || dtype == AR_F16 ||
           dtype == AR_U32 || dtype == AR_I64;
}

static void strided_and_broadcast_operands(void **state)
{
    (void)state;
    static exact backwards[2 * LENGTH][2];
    int wrong = 0;
    for (EACH_DTYPE(dtype)) {
        if (!tries_layouts(dtype))
            continue;
        operands *in = make_operands(dtype);
        for (int i = 0; i < 2 * LENGTH; i++)
            backwards[2 * LENGTH - 1 - i][1] = in->a[i % LENGTH];
        ar_array whole =
            upload_exact((const exact *)backwards, dtype, AR_SHAPE(2, 2 * (int64_t)LENGTH));
        in->x = ar_slice(whole, AR_INDEX(AR_ALL, AR_STEP(-1, AR_END, -2)));
        wrong += wrong_functions(in);
    }
    assert_int_equal(wrong, 0);
}

static void operands_of_rank_zero_and_empty_ones(void **state)
{
    (void)state;
    int wrong = 0;
    for (EACH_DTYPE(dtype)) {
        operands *in = make_operands(dtype);
        uint64_t launches = ar_get_stats().launches;
        in->x = in->y = ar_zeros(dtype, AR_SHAPE(3, 0));
        wrong += wrong_functions(in);
        assert_int_equal(ar_get_stats().launches, launches);
        in->first = LENGTH - 1;
        in->x = upload_exact(in->a + in->first, dtype, AR_SCALAR_SHAPE);
        in->y = upload_exact(in->b + in->first, dtype, AR_SCALAR_SHAPE);
        wrong += tries_layouts(dtype) ? wrong_functions(in) : 0;
    }
    assert_int_equal(wrong, 0);
}

static bool casts(ar_dtype from, ar_dtype to)
{
    return kind_of(from) != COMPLEXES || !(kind_of(to) & REALS);
}

static void casts_and_where_match_the_reference(void **state)
{
    (void)state;
    static exact wanted[LENGTH];
    int wrong = 0;
    for (EACH_DTYPE(from)) {
        const operands *in = make_operands(from);
        ar_array results[LAST_DTYPE + 1] = {ar_where(in->y, in->x, in->y)};
        for (EACH_DTYPE(to))
            results[to] = casts(from, to) ? ar_astype(in->x, to) : in->x;
        assert_ok(ar_eval_many(COUNT(results), results));
        for (int i = 0; i < LENGTH; i++)
            wanted[i] = in->b[i].re != 0 || in->b[i].im != 0 ? in->a[i] : in->b[i];
        wrong += differs("ar_where", in, results[0], wanted, NULL);
        for (EACH_DTYPE(to)) {
            if (!casts(from, to))
                continue;
            for (int i = 0; i < LENGTH; i++)
                wanted[i] = converted(in->a[i], from, to);
            assert_int_equal(ar_dtype_of(results[to]), to);
            wrong += differs(ar_dtype_name(to), in, results[to], wanted, NULL);
        }
    }
    assert_int_equal(wrong, 0);
}

static void other_types_are_refused(void **state)
{
    (void)state;
    for (EACH_DTYPE(dtype)) {
        ar_array a = ar_ones(dtype, AR_SHAPE(3));
        for (EACH_FUNCTION(id))
            if (!result_dtype(id, dtype))
                assert_error(apply(id, a, a), AR_ERR_TYPE, function_name(id), ar_dtype_name(dtype));
        for (EACH_DTYPE(to))
            if (!casts(dtype, to))
                assert_error(ar_astype(a, to), AR_ERR_TYPE, "ar_astype", "imaginary");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(functions_match_the_reference),
        TEST(strided_and_broadcast_operands),
        TEST(operands_of_rank_zero_and_empty_ones),
        TEST(casts_and_where_match_the_reference),
        TEST(other_types_are_refused),
    };
    return RUN_TESTS(tests);
}
