/* Rows of a few elements, such as points in space, pixels or small matrices, fill no vector. So
 * each lane takes a whole row, and the axes of the row become loops of known length inside the
 * vector loop. Reduced axes are there already. Parallel ones are *folded* in.
 *
 * An access then jumps from lane to lane, but each lane reads or writes a short *run* of
 * neighbouring elements. A *panel* holds those runs transposed, as one vector for each element, and
 * is filled or emptied with whole loads, stores and a few shuffles. An axis is *near* if it moves
 * within the run, and each point of the other axes has a run of its own. Accesses that differ only
 * by a small offset, as those to the colours of a pixel, share a panel.
 *
 * Panels change no value, so the interpreter ignores them. */
#include "jit/schedule/cpu_panels.h"

#include "base/util.h"
#include "jit/schedule/cpu_scheduler.h"
#include "jit/tuning/cpu.h"

#include <string.h>

static const ar_cpu_thresholds *const tuning = &ar_cpu_tuning;

/* What one lane of an access touches. */
typedef struct {
    uint64_t elements; /* bit i: element i of the run */
    int64_t runs;
} reach;

static int vector_axis(const ar_nest *nest)
{
    return ar_last_axis(&nest->kernel->levels[0]);
}

/* Shuffles move whole registers' elements, so narrower types are gathered. */
static bool can_be_turned(const ar_nest_access *access)
{
    return access->node >= 0 && access->plain && ar_dtypes[ar_dtypes[access->dtype].part].size >= 4;
}

bool ar_has_short_rows(const ar_nest *nest)
{
    const ar_kernel *kernel = nest->kernel;
    if (!ar_is_large(nest) || kernel->level_count > 2)
        return false;
    if (kernel->level_count == 1)
        return true;
    int64_t longest = kernel->multipass ? tuning->panel_run : tuning->short_axis - 1;
    return !kernel->levels[1].ragged && nest->points[1] <= longest;
}

/* A tiny axis is always folded. One that would fill a vector is folded only if no gathers come of
 * that, and it would leave a tail in a map or some access jumps along it. */
static bool is_worth_folding(const ar_nest *nest, int axis)
{
    int64_t extent = nest->extent[axis];
    if (extent < tuning->tiny_axis || extent >= tuning->short_axis)
        return extent < tuning->tiny_axis;
    bool worth = nest->kernel->level_count == 1 && extent % tuning->tiny_axis;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        if (!can_be_turned(&nest->accesses[i]))
            return false;
        worth |= nest->accesses[i].step[axis] > 1;
    }
    return worth;
}

int ar_fold_short_axes(ar_nest *nest)
{
    /* Guarded loads are quicker in subranges (jit/emit/cpu/subranges.h), which folds rule out. */
    for (int i = 0; i < nest->kernel->access_count; i++)
        if (!nest->accesses[i].plain)
            return 0;
    int x = vector_axis(nest), count = 0;
    int64_t points = 1;
    while (count < x && is_worth_folding(nest, x - count) &&
           points * nest->extent[x - count] <= tuning->folded_points)
        points *= nest->extent[x - count++];
    if (nest->extent[x - count] < tuning->tiny_axis)
        return 0;
    for (int turn = 0; turn < count; turn++)
        for (int axis = x; axis > 0; axis--)
            ar_swap_axes(nest, axis, axis - 1);
    return count;
}

/* Whether the axis is a loop inside the vector loop. */
static bool is_inner(const ar_nest *nest, int axis)
{
    return axis < ar_cpu_schedule_of(nest->kernel)->folded_axes || axis > vector_axis(nest);
}

static bool is_near(const ar_nest *nest, const ar_nest_access *access, int axis)
{
    int64_t step = access->step[axis];
    return is_inner(nest, axis) && step > 0 && step < access->step[vector_axis(nest)] &&
           step * (nest->extent[axis] - 1) < tuning->panel_run;
}

static int length_of(uint64_t elements)
{
    return 64 - __builtin_clzll(elements);
}

/* It has no elements if its run would be too long. */
static reach reach_of(const ar_nest *nest, const ar_nest_access *access)
{
    reach found = {1, 1};
    for (int axis = 0; axis < nest->kernel->axis_count; axis++) {
        int64_t step = access->step[axis], extent = nest->extent[axis];
        if (!is_near(nest, access, axis)) {
            found.runs *= step && is_inner(nest, axis) ? extent : 1;
            continue;
        }
        if (length_of(found.elements) + step * (extent - 1) > tuning->panel_run)
            return (reach){0, 0};
        for (int64_t i = 1; i < extent; i++)
            found.elements |= found.elements << step;
    }
    return found;
}

/* How far into the panel of `first` an access would begin, or -1 if it cannot share that. */
static int shift_in_panel(const ar_nest *nest, int first, int number, reach each)
{
    const ar_nest_access *owner = &nest->accesses[first], *access = &nest->accesses[number];
    int64_t shift = access->offset - owner->offset;
    bool shares = ar_cpu_schedule_of(nest->kernel)->accesses[number].panel < 0 && access->plain &&
                  access->node == owner->node && access->store == owner->store &&
                  memcmp(access->step, owner->step, sizeof access->step) == 0 && shift >= 0 &&
                  shift < owner->step[vector_axis(nest)] &&
                  shift + length_of(each.elements) <= tuning->panel_run;
    return shares ? (int)shift : -1;
}

/* Begins a panel at an access if that pays and fits in `room`. Gives the vectors that it takes. */
static int64_t try_panel(ar_nest *nest, int first, int64_t room)
{
    ar_cpu_schedule *schedule = ar_nest_schedule(nest);
    const ar_nest_access *owner = &nest->accesses[first];
    reach each = reach_of(nest, owner);
    if (!can_be_turned(owner) || owner->step[vector_axis(nest)] < 2 || !each.elements)
        return 0;
    uint64_t elements = each.elements;
    int shifts[AR_MAX_ACCESSES], count = nest->kernel->access_count;
    for (int i = 0; i < count; i++) {
        shifts[i] = shift_in_panel(nest, first, i, each);
        elements |= shifts[i] < 0 ? 0 : each.elements << shifts[i];
    }
    int run = length_of(elements), used = __builtin_popcountll(elements);
    int64_t vectors = run * each.runs * ar_dtype_parts(owner->dtype);
    /* A panel is stored whole, so it may have no gap. */
    if (run < 2 || used * (owner->store ? 1 : tuning->panel_sparsity) < run || vectors > room)
        return 0;
    for (int i = 0; i < count; i++)
        if (shifts[i] >= 0) {
            schedule->accesses[i].panel = (int16_t)first;
            schedule->accesses[i].shift = (uint8_t)shifts[i];
            schedule->accesses[i].run = (uint8_t)run;
        }
    return vectors;
}

/* The access with the next offset after that of `last`, in order of their numbers if they tie. */
static int next_by_offset(const ar_nest *nest, int last)
{
    const ar_nest_access *accesses = nest->accesses;
    int next = -1;
    for (int i = 0; i < nest->kernel->access_count; i++) {
        bool later = last < 0 || accesses[i].offset > accesses[last].offset ||
                     (accesses[i].offset == accesses[last].offset && i > last);
        if (later && (next < 0 || accesses[i].offset < accesses[next].offset))
            next = i;
    }
    return next;
}

void ar_choose_panels(ar_nest *nest)
{
    const ar_cpu_schedule *schedule = ar_nest_schedule(nest);
    int64_t room = tuning->panel_vectors;
    for (int i = next_by_offset(nest, -1); i >= 0; i = next_by_offset(nest, i))
        if (schedule->accesses[i].panel < 0)
            room -= try_panel(nest, i, room);
    if (nest->kernel->level_count > 1 && (schedule->folded_axes || room < tuning->panel_vectors))
        nest->literal[1] = true;
}

/* The emitter knows a near axis by its literal step. Any other that moves has a parameter, since
 * its step is not 1. */
void ar_specialise_panels(ar_nest *nest)
{
    ar_kernel *kernel = nest->kernel;
    const ar_cpu_schedule *schedule = ar_nest_schedule(nest);
    ar_access *accesses = (ar_access *)ar_kernel_accesses(kernel);
    for (int axis = 0; axis < schedule->folded_axes; axis++)
        kernel->extent[axis] = AR_LITERAL(nest->extent[axis]);
    for (int i = 0; i < kernel->access_count; i++)
        for (int axis = 0; schedule->accesses[i].panel >= 0 && axis < kernel->axis_count; axis++) {
            int64_t step = nest->accesses[i].step[axis];
            if (is_near(nest, &nest->accesses[i], axis) ||
                (axis == vector_axis(nest) && step <= tuning->panel_run))
                accesses[i].step[axis] = AR_LITERAL(step);
        }
}
