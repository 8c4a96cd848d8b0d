#include "checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define N 64
#define ELEMENTS (N * N)

/* Small whole numbers, so that sums and products are exact. The matrix is not symmetric. */
static float entry(int row, int column)
{
    return (float)((3 * row + column * column) % 7 - 3);
}

static ar_array matrix(void)
{
    static float values[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = entry(i / N, i % N);
    return ar_from_host(values, AR_F32, AR_SHAPE(N, N));
}

/* `a` holds `count` floats, or half as many complex numbers. */
static ar_status verify(ar_array a, int count, float (*expected)(int), float tolerance)
{
    static float values[ELEMENTS];
    ar_status status = ar_to_host(a, values, (size_t)count * sizeof *values);
    for (int i = 0; i < count && status == AR_OK; i++)
        if (!(fabsf(values[i] - expected(i)) <= tolerance))
            status = ar_check(ar_fail(AR_ERR_RUNTIME, "the result is wrong: value %d is %g, not %g",
                                      i, values[i], expected(i)));
    return status;
}

static float uploaded(int i)
{
    return entry(i / N, i % N);
}

ar_status check_memory(void)
{
    return verify(matrix(), ELEMENTS, uploaded, 0);
}

static float symmetrised(int i)
{
    return entry(i % N, i / N) + entry(i / N, i % N) + (float)(i / N == i % N ? N : 0);
}

/* A.T + A + n I, which is one kernel. */
ar_status check_kernel(void)
{
    ar_array a = matrix(), diagonal = ar_mul(ar_int(N), ar_identity(AR_F32, N));
    uint64_t before = ar_get_stats().launches;
    ar_status status =
        verify(ar_add(ar_add(ar_transpose(a), a), diagonal), ELEMENTS, symmetrised, 0);
    int launches = (int)(ar_get_stats().launches - before);
    if (status == AR_OK && launches != 1)
        return ar_check(ar_fail(AR_ERR_RUNTIME, "it took %d launches, not one", launches));
    return status;
}

static float squared(int i)
{
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += entry(i / N, k) * entry(k, i % N);
    return sum;
}

ar_status check_matmul(void)
{
    ar_array a = matrix();
    return verify(ar_matmul(a, a), ELEMENTS, squared, 0);
}

/* Of an impulse a quarter of the way along: 1, -i, -1, i, and so on. */
static float spectrum(int i)
{
    static const float turns[] = {1, 0, 0, -1, -1, 0, 0, 1};
    return turns[i % 8];
}

ar_status check_fft(void)
{
    static const float impulse[N][2] = {[N / 4] = {1, 0}};
    return verify(ar_fft(ar_from_host(impulse, AR_C64, AR_SHAPE(N))), 2 * N, spectrum, 1e-5F);
}

/* The other checks leave kernels to the interpreter, so that they fail for their own causes. */
static char eager[] = "AR_CC_EAGER=0";

void prepare_compiler_check(void)
{
    putenv(eager);
    /* Their arrays are small, and are to go through kernels of their own. */
    setenv("AR_DIRECT", "0", 1);
}

static float doubled(int i)
{
    return 2 * uploaded(i);
}

static ar_status explain_no_compiler(void)
{
    ar_backend_info info = {0};
    ar_get_backend_info(NULL, &info);
    const char *named = getenv("AR_CC");
    bool is_wanted = named && *named && strcmp(named, "none") != 0;
    return ar_check(ar_fail(is_wanted ? AR_ERR_COMPILE : AR_ERR_UNSUPPORTED, "the compiler is %s",
                            info.compiler));
}

ar_status check_compiler(void)
{
    ar_array a = matrix();
    uint64_t before = ar_get_stats().compilations;
    /* The debugging mode keeps kernels in the interpreter. */
    bool debugs = ar_get_debug();
    ar_set_debug(false);
    eager[sizeof eager - 2] = '1';
    ar_status status = verify(ar_add(a, a), ELEMENTS, doubled, 0);
    eager[sizeof eager - 2] = '0';
    ar_set_debug(debugs);
    return status == AR_OK && ar_get_stats().compilations == before ? explain_no_compiler()
                                                                    : status;
}
