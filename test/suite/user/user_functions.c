/* Users' own elementwise functions, inside fused kernels. */
#include "support/harness.h"
#include "support/user_code.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* It would never end on 0, which is what lies past a tail or outside a guard. */
static const char collatz[] = "static T step(T n) { return n % 2 ? 3 * n + 1 : n / 2; }\n"
                              "i32 steps(T n) {\n"
                              "    i32 count = 1000 / (i32)n * 0;\n"
                              "    for (; n != 1; n = step(n)) count++;\n"
                              "    return count;\n"
                              "}";

static ar_array steps_of(ar_array n)
{
    return AR_MAP_FUNCTION(collatz, "steps", ar_param_in(n));
}

static int reference_steps(int64_t n)
{
    int count = 0;
    for (; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    return count;
}

static void fuses_with_its_neighbours(void **state)
{
    (void)state;
    need_user_code();
    ar_array x = ramp(AR_I64, 0, 1003);
    ar_array total = ar_sum(ar_mul(steps_of(ar_add(x, ar_int(1))), ar_int(2)), AR_ALL_AXES);
    assert_int_equal(launches_for(total), 1);
    double expected = 0;
    for (int n = 1; n <= 1003; n++)
        expected += 2 * reference_steps(n);
    assert_true(read_double(total) == expected);
}

static void is_not_called_outside_its_array(void **state)
{
    (void)state;
    need_user_code();
    ar_array joined = AR_CONCAT(0, steps_of(ramp(AR_I32, 5, 3)), ramp(AR_I32, -2, 2),
                                steps_of(ramp(AR_I64, 26, 2)));
    assert_int_equal(launches_for(joined), 1);
    assert_values(joined, 5, 8, 16, -2, -1, 10, 111);
    assert_int_equal(launches_for(steps_of(ar_zeros(AR_I32, AR_SHAPE(0, 3)))), 0);
}

static void broadcasts_many_operands_of_any_type(void **state)
{
    (void)state;
    need_user_code();
    const char *source = "c128 mix(T a, T b, i8 c, bool d, c64 e, f16 f, f64 g, u64 h) {\n"
                         "  return make_c128(a * b + c + d + e.re, f * g + h + e.im); }";
    ar_array column = ar_reshape(ramp(AR_F32, 1, 2), AR_SHAPE(2, 1)), row = ramp(AR_F32, 10, 3);
    ar_array z = AR_MAP_FUNCTION(
        source, "mix", ar_param_in(column), ar_param_in(row), ar_param_in(ar_int(-3)),
        ar_param_in(ar_greater(row, ar_int(10))), ar_param_in(ar_complex(100, 200)),
        ar_param_in(ramp(AR_F16, 0.5, 1)), ar_param_in(column), ar_param_in(ar_uint(7)));
    assert_shape(z, 2, 3);
    assert_int_equal(launches_for(z), 1);
    assert_values(z, 107, 207.5, 109, 207.5, 110, 207.5, 117, 208, 120, 208, 122, 208);
}

static void sources_that_share_a_kernel_keep_their_own_names(void **state)
{
    (void)state;
    need_user_code();
    const char *first = "#define W 2\nT min(T x) { return x * W; } T f(T x) { return min(x); }";
    const char *second =
        "#define W 3\nT min(T x) { return x + W; } bool f(T x) { return min(x) > N; }";
    ar_array x = ramp(AR_F32, 1, 3), wide = ramp(AR_U8, 127, 3);
    ar_array a =
        AR_MAP_FUNCTION(first, "f", ar_param_in(AR_MAP_FUNCTION(first, "f", ar_param_in(x))));
    ar_array b = AR_MAP_FUNCTION(second, "f", ar_param_in(x), ar_param_constant("N", 4));
    ar_array c = AR_MAP_FUNCTION(first, "f", ar_param_in(wide));
    ar_array y = ar_add(ar_where(b, a, ar_negative(a)), c);
    assert_int_equal(launches_for(y), 1);
    assert_values(y, 250, 8, 14);
}

static void a_macro_hides_a_built_in_from_its_own_source_alone(void **state)
{
    (void)state;
    need_user_code();
    const char *own = "#define max(a, b) ((a) + (b))\n"
                      "T f(T x) { return max(x, 7); }";
    const char *plain = "T f(T x) { return max(x, (T)9); }";
    ar_array y = AR_MAP_FUNCTION(own, "f", ar_param_in(ramp(AR_F32, 1, 3)));
    y = AR_MAP_FUNCTION(own, "f", ar_param_in(AR_MAP_FUNCTION(plain, "f", ar_param_in(y))));
    assert_values(y, 16, 16, 17);
}

static void one_source_gives_bool_and_u8_in_one_kernel(void **state)
{
    (void)state;
    need_user_code();
    const char *source = "S f(i32 x) { return x; }";
    ar_argument x = ar_param_in(ramp(AR_I32, 0, 3));
    ar_array flag = AR_MAP_FUNCTION(source, "f", x, ar_param_type("S", AR_BOOL));
    ar_array byte = AR_MAP_FUNCTION(source, "f", x, ar_param_type("S", AR_U8));
    assert_values(ar_add(flag, byte), 0, 2, 3);
}

static void calls_nest_deeply(void **state)
{
    (void)state;
    need_user_code();
    const char *source = "#define FIVE(s) fma(fma(fma(fma(fabs(s), x, x), x, x), x, x), x, x)\n"
                         "T f(T x) { return FIVE(FIVE(FIVE(FIVE(FIVE(FIVE(FIVE(x))))))); }";
    assert_values(AR_MAP_FUNCTION(source, "f", ar_param_in(ramp(AR_F32, 0, 2))), 0, 29);
}

static void works_between_the_passes_over_a_row(void **state)
{
    (void)state;
    need_user_code();
    const char *source = "T share(T a, T b, T c, T d, T total) { return (a + b + c + d) / total; }";
    ar_array x = ar_reshape(ramp(AR_F64, 1, 123), AR_SHAPE(3, 41)), twice = ar_mul(x, ar_int(2));
    ar_array total = ar_sum(twice, AR_KEEP_AXES(1));
    ar_array shares = AR_MAP_FUNCTION(source, "share", ar_param_in(x), ar_param_in(x),
                                      ar_param_in(twice), ar_param_in(twice), ar_param_in(total));
    ar_array sums = ar_sum(shares, AR_AXES(1));
    assert_int_equal(launches_for(sums), 1);
    for (int row = 0; row < 3; row++)
        assert_near(read_element(sums, row), 3, 1e-14);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define MATHS(x)                                                                                   \
    (fabs(-x) + floor(x) + ceil(x) + trunc(x) + rint(x) + round(x) + sqrt(x) + cbrt(x) + exp(x) +  \
     exp2(x) + expm1(x) + log(x) + log2(x) + log10(x) + log1p(x) + sin(x) + cos(x) + tan(x) +      \
     asin(x) + acos(x) + atan(x) + sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x + 1) +         \
     atanh(x) + erf(x) + erfc(x) + tgamma(x) + pow(x, x) + fmod(x + 1, x) + fmin(x, -x) +          \
     fmax(x, -x) + atan2(x, -x) + hypot(x, x) + copysign(x, -x) + fma(x, x, x))
// NOLINTEND(bugprone-macro-parentheses)
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)

static void has_the_documented_maths(void **state)
{
    (void)state;
    need_user_code();
    const char *source =
        "T all(T x) { if (!isnan(x + NAN) || !isinf(x - INFINITY) || !isfinite(x) || "
        "min(2, 3) != 2 || !true) return 0; return " EXPANDED(MATHS(x)) "; }";
    const double x = 0.375;
    ar_array single = AR_MAP_FUNCTION(source, "all", ar_param_in(ramp(AR_F32, x, 1)));
    ar_array twice = AR_MAP_FUNCTION(source, "all", ar_param_in(ramp(AR_F64, x, 1)));
    assert_ok(AR_EVAL(single, twice));
    assert_near(read_double(single), MATHS(x), 1e-6);
    assert_near(read_double(twice), MATHS(x), 1e-14);
}

static void a_compile_error_gives_the_line(void **state)
{
    (void)state;
    need_user_code();
    ar_array x = ramp(AR_F32, 1, 3);
    ar_array y =
        AR_MAP_FUNCTION("T odd(T x)\n{\n    return no_such_function(x);\n}", "odd", ar_param_in(x));
    assert_fails(ar_eval(ar_add(y, x)), AR_ERR_COMPILE, "no_such_function");
    assert_true(names_line(ar_last_error(), "odd", 3));
    y = AR_MAP_FUNCTION("T odd(T x)\n{\n    return no_such_variable;\n}", "odd", ar_param_in(x));
    assert_fails(ar_eval(ar_add(y, x)), AR_ERR_COMPILE, "no_such_variable");
    assert_true(names_line(ar_last_error(), "odd", 3));
}

static void refuses_what_does_not_fit(void **state)
{
    (void)state;
    ar_argument two = ar_param_in(ramp(AR_F32, 0, 2)), three = ar_param_in(ramp(AR_F32, 0, 3));
    assert_error(AR_MAP_FUNCTION("T f(T a, T b) { return a; }", "f", two, three), AR_ERR_SHAPE,
                 "(2,)", "(3,)");
    assert_error(AR_MAP_FUNCTION("T f(const T *a) { return a[0]; }", "f", two), AR_ERR_COMPILE,
                 "ar_run_kernel");
    assert_error(AR_MAP_FUNCTION("void f(T a) {}", "f", two), AR_ERR_COMPILE, "returns one");
    assert_error(AR_MAP_FUNCTION("S f(T a) { return a; }", "f", two), AR_ERR_TYPE,
                 "S is not a type");
    assert_error(AR_MAP_FUNCTION("i32 f(i32 a) { return a; }", "f", two), AR_ERR_TYPE,
                 "cannot hold f32");
    assert_error(ar_map_function("f32 f() { return 1; }", "f", 0, NULL), AR_ERR_ARGUMENT,
                 "0 parameters");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(fuses_with_its_neighbours),
        TEST(is_not_called_outside_its_array),
        TEST(broadcasts_many_operands_of_any_type),
        TEST(sources_that_share_a_kernel_keep_their_own_names),
        TEST(a_macro_hides_a_built_in_from_its_own_source_alone),
        TEST(one_source_gives_bool_and_u8_in_one_kernel),
        TEST(calls_nest_deeply),
        TEST(works_between_the_passes_over_a_row),
        TEST(has_the_documented_maths),
        TEST(a_compile_error_gives_the_line),
        TEST(refuses_what_does_not_fit),
    };
    return RUN_TESTS(tests);
}
