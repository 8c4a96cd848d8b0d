/* Finds contiguous and transposed walks through memory in a nest. */
#include "jit/schedule/patterns.h"

#include "base/util.h"

#include <stdlib.h>

/* Whether ragged loops are the same along a long last axis, as for CSR times a dense matrix. */
static bool shares_runs(const ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    int x = ar_last_axis(&kernel->levels[0]);
    if (kernel->level_count != 2 || x < 1 || nest->extent[x] < nest->thresholds->shared_run_columns)
        return false;
    for (int i = 0; i < kernel->instr_count; i++) {
        if (kernel->instrs[i].op != AR_OP_REDUCE)
            continue;
        const ar_instr *bound = &kernel->instrs[kernel->instrs[i].arg[2]];
        return bound->op == AR_OP_LOAD && bound->arg[0] < 0 &&
               !nest->accesses[bound->access].step[x];
    }
    return false;
}

int ar_contiguous_level(const ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    int best = kernel->level_count - 1;
    if (kernel->levels[best].ragged)
        return shares_runs(nest) ? 0 : best;
    if (kernel->multipass && nest->points[1] > ar_column_limit(nest->target))
        return best;
    double most = 0;
    for (int level = kernel->level_count - 1; level >= 0; level--) {
        double bytes = 0;
        for (int i = 0; i < kernel->access_count; i++) {
            const ar_nest_access *access = &nest->accesses[i];
            int64_t step = llabs(access->step[ar_last_axis(&kernel->levels[level])]);
            if (step)
                bytes += ar_footprint(nest, access) / (double)step;
        }
        if (bytes > most) {
            most = bytes;
            best = level;
        }
    }
    return best;
}

bool ar_is_transposed(const ar_nest_access *access, int x, int axis)
{
    return access->node >= 0 && access->plain && !access->store && llabs(access->step[x]) > 1 &&
           access->step[axis] == 1;
}

bool ar_gather_tile_axes(ar_nest *nest)
{
    const ar_level *loop = &nest->kernel->levels[nest->kernel->level_count - 1];
    int x = ar_last_axis(loop);
    if (nest->extent[x] < nest->thresholds->tile_least_columns)
        return false;
    for (int axis = x - 1; axis >= loop->first_axis; axis--) {
        if (nest->extent[axis] < nest->thresholds->tile_least_rows)
            continue;
        for (int i = 0; i < nest->kernel->access_count; i++)
            if (ar_is_transposed(&nest->accesses[i], x, axis)) {
                ar_swap_axes(nest, axis, x - 1);
                return true;
            }
    }
    return false;
}

int64_t ar_most_splits(const ar_nest *nest)
{
    return ar_max64(nest->thresholds->free_splits,
                    nest->thresholds->partial_results / nest->points[0]);
}
