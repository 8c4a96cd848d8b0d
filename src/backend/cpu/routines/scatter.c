/* Scatters. Points that may meet are visited by one thread, in order, so the last value is kept
 * and a sum has the same bits with any number of threads. */
#include "backend/cpu/routines/scatter.h"

#include "backend/cpu/common/threads.h"
#include "base/program.h"
#include "base/util.h"

#include <string.h>

/* Points in a task: enough to pay for handing it to a thread. */
#define TASK_POINTS 32768
/* Elements in the shortest run of the target that a thread gets: a few cache lines. */
#define SHORTEST_RUN 256
/* A target beyond the nearest caches is fetched this many indices ahead. */
#define CACHED_BYTES (1 << 20)
#define AHEAD 32
/* Shorter rows cost more to start than to write, so a block of them is written column by column. */
#define SHORT_ROW 8
#define BLOCK_ROWS 256

/* The points along the last axis. Steps count elements. With a `width` above 1 they are those along
 * the axis before it, and each stands for that many neighbours in the target and in the values. */
typedef struct {
    char *target;
    const char *indices, *values;
    ar_scatter_axis axis;
    int64_t scale, wrap;
    bool far;
    int64_t width;
} row;

static inline int64_t place_of(const row *r, int64_t i, ar_dtype index_dtype)
{
    int64_t index = index_dtype == AR_I64   ? ((const int64_t *)r->indices)[i * r->axis.index]
                    : index_dtype == AR_I32 ? ((const int32_t *)r->indices)[i * r->axis.index]
                                            : 0;
    return i * r->axis.target + (index + (index < 0 ? r->wrap : 0)) * r->scale;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators. */
#define WRITER(name, T, PARTS, ASSIGN)                                                             \
    static inline                                                                                  \
        __attribute__((always_inline)) void name##_by(row r, ar_dtype index_dtype, int64_t width)  \
    {                                                                                              \
        T *target = (T *)r.target;                                                                 \
        const T *values = (const T *)r.values;                                                     \
        int64_t fetched = index_dtype && r.far ? r.axis.extent - AHEAD : 0;                        \
        for (int64_t i = 0; i < r.axis.extent; i++) {                                              \
            if (i < fetched)                                                                       \
                __builtin_prefetch(target + place_of(&r, i + AHEAD, index_dtype) * PARTS, 1);      \
            int64_t place = place_of(&r, i, index_dtype);                                          \
            for (int64_t part = 0; part < width * PARTS; part++)                                   \
                target[place * PARTS + part] ASSIGN values[i * r.axis.value * PARTS + part];       \
        }                                                                                          \
    }                                                                                              \
    static void name(const row *given, ar_dtype index_dtype)                                       \
    {                                                                                              \
        row r = *given,                                                                            \
            plain = {r.target, r.indices, r.values, {r.axis.extent, 0, 1, r.axis.value},           \
                     1,        r.wrap,    r.far,    1};                                            \
        bool is_plain = r.axis.target == 0 && r.axis.index == 1 && r.scale == 1;                   \
        if (r.width > 1)                                                                           \
            name##_by(r, index_dtype, r.width);                                                    \
        else if (index_dtype == AR_I64 && is_plain)                                                \
            name##_by(plain, AR_I64, 1);                                                           \
        else if (index_dtype == AR_I32 && is_plain)                                                \
            name##_by(plain, AR_I32, 1);                                                           \
        else if (index_dtype)                                                                      \
            name##_by(r, index_dtype, 1);                                                          \
        else                                                                                       \
            name##_by(r, AR_NO_DTYPE, 1);                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WRITER(set_u8, uint8_t, 1, =)
WRITER(set_u16, uint16_t, 1, =)
WRITER(set_u32, uint32_t, 1, =)
WRITER(set_u64, uint64_t, 1, =)
WRITER(set_u32_pair, uint32_t, 2, =)
WRITER(set_u64_pair, uint64_t, 2, =)
WRITER(add_u32, uint32_t, 1, +=)
WRITER(add_u64, uint64_t, 1, +=)
WRITER(add_f32, float, 1, +=)
WRITER(add_f64, double, 1, +=)
WRITER(add_f32_pair, float, 2, +=)
WRITER(add_f64_pair, double, 2, +=)

/* By whether it adds, the word, and the parts less 1. */
static void (*const writers[2][AR_DTYPE_COUNT][2])(const row *, ar_dtype) = {
    {[AR_U8] = {set_u8},
     [AR_U16] = {set_u16},
     [AR_U32] = {set_u32, set_u32_pair},
     [AR_U64] = {set_u64, set_u64_pair}},
    {[AR_U32] = {add_u32},
     [AR_U64] = {add_u64},
     [AR_F32] = {add_f32, add_f32_pair},
     [AR_F64] = {add_f64, add_f64_pair}},
};

typedef struct {
    const ar_scatter_problem *problem;
    row first;
    int64_t size, index_size; /* bytes of an element and of an index */
    int split;                /* the axis that tasks share out */
    int64_t share;
} scatter;

static void advance(const scatter *job, row *r, const ar_scatter_axis *axis, int64_t steps)
{
    r->target += steps * axis->target * job->size;
    r->values += steps * axis->value * job->size;
    if (r->indices)
        r->indices += steps * axis->index * job->index_size;
}

static void write_row(const scatter *job, row r)
{
    const ar_scatter_problem *problem = job->problem;
    ar_dtype index_dtype = problem->index_dtype;
    if (!r.axis.index) {
        r.target += place_of(&r, 0, index_dtype) * job->size;
        index_dtype = AR_NO_DTYPE;
    }
    if (!problem->add && !index_dtype && r.axis.target == 1 && r.axis.value == 1)
        memcpy(r.target, r.values, (size_t)(r.axis.extent * job->size));
    else
        writers[problem->add][problem->word][problem->parts - 1](&r, index_dtype);
}

/* The order of the points changes, so either different rows or different columns must not meet. */
static void write_columns(const scatter *job, row rows, const ar_scatter_axis *across)
{
    for (int64_t first = 0; first < rows.axis.extent; first += BLOCK_ROWS)
        for (int64_t i = 0; i < across->extent; i++) {
            row column = rows;
            column.axis.extent = ar_min64(BLOCK_ROWS, rows.axis.extent - first);
            advance(job, &column, &rows.axis, first);
            advance(job, &column, across, i);
            write_row(job, column);
        }
}

static void visit(const scatter *job, int64_t task, int d, row r)
{
    r.axis = job->problem->axes[d];
    if (d == job->split) {
        advance(job, &r, &r.axis, task * job->share);
        r.axis.extent = ar_min64(job->share, r.axis.extent - task * job->share);
    }
    if (d == job->problem->rank - 1) {
        write_row(job, r);
        return;
    }
    const ar_scatter_axis *next = &job->problem->axes[d + 1];
    bool has_whole_rows = d == job->problem->rank - 2 && d + 1 != job->split;
    if (has_whole_rows && r.axis.index && !next->index && next->target == 1 && next->value == 1) {
        r.width = next->extent;
        write_row(job, r);
        return;
    }
    if (has_whole_rows && (r.axis.target || next->target) &&
        next->extent < ar_min64(SHORT_ROW, r.axis.extent)) {
        write_columns(job, r, next);
        return;
    }
    for (int64_t i = 0; i < r.axis.extent; i++) {
        row inner = r;
        advance(job, &inner, &r.axis, i);
        visit(job, task, d + 1, inner);
    }
}

static void run_task(void *data, int64_t task, int thread)
{
    (void)thread;
    const scatter *job = data;
    visit(job, task, 0, job->first);
}

/* Picks the axis that gives the most tasks, and gives their number. */
static int64_t share_out(scatter *job)
{
    const ar_scatter_problem *problem = job->problem;
    int64_t points = 1, most = 0;
    for (int d = 0; d < problem->rank; d++)
        points *= problem->axes[d].extent;
    for (int d = 0; d < problem->rank; d++) {
        const ar_scatter_axis *axis = &problem->axes[d];
        int64_t share = ar_ceil_div(TASK_POINTS, points / axis->extent);
        if (axis->target)
            share = ar_max64(share, SHORTEST_RUN / ar_max64(axis->target, -axis->target));
        else if (problem->repeats)
            share = axis->extent;
        if (ar_ceil_div(axis->extent, share) > most) {
            most = ar_ceil_div(axis->extent, share);
            job->split = d;
            job->share = share;
        }
    }
    return most;
}

static ar_status launch_scatter(ar_program *program, const ar_launch *launch, ar_error *error)
{
    (void)error;
    const ar_scatter_problem *problem = (const void *)((ar_plain_program *)program)->problem;
    const int64_t *scalars = launch->arguments;
    size_t word = (size_t)ar_dtypes[problem->word].size;
    _Alignas(8) char value[16];
    for (int part = 0; !problem->has_values && part < problem->parts; part++)
        memcpy(value + (size_t)part * word, &scalars[1 + part], word);
    scatter job = {.problem = problem,
                   .size = (int64_t)word * problem->parts,
                   .index_size = ar_dtypes[problem->index_dtype].size};
    int last = launch->buffer_count - 1;
    job.first = (row){.target = (char *)launch->buffers[last] + scalars[0] * job.size,
                      .indices = problem->index_dtype ? launch->buffers[0] : NULL,
                      .values = problem->has_values ? launch->buffers[last - 1] : value,
                      .scale = problem->scale,
                      .wrap = problem->wrap,
                      .far = problem->target_size * job.size > CACHED_BYTES,
                      .width = 1};
    int64_t tasks = share_out(&job);
    ar_parallel_for(tasks, tasks, false, run_task, &job);
    return AR_OK;
}

ar_status ar_cpu_scatter(ar_context *context, const void *problem, ar_program **program,
                         ar_error *error)
{
    return ar_make_plain_program(context, launch_scatter, problem, ar_scatter_bytes(problem),
                                 program, error);
}
