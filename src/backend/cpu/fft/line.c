/* FFTW's plans and wisdom. */
#include "backend/cpu/fft/line.h"

#include "backend/cpu/fft/fftw.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEASURE_SECONDS 0.5
/* Longer lines cannot be measured in that time. */
#define MAX_MEASURED_LENGTH 65536
#define MAX_WISDOM_BYTES ((size_t)256 << 10)
#define SIMD_ALIGNMENT 16
#define PLANNER_BYTES ((size_t)1 << 20)
/* A line below both this prime factor and this length needs next to no memory to run, and checking
 * that there is some would show in its time. */
#define LARGE_FACTOR 4096
#define LARGE_LENGTH (1 << 17)

/* Calls a function in the line's precision. */
#define FFTW(line, function, ...)                                                                  \
    ((line)->single ? ar_fftw.f32.fftwf_##function(__VA_ARGS__)                                    \
                    : ar_fftw.f64.fftw_##function(__VA_ARGS__))
#define PLAN(line, kind, ...)                                                                      \
    ((line)->single ? (void *)ar_fftw.f32.fftwf_plan_guru64_##kind(__VA_ARGS__)                    \
                    : (void *)ar_fftw.f64.fftw_plan_guru64_##kind(__VA_ARGS__))

typedef struct {
    char text[512];
} wisdom_key;

static wisdom_key key_for(const ar_line *line)
{
    ar_device_info info = {0};
    ar_cpu_describe_device(&info);
    wisdom_key key;
    snprintf(key.text, sizeof key.text, "wisdom %.100s f%d %.300s",
             line->single ? *ar_fftw.f32.fftwf_version : *ar_fftw.f64.fftw_version,
             line->single ? 32 : 64, info.name);
    return key;
}

static void load_wisdom(const ar_host *host, const ar_line *line)
{
    wisdom_key key = key_for(line);
    size_t bytes = 0;
    char *wisdom = host->cache_load(key.text, strlen(key.text), &bytes);
    if (wisdom && bytes && !wisdom[bytes - 1])
        FFTW(line, import_wisdom_from_string, wisdom);
    free(wisdom);
}

static void add_character(char character, void *text)
{
    ar_text_add(text, "%c", character);
}

/* What other processes have stored meanwhile is merged in first. */
static void store_wisdom(const ar_host *host, const ar_line *line)
{
    load_wisdom(host, line);
    wisdom_key key = key_for(line);
    ar_text text = {0};
    FFTW(line, export_wisdom, add_character, &text);
    char *wisdom = ar_text_finish(&text);
    if (wisdom && strlen(wisdom) < MAX_WISDOM_BYTES)
        host->cache_store(key.text, strlen(key.text), wisdom, strlen(wisdom) + 1);
    free(wisdom);
}

static void *make_plan(const ar_line *line, char *scratch, unsigned flags)
{
    void *from = scratch, *to = scratch + ar_line_bytes(line);
    fftw_iodim64 axis = {.n = line->length, .is = 1, .os = 1};
    if (line->kind == AR_FFT_HALF_REAL)
        return PLAN(line, dft_c2r, 1, &axis, 0, NULL, from, to, flags | FFTW_DESTROY_INPUT);
    flags |= FFTW_PRESERVE_INPUT;
    if (line->kind == AR_FFT_REAL_HALF)
        return PLAN(line, dft_r2c, 1, &axis, 0, NULL, from, to, flags);
    return PLAN(line, dft, 1, &axis, 0, NULL, from, to,
                line->inverse ? FFTW_BACKWARD : FFTW_FORWARD, flags);
}

static int64_t largest_factor(int64_t length)
{
    for (int64_t factor = 2; factor * factor <= length; factor++)
        while (length % factor == 0 && length > factor)
            length /= factor;
    return length;
}

/* FFTW aborts if an allocation fails, so the most that it may need is taken and given back first.
 */
static ar_status try_room(const ar_line *line, int64_t points, ar_error *error)
{
    size_t bytes = (size_t)points * (line->single ? 8 : 16) + PLANNER_BYTES;
    void *volatile room = malloc(bytes);
    if (!room)
        return AR_FAIL(error, AR_ERR_MEMORY,
                       "out of host memory: FFTW may need %zu bytes for length %" PRId64, bytes,
                       line->length);
    free(room);
    return AR_OK;
}

/* A prime factor becomes a convolution of twice its length, with tables and buffers of that size.
 */
static ar_status try_room_to_plan(const ar_line *line, ar_error *error)
{
    return try_room(line, 2 * line->length + 10 * line->largest_factor, error);
}

ar_status ar_line_try_room(const ar_line *line, int threads, ar_error *error)
{
    if (line->length < LARGE_LENGTH && line->largest_factor < LARGE_FACTOR)
        return AR_OK;
    return try_room(line, threads * (line->length + 4 * line->largest_factor), error);
}

ar_status ar_line_plan(const ar_host *host, ar_line *line, char *scratch, ar_error *error)
{
    static bool has_wisdom[2];
    AR_TRY(ar_open_fftw(error));
    line->largest_factor = largest_factor(line->length);
    AR_TRY(try_room_to_plan(line, error));
    if (!has_wisdom[line->single])
        load_wisdom(host, line);
    has_wisdom[line->single] = true;
    line->plan = make_plan(line, scratch, FFTW_MEASURE | FFTW_WISDOM_ONLY);
    line->settled = line->plan || line->length > MAX_MEASURED_LENGTH;
    if (!line->plan)
        line->plan = make_plan(line, scratch, FFTW_ESTIMATE);
    if (!line->plan)
        return AR_FAIL(error, AR_ERR_RUNTIME, "FFTW made no plan for length %" PRId64,
                       line->length);
    return AR_OK;
}

void ar_line_measure(const ar_host *host, ar_line *line, char *scratch)
{
    if (!line->plan || line->settled || try_room_to_plan(line, &(ar_error){0}) != AR_OK)
        return;
    line->settled = true;
    FFTW(line, set_timelimit, MEASURE_SECONDS);
    void *measured = make_plan(line, scratch, FFTW_MEASURE);
    FFTW(line, set_timelimit, FFTW_NO_TIMELIMIT);
    if (!measured)
        return;
    ar_line_destroy(line);
    line->plan = measured;
    store_wisdom(host, line);
}

void ar_line_destroy(ar_line *line)
{
    if (line->plan)
        FFTW(line, destroy_plan, line->plan);
    line->plan = NULL;
}

/* FFTW takes the imaginary parts of the first and the middle entry to be 0, and does not promise to
 * leave them unread. */
static void clear_imaginary_edges(const ar_line *line, char *half)
{
    size_t part = line->single ? 4 : 8;
    memset(half + part, 0, part);
    if (line->length % 2 == 0)
        memset(half + ((size_t)line->length + 1) * part, 0, part);
}

void ar_line_run(const ar_line *line, char *from, char *to, char *scratch)
{
    void *input = from, *output = to;
    if (line->kind == AR_FFT_HALF_REAL)
        clear_imaginary_edges(line, from);
    if ((uintptr_t)from % SIMD_ALIGNMENT)
        input = memcpy(scratch, from, (size_t)ar_line_input_bytes(line, line->kind));
    if ((uintptr_t)to % SIMD_ALIGNMENT || input == to)
        output = scratch + ar_line_bytes(line);
    if (line->kind == AR_FFT_REAL_HALF)
        FFTW(line, execute_dft_r2c, line->plan, input, output);
    else if (line->kind == AR_FFT_HALF_REAL)
        FFTW(line, execute_dft_c2r, line->plan, input, output);
    else
        FFTW(line, execute_dft, line->plan, input, output);
    if (output != to)
        memcpy(to, output, (size_t)ar_line_output_bytes(line, line->kind));
}
