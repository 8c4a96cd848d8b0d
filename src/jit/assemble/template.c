/* Runs a call's template, with buffers for its inputs, outputs and scratch. */
#include "jit/ir/template.h"

#include "base/util.h"
#include "jit/assemble/assembler.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ar_builder builder;
    ar_assembler *state;
    const ar_opaque_attributes *opaque;
    int operands[AR_MAX_OPERANDS], array_count;
    int nodes[AR_MAX_OPERANDS]; /* of the inputs; -1 for an empty one */
    int inputs[AR_MAX_OPERANDS], outputs[AR_MAX_OPERANDS];
    int *scratch;
    int scratch_count, scratch_capacity;
    bool failed;
} expansion;

static int keep_as_scratch(expansion *call, int slot)
{
    call->failed = call->failed || slot < 0 ||
                   !AR_RESERVE(call->scratch, call->scratch_capacity, call->scratch_count + 1);
    if (call->failed)
        return 0;
    ar_fill_slot(call->state, slot, -1, call->state->plan->step_count);
    return call->scratch[call->scratch_count++] = slot;
}

int ar_scratch(ar_builder *builder, size_t bytes)
{
    expansion *call = (expansion *)builder;
    return keep_as_scratch(call, ar_take_slot(call->state, bytes ? bytes : 1, false));
}

static void list_scalars(const expansion *call, ar_step *step)
{
    const ar_graph *graph = call->state->planner->graph;
    for (int i = 0; i < call->opaque->scalar_count; i++) {
        int node = call->operands[call->array_count + i];
        for (int part = 0; part < ar_dtype_parts(graph->nodes[node].dtype); part++)
            step->scalars[step->scalar_count++] = (ar_scalar_use){node, part};
    }
}

static bool watch_accesses(ar_step *step, const ar_pass *pass)
{
    size_t label_bytes = 0;
    for (int i = 0; i < pass->buffer_count; i++)
        label_bytes += strlen(pass->labels + label_bytes) + 1;
    step->lengths = ar_copy_of(pass->lengths, (size_t)pass->buffer_count * sizeof *pass->lengths);
    step->labels = ar_copy_of(pass->labels, label_bytes);
    step->buffers[step->buffer_count++] = AR_SLOT_WATCH;
    return step->lengths && step->labels;
}

static bool describe_pass(const expansion *call, const ar_pass *pass, ar_step *step)
{
    step->name = pass->name;
    step->groups = pass->groups;
    step->group_size = pass->group_size;
    step->read_count = pass->read_count;
    step->buffer_count = pass->buffer_count;
    /* The last is for a routine's work area, or for the watch. */
    step->buffers = calloc((size_t)pass->buffer_count + 1, sizeof *step->buffers);
    step->scalars = calloc(2 * (size_t)call->opaque->scalar_count + 1, sizeof *step->scalars);
    if (!step->buffers || !step->scalars)
        return false;
    memcpy(step->buffers, pass->buffers, (size_t)pass->buffer_count * sizeof *step->buffers);
    if (pass->with_scalars)
        list_scalars(call, step);
    size_t first = 8 * (size_t)step->scalar_count;
    step->argument_bytes = first + pass->argument_bytes;
    step->arguments = calloc(1, step->argument_bytes + 1);
    if (step->arguments && pass->argument_bytes)
        memcpy((char *)step->arguments + first, pass->arguments, pass->argument_bytes);
    return step->arguments && (!pass->lengths || watch_accesses(step, pass));
}

static ar_step *add_pass(expansion *call, const ar_pass *pass)
{
    ar_step *step = call->failed ? NULL : ar_new_step(call->state->plan);
    call->failed = !step || !describe_pass(call, pass, step);
    return call->failed ? NULL : step;
}

void ar_add_source(ar_builder *builder, ar_text *source, const ar_pass *pass)
{
    expansion *call = (expansion *)builder;
    char *text = ar_text_finish(source);
    call->failed |= !text;
    ar_step *step = add_pass(call, pass);
    if (step)
        step->source = text;
    else
        free(text);
}

void ar_add_routine(ar_builder *builder, const char *routine, const void *problem, size_t bytes,
                    const ar_pass *pass)
{
    expansion *call = (expansion *)builder;
    ar_step *step = add_pass(call, pass);
    if (step)
        step->routine = calloc(1, sizeof *step->routine + bytes);
    call->failed = !step || !step->routine;
    if (call->failed)
        return;
    ar_copy_string(step->routine->name, sizeof step->routine->name, routine);
    step->routine->bytes = bytes;
    if (bytes)
        memcpy(step->routine->problem, problem, bytes);
}

static void bind_inputs(expansion *call)
{
    const ar_graph *graph = call->state->planner->graph;
    for (int i = 0; i < call->opaque->input_count; i++) {
        bool present = !ar_input_is_empty(call->opaque, i);
        call->nodes[i] =
            present ? ar_through_reshapes(graph, call->operands[call->array_count++]) : -1;
        call->inputs[i] =
            present ? call->state->lifetimes[call->nodes[i]].slot : ar_scratch(&call->builder, 0);
    }
}

/* Whether the call is the last to need an input, and reads it under no other name. */
static bool can_update_in_place(const expansion *call, int input, int draft)
{
    for (int i = 0; i < call->opaque->input_count; i++)
        if (i != input && call->nodes[i] == call->nodes[input])
            return false;
    return call->state->lifetimes[call->nodes[input]].last_use == draft;
}

/* `node` is -1 if nothing refers to the output. */
static int bind_output(expansion *call, const ar_opaque_output *output, int node, int draft)
{
    ar_assembler *state = call->state;
    int input = output->bytes ? (int)output->updates - 1 : -1, slot;
    bool in_place = input >= 0 && can_update_in_place(call, input, draft);
    if (in_place) {
        state->lifetimes[call->nodes[input]].last_use = AR_FOREVER; /* so that it is not freed */
        slot = call->inputs[input];
    } else {
        slot = ar_take_slot(state, (size_t)ar_max64(output->bytes, 1),
                            node >= 0 && state->lifetimes[node].last_use == AR_FOREVER);
    }
    if (node < 0 || slot < 0)
        slot = keep_as_scratch(call, slot);
    else
        ar_fill_slot(state, slot, node, state->plan->step_count);
    if (input < 0 || in_place)
        return slot;
    state->plan->work +=
        2.0 * AR_ACCESS_COST * (double)state->planner->facts[call->nodes[input]].size;
    ar_add_routine(&call->builder, AR_ROUTINE_COPY, NULL, 0,
                   &(ar_pass){{"copy"},
                              AR_BUFFERS(call->inputs[input], slot),
                              .read_count = 1,
                              .arguments = &output->bytes,
                              .argument_bytes = sizeof output->bytes});
    return slot;
}

static bool release_buffers(expansion *call, const int *results, int draft)
{
    bool done = !call->failed;
    for (int i = 0; done && i < call->scratch_count; i++)
        done = ar_give_slot(call->state, call->scratch[i]);
    for (int i = 0; done && i < call->opaque->input_count; i++)
        done = call->nodes[i] < 0 || ar_retire(call->state, call->nodes[i], draft);
    for (int i = 0; done && i < call->opaque->output_count; i++)
        done = results[i] < 0 || ar_retire(call->state, results[i], draft);
    free(call->scratch);
    return done;
}

bool ar_add_opaque(ar_assembler *state, const ar_draft *draft)
{
    const ar_planner *planner = state->planner;
    const ar_opaque_attributes *opaque =
        &ar_graph_attributes(planner->graph, draft->opaque)->opaque;
    expansion call = {.state = state, .opaque = opaque};
    call.builder = (ar_builder){planner->target, planner->checked, call.inputs, call.outputs};
    int results[AR_MAX_OPERANDS];
    memset(results, -1, sizeof results);
    for (int n = planner->facts[draft->opaque].sibling; n >= 0; n = planner->facts[n].sibling)
        results[ar_graph_attributes(planner->graph, n)->result.output] = n;
    ar_list_operands(planner->graph, draft->opaque, call.operands);
    state->plan->work += opaque->work;
    bind_inputs(&call);
    for (int i = 0; i < opaque->output_count; i++)
        call.outputs[i] = bind_output(&call, &opaque->outputs[i], results[i], draft->number);
    if (!call.failed)
        opaque->how->build(&call.builder, ar_opaque_problem(opaque));
    return release_buffers(&call, results, draft->number);
}
