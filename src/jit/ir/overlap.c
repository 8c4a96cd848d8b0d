/* Two lattices meet if the distance between their offsets is a sum of multiples of their strides,
 * each within bounds. The search takes the longest stride first, which leaves few choices. */
#include "jit/ir/overlap.h"

#include "base/util.h"
#include "jit/ir/kernel.h"

#include <stdlib.h>

#define MOST_TRIES 64

/* Any multiple of `stride`, from `least` times it to `most` times. */
typedef struct {
    int64_t stride, least, most;
} term;

typedef struct {
    term terms[2 * AR_MAX_AXES]; /* by falling stride */
    int count, tries;
} search;

static void add_term(search *state, int64_t stride, int64_t extent)
{
    if (!stride || extent == 1)
        return;
    int place = 0;
    while (place < state->count && state->terms[place].stride > llabs(stride))
        place++;
    term *own = &state->terms[place];
    if (place == state->count || own->stride != llabs(stride)) {
        for (int i = state->count++; i > place; i--)
            state->terms[i] = state->terms[i - 1];
        *own = (term){.stride = llabs(stride)};
    }
    own->least -= stride < 0 ? extent - 1 : 0;
    own->most += stride > 0 ? extent - 1 : 0;
}

/* Whether the terms from `first` on may add up to the distance. */
static bool may_reach(search *state, int first, int64_t distance)
{
    if (first == state->count)
        return distance == 0;
    const term *own = &state->terms[first];
    int64_t least = 0, most = 0;
    for (const term *rest = own + 1; rest < state->terms + state->count; rest++) {
        least += rest->least * rest->stride;
        most += rest->most * rest->stride;
    }
    int64_t last = ar_min64(own->most, ar_floor_div(distance - least, own->stride));
    for (int64_t k = ar_max64(own->least, -ar_floor_div(most - distance, own->stride)); k <= last;
         k++)
        if (++state->tries > MOST_TRIES || may_reach(state, first + 1, distance - k * own->stride))
            return true;
    return false;
}

bool ar_may_meet(ar_lattice a, ar_lattice b)
{
    search state;
    state.count = state.tries = 0;
    for (int axis = 0; axis < a.rank; axis++)
        add_term(&state, a.strides[axis], a.dims[axis]);
    for (int axis = 0; axis < b.rank; axis++)
        add_term(&state, -b.strides[axis], b.dims[axis]);
    return may_reach(&state, 0, b.offset - a.offset);
}
