/* Known spectra, the short forms, frequencies and shifts, launches, the plan cache, and errors. */
#include "support/fourier.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

#define OPTIONS(...) (&(ar_fft_options){.size = sizeof(ar_fft_options), __VA_ARGS__})

static void assert_close(const char *what, ar_array actual, ar_array expected, double tolerance)
{
    assert_int_equal(ar_dtype_of(actual), ar_dtype_of(expected));
    check_shape(actual, ar_shape_of(expected), __FILE__, __LINE__);
    double *a = read_doubles(actual), *b = read_doubles(expected);
    int parts = ar_dtype_of(actual) == AR_C64 || ar_dtype_of(actual) == AR_C128 ? 2 : 1;
    for (int64_t i = 0, count = parts * ar_size(actual); i < count; i++)
        if (!(fabs(a[i] - b[i]) <= tolerance))
            fail_msg("%s: number %d of %d is %g, not %g", what, (int)i, (int)count, a[i], b[i]);
    free(a);
    free(b);
}

static void a_ramp_and_impulses_have_their_known_spectra(void **state)
{
    (void)state;
    static const int64_t lengths[] = {1, 34, 149, 65537};
    ar_array spectrum = ar_fft(ar_arange(AR_F64, 0, 17, 1));
    assert_near(read_element(spectrum, 0), 136, 1e-13);
    assert_near(read_element(spectrum, 2), -8.5, 1e-13);
    assert_near(read_element(spectrum, 3), 45.470984, 1e-8);
    for (int i = 0; i < COUNT(lengths); i++) {
        double *values = calloc(2 * (size_t)lengths[i], sizeof *values);
        assert_non_null(values);
        values[0] = 1;
        ar_array impulse = upload_doubles(values, AR_C64, AR_SHAPE(lengths[i]));
        for (int64_t k = 0; k < lengths[i]; k++)
            values[2 * k] = 1;
        assert_close("an impulse's spectrum", ar_fft(impulse),
                     upload_doubles(values, AR_C64, AR_SHAPE(lengths[i])), 1e-5);
        free(values);
    }
}

/* The repeats also become a graph on CUDA. */
static void a_real_spectrum_can_be_inverted_again_and_again(void **state)
{
    (void)state;
    static const ar_shape shapes[] = {{2, {2, 2}}, {2, {64, 63}}};
    for (int i = 0; i < COUNT(shapes); i++) {
        ar_array signal = fourier_noise(AR_F32, shapes[i]), spectrum = ar_rfft2(signal);
        double *values = read_doubles(spectrum);
        ar_array saved = upload_doubles(values, AR_C64, ar_shape_of(spectrum));
        free(values);
        for (int turn = 0; turn < 6; turn++) {
            ar_array back = ar_irfftn(spectrum, AR_ALL_AXES, OPTIONS(.lengths = shapes[i]));
            assert_close("the signal", back, signal, 1e-5);
            assert_close("the spectrum afterwards", spectrum, saved, 0);
            ar_release(back);
        }
    }
}

static void the_imaginary_parts_of_the_edges_are_ignored(void **state)
{
    (void)state;
    ar_array half = ar_from_host((float[]){4, NAN, 0, 2, 8, INFINITY}, AR_C64, AR_SHAPE(3));
    assert_values(ar_irfft(half), 3, -2, 3, 0);
}

static void the_short_forms_are_the_general_ones(void **state)
{
    (void)state;
    if (samples_on_opencl())
        skip();
    ar_array x = fourier_noise(AR_F32, AR_SHAPE(2, 3, 6));
    ar_array z = fourier_noise(AR_C64, AR_SHAPE(2, 3, 6));
    assert_close("ar_rfft", ar_rfft(x), ar_rfftn(x, AR_AXES(-1), NULL), 1e-5);
    assert_close("ar_ihfft", ar_ihfft(x), ar_ihfftn(x, AR_AXES(2), NULL), 1e-5);
    assert_close("ar_irfft", ar_irfft(z), ar_irfftn(z, AR_AXES(2), NULL), 1e-5);
    assert_close("ar_hfft", ar_hfft(z), ar_hfftn(z, AR_AXES(2), NULL), 1e-5);
    assert_close("ar_rfft2", ar_rfft2(x), ar_rfftn(x, AR_AXES(-2, -1), NULL), 1e-5);
    assert_close("ar_irfft2", ar_irfft2(z), ar_irfftn(z, AR_AXES(1, 2), NULL), 1e-5);
    assert_close("ar_fft2", ar_fft2(z), ar_fftn(z, AR_AXES(-1, -2), NULL), 1e-5);
}

static void assert_launches(const char *what, ar_array a, int expected)
{
    char *plan = ar_explain(a, AR_EXPLAIN_TEXT);
    int launches = launches_for(a);
    if (launches != expected)
        fail_msg("%s took %d launches, not %d:\n%.900s", what, launches, expected, plan);
    free(plan);
}

static void a_transform_takes_no_extra_pass(void **state)
{
    (void)state;
    if (on_backend("opencl"))
        skip();
    ar_array x = fourier_noise(AR_F32, AR_SHAPE(8, 6, 10));
    ar_array z = fourier_noise(AR_C64, AR_SHAPE(8, 6, 10));
    assert_launches("3-D", ar_fftn(z, AR_AXES(2, 0, 1), NULL), 1);
    assert_launches("real 3-D", ar_rfftn(x, AR_ALL_AXES, NULL), 1);
    assert_launches("a leading axis", ar_fftn(z, AR_AXES(0), NULL), 1);
    assert_launches("a real leading axis", ar_rfftn(x, AR_AXES(0), NULL), 1);
    assert_launches("a large middle axis",
                    ar_fftn(fourier_noise(AR_C64, AR_SHAPE(2, 4, 1 << 16)), AR_AXES(1), NULL), 1);
    assert_launches("to real", ar_irfft(z), 2);
    /* On CUDA the two edges take a small kernel of their own. */
    assert_launches("2-D to real", ar_irfft2(fourier_noise(AR_C64, AR_SHAPE(1024, 513))),
                    on_backend("cpu") ? 2 : 3);
    assert_launches("a product to real", ar_irfft(ar_mul(z, z)), 2);
    assert_launches("real to whole", ar_fft2(x), on_backend("cpu") ? 1 : 2);
    assert_launches("large real to whole", ar_fft2(fourier_noise(AR_F32, AR_SHAPE(1024, 512))),
                    on_backend("cpu") ? 1 : 2);
    ar_array padded = ar_ifftn(ar_add(z, z), AR_AXES(2), OPTIONS(.lengths = AR_SHAPE(16)));
    assert_launches("padded and scaled", ar_abs(padded), 3);
}

static uint64_t plans_for_batch(int64_t batch)
{
    ar_scope scope = ar_scope_begin();
    uint64_t before = ar_get_stats().plans;
    assert_ok(ar_eval(ar_fft(fourier_noise(AR_C64, AR_SHAPE(batch, 4)))));
    ar_scope_end(scope, AR_NONE);
    return ar_get_stats().plans - before;
}

static void old_plans_are_dropped_and_recent_ones_kept(void **state)
{
    (void)state;
    if (on_backend("opencl"))
        skip();
    for (int batch = 1; batch <= 300; batch++)
        assert_int_equal(plans_for_batch(batch), 1);
    assert_int_equal(plans_for_batch(290), 0);
    assert_int_equal(plans_for_batch(1), 1);
}

static void frequencies_rise_and_then_turn_negative(void **state)
{
    (void)state;
    assert_values(ar_fftfreq(AR_F64, 4, 0.5), 0, 0.5, -1, -0.5);
    assert_values(ar_fftfreq(AR_F64, 5, 1), 0, 0.2, 0.4, -0.4, -0.2);
    assert_values(ar_rfftfreq(AR_F64, 8, 0.25), 0, 0.5, 1, 1.5, 2);
    assert_values(ar_rfftfreq(AR_F64, 9, 1), 0, 1.0 / 9, 2.0 / 9, 3.0 / 9, 4.0 / 9);
    assert_shape(ar_fftfreq(AR_F16, 1, 1), 1);
    assert_int_equal(ar_dtype_of(ar_rfftfreq(AR_BF16, 1, 1)), AR_BF16);
}

static void shifts_move_frequency_zero_to_the_middle_and_back(void **state)
{
    (void)state;
    if (samples_on_opencl())
        skip();
    ar_array a = ar_from_host((int32_t[]){0, 1, 2, 3, 4, 5}, AR_I32, AR_SHAPE(2, 3));
    assert_values(ar_fftshift(a, AR_ALL_AXES), 5, 3, 4, 2, 0, 1);
    assert_values(ar_ifftshift(a, AR_ALL_AXES), 4, 5, 3, 1, 2, 0);
    assert_values(ar_fftshift(a, AR_AXES(-1)), 2, 0, 1, 5, 3, 4);
    assert_shape(ar_fftshift(ar_zeros(AR_F32, AR_SHAPE(0, 3)), AR_ALL_AXES), 0, 3);
}

static void the_next_fast_length_is_the_least_with_small_factors(void **state)
{
    (void)state;
    int64_t next[2] = {0};
    for (int64_t n = 4096; n >= 1; n--) {
        int64_t rest = n;
        for (int factor = 2; factor <= 7; factor++)
            while (rest % factor == 0)
                rest /= factor;
        for (int real = 0; real < 2; real++) {
            next[real] = rest == 1 && !(real && n % 2) ? n : next[real];
            assert_int_equal(ar_next_fast_len(n, real), next[real]);
        }
    }
    assert_int_equal(ar_next_fast_len(((int64_t)1 << 58) - 1, true), (int64_t)1 << 58);
    assert_int_equal(ar_next_fast_len(0, false), AR_NO_SIZE);
    assert_fails(AR_ERR_ARGUMENT, AR_ERR_ARGUMENT, "ar_next_fast_len", "target 0");
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    ar_array x = ar_ones(AR_F32, AR_SHAPE(4, 1)), z = ar_ones(AR_C64, AR_SHAPE(4, 1));
    int64_t vast = (int64_t)1 << 40;
    assert_error(ar_fftn(x, AR_AXES(2), NULL), AR_ERR_SHAPE, "ar_fftn", "axis 2");
    assert_error(ar_ifftn(x, AR_AXES(0, -2), NULL), AR_ERR_SHAPE, "ar_ifftn", "twice");
    assert_error(ar_rfft(z), AR_ERR_TYPE, "ar_rfft", "c64");
    assert_error(ar_ihfft(z), AR_ERR_TYPE, "ar_ihfft", "c64");
    assert_error(ar_irfft(z), AR_ERR_SHAPE, "ar_irfft", "no points", "axis 1");
    assert_error(ar_rfftn(ar_num(1), AR_ALL_AXES, NULL), AR_ERR_SHAPE, "needs an axis");
    assert_error(ar_hfftn(z, AR_ALL_AXES, OPTIONS(.lengths = AR_SHAPE(4))), AR_ERR_SHAPE, "2 axes");
    assert_error(ar_fftn(x, AR_AXES(0), OPTIONS(.lengths = AR_SHAPE(0))), AR_ERR_ARGUMENT,
                 "length 0");
    assert_error(ar_fftn(x, AR_AXES(0), OPTIONS(.norm = 3)), AR_ERR_ARGUMENT, "ar_fft_norm");
    assert_error(ar_fftn(x, AR_AXES(0), &(ar_fft_options){0}), AR_ERR_ARGUMENT, "size");
    for (int f = 0; f < FOURIER_FUNCTIONS; f++) {
        fourier_case given = {f, AR_F32, LIST(4, 1), LIST(0, 1), LIST(vast, vast), 0};
        assert_error(fourier_apply(&given, x), AR_ERR_SHAPE, "fftn", "2^58");
    }
    assert_error(ar_fftfreq(AR_I32, 4, 1), AR_ERR_TYPE, "ar_fftfreq", "i32");
    assert_error(ar_rfftfreq(AR_F32, 0, 1), AR_ERR_ARGUMENT, "ar_rfftfreq", "length 0");
    assert_error(ar_ifftshift(x, AR_AXES(-3)), AR_ERR_SHAPE, "ar_ifftshift", "axis -3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_ramp_and_impulses_have_their_known_spectra),
        TEST(a_real_spectrum_can_be_inverted_again_and_again),
        TEST(the_imaginary_parts_of_the_edges_are_ignored),
        TEST(the_short_forms_are_the_general_ones),
        TEST(a_transform_takes_no_extra_pass),
        TEST(old_plans_are_dropped_and_recent_ones_kept),
        TEST(frequencies_rise_and_then_turn_negative),
        TEST(shifts_move_frequency_zero_to_the_middle_and_back),
        TEST(the_next_fast_length_is_the_least_with_small_factors),
        TEST(bad_arguments_are_refused),
    };
    return RUN_TESTS(tests);
}
