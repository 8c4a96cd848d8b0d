/* Runs an OPAQUE node's template, with buffers for its inputs, outputs and scratch. */
#include "jit/ir/template.h"

#include "base/util.h"
#include "jit/assemble/assembler.h"

#include <stdlib.h>
#include <string.h>

/* The builder comes first, so that what a template is handed leads back to this. */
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

static int keep_as_scratch(expansion *job, int slot)
{
    job->failed = job->failed || slot < 0 ||
                  !AR_RESERVE(job->scratch, job->scratch_capacity, job->scratch_count + 1);
    if (job->failed)
        return 0;
    ar_fill_slot(job->state, slot, -1, job->state->plan->step_count);
    return job->scratch[job->scratch_count++] = slot;
}

int ar_scratch(ar_builder *builder, size_t bytes)
{
    expansion *job = (expansion *)builder;
    return keep_as_scratch(job, ar_take_slot(job->state, bytes ? bytes : 1, false));
}

static void list_scalars(const expansion *job, ar_step *step)
{
    const ar_graph *graph = job->state->planner->graph;
    for (int i = 0; i < job->opaque->scalar_count; i++) {
        int node = job->operands[job->array_count + i];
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

static bool describe_pass(const expansion *job, const ar_pass *pass, ar_step *step)
{
    step->name = pass->name;
    step->groups = pass->groups;
    step->group_size = pass->group_size;
    step->read_count = pass->read_count;
    step->buffer_count = pass->buffer_count;
    /* The last is for a routine's work area, or for the watch. */
    step->buffers = calloc((size_t)pass->buffer_count + 1, sizeof *step->buffers);
    step->scalars = calloc(2 * (size_t)job->opaque->scalar_count + 1, sizeof *step->scalars);
    if (!step->buffers || !step->scalars)
        return false;
    memcpy(step->buffers, pass->buffers, (size_t)pass->buffer_count * sizeof *step->buffers);
    if (pass->with_scalars)
        list_scalars(job, step);
    size_t first = 8 * (size_t)step->scalar_count;
    step->argument_bytes = first + pass->argument_bytes;
    step->arguments = calloc(1, step->argument_bytes + 1);
    if (step->arguments && pass->argument_bytes)
        memcpy((char *)step->arguments + first, pass->arguments, pass->argument_bytes);
    return step->arguments && (!pass->lengths || watch_accesses(step, pass));
}

static ar_step *add_pass(expansion *job, const ar_pass *pass)
{
    ar_step *step = job->failed ? NULL : ar_new_step(job->state->plan);
    job->failed = !step || !describe_pass(job, pass, step);
    return job->failed ? NULL : step;
}

void ar_add_source(ar_builder *builder, ar_text *source, const ar_pass *pass)
{
    expansion *job = (expansion *)builder;
    char *text = ar_text_finish(source);
    job->failed |= !text;
    ar_step *step = add_pass(job, pass);
    if (step)
        step->source = text;
    else
        free(text);
}

void ar_add_routine(ar_builder *builder, const char *routine, const void *problem, size_t bytes,
                    const ar_pass *pass)
{
    expansion *job = (expansion *)builder;
    ar_step *step = add_pass(job, pass);
    if (step)
        step->routine = calloc(1, sizeof *step->routine + bytes);
    job->failed = !step || !step->routine;
    if (job->failed)
        return;
    ar_copy_string(step->routine->name, sizeof step->routine->name, routine);
    step->routine->bytes = bytes;
    if (bytes)
        memcpy(step->routine->problem, problem, bytes);
}

bool ar_add_copying(ar_assembler *state, int node, int slot)
{
    static const ar_opaque_attributes no_scalars;
    expansion job = {.state = state, .opaque = &no_scalars};
    int64_t bytes = (int64_t)ar_node_bytes(state->planner, node);
    state->plan->work += 2.0 * AR_ACCESS_COST * (double)state->planner->facts[node].size;
    ar_add_routine(&job.builder, AR_ROUTINE_COPY, NULL, 0,
                   &(ar_pass){{"copy"},
                              AR_BUFFERS(state->lifetimes[node].slot, slot),
                              .read_count = 1,
                              .arguments = &bytes,
                              .argument_bytes = sizeof bytes});
    return !job.failed;
}

static void bind_inputs(expansion *job)
{
    const ar_graph *graph = job->state->planner->graph;
    for (int i = 0; i < job->opaque->input_count; i++) {
        bool present = !ar_input_is_empty(job->opaque, i);
        job->nodes[i] =
            present ? ar_through_reshapes(graph, job->operands[job->array_count++]) : -1;
        job->inputs[i] =
            present ? job->state->lifetimes[job->nodes[i]].slot : ar_scratch(&job->builder, 0);
    }
}

/* Whether the node is the last to need an input, and reads it under no other name. */
static bool can_update_in_place(const expansion *job, int input, int draft)
{
    for (int i = 0; i < job->opaque->input_count; i++)
        if (i != input && job->nodes[i] == job->nodes[input])
            return false;
    return job->state->lifetimes[job->nodes[input]].last_use == draft;
}

/* `node` is -1 if nothing refers to the output. */
static int bind_output(expansion *job, const ar_opaque_output *output, int node, int draft)
{
    ar_assembler *state = job->state;
    int input = output->bytes ? (int)output->updates - 1 : -1, slot;
    bool in_place = input >= 0 && can_update_in_place(job, input, draft);
    if (in_place) {
        state->lifetimes[job->nodes[input]].last_use = AR_FOREVER; /* so that it is not freed */
        slot = job->inputs[input];
    } else {
        slot = ar_take_slot(state, (size_t)ar_max64(output->bytes, 1),
                            node >= 0 && state->lifetimes[node].last_use == AR_FOREVER);
    }
    if (node < 0 || slot < 0)
        slot = keep_as_scratch(job, slot);
    else
        ar_fill_slot(state, slot, node, state->plan->step_count);
    job->failed |= input >= 0 && !in_place && !ar_add_copying(state, job->nodes[input], slot);
    return slot;
}

static bool release_buffers(expansion *job, const int *results, int draft)
{
    bool done = !job->failed;
    for (int i = 0; done && i < job->scratch_count; i++)
        done = ar_give_slot(job->state, job->scratch[i]);
    for (int i = 0; done && i < job->opaque->input_count; i++)
        done = job->nodes[i] < 0 || ar_retire(job->state, job->nodes[i], draft);
    for (int i = 0; done && i < job->opaque->output_count; i++)
        done = results[i] < 0 || ar_retire(job->state, results[i], draft);
    free(job->scratch);
    return done;
}

bool ar_add_opaque(ar_assembler *state, const ar_draft *draft)
{
    const ar_planner *planner = state->planner;
    const ar_opaque_attributes *opaque =
        &ar_graph_attributes(planner->graph, draft->opaque)->opaque;
    expansion job = {.state = state, .opaque = opaque};
    job.builder = (ar_builder){planner->target, planner->checked, job.inputs, job.outputs};
    int results[AR_MAX_OPERANDS];
    memset(results, -1, sizeof results);
    for (int n = planner->facts[draft->opaque].next_result; n >= 0;
         n = planner->facts[n].next_result)
        results[ar_graph_attributes(planner->graph, n)->result.output] = n;
    ar_list_operands(planner->graph, draft->opaque, job.operands);
    state->plan->work += opaque->work;
    bind_inputs(&job);
    for (int i = 0; i < opaque->output_count; i++)
        job.outputs[i] = bind_output(&job, &opaque->outputs[i], results[i], draft->number);
    if (!job.failed)
        opaque->how->build(&job.builder, ar_opaque_problem(opaque));
    return release_buffers(&job, results, draft->number);
}
