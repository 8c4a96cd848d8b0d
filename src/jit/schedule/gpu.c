/* Schedules a kernel for a GPU as a map or as a reduction, and settles what the two have in common:
 * the launch, the width of positions, and the parameters. */
#include "jit/schedule/gpu.h"

#include "base/util.h"
#include "jit/schedule/arguments.h"
#include "jit/schedule/gpu_maps.h"
#include "jit/schedule/gpu_reductions.h"
#include "jit/schedule/gpu_two_way.h"
#include "jit/tuning/gpu.h"

/* Room above the largest 32-bit position, for trips that overhang the end. */
#define OVERHANG_MARGIN (1 << 27)

static void settle_launch(const ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    ar_gpu_schedule *schedule = scheduler->schedule;
    nest->groups = nest->parts ? nest->parts : scheduler->root_groups * scheduler->splits;
    nest->group_size = 1;
    nest->literal[0] = nest->points[0] == 1;
    for (int level = 0; level < nest->kernel->level_count; level++) {
        ar_gpu_level *mapping = &schedule->levels[level];
        if (nest->literal[level] && nest->points[level] % ar_trip_points(mapping) == 0)
            mapping->overhang = AR_EXACT_FIT;
        nest->group_size *= mapping->threads;
    }
    schedule->group_size = (int16_t)nest->group_size;
    int64_t strip = ar_max64(1, scheduler->row_gap * schedule->levels[0].unroll);
    nest->kernel->wide = nest->largest + 2 * strip > INT32_MAX - OVERHANG_MARGIN;
}

static void add_divisor(ar_nest *nest, int axis)
{
    ar_divisor *divisor = &((ar_gpu_schedule *)ar_nest_schedule(nest))->divisors[axis];
    uint64_t extent = (uint64_t)nest->extent[axis];
    uint64_t power = (uint64_t)ar_ceil_pow2(nest->extent[axis]);
    divisor->magic = ar_add_param(nest, (int64_t)(((power - extent) << 32) / extent + 1));
    divisor->shift = ar_add_param(nest, __builtin_ctzll(power));
}

static void add_params(const ar_gpu_scheduler *scheduler, bool backwards)
{
    ar_nest *nest = scheduler->nest;
    ar_gpu_schedule *schedule = scheduler->schedule;
    bool tiled_map = schedule->tile && nest->kernel->level_count == 1;
    ar_add_nest_params(nest, nest->kernel->wide || tiled_map ? NULL : add_divisor);
    schedule->splits = AR_LITERAL(1);
    schedule->row_gap = schedule->tiles = schedule->finishing = AR_LITERAL(0);
    schedule->backwards = ar_add_param(nest, backwards);
    if (nest->kernel->split)
        schedule->splits = ar_add_param(nest, scheduler->splits);
    schedule->root_groups = ar_add_param(nest, scheduler->root_groups);
    if (scheduler->row_gap)
        schedule->row_gap = ar_add_param(nest, scheduler->row_gap);
    if (scheduler->tiled_level == 1)
        schedule->tiles = ar_add_param(nest, scheduler->tiles);
    /* Where groups cannot see each other's partial results, a second launch adds them up. */
    if (nest->kernel->split && !nest->target->coherent_groups) {
        nest->finishing = schedule->finishing = ar_add_param(nest, 0);
        nest->finishing_groups = scheduler->root_groups;
    }
}

void ar_schedule_gpu(ar_nest *nest, bool backwards)
{
    ar_gpu_scheduler scheduler = {
        .nest = nest,
        .schedule = ar_nest_schedule(nest),
        .group_size = ar_min64(ar_gpu_tuning.group_threads, nest->target->max_group_size),
        .wave = ar_gpu_tuning.busy_threads * nest->target->compute_units,
        .splits = 1};
    scheduler.large =
        ar_total_points(nest) >= (double)ar_min64(ar_gpu_tuning.large_waves * scheduler.wave,
                                                  ar_gpu_tuning.common.specialised_points);
    for (int level = 0; level < nest->kernel->level_count; level++) {
        ar_gpu_level *mapping = &scheduler.schedule->levels[level];
        mapping->threads = mapping->stride = mapping->vector = mapping->unroll = 1;
    }
    if (nest->kernel->level_count == 1)
        ar_gpu_schedule_map(&scheduler);
    else if (nest->kernel->two_way)
        ar_gpu_schedule_two_way(&scheduler);
    else
        ar_gpu_schedule_reduction(&scheduler);
    settle_launch(&scheduler);
    add_params(&scheduler, backwards);
}

/* Whether the thread that stores an element may be another than the one that loads it from `node`,
 * because only one of the two goes through shared memory. */
static bool changes_hands(const ar_nest *nest, int node)
{
    const ar_gpu_schedule *schedule = ar_nest_schedule(nest);
    for (int i = 0; schedule->staging == AR_STAGED_ROWS && i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if ((access->store || access->node == node) && !schedule->accesses[i].staged &&
            nest->kernel->stage_level[access->stage] == 1)
            return true;
    }
    return schedule->channels;
}

/* A point past the end repeats the last one, whose element another thread may already have
 * overwritten. It reads 0 instead, which does no harm unless the value steers. A kernel of one
 * point cannot do that, since it loads before a thread knows whether its point is real. */
bool ar_gpu_allow_overwrite(ar_nest *nest, int node)
{
    ar_gpu_schedule *schedule = ar_nest_schedule(nest);
    if (ar_total_points(nest) == 1 || ar_steers(nest, node) || changes_hands(nest, node))
        return false;
    for (int i = 0; i < nest->kernel->access_count; i++)
        schedule->accesses[i].overwritten |=
            nest->accesses[i].node == node && nest->accesses[i].stage > 0;
    return true;
}
