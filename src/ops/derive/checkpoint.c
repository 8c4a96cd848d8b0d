/* Checkpoints. A stage is recorded like any other work, and its results are then moved to one entry
 * that keeps only its inputs, so that the entries in between go. On the way back it is recorded
 * again, at the end of the same tape. Cotangents thus reach whatever watched arrays it uses.
 *
 * After the stage's own inputs the entry has a checksum of each result, which may be AR_NONE. So
 * its rule always has a place for an error. */
#include "base/util.h"
#include "ops/core/options.h"
#include "ops/derive/derive.h"

#include <stdlib.h>
#include <string.h>

/* Some steps of a stage. With more than one, it has as many results as inputs. */
typedef struct {
    const char *name; /* of the public function */
    ar_stage stage;
    int64_t first, count;
    uint64_t began, ended; /* its first call */
    /* Of the entry that has this as its data. */
    ar_recording *tape;
    ar_reads *reads;
} segment;

/* Fills in op->output_count arrays, in the caller's scope. */
static ar_status run_steps(const segment *run, const ar_operation *op, ar_array *results)
{
    size_t bytes = (size_t)op->output_count * sizeof *results;
    ar_array *state = malloc(bytes + 1);
    ar_status status = state ? AR_OK : ar_out_of_memory();
    ar_scope scope = ar_scope_begin();
    for (int64_t i = 0; state && status == AR_OK && i < run->count; i++) {
        memset(state, 0, bytes);
        run->stage.function(run->stage.context, run->first + i, i ? results : op->inputs, state);
        ar_call call = ar_begin(run->name);
        for (int k = 0; k < op->output_count; k++)
            ar_operand_as(&call, results[k] = state[k], (ar_role){"results", k});
        if ((status = ar_finish_status(&call)) == AR_OK)
            status = ar_scope_sweep(scope, op->output_count, results);
    }
    free(state);
    return ar_deliver(scope, status, op->output_count, results);
}

static ar_status check_reads(const segment *run, uint64_t again, const ar_operation *op)
{
    ar_call call = ar_begin(run->name);
    ar_reads *reads =
        ar_list_reads(&call, run->tape, (ar_stage_times){run->began, run->ended, again},
                      op->output_count, op->outputs);
    if (reads && !ar_are_same_reads(run->reads, reads))
        ar_raise(&call, AR_ERR_ARGUMENT,
                 "the function used other watched values when it was called again on the way back; "
                 "something that it reads has been replaced, so pass that to it as an array");
    ar_free_reads(reads);
    return ar_finish_status(&call);
}

static ar_status run_again(const segment *run, const ar_operation *op, const ar_array *cotangents,
                           ar_array *outputs)
{
    ar_lock_graph();
    ar_start_recording(run->tape);
    ar_unlock_graph();
    ar_scope scope = ar_scope_begin();
    ar_operation again = *op;
    again.input_count -= op->output_count;
    again.outputs = outputs;
    uint64_t time = ar_tape_clock();
    ar_status status = run_steps(run, &again, outputs);
    if (status == AR_OK)
        status = ar_check_repetition(run->name, &again, op->inputs + again.input_count);
    if (status == AR_OK)
        status = check_reads(run, time, &again);
    if (status == AR_OK)
        status = ar_add_cotangents(run->name, run->tape,
                                   &(ar_question){.output_count = op->output_count,
                                                  .outputs = outputs,
                                                  .cotangents = cotangents});
    ar_scope_end_keeping(scope, 0, NULL);
    ar_lock_graph();
    for (; ar_innermost_tape != run->tape->outer; ar_innermost_tape = ar_innermost_tape->outer)
        ar_innermost_tape->state = AR_TAPE_STOPPED;
    ar_unlock_graph();
    return status;
}

static void backward(const ar_operation *op, const ar_array *given, ar_array *results)
{
    const segment *run = op->data;
    ar_array *outputs = calloc((size_t)op->output_count, sizeof *outputs);
    ar_lock_graph();
    ar_entry *last = run->tape->newest;
    last->refs++;
    ar_unlock_graph();
    ar_status status = outputs ? run_again(run, op, given, outputs) : ar_out_of_memory();
    free(outputs);
    status = ar_pull_back(run->tape, last, false, status);
    ar_call call = ar_begin(run->name);
    ar_release_entry(last);
    ar_end(&call);
    if (status != AR_OK)
        results[0] = ar_fail(status, "%s", ar_last_error());
}

#define INPUTS (AR_NEEDS_ALL - AR_NEEDS_Y)
static const ar_rule checkpoint_rule = {.backward = backward,
                                        .needs = {INPUTS, INPUTS, INPUTS, INPUTS}};

static ar_entry *add_entry(ar_call *call, segment *run, const ar_operation *op,
                           const ar_array *computed, ar_lease *lease)
{
    run->reads =
        ar_list_reads(call, run->tape, (ar_stage_times){run->began, run->ended, run->began},
                      op->output_count, computed);
    ar_entry *entry = run->reads ? ar_add_entry(call, run->tape, op, lease) : NULL;
    if (entry)
        entry->reads = run->reads;
    else
        ar_free_reads(run->reads);
    return entry;
}

/* Marks the outputs where a tape watches what the stage computed. Tangents stay as they are. */
static void move_marks(ar_call *call, segment *run, const ar_operation *op,
                       const ar_array *computed, ar_lease *lease)
{
    ar_entry *entry = NULL;
    for (int i = 0; i < op->output_count && ar_lookup_in_place(call, computed[i]); i++) {
        ar_origin origin = ar_origin_on(ar_handle_find(computed[i])->marks, run->tape);
        if (origin.entry && !run->tape->is_forward)
            origin =
                (ar_origin){entry = entry ? entry : add_entry(call, run, op, computed, lease), i};
        if (origin.entry && !ar_add_mark(&ar_handle_find(op->outputs[i])->marks, origin))
            call->error = ar_no_memory_node;
    }
    if (entry)
        ar_release_entry(entry);
}

/* `arrays` has room for the entry's inputs and for its outputs. */
static ar_status checkpoint_in(segment run, ar_operation op, ar_lease *lease, ar_array *arrays,
                               ar_array *results)
{
    ar_array *checksums = arrays + op.input_count, *computed = checksums + op.output_count;
    AR_TRY(ar_hold_inputs(run.name, "inputs", op.input_count, op.inputs, false, arrays));
    op.inputs = arrays;
    run.began = run.began ? run.began : ar_tape_clock();
    AR_TRY(run_steps(&run, &op, computed));
    run.ended = ar_tape_clock();
    AR_TRY(ar_hold_inputs(run.name, "results", op.output_count, computed, true, computed));
    for (int i = 0; i < op.output_count; i++)
        AR_TRY(ar_check(results[i] =
                            ar_unwatched(run.name, computed[i], (ar_role){"results", i}, false)));
    for (int i = 0; ar_innermost_tape && i < op.output_count; i++)
        checksums[i] = ar_checksum(results[i]);
    op = (ar_operation){
        &checkpoint_rule, 0,      &run,    sizeof run, op.input_count + op.output_count,
        op.output_count,  arrays, results, NULL};
    ar_call call = ar_begin(run.name);
    for (run.tape = ar_innermost_tape; run.tape; run.tape = run.tape->outer)
        move_marks(&call, &run, &op, computed, lease);
    return ar_finish_status(&call);
}

static ar_status checkpoint(const segment *run, ar_operation op, ar_lease *lease, ar_array *results)
{
    ar_array *arrays =
        calloc((size_t)op.input_count + 2 * (size_t)op.output_count + 1, sizeof *arrays);
    ar_scope scope = ar_scope_begin();
    ar_status status =
        arrays && lease ? checkpoint_in(*run, op, lease, arrays, results) : ar_out_of_memory();
    free(arrays);
    return ar_deliver(scope, status, op.output_count, results);
}

static ar_status read_stage(segment *run, const ar_stage *stage, const ar_operation *op)
{
    ar_call call = ar_begin(run->name);
    if (ar_read_options(&call, &run->stage, sizeof run->stage, stage) && !run->stage.function)
        ar_raise(&call, AR_ERR_ARGUMENT, "the stage has no function");
    if (run->count < 0)
        ar_raise(&call, AR_ERR_ARGUMENT, "the number of steps is negative");
    ar_check_list_given(&call, op->input_count, op->inputs);
    ar_check_list_given(&call, op->output_count, op->outputs);
    return ar_finish_status(&call);
}

ar_status ar_checkpoint(int input_count, const ar_array *inputs, const ar_stage *stage,
                        int output_count, ar_array *results)
{
    segment run = {.name = __func__, .count = 1};
    ar_operation op = {.input_count = input_count,
                       .output_count = output_count,
                       .inputs = inputs,
                       .outputs = results};
    ar_scope scope = ar_scope_begin();
    ar_status status = read_stage(&run, stage, &op);
    ar_lease *lease = ar_new_lease(run.stage.release, run.stage.context);
    run.began = run.stage.began;
    if (status == AR_OK)
        status = checkpoint(&run, op, lease, results);
    status = ar_deliver(scope, status, output_count, results);
    ar_end_lease(lease);
    return status;
}

/* Each state that a tape keeps is evaluated, or it would keep the steps before it in the graph. */
ar_status ar_checkpoint_loop(int count, const ar_array *state, int64_t steps, const ar_stage *stage,
                             ar_array *results)
{
    segment run = {.name = __func__, .count = steps};
    ar_operation op = {
        .input_count = count, .output_count = count, .inputs = state, .outputs = results};
    ar_scope scope = ar_scope_begin();
    ar_status status = read_stage(&run, stage, &op);
    ar_lease *lease = ar_new_lease(run.stage.release, run.stage.context);
    if (status == AR_OK)
        status = ar_hold_inputs(__func__, "state", count, state, true, results);
    op.inputs = results;
    int64_t length = steps > 0 ? (int64_t)ar_square_root((double)steps) : 0;
    for (; status == AR_OK && run.first < steps; run.first += run.count) {
        run.count = ar_min64(length, steps - run.first);
        if (run.first && ar_innermost_tape)
            status = ar_eval_many(count, results);
        if (status == AR_OK && (status = checkpoint(&run, op, lease, results)) == AR_OK)
            status = ar_scope_sweep(scope, count, results);
    }
    status = ar_deliver(scope, status, count, results);
    ar_end_lease(lease);
    return status;
}
