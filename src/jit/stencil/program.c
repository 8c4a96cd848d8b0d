/* Turns the links of a chain into the instructions of a stencil.
 *
 * Each link is computed once, with its first element at some origin on the grid. If all of its
 * readers want it at one origin, it gets that. If not, it goes in the middle and they shift it. So
 * the only values that are shifted are those that a stencil reads, and not its partial sums. */
#include "base/util.h"
#include "jit/lower/draft.h"
#include "jit/stencil/chain.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int32_t origin[AR_GRID_AXES];
    bool placed, stored;
    int inner_uses; /* by nodes that the kernel replaces */
    ar_value value;
    ar_value update; /* of an UPDATE_SLICE */
} placement;

/* The draft finds equal instructions and expands ops. There, `bits` numbers an instruction's box.
 */
typedef struct {
    const ar_chain *chain;
    ar_fusion *fusion;
    ar_draft *draft;
    placement places[AR_MAX_LINKS];
    ar_grid_box boxes[AR_MAX_INSTRS];
    int box_count;
} writer;

/* The shortest way round the grid. */
static int32_t wrapped(const writer *state, int axis, int64_t distance)
{
    int64_t period = state->fusion->stencil->period[axis];
    return (int32_t)(((distance + period / 2) % period + period) % period - period / 2);
}

static void wanted_origin(const writer *state, int reader, int which, int32_t *origin)
{
    const ar_link *link = &state->chain->links[reader];
    ar_op op = state->chain->planner->graph->nodes[link->node].op;
    int64_t sign = op == AR_OP_VIEW ? -1 : op == AR_OP_UPDATE_SLICE ? which : 0;
    for (int axis = 0; axis < AR_GRID_AXES; axis++)
        origin[axis] = wrapped(state, axis,
                               state->places[reader].origin[axis] + sign * link->box.origin[axis]);
}

static void centre(writer *state, int link)
{
    const int32_t *extent = state->chain->links[link].box.extent;
    for (int axis = 0; axis < AR_GRID_AXES; axis++)
        state->places[link].origin[axis] =
            (state->fusion->stencil->period[axis] - extent[axis]) / 2;
}

/* A step is stored if anything else needs it. Any other node that is needed stays in the graph. */
static void place(writer *state, int number)
{
    const ar_chain *chain = state->chain;
    const ar_link *link = &chain->links[number];
    placement *own = &state->places[number];
    if (link->kind != AR_LINK_COMPUTED)
        return;
    const ar_chain_fact *fact = &chain->facts[link->node];
    bool needed = fact->wanted || fact->uses > own->inner_uses;
    own->stored = needed && link->whole && chain->planner->facts[link->node].anchor;
    if (own->stored)
        centre(state, number);
    for (int i = 0; i < 3 && link->input[i] >= 0; i++) {
        placement *input = &state->places[link->input[i]];
        int32_t origin[AR_GRID_AXES];
        wanted_origin(state, number, i, origin);
        if (!input->placed)
            memcpy(input->origin, origin, sizeof origin);
        else if (memcmp(input->origin, origin, sizeof origin) != 0 &&
                 chain->links[link->input[i]].whole)
            centre(state, link->input[i]);
        input->placed = true;
        input->inner_uses += own->stored || !needed;
    }
}

/* With one axis, the rows of a trip are further along it. */
static uint64_t along(const writer *state, int axis)
{
    return ar_bit(axis) | (state->chain->rank == 1 ? ar_bit(AR_Z) : 0);
}

static int build(writer *state, ar_op op, ar_dtype type, ar_value operand, int part,
                 const ar_grid_box *box, uint64_t axes)
{
    int number = op == AR_OP_INDEX ? state->box_count : 0; /* a test is cheaper made than kept */
    while (number < state->box_count && memcmp(&state->boxes[number], box, sizeof *box) != 0)
        number++;
    if (number == AR_MAX_INSTRS)
        return ar_draft_unfit(state->draft);
    state->boxes[number] = *box;
    state->box_count += number == state->box_count;
    ar_instr instr = {.bits = (uint64_t)number,
                      .arg = {(int16_t)operand.re, (int16_t)operand.im, AR_NO_VALUE, AR_NO_VALUE},
                      .op = (uint8_t)op,
                      .type = (uint8_t)type,
                      .part = (uint8_t)part};
    return ar_build_instr(state->draft, instr, axes);
}

static const ar_value no_operand = {AR_NO_VALUE, AR_NO_VALUE};

static int shift(writer *state, int value, const int32_t *from, const int32_t *to)
{
    if (value < 0)
        return value;
    const ar_draft_instr *source = &state->draft->instrs[value];
    bool again = source->instr.op == AR_OP_VIEW, moves = false;
    ar_grid_box box = again ? state->boxes[source->instr.bits] : (ar_grid_box){0};
    for (int axis = 0; axis < AR_GRID_AXES; axis++) {
        int64_t distance = (int64_t)box.origin[axis] + from[axis] - to[axis];
        box.origin[axis] = source->axes & ar_bit(axis) ? wrapped(state, axis, distance) : 0;
        moves |= box.origin[axis] != 0;
        if (abs(box.origin[axis]) > ar_gpu_tuning.chain_halo)
            return ar_draft_unfit(state->draft);
    }
    ar_value operand = {again ? source->instr.arg[0] : value, AR_NO_VALUE};
    return moves ? build(state, AR_OP_VIEW, source->instr.type, operand, 0, &box, 0) : operand.re;
}

static ar_value operand_of(writer *state, int reader, int which)
{
    int input = state->chain->links[reader].input[which];
    if (input < 0)
        return no_operand;
    const placement *source = &state->places[input];
    int32_t origin[AR_GRID_AXES];
    wanted_origin(state, reader, which, origin);
    int re = shift(state, source->value.re, source->origin, origin);
    return (ar_value){re, shift(state, source->value.im, source->origin, origin)};
}

/* Whether an update and the one under it are the two pieces of a roll: the same shifted value, in
 * boxes that make up the array. */
static bool is_roll(const writer *state, int number)
{
    const ar_link *links = state->chain->links, *link = &links[number],
                  *base = &links[link->input[0]];
    const ar_planner *planner = state->chain->planner;
    const placement *own = &state->places[number], *under = &state->places[link->input[0]];
    if (base->kind != AR_LINK_COMPUTED ||
        planner->graph->nodes[base->node].op != AR_OP_UPDATE_SLICE ||
        memcmp(own->origin, under->origin, sizeof own->origin) != 0 ||
        own->update.re != under->update.re || own->update.im != under->update.im)
        return false;
    const int32_t *first = links[base->input[1]].box.extent;
    const int32_t *second = links[link->input[1]].box.extent;
    bool apart = false;
    for (int axis = 0; axis < AR_GRID_AXES; axis++)
        apart |= base->box.origin[axis] + first[axis] <= link->box.origin[axis];
    return apart && planner->facts[link->node].size ==
                        (int64_t)first[AR_Z] * first[AR_Y] * first[AR_X] +
                            (int64_t)second[AR_Z] * second[AR_Y] * second[AR_X];
}

static ar_value write_update(writer *state, int number, ar_dtype dtype)
{
    const ar_link *link = &state->chain->links[number];
    ar_value update = state->places[number].update = operand_of(state, number, 1);
    if (is_roll(state, number))
        return update;
    ar_grid_box box = {0};
    wanted_origin(state, number, 1, box.origin);
    memcpy(box.extent, state->chain->links[link->input[1]].box.extent, sizeof box.extent);
    int inside = AR_NO_VALUE;
    for (int axis = AR_X; axis >= 0; axis--) {
        if (box.extent[axis] == link->box.extent[axis])
            continue;
        int within = build(state, AR_OP_INDEX, AR_I32, no_operand, axis, &box, along(state, axis));
        inside = inside < 0 ? within : ar_build_binary(state->draft, AR_OP_AND, inside, within);
    }
    ar_value operands[3] = {{inside, AR_NO_VALUE}, update, operand_of(state, number, 0)};
    return inside < 0 ? update : ar_expand_op(state->draft, AR_OP_SELECT, dtype, operands);
}

static int write_access(writer *state, int number, ar_op op, ar_value value, int part)
{
    const ar_link *link = &state->chain->links[number];
    ar_dtype dtype = ar_dtype_stored(state->chain->planner->graph->nodes[link->node].dtype);
    ar_grid_box box = link->box;
    box.buffer = link->node;
    box.dtype = dtype;
    memcpy(box.origin, state->places[number].origin, sizeof box.origin);
    if (op == AR_OP_STORE)
        ar_grid_strides(box.extent, box.stride);
    uint64_t axes = 0;
    for (int axis = 0; axis < AR_GRID_AXES; axis++)
        axes |= box.stride[axis] ? along(state, axis) : 0;
    return build(state, op, ar_dtypes[dtype].compute, value, part, &box, axes);
}

static ar_value write_link(writer *state, int number)
{
    const ar_link *link = &state->chain->links[number];
    const ar_graph_node *node = &state->chain->planner->graph->nodes[link->node];
    ar_draft *draft = state->draft;
    bool complex = ar_dtype_parts(node->dtype) == 2;
    if (link->kind == AR_LINK_SCALAR) {
        int re = ar_build_scalar(draft, link->node, 0);
        return (ar_value){re, complex ? ar_build_scalar(draft, link->node, 1) : AR_NO_VALUE};
    }
    if (link->kind == AR_LINK_LOADED) {
        int re = ar_decode_loaded(draft, node->dtype,
                                  write_access(state, number, AR_OP_LOAD, no_operand, 0));
        return (ar_value){re, complex ? write_access(state, number, AR_OP_LOAD, no_operand, 1)
                                      : AR_NO_VALUE};
    }
    if (node->op == AR_OP_UPDATE_SLICE)
        return write_update(state, number, node->dtype);
    ar_value operands[3];
    for (int i = 0; i < 3; i++)
        operands[i] = operand_of(state, number, i);
    return node->op == AR_OP_VIEW ? operands[0] : ar_expand_node(draft, link->node, operands);
}

static void write_links(writer *state)
{
    ar_fusion *fusion = state->fusion;
    for (int i = 0; i < fusion->link_count && state->draft->now.state == AR_DRAFT_OK; i++) {
        ar_value value = state->places[i].value = write_link(state, i);
        if (!state->places[i].stored)
            continue;
        int node = fusion->outputs[fusion->stencil->output_count++] = state->chain->links[i].node;
        ar_dtype dtype = state->chain->planner->graph->nodes[node].dtype;
        if (ar_dtype_is_half(dtype))
            value.re = ar_encode_half(state->draft, dtype, value.re);
        write_access(state, i, AR_OP_STORE, value, 0);
    }
}

static ar_status write_stencil(writer *state)
{
    const ar_chain *chain = state->chain;
    ar_fusion *fusion = state->fusion;
    ar_stencil *stencil = memset(fusion->stencil, 0, sizeof *stencil);
    stencil->rank = chain->rank;
    fusion->operand_count = 0;
    for (int i = 0; i < fusion->link_count; i++)
        for (int axis = 0; axis < AR_GRID_AXES; axis++)
            stencil->period[axis] =
                (int32_t)ar_max64(stencil->period[axis], chain->links[i].box.extent[axis]);
    for (int i = fusion->link_count - 1; i >= 0; i--)
        place(state, i);
    write_links(state);
    if (state->draft->now.state != AR_DRAFT_OK)
        return state->draft->now.state == AR_DRAFT_UNFIT ? AR_ERR_UNSUPPORTED : AR_ERR_MEMORY;
    return ar_gather_stencil(state->draft, state->boxes, fusion) && ar_lay_out_rows(stencil)
               ? AR_OK
               : AR_ERR_UNSUPPORTED;
}

ar_status ar_write_stencil(const ar_chain *chain, ar_fusion *fusion)
{
    writer *state = calloc(1, sizeof *state);
    ar_draft *draft = state ? ar_draft_new(chain->planner) : NULL;
    ar_status status = AR_ERR_MEMORY;
    if (draft) {
        state->chain = chain;
        state->fusion = fusion;
        state->draft = draft;
        status = write_stencil(state);
        ar_draft_free(draft);
    }
    free(state);
    return status;
}
