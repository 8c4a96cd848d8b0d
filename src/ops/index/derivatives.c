/* The derivatives of gathers and scatters, each of which is the other's adjoint. */
#include "ops/core/rules.h"
#include "ops/index/gather.h"
#include "ops/index/places.h"

static void gather_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    ar_array sum = ar_or_zeros(results[0], op->inputs[0]);
    ar_shape whole = ar_shape_of(op->inputs[0]);
    int64_t count = ar_size(op->inputs[1]), row = ar_size(op->outputs[0]) / count;
    ar_array rows = ar_reshape(sum, AR_SHAPE(-1, row)),
             values = ar_reshape(given[0], AR_SHAPE(count, row));
    ar_call call = ar_begin(__func__);
    ar_node *target = ar_dense(&call, rows),
            *indices = ar_as_vector(&call, ar_dense(&call, op->inputs[1]));
    ar_node *added = ar_scatter(&call, target, indices, ar_dense(&call, values), 0, AR_SCATTER_ADD);
    results[0] = ar_finish(&call, ar_reshaped(&call, added, whole.rank, whole.dims));
}

const ar_rule ar_gather_rule = {ar_same_node, gather_backward, {AR_NEEDS_B}, .adds = true};

/* A scatter's inputs are the array, the values, and the indices if it has any. */
typedef struct {
    ar_places places;
    bool add;
} scatter;

/* Reads the scatter's places, or with `values` writes to them. */
static ar_array visit(const ar_operation *op, ar_array a, ar_array values, bool add)
{
    ar_places places = ((const scatter *)op->data)->places;
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, a);
    places.indices = op->inputs[2].bits ? ar_dense(&call, op->inputs[2]) : NULL;
    return ar_finish(
        &call, values.bits ? ar_write_places(&call, node, &places, ar_operand(&call, values), add)
                           : ar_read_places(&call, node, &places));
}

static void scatter_forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    bool add = ((const scatter *)op->data)->add;
    results[0] = add && !given[1].bits ? given[0]
                                       : visit(op, ar_or_zeros(given[0], op->inputs[0]),
                                               given[1].bits ? given[1] : ar_int(0), add);
}

/* Whether each value is the one that its place ends up with. */
static ar_array is_last_written(const ar_operation *op)
{
    const ar_places *places = &((const scatter *)op->data)->places;
    ar_array turns =
        ar_positions_beside(op->inputs[0], ar_shape_size(places->rank, places->dims), 0, 1);
    turns = ar_reshape(turns, ar_make_shape(places->rank, places->dims));
    ar_shape whole = ar_shape_of(op->inputs[0]);
    ar_array last = visit(op, ar_zeros_beside(turns, &whole), turns, false);
    return ar_equal(visit(op, last, AR_NONE, false), turns);
}

/* The places are read before they are cleared. The way back through this then meets the read last,
 * and adds to a cotangent that is there, where it would otherwise make a whole array of zeros. */
static void scatter_backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    const scatter *how = op->data;
    if (op->watched[1])
        results[1] = visit(op, given[0], AR_NONE, false);
    if (op->watched[1] && !how->add && op->inputs[2].bits && !how->places.distinct)
        results[1] = ar_where(is_last_written(op), results[1], ar_int(0));
    if (op->watched[0])
        results[0] = how->add ? given[0] : visit(op, given[0], ar_int(0), false);
}

void ar_derive_scatter(ar_call *call, ar_node *node, const ar_places *places, ar_node *values,
                       bool add, ar_node *result)
{
    static const ar_rule rules[] = {
        {scatter_forward, scatter_backward, .needs = {AR_NEEDS_C, AR_NEEDS_C}, .overwrites = true},
        {scatter_forward, scatter_backward, .needs = {AR_NEEDS_C, AR_NEEDS_C}}};
    ar_derive(call, &rules[add], 3, (ar_node *[]){node, values, places->indices}, 1, &result,
              &(scatter){*places, add}, sizeof(scatter));
}
