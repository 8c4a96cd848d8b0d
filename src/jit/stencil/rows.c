/* When a stencil's values are computed, and which of their rows are kept and shared. Each is
 * computed as late as its readers allow, so that only those that are shifted along Z are kept. */
#include "base/util.h"
#include "jit/stencil/chain.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>

/* The points of a value that one stored point depends on, counted from that. */
typedef struct {
    bool read;
    int16_t low[AR_GRID_AXES], high[AR_GRID_AXES];
} footprint;

static void widen(footprint *operand, const footprint *reader, const ar_stencil_instr *value)
{
    for (int axis = 0; axis < AR_GRID_AXES; axis++) {
        int low = reader->low[axis] + ar_shift(value, axis);
        int high = reader->high[axis] + ar_shift(value, axis);
        operand->low[axis] = (int16_t)(operand->read ? ar_min64(operand->low[axis], low) : low);
        operand->high[axis] = (int16_t)(operand->read ? ar_max64(operand->high[axis], high) : high);
    }
    operand->read = true;
}

/* Along Y and X all footprints lie in one tile. Along Z each value has rows of its own. */
static bool find_halo(ar_stencil *stencil)
{
    footprint prints[AR_MAX_INSTRS] = {{0}};
    int64_t after[AR_GRID_AXES] = {0};
    for (int i = stencil->instr_count - 1; i >= 0; i--) {
        ar_stencil_instr *value = &stencil->instrs[i];
        value->lead = prints[i].high[AR_Z];
        for (int axis = 0; axis < AR_GRID_AXES; axis++) {
            int before = (axis == AR_Z ? value->lead : 0) - prints[i].low[axis];
            stencil->margin[axis] = (int32_t)ar_max64(stencil->margin[axis], before);
            after[axis] = ar_max64(after[axis], axis == AR_Z ? 0 : prints[i].high[axis]);
            stencil->halo[axis] = stencil->margin[axis] + (int32_t)after[axis];
            /* The kernel takes a coordinate round the grid only once. */
            int64_t reach = ar_max64(-prints[i].low[axis], prints[i].high[axis]);
            if (reach > ar_min64(ar_gpu_tuning.chain_halo, stencil->period[axis] / 2))
                return false;
        }
        for (int a = 0; a < 3 && value->instr.arg[a] >= 0; a++)
            widen(&prints[value->instr.arg[a]], &prints[i], value);
    }
    return true;
}

/* A barrier shares all the values that have been computed, so fields that step together need one.
 */
bool ar_lay_out_rows(ar_stencil *stencil)
{
    if (!find_halo(stencil))
        return false;
    /* Tiles then begin at whole sectors of memory. With three axes they are too narrow for that. */
    int64_t sector = stencil->rank < 3 ? ar_gpu_tuning.sector_points : 1;
    stencil->halo[AR_X] = (int32_t)(ar_ceil_div(stencil->halo[AR_X], sector) * sector);
    for (int i = 0, last_barrier = 0; i < stencil->instr_count; i++) {
        ar_stencil_instr *value = &stencil->instrs[i];
        for (int a = 0; a < 3 && value->instr.arg[a] >= 0; a++) {
            ar_stencil_instr *operand = &stencil->instrs[value->instr.arg[a]];
            operand->depth = (int32_t)ar_max64(operand->depth, -ar_row_read(value, operand));
        }
        value->barrier = ar_is_sideways(value) && value->instr.arg[0] >= last_barrier;
        last_barrier = value->barrier ? i : last_barrier;
    }
    return true;
}

void ar_set_tiling(ar_stencil *stencil, const ar_tiling *tiling)
{
    stencil->tiling = *tiling;
    for (int i = 0; i < stencil->instr_count; i++) {
        ar_stencil_instr *value = &stencil->instrs[i];
        value->first_shared = value->shared_rows = value->padding = 0;
        if (!ar_is_sideways(value))
            continue;
        ar_stencil_instr *source = &stencil->instrs[value->instr.arg[0]];
        int64_t first = ar_row_read(value, source), end = first + ar_copies(value, tiling, AR_Z);
        if (source->shared_rows) {
            first = ar_min64(first, source->first_shared);
            end = ar_max64(end, source->first_shared + source->shared_rows);
        }
        int reach = abs(ar_shift(value, AR_Y)) * tiling->threads[AR_X] + abs(ar_shift(value, AR_X));
        source->padding = (int32_t)ar_max64(source->padding, reach);
        source->first_shared = (int32_t)first;
        source->shared_rows = (int32_t)(end - first);
    }
}
