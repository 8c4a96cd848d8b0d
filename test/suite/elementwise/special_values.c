/* Edge cases that are written out from the array API standard, and long chains of large ops. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

#define INF INFINITY

typedef struct {
    ar_array (*function)(ar_array);
    double z[2], wanted[2];
} special_case;

/* Those in which a NaN leaves a sign that is specified, and those in which C differs. */
static const special_case cases[] = {
    {ar_exp, {NAN, 0}, {NAN, 0}},        {ar_exp, {NAN, -0.0}, {NAN, -0.0}},
    {ar_expm1, {NAN, 0}, {NAN, 0}},      {ar_expm1, {-0.0, 0}, {0, 0}},
    {ar_expm1, {-INF, NAN}, {-1, 0}},    {ar_cosh, {INF, NAN}, {INF, NAN}},
    {ar_sinh, {NAN, 0}, {NAN, 0}},       {ar_tanh, {0, INF}, {0, NAN}},
    {ar_tanh, {0, NAN}, {0, NAN}},       {ar_tanh, {NAN, 0}, {NAN, 0}},
    {ar_tanh, {INF, 2}, {1, 0}},         {ar_sqrt, {INF, NAN}, {INF, NAN}},
    {ar_sqrt, {NAN, INF}, {INF, INF}},   {ar_log, {-INF, NAN}, {INF, NAN}},
    {ar_log1p, {NAN, INF}, {INF, NAN}},  {ar_acos, {NAN, INF}, {NAN, -INF}},
    {ar_acosh, {-INF, NAN}, {INF, NAN}}, {ar_acosh, {NAN, INF}, {INF, NAN}},
    {ar_asinh, {NAN, 0}, {NAN, 0}},      {ar_atanh, {0, NAN}, {0, NAN}},
    {ar_atanh, {INF, NAN}, {0, NAN}},    {ar_sign, {-0.0, -0.0}, {0, 0}},
};

static void complex_special_values(void **state)
{
    (void)state;
    double inputs[COUNT(cases)][2];
    ar_array results[COUNT(cases)];
    for (int i = 0; i < 2 * COUNT(cases); i++)
        inputs[i / 2][i % 2] = cases[i / 2].z[i % 2];
    ar_array z = upload_doubles((const double *)inputs, AR_C64, AR_SHAPE(COUNT(cases)));
    for (int i = 0; i < COUNT(cases); i++)
        results[i] =
            i && cases[i].function == cases[i - 1].function ? results[i - 1] : cases[i].function(z);
    assert_ok(ar_eval_many(COUNT(results), results));
    for (int i = 0; i < 2 * COUNT(cases); i++) {
        double got = read_element(results[i / 2], i), wanted = cases[i / 2].wanted[i % 2];
        assert_near(got, wanted, 0);
        if (!isnan(wanted) && !signbit(got) != !signbit(wanted))
            fail_msg("part %d of case %d has the wrong sign", i % 2, i / 2);
    }
}

static void complex_quotients_do_not_overflow_early(void **state)
{
    (void)state;
    ar_array large = ar_full(ar_complex(0x1p100, 0x1p100), AR_C64, AR_SHAPE(1));
    assert_values(ar_div(large, large), 1, 0);
    ar_array ends =
        ar_from_host((float[]){0x1p70F, 0x1p70F, 0x1p-90F, -0x1p-90F}, AR_C64, AR_SHAPE(2));
    assert_values(ar_reciprocal(ends), 0x1p-71, -0x1p-71, 0x1p89, 0x1p89);
    assert_values(ar_div(ar_conj(ends), ends), 0, -1, 0, 1);
}

static void a_nan_has_a_sign(void **state)
{
    (void)state;
    const ar_dtype dtypes[] = {AR_F16, AR_BF16, AR_F32, AR_F64};
    ar_array signs[COUNT(dtypes)][2];
    for (int i = 0; i < COUNT(dtypes); i++) {
        ar_array a = upload_doubles((double[]){NAN, -NAN, NAN, 1}, dtypes[i], AR_SHAPE(4));
        ar_array b = upload_doubles((double[]){-0.0, 2, -NAN, -NAN}, dtypes[i], AR_SHAPE(4));
        signs[i][0] = ar_signbit(a);
        signs[i][1] = ar_signbit(ar_copysign(a, b));
    }
    assert_ok(ar_eval_many(2 * COUNT(dtypes), (ar_array *)signs));
    for (int i = 0; i < COUNT(dtypes); i++) {
        assert_values(signs[i][0], 0, 1, 0, 0);
        assert_values(signs[i][1], 1, 0, 1, 1);
    }
}

static void integer_edges_survive_fusion(void **state)
{
    (void)state;
    ar_array a = ar_from_host((int32_t[]){7, INT32_MIN}, AR_I32, AR_SHAPE(2));
    ar_array b = ar_from_host((int32_t[]){0, -1}, AR_I32, AR_SHAPE(2));
    ar_array x = ar_from_host((int32_t[]){INT32_MAX, 0}, AR_I32, AR_SHAPE(2));
    ar_array quotient = ar_floor_divide(a, b), grows = ar_greater(ar_add(x, ar_int(1)), x);
    assert_ok(AR_EVAL(quotient, grows));
    assert_values(quotient, 0, INT32_MIN);
    assert_values(grows, 0, 1);
    ar_array bytes = ar_from_host((int8_t[]){10, 10}, AR_I8, AR_SHAPE(2));
    assert_values(ar_less(ar_dot(bytes, bytes), ar_int(0)), 1);
}

static void clip_takes_either_bound_or_none(void **state)
{
    (void)state;
    ar_array a = ar_from_host((float[]){-5, -0.0F, 0.5F, 9, NAN}, AR_F32, AR_SHAPE(5));
    ar_array tops = ar_from_host((float[]){NAN, 1, -1, 3, 3}, AR_F32, AR_SHAPE(5));
    ar_array bytes = ar_from_host((uint8_t[]){0, 3, 100, 201, 255}, AR_U8, AR_SHAPE(5));
    ar_array both = ar_clip(a, ar_int(0), ar_num(1)), above = ar_clip(a, ar_int(0), AR_NONE);
    ar_array below = ar_clip(a, AR_NONE, tops), crossed = ar_clip(a, ar_int(0), tops);
    ar_array whole = ar_clip(bytes, ar_int(3), ar_int(200));
    assert_ok(AR_EVAL(both, above, below, crossed, whole));
    assert_values(both, 0, 0, 0.5, 1, NAN);
    assert_true(signbit(read_element(both, 1)));
    assert_values(above, 0, 0, 0.5, 9, NAN);
    assert_values(below, NAN, 0, -1, 3, NAN);
    assert_values(crossed, NAN, 0, -1, 3, NAN);
    assert_values(whole, 3, 3, 100, 200, 200);
    assert_int_equal(ar_dtype_of(whole), AR_U8);
    assert_values(ar_clip(a, AR_NONE, AR_NONE), -5, 0, 0.5, 9, NAN);
    assert_shape(ar_clip(a, ar_zeros(AR_F32, AR_SHAPE(0, 1)), AR_NONE), 0, 5);
    assert_error(ar_clip(a, ar_zeros(AR_F32, AR_SHAPE(2)), ar_int(1)), AR_ERR_SHAPE, "ar_clip");
    assert_error(ar_clip(ar_astype(a, AR_C64), AR_NONE, AR_NONE), AR_ERR_TYPE, "ar_clip", "c64");
    assert_error(ar_clip(bytes, ar_int(-1), AR_NONE), AR_ERR_TYPE, "ar_clip", "-1");
    assert_error(ar_clip(AR_NONE, a, a), AR_ERR_ARGUMENT, "ar_clip");
}

/* Some 6,000 instructions. Only the interpreter takes that many in no time. */
static void long_complex_chains_are_cut_into_few_kernels(void **state)
{
    (void)state;
    if (!is_interpreted())
        skip();
    ar_array z = ar_from_host((double[]){0.3, 0.4, -0.2, 0.1}, AR_C128, AR_SHAPE(2));
    for (int i = 0; i < 20; i++)
        z = ar_exp(ar_log(ar_tanh(ar_atanh(ar_sin(ar_asin(z))))));
    assert_in_range(launches_for(z), 2, 12);
    assert_near(read_element(z, 1), 0.4, 1e-12);
    assert_near(read_element(z, 2), -0.2, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(complex_special_values),
        TEST(complex_quotients_do_not_overflow_early),
        TEST(a_nan_has_a_sign),
        TEST(integer_edges_survive_fusion),
        TEST(clip_takes_either_bound_or_none),
        TEST(long_complex_chains_are_cut_into_few_kernels),
    };
    return RUN_TESTS(tests);
}
