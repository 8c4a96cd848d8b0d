/* The way back through a reverse tape, from its newest entry to its oldest. */
#include "ops/derive/derive.h"

#include <stdlib.h>

/* The entry's first cotangent holds it, since the later entries that do may be emptied. */
static ar_status add_cotangent(ar_origin origin, ar_array cotangent, bool includes_sum)
{
    ar_array *sum = &ar_value_at(origin)->derivative;
    ar_lock_graph();
    origin.entry->refs += !origin.entry->reached;
    origin.entry->reached = true;
    ar_unlock_graph();
    return ar_assign(sum, includes_sum ? cotangent : ar_plus(*sum, cotangent));
}

/* `arrays` has room for the entry's values, and then for a derivative of each. */
static ar_status run_backward(const ar_entry *entry, ar_array *arrays, bool *watched)
{
    int inputs = entry->input_count, count = inputs + entry->output_count;
    ar_array *results = arrays + count;
    ar_call call = ar_begin(__func__);
    for (int i = 0; i < count; i++) {
        const ar_taped_value *value = &entry->values[i];
        arrays[i] = value->blank ? ar_publish(&call, value->blank) : value->saved;
        results[i] = value->derivative;
        watched[i] = value->origin.entry;
    }
    ar_end(&call);
    bool adds = entry->rule->adds && watched[0];
    if (adds)
        results[0] = ar_value_at(entry->values[0].origin)->derivative;
    ar_operation op = {entry->rule,
                       entry->op,
                       entry->values + count,
                       entry->data_bytes,
                       inputs,
                       entry->output_count,
                       arrays,
                       arrays + inputs,
                       watched};
    AR_TRY(ar_differentiate(&op, true, results + inputs, results));
    for (int i = 0; i < inputs; i++)
        if (results[i].bits)
            AR_TRY(add_cotangent(entry->values[i].origin, results[i], adds && i == 0));
    return AR_OK;
}

static ar_status pull_through(const ar_entry *entry)
{
    size_t count = (size_t)entry->input_count + (size_t)entry->output_count;
    ar_array *arrays = calloc(count, 2 * sizeof *arrays + sizeof(bool));
    if (!arrays)
        return ar_out_of_memory();
    ar_scope scope = ar_scope_begin();
    ar_status status = run_backward(entry, arrays, (bool *)(arrays + 2 * count));
    ar_scope_end_keeping(scope, 0, NULL);
    free(arrays);
    return status;
}

/* Of an entry that is held. */
static void drop_cotangents(ar_entry *entry)
{
    for (int i = 0; i < entry->output_count; i++)
        ar_drop_handle(&ar_value_at((ar_origin){entry, i})->derivative);
    entry->refs -= entry->reached;
    entry->reached = false;
}

/* Holds the entry before a held one, or the newest if that is null, and releases the other. */
static ar_entry *step_back(const ar_recording *tape, ar_entry *entry, const ar_entry *last)
{
    ar_entry *older = entry ? entry->older : tape->newest;
    older = older == last ? NULL : older;
    if (older)
        older->refs++;
    if (entry)
        ar_release_entry(entry);
    return older;
}

/* Variables keep their cotangents. */
ar_status ar_pull_back(ar_recording *tape, const ar_entry *last, bool keep, ar_status status)
{
    ar_call call = ar_begin(__func__);
    for (ar_entry *entry = NULL; (entry = step_back(tape, entry, last));) {
        if (!entry->rule)
            continue;
        if (entry->reached && status == AR_OK) {
            ar_end(&call);
            ar_end_spent_leases(tape);
            status = pull_through(entry);
            call = ar_begin(__func__);
        }
        drop_cotangents(entry);
        if (!keep)
            ar_empty_entry(entry);
    }
    ar_end(&call);
    return status;
}

ar_status ar_add_cotangents(const char *function, const ar_recording *tape,
                            const ar_question *asked)
{
    for (int i = 0; i < asked->output_count; i++) {
        ar_array output = asked->outputs[i], cotangent = asked->cotangents[i];
        if (asked->has_gaps && !output.bits)
            continue;
        ar_call call = ar_begin(function);
        ar_role role = asked->of_scalar ? AR_ROLE("y") : (ar_role){"outputs", i};
        ar_origin origin = ar_origin_of(&call, tape, output, role);
        AR_TRY(ar_finish_status(&call));
        if (cotangent.bits)
            AR_TRY(ar_check_derivative(function, "cotangent", cotangent, (ar_role){"cotangents", i},
                                       output));
        if (cotangent.bits && origin.entry)
            AR_TRY(add_cotangent(origin, ar_fitted(cotangent, output, true), false));
    }
    return AR_OK;
}

/* Null for a gap, or on failure. */
static ar_entry *find_variable(ar_call *call, const ar_recording *tape, const ar_question *asked,
                               int i)
{
    ar_array variable = asked->variables[i];
    if ((asked->has_gaps && !variable.bits) ||
        !ar_lookup_in_place_as(call, variable, (ar_role){"variables", i}))
        return NULL;
    ar_entry *entry = ar_origin_on(ar_handle_find(variable)->marks, tape).entry;
    if (!entry || entry->rule)
        ar_raise(call, AR_ERR_ARGUMENT, "`variables[%d]` is not what ar_watch gave for this tape",
                 i);
    return call->error ? NULL : entry;
}

static ar_status collect(const char *function, const ar_recording *tape, const ar_question *asked,
                         ar_array *gradients)
{
    for (int i = 0; i < asked->count; i++) {
        ar_call call = ar_begin(function);
        const ar_entry *entry = find_variable(&call, tape, asked, i);
        ar_array sum = entry ? entry->values[0].derivative : AR_NONE;
        AR_TRY(ar_finish_status(&call));
        gradients[i] = sum.bits          ? ar_positive(sum)
                       : asked->has_gaps ? AR_NONE
                                         : ar_zeros_like(asked->variables[i]);
        if (gradients[i].bits)
            AR_TRY(ar_check(gradients[i]));
    }
    return AR_OK;
}

static void leave_tape(ar_recording *tape)
{
    ar_end_spent_leases(tape);
    ar_call call = ar_begin(__func__);
    for (ar_entry *entry = NULL; (entry = step_back(tape, entry, NULL));)
        drop_cotangents(entry);
    tape->busy = false;
    ar_end(&call);
}

ar_status ar_find_gradients(const char *function, ar_tape tape, const ar_question *asked,
                            ar_array *gradients)
{
    ar_scope scope = ar_scope_begin();
    ar_call call = ar_begin(function);
    ar_recording *found = ar_find_tape(&call, tape, AR_TAPE_REVERSE);
    if (found) {
        ar_stop_recording(&call, found);
        found->busy = true;
    }
    ar_check_list_given(&call, asked->output_count, asked->outputs);
    ar_check_list_given(&call, asked->output_count, asked->cotangents);
    ar_check_list_given(&call, asked->count, asked->variables);
    ar_check_list_given(&call, asked->count, gradients);
    ar_status status = ar_finish_status(&call);
    if (found && status == AR_OK)
        status = ar_pull_back(found, NULL, asked->keep, ar_add_cotangents(function, found, asked));
    if (status == AR_OK)
        status = collect(function, found, asked, gradients);
    if (found)
        leave_tape(found);
    status = ar_deliver(scope, status, asked->count, gradients);
    if (found && !asked->keep)
        ar_tape_end(tape);
    return status;
}

ar_status ar_vjp(ar_tape tape, int output_count, const ar_array *outputs,
                 const ar_array *cotangents, int count, const ar_array *variables, bool keep,
                 ar_array *gradients)
{
    ar_question asked = {output_count, count, outputs, cotangents, variables, .keep = keep};
    return ar_find_gradients(__func__, tape, &asked, gradients);
}

ar_status ar_grad(ar_tape tape, ar_array y, int count, const ar_array *variables,
                  ar_array *gradients)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_dense(&call, y);
    if (node && node->size != 1)
        ar_raise(&call, AR_ERR_SHAPE, "needs one element, not shape %s; ar_vjp takes any",
                 AR_SHAPE_OF(node));
    ar_array one = ar_finish(
        &call, ar_check_kind(&call, node, AR_KIND_FLOAT)
                   ? ar_fill_int(&call, node->device, 1, node->dtype, node->rank, node->dims)
                   : NULL);
    ar_status status = ar_find_gradients(
        __func__, tape, &(ar_question){1, count, &y, &one, variables, .of_scalar = true},
        gradients);
    ar_release(one);
    return status;
}
