/* Putting an operation on the tapes, from the outermost in. */
#include "base/util.h"
#include "ops/derive/derive.h"

#include <stdlib.h>
#include <string.h>

static uint64_t now = 1;

uint64_t ar_tape_clock(void)
{
    ar_lock_graph();
    uint64_t time = now;
    ar_unlock_graph();
    return time;
}

static ar_origin origin_on(const ar_recording *tape, ar_array a)
{
    const ar_handle *handle = ar_handle_find(a);
    return ar_origin_on(handle ? handle->marks : NULL, tape);
}

/* Outputs have no mark of this tape yet, so an entry never holds itself. */
static void keep_value(ar_call *call, ar_taped_value *place, ar_array a, bool needed)
{
    ar_node *node = a.bits ? ar_lookup_in_place(call, a) : NULL;
    if (node && (needed || node->op == AR_NODE_WEAK)) {
        place->saved = ar_handle_new(node, false, call->name);
        ar_handle_copy_marks(place->saved, a);
        if (!place->saved.bits)
            call->error = ar_no_memory_node;
    } else if (node) {
        place->blank = ar_fill_int(call, node->device, 0, node->dtype, node->rank, node->dims);
        if (place->blank)
            place->blank->refs++;
    }
}

static void keep_operation(ar_call *call, ar_entry *entry, const ar_operation *op)
{
    int needs = 0;
    for (int i = 0; i < op->input_count; i++) {
        ar_origin origin = entry->values[i].origin = origin_on(entry->tape, op->inputs[i]);
        if (origin.entry)
            origin.entry->refs++;
        needs |= origin.entry || !op->watched ? op->rule->needs[ar_min64(i, 3)] : 0;
    }
    for (int i = 0; i < op->input_count; i++)
        keep_value(call, &entry->values[i], op->inputs[i], needs >> ar_min64(i, 3) & 1);
    for (int i = 0; i < op->output_count; i++)
        keep_value(call, &entry->values[op->input_count + i], op->outputs[i], needs & AR_NEEDS_Y);
    if (op->data_bytes)
        memcpy(entry->values + op->input_count + op->output_count, op->data, op->data_bytes);
}

ar_entry *ar_add_entry(ar_call *call, ar_recording *tape, const ar_operation *op, ar_lease *lease)
{
    ar_operation kept = tape->is_forward ? (ar_operation){.output_count = op->output_count} : *op;
    lease = kept.rule ? lease : NULL;
    size_t values = (size_t)kept.input_count + (size_t)kept.output_count;
    ar_entry *entry =
        !lease || AR_RESERVE(tape->spent, tape->spent_capacity, (int64_t)tape->lease_count + 1)
            ? calloc(1, sizeof *entry + values * sizeof *entry->values + kept.data_bytes)
            : NULL;
    if (!entry) {
        call->error = ar_no_memory_node;
        return NULL;
    }
    *entry = (ar_entry){.refs = 1,
                        .tape = tape,
                        .older = tape->newest,
                        .rule = kept.rule,
                        .op = kept.op,
                        .input_count = kept.input_count,
                        .output_count = kept.output_count,
                        .data_bytes = kept.data_bytes,
                        .lease = lease,
                        .time = now++};
    if (lease) {
        lease->refs++;
        tape->lease_count++;
    }
    if (tape->newest)
        tape->newest->newer = entry;
    tape->newest = entry;
    if (kept.rule)
        keep_operation(call, entry, &kept);
    if (!call->error)
        return entry;
    ar_release_entry(entry);
    return NULL;
}

static void set_states(ar_recording *from, const ar_recording *end, ar_tape_state state)
{
    ar_lock_graph();
    for (; from != end; from = from->outer)
        from->state = state;
    ar_unlock_graph();
}

/* Only the tapes around this one follow its tangents. `tangents` has room for the outputs' too. */
static ar_status push_forward(ar_entry *entry, const ar_operation *op, ar_array *tangents)
{
    ar_recording *innermost = ar_innermost_tape, *outer = entry->tape->outer;
    set_states(innermost, outer, AR_TAPE_PAUSED);
    ar_innermost_tape = outer;
    ar_scope scope = ar_scope_begin();
    ar_array *results = tangents + op->input_count;
    ar_status status = ar_differentiate(op, false, tangents, results);
    for (int i = 0; status == AR_OK && i < op->output_count; i++)
        if (op->outputs[i].bits)
            status =
                ar_assign(&entry->values[i].derivative, ar_or_zeros(results[i], op->outputs[i]));
    ar_scope_end_keeping(scope, 0, NULL);
    ar_innermost_tape = innermost;
    set_states(innermost, outer, AR_TAPE_RECORDS);
    return status;
}

static ar_status mark_outputs(ar_entry *entry, const ar_operation *op, ar_status status)
{
    bool marked = true;
    ar_call call = ar_begin(__func__);
    for (int i = 0; status == AR_OK && i < op->output_count; i++) {
        ar_handle *handle = ar_handle_find(op->outputs[i]);
        if (handle && ar_dtype_is(handle->node->dtype, AR_KINDS_INEXACT))
            marked &= ar_add_mark(&handle->marks, (ar_origin){entry, i});
    }
    ar_release_entry(entry);
    ar_end(&call);
    return marked ? status : ar_out_of_memory();
}

typedef struct {
    ar_operation op;
    ar_lease *lease;
    ar_array *tangents;
    bool *watched;
} request;

static ar_status record_on(ar_recording *tape, const request *asked)
{
    if (!tape)
        return AR_OK;
    AR_TRY(record_on(tape->outer, asked));
    const ar_operation *op = &asked->op;
    memset(asked->tangents + op->input_count, 0, (size_t)op->output_count * sizeof(ar_array));
    ar_call call = ar_begin(__func__);
    bool any = false;
    for (int i = 0; i < op->input_count; i++) {
        ar_origin origin = origin_on(tape, op->inputs[i]);
        asked->tangents[i] = origin.entry ? ar_value_at(origin)->derivative : AR_NONE;
        any |= asked->watched[i] = origin.entry;
    }
    ar_entry *entry = any ? ar_add_entry(&call, tape, op, asked->lease) : NULL;
    ar_status status = ar_finish_status(&call);
    if (!entry)
        return status;
    return mark_outputs(entry, op,
                        tape->is_forward ? push_forward(entry, op, asked->tangents) : AR_OK);
}

ar_status ar_record_operation(ar_operation op, ar_lease *lease)
{
    size_t values = (size_t)op.input_count + (size_t)op.output_count;
    ar_array *tangents = calloc(values + 1, sizeof *tangents + sizeof(bool));
    if (!tangents)
        return ar_out_of_memory();
    bool *watched = (bool *)(tangents + values);
    op.watched = watched;
    ar_status status = record_on(ar_innermost_tape, &(request){op, lease, tangents, watched});
    free(tangents);
    return status;
}
