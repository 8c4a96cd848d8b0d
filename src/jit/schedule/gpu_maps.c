/* A map on a GPU runs in one of three ways: in square tiles if it has transposed loads, down
 * columns if it is a stencil, and otherwise straight through its points. */
#include "jit/schedule/gpu_maps.h"

#include "base/util.h"
#include "jit/schedule/patterns.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>

static const ar_gpu_thresholds *const tuning = &ar_gpu_tuning;

static int64_t tile_side(const ar_nest *nest, int x)
{
    int64_t bytes = 0;
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (ar_is_transposed(&nest->accesses[i], x, x - 1))
            bytes += ar_dtypes[nest->accesses[i].dtype].size;
    bool large = bytes <= tuning->large_tile_bytes &&
                 nest->kernel->instr_count <= tuning->large_tile_instrs &&
                 ar_min64(nest->extent[x], nest->extent[x - 1]) >= tuning->large_tile_side;
    return large ? tuning->large_tile_side : tuning->tile_side;
}

/* Whether a square array that is read transposed is also read as it lies. Each of its tiles is then
 * wanted twice, and comes from the L2 cache the second time if both groups run side by side. */
static bool is_read_both_ways(const ar_nest *nest, int node, int x)
{
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (nest->accesses[i].node == node && nest->accesses[i].step[x] == 1)
            return x == 1 && nest->extent[0] == nest->extent[1];
    return false;
}

/* Stages as many of the transposed loads as shared memory has room for. A tile's rows have one
 * element of padding, so that its columns spread over the banks. */
static void stage_loads(ar_gpu_scheduler *scheduler, int x, int64_t side)
{
    const ar_nest *nest = scheduler->nest;
    size_t room = nest->target->shared_bytes / (size_t)(side * (side + 1)); /* for each point */
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        size_t size = (size_t)ar_dtypes[access->dtype].size;
        if (!ar_is_transposed(access, x, x - 1) || size > room)
            continue;
        room -= size;
        scheduler->schedule->accesses[i].staged = true;
        scheduler->schedule->mirrored |= is_read_both_ways(nest, access->node, x);
    }
}

static void schedule_tiles(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *root = &scheduler->schedule->levels[0];
    int x = ar_last_axis(&nest->kernel->levels[0]);
    int64_t side = tile_side(nest, x), columns = nest->extent[x], rows = nest->extent[x - 1];
    stage_loads(scheduler, x, side);
    scheduler->schedule->tile = (int16_t)side;
    root->unroll = (int16_t)(side * side / root->threads / root->vector);
    scheduler->root_groups =
        nest->points[0] / (columns * rows) * ar_ceil_div(columns, side) * ar_ceil_div(rows, side);
}

/* Whether some array is read at places from half a row to a few rows apart. */
static bool reads_neighbouring_rows(const ar_nest *nest)
{
    int y = ar_last_axis(&nest->kernel->levels[0]) - 1;
    for (int i = 0; y >= 0 && i < nest->kernel->access_count; i++)
        for (int j = 0; j < i; j++) {
            const ar_nest_access *a = &nest->accesses[i], *b = &nest->accesses[j];
            int64_t apart = llabs(a->offset - b->offset), row = llabs(a->step[y]);
            if (a->node >= 0 && a->node == b->node && 2 * apart > row &&
                apart < tuning->stencil_reach * row)
                return true;
        }
    return false;
}

/* Enough vectors for each thread to keep memory busy. A thread that computes from shifted positions
 * takes the most, to spread the work of setting that up. */
static int64_t vectors_in_flight(const ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    int64_t vector = scheduler->schedule->levels[0].vector, widest = 1;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        if (ar_is_shifted(nest->kernel, i))
            return tuning->map_unroll;
        if (scheduler->schedule->accesses[i].vectorised)
            widest = ar_max64(widest, ar_dtypes[nest->accesses[i].dtype].size);
    }
    if (vector == 1)
        return tuning->map_unroll;
    return ar_clamp64(tuning->bytes_in_flight / (vector * widest), 1, tuning->map_unroll);
}

/* In a stencil, a thread's vectors lie about one below another, so that most of its loads hit the
 * L1 cache. The gap is a row, rounded to whole sectors so that stores stay aligned. */
static void walk_down_columns(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *root = &scheduler->schedule->levels[0];
    int64_t row = nest->extent[ar_last_axis(&nest->kernel->levels[0])];
    if (row < tuning->stencil_columns || row >= nest->points[0] / tuning->stencil_rows ||
        !reads_neighbouring_rows(nest))
        return;
    int64_t wanted = tuning->stencil_accesses / nest->kernel->access_count;
    int64_t least = root->vector > 1 ? 1 : tuning->stencil_least_scalar_unroll;
    int64_t sector = tuning->sector_points;
    root->unroll = ar_gpu_unrolling(scheduler, ar_clamp64(wanted, least, tuning->stencil_unroll));
    scheduler->row_gap = (row + sector / 2) / sector * sector;
}

static void schedule_untiled(ar_gpu_scheduler *scheduler)
{
    ar_gpu_level *root = &scheduler->schedule->levels[0];
    int64_t points = scheduler->nest->points[0];
    if (points >= tuning->map_waves * scheduler->wave) {
        root->unroll = ar_gpu_unrolling(scheduler, vectors_in_flight(scheduler));
        walk_down_columns(scheduler);
    }
    int64_t strip = scheduler->row_gap ? scheduler->row_gap * root->unroll : 1;
    scheduler->root_groups = ar_ceil_div(ar_ceil_div(points, strip) * strip, ar_trip_points(root));
}

void ar_gpu_schedule_map(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    nest->tiled = scheduler->group_size == tuning->group_threads && ar_gather_tile_axes(nest);
    ar_gpu_vectorise(scheduler, 0);
    scheduler->schedule->levels[0].threads = (int16_t)scheduler->group_size;
    if (nest->tiled)
        schedule_tiles(scheduler);
    else
        schedule_untiled(scheduler);
}
