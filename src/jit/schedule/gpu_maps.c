/* A map on a GPU runs in one of four ways: in square tiles if it has transposed loads or is an
 * outer product, through shared memory if it stores channels, down columns if it is a stencil, and
 * otherwise straight through its points. */
#include "jit/schedule/gpu_maps.h"

#include "base/util.h"
#include "jit/schedule/gpu_channels.h"
#include "jit/schedule/gpu_staging.h"
#include "jit/schedule/gpu_tiles.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>

static const ar_gpu_thresholds *const tuning = &ar_gpu_tuning;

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
    if (vector == 1 && scheduler->large && ar_is_light(nest->kernel))
        return ar_clamp64(tuning->scalar_bytes_in_flight / ar_streamed_bytes(nest),
                          tuning->map_unroll, tuning->scalar_map_unroll);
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

void ar_gpu_schedule_map(ar_gpu_scheduler *scheduler)
{
    if (ar_gpu_stage_tiles(scheduler) || ar_gpu_tile_outer_product(scheduler)) {
        scheduler->root_groups = scheduler->tiles;
        return;
    }
    if (ar_gpu_gather_channels(scheduler))
        return;
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *root = &scheduler->schedule->levels[0];
    int64_t points = nest->points[0];
    ar_gpu_vectorise(scheduler, 0);
    root->threads = (int16_t)scheduler->group_size;
    if (points >= tuning->map_waves * scheduler->wave) {
        root->unroll = ar_gpu_unrolling(scheduler, vectors_in_flight(scheduler));
        walk_down_columns(scheduler);
    }
    scheduler->schedule->scalar_tail = points % root->vector != 0;
    if (scheduler->large && root->vector == 1 && nest->kernel->axis_count == 1)
        root->overhang = AR_SHIFT_TRIP;
    int64_t strip = scheduler->row_gap ? scheduler->row_gap * root->unroll : 1;
    scheduler->root_groups = ar_ceil_div(ar_ceil_div(points, strip) * strip, ar_trip_points(root));
}
