/* A thread's points in a tile lie in one column, so their coordinates take no division, and what
 * depends on the column alone is loaded and computed once for them all. That is much of the work of
 * an outer product, such as the distances between two sets of points. */
#include "jit/schedule/gpu_tiles.h"

#include "base/util.h"
#include "jit/tuning/gpu.h"

static const ar_gpu_thresholds *const tuning = &ar_gpu_tuning;

void ar_gpu_cut_into_tiles(ar_gpu_scheduler *scheduler, int level, int64_t side)
{
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *mapping = &scheduler->schedule->levels[level];
    int x = ar_last_axis(&nest->kernel->levels[level]);
    int64_t columns = nest->extent[x], rows = nest->extent[x - 1];
    ar_gpu_vectorise(scheduler, level);
    scheduler->schedule->tile = (int16_t)side;
    mapping->threads = (int16_t)scheduler->group_size;
    mapping->unroll = (int16_t)(side * side / mapping->threads / mapping->vector);
    scheduler->tiled_level = level;
    scheduler->tiles = nest->points[level] / (columns * rows) * ar_ceil_div(columns, side) *
                       ar_ceil_div(rows, side);
}

/* An array that is read along both axes is the bound instead, and is best taken as it lies. */
static bool is_outer_product(const ar_nest *nest, int x)
{
    bool along_rows = false, along_columns = false;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (access->node < 0 || access->store)
            continue;
        if (!access->plain || (access->step[x] && access->step[x - 1]))
            return false;
        along_columns |= access->step[x] != 0;
        along_rows |= access->step[x - 1] != 0;
    }
    return along_rows && along_columns;
}

/* Whether every point of level 0 runs the same loop, once, and need not split it. */
static bool has_one_short_loop(const ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    return kernel->level_count == 2 && !kernel->multipass && !kernel->levels[1].ragged &&
           nest->points[1] <= tuning->common.longest_chain;
}

bool ar_gpu_tile_outer_product(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    const ar_kernel *kernel = nest->kernel;
    int x = ar_last_axis(&kernel->levels[0]);
    if (x < 1 || (kernel->level_count > 1 && !has_one_short_loop(nest)) ||
        scheduler->group_size != tuning->group_threads ||
        nest->points[0] < tuning->large_waves * scheduler->wave ||
        ar_min64(nest->extent[x], nest->extent[x - 1]) < tuning->outer_tile_extent ||
        !is_outer_product(nest, x))
        return false;
    ar_gpu_cut_into_tiles(scheduler, 0,
                          ar_is_light(kernel) ? tuning->large_tile_side : tuning->tile_side);
    /* No load goes along both axes, as the stores do, so none reads what is stored twice. */
    scheduler->schedule->levels[0].overhang = AR_SHIFT_TILE;
    return true;
}
