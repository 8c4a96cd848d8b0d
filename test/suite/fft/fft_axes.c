/* The general Fourier transforms: any axes, lengths, normalisation and type. */
#include "support/fourier.h"
#include "support/harness.h"

#define OWN                                                                                        \
    {                                                                                              \
        0                                                                                          \
    }
#define BACKWARD AR_FFT_NORM_BACKWARD
#define ORTHO AR_FFT_NORM_ORTHO
#define FORWARD AR_FFT_NORM_FORWARD

/* VkFFT takes seconds to compile each plan, so OpenCL gets only the first few of a list. */
static void assert_cases(const fourier_case *cases, int count, int on_opencl)
{
    for (int i = 0; i < (samples_on_opencl() ? on_opencl : count); i++)
        assert_fourier(&cases[i]);
}

static ar_dtype input_type(int function, bool single)
{
    if (function == RFFTN || function == IHFFTN)
        return single ? AR_F32 : AR_F64;
    return single ? AR_C64 : AR_C128;
}

static void each_function_takes_each_normalisation(void **state)
{
    (void)state;
    for (int f = 0; f < FOURIER_FUNCTIONS; f++)
        for (int norm = BACKWARD; norm <= FORWARD; norm++)
            if (!samples_on_opencl() || norm == f % 3)
                assert_fourier(&(fourier_case){f, input_type(f, true), LIST(3, f < IRFFTN ? 10 : 6),
                                               LIST(1), OWN, norm});
}

static void every_type_is_transformed_in_its_precision(void **state)
{
    (void)state;
    static const ar_dtype types[] = {AR_F16, AR_I16, AR_BF16, AR_BOOL, AR_I8,
                                     AR_I32, AR_I64, AR_U8,   AR_U16,  AR_U32,
                                     AR_U64, AR_F32, AR_F64,  AR_C64,  AR_C128};
    if (samples_on_opencl())
        skip();
    for (int t = 0; t < COUNT(types); t++) {
        fourier_case given = {FFTN, types[t], LIST(3, 10), LIST(1), LIST(10), BACKWARD};
        assert_fourier(&given);
        given.function = types[t] == AR_C64 || types[t] == AR_C128 ? IFFTN : RFFTN;
        assert_fourier(&given);
        given.function = IRFFTN;
        assert_fourier(&given);
    }
}

static void every_short_length_and_some_primes_transform(void **state)
{
    (void)state;
    static const int64_t primes[] = {127, 131, 149, 1009, 1042};
    if (samples_on_opencl())
        skip();
    for (int i = 0; i < 36 + COUNT(primes); i++)
        for (int f = FFTN; f < FOURIER_FUNCTIONS; f += 2) {
            int64_t n = i < 36 ? i + 1 : primes[i - 36];
            assert_fourier(&(fourier_case){f, input_type(f, i % 4 < 2),
                                           LIST(3, f == IRFFTN ? n / 2 + 1 : n), LIST(1), LIST(n),
                                           BACKWARD});
        }
}

static void trailing_axes_transform(void **state)
{
    (void)state;
    static const fourier_case cases[] = {
        {FFTN, AR_C64, LIST(2, 3, 4, 5), LIST(1, 2, 3), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(3, 6), LIST(0, 1), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(3, 10), LIST(0, 1), OWN, BACKWARD},
        {IFFTN, AR_C128, LIST(5, 1, 6, 7), LIST(3, 0, 2), OWN, ORTHO},
        {FFTN, AR_F32, LIST(6, 5, 4), LIST(0, 1, 2), OWN, BACKWARD},
        {RFFTN, AR_F64, LIST(2, 5, 4, 7), LIST(1, 2, 3), OWN, BACKWARD},
        {IHFFTN, AR_F32, LIST(2, 17, 34), LIST(1, 2), OWN, BACKWARD},
        {IRFFTN, AR_C128, LIST(2, 5, 4, 4), LIST(1, 2, 3), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(4, 6, 4), LIST(0, 1, 2), LIST(4, 6, 7), BACKWARD},
        {HFFTN, AR_C64, LIST(2, 64, 33), LIST(1, 2), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(2, 2), LIST(0, 1), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(131, 76), LIST(0, 1), LIST(131, 151), BACKWARD},
        {FFTN, AR_C64, LIST(2, 3, 4, 3, 2), LIST(0, 1, 2, 3, 4), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(2, 3, 4, 3, 3), LIST(0, 1, 2, 3, 4), OWN, BACKWARD}};
    assert_cases(cases, COUNT(cases), 3);
}

static void leading_and_middle_axes_transform(void **state)
{
    (void)state;
    static const fourier_case cases[] = {
        {FFTN, AR_C64, LIST(10, 3), LIST(0), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(3, 10, 2), LIST(2, 0, 1), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(6, 3), LIST(0), OWN, BACKWARD},
        {IFFTN, AR_C128, LIST(6, 5, 3), LIST(0, 1), OWN, BACKWARD},
        {FFTN, AR_C64, LIST(4, 3, 5, 2), LIST(0, 1, 2), OWN, BACKWARD},
        {FFTN, AR_F32, LIST(4, 7, 37), LIST(1), OWN, BACKWARD},
        {FFTN, AR_C64, LIST(4, 3, 5), LIST(2, 0), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(16, 37), LIST(0), OWN, BACKWARD},
        {RFFTN, AR_F64, LIST(149, 3), LIST(0), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(6, 7), LIST(1, 0), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(6, 8, 3), LIST(0, 1), OWN, BACKWARD},
        {IRFFTN, AR_C128, LIST(75, 37), LIST(0), LIST(149), BACKWARD},
        {IRFFTN, AR_C64, LIST(5, 7), LIST(1, 0), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(6, 5, 3), LIST(0, 1), OWN, BACKWARD}};
    assert_cases(cases, COUNT(cases), 1);
}

/* CUDA strides through a middle axis from 2^18 elements a slice, unless a real one would start at
 * an odd element, and mirrors a real signal's half spectrum from 2^19 points. */
static void large_arrays_transform_along_any_axes(void **state)
{
    (void)state;
    static const fourier_case cases[] = {
        {FFTN, AR_C64, LIST(2, 5, 52431), LIST(1), OWN, BACKWARD},
        {IFFTN, AR_C128, LIST(2, 3, 4, 21847), LIST(1, 2), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(2, 6, 43691), LIST(1), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(2, 5, 52431), LIST(1), OWN, BACKWARD},
        {IRFFTN, AR_C64, LIST(2, 4, 43691), LIST(1), OWN, BACKWARD},
        {IRFFTN, AR_C128, LIST(2, 3, 52430), LIST(1), LIST(5), BACKWARD},
        {FFTN, AR_F32, LIST(8, 65537), LIST(0), OWN, BACKWARD},
        {FFTN, AR_F32, LIST(1100, 6, 9, 10), LIST(1, 2, 3), OWN, BACKWARD}};
    assert_cases(cases, COUNT(cases), 0);
}

static void lengths_cut_and_pad(void **state)
{
    (void)state;
    static const fourier_case cases[] = {
        {FFTN, AR_C64, LIST(3, 7), LIST(1), LIST(10), BACKWARD},
        {RFFTN, AR_F32, LIST(5, 7), LIST(0, 1), LIST(3, 10), FORWARD},
        {IRFFTN, AR_C64, LIST(3, 9), LIST(1), LIST(9), BACKWARD},
        {IRFFTN, AR_C64, LIST(3, 2), LIST(1), LIST(1), BACKWARD},
        {IRFFTN, AR_C64, LIST(3, 3), LIST(0, 1), LIST(-1, 10), BACKWARD},
        {IRFFTN, AR_C64, LIST(3, 6), LIST(0, 1), LIST(4, -1), BACKWARD},
        {IRFFTN, AR_C64, LIST(3, 6), LIST(0, 1), LIST(3, 1), BACKWARD},
        {HFFTN, AR_C128, LIST(3, 1), LIST(1), LIST(2), ORTHO},
        {RFFTN, AR_F32, LIST(3, 6), LIST(0, 1), LIST(3, 1), BACKWARD},
        {IFFTN, AR_F64, LIST(1, 6, 2), LIST(1, 0), LIST(4, 5), BACKWARD}};
    assert_cases(cases, COUNT(cases), 1);
}

/* Above 1,024 points, OpenCL turns a length with a prime factor above 13 into a convolution. */
static void rough_lengths_keep_their_precision(void **state)
{
    (void)state;
    static const fourier_case cases[] = {
        {IFFTN, AR_C128, LIST(1031, 2), LIST(0), OWN, BACKWARD},
        {RFFTN, AR_F32, LIST(2, 2062), LIST(0, 1), OWN, BACKWARD},
        {IRFFTN, AR_C128, LIST(2, 516), LIST(0, 1), LIST(2, 1031), BACKWARD}};
    assert_cases(cases, COUNT(cases), 1);
}

static void views_and_broadcasts_transform(void **state)
{
    (void)state;
    if (samples_on_opencl())
        skip();
    for (int f = RFFTN; f <= IRFFTN; f += IRFFTN - RFFTN) {
        int64_t n = f == RFFTN ? 10 : 6;
        fourier_case given = {f, input_type(f, true), LIST(3, n), LIST(1), OWN, BACKWARD};
        ar_array flat = fourier_noise(given.dtype, AR_SHAPE(3 * n + 1));
        ar_array odd = ar_slice(flat, AR_INDEX(AR_RANGE(1, AR_END)));
        assert_fourier_of(&given, ar_reshape(odd, given.shape));
        assert_fourier_of(&given, ar_transpose(fourier_noise(given.dtype, AR_SHAPE(n, 3))));
        assert_fourier_of(&given,
                          ar_broadcast_to(fourier_noise(given.dtype, AR_SHAPE(n)), given.shape));
    }
}

static void empty_arrays_transform(void **state)
{
    (void)state;
    for (int f = 0; f < FOURIER_FUNCTIONS; f++) {
        fourier_case batch = {f, input_type(f, true), LIST(0, 6), LIST(1), OWN, BACKWARD};
        assert_fourier(&batch);
        assert_int_equal(launches_for(fourier_apply(&batch, ar_zeros(batch.dtype, batch.shape))),
                         0);
    }
    assert_fourier(&(fourier_case){FFTN, AR_C64, LIST(3, 0), LIST(1), LIST(10), BACKWARD});
    assert_fourier(&(fourier_case){IFFTN, AR_F32, LIST(3, 10), OWN, OWN, BACKWARD});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_function_takes_each_normalisation),
        TEST(every_type_is_transformed_in_its_precision),
        TEST(every_short_length_and_some_primes_transform),
        TEST(trailing_axes_transform),
        TEST(leading_and_middle_axes_transform),
        TEST(large_arrays_transform_along_any_axes),
        TEST(lengths_cut_and_pad),
        TEST(rough_lengths_keep_their_precision),
        TEST(views_and_broadcasts_transform),
        TEST(empty_arrays_transform),
    };
    return RUN_TESTS(tests);
}
