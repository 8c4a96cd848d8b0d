/* Chooses the tiles of a sliding window, and the pieces that the window is taken in. */
#include "jit/templates/filters/window.h"

#include "base/util.h"
#include "jit/templates/common/source.h"

#define THREADS 256
/* Outputs of a thread. They share each weight, and hide one another's latency. */
#define POINTS 8
/* Shared memory for a group, which leaves room for several groups on a compute unit. */
#define SHARED_BYTES 32768

/* What a task of the CPU copies, and its outputs. Together they stay in the second cache. */
#define CPU_HELD_BYTES 262144
#define CPU_TILE_BYTES 65536
/* A rank, or a window of more elements than this, is much work for each output. Tiles are then
 * smaller, so that there are enough tasks for the threads. */
#define CPU_MANY_TAPS 1024
#define CPU_SMALL_TILE_BYTES 8192

/* Widths of a tile. It is long the way that the window is, so that little of what it holds is
 * margin. */
typedef struct {
    int64_t least;
    int64_t narrow; /* under a window of several rows */
    int64_t wide;   /* under a window of one row */
} tile_widths;

/* In words: a warp reads one row of a narrow tile, and a group one row of a wide one. The kernel's
 * division needs rows of 2 at the least. */
static const tile_widths gpu_widths = {2, 32, 256};
/* In blocks of AR_WINDOW_BLOCK_BYTES, which the CPU's loop takes whole. */
static const tile_widths cpu_widths = {1, 4, 64};

static const char window_kernel[] = {
#include "jit/templates/filters/window.kernel.inc"
};

static const char *const op_macros[] = {
    [AR_WINDOW_SUM] = "OP_SUM",
    [AR_WINDOW_SPARSE_SUM] = "OP_SPARSE_SUM",
    [AR_WINDOW_INNER_SUM] = "OP_INNER_SUM",
    [AR_WINDOW_WHOLE_SUM] = "OP_WHOLE_SUM",
    [AR_WINDOW_LEAST] = "OP_LEAST",
    [AR_WINDOW_RANK] = "OP_RANK",
};

/* Takes as much of the window as fits in `capacity` words, which hold at least a tile. */
static void choose_pieces(ar_window_problem *p, int64_t capacity)
{
    p->tiles_down = ar_ceil_div(p->count[1], p->tile_rows);
    p->tiles_across = ar_ceil_div(p->count[2] * p->spacing, p->tile_columns);
    for (int axis = 0; axis < 3; axis++)
        p->piece[axis] = ar_min64(p->size[axis], capacity);
    p->piece[2] = ar_min64(p->piece[2], ar_ceil_div(capacity, p->spacing));
    for (;;) {
        p->held_rows = p->tile_rows + p->piece[1] - 1;
        p->held_columns = p->tile_columns + (p->piece[2] - 1) * p->spacing;
        if (p->piece[0] * p->held_rows * p->held_columns <= capacity)
            return;
        bool tall = p->held_rows * p->tile_columns > p->held_columns * p->tile_rows;
        int axis = p->piece[0] > 1 ? 0 : tall ? 1 : 2;
        p->piece[axis] = ar_ceil_div(p->piece[axis], 2);
    }
}

/* Shapes a tile of `points`, a power of two. The widths count `unit` words. */
static void choose_tile(ar_window_problem *p, int64_t points, tile_widths widths, int64_t unit)
{
    int64_t columns = unit * (p->size[1] > 1 ? widths.narrow : widths.wide);
    columns = ar_max64(columns, points / ar_ceil_pow2(p->count[1]));
    columns = ar_min64(columns, ar_ceil_pow2(p->count[2] * p->spacing));
    p->tile_columns = ar_clamp64(columns, unit * widths.least, points);
    p->tile_rows = points / p->tile_columns;
}

static void add_routine(ar_builder *builder, ar_window_problem *p, const ar_pass *pass)
{
    int64_t taps = p->size[0] * p->size[1] * p->size[2];
    int64_t bytes =
        taps > CPU_MANY_TAPS || p->op == AR_WINDOW_RANK ? CPU_SMALL_TILE_BYTES : CPU_TILE_BYTES;
    choose_tile(p, bytes / p->bytes, cpu_widths, AR_WINDOW_BLOCK_BYTES / p->bytes);
    p->tile_rows = ar_min64(p->tile_rows, p->count[1]);
    choose_pieces(p, CPU_HELD_BYTES / p->bytes);
    ar_add_routine(builder, AR_ROUTINE_WINDOW, p, sizeof *p, pass);
}

static void add_kernel(ar_builder *builder, ar_window_problem *p, ar_pass *pass)
{
    const ar_target *target = builder->target;
    int64_t capacity = ar_min64(SHARED_BYTES, (int64_t)target->shared_bytes) / p->bytes;
    int threads = ar_group_size(target, THREADS);
    /* At least half of shared memory is left for a tile's margin. */
    while (threads > 1 && capacity < (int64_t)2 * POINTS * threads)
        threads /= 2;
    capacity = ar_max64(capacity, POINTS);
    choose_tile(p, (int64_t)POINTS * threads, gpu_widths, 1);
    choose_pieces(p, capacity);
    pass->arguments = p;
    pass->argument_bytes = sizeof *p;
    pass->groups = ar_window_tiles(p);
    pass->group_size = threads;
    ar_text source = ar_begin_source(target, threads);
    ar_define_pad_modes(&source);
    ar_define(&source, op_macros[p->op], 1);
    ar_define(&source, "BITS", 8 * p->bytes);
    ar_define(&source, "POINTS", POINTS);
    ar_define(&source, "CAPACITY", capacity);
    ar_add_kernel(builder, &source, window_kernel, pass);
}

static void build(ar_builder *builder, const void *problem)
{
    ar_window_problem p = *(const ar_window_problem *)problem;
    ar_pass pass = {{"window"},
                    AR_BUFFERS(builder->inputs[0], builder->inputs[1], builder->outputs[0]),
                    .read_count = 2};
    if (builder->target->dialect == AR_DIALECT_C)
        add_routine(builder, &p, &pass);
    else
        add_kernel(builder, &p, &pass);
}

const ar_template ar_window_template = {build};
