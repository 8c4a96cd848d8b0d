/* Plans and runs one pass of a Fourier transform, in tasks of rows or of strips of columns. */
#include "backend/cpu/fft/pass.h"

#include "backend/cpu/common/threads.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>

#define THREAD_POINTS 8192
#define TASK_POINTS 4096
/* A strip takes this many bytes from each row: more if it would have too few points to be worth a
 * task, and fewer if it would be too large in all. */
#define STRIP_ROW_BYTES 128
#define STRIP_POINTS 512
#define STRIP_BYTES (2 << 20)

typedef struct {
    const ar_fft_pass *pass;
    char *from, *to;
} pass_job;

static bool is_over_rows(const ar_fft_pass *p)
{
    return p->walk == AR_WALK_ROWS || p->walk == AR_WALK_HALF_ROWS;
}

static bool reads_real(const ar_fft_pass *p)
{
    return p->kind == AR_FFT_REAL_HALF || p->kind == AR_FFT_REAL_FULL;
}

static int64_t complex_bytes(const ar_fft_pass *p)
{
    return p->line.single ? 8 : 16;
}

/* The rows or columns that a pass transforms in each matrix. */
static int64_t extent_of(const ar_fft_pass *p)
{
    return p->walk == AR_WALK_HALF_ROWS ? p->lines / 2 + 1 : p->lines;
}

static void transform_rows(const pass_job *job, int64_t first, int64_t count, char *scratch)
{
    const ar_fft_pass *p = job->pass;
    int64_t n = p->length, from_pitch = ar_line_input_bytes(&p->line, p->kind),
            pitch = ar_line_output_bytes(&p->line, p->kind);
    for (int64_t row = first; row < first + count; row++) {
        char *to = job->to + row * pitch;
        ar_line_run(&p->line, job->from + row * from_pitch, to, scratch);
        if (p->kind == AR_FFT_REAL_FULL)
            p->moves->mirror(to, to, n, (n - 1) / 2);
        if (p->walk == AR_WALK_HALF_ROWS && row > 0 && 2 * row < p->lines) {
            char *opposite = job->to + (p->lines - row) * pitch;
            p->moves->conjugate(opposite, to);
            p->moves->mirror(opposite, to, n, n - 1);
        }
    }
}

static void gather(const pass_job *job, int64_t first, int64_t count, char *lines)
{
    const ar_fft_pass *p = job->pass;
    int64_t size = complex_bytes(p) / (reads_real(p) ? 2 : 1);
    (p->walk == AR_WALK_PAIRED_COLUMNS ? p->moves->gather_pairs
     : p->kind == AR_FFT_REAL_FULL     ? p->moves->gather_widened
     : p->kind == AR_FFT_REAL_HALF     ? p->moves->gather_real
                                       : p->moves->gather)(
        (ar_strip){job->from + first * size, ar_line_input_bytes(&p->line, p->kind) / size,
                   p->lines * size, count, lines, ar_line_bytes(&p->line)});
}

static void scatter(const pass_job *job, int64_t first, int64_t count, char *lines)
{
    const ar_fft_pass *p = job->pass;
    int64_t size = complex_bytes(p) / (p->kind == AR_FFT_HALF_REAL ? 2 : 1);
    (p->walk == AR_WALK_PAIRED_COLUMNS ? p->moves->scatter_pairs
     : p->kind == AR_FFT_HALF_REAL     ? p->moves->scatter_real
                                       : p->moves->scatter)(
        (ar_strip){job->to + first * size, ar_line_output_bytes(&p->line, p->kind) / size,
                   p->lines * size, count, lines, ar_line_bytes(&p->line)});
}

/* The lines that hold so many columns. */
static int64_t lines_for(const ar_fft_pass *p, int64_t columns)
{
    return p->walk == AR_WALK_PAIRED_COLUMNS ? (columns + 1) / 2 : columns;
}

/* Each line is transformed into the place of the one before it, so a strip needs one spare. */
static void transform_columns(const pass_job *job, int64_t first, int64_t count, char *scratch)
{
    const ar_fft_pass *p = job->pass;
    int64_t pitch = ar_line_bytes(&p->line);
    gather(job, first, count, scratch + pitch);
    for (int64_t line = 0; line < lines_for(p, count); line++) {
        char *done = scratch + line * pitch;
        ar_line_run(&p->line, done + pitch, done, NULL);
        if (p->walk == AR_WALK_TWIDDLED_COLUMNS)
            p->moves->twiddle(job->to + (first + line) * p->length * complex_bytes(p), done,
                              p->length, &p->roots, first + line);
    }
    if (p->walk != AR_WALK_TWIDDLED_COLUMNS)
        scatter(job, first, count, scratch);
}

static void run_task(void *data, int64_t index, int thread)
{
    pass_job job = *(const pass_job *)data;
    const ar_fft_pass *p = job.pass;
    int64_t skipped = index / p->tasks * p->lines, first = index % p->tasks * p->share;
    job.from += skipped * ar_line_input_bytes(&p->line, p->kind);
    job.to += skipped * ar_line_output_bytes(&p->line, p->kind);
    (is_over_rows(p) ? transform_rows : transform_columns)(
        &job, first, ar_min64(p->share, extent_of(p) - first), ar_cpu_scratch(thread));
}

void ar_fft_pass_run(const ar_fft_pass *pass, const ar_memory *buffers)
{
    pass_job job = {pass, buffers[pass->from], buffers[pass->to]};
    ar_parallel_for(pass->matrices * pass->tasks, pass->threads, false, run_task, &job);
}

static int64_t choose_share(const ar_fft_pass *p)
{
    if (is_over_rows(p))
        return ar_ceil_div(TASK_POINTS, p->length);
    int64_t size = complex_bytes(p),
            most = ar_max64(STRIP_ROW_BYTES / size, STRIP_POINTS / p->length);
    int64_t lines = ar_clamp64(STRIP_BYTES / (p->length * size), 1, most);
    return ar_min64(p->walk == AR_WALK_PAIRED_COLUMNS ? 2 * lines : lines, p->lines);
}

static ar_status make_roots(ar_roots *roots, int64_t count, bool inverse, ar_error *error)
{
    while ((int64_t)1 << 2 * roots->shift < count)
        roots->shift++;
    int64_t entries = (int64_t)1 << roots->shift;
    roots->fine = malloc(2 * (size_t)entries * sizeof *roots->fine);
    if (!roots->fine)
        return AR_FAIL_MEMORY(error);
    roots->coarse = roots->fine + entries;
    for (int64_t i = 0; i < 2 * entries; i++) {
        int64_t power = i < entries ? i : (i - entries) * entries;
        double turn = (double)(2 * power > count ? power - count : power) / (double)count;
        roots->fine[i][0] = cos(2 * M_PI * turn);
        roots->fine[i][1] = sin((inverse ? 2 : -2) * M_PI * turn);
    }
    return AR_OK;
}

/* A whole real spectrum is a mirrored half along rows, and a complex transform along columns. */
static ar_fft_kind line_kind(const ar_fft_pass *p)
{
    if (p->kind != AR_FFT_REAL_FULL)
        return p->kind;
    return is_over_rows(p) ? AR_FFT_REAL_HALF : AR_FFT_COMPLEX;
}

ar_status ar_fft_pass_plan(const ar_host *host, ar_fft_pass *pass, ar_dtype dtype, bool inverse,
                           ar_error *error)
{
    pass->line = (ar_line){.length = pass->length,
                           .kind = line_kind(pass),
                           .single = dtype == AR_C64,
                           .inverse = inverse};
    pass->moves = dtype == AR_C64 ? &ar_fft_moves_float : &ar_fft_moves_double;
    pass->share = choose_share(pass);
    pass->tasks = ar_ceil_div(extent_of(pass), pass->share);
    pass->threads = (int)ar_clamp64(pass->matrices * pass->lines * pass->length / THREAD_POINTS, 1,
                                    ar_min64(pass->matrices * pass->tasks, ar_thread_count()));
    int64_t lines = is_over_rows(pass) ? 1 : lines_for(pass, pass->share);
    AR_TRY(ar_cpu_reserve_scratch(pass->threads, (size_t)((lines + 1) * ar_line_bytes(&pass->line)),
                                  error));
    if (pass->walk == AR_WALK_TWIDDLED_COLUMNS)
        AR_TRY(make_roots(&pass->roots, pass->length * pass->lines, inverse, error));
    return ar_line_plan(host, &pass->line, ar_cpu_scratch(0), error);
}

void ar_fft_pass_destroy(ar_fft_pass *pass)
{
    ar_line_destroy(&pass->line);
    free(pass->roots.fine);
}
