/* Shares a group's threads among the levels of a reduction. The level that walks contiguous memory
 * gets neighbouring threads, and the rest go wherever there are points to keep them busy. If level
 * 0 makes too few groups, level 1 is split between more. */
#include "jit/schedule/gpu_reductions.h"

#include "base/util.h"
#include "jit/schedule/patterns.h"
#include "jit/tuning/gpu.h"

static const ar_gpu_thresholds *const tuning = &ar_gpu_tuning;

static int64_t vectors_of(const ar_gpu_scheduler *scheduler, int level)
{
    return scheduler->nest->points[level] / scheduler->schedule->levels[level].vector;
}

/* The threads that share a loop along contiguous memory, of which the kernel has `rows`. */
static int16_t row_threads(const ar_gpu_scheduler *scheduler, int level, int64_t rows, int64_t most)
{
    const ar_nest *nest = scheduler->nest;
    int64_t each = nest->kernel->levels[level].ragged ? tuning->ragged_thread_points
                                                      : tuning->row_thread_points;
    int64_t threads = ar_ceil_pow2(ar_ceil_div(nest->points[level], each));
    while (rows < scheduler->wave / threads && threads < vectors_of(scheduler, level))
        threads *= 2;
    return (int16_t)ar_min64(threads, most);
}

/* The threads, of `most`, that share level 1 when neighbours take neighbouring columns. */
static int16_t column_threads(const ar_gpu_scheduler *scheduler, int64_t most)
{
    int64_t across =
        ar_min64(ar_ceil_pow2(vectors_of(scheduler, 0)), scheduler->schedule->levels[0].vector > 1
                                                             ? tuning->column_vector_threads
                                                             : tuning->column_threads);
    int64_t useful = ar_ceil_pow2(scheduler->nest->points[1] / tuning->column_thread_points);
    return (int16_t)ar_clamp64(most / across, 1, useful);
}

/* The whole row stays in registers, so each pass over it is one trip. A group is at least a warp.
 */
static void schedule_multipass(ar_gpu_scheduler *scheduler)
{
    ar_gpu_level *root = &scheduler->schedule->levels[0], *row = root + 1;
    int64_t rows = scheduler->nest->points[0], least = ar_min64(AR_WARP, scheduler->group_size);
    row->threads = row_threads(scheduler, 1, rows, scheduler->nest->target->max_group_size);
    if (rows == 1)
        row->threads = (int16_t)ar_max64(row->threads, least);
    row->unroll = (int16_t)ar_ceil_div(vectors_of(scheduler, 1), row->threads);
    int64_t threads = ar_clamp64(ar_ceil_pow2(rows) * row->threads, least, scheduler->group_size);
    root->threads = (int16_t)ar_max64(1, threads / row->threads);
}

static void share_group(ar_gpu_scheduler *scheduler, int contiguous)
{
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *mappings = scheduler->schedule->levels;
    int64_t roots = vectors_of(scheduler, 0), innermost = 1;
    if (contiguous == 2)
        innermost = mappings[2].threads =
            row_threads(scheduler, 2, roots * nest->points[1], scheduler->group_size);
    int64_t left = scheduler->group_size / innermost;
    bool few_roots = roots < scheduler->wave / innermost;
    if (roots == 1 && !nest->kernel->levels[1].ragged)
        mappings[1].threads = (int16_t)left;
    else if (contiguous == 1)
        mappings[1].threads = row_threads(scheduler, 1, roots, left);
    else if (few_roots && contiguous == 0)
        mappings[1].threads = column_threads(scheduler, left);
    else if (few_roots)
        mappings[1].threads = (int16_t)ar_min64(left, ar_ceil_pow2(nest->points[1]));
    mappings[0].threads = (int16_t)(left / mappings[1].threads);
}

static void unroll_innermost(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    int level = nest->kernel->level_count - 1;
    const ar_level *loop = &nest->kernel->levels[level];
    ar_gpu_level *root = &scheduler->schedule->levels[0], *inner = root + level;
    int64_t trips = ar_ceil_div(vectors_of(scheduler, level), inner->threads);
    nest->literal[level] = !loop->ragged && loop->axis_count == 1 &&
                           nest->points[level] <= tuning->common.specialised_extent &&
                           ar_total_points(nest) >= (double)tuning->common.specialised_points;
    int64_t wanted = ar_min64(tuning->reduce_unroll, ar_ceil_pow2(trips));
    if (nest->literal[level] || (loop->ragged && trips <= tuning->ragged_unroll))
        wanted = trips;
    else if (level == 1 && nest->points[0] == 1)
        wanted = tuning->reduce_unroll;
    inner->unroll = ar_gpu_unrolling(scheduler, wanted);
    /* Unroll and jam: a thread's points of level 0 share what the inner loops load for them all. */
    if (level == 2 && nest->literal[level] && root->threads == scheduler->group_size &&
        vectors_of(scheduler, 0) >= tuning->jam_waves * scheduler->wave)
        root->unroll = ar_gpu_unrolling(scheduler, tuning->jam_points);
}

/* Neighbouring threads go to level 0 if that is the contiguous one, and else to the innermost. */
static void number_threads(ar_gpu_scheduler *scheduler, int contiguous)
{
    ar_gpu_level *mappings = scheduler->schedule->levels;
    int stride = contiguous == 0 ? mappings[0].threads : 1;
    for (int level = scheduler->nest->kernel->level_count - 1; level >= (contiguous == 0);
         level--) {
        mappings[level].stride = (int16_t)stride;
        stride *= mappings[level].threads;
    }
}

/* Shares level 1 between groups when there are too few to fill the device, or its sums too long. */
static void split_reduction(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    ar_kernel *kernel = nest->kernel;
    const ar_gpu_level *root = &scheduler->schedule->levels[0], *inner = root + 1;
    if (kernel->multipass || kernel->levels[1].ragged || scheduler->root_groups > AR_MAX_COUNTERS)
        return;
    int64_t trips = ar_ceil_div(nest->points[1], ar_trip_points(inner));
    int64_t to_fill = tuning->busy_groups * nest->target->compute_units / scheduler->root_groups;
    int64_t splits =
        ar_ceil_div(trips * inner->unroll * inner->vector, tuning->common.longest_chain);
    if (trips > tuning->unsplit_trips && to_fill >= tuning->least_fill_gain)
        splits = ar_max64(splits, ar_min64(to_fill, trips));
    splits = ar_min64(splits, ar_most_splits(nest));
    if (splits == 1)
        return;
    kernel->split = true;
    scheduler->splits = ar_ceil_div(trips, ar_ceil_div(trips, splits));
    int64_t partials = scheduler->splits * scheduler->root_groups * ar_trip_points(root);
    nest->partial_bytes = (size_t)(partials * kernel->reduce_count * AR_PARTIAL_BYTES);
}

void ar_gpu_schedule_reduction(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    int contiguous = ar_contiguous_level(nest);
    ar_gpu_vectorise(scheduler, contiguous);
    if (nest->kernel->multipass) {
        schedule_multipass(scheduler);
    } else {
        share_group(scheduler, contiguous);
        unroll_innermost(scheduler);
    }
    number_threads(scheduler, contiguous);
    scheduler->root_groups =
        ar_ceil_div(nest->points[0], ar_trip_points(&scheduler->schedule->levels[0]));
    split_reduction(scheduler);
}
