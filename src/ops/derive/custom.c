/* A user's own rule. */
#include "base/options.h"
#include "ops/core/options.h"
#include "ops/derive/derive.h"

#include <stdlib.h>

#define NAME "ar_attach_rule"

/* The user's callback is given zeros in full, and must give whole shapes. */
static void call_back(const ar_operation *op, bool backward, const ar_array *given,
                      ar_array *results)
{
    const ar_custom_rule *rule = op->data;
    int given_count = backward ? op->output_count : op->input_count;
    ar_array *whole = calloc((size_t)given_count + 1, sizeof *whole);
    if (!whole) {
        results[0] = AR_NO_MEMORY_HANDLE;
        return;
    }
    for (int i = 0; i < given_count; i++)
        whole[i] = ar_or_zeros(given[i], (backward ? op->outputs : op->inputs)[i]);
    (backward ? rule->backward : rule->forward)(rule->context, op->inputs, op->outputs, whole,
                                                results);
    free(whole);
    for (int i = 0; i < op->input_count + op->output_count - given_count; i++) {
        ar_status status = results[i].bits
                               ? ar_check_derivative(NAME, backward ? "cotangent" : "tangent",
                                                     results[i], (ar_role){"results", i},
                                                     (backward ? op->inputs : op->outputs)[i])
                               : AR_OK;
        if (status != AR_OK)
            results[i] = ar_fail(status, "%s", ar_last_error());
    }
}

static void forward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    call_back(op, false, given, results);
}

static void backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    call_back(op, true, given, results);
}

static const ar_rule *rule_for(const ar_custom_rule *own)
{
    static const ar_rule rules[2][3] = {{{forward, NULL, .needs = AR_NEEDS_EVERYTHING},
                                         {NULL, backward, .needs = AR_NEEDS_EVERYTHING},
                                         {forward, backward, .needs = AR_NEEDS_EVERYTHING}},
                                        {{forward, NULL, .needs = {0}},
                                         {NULL, backward, .needs = {0}},
                                         {forward, backward, .needs = {0}}}};
    return &rules[own->ignores_values][!own->backward ? 0 : !own->forward ? 1 : 2];
}

static ar_status attach(ar_operation op, ar_lease *lease, ar_array *results)
{
    ar_array *inputs = calloc((size_t)op.input_count + 1, sizeof *inputs);
    ar_status status = inputs && lease
                           ? ar_hold_inputs(NAME, "inputs", op.input_count, op.inputs, true, inputs)
                           : ar_out_of_memory();
    for (int i = 0; status == AR_OK && i < op.output_count; i++)
        status = ar_check(results[i] =
                              ar_unwatched(NAME, op.outputs[i], (ar_role){"outputs", i}, false));
    op.inputs = inputs;
    op.outputs = results;
    if (status == AR_OK && op.output_count)
        status = ar_record_operation(op, lease);
    free(inputs);
    return status;
}

ar_status ar_attach_rule(int input_count, const ar_array *inputs, int output_count,
                         const ar_array *outputs, const ar_custom_rule *rule, ar_array *results)
{
    ar_custom_rule own = {0};
    ar_scope scope = ar_scope_begin();
    ar_call call = ar_begin(__func__);
    ar_options_verdict reserved = ar_read_options(&call, &own, sizeof own, rule)
                                      ? ar_check_unknown_options(own.reserved, sizeof own.reserved)
                                      : (ar_options_verdict){.status = AR_OK};
    if (reserved.status != AR_OK)
        ar_raise(&call, reserved.status, "%s", reserved.reason);
    if (!own.forward && !own.backward)
        ar_raise(&call, AR_ERR_ARGUMENT, "the rule has neither `backward` nor `forward`");
    ar_check_list_given(&call, input_count, inputs);
    ar_check_list_given(&call, output_count, outputs);
    ar_check_list_given(&call, output_count, results);
    ar_status status = ar_finish_status(&call);
    ar_lease *lease = ar_new_lease(own.release, own.context);
    if (status == AR_OK)
        status = attach((ar_operation){rule_for(&own), 0, &own, sizeof own, input_count,
                                       output_count, inputs, outputs, NULL},
                        lease, results);
    status = ar_deliver(scope, status, output_count, results);
    ar_end_lease(lease);
    return status;
}
