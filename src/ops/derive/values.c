/* Making variables, stopping gradients, and reading tangents. */
#include "ops/derive/derive.h"
#include "ops/sparse/sparse.h"

/* A reshape to its own shape, which moves no element. */
static ar_node *alias(ar_call *call, ar_node *node)
{
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(node->rank, node->dims, strides);
    ar_node *view = ar_make_node(call, AR_OP_VIEW, node->dtype, node->rank, node->dims,
                                 ar_view_bytes(node->rank), node->device, (ar_node *[3]){node});
    if (view && view->size)
        ar_set_view(&ar_attributes(view)->view, node->rank, node->dims, strides, 0);
    if (view && node->buffer)
        ar_node_attach(view, node->buffer);
    return view;
}

ar_array ar_unwatched(const char *function, ar_array a, ar_role role, bool may_be_sparse)
{
    ar_call call = ar_begin(function);
    ar_node *node = may_be_sparse ? ar_lookup_as(&call, a, role) : ar_dense_as(&call, a, role);
    ar_drop_journal(&call.journal);
    if (!node || node->op == AR_NODE_WEAK || !ar_dtype_is(node->dtype, AR_KINDS_INEXACT))
        return ar_finish(&call, node);
    if (node->op != AR_NODE_SPARSE)
        return ar_finish(&call, alias(&call, node));
    return ar_finish(&call,
                     ar_sparse_with_values(&call, node, alias(&call, ar_sparse_values(node))));
}

ar_array ar_stop_gradient(ar_array a)
{
    return ar_unwatched(__func__, a, AR_ROLE("a"), true);
}

int ar_tapes_watching(ar_array a)
{
    ar_call call = ar_begin(__func__);
    int count = ar_lookup_in_place(&call, a) ? ar_count_watchers(ar_handle_find(a)->marks) : 0;
    ar_finish_status(&call);
    return count;
}

ar_origin ar_origin_of(ar_call *call, const ar_recording *tape, ar_array a, ar_role role)
{
    const ar_node *node = ar_lookup_in_place_as(call, a, role);
    if (!node || !tape)
        return (ar_origin){NULL, 0};
    ar_origin origin = ar_origin_on(ar_handle_find(a)->marks, tape);
    if (node->op == AR_NODE_SPARSE)
        ar_raise(call, AR_ERR_TYPE, "takes the values of a sparse matrix, not the matrix");
    else if (!origin.entry && tape->state == AR_TAPE_STOPPED && node->serial > tape->stopped_at)
        ar_raise(call, AR_ERR_ARGUMENT,
                 "the output of shape %s was made after the tape had stopped", AR_SHAPE_OF(node));
    return call->error ? (ar_origin){NULL, 0} : origin;
}

ar_status ar_check_derivative(const char *function, const char *what, ar_array derivative,
                              ar_role role, ar_array a)
{
    ar_call call = ar_begin(function);
    const ar_node *model = ar_operand(&call, a), *node = ar_operand_as(&call, derivative, role);
    if (node && !ar_have_one_shape(node, model))
        ar_raise(&call, AR_ERR_SHAPE, "a %s of shape %s is given for a value of shape %s", what,
                 AR_SHAPE_OF(node), AR_SHAPE_OF(model));
    else if (node && ar_dtype_is(node->dtype, AR_KIND_COMPLEX) &&
             !ar_dtype_is(model->dtype, AR_KIND_COMPLEX))
        ar_raise(&call, AR_ERR_TYPE, "a %s of %s is given for a value of %s", what,
                 AR_TYPE_OF(node), AR_TYPE_OF(model));
    else if (node && node->device && model->device)
        ar_check_together(&call, "a value and its derivative", model->device, node->device);
    return ar_finish_status(&call);
}

void ar_check_list_given(ar_call *call, int count, const ar_array *arrays)
{
    if (count < 0 || (count && !arrays))
        ar_raise(call, AR_ERR_ARGUMENT, "a list of %d arrays is null or negative", count);
}

ar_status ar_hold_inputs(const char *function, const char *name, int count, const ar_array *inputs,
                         bool dense, ar_array *held)
{
    for (int i = 0; i < count; i++) {
        ar_call call = ar_begin(function);
        held[i] = ar_finish(
            &call, (dense ? ar_dense_as : ar_lookup_as)(&call, inputs[i], (ar_role){name, i}));
        AR_TRY(ar_check(held[i]));
    }
    return AR_OK;
}

ar_status ar_out_of_memory(void)
{
    return ar_check(AR_NO_MEMORY_HANDLE);
}

ar_status ar_deliver(ar_scope scope, ar_status status, int count, ar_array *results)
{
    ar_scope_end_keeping(scope, status == AR_OK ? count : 0, results);
    for (int i = 0; status != AR_OK && results && i < count; i++)
        results[i] = ar_fail(status, "%s", ar_last_error());
    return status;
}

static bool check_variable(ar_call *call, const ar_recording *tape, ar_array a, const ar_node *node)
{
    if (!tape || !ar_lookup_in_place(call, a))
        return false;
    if (!ar_dtype_is(node->dtype, AR_KINDS_INEXACT))
        return ar_raise(call, AR_ERR_TYPE,
                        "only floats and complex numbers have derivatives, not %s",
                        AR_TYPE_OF(node));
    if (tape->state == AR_TAPE_STOPPED)
        return ar_raise(call, AR_ERR_ARGUMENT, "the tape has stopped");
    return !ar_origin_on(ar_handle_find(a)->marks, tape).entry ||
           ar_raise(call, AR_ERR_ARGUMENT, "the tape watches that array already");
}

/* It stays watched by the other tapes. */
static ar_array variable(const char *function, ar_tape tape, ar_array a, ar_array tangent)
{
    ar_array result = ar_unwatched(function, a, AR_ROLE("a"), false);
    ar_call call = ar_begin(function);
    const ar_node *node = ar_lookup_in_place(&call, result);
    ar_recording *found =
        ar_find_tape(&call, tape, tangent.bits ? AR_TAPE_FORWARD : AR_TAPE_REVERSE);
    ar_entry *entry = check_variable(&call, found, a, node)
                          ? ar_add_entry(&call, found, &(ar_operation){.output_count = 1}, NULL)
                          : NULL;
    if (entry) {
        ar_handle_copy_marks(result, a);
        if (!ar_add_mark(&ar_handle_find(result)->marks, (ar_origin){entry, 0}))
            call.error = ar_no_memory_node;
        ar_release_entry(entry);
    }
    ar_status status = ar_finish_status(&call);
    if (status == AR_OK && entry && tangent.bits)
        status = ar_assign(&entry->values[0].derivative, tangent);
    return status == AR_OK ? result : ar_fail(status, "%s", ar_last_error());
}

ar_array ar_watch(ar_tape tape, ar_array a)
{
    ar_scope scope = ar_scope_begin();
    return ar_scope_end(scope, variable(__func__, tape, a, AR_NONE));
}

ar_array ar_watch_along(ar_tape tape, ar_array a, ar_array tangent)
{
    ar_scope scope = ar_scope_begin();
    ar_status status = ar_check_derivative(__func__, "tangent", tangent, AR_ROLE("tangent"), a);
    ar_array result = AR_NONE;
    if (status == AR_OK)
        result = variable(__func__, tape, a, ar_fitted(tangent, ar_zeros_like(a), false));
    ar_deliver(scope, status, 1, &result);
    return result;
}

ar_array ar_tangent(ar_tape tape, ar_array y)
{
    ar_call call = ar_begin(__func__);
    ar_origin origin =
        ar_origin_of(&call, ar_find_tape(&call, tape, AR_TAPE_FORWARD), y, AR_ROLE("y"));
    if (call.error)
        return ar_finish(&call, NULL);
    ar_array tangent = origin.entry ? ar_value_at(origin)->derivative : AR_NONE;
    ar_end(&call);
    return tangent.bits ? ar_positive(tangent) : ar_zeros_like(y);
}
