/* Built once for each precision, which AR_REAL names, as the table AR_MOVES. */
#include "backend/cpu/fft/moves.h"

#include "base/util.h"

/* The processor does not foresee steps from row to row, which cross pages. */
#define ROWS_AHEAD 8
#define TWIDDLE_RUN 32

typedef AR_REAL real;
typedef real pair __attribute__((vector_size(2 * sizeof(real)), aligned(sizeof(real)), may_alias));
typedef float float_quad __attribute__((vector_size(16), aligned(4), may_alias));

static pair *line_at(const ar_strip *strip, int64_t line)
{
    return (pair *)(strip->lines + line * strip->line_pitch);
}

/* Also asks for the first `bytes` of a later row. */
static inline void *visit_row(const ar_strip *strip, int64_t row, int64_t bytes)
{
    char *start = strip->matrix + row * strip->row_pitch;
    if (row + ROWS_AHEAD < strip->rows)
        for (int64_t offset = 0; offset < bytes; offset += 64)
            __builtin_prefetch(start + ROWS_AHEAD * strip->row_pitch + offset, 0, 2);
    return start;
}

static void gather(ar_strip strip)
{
    for (int64_t row = 0; row < strip.rows; row++) {
        const pair *from = visit_row(&strip, row, strip.columns * (int64_t)sizeof(pair));
#pragma GCC unroll 4
        for (int64_t column = 0; column < strip.columns; column++)
            line_at(&strip, column)[row] = from[column];
    }
}

static void scatter(ar_strip strip)
{
    for (int64_t row = 0; row < strip.rows; row++) {
        pair *to = visit_row(&strip, row, strip.columns * (int64_t)sizeof(pair));
#pragma GCC unroll 4
        for (int64_t column = 0; column < strip.columns; column++)
            to[column] = line_at(&strip, column)[row];
    }
}

static void gather_real(ar_strip strip)
{
    for (int64_t row = 0; row < strip.rows; row++) {
        const real *from = visit_row(&strip, row, strip.columns * (int64_t)sizeof(real));
        for (int64_t column = 0; column < strip.columns; column++)
            ((real *)line_at(&strip, column))[row] = from[column];
    }
}

static void scatter_real(ar_strip strip)
{
    for (int64_t row = 0; row < strip.rows; row++) {
        real *to = visit_row(&strip, row, strip.columns * (int64_t)sizeof(real));
        for (int64_t column = 0; column < strip.columns; column++)
            to[column] = ((const real *)line_at(&strip, column))[row];
    }
}

static void gather_widened(ar_strip strip)
{
    for (int64_t row = 0; row < strip.rows; row++) {
        const real *from = visit_row(&strip, row, strip.columns * (int64_t)sizeof(real));
        for (int64_t column = 0; column < strip.columns; column++)
            line_at(&strip, column)[row] = (pair){from[column], 0};
    }
}

static void gather_pairs(ar_strip strip)
{
    ar_strip part = strip;
    part.columns = strip.columns / 2;
    gather(part);
    if (strip.columns % 2 == 0)
        return;
    part.matrix += part.columns * (int64_t)sizeof(pair);
    part.lines += part.columns * strip.line_pitch;
    part.columns = 1;
    gather_widened(part);
}

/* If Z is the spectrum of a + ib and W[k] = conj(Z[-k]), then A = (Z + W) / 2 and B = (Z - W) / 2i.
 */
static inline void part_pair(pair *to, pair z, pair opposite, bool both)
{
    const real half = (real)0.5;
    pair sum = z * half + opposite * half, difference = z * half - opposite * half;
    to[0] = (pair){sum[0], difference[1]};
    if (both)
        to[1] = (pair){sum[1], -difference[0]};
}

static void scatter_pairs(ar_strip strip)
{
    int64_t pairs = strip.columns / 2;
    for (int64_t row = 0; row <= strip.rows / 2; row++) {
        pair *to = visit_row(&strip, row, strip.columns * (int64_t)sizeof(pair));
        int64_t opposite = row ? strip.rows - row : 0;
        for (int64_t line = 0; line < pairs; line++)
            part_pair(to + 2 * line, line_at(&strip, line)[row], line_at(&strip, line)[opposite],
                      true);
        if (strip.columns % 2)
            part_pair(to + 2 * pairs, line_at(&strip, pairs)[row], line_at(&strip, pairs)[opposite],
                      false);
    }
}

static void conjugate(void *to, const void *from)
{
    *(pair *)to = *(const pair *)from * (pair){1, -1};
}

static void mirror(void *to, const void *from, int64_t length, int64_t count)
{
    pair *end = (pair *)to + length;
    const pair *start = from;
    int64_t j = 1;
    if (sizeof(real) == sizeof(float))
        for (; j < count; j += 2) {
            float_quad two = *(const float_quad *)(start + j);
            *(float_quad *)(end - j - 1) =
                (float_quad){two[2], two[3], two[0], two[1]} * (float_quad){1, -1, 1, -1};
        }
    for (; j <= count; j++)
        conjugate(end - j, start + j);
}

static inline pair root(const ar_roots *roots, int64_t power)
{
    const double *a = roots->coarse[power >> roots->shift],
                 *b = roots->fine[power & (((int64_t)1 << roots->shift) - 1)];
    return (pair){(real)(a[0] * b[0] - a[1] * b[1]), (real)(a[0] * b[1] + a[1] * b[0])};
}

/* Looking a root up is slow. So only the first TWIDDLE_RUN are, and each later run of that many is
 * those times the root at its start. */
static void twiddle(void *to, const void *from, int64_t length, const ar_roots *roots, int64_t step)
{
    real cosine[TWIDDLE_RUN] = {0}, sine[TWIDDLE_RUN] = {0};
    for (int64_t j = 0; j < ar_min64(TWIDDLE_RUN, length); j++) {
        pair value = root(roots, j * step);
        cosine[j] = value[0];
        sine[j] = value[1];
    }
    for (int64_t start = 0; start < length; start += TWIDDLE_RUN) {
        const real *restrict x = (const real *)from + 2 * start;
        real *restrict y = (real *)to + 2 * start;
        pair base = root(roots, start * step);
        for (int64_t j = 0, count = ar_min64(TWIDDLE_RUN, length - start); j < count; j++) {
            real c = base[0] * cosine[j] - base[1] * sine[j],
                 s = base[0] * sine[j] + base[1] * cosine[j];
            y[2 * j] = x[2 * j] * c - x[2 * j + 1] * s;
            y[2 * j + 1] = x[2 * j] * s + x[2 * j + 1] * c;
        }
    }
}

const ar_fft_moves AR_MOVES = {gather,         scatter,      gather_real,   scatter_real,
                               gather_widened, gather_pairs, scatter_pairs, mirror,
                               conjugate,      twiddle};
