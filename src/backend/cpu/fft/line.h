/* One contiguous 1-D transform, planned by FFTW. FFTW's planner is not thread-safe, and the
 * device's lock is what guards it, so only ar_line_run may be called from the pool. */
#ifndef AR_BACKEND_CPU_FFT_LINE_H
#define AR_BACKEND_CPU_FFT_LINE_H

#include "backend/cpu/common/cpu.h"

typedef struct {
    int64_t length, largest_factor;
    ar_fft_kind kind; /* not AR_FFT_REAL_FULL */
    bool single;      /* c64, and not c128 */
    bool inverse;
    bool settled; /* measuring has been done or tried */
    void *plan;
} ar_line;

/* The bytes that a transform of this kind reads, and that it writes. */
static inline int64_t ar_line_input_bytes(const ar_line *line, ar_fft_kind kind)
{
    int64_t n = line->length, part = line->single ? 4 : 8;
    return part * (kind == AR_FFT_COMPLEX ? 2 * n : kind == AR_FFT_HALF_REAL ? n / 2 * 2 + 2 : n);
}

static inline int64_t ar_line_output_bytes(const ar_line *line, ar_fft_kind kind)
{
    return ar_line_input_bytes(line, kind == AR_FFT_REAL_HALF   ? AR_FFT_HALF_REAL
                                     : kind == AR_FFT_HALF_REAL ? AR_FFT_REAL_HALF
                                                                : AR_FFT_COMPLEX);
}

/* The room for a line in scratch memory. It is no power of two, so neighbours use other cache sets.
 */
static inline int64_t ar_line_bytes(const ar_line *line)
{
    return (line->length * (line->single ? 8 : 16) + 63) / 64 * 64 | 64;
}

/* Makes the plan, from the disk cache's wisdom or else by an estimate. `scratch` has room for two
 * lines, here and below, and what it held is lost. */
ar_status ar_line_plan(const ar_host *host, ar_line *line, char *scratch, ar_error *error);
/* Replaces an estimate by a measured plan, if a bounded time is enough, and keeps the wisdom. */
void ar_line_measure(const ar_host *host, ar_line *line, char *scratch);
void ar_line_destroy(ar_line *line);

/* Whether there is memory for that many threads to run it at once. */
ar_status ar_line_try_room(const ar_line *line, int threads, ar_error *error);
/* `from` survives unless it is `to` or the kind is AR_FFT_HALF_REAL. No scratch is used if they
 * differ and are aligned to 16 bytes. */
void ar_line_run(const ar_line *line, char *from, char *to, char *scratch);

#endif
