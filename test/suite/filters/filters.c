/* Convolution, and the filters that slide a window, against loops on the host. */
#include "support/harness.h"

#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

/* An array of the host, with four axes. */
typedef struct {
    int64_t dims[4], size;
    double complex *at;
} grid;

static grid new_grid(const int64_t *dims)
{
    grid made = {{dims[0], dims[1], dims[2], dims[3]}, dims[0] * dims[1] * dims[2] * dims[3], NULL};
    made.at = calloc((size_t)made.size + 1, sizeof *made.at);
    if (!made.at)
        abort();
    return made;
}

static bool is_complex(ar_dtype dtype)
{
    return dtype == AR_C64 || dtype == AR_C128;
}

/* Multiples of 1/64 from -1 to 1, which every float type holds. */
static grid noise(const int64_t *dims, ar_dtype dtype)
{
    static uint32_t state = 1;
    grid made = new_grid(dims);
    for (int64_t i = 0; i < made.size; i++) {
        state = state * 1664525 + 1013904223;
        made.at[i] = ((int)(state >> 25) - 64) / 64.0;
        if (is_complex(dtype))
            made.at[i] += I * ((int)(state >> 18 & 127) - 64) / 64.0;
    }
    return made;
}

/* With its last `rank` axes. */
static ar_array upload(grid host, ar_dtype dtype, int rank)
{
    grid real = new_grid(host.dims);
    for (int64_t i = 0; i < host.size; i++)
        ((double *)real.at)[i] = creal(host.at[i]);
    ar_array a = upload_doubles((double *)(is_complex(dtype) ? host.at : real.at), dtype,
                                ar_make_shape(rank, host.dims + 4 - rank));
    free(real.at);
    return a;
}

/* Releases `expected`. */
static void compare(ar_array a, grid expected, ar_dtype dtype, double tolerance)
{
    check_shape(a, ar_make_shape(4, expected.dims), __FILE__, __LINE__);
    assert_int_equal(ar_dtype_of(a), dtype);
    double *got = read_doubles(a);
    for (int64_t i = 0; i < expected.size; i++) {
        double complex value = is_complex(dtype) ? got[2 * i] + I * got[2 * i + 1] : got[i];
        assert_near(cabs(value - expected.at[i]), 0, tolerance);
    }
    free(got);
    free(expected.at);
}

static double rounding(ar_dtype dtype)
{
    return dtype == AR_F32 || dtype == AR_C64 ? 2e-6 : 1e-14;
}

#define OUTSIDE 0.5

static double complex extended(grid a, const int64_t *index, ar_pad_mode mode)
{
    int64_t flat = 0;
    for (int axis = 0; axis < 4; axis++) {
        int64_t i = index[axis], n = a.dims[axis], repeat = mode == AR_PAD_SYMMETRIC;
        while (i < 0 || i >= n) {
            if (mode == AR_PAD_CONSTANT)
                return OUTSIDE;
            if (mode == AR_PAD_EDGE || n == 1)
                i = i < 0 ? 0 : n - 1;
            else if (mode == AR_PAD_WRAP)
                i += i < 0 ? n : -n;
            else
                i = i < 0 ? -i - repeat : 2 * (n - 1) - i + repeat;
        }
        flat = flat * n + i;
    }
    return a.at[flat];
}

/* Element `tap` of the window of result `point`. */
static double complex under(grid a, grid out, int64_t point, grid window, int64_t tap,
                            const int64_t *before, ar_pad_mode mode)
{
    int64_t index[4];
    for (int axis = 3; axis >= 0; axis--) {
        index[axis] = point % out.dims[axis] + tap % window.dims[axis] - before[axis];
        point /= out.dims[axis];
        tap /= window.dims[axis];
    }
    return extended(a, index, mode);
}

static grid slid(grid a, grid weights, bool convolve, const int64_t *before, const int64_t *dims,
                 ar_pad_mode mode)
{
    grid out = new_grid(dims);
    for (int64_t i = 0; i < out.size; i++)
        for (int64_t k = 0; k < weights.size; k++)
            out.at[i] += under(a, out, i, weights, k, before, mode) *
                         (convolve ? weights.at[weights.size - 1 - k] : conj(weights.at[k]));
    return out;
}

static void check_convolution(const int64_t *dims, const int64_t *sizes, int rank, ar_dtype dtype,
                              ar_convolve_options options)
{
    grid a = noise(dims, dtype), weights = noise(sizes, dtype);
    options.size = sizeof options;
    options.value = OUTSIDE;
    for (int convolve = 0; convolve < 2; convolve++) {
        int64_t before[4], out[4], origin = options.origin.dims[0] * (convolve ? -1 : 1);
        for (int axis = 0; axis < 4; axis++) {
            int64_t n = dims[axis], k = sizes[axis];
            bool full = options.mode == AR_CONVOLVE_FULL, same = options.mode == AR_CONVOLVE_SAME;
            before[axis] = full ? k - 1 : same && k > 1 ? k / 2 + origin : 0;
            out[axis] = full ? n + k - 1 : same ? n : n - k + 1;
        }
        compare((convolve ? ar_convolve : ar_correlate)(upload(a, dtype, 4),
                                                        upload(weights, dtype, rank), &options),
                slid(a, weights, convolve, before, out, options.boundary), dtype,
                rounding(dtype) * (double)weights.size);
    }
    free(a.at);
    free(weights.at);
}

#define DIMS(...) ((const int64_t[]){__VA_ARGS__})

static void direct_convolution_in_every_mode(void **state)
{
    (void)state;
    for (int i = 0; i < 15; i++) {
        ar_convolve_options options = {.mode = i % 3, .boundary = i % 5};
        ar_dtype dtype = i % 2 ? AR_F32 : AR_F64;
        options.method = AR_CONVOLVE_DIRECT;
        if (options.mode == AR_CONVOLVE_SAME)
            options.origin = AR_SHAPE(i % 2 ? 1 : -1);
        check_convolution(DIMS(2, 1, 3, 300), DIMS(1, 1, 1, 6), 1, dtype, options);
        check_convolution(DIMS(1, 2, 9, 11), DIMS(1, 1, 4, 3), 2, dtype, options);
        check_convolution(DIMS(2, 4, 5, 6), DIMS(1, 3, 4, 3), 3, dtype, options);
        if (options.mode != AR_CONVOLVE_VALID)
            check_convolution(DIMS(1, 1, 2, 3), DIMS(1, 1, 11, 14), 2, dtype, options);
    }
    check_convolution(DIMS(1, 1, 5, 6), DIMS(1, 1, 2, 3), 2, AR_C128,
                      (ar_convolve_options){.boundary = AR_PAD_CONSTANT});
}

/* Tiles far from every edge, and windows that are taken in pieces. */
static void large_arrays_and_windows(void **state)
{
    (void)state;
    ar_convolve_options same = {0, AR_CONVOLVE_SAME, AR_CONVOLVE_DIRECT, .boundary = AR_PAD_WRAP};
    check_convolution(DIMS(1, 1, 200, 700), DIMS(1, 1, 3, 2), 2, AR_F32, same);
    check_convolution(DIMS(1, 1, 20, 30), DIMS(1, 1, 100, 9), 2, AR_F64, same);
    check_convolution(DIMS(1, 5, 20, 9), DIMS(1, 9, 9, 5), 3, AR_F64, same);
    same.boundary = AR_PAD_CONSTANT;
    check_convolution(DIMS(1, 1, 1, 20), DIMS(1, 1, 1, 40000), 1, AR_F64, same);
}

static void convolution_by_fft(void **state)
{
    (void)state;
    ar_convolve_options options = {0, AR_CONVOLVE_SAME, AR_CONVOLVE_FFT, .boundary = AR_PAD_EDGE};
    check_convolution(DIMS(1, 1, 12, 13), DIMS(1, 1, 5, 4), 2, AR_F64, options);
    options = (ar_convolve_options){.size = sizeof options, .method = AR_CONVOLVE_FFT};
    ar_array a = upload_doubles((double[]){1, 2, 3}, AR_F64, AR_SHAPE(3));
    ar_array b = upload_doubles((double[]){1, 10}, AR_F64, AR_SHAPE(2));
    for (int i = 0; i < 4; i++)
        assert_near(read_element(ar_convolve(a, b, &options), i), ((double[]){1, 12, 23, 30})[i],
                    1e-13);
}

static void operands_of_any_kind(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[]){1, 2, 3, 4}, AR_F64, AR_SHAPE(4));
    ar_array b = upload_doubles((double[]){1, 10}, AR_I32, AR_SHAPE(2));
    ar_convolve_options valid = {.size = sizeof valid, .mode = AR_CONVOLVE_VALID};
    assert_values(ar_convolve(b, a, NULL), 1, 12, 23, 34, 40);
    assert_values(ar_convolve(b, a, &valid), 12, 23, 34);
    valid.boundary = AR_PAD_EDGE;
    assert_values(ar_convolve(b, a, &valid), 12, 23, 34);
    assert_values(ar_correlate(b, a, &valid), 43, 32, 21);
    assert_values(ar_convolve(ar_flip(a, AR_AXES(0)), b, &valid), 43, 32, 21);
    assert_values(ar_convolve(ar_broadcast_to(a, AR_SHAPE(2, 4)), a, &valid), 20, 20);
    assert_int_equal(ar_dtype_of(ar_convolve(b, b, NULL)), AR_I64);
    assert_shape(ar_convolve(ar_zeros(AR_F32, AR_SHAPE(0, 5)), a, NULL), 0, 8);
    ar_array empty = ar_zeros(AR_F32, AR_SHAPE(3, 0));
    assert_shape(ar_convolve(empty, a, NULL), 3, 0);
    assert_shape(ar_gaussian_filter(empty, AR_ALL_AXES, AR_SIGMAS(2), AR_PAD_WRAP, NULL), 3, 0);
    assert_shape(ar_median_filter(empty, AR_ALL_AXES, AR_SHAPE(3), AR_PAD_EDGE, NULL), 3, 0);
}

static void sums_of_integers_and_of_some_weights(void **state)
{
    (void)state;
    int64_t large[] = {INT64_MAX / 3, -5}, got[3];
    ar_array whole = ar_from_host(large, AR_I64, AR_SHAPE(2));
    assert_ok(ar_to_host(ar_convolve(whole, whole, NULL), got, sizeof got));
    assert_int_equal(got[0], (uint64_t)large[0] * (uint64_t)large[0]);
    assert_int_equal(got[1], (uint64_t)large[0] * (uint64_t)-10);
    ar_array gap = upload_doubles((double[]){1, NAN, 1, 1}, AR_F32, AR_SHAPE(4));
    ar_array weights = upload_doubles((double[]){1, 0, 1}, AR_F32, AR_SHAPE(3));
    ar_convolve_options skip = {sizeof skip, AR_CONVOLVE_VALID, .skip_zeros = true};
    assert_values(ar_convolve(gap, weights, &skip), 2, NAN);
}

static void every_length_of_window(void **state)
{
    (void)state;
    ar_convolve_options same = {.size = sizeof same, .mode = AR_CONVOLVE_SAME};
    double ones[150];
    for (int k = 0; k < 150; k++)
        ones[k] = 1;
    for (ar_dtype dtype = AR_F32; dtype != AR_NO_DTYPE; dtype = dtype == AR_F32 ? AR_F64 : 0) {
        ar_array image = ar_ones(dtype, AR_SHAPE(200, 200));
        assert_ok(ar_eval(image));
        for (int k = 1; k <= 150; k++) {
            ar_array out = ar_convolve(image, upload_doubles(ones, dtype, AR_SHAPE(1, k)), &same);
            assert_near(read_element(out, 100 * 200 + 100), k, 0);
            ar_release(out);
        }
    }
}

typedef struct {
    ar_array image;
    float weight;
    int wrong;
} worker;

static void *convolve_repeatedly(void *data)
{
    worker *self = data;
    float weights[9], out[32][32];
    for (int i = 0; i < 9; i++)
        weights[i] = self->weight;
    ar_convolve_options same = {.size = sizeof same, .mode = AR_CONVOLVE_SAME};
    for (int round = 0; round < 500; round++) {
        ar_scope scope = ar_scope_begin();
        ar_array result =
            ar_convolve(self->image, ar_from_host(weights, AR_F32, AR_SHAPE(3, 3)), &same);
        bool read = ar_to_host(result, out, sizeof out) == AR_OK;
        for (int i = 0; i < 30 * 30; i++)
            self->wrong += !read || out[1 + i / 30][1 + i % 30] != 9 * self->weight;
        ar_scope_end(scope, AR_NONE);
    }
    return NULL;
}

static void threads_keep_their_own_weights(void **state)
{
    (void)state;
    pthread_t threads[8];
    worker workers[8];
    ar_array image = ar_ones(AR_F32, AR_SHAPE(32, 32));
    for (int t = 0; t < 8; t++) {
        workers[t] = (worker){image, (float)(t + 1), 0};
        assert_int_equal(pthread_create(&threads[t], NULL, convolve_repeatedly, &workers[t]), 0);
    }
    for (int t = 0; t < 8; t++)
        pthread_join(threads[t], NULL);
    for (int t = 0; t < 8; t++)
        assert_int_equal(workers[t].wrong, 0);
}

/* Releases `a`. The order is at most 2. */
static grid smoothed(grid a, int axis, double sigma, int64_t radius, int order, ar_pad_mode mode)
{
    int64_t sizes[4] = {1, 1, 1, 1}, before[4] = {0};
    before[axis] = radius;
    sizes[axis] = 2 * radius + 1;
    grid weights = new_grid(sizes);
    double total = 0;
    for (int64_t i = -radius; i <= radius; i++) {
        double x = (double)i / sigma, bell = exp(-x * x / 2);
        total += bell;
        weights.at[radius + i] = bell * (double[]){1, -x, x * x - 1}[order] / pow(sigma, order);
    }
    for (int64_t i = 0; i < weights.size; i++)
        weights.at[i] /= total;
    grid out = slid(a, weights, true, before, a.dims, mode);
    free(a.at);
    free(weights.at);
    return out;
}

static void gaussians_of_every_width(void **state)
{
    (void)state;
    static const ar_dtype types[] = {AR_F32, AR_F64, AR_C128};
    static const int64_t sigmas[] = {1, 2, 5, 16, 21, 26, 31, 47, 64};
    for (int t = 0; t < COUNT(types); t++)
        for (int s = 0; s < COUNT(sigmas); s++) {
            double sigma = (double)sigmas[s];
            ar_pad_mode mode = (s + t) % 5;
            ar_gaussian_options options = {.size = sizeof options, .value = OUTSIDE};
            grid a = noise(DIMS(1, 1, 35, 41), types[t]);
            ar_array out = ar_gaussian_filter(upload(a, types[t], 4), AR_AXES(-2, -1),
                                              AR_SIGMAS(sigma), mode, &options);
            assert_int_equal(launches_for(out), 2);
            a = smoothed(smoothed(a, 2, sigma, 4 * sigmas[s], 0, mode), 3, sigma, 4 * sigmas[s], 0,
                         mode);
            compare(out, a, types[t], rounding(types[t]));
        }
}

static void derivatives_and_radii(void **state)
{
    (void)state;
    grid a = noise(DIMS(6, 2, 9, 3), AR_F64);
    ar_gaussian_options options = {sizeof options, .truncate = 2.4, .radius = AR_SHAPE(-1, -1, 7),
                                   .order = AR_SHAPE(1, 1, 2)};
    ar_array out = ar_gaussian_filter(upload(a, AR_F64, 4), AR_AXES(0, 1, 2), AR_SIGMAS(1.5, 0, 2),
                                      AR_PAD_REFLECT, &options);
    a = smoothed(smoothed(a, 0, 1.5, 4, 1, AR_PAD_REFLECT), 2, 2, 7, 2, AR_PAD_REFLECT);
    compare(out, a, AR_F64, 1e-14);
}

static void separable_windows_of_even_size(void **state)
{
    (void)state;
    ar_array a = upload_doubles((double[]){1, 2, 3, 4, 5, 6}, AR_F32, AR_SHAPE(2, 3));
    ar_array w[] = {upload_doubles((double[]){1, 10}, AR_F32, AR_SHAPE(2)),
                    upload_doubles((double[]){2}, AR_F32, AR_SHAPE(1))};
    ar_filter_options moved = {.size = sizeof moved, .origin = AR_SHAPE(-1)};
    assert_values(ar_correlate_separable(a, AR_AXES(1), 1, w, AR_PAD_CONSTANT, NULL), 10, 21, 32,
                  40, 54, 65);
    assert_values(ar_convolve_separable(a, AR_AXES(1, 0), 2, w, AR_PAD_CONSTANT, NULL), 24, 46, 60,
                  90, 112, 120);
    assert_values(ar_convolve_separable(a, AR_AXES(0), 1, w, AR_PAD_WRAP, &moved), 41, 52, 63, 14,
                  25, 36);
}

static int ascending(const void *a, const void *b)
{
    double x = creal(*(const double complex *)a), y = creal(*(const double complex *)b);
    return (x > y) - (x < y);
}

static void check_ranks(const int64_t *dims, const int64_t *sizes, ar_dtype dtype, ar_pad_mode mode)
{
    grid a = noise(dims, dtype), window = new_grid(sizes);
    grid out[] = {new_grid(dims), new_grid(dims), new_grid(dims)};
    int64_t before[] = {sizes[0] / 2, sizes[1] / 2, sizes[2] / 2, sizes[3] / 2};
    for (int64_t i = 0; i < a.size; i++) {
        for (int64_t k = 0; k < window.size; k++)
            window.at[k] = under(a, a, i, window, k, before, mode);
        qsort(window.at, (size_t)window.size, sizeof *window.at, ascending);
        out[0].at[i] = window.at[0];
        out[1].at[i] = window.at[window.size / 2];
        out[2].at[i] = window.at[window.size - 1];
    }
    ar_filter_options options = {.size = sizeof options, .value = OUTSIDE};
    ar_array image = upload(a, dtype, 4);
    ar_shape box = ar_make_shape(4, sizes);
    compare(ar_minimum_filter(image, AR_ALL_AXES, box, mode, &options), out[0], dtype, 0);
    compare(ar_median_filter(image, AR_ALL_AXES, box, mode, &options), out[1], dtype, 0);
    compare(ar_maximum_filter(image, AR_ALL_AXES, box, mode, &options), out[2], dtype, 0);
    free(a.at);
    free(window.at);
}

static void medians_and_extremes(void **state)
{
    (void)state;
    for (ar_pad_mode mode = AR_PAD_CONSTANT; mode <= AR_PAD_WRAP; mode++) {
        check_ranks(DIMS(2, 7, 9, 3), DIMS(1, 3, 4, 1), AR_F32, mode);
        check_ranks(DIMS(1, 2, 3, 4), DIMS(1, 3, 8, 2), AR_F64, mode);
    }
    check_ranks(DIMS(1, 1, 140, 100), DIMS(1, 1, 3, 3), AR_F32, AR_PAD_EDGE);
    check_ranks(DIMS(1, 1, 3, 2), DIMS(1, 1, 600, 2), AR_F64, AR_PAD_WRAP);
    check_ranks(DIMS(1, 4, 3, 5), DIMS(1, 3, 1, 3), AR_F32, AR_PAD_SYMMETRIC);
}

static void long_medians(void **state)
{
    (void)state;
    check_ranks(DIMS(1, 1, 2, 701), DIMS(1, 1, 1, 129), AR_F32, AR_PAD_CONSTANT);
    check_ranks(DIMS(1, 2, 130, 3), DIMS(1, 1, 300, 1), AR_F64, AR_PAD_SYMMETRIC);
}

/* On the CPU these go through sorted tiles, the last of which reach beyond the array. */
static void medians_of_large_boxes(void **state)
{
    (void)state;
    check_ranks(DIMS(2, 37, 41, 2), DIMS(1, 12, 11, 1), AR_F32, AR_PAD_CONSTANT);
    check_ranks(DIMS(1, 14, 7, 17), DIMS(1, 4, 9, 5), AR_F64, AR_PAD_SYMMETRIC);
    check_ranks(DIMS(1, 70, 2, 7), DIMS(1, 65, 1, 2), AR_F32, AR_PAD_WRAP);
}

static void ranks_of_integers_and_nan(void **state)
{
    (void)state;
    ar_axes all = AR_ALL_AXES;
    ar_shape three = AR_SHAPE(3);
    ar_array large = upload_doubles((double[]){4e9, 1, 3e9, 2}, AR_U32, AR_SHAPE(4));
    assert_values(ar_median_filter(large, all, three, AR_PAD_EDGE, NULL), 4e9, 3e9, 2, 2);
    ar_array small = upload_doubles((double[]){-5, 7, -128, 2}, AR_I8, AR_SHAPE(4));
    ar_filter_options below = {.size = sizeof below, .value = -9, .origin = AR_SHAPE(1)};
    ar_array least = ar_minimum_filter(small, all, three, AR_PAD_CONSTANT, &below);
    assert_int_equal(ar_dtype_of(least), AR_I8);
    assert_values(least, -9, -9, -128, -128);
    ar_array gap = upload_doubles((double[]){1, -NAN, -INFINITY, 2}, AR_F32, AR_SHAPE(4));
    assert_values(ar_minimum_filter(gap, all, three, AR_PAD_EDGE, NULL), NAN, NAN, NAN, -INFINITY);
    assert_values(ar_maximum_filter(gap, all, three, AR_PAD_EDGE, NULL), NAN, NAN, NAN, 2);
    assert_values(ar_rank_filter(gap, all, three, -2, AR_PAD_EDGE, NULL), 1, 1, 2, 2);
}

static void bad_arguments(void **state)
{
    (void)state;
    ar_array a = ar_ones(AR_F32, AR_SHAPE(4, 4)), wide = ar_ones(AR_F32, AR_SHAPE(2, 5));
    ar_axes all = AR_ALL_AXES;
    ar_convolve_options options = {.size = sizeof options, .mode = AR_CONVOLVE_VALID};
    assert_error(ar_convolve(a, wide, &options), AR_ERR_SHAPE, "ar_convolve", "within the other");
    options.origin = AR_SHAPE(3);
    assert_error(ar_convolve(a, a, &options), AR_ERR_ARGUMENT, "takes an origin");
    options.mode = AR_CONVOLVE_SAME;
    assert_error(ar_correlate(a, a, &options), AR_ERR_ARGUMENT, "from -2 to 1, not 3");
    assert_error(ar_convolve(a, ar_ones(AR_F32, AR_SHAPE(0)), NULL), AR_ERR_SHAPE, "need elements");
    assert_error(ar_convolve_separable(a, all, 1, &a, AR_PAD_EDGE, NULL), AR_ERR_SHAPE, "vector");
    assert_error(ar_gaussian_filter(a, all, AR_SIGMAS(NAN), AR_PAD_EDGE, NULL), AR_ERR_ARGUMENT,
                 "sigma");
    assert_error(ar_gaussian_filter(a, all, AR_SIGMAS(1e30), AR_PAD_EDGE, NULL), AR_ERR_ARGUMENT,
                 "radius");
    assert_error(ar_gaussian_filter(a, all, AR_SIGMAS(1, 2, 3), AR_PAD_EDGE, NULL), AR_ERR_ARGUMENT,
                 "not 3");
    assert_error(ar_median_filter(a, all, AR_SHAPE(3), 9, NULL), AR_ERR_ARGUMENT, "mode");
    assert_error(ar_median_filter(a, all, AR_SHAPE(0), AR_PAD_EDGE, NULL), AR_ERR_ARGUMENT,
                 "not 0");
    assert_error(ar_rank_filter(a, all, AR_SHAPE(3), 9, AR_PAD_EDGE, NULL), AR_ERR_ARGUMENT,
                 "no rank 9");
    assert_error(ar_maximum_filter(ar_astype(a, AR_C64), all, AR_SHAPE(3), AR_PAD_EDGE, NULL),
                 AR_ERR_TYPE, "c64");
}

static void extremes_of_wide_windows(void **state)
{
    (void)state;
    enum { LENGTH = 100000 };
    static double rising[2 * LENGTH];
    for (int i = 0; i < 2 * LENGTH; i++)
        rising[i] = i;
    ar_array a = upload_doubles(rising, AR_F32, AR_SHAPE(2, LENGTH / 2, 2));
    for (int size = 700; size < LENGTH / 2; size = size * 9 + 1) {
        double *least =
            read_doubles(ar_minimum_filter(a, AR_AXES(1), AR_SHAPE(size), AR_PAD_EDGE, NULL));
        double *most =
            read_doubles(ar_maximum_filter(a, AR_AXES(1), AR_SHAPE(size), AR_PAD_EDGE, NULL));
        for (int i = 0; i < 2 * LENGTH; i++) {
            int at = i % LENGTH / 2;
            assert_true(least[i] == i - 2 * fmin(at, size >> 1));
            assert_true(most[i] == i + 2 * fmin((LENGTH >> 1) - 1 - at, (size - 1) >> 1));
        }
        free(least);
        free(most);
    }
    ar_array all = ar_maximum_filter(a, AR_AXES(1), AR_SHAPE(1 << 28), AR_PAD_REFLECT, NULL);
    assert_near(read_element(all, 0), LENGTH - 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(direct_convolution_in_every_mode),
        TEST(large_arrays_and_windows),
        TEST(convolution_by_fft),
        TEST(operands_of_any_kind),
        TEST(sums_of_integers_and_of_some_weights),
        TEST(every_length_of_window),
        TEST(threads_keep_their_own_weights),
        TEST(gaussians_of_every_width),
        TEST(derivatives_and_radii),
        TEST(separable_windows_of_even_size),
        TEST(medians_and_extremes),
        TEST(long_medians),
        TEST(medians_of_large_boxes),
        TEST(extremes_of_wide_windows),
        TEST(ranks_of_integers_and_nan),
        TEST(bad_arguments),
    };
    return RUN_TESTS(tests);
}
