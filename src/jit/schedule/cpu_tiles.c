/* Chooses the loads of a CPU kernel that are staged. Such a load jumps along the vector axis and is
 * contiguous along another. A task takes a box on those two axes, and first transposes its part of
 * the array into scratch memory. */
#include "base/util.h"
#include "jit/schedule/cpu_scheduler.h"
#include "jit/schedule/patterns.h"
#include "jit/tuning/cpu.h"

static const ar_cpu_thresholds *const tuning = &ar_cpu_tuning;

/* Whether an access stands still along every reduced axis but `axis`. */
static bool moves_only_along(const ar_nest *nest, const ar_nest_access *access, int axis)
{
    const ar_kernel *kernel = nest->kernel;
    for (int other = kernel->levels[0].axis_count; other < kernel->axis_count; other++)
        if (other != axis && access->step[other])
            return false;
    return true;
}

static void stage(ar_cpu_scheduler *state, int access, int axis)
{
    state->schedule->accesses[access].staged_axis = (int8_t)axis;
    state->schedule->tile = (int16_t)tuning->tile_columns;
    state->nest->tiled = true;
}

/* Stages the loads that are contiguous along `axis`, if there are any, in tasks of `rows` rows. */
static void stage_along(ar_cpu_scheduler *state, int axis, int64_t rows)
{
    ar_nest *nest = state->nest;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        const ar_nest_access *access = &nest->accesses[i];
        if (!ar_is_transposed(access, state->x, axis) || !moves_only_along(nest, access, axis) ||
            state->schedule->accesses[i].panel >= 0)
            continue;
        stage(state, i, axis);
        state->task_x = tuning->tile_columns;
        state->task_y = rows;
    }
}

/* The other axis is parallel, or a short inner loop. */
void ar_stage_loads(ar_cpu_scheduler *state)
{
    ar_nest *nest = state->nest;
    const ar_kernel *kernel = nest->kernel;
    if (state->schedule->vector_level > 0 || kernel->split || state->schedule->folded_axes)
        return;
    if (kernel->level_count == 1 && ar_gather_tile_axes(nest))
        stage_along(state, state->x - 1, tuning->tile_rows);
    for (int axis = state->x + 1; axis < kernel->axis_count; axis++)
        if (nest->extent[axis] < tuning->short_axis)
            stage_along(state, axis, 1);
}

/* An axis along which a load is contiguous that jumps along `across`, or -1. At least one of the
 * two is reduced. */
static int find_other_axis(const ar_cpu_scheduler *state, int across)
{
    const ar_nest *nest = state->nest;
    int first = across == state->x ? state->x + 1 : 0;
    for (int axis = nest->kernel->axis_count - 1; axis >= first; axis--) {
        if (nest->extent[axis] < tuning->common.tile_least_rows ||
            nest->extent[axis] < ar_ceil_div(tuning->tile_least_points, nest->extent[across]))
            continue;
        for (int i = 0; i < nest->kernel->access_count; i++)
            if (ar_is_transposed(&nest->accesses[i], across, axis))
                return axis;
    }
    return -1;
}

bool ar_stage_reduction(ar_cpu_scheduler *state)
{
    ar_nest *nest = state->nest;
    ar_kernel *kernel = nest->kernel;
    if (kernel->level_count != 2 || kernel->multipass || kernel->levels[1].ragged ||
        nest->points[1] < tuning->short_axis || !ar_is_large(nest))
        return false;
    int x = state->x, last = kernel->axis_count - 1;
    int across = state->schedule->vector_level ? last : x, found = find_other_axis(state, across);
    if (found < 0 || nest->extent[across] < tuning->common.tile_least_columns)
        return false;
    int down = across == x ? last : found <= x ? x : last - 1;
    int64_t chunk = across == last ? tuning->tile_columns : tuning->tile_rows;
    int64_t rows = across == last && down > x ? tuning->tile_rows : 1;
    int64_t length = nest->extent[across == last ? last : found];
    int64_t height = rows > 1 ? nest->extent[found] : 1;
    int64_t splits = nest->points[1] / (length * height) * ar_ceil_div(length, chunk) *
                     ar_ceil_div(height, rows);
    if (splits > ar_max64(ar_most_splits(nest), nest->points[1] / tuning->tile_least_share))
        return false;
    ar_swap_axes(nest, found, down);
    for (int i = 0; i < kernel->access_count; i++)
        if (ar_is_transposed(&nest->accesses[i], across, down))
            stage(state, i, down);
    kernel->split = true;
    state->splits = splits;
    state->chunk = chunk;
    state->chunk_rows = rows;
    state->task_x = across == x ? tuning->tile_columns : down == x ? tuning->tile_rows : 1;
    state->task_y = 1;
    return true;
}
