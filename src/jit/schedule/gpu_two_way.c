/* A group of a two-way kernel takes a few whole rows at a time, so a thread has the same columns in
 * every trip, and keeps their partial results in registers. */
#include "jit/schedule/gpu_two_way.h"

#include "base/util.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>

/* The level along which the largest array is nearest to contiguous. */
static int contiguous_level(const ar_nest *nest)
{
    const ar_nest_access *largest = nest->accesses;
    for (int i = 1; i < nest->kernel->access_count; i++)
        if (ar_footprint(nest, &nest->accesses[i]) > ar_footprint(nest, largest))
            largest = &nest->accesses[i];
    return !largest->step[0] || llabs(largest->step[0]) >= llabs(largest->step[1]);
}

static int64_t partial_size(const ar_nest *nest)
{
    int64_t size = sizeof(float);
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (nest->accesses[i].accumulates)
            size = ar_max64(size, ar_dtypes[nest->accesses[i].dtype].size);
    return size;
}

/* The points of a trip. A thread holds all that they load and accumulate, so with many arrays it
 * takes fewer, as long as a group of the usual size still covers a row. */
static int64_t thread_points(const ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    int64_t points = ar_gpu_tuning.two_way_thread_bytes / partial_size(nest), bytes = 0;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (access->node >= 0 && access->step[1] && (access->accumulates || !access->store))
            bytes += ar_dtypes[access->dtype].size;
    }
    while (points > AR_GPU_VECTOR_PARTS && points * bytes > ar_gpu_tuning.two_way_held_bytes &&
           points / 2 * scheduler->group_size >= nest->points[1])
        points /= 2;
    return points;
}

void ar_gpu_schedule_two_way(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *root = &scheduler->schedule->levels[0], *row = root + 1;
    int contiguous = contiguous_level(nest);
    ar_gpu_vectorise(scheduler, contiguous);
    int64_t points = thread_points(scheduler);
    int64_t threads = ar_ceil_pow2(ar_ceil_div(nest->points[1] * root->vector, points));
    int64_t most = nest->target->max_group_size;
    /* Half as many threads leave more of the registers for a row that barely fits. */
    bool crowded = threads > most && most > scheduler->group_size;
    most /= crowded ? 2 : 1;
    row->threads = (int16_t)ar_min64(ar_min64(threads, ar_ceil_pow2(nest->points[1])), most);
    row->unroll = (int16_t)ar_ceil_div(nest->points[1] / row->vector, row->threads);
    int64_t least = contiguous ? 1
                               : ar_min64(ar_gpu_tuning.two_way_strided_rows / root->vector,
                                          most / row->threads);
    root->threads = (int16_t)ar_max64(least, scheduler->group_size / row->threads);
    root->unroll = ar_gpu_unrolling(
        scheduler, ar_max64(1, points / ((int64_t)row->unroll * row->vector * root->vector)));
    if (contiguous)
        root->stride = row->threads;
    else
        row->stride = root->threads;
    row->overhang = AR_CLAMP_LAST;
    scheduler->schedule->resident_groups =
        (int16_t)(crowded ? 1
                          : ar_ceil_div(ar_gpu_tuning.busy_threads,
                                        (int64_t)root->threads * row->threads));
    scheduler->root_groups = ar_ceil_div(nest->points[0], ar_trip_points(root));
}
