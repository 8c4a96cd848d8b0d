/* The distributions' moments, parameters and errors. The Python tests compare whole laws. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

enum { SIZE = 10000 };

typedef struct {
    const char *name;
    ar_array drawn;
    double mean, variance;
} sample;

/* The mean lies within five standard errors, and the variance within a fifth. The samples are
 * evaluated together, so that they share kernels. */
static void assert_moments(const sample *samples, int count)
{
    ar_array all[16];
    for (int i = 0; i < count; i++)
        all[i] = samples[i].drawn;
    assert_ok(ar_eval_many(count, all));
    for (const sample *s = samples; s < samples + count; s++) {
        double *values = read_doubles(s->drawn), sum = 0, squares = 0;
        for (int i = 0; i < SIZE; i++) {
            sum += values[i] - s->mean;
            squares += pow(values[i] - s->mean, 2);
        }
        free(values);
        if (!(fabs(sum) <= 5 * sqrt(SIZE * s->variance) &&
              fabs(squares / SIZE - s->variance) <= 0.2 * s->variance))
            fail_msg("%s has the mean %g and the variance %g", s->name, s->mean + sum / SIZE,
                     squares / SIZE);
    }
}

#define DRAW(name, ...) #name, ar_random_##name(&rng, __VA_ARGS__, AR_SHAPE(SIZE))

static void continuous_moments(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(1);
    ar_array one = ar_int(1), two = ar_num(2), nine = ar_num(9);
    for (int wide = 0; wide <= !samples_kernels(); wide++) {
        ar_dtype t = wide ? AR_F64 : AR_F32;
        const sample samples[] = {
            {DRAW(normal, one, two, t), 1, 4},
            {DRAW(lognormal, ar_int(0), ar_num(0.5), t), exp(0.125), expm1(0.25) * exp(0.25)},
            {DRAW(exponential, two, t), 2, 4},
            {DRAW(laplace, one, two, t), 1, 8},
            {DRAW(logistic, one, two, t), 1, 4 * M_PI * M_PI / 3},
            {DRAW(gumbel, one, two, t), 1 + 2 * 0.5772, 4 * M_PI * M_PI / 6},
            {DRAW(rayleigh, two, t), sqrt(2 * M_PI), 8 - 2 * M_PI},
            {DRAW(weibull, two, t), sqrt(M_PI) / 2, 1 - M_PI / 4},
            {DRAW(pareto, nine, t), 1.0 / 8, 9.0 / 64 / 7},
            {DRAW(power, two, t), 2.0 / 3, 1.0 / 18},
            {"cauchy", ar_atan(ar_random_cauchy(&rng, t, AR_SHAPE(SIZE))), 0, M_PI * M_PI / 12},
            {DRAW(triangular, one, two, nine, t), 4, 57.0 / 18},
            {DRAW(wald, two, nine, t), 2, 8.0 / 9},
            {DRAW(vonmises, one, ar_num(1e4), t), 1, 1e-4},
        };
        assert_moments(samples, COUNT(samples));
    }
}

static void moments_of_gamma_numbers(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(2);
    ar_array half = ar_num(0.5), two = ar_num(2), twenty = ar_num(20);
    for (int wide = 0; wide <= !samples_kernels(); wide++) {
        ar_dtype t = wide ? AR_F64 : AR_F32;
        const sample samples[] = {
            {DRAW(gamma, half, two, t), 1, 2},
            {DRAW(beta, half, two, t), 0.2, 0.16 / 3.5},
            {DRAW(chisquare, twenty, t), 20, 40},
            {DRAW(noncentral_chisquare, half, twenty, t), 20.5, 81},
            {DRAW(f, two, twenty, t), 10.0 / 9, 125.0 / 81},
            {DRAW(noncentral_f, two, twenty, two, t), 20.0 / 9, 2 * 124 * 100.0 / (324 * 16)},
            {DRAW(t, twenty, t), 0, 10.0 / 9},
        };
        assert_moments(samples, samples_kernels() ? 2 : COUNT(samples));
    }
}

static void moments_of_counts(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(3);
    ar_array quarter = ar_num(0.25), narrow = ar_full(ar_num(0.75), AR_F32, AR_SCALAR_SHAPE);
    const sample samples[] = {
        {DRAW(poisson, quarter), 0.25, 0.25},
        {DRAW(poisson, ar_num(1e15)), 1e15, 1e15},
        {DRAW(binomial, ar_int(8), quarter), 2, 1.5},
        {DRAW(binomial, ar_int(800), narrow), 600, 150},
        {DRAW(hypergeometric, ar_int(6), ar_int(4), ar_int(7)), 4.2, 0.56},
        {DRAW(hypergeometric, ar_int(400), ar_int(600), ar_int(300)), 120, 50.45},
        {DRAW(zipf, ar_int(6)), 1.01925, 0.02499},
        {DRAW(negative_binomial, ar_num(2), quarter), 6, 24},
        {DRAW(geometric, quarter), 4, 12},
        {DRAW(logseries, ar_num(0.5)), 1 / M_LN2, 2 / M_LN2 - 1 / (M_LN2 * M_LN2)},
    };
    assert_moments(samples, COUNT(samples));
}

static void vectors_share_out_their_totals(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(4);
    ar_array shares = upload_doubles((double[]){2, 0, 6}, AR_I32, AR_SHAPE(3));
    ar_array drawn[] = {
        ar_random_dirichlet(&rng, shares, AR_F32, AR_SHAPE(SIZE)),
        ar_random_multinomial(&rng, ar_int(4), shares, AR_SHAPE(SIZE)),
        ar_random_multivariate_hypergeometric(&rng, shares, ar_int(4), AR_SHAPE(SIZE)),
    };
    for (int k = 0; k < COUNT(drawn); k++) {
        assert_shape(drawn[k], SIZE, 3);
        double *values = read_doubles(drawn[k]), total = k ? 4 : 1, first = 0;
        for (const double *row = values; row < values + (ptrdiff_t)3 * SIZE; row += 3) {
            assert_true(row[1] == 0 && fabs(row[0] + row[2] - total) < 1e-6);
            first += row[0] / total / SIZE;
        }
        free(values);
        assert_near(first, 0.25, 0.01);
    }
}

static void bad_elements_are_marked_without_a_wait(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(5);
    ar_array x = upload_doubles((double[]){0, -1, NAN, -INFINITY}, AR_F32, AR_SHAPE(4));
    assert_values(ar_isnan(ar_random_gamma(&rng, x, ar_int(1), AR_F32, AR_SHAPE(4))), 0, 1, 1, 1);
    if (samples_kernels())
        return;
    assert_values(ar_random_poisson(&rng, x, AR_SHAPE(2, 4)), 0, -1, -1, -1, 0, -1, -1, -1);
    assert_values(ar_random_binomial(&rng, ar_int(99), x, AR_SHAPE(4)), 0, -1, -1, -1);
    assert_values(ar_random_zipf(&rng, x, AR_SHAPE(4)), -1, -1, -1, -1);
    ar_array n = upload_doubles((double[]){3, 4, -1}, AR_I8, AR_SHAPE(3));
    assert_values(ar_random_hypergeometric(&rng, ar_int(1), ar_int(2), n, AR_SHAPE(3)), 1, -1, -1);
    ar_array weights = upload_doubles((double[]){0, 2, 0, 0, -1, 2}, AR_F32, AR_SHAPE(3, 2));
    assert_values(ar_random_multinomial(&rng, ar_int(5), weights, AR_SHAPE(3)), 0, 5, -1, -1, -1,
                  -1);
}

static void a_draw_that_is_reduced_is_one_launch(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(6), same = rng;
    ar_array total = ar_sum(ar_random_poisson(&rng, ar_num(30), AR_SHAPE(1001)), AR_ALL_AXES);
    assert_int_equal(launches_for(total), 1);
    double *values = read_doubles(ar_random_poisson(&same, ar_num(30), AR_SHAPE(1001))), sum = 0;
    for (int i = 0; i < 1001; i++)
        sum += values[i];
    free(values);
    assert_true(read_double(total) == sum);
}

/* How often each of `count` positions comes among the elements. Release it with free(). */
static int *tally(ar_array positions, int count)
{
    int *tallies = calloc((size_t)count, sizeof *tallies);
    double *values = read_doubles(positions);
    for (int64_t i = 0; i < ar_size(positions); i++) {
        assert_true(values[i] >= 0 && values[i] < count);
        tallies[(int)values[i]]++;
    }
    free(values);
    return tallies;
}

static void choices(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(7);
    ar_array weights = upload_doubles((double[]){1, 0, 3, NAN, -1}, AR_F32, AR_SHAPE(5));
    int *tallies = tally(ar_choice(&rng, 5, weights, true, AR_SHAPE(SIZE)), 5);
    assert_int_equal(tallies[0] + tallies[2], SIZE);
    assert_near(tallies[0] / (double)SIZE, 0.25, 0.02);
    free(tallies);
    if (samples_kernels())
        return;
    tallies = tally(ar_choice(&rng, 5, weights, false, AR_SHAPE(2)), 5);
    assert_true(tallies[0] == 1 && tallies[2] == 1);
    free(tallies);
    for (int count = 1000; count <= 10000; count *= 10) {
        tallies = tally(ar_choice(&rng, count, AR_NONE, false, AR_SHAPE(10, 100)), count);
        for (int i = 0; i < count; i++)
            assert_true(tallies[i] <= 1);
        free(tallies);
    }
}

static void lines_are_permuted_apart(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(8);
    ar_array line = upload_doubles((double[]){0, 1}, AR_I32, AR_SHAPE(2));
    double *values = read_doubles(ar_permuted(&rng, ar_broadcast_to(line, AR_SHAPE(500, 2)), -1));
    double swapped = 0;
    for (int i = 0; i < 1000; i += 2) {
        assert_true(values[i] + values[i + 1] == 1);
        swapped += values[i] / 500;
    }
    free(values);
    assert_near(swapped, 0.5, 0.1);
}

static void integers_between_arrays(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(9);
    ar_array low = upload_doubles((double[]){-128, 5, 127}, AR_I8, AR_SHAPE(3));
    assert_values(ar_integers(&rng, low, low, AR_I8, AR_SHAPE(3), true), -128, 5, 127);
    ar_array drawn = ar_integers(&rng, low, ar_int(128), AR_I64, AR_SHAPE(SIZE, 3), false);
    assert_values(ar_min(drawn, AR_AXES(0)), -128, 5, 127);
    assert_values(ar_max(drawn, AR_AXES(0)), 127, 127, 127);
}

static void a_refused_draw_takes_no_stream(void **state)
{
    (void)state;
    ar_rng rng = ar_rng_seed(10);
    ar_shape two = AR_SHAPE(2);
    ar_array one = ar_int(1), three = ar_ones(AR_F32, AR_SHAPE(3));
    assert_error(ar_random_gamma(NULL, one, one, AR_F32, two), AR_ERR_ARGUMENT, "null");
    assert_error(ar_random_gamma(&rng, one, one, AR_C64, two), AR_ERR_TYPE, "floats", "c64");
    assert_error(ar_random_gamma(&rng, one, ar_int(-1), AR_F32, two), AR_ERR_ARGUMENT, "`scale`");
    assert_error(ar_random_beta(&rng, ar_num(1e-60), one, AR_F32, two), AR_ERR_ARGUMENT, "f32");
    assert_error(ar_random_t(&rng, three, AR_F32, two), AR_ERR_SHAPE, "ar_random_t", "`df`");
    assert_error(ar_random_t(&rng, ar_complex(1, 1), AR_F32, two), AR_ERR_TYPE, "`df`");
    assert_error(ar_random_triangular(&rng, one, one, one, AR_F32, two), AR_ERR_ARGUMENT, "mode");
    assert_error(ar_random_poisson(&rng, ar_num(NAN), two), AR_ERR_ARGUMENT, "`lam`");
    assert_error(ar_random_poisson(&rng, one, AR_SHAPE(-1)), AR_ERR_SHAPE, "negative");
    assert_error(ar_random_binomial(&rng, ar_num(2), one, two), AR_ERR_TYPE, "`n`");
    assert_error(ar_random_hypergeometric(&rng, one, one, ar_int(3), two), AR_ERR_ARGUMENT,
                 "nsample");
    assert_error(ar_random_dirichlet(&rng, one, AR_F32, two), AR_ERR_SHAPE, "`alpha`", "axis");
    assert_error(ar_choice(&rng, 1, AR_NONE, false, two), AR_ERR_ARGUMENT, "without replacement");
    assert_error(ar_choice(&rng, 2, three, true, two), AR_ERR_SHAPE, "weights");
    assert_error(ar_permuted(&rng, three, 1), AR_ERR_SHAPE, "axis");
    assert_error(ar_integers(&rng, one, three, AR_I8, AR_SHAPE(3), true), AR_ERR_TYPE, "`high`");
    assert_int_equal(rng.stream, 0);
    assert_shape(ar_random_beta(&rng, three, one, AR_F16, AR_SHAPE(0, 3)), 0, 3);
    assert_shape(ar_random_multinomial(&rng, one, three, AR_SHAPE(0)), 0, 3);
    assert_int_equal(rng.stream, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(continuous_moments),
        TEST(moments_of_gamma_numbers),
        TEST(moments_of_counts),
        TEST(vectors_share_out_their_totals),
        TEST(bad_elements_are_marked_without_a_wait),
        TEST(a_draw_that_is_reduced_is_one_launch),
        TEST(choices),
        TEST(lines_are_permuted_apart),
        TEST(integers_between_arrays),
        TEST(a_refused_draw_takes_no_stream),
    };
    return RUN_TESTS(tests);
}
