/* Every function that is not elementwise, on every kind of input. In each type and layout it must
 * give what it gives for a plain copy in the widest type of that kind, whose values the other tests
 * check. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LAST AR_AXES(-1)
#define KEYS ar_from_host((int32_t[]){7, 7, 2}, AR_I32, AR_SHAPE(3))
#define PICKS ar_from_host((int32_t[]){2, 0, 2}, AR_I32, AR_SHAPE(3))
#define FLAT(a) ar_reshape(a, AR_SHAPE(-1))
#define TURNED(a) ar_flip(a, AR_ALL_AXES)
#define ONE AR_SHAPE(1)

static ar_array weighing(ar_array a)
{
    ar_histogram_options options = {.size = sizeof options, .bins = 2, .weights = a};
    return ar_histogram(ar_astype(ar_astype(a, AR_BOOL), AR_F32), &options).counts;
}

/* Name, kinds taken, how the result's type follows from that of `a`, and the call. */
#define FUNCTIONS(X)                                                                               \
    X(sum, ALL_KINDS, SUMMED, ar_sum(a, AR_ALL_AXES))                                              \
    X(prod, ALL_KINDS, SUMMED, ar_prod(a, AR_AXES(0)))                                             \
    X(max, ORDERED, SAME, ar_max(a, AR_ALL_AXES))                                                  \
    X(argmin, ORDERED, COUNTED, ar_argmin(a, LAST))                                                \
    X(any, ALL_KINDS, TRUTH, ar_any(a, AR_ALL_AXES))                                               \
    X(count_nonzero, ALL_KINDS, COUNTED, ar_count_nonzero(a, AR_ALL_AXES))                         \
    X(nansum, ALL_KINDS, SUMMED, ar_nansum(a, AR_ALL_AXES))                                        \
    X(nanargmax, ORDERED, COUNTED, ar_nanargmax(a, AR_ALL_AXES))                                   \
    X(nanstd, ALL_KINDS, INEXACT_PART, ar_nanstd(a, AR_ALL_AXES, 0))                               \
    X(average, ALL_KINDS, INEXACT, ar_average(a, TURNED(a), AR_ALL_AXES))                          \
    X(vector_norm, ALL_KINDS, INEXACT_PART, ar_vector_norm(a, AR_ALL_AXES, 2))                     \
    X(cov, ALL_KINDS, INEXACT, ar_cov(a, 0, 1))                                                    \
    X(corrcoef, ALL_KINDS, INEXACT, ar_corrcoef(a, -1))                                            \
    X(median, ORDERED, INEXACT, ar_median(a, AR_ALL_AXES))                                         \
    X(nanquantile, ORDERED, INEXACT, ar_nanquantile(a, ar_num(0.25), LAST, AR_QUANTILE_LINEAR))    \
    X(vecdot, NUMBERS, SAME, ar_vecdot(a, TURNED(a), 0))                                           \
    X(tensordot, NUMBERS, SAME, ar_tensordot(a, a, AR_AXES(0), AR_AXES(0)))                        \
    X(diff, ALL_KINDS, SAME, ar_diff(a, a, AR_NONE, 0, 1))                                         \
    X(gradient, ALL_KINDS, INEXACT, ar_gradient(a, ar_num(2), -1, 2))                              \
    X(cumulative_sum, ALL_KINDS, SUMMED, ar_cumulative_sum(a, 0, AR_NO_DTYPE, true))               \
    X(cumulative_prod, ALL_KINDS, SUMMED, ar_cumulative_prod(a, 0, AR_NO_DTYPE, false))            \
    X(running_min, ORDERED, SAME, ar_scan(a, 0, AR_SCAN_MIN, false))                               \
    X(scan_values, ALL_KINDS, SUMMED, ar_scan_by_key(KEYS, a, 0, AR_SCAN_SUM, true))               \
    X(scan_keys, ALL_KINDS, COUNTED,                                                               \
      ar_scan_by_key(a, ar_astype(a, AR_BOOL), -1, AR_SCAN_SUM, false))                            \
    X(reduce_values, ORDERED, SAME, ar_reduce_by_key(KEYS, a, 0, AR_SCAN_MAX).values)              \
    X(reduce_keys, ALL_KINDS, SAME, ar_reduce_by_key(FLAT(a), FLAT(a), 0, AR_SCAN_SUM).keys)       \
    X(sort, ORDERED, SAME, ar_sort(a, 0, true))                                                    \
    X(argsort, ORDERED, COUNTED, ar_argsort(a, -1, false))                                         \
    X(sort_by_key, ALL_KINDS, SAME, ar_sort_by_key(KEYS, a, 0, false).values)                      \
    X(top_k, ORDERED, COUNTED, ar_top_k(a, 0, 2, false).indices)                                   \
    X(searchsorted, ORDERED, COUNTED,                                                              \
      ar_searchsorted(ar_sort(FLAT(a), 0, false), a, AR_NONE, AR_SIDE_RIGHT))                      \
    X(unique_values, ALL_KINDS, SAME, ar_unique_values(a))                                         \
    X(unique_inverse, ALL_KINDS, COUNTED, ar_unique_inverse(a).inverse_indices)                    \
    X(unique_counts, ALL_KINDS, COUNTED, ar_unique_counts(a).counts)                               \
    X(isin, ALL_KINDS, TRUTH, ar_isin(a, ar_slice(FLAT(a), AR_INDEX(AR_RANGE(0, 2))), false))      \
    X(union1d, ALL_KINDS, SAME, ar_union1d(a, ar_bool(true)))                                      \
    X(intersect1d, ALL_KINDS, SAME, ar_intersect1d(a, TURNED(a)))                                  \
    X(histogram, ORDERED, COUNTED,                                                                 \
      ar_histogram(a, &(ar_histogram_options){.size = sizeof(ar_histogram_options), .bins = 4})    \
          .counts)                                                                                 \
    X(weights, ALL_KINDS, SUMMED, weighing(a))                                                     \
    X(bincount, BITS, SUMMED, ar_bincount(FLAT(a), FLAT(a), 2))                                    \
    X(nonzero, ALL_KINDS, COUNTED, ar_nonzero(a).along[0])                                         \
    X(extract, ALL_KINDS, SAME, ar_extract(TURNED(a), a))                                          \
    X(compress, ALL_KINDS, SAME, ar_compress(PICKS, a, -1))                                        \
    X(take, ALL_KINDS, SAME, ar_take(a, PICKS, -1))                                                \
    X(as_indices, INTEGERS, COUNTED, ar_take(ar_arange(AR_I64, 9, 0, -1), a, 0))                   \
    X(put, ALL_KINDS, SAME, ar_put(a, PICKS, ar_bool(true)))                                       \
    X(set_masked, ALL_KINDS, SAME,                                                                 \
      ar_set_slice(a, AR_INDEX(AR_ARRAY(ar_logical_not(a))), ar_bool(true)))                       \
    X(add_at, NUMBERS, SAME, ar_add_at(a, AR_INDEX(AR_ARRAY(PICKS)), a))                           \
    X(repeat, ALL_KINDS, SAME, ar_repeat(a, PICKS, -1))                                            \
    X(as_counts, INTEGERS, SAME, ar_repeat(FLAT(a), FLAT(a), 0))                                   \
    X(shuffle, ALL_KINDS, SAME, ar_shuffle(&(ar_rng){5, 0}, a))                                    \
    X(pad, ALL_KINDS, SAME, ar_pad(a, ONE, ONE, AR_PAD_REFLECT))                                   \
    X(roll, ALL_KINDS, SAME, ar_roll(a, AR_ALL_AXES, ONE))                                         \
    X(tile, ALL_KINDS, SAME, ar_tile(a, AR_SHAPE(2)))                                              \
    X(stack, ALL_KINDS, SAME, AR_STACK(0, a, TURNED(a)))                                           \
    X(triu, ALL_KINDS, SAME, ar_triu(a, 1))                                                        \
    X(diag, ALL_KINDS, SAME, ar_diag(a, -1))

#define AS_DEFINITION(name, kinds, rule, call)                                                     \
    static ar_array call_##name(ar_array a)                                                        \
    {                                                                                              \
        return call;                                                                               \
    }
FUNCTIONS(AS_DEFINITION)

typedef enum { SAME, SUMMED, INEXACT, INEXACT_PART, COUNTED, TRUTH } type_rule;

typedef struct {
    const char *name;
    int kinds;
    type_rule rule;
    ar_array (*call)(ar_array);
} function;

#define AS_ROW(name, kinds, rule, call) {#name, kinds, rule, call_##name},
static const function functions[] = {FUNCTIONS(AS_ROW)};
#define EACH_ROW(f)                                                                                \
    const function *f = functions;                                                                 \
    (f) < functions + COUNT(functions);                                                            \
    (f)++

typedef enum { STORED, STRIDED, BROADCAST, EMPTY, RANK_0, LAYOUT_COUNT } layout;

static ar_dtype type_by_rule(type_rule rule, ar_dtype dtype)
{
    bool whole = kind_of(dtype) & BITS;
    if (rule == COUNTED || rule == TRUTH)
        return rule == TRUTH ? AR_BOOL : AR_I64;
    if (rule == SUMMED && whole)
        return dtype == AR_BOOL || is_signed(dtype) ? AR_I64 : AR_U64;
    if (rule != SAME && whole)
        return AR_F64;
    return rule == INEXACT_PART ? part_of(dtype) : dtype;
}

/* A host's true may be any byte but 0. */
static ar_array upload(const exact *values, int count, ar_dtype dtype, ar_shape shape)
{
    uint8_t bytes[18];
    for (int i = 0; i < count; i++)
        bytes[i] = values[i].re != 0 ? (uint8_t)(254 - 13 * i) : 0;
    return dtype == AR_BOOL ? ar_from_host(bytes, dtype, shape)
                            : upload_exact(values, dtype, shape);
}

/* Numbers that every type holds, as `dtype` holds them, in an array of type `held_as`. */
static ar_array input(layout how, ar_dtype dtype, ar_dtype held_as, bool plain)
{
    static const int numbers[9] = {3, 0, 4, 1, 1, 0, 0, 2, 3};
    exact values[9], scattered[18] = {{0}};
    for (int i = 0; i < 9; i++) {
        int number = numbers[how == BROADCAST ? i % 3 : i];
        values[i] = converted((exact){number, number % 2}, AR_C128, dtype);
        scattered[i % 3 * 6 + 4 - i / 3 * 2] = values[i];
    }
    if (how == EMPTY || how == RANK_0)
        return upload(values, COUNT(values), held_as,
                      how == EMPTY ? AR_SHAPE(3, 0) : AR_SCALAR_SHAPE);
    if (plain || how == STORED)
        return upload(values, COUNT(values), held_as, AR_SHAPE(3, 3));
    if (how == BROADCAST)
        return ar_broadcast_to(upload(values, COUNT(values), held_as, AR_SHAPE(3)), AR_SHAPE(3, 3));
    return ar_transpose(ar_slice(upload(scattered, COUNT(scattered), held_as, AR_SHAPE(3, 6)),
                                 AR_INDEX(AR_ALL, AR_STEP(4, AR_END, -2))));
}

static bool is_close(long double actual, long double expected, ar_dtype dtype)
{
    int lost_bits = is_half(dtype) ? 1 : 5;
    long double slack = kind_of(dtype) & BITS ? 0 : ldexpl(1, lost_bits - digits_of(dtype));
    return actual == expected || (isnan(actual) && isnan(expected)) ||
           fabsl(actual - expected) <= slack * fmaxl(1, fabsl(expected));
}

static void compare(const function *f, layout how, ar_dtype dtype, ar_array result)
{
    ar_dtype wide = kind_of(dtype) & BITS ? AR_I64 : kind_of(dtype) == FLOATS
    ? AR_F64 : AR_C128;
    ar_array model = f->call(input(how, dtype, wide, true));
    ar_status status = ar_check(model);
    if (status != ar_check(result) || (status != AR_OK && how < EMPTY))
        fail_msg("%s of %s, layout %d: %s", f->name, ar_dtype_name(dtype), how, ar_last_error());
    if (status != AR_OK)
        return;
    ar_dtype to = type_by_rule(f->rule, dtype);
    if (ar_dtype_of(result) != to)
        fail_msg("%s of %s is %s", f->name, ar_dtype_name(dtype),
                 ar_dtype_name(ar_dtype_of(result)));
    check_shape(result, ar_shape_of(model), __FILE__, __LINE__);
    exact *actual = read_exact(result), *wanted = read_exact(model);
    for (int i = 0; i < ar_size(model); i++) {
        exact value = converted(wanted[i], ar_dtype_of(model), to);
        if (to == AR_BOOL)
            actual[i] = converted(actual[i], to, to);
        if (!is_close(actual[i].re, value.re, to) || !is_close(actual[i].im, value.im, to))
            fail_msg("%s of %s, layout %d: element %d is %Lg, not %Lg", f->name,
                     ar_dtype_name(dtype), how, i, actual[i].re, value.re);
    }
    free(actual);
    free(wanted);
}

/* The types are evaluated together, so that they share kernels. Those with bits in `chosen`. */
static void check_types(const function *f, layout how, unsigned chosen)
{
    ar_scope scope = ar_scope_begin();
    ar_array results[LAST_DTYPE + 1], good[LAST_DTYPE];
    int count = 0;
    for (EACH_DTYPE(dtype))
        if (chosen >> dtype & 1) {
            results[dtype] = f->call(input(how, dtype, dtype, false));
            if (ar_check(results[dtype]) == AR_OK)
                good[count++] = results[dtype];
        }
    assert_ok(ar_eval_many(count, good));
    for (EACH_DTYPE(dtype)) {
        if (!(chosen >> dtype & 1))
            continue;
        if (kind_of(dtype) & f->kinds)
            compare(f, how, dtype, results[dtype]);
        else if (how == STRIDED && ar_check(results[dtype]) != AR_ERR_TYPE)
            fail_msg("%s takes %s", f->name, ar_dtype_name(dtype));
    }
    assert_ok(ar_scope_end_keeping(scope, 0, NULL));
}

static void each_type_and_layout_gives_the_same(void **state)
{
    (void)state;
    static const char *const sampled[] = {"vecdot", "repeat", "scan_values"};
    for (EACH_ROW(f)) {
        for (layout how = STORED; !samples_kernels() && how < LAYOUT_COUNT; how++)
            check_types(f, how, how == STORED ? 1U << AR_BOOL : ~0U);
        for (int i = 0; samples_kernels() && i < COUNT(sampled); i++)
            if (strcmp(f->name, sampled[i]) == 0)
                check_types(f, STRIDED, 1U << AR_I8 | 1U << AR_U32 | 1U << AR_F16);
    }
}

static void errors_are_passed_on_and_sparse_arrays_refused(void **state)
{
    (void)state;
    ar_array failed = ar_fail(AR_ERR_IO, "the cause");
    ar_array sparse = ar_csr_from_dense(ar_zeros(AR_F32, AR_SHAPE(3, 0)));
    for (EACH_ROW(f)) {
        assert_error(f->call(sparse), AR_ERR_TYPE, "sparse");
        assert_error(f->call(failed), AR_ERR_IO, "the cause");
        assert_error(f->call(AR_NONE), AR_ERR_ARGUMENT, "AR_NONE");
    }
}

static void weak_scalars_and_the_highest_rank_are_like_any_array(void **state)
{
    (void)state;
    if (samples_kernels())
        skip();
    ar_shape deep = {.rank = AR_MAX_RANK};
    for (int axis = 0; axis < deep.rank; axis++)
        deep.dims[axis] = axis == 0 || axis == deep.rank - 1 ? 3 : 1;
    ar_array matrix = input(STRIDED, AR_I64, AR_I64, true);
    for (EACH_ROW(f)) {
        compare(f, RANK_0, AR_I64, f->call(ar_int(3)));
        ar_array result = f->call(ar_reshape(matrix, deep)), model = f->call(matrix);
        if (ar_check(result) != AR_OK)
            assert_int_equal(ar_check(result), AR_ERR_SHAPE);
        else if (ar_size(result) == ar_size(model) && f->call != call_triu)
            compare(f, STRIDED, AR_I64, ar_reshape(result, ar_shape_of(model)));
    }
}

/* Going over one would take many minutes. */
static void a_vast_broadcast_stays_lazy_or_is_refused(void **state)
{
    (void)state;
    if (samples_kernels())
        skip();
    int64_t many = (int64_t)1 << 40;
    ar_array a = ar_broadcast_to(input(STRIDED, AR_I64, AR_I64, true), AR_SHAPE(many, 3, 3));
    a = ar_reshape(a, AR_SHAPE(3, many, 3));
    for (EACH_ROW(f)) {
        ar_status status = ar_check(f->call(a));
        if (status != AR_OK && status != AR_ERR_SHAPE && status != AR_ERR_MEMORY)
            fail_msg("%s: %s", f->name, ar_last_error());
    }
    assert_error(ar_diff(a, AR_NONE, AR_NONE, 1, many - 1), AR_ERR_ARGUMENT, "65536");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_type_and_layout_gives_the_same),
        TEST(errors_are_passed_on_and_sparse_arrays_refused),
        TEST(weak_scalars_and_the_highest_rank_are_like_any_array),
        TEST(a_vast_broadcast_stays_lazy_or_is_refused),
    };
    return RUN_TESTS(tests);
}
