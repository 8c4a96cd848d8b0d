/* A range that is inferred wrongly would let a kernel go out of bounds. So random integer
 * expressions are used as indices into an axis that is just too short, and one just long enough. */
#include "support/catalog.h"
#include "support/exact.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { LENGTH = 4 };

#define LONGEST_AXIS 0x1p58L

static int below(uint64_t *seed, int limit)
{
    return (int)(next_bits(seed) % (uint64_t)limit);
}

static ar_dtype any_integer_type(uint64_t *seed)
{
    static const ar_dtype types[] = {AR_I8, AR_I16, AR_I32, AR_I64, AR_U8, AR_U16, AR_U32, AR_U64};
    return types[below(seed, COUNT(types))];
}

/* Near 0, or near where the type wraps. */
static exact number(uint64_t *seed, ar_dtype dtype)
{
    int small = below(seed, 12), where = below(seed, 10);
    long double value = where == 0   ? highest_of(dtype) - small
                        : where == 1 ? lowest_of(dtype) + small
                        : where == 2 ? -small
                                     : small;
    return (exact){wrapped(bits_of(value), dtype), 0};
}

static ar_array leaf(uint64_t *seed, ar_dtype dtype)
{
    exact values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = number(seed, dtype);
    int kind = below(seed, 4), first = below(seed, 9);
    if (kind == 0)
        return ar_arange(dtype, first, first + LENGTH, 1);
    if (kind > 1)
        return upload_exact(values, dtype, AR_SHAPE(LENGTH));
    ar_array weak = values->re < 0 ? ar_int((int64_t)values->re) : ar_uint((uint64_t)values->re);
    return ar_full(weak, dtype, AR_SHAPE(LENGTH));
}

/* Floats with NaN in place of all that is not positive, which may be every one. */
static ar_array with_nans(ar_array a)
{
    return ar_where(ar_greater(a, ar_int(0)), ar_astype(a, AR_F32), ar_num(NAN));
}

static ar_array rearranged(uint64_t *seed, ar_array a, ar_array b)
{
    ar_index second = AR_INDEX(AR_AT(1));
    switch (below(seed, 12)) {
    case 0:
        return ar_negative(a);
    case 1:
        return ar_where(ar_less(b, ar_int(4)), a, b);
    case 2:
        return ar_set_slice(a, AR_INDEX(AR_RANGE(0, 2)), ar_slice(b, second));
    case 3:
        return ar_add_at(a, AR_INDEX(AR_ARRAY(ar_argsort(b, 0, true))), b);
    case 4:
        return ar_take(a, ar_remainder(b, ar_int(LENGTH)), 0);
    case 5:
        return ar_slice(a, second);
    case 6:
        return ar_min(a, AR_ALL_AXES);
    case 7:
        return ar_nanargmin(with_nans(a), AR_ALL_AXES);
    case 8:
        return with_nans(a);
    case 9:
        return ar_searchsorted(a, b, AR_NONE, AR_SIDE_RIGHT);
    case 10:
        return ar_less(a, b);
    default:
        return ar_astype(a, any_integer_type(seed));
    }
}

static ar_array expression(uint64_t *seed, ar_dtype dtype, int depth)
{
    static const function_id inferred[] = {FN_add,     FN_sub,     FN_mul,       FN_floor_divide,
                                           FN_minimum, FN_maximum, FN_remainder, FN_bitwise_and};
    if (depth == 0 || below(seed, 5) == 0)
        return leaf(seed, dtype);
    ar_dtype own = below(seed, 3) ? dtype : any_integer_type(seed);
    ar_array a = expression(seed, own, depth - 1), b = expression(seed, own, depth - 1);
    ar_array result = below(seed, 2) ? apply(inferred[below(seed, COUNT(inferred))], a, b)
                                     : rearranged(seed, a, b);
    return ar_full(result, dtype, AR_SHAPE(LENGTH));
}

/* Made anew for each use, so that nothing is known of it. */
static ar_array indices_from(uint64_t seed)
{
    ar_dtype dtype = any_integer_type(&seed);
    return expression(&seed, dtype, 3);
}

static ar_status taking(uint64_t seed, long double extent)
{
    return ar_check(ar_take(ar_zeros(AR_U8, AR_SHAPE((int64_t)extent)), indices_from(seed), 0));
}

static void check_expression(uint64_t seed)
{
    ar_scope scope = ar_scope_begin();
    exact *values = read_exact(indices_from(seed));
    long double needed = 0;
    for (int i = 0; i < LENGTH; i++)
        needed = fmaxl(needed, fmaxl(values[i].re + 1, -values[i].re));
    free(values);
    if (taking(seed, fminl(needed - 1, LONGEST_AXIS)) != AR_ERR_INDEX)
        fail_msg("expression %d is let out of range", (int)seed);
    if (needed <= LONGEST_AXIS)
        assert_ok(taking(seed, needed));
    assert_ok(ar_scope_end_keeping(scope, 0, NULL));
}

/* Each expression is a kernel of its own, and the inference is the same for all backends. */
static void indices_pass_only_if_they_are_in_range(void **state)
{
    (void)state;
    int count = is_interpreted() ? 5000 : on_backend("cuda") ? 30 : 1;
    for (int seed = 1; seed <= count; seed++)
        check_expression((uint64_t)seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(indices_pass_only_if_they_are_in_range)};
    return RUN_TESTS(tests);
}
