/* One pass of a Fourier transform: a 1-D transform of each row or column of a stack of matrices, on
 * our own pool. Columns go through scratch memory a strip at a time, so that FFTW sees only
 * contiguous lines and a power-of-two pitch does not thrash the cache. */
#ifndef AR_BACKEND_CPU_FFT_PASS_H
#define AR_BACKEND_CPU_FFT_PASS_H

#include "backend/cpu/fft/line.h"
#include "backend/cpu/fft/moves.h"

typedef enum {
    AR_WALK_ROWS,
    AR_WALK_HALF_ROWS, /* the upper half, each of which also gives its mirror image in the lower */
    AR_WALK_COLUMNS,
    AR_WALK_PAIRED_COLUMNS,   /* real ones, two at a time, to the upper half of the rows */
    AR_WALK_TWIDDLED_COLUMNS, /* each is multiplied by roots of unity, and stored as a row */
} ar_fft_walk;

typedef struct {
    ar_fft_walk walk;
    ar_fft_kind kind; /* what it reads and writes */
    int64_t length;
    int64_t lines, matrices; /* the rows or columns of a matrix, and the stack */
    int from, to;            /* among the launch's buffers */

    /* Set by ar_fft_pass_plan. */
    ar_line line;
    const ar_fft_moves *moves;
    ar_roots roots;
    int64_t share, tasks; /* the lines of a task, and the tasks of a matrix */
    int threads;
} ar_fft_pass;

/* The pass is to be destroyed even if this fails. */
ar_status ar_fft_pass_plan(const ar_host *host, ar_fft_pass *pass, ar_dtype dtype, bool inverse,
                           ar_error *error);
void ar_fft_pass_run(const ar_fft_pass *pass, const ar_memory *buffers);
void ar_fft_pass_destroy(ar_fft_pass *pass);

#endif
