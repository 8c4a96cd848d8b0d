/* Finds the stores that interleave, and sizes a group to its share of shared memory. */
#include "jit/schedule/gpu_channels.h"

#include "base/util.h"
#include "jit/tuning/gpu.h"

/* The channels of a store's array, if its points lie end to end there; else 0. */
static int64_t channels_of(const ar_nest *nest, const ar_nest_access *access)
{
    int64_t channels = access->step[nest->kernel->axis_count - 1], step = channels;
    if (!access->store || !access->plain || ar_dtype_parts(access->dtype) != 1 || channels < 2)
        return 0;
    for (int axis = nest->kernel->axis_count - 1; axis >= 0; step *= nest->extent[axis--])
        if (access->step[axis] != step)
            return 0;
    return channels;
}

/* Whether every channel is stored, from this access's on. Stores of one array never meet. */
static bool leads_all_channels(const ar_nest *nest, const ar_nest_access *first)
{
    int64_t channels = channels_of(nest, first), found = 0;
    for (int i = 0; channels && i < nest->kernel->access_count; i++) {
        const ar_nest_access *other = &nest->accesses[i];
        if (other->node != first->node)
            continue;
        if (other->offset < first->offset || other->offset >= first->offset + channels)
            return false;
        found++;
    }
    return channels && found == channels;
}

bool ar_gpu_gather_channels(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    const ar_nest_access *first = nest->accesses, *end = first + nest->kernel->access_count;
    while (first < end && !leads_all_channels(nest, first))
        first++;
    if (first == end || nest->points[0] < scheduler->wave)
        return false;
    int64_t channels = channels_of(nest, first), pitch = channels | 1;
    int64_t bytes = scheduler->group_size * pitch * ar_dtypes[first->dtype].size;
    if (bytes > (int64_t)nest->target->shared_bytes)
        return false;
    int64_t room = ar_min64(ar_gpu_tuning.channel_bytes, (int64_t)nest->target->shared_bytes);
    ar_gpu_schedule *schedule = scheduler->schedule;
    ar_gpu_level *root = &schedule->levels[0];
    root->threads = (int16_t)scheduler->group_size;
    if (scheduler->large)
        root->unroll =
            ar_gpu_unrolling(scheduler, ar_clamp64(room / bytes, 1, ar_gpu_tuning.map_unroll));
    scheduler->root_groups = ar_ceil_div(nest->points[0], ar_trip_points(root));
    schedule->channels = (int16_t)channels;
    schedule->pitch = (int16_t)pitch;
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (nest->accesses[i].node == first->node)
            schedule->accesses[i].channel = (uint8_t)(1 + nest->accesses[i].offset - first->offset);
    return true;
}
