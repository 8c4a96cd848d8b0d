/* Memory is fast only if neighbouring threads reach neighbouring elements. Where no one mapping of
 * the loops does that for all of a kernel's accesses, a group copies its part of the others to or
 * from shared memory, in the order in which they lie. That serves transposed operands, in maps and
 * in reductions, and rows that are too short to share among a warp. */
#include "jit/schedule/gpu_staging.h"

#include "base/util.h"
#include "jit/schedule/gpu_tiles.h"
#include "jit/schedule/patterns.h"
#include "jit/tuning/gpu.h"

static const ar_gpu_thresholds *const tuning = &ar_gpu_tuning;

static int element_bytes(const ar_nest_access *access)
{
    return ar_dtypes[access->dtype].size;
}

static int last_axis_of(const ar_nest *nest, int level)
{
    return ar_last_axis(&nest->kernel->levels[level]);
}

/* Stages as many of the wanted accesses as shared memory has room for, beside what a reduction
 * keeps there. Stores take turns in the room of the loads. */
static void stage(ar_gpu_scheduler *scheduler, ar_staging how, const bool *wanted, int64_t rows,
                  int64_t pitch)
{
    ar_nest *nest = scheduler->nest;
    ar_gpu_schedule *schedule = scheduler->schedule;
    int64_t kept = nest->kernel->reduce_count
                       ? 8 * (scheduler->group_size + 1) * ar_scratch_words(nest->kernel)
                       : 0;
    int64_t room = (int64_t)nest->target->shared_bytes - kept, taken = 0;
    nest->tiled = true;
    schedule->staging = (int16_t)how;
    schedule->pitch = (int16_t)pitch;
    schedule->cells = (int16_t)(ar_ceil_div(rows * pitch, 8) * 8); /* so that all start aligned */
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        int64_t bytes = (int64_t)schedule->cells * element_bytes(access);
        if (!wanted[i] || (access->store ? 0 : taken) + bytes > room)
            continue;
        schedule->accesses[i].staged = true;
        taken += access->store ? 0 : bytes;
    }
}

/* Whether tiles may be tried. A reduction must go over its points once, in a single loop. */
static bool allows_tiles(const ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    const ar_kernel *kernel = nest->kernel;
    if (scheduler->group_size != tuning->group_threads)
        return false;
    return kernel->level_count == 1 ||
           (kernel->level_count == 2 && !kernel->multipass && !kernel->levels[1].ragged &&
            ar_total_points(nest) >= (double)(tuning->tile_waves * scheduler->wave));
}

static int64_t tile_side(const ar_nest *nest, const bool *wanted)
{
    int64_t bytes = 0;
    for (int i = 0; i < nest->kernel->access_count; i++)
        bytes += wanted[i] ? element_bytes(&nest->accesses[i]) : 0;
    return bytes <= tuning->large_tile_bytes && ar_is_light(nest->kernel) ? tuning->large_tile_side
                                                                          : tuning->tile_side;
}

/* Whether a square array that is read transposed is also read as it lies. Each of its tiles is then
 * wanted twice, and comes from the L2 cache the second time if both groups run side by side. */
static bool is_read_both_ways(const ar_nest *nest, int node, const ar_level *loop)
{
    int x = ar_last_axis(loop);
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (nest->accesses[i].node == node && nest->accesses[i].step[x] == 1)
            return loop->axis_count == 2 && nest->extent[x - 1] == nest->extent[x];
    return false;
}

/* Only loads are staged in a tile, so a reduction's last axis must be the one that its stores
 * follow. */
static void follow_stores(ar_nest *nest)
{
    const ar_level *loop = &nest->kernel->levels[1];
    for (int i = 0; i < nest->kernel->access_count; i++)
        for (int axis = loop->first_axis; nest->accesses[i].store && axis < ar_last_axis(loop);
             axis++)
            if (nest->accesses[i].step[axis] == 1 &&
                nest->extent[axis] >= tuning->common.tile_least_columns) {
                ar_swap_axes(nest, axis, ar_last_axis(loop));
                return;
            }
}

bool ar_gpu_stage_tiles(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    ar_gpu_schedule *schedule = scheduler->schedule;
    int level = nest->kernel->level_count - 1, x = last_axis_of(nest, level);
    if (!allows_tiles(scheduler) ||
        (level == 1 && nest->points[1] < tuning->tile_side * tuning->tile_side))
        return false;
    if (level == 1)
        follow_stores(nest);
    if (!ar_gather_tile_axes(nest))
        return false;
    bool wanted[AR_MAX_ACCESSES] = {false};
    for (int i = 0; i < nest->kernel->access_count; i++)
        wanted[i] = ar_is_transposed(&nest->accesses[i], x, x - 1);
    int64_t side = tile_side(nest, wanted), columns = nest->extent[x], rows = nest->extent[x - 1];
    if (ar_min64(columns, rows) < side)
        side = tuning->tile_side;
    stage(scheduler, AR_STAGED_TILE, wanted, side, side + 1);
    for (int i = 0; i < nest->kernel->access_count; i++)
        schedule->mirrored |=
            schedule->accesses[i].staged &&
            is_read_both_ways(nest, nest->accesses[i].node, &nest->kernel->levels[level]);
    ar_gpu_cut_into_tiles(scheduler, level, side);
    return true;
}

/* Marks the loads that jump along `x` and are contiguous along `y`. An array that many points share
 * is in the cache, and is left alone. False if there is none. */
static bool find_crossing(const ar_nest *nest, int x, int y, bool *wanted)
{
    bool any = false;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        wanted[i] = ar_is_transposed(access, x, y) &&
                    ar_footprint(nest, access) >= ar_total_points(nest) * element_bytes(access) &&
                    !ar_steers(nest, access->node);
        any |= wanted[i];
    }
    return any;
}

/* Only loads are staged across levels, so a store inside the loop decides which level leads. */
static int leading_level(const ar_nest *nest, int contiguous)
{
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (access->store && nest->kernel->stage_level[access->stage] == 1)
            return access->step[last_axis_of(nest, 0)] != 1;
    }
    return contiguous;
}

/* A trip covers as many points as a square tile, but is oblong if one of the levels is short. */
bool ar_gpu_stage_cross(ar_gpu_scheduler *scheduler, int *contiguous)
{
    const ar_nest *nest = scheduler->nest;
    if (!allows_tiles(scheduler))
        return false;
    int leading = leading_level(nest, *contiguous);
    int x = last_axis_of(nest, leading), y = last_axis_of(nest, !leading);
    bool wanted[AR_MAX_ACCESSES] = {false};
    if (nest->extent[x] < tuning->common.tile_least_columns ||
        nest->extent[y] < tuning->common.tile_least_rows || !find_crossing(nest, x, y, wanted))
        return false;
    int64_t side = tile_side(nest, wanted), area = side * side;
    int64_t width = ar_min64(area / ar_min64(side, ar_ceil_pow2(nest->points[!leading])),
                             ar_ceil_pow2(nest->points[leading]));
    ar_gpu_level *along = &scheduler->schedule->levels[leading],
                 *across = &scheduler->schedule->levels[!leading];
    /* Few threads share level 1, so that there is little to combine. */
    along->threads = (int16_t)ar_min64(width, leading ? AR_WARP : scheduler->group_size);
    along->unroll = (int16_t)(width / along->threads);
    across->threads = (int16_t)(scheduler->group_size / along->threads);
    across->unroll = (int16_t)(area / width / across->threads);
    stage(scheduler, AR_STAGED_CROSS, wanted, width, area / width + 1);
    *contiguous = leading;
    return true;
}

/* Whether an access takes whole rows that lie end to end. */
static bool is_flat(const ar_nest *nest, const ar_nest_access *access)
{
    int64_t step = 1;
    for (int axis = nest->kernel->axis_count - 1; axis >= 0; step *= nest->extent[axis--])
        if (access->step[axis] != step)
            return false;
    return access->node >= 0 && access->plain && ar_dtype_parts(access->dtype) == 1;
}

/* Whether `threads` that share a row reach too little of it at once. */
static bool is_run_short(const ar_nest *nest, const ar_nest_access *access, int64_t threads)
{
    int64_t length = nest->points[1], size = element_bytes(access), vector = AR_GPU_VECTOR_PARTS;
    while (vector > 1 &&
           (vector * size > AR_GPU_VECTOR_BYTES || length % vector || access->offset % vector))
        vector /= 2;
    bool whole_sectors = length * size % AR_SECTOR_BYTES == 0;
    int64_t least = whole_sectors ? AR_SECTOR_BYTES : tuning->least_run_bytes;
    return threads * vector < length && threads * vector * size < least;
}

/* A row keeps its few threads, and a thread takes several rows if they are very short. The pitch is
 * an odd multiple of a row's threads, so that those of a warp meet in no bank. */
bool ar_gpu_stage_rows(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    const ar_kernel *kernel = nest->kernel;
    if (!scheduler->large || kernel->level_count != 2 || kernel->levels[1].ragged ||
        scheduler->group_size < tuning->staged_row_threads)
        return false;
    int64_t length = nest->points[1];
    int64_t threads = ar_ceil_pow2(ar_ceil_div(length, tuning->row_thread_points));
    bool wanted[AR_MAX_ACCESSES] = {false}, any = false;
    for (int i = 0; i < kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        wanted[i] = is_flat(nest, access) && !ar_steers(nest, access->node);
        any |= wanted[i] && is_run_short(nest, access, threads);
    }
    ar_gpu_level *root = &scheduler->schedule->levels[0], *row = root + 1;
    int64_t each = ar_ceil_div(length, threads);
    if (!any || (!kernel->multipass && ar_gpu_unrolling(scheduler, each) < each))
        return false;
    nest->literal[1] = true;
    row->threads = (int16_t)threads;
    row->unroll = (int16_t)each;
    root->threads = (int16_t)(tuning->staged_row_threads / threads);
    ar_gpu_jam_rows(scheduler);
    /* The copy fills as many cells for every thread, which may begin some further rows. */
    int64_t copied = ar_ceil_div(ar_trip_points(root) * length, tuning->staged_row_threads) *
                     tuning->staged_row_threads;
    stage(scheduler, AR_STAGED_ROWS, wanted, ar_ceil_div(copied, length), threads * (each | 1));
    return true;
}
