/* Running a rule in either direction, whichever of its maps it has. */
#include "base/util.h"
#include "ops/derive/derive.h"

#include <stdlib.h>

static ar_array summed_to(ar_array a, ar_shape to)
{
    ar_shape from = ar_shape_of(a);
    uint64_t axes = 0;
    for (int axis = 0, extra = from.rank - to.rank; axis < from.rank; axis++)
        if (from.dims[axis] != 1 && (axis < extra || to.dims[axis - extra] == 1))
            axes |= ar_bit(axis);
    return ar_reshape(axes ? ar_sum(a, ar_axes_in(axes, false)) : a, to);
}

ar_array ar_fitted(ar_array derivative, ar_array value, bool is_cotangent)
{
    ar_call call = ar_begin(__func__);
    const ar_node *model = ar_lookup_in_place(&call, value),
                  *node = ar_lookup_in_place(&call, derivative);
    if (!node)
        return ar_finish(&call, NULL);
    ar_dtype given = node->dtype, dtype = model->dtype;
    bool is_weak = node->op == AR_NODE_WEAK;
    bool has_shape = ar_have_one_shape(node, model);
    ar_end(&call);
    if (ar_dtype_is(given, AR_KIND_COMPLEX) && !ar_dtype_is(dtype, AR_KIND_COMPLEX))
        derivative = ar_real(derivative);
    if (is_weak)
        return ar_full_like(ar_zeros_like(value), derivative);
    if (!has_shape)
        derivative = is_cotangent ? summed_to(derivative, ar_shape_of(value))
                                  : ar_broadcast_to(derivative, ar_shape_of(value));
    return given == dtype ? derivative : ar_astype(derivative, dtype);
}

/* Whether the map in a direction has a result for its i-th value. */
static bool is_wanted(const ar_operation *op, bool backward, int i)
{
    if (backward)
        return op->watched[i];
    return op->outputs[i].bits && ar_dtype_is(ar_dtype_of(op->outputs[i]), AR_KINDS_INEXACT);
}

/* The other map is linear, so its own way back is the same wherever it is run. Its results on these
 * zeros are dropped before they are computed. */
static ar_status as_adjoint(const ar_operation *op, bool backward, const ar_array *given,
                            ar_array *results)
{
    int count = backward ? op->input_count : op->output_count;
    int given_count = op->input_count + op->output_count - count;
    ar_array *probes = calloc((size_t)count + (size_t)given_count, sizeof *probes);
    if (!probes)
        return ar_out_of_memory();
    ar_tape tape = ar_tape_begin(AR_TAPE_REVERSE);
    ar_scope scope = ar_scope_begin();
    for (int i = 0; i < count; i++)
        if (is_wanted(op, backward, i))
            probes[i] = ar_watch(tape, ar_zeros_like((backward ? op->inputs : op->outputs)[i]));
    ar_status status = ar_differentiate(op, !backward, probes, probes + count);
    ar_scope_end_keeping(scope, count + given_count, probes);
    if (status == AR_OK)
        status = ar_find_gradients(
            __func__, tape,
            &(ar_question){given_count, count, probes + count, given, probes, .has_gaps = true},
            results);
    else
        ar_tape_end(tape);
    free(probes);
    return status;
}

ar_status ar_differentiate(const ar_operation *op, bool backward, const ar_array *given,
                           ar_array *results)
{
    ar_linear_map *map = backward ? op->rule->backward : op->rule->forward;
    if (!map)
        return as_adjoint(op, backward, given, results);
    map(op, given, results);
    for (int i = 0; i < (backward ? op->input_count : op->output_count); i++) {
        if (!results[i].bits)
            continue;
        AR_TRY(ar_check(results[i]));
        results[i] = is_wanted(op, backward, i)
                         ? ar_fitted(results[i], (backward ? op->inputs : op->outputs)[i], backward)
                         : AR_NONE;
        if (results[i].bits)
            AR_TRY(ar_check(results[i]));
    }
    return AR_OK;
}
