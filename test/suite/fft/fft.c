/* Fourier transforms, against the sums that define them. */
#include "support/fourier.h"
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

/* Of a transform with more outputs than this, a spread of this many is checked. */
#define CHECKED_OUTPUTS 1500
#define CHECKED_TERMS 12000000

/* `rows` is 0 for a batch of 1-D transforms. */
typedef struct {
    ar_dtype dtype;
    int64_t batch, rows, columns;
} problem;

static bool is_complex(ar_dtype dtype)
{
    return dtype == AR_C64 || dtype == AR_C128;
}

static bool is_single(ar_dtype dtype)
{
    return dtype == AR_F32 || dtype == AR_C64;
}

static int64_t points_of(problem p)
{
    return (p.rows ? p.rows : 1) * p.columns;
}

/* The error allowed in an element, as a share of a typical one. */
static double tolerance_for(ar_dtype dtype)
{
    return is_single(dtype) ? 1e-5 : 1e-13;
}

static ar_array input_for(problem p)
{
    return fourier_noise(p.dtype, p.rows ? AR_SHAPE(p.batch, p.rows, p.columns)
                                         : AR_SHAPE(p.batch, p.columns));
}

static ar_array transform(problem p, ar_array a, bool inverse)
{
    if (p.rows)
        return inverse ? ar_ifft2(a) : ar_fft2(a);
    return inverse ? ar_ifft(a) : ar_fft(a);
}

static double complex *roots_of_unity(int64_t count, bool inverse)
{
    double complex *roots = malloc((size_t)count * sizeof *roots);
    assert_non_null(roots);
    for (int64_t i = 0; i < count; i++)
        roots[i] = cexp((inverse ? 2 : -2) * M_PI * I * (double)i / (double)count);
    return roots;
}

/* Output `index` of the batch, not scaled. */
static double complex defining_sum(problem p, const double *x, const double complex *down,
                                   const double complex *across, int64_t index)
{
    int64_t points = points_of(p), rows = points / p.columns, at = index - index % points;
    int64_t u = index % points / p.columns, v = index % p.columns;
    long double complex sum = 0;
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < p.columns; j++, at++) {
            double complex value = is_complex(p.dtype) ? x[2 * at] + x[2 * at + 1] * I : x[at];
            sum += value * down[i * u % rows] * across[j * v % p.columns];
        }
    return (double complex)sum;
}

static void assert_transforms(problem p, ar_array a, bool inverse)
{
    int64_t points = points_of(p), size = p.batch * points;
    ar_array result = transform(p, a, inverse);
    assert_int_equal(ar_dtype_of(result), is_single(p.dtype) ? AR_C64 : AR_C128);
    assert_int_equal(ar_size(result), size);
    assert_int_equal(ar_dim(result, -1), p.columns);
    double *y = read_doubles(result), *x = read_doubles(a), typical = sqrt((double)points);
    double complex *down = roots_of_unity(points / p.columns, inverse),
                   *across = roots_of_unity(p.columns, inverse);
    int64_t checked =
        CHECKED_TERMS / points < CHECKED_OUTPUTS ? CHECKED_TERMS / points : CHECKED_OUTPUTS;
    for (int64_t index = size - 1; index >= 0; index -= size / checked | 1) {
        double complex actual =
            (y[2 * index] + y[2 * index + 1] * I) * (inverse ? (double)points : 1);
        double error = cabs(actual - defining_sum(p, x, down, across, index)) / typical;
        if (!(error <= tolerance_for(p.dtype)))
            fail_msg("%s %d x %d x %d, inverse %d: element %d is off by %g", ar_dtype_name(p.dtype),
                     (int)p.batch, (int)p.rows, (int)p.columns, inverse, (int)index, error);
    }
    free(across);
    free(down);
    free(x);
    free(y);
}

/* Two complex arrays agree everywhere. `typical` is the size of their elements. */
static void assert_agree(ar_array actual, ar_array expected, double typical)
{
    double *a = read_doubles(actual), *b = read_doubles(expected),
           tolerance = tolerance_for(ar_dtype_of(actual));
    assert_int_equal(ar_size(actual), ar_size(expected));
    for (int64_t i = 0, count = 2 * ar_size(actual); i < count; i++)
        assert_near(a[i] / typical, b[i] / typical, tolerance);
    free(a);
    free(b);
}

/* VkFFT takes seconds to compile each plan, so OpenCL gets only the first few of a list. */
static int share_of(int count, int on_opencl)
{
    return samples_on_opencl() ? on_opencl : count;
}

static void small_transforms_match_the_definition(void **state)
{
    (void)state;
    static const problem problems[] = {{AR_C64, 3, 0, 16}, {AR_F32, 3, 0, 16}, {AR_F64, 5, 0, 149},
                                       {AR_F32, 1, 0, 2},  {AR_C64, 2, 9, 10}, {AR_F32, 2, 9, 10},
                                       {AR_C128, 3, 17, 6}};
    for (int i = 0; i < COUNT(problems); i++)
        assert_transforms(problems[i], input_for(problems[i]), false);
}

static void every_type_and_parity_matches_the_definition(void **state)
{
    (void)state;
    static const ar_dtype types[] = {AR_F32, AR_F64, AR_C64, AR_C128};
    static const int64_t shapes[][3] = {{3, 0, 3},   {7, 0, 34},  {9, 0, 1009},
                                        {1, 2, 2},   {2, 2, 7},   {3, 7, 2},
                                        {1, 64, 63}, {2, 33, 65}, {1, 130, 136}};
    if (samples_on_opencl())
        skip();
    for (int t = 0; t < COUNT(types); t++)
        for (int s = 0; s < COUNT(shapes); s++) {
            problem p = {types[t], shapes[s][0], shapes[s][1], shapes[s][2]};
            assert_transforms(p, input_for(p), false);
            assert_transforms(p, input_for(p), true);
        }
}

/* Long lengths take several passes, and large batches pass a GPU's limit on groups along an axis.
 */
static void long_transforms_and_batches_match_the_definition(void **state)
{
    (void)state;
    static const problem problems[] = {{AR_C64, 70001, 2, 2},  {AR_C64, 70001, 0, 4},
                                       {AR_C64, 1, 0, 65537},  {AR_C128, 2, 0, 1 << 17},
                                       {AR_C64, 1, 0, 177147}, {AR_F64, 1, 0, 131101},
                                       {AR_F32, 1, 70000, 3}};
    for (int i = 0; i < share_of(COUNT(problems), 2); i++)
        assert_transforms(problems[i], input_for(problems[i]), false);
}

static void the_inverse_restores_the_input_and_leaves_the_spectrum(void **state)
{
    (void)state;
    static const problem problems[] = {
        {AR_C64, 2, 9, 10}, {AR_C128, 5, 0, 149}, {AR_C128, 1, 64, 63}, {AR_C64, 1, 0, 150000}};
    for (int i = 0; i < share_of(COUNT(problems), 2); i++) {
        ar_array a = input_for(problems[i]), spectrum = transform(problems[i], a, false);
        assert_ok(ar_eval(spectrum));
        assert_agree(transform(problems[i], spectrum, true), a, 1);
        assert_agree(transform(problems[i], spectrum, true), a, 1);
    }
}

static void the_input_is_untouched(void **state)
{
    (void)state;
    static const problem problems[] = {
        {AR_C64, 3, 0, 16}, {AR_C64, 2, 9, 10}, {AR_F32, 2, 9, 10}, {AR_F32, 1, 1024, 512}};
    for (int i = 0; i < share_of(COUNT(problems), 3); i++) {
        ar_array a = input_for(problems[i]);
        double *before = read_doubles(a);
        assert_ok(ar_eval(transform(problems[i], a, false)));
        double *after = read_doubles(a);
        assert_memory_equal(before, after,
                            (size_t)ar_size(a) * (is_complex(problems[i].dtype) ? 2 : 1) *
                                sizeof *after);
        free(before);
        free(after);
    }
}

static void lengths_of_one_change_nothing(void **state)
{
    (void)state;
    ar_array column = ar_from_host((float[]){3, 5}, AR_F32, AR_SHAPE(2, 1));
    assert_values(ar_fft(column), 3, 0, 5, 0);
    assert_values(ar_ifft(column), 3, 0, 5, 0);
    assert_values(ar_fft2(column), 8, 0, -2, 0);
    assert_values(ar_fft2(ar_transpose(column)), 8, 0, -2, 0);
}

static void integers_give_c128(void **state)
{
    (void)state;
    problem p = {AR_I32, 5, 0, 149};
    ar_array ramp = ar_arange(AR_I32, -372, 373, 1);
    ar_array spectrum = ar_fft(ar_reshape(ramp, AR_SHAPE(p.batch, p.columns)));
    assert_int_equal(ar_dtype_of(spectrum), AR_C128);
    double *values = read_doubles(spectrum);
    assert_near(values[0], -298 * 149, 1e-12);
    assert_near(values[2], -74.5, 1e-10);
    assert_near(values[3], 74.5 / tan(M_PI / 149), 1e-10);
    free(values);
}

static void a_real_view_at_an_odd_offset_transforms(void **state)
{
    (void)state;
    static const problem problems[] = {{AR_F32, 3, 0, 16}, {AR_F32, 1024, 0, 512}};
    for (int i = 0; i < share_of(COUNT(problems), 1); i++) {
        problem p = problems[i];
        int64_t size = p.batch * p.columns;
        ar_array tail =
            ar_slice(fourier_noise(AR_F32, AR_SHAPE(size + 1)), AR_INDEX(AR_RANGE(1, AR_END)));
        assert_transforms(p, ar_reshape(tail, AR_SHAPE(p.batch, p.columns)), false);
    }
}

/* From 2^19 points on, CUDA computes half of the spectrum and mirrors it. */
static void large_real_input_agrees_with_complex(void **state)
{
    (void)state;
    static const problem problems[] = {
        {AR_F32, 1, 1024, 512},  {AR_F32, 1, 729, 735},  {AR_F64, 2, 512, 525},
        {AR_F32, 3, 375, 480},   {AR_F32, 1024, 0, 512}, {AR_F64, 525, 0, 1001},
        {AR_F32, 1, 0, 1 << 19}, {AR_F64, 1, 0, 531441}, {AR_F32, 1 << 18, 0, 2}};
    for (int i = 0; i < share_of(COUNT(problems), 1); i++) {
        problem p = problems[i];
        ar_array a = input_for(p), widened = ar_astype(a, is_single(p.dtype) ? AR_C64 : AR_C128);
        assert_agree(transform(p, a, false), transform(p, widened, false),
                     sqrt((double)points_of(p)));
        assert_transforms(p, a, false);
    }
}

/* Repeats become a graph on CUDA, and get measured plans on the CPU. */
static void a_repeated_transform_stays_right(void **state)
{
    (void)state;
    static const problem problems[] = {{AR_F32, 2, 9, 10}, {AR_F32, 8, 512, 512}};
    for (int i = 0; i < share_of(COUNT(problems), 1); i++)
        for (int turn = 0; turn < 6; turn++) {
            ar_scope scope = ar_scope_begin();
            assert_transforms(problems[i], input_for(problems[i]), false);
            ar_scope_end(scope, AR_NONE);
        }
}

static void an_empty_batch_launches_nothing(void **state)
{
    (void)state;
    ar_array spectrum = ar_fft(ar_zeros(AR_F32, AR_SHAPE(0, 8)));
    assert_int_equal(ar_dtype_of(spectrum), AR_C64);
    assert_int_equal(ar_dim(spectrum, 1), 8);
    assert_int_equal(launches_for(spectrum), 0);
}

static void shapes_without_a_transform_are_refused(void **state)
{
    (void)state;
    assert_error(ar_fft(ar_ones(AR_F32, AR_SCALAR_SHAPE)), AR_ERR_SHAPE, "ar_fft", "1 axis");
    assert_error(ar_ifft2(ar_ones(AR_F32, AR_SHAPE(4))), AR_ERR_SHAPE, "ar_ifft2", "2 axes");
    assert_error(ar_fft2(ar_ones(AR_F32, AR_SHAPE(4, 0))), AR_ERR_SHAPE, "ar_fft2", "4, 0",
                 "no points");
    assert_error(ar_ifft(AR_NONE), AR_ERR_ARGUMENT, "ar_ifft");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(small_transforms_match_the_definition),
        TEST(every_type_and_parity_matches_the_definition),
        TEST(long_transforms_and_batches_match_the_definition),
        TEST(the_inverse_restores_the_input_and_leaves_the_spectrum),
        TEST(the_input_is_untouched),
        TEST(lengths_of_one_change_nothing),
        TEST(integers_give_c128),
        TEST(a_real_view_at_an_odd_offset_transforms),
        TEST(large_real_input_agrees_with_complex),
        TEST(a_repeated_transform_stays_right),
        TEST(an_empty_batch_launches_nothing),
        TEST(shapes_without_a_transform_are_refused),
    };
    return RUN_TESTS(tests);
}
