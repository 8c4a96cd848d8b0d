/* Shares a group's threads among the levels of a reduction. The level that walks contiguous memory
 * gets neighbouring threads, and the rest go wherever there are points to keep them busy. If level
 * 0 makes too few groups, level 1 is split between more. */
#include "jit/schedule/gpu_reductions.h"

#include "base/util.h"
#include "jit/schedule/gpu_passes.h"
#include "jit/schedule/gpu_staging.h"
#include "jit/schedule/gpu_tiles.h"
#include "jit/schedule/patterns.h"
#include "jit/tuning/gpu.h"

static const ar_gpu_thresholds *const tuning = &ar_gpu_tuning;

/* The threads, of `most`, that share level 1 when neighbours take neighbouring columns. */
static int16_t column_threads(const ar_gpu_scheduler *scheduler, int64_t most)
{
    int64_t across =
        ar_min64(ar_ceil_pow2(ar_gpu_vectors_of(scheduler, 0)),
                 scheduler->schedule->levels[0].vector > 1 ? tuning->column_vector_threads
                                                           : tuning->column_threads);
    int64_t useful = ar_ceil_pow2(scheduler->nest->points[1] / tuning->column_thread_points);
    return (int16_t)ar_clamp64(most / across, 1, useful);
}

/* A few columns get a thread each, and no idle ones to round them up to a power of two. The group
 * then reads whole rows, end to end. */
static void fit_narrow_columns(ar_gpu_scheduler *scheduler)
{
    ar_gpu_level *root = &scheduler->schedule->levels[0], *column = root + 1;
    int64_t across = ar_gpu_vectors_of(scheduler, 0);
    if (!scheduler->large || across == ar_ceil_pow2(across) ||
        across > ar_min64(tuning->narrow_columns, scheduler->group_size / 2))
        return;
    root->threads = (int16_t)across;
    column->threads = (int16_t)(scheduler->group_size / ar_ceil_pow2(across));
}

static void share_group(ar_gpu_scheduler *scheduler, int contiguous)
{
    const ar_nest *nest = scheduler->nest;
    ar_gpu_level *mappings = scheduler->schedule->levels;
    int64_t roots = ar_gpu_vectors_of(scheduler, 0), innermost = 1;
    if (contiguous == 2)
        innermost = mappings[2].threads =
            ar_gpu_row_threads(scheduler, 2, roots * nest->points[1], scheduler->group_size);
    int64_t left = scheduler->group_size / innermost;
    bool few_roots = roots < scheduler->wave / innermost;
    if (roots == 1 && !nest->kernel->levels[1].ragged)
        mappings[1].threads = (int16_t)left;
    else if (contiguous == 1)
        mappings[1].threads = ar_gpu_row_threads(scheduler, 1, roots, left);
    else if (few_roots && contiguous == 0)
        mappings[1].threads = column_threads(scheduler, left);
    else if (few_roots)
        mappings[1].threads = (int16_t)ar_min64(left, ar_ceil_pow2(nest->points[1]));
    mappings[0].threads = (int16_t)(left / mappings[1].threads);
    if (few_roots && contiguous == 0 && !nest->kernel->levels[1].ragged)
        fit_narrow_columns(scheduler);
}

/* The unrolling that suits what a light kernel loads, or 0 for the usual one. Single elements take
 * more to keep memory busy. Pairs find theirs in the cache, and are short of registers instead. The
 * trips are shared out evenly, so that the last round wastes little. */
static int64_t fitted_unrolling(const ar_gpu_scheduler *scheduler, int level, int64_t trips)
{
    const ar_nest *nest = scheduler->nest;
    int64_t vector = 1, paired = level == 1 ? ar_paired_bytes(nest) : 0;
    for (int outer = 0; outer <= level; outer++)
        vector *= scheduler->schedule->levels[outer].vector;
    /* The address of a single element takes about as many registers as the element. */
    int64_t most = paired ? tuning->paired_trip_bytes / (paired * ar_max64(vector, 2))
                          : tuning->reduce_bytes_in_flight / (ar_streamed_bytes(nest) * vector);
    most = ar_clamp64(most, 1, tuning->deep_unroll);
    if (!scheduler->large || !ar_is_light(nest->kernel) ||
        (!paired && most <= tuning->reduce_unroll))
        return 0;
    return ar_ceil_div(trips, ar_ceil_div(trips, most));
}

static void unroll_innermost(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    int level = nest->kernel->level_count - 1;
    const ar_level *loop = &nest->kernel->levels[level];
    ar_gpu_level *root = &scheduler->schedule->levels[0], *inner = root + level;
    int64_t trips = ar_ceil_div(ar_gpu_vectors_of(scheduler, level), inner->threads);
    nest->literal[level] = scheduler->large && !loop->ragged &&
                           nest->points[level] <= tuning->common.specialised_extent;
    int64_t wanted = ar_min64(tuning->reduce_unroll, ar_ceil_pow2(trips));
    int64_t fitted =
        loop->ragged || scheduler->tiles ? 0 : fitted_unrolling(scheduler, level, trips);
    if (nest->literal[level] || (loop->ragged && trips <= tuning->ragged_unroll))
        wanted = trips;
    else if (fitted)
        wanted = fitted;
    else if (level == 1 && nest->points[0] == 1)
        wanted = tuning->reduce_unroll;
    inner->unroll = ar_gpu_unrolling(scheduler, wanted);
    if (fitted && loop->axis_count == 1)
        inner->overhang = inner->unroll < trips ? AR_SHIFT_TRIP : AR_CLAMP_LAST;
    if (level == 1 && nest->literal[level] && inner->unroll == trips && !scheduler->tiles)
        ar_gpu_jam_rows(scheduler);
    /* Unroll and jam: a thread's points of level 0 share what the inner loops load for them all. */
    if (level == 2 && nest->literal[level] && root->threads == scheduler->group_size &&
        ar_gpu_vectors_of(scheduler, 0) >= tuning->jam_waves * scheduler->wave)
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

/* The threads of a group that have the same points of level 0. */
static int64_t team_size(const ar_gpu_scheduler *scheduler)
{
    int64_t team = 1;
    for (int level = 1; level < scheduler->nest->kernel->level_count; level++)
        team *= scheduler->schedule->levels[level].threads;
    return team;
}

/* On one compute unit. */
static int16_t groups_of_a_wave(const ar_gpu_scheduler *scheduler)
{
    int64_t threads = team_size(scheduler) * scheduler->schedule->levels[0].threads;
    return (int16_t)(tuning->busy_threads / AR_WARP / ar_ceil_div(threads, AR_WARP));
}

/* Where few threads share each column, adding up the results of several waves of groups would take
 * them long. Exactly one wave ends as evenly. */
static int64_t splits_to_fill(const ar_gpu_scheduler *scheduler)
{
    int64_t units = scheduler->nest->target->compute_units, team = team_size(scheduler);
    int64_t groups =
        ar_most_fields(scheduler->nest->kernel) ? tuning->compound_groups : tuning->busy_groups;
    int64_t splits = groups * units / scheduler->root_groups;
    if (splits <= tuning->thread_partials * team)
        return splits;
    return ar_min64(splits, groups_of_a_wave(scheduler) * units / scheduler->root_groups);
}

/* Shares level 1 between groups when there are too few to fill the device, or its sums too long. */
static void split_reduction(ar_gpu_scheduler *scheduler)
{
    ar_nest *nest = scheduler->nest;
    ar_kernel *kernel = nest->kernel;
    const ar_gpu_level *root = &scheduler->schedule->levels[0], *inner = root + 1;
    if (kernel->multipass || kernel->levels[1].ragged || scheduler->root_groups > AR_MAX_COUNTERS)
        return;
    int64_t trips = ar_gpu_trips(scheduler, 1);
    int64_t to_fill = ar_min64(splits_to_fill(scheduler),
                               nest->points[1] / (tuning->partial_terms * kernel->reduce_count));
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

/* Gives the level that neighbouring threads go along. */
static int map_levels(ar_gpu_scheduler *scheduler, int contiguous)
{
    const ar_nest *nest = scheduler->nest;
    if (ar_gpu_stage_cross(scheduler, &contiguous))
        return contiguous;
    if ((contiguous == 1 && ar_gpu_stage_tiles(scheduler)) || ar_gpu_stage_rows(scheduler))
        return 1;
    if (contiguous == 0 && ar_gpu_tile_outer_product(scheduler)) {
        unroll_innermost(scheduler);
        return 0;
    }
    if (!nest->kernel->multipass) {
        ar_gpu_vectorise(scheduler, contiguous);
        share_group(scheduler, contiguous);
        unroll_innermost(scheduler);
        return contiguous;
    }
    ar_gpu_schedule_passes(scheduler, contiguous);
    return contiguous;
}

/* Whether a thread's trip has many loads, and little else that needs registers. */
static bool has_long_trips(const ar_gpu_scheduler *scheduler)
{
    const ar_kernel *kernel = scheduler->nest->kernel;
    const ar_gpu_schedule *schedule = scheduler->schedule;
    bool tiled = schedule->staging == AR_STAGED_TILE || schedule->staging == AR_STAGED_CROSS;
    return kernel->level_count == 2 && !kernel->multipass && ar_is_light(kernel) &&
           scheduler->group_size == tuning->group_threads &&
           (tiled || schedule->levels[1].overhang != AR_CLAMP_EACH);
}

void ar_gpu_schedule_reduction(ar_gpu_scheduler *scheduler)
{
    const ar_nest *nest = scheduler->nest;
    int contiguous = map_levels(scheduler, ar_contiguous_level(nest));
    number_threads(scheduler, contiguous);
    scheduler->root_groups = ar_gpu_trips(scheduler, 0);
    split_reduction(scheduler);
    if (has_long_trips(scheduler))
        scheduler->schedule->resident_groups = groups_of_a_wave(scheduler);
}
