/* Runs the planner's passes, makes the steps, and gives each stored value a buffer. A buffer whose
 * value is dead is used again, in place where a kernel reads each element just before writing it.
 */
#include "base/util.h"
#include "jit/layout.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FOREVER INT_MAX
/* How far back to look for a free buffer, which keeps planning linear. */
#define REUSE_WINDOW 64

typedef struct {
    int slot;     /* -1 before it has one */
    int last_use; /* the last draft that reads it, or FOREVER if it outlives the plan */
    bool wanted;  /* it can still be reached once the plan has run */
} lifetime;

typedef struct {
    ar_planner *planner;
    ar_plan *plan;
    lifetime *lifetimes;
    int *free_slots;
    int free_count, free_capacity;
    ar_layout layout;
} assembler;

static void find_lifetimes(assembler *state)
{
    ar_planner *planner = state->planner;
    const ar_graph *graph = planner->graph;
    for (int n = 0; n < graph->count; n++)
        state->lifetimes[n] = (lifetime){.slot = -1, .last_use = -1};
    for (int d = 0; d < planner->draft_count; d++) {
        const ar_draft *draft = planner->drafts[d];
        bool transposed;
        for (int i = 0; draft->routine >= 0 && graph->nodes[draft->routine].input[i] >= 0; i++)
            state->lifetimes[ar_routine_operand(graph, draft->routine, i, &transposed)].last_use =
                d;
        for (int i = 0; i < draft->now.access_count; i++) {
            int node = draft->accesses[i].node;
            if (node >= 0 && !draft->accesses[i].store) {
                planner->facts[node].stored = true;
                state->lifetimes[node].last_use = d;
            }
        }
    }
    for (int n = graph->count - 1; n >= 0; n--) {
        const ar_graph_node *node = &graph->nodes[n];
        if (!node->flags && !state->lifetimes[n].wanted)
            continue;
        state->lifetimes[n].last_use = FOREVER;
        for (int i = 0; !planner->facts[n].stored && i < 3 && node->input[i] >= 0; i++)
            state->lifetimes[node->input[i]].wanted = true;
    }
}

static int new_slot(ar_plan *plan, size_t bytes, int leaf)
{
    if (!AR_RESERVE(plan->slots, plan->slot_capacity, plan->slot_count + 1))
        return -1;
    plan->slots[plan->slot_count] = (ar_slot){bytes, leaf, -1, -1};
    return plan->slot_count++;
}

/* A result keeps its buffer, so that must be about its size. A temporary may waste half. */
static bool is_roomy_enough(size_t room, size_t bytes, bool result)
{
    return room >= bytes && room - bytes <= (result ? bytes / 16 : bytes);
}

/* The free slot nearest in size. One that is a little small grows, unless an input brings it. */
static int take_slot(assembler *state, size_t bytes, bool result)
{
    int best = -1;
    size_t least = SIZE_MAX;
    for (int i = state->free_count - 1; i >= 0 && i >= state->free_count - REUSE_WINDOW; i--) {
        const ar_slot *slot = &state->plan->slots[state->free_slots[i]];
        size_t gap = slot->bytes > bytes ? slot->bytes - bytes : bytes - slot->bytes;
        bool grows = slot->leaf < 0 && slot->bytes < bytes && gap <= bytes / 2;
        if (gap < least && (grows || is_roomy_enough(slot->bytes, bytes, result))) {
            least = gap;
            best = i;
        }
    }
    if (best < 0)
        return new_slot(state->plan, bytes, -1);
    int number = state->free_slots[best];
    state->free_slots[best] = state->free_slots[--state->free_count];
    if (state->plan->slots[number].bytes < bytes)
        state->plan->slots[number].bytes = bytes;
    return number;
}

static void note_write(ar_plan *plan, int slot)
{
    if (plan->slots[slot].first_write < 0)
        plan->slots[slot].first_write = plan->step_count - 1;
}

static bool give_back(assembler *state, int slot)
{
    if (!AR_RESERVE(state->free_slots, state->free_capacity, state->free_count + 1))
        return false;
    state->free_slots[state->free_count++] = slot;
    return true;
}

/* Whether every read of `node` is of the element that `store` is about to write. */
static bool can_overwrite(const ar_layout *layout, const ar_layout_access *store, int node)
{
    const ar_kernel *kernel = layout->kernel;
    if (kernel->stage_tier[store->stage] != kernel->tier_count - 1)
        return false;
    for (int i = 0; i < kernel->access_count; i++) {
        const ar_layout_access *load = &layout->accesses[i];
        if (load->node == node &&
            (load->store || !load->plain || load->offset || load->stage > store->stage ||
             ar_dtypes[load->dtype].size != ar_dtypes[store->dtype].size ||
             memcmp(load->step, store->step, sizeof load->step) != 0))
            return false;
    }
    return true;
}

/* The slot of an input that dies in this kernel and can take the output `node`, or -1. */
static int slot_in_place(assembler *state, int draft, int node)
{
    const ar_layout *layout = &state->layout;
    const ar_layout_access *store = layout->accesses;
    while (store->node != node)
        store++;
    for (int i = 0; i < layout->kernel->access_count; i++) {
        int input = layout->accesses[i].node;
        if (input < 0 || state->lifetimes[input].last_use != draft ||
            ar_node_bytes(state->planner, input) != ar_node_bytes(state->planner, node) ||
            !is_roomy_enough(state->plan->slots[state->lifetimes[input].slot].bytes,
                             ar_node_bytes(state->planner, node),
                             state->lifetimes[node].last_use == FOREVER) ||
            !can_overwrite(layout, store, input))
            continue;
        state->lifetimes[input].last_use = FOREVER; /* so that nothing else takes it */
        return state->lifetimes[input].slot;
    }
    return -1;
}

/* Turns a step's buffers from nodes into slots. */
static bool bind_buffers(assembler *state, int draft, ar_step *step)
{
    ar_planner *planner = state->planner;
    int count = step->buffer_count;
    for (int i = 0; i < count; i++) {
        int node = step->buffers[i];
        lifetime *life = &state->lifetimes[node];
        if (planner->facts[node].draft != draft)
            continue;
        if (step->kernel)
            life->slot = slot_in_place(state, draft, node);
        if (life->slot < 0)
            life->slot = take_slot(state, ar_node_bytes(planner, node), life->last_use == FOREVER);
        if (life->slot < 0)
            return false;
        note_write(state->plan, life->slot);
        if (life->last_use == FOREVER)
            state->plan->slots[life->slot].result = node;
    }
    if (step->kernel && step->kernel->split) {
        int partials = take_slot(state, state->layout.partial_bytes, false);
        step->buffers[step->buffer_count++] = partials;
        step->buffers[step->buffer_count++] = AR_SLOT_COUNTERS;
        if (partials < 0 || !give_back(state, partials))
            return false;
        note_write(state->plan, partials);
    }
    for (int i = 0; i < count; i++) {
        lifetime *life = &state->lifetimes[step->buffers[i]];
        step->buffers[i] = life->slot;
        if (life->last_use > draft)
            continue;
        life->last_use = FOREVER; /* a routine may read one array twice */
        if (!give_back(state, life->slot))
            return false;
    }
    return true;
}

static ar_step *new_step(ar_plan *plan)
{
    if (!AR_RESERVE(plan->steps, plan->step_capacity, plan->step_count + 1))
        return NULL;
    return memset(&plan->steps[plan->step_count++], 0, sizeof(ar_step));
}

static void describe_fft(const ar_planner *planner, int n, ar_fft_problem *fft)
{
    const ar_graph *graph = planner->graph;
    const int64_t *attributes = ar_graph_attributes(graph, n);
    int input = graph->nodes[n].input[0];
    fft->dtype = graph->nodes[n].dtype;
    fft->kind = (ar_fft_kind)attributes[0];
    fft->rank = (int)attributes[1];
    fft->inverse = attributes[2];
    fft->batch = planner->facts[input].size;
    for (int d = 0; d < fft->rank; d++) {
        fft->dims[d] = ar_graph_dims(graph, input)[graph->nodes[input].rank - fft->rank + d];
        fft->batch /= fft->dims[d];
    }
}

static bool add_routine(assembler *state, const ar_draft *draft)
{
    const ar_graph *graph = state->planner->graph;
    const ar_graph_node *node = &graph->nodes[draft->routine];
    ar_step *step = new_step(state->plan);
    if (!step)
        return false;
    step->op = node->op;
    step->buffers = calloc(4, sizeof *step->buffers); /* the last is for a work area */
    if (!step->buffers)
        return false;
    bool transposed[2] = {false, false};
    for (int i = 0; i < 2 && node->input[i] >= 0; i++)
        step->buffers[step->buffer_count++] =
            ar_routine_operand(graph, draft->routine, i, &transposed[i]);
    step->buffers[step->buffer_count++] = draft->routine;
    if (node->op == AR_OP_FFT) {
        describe_fft(state->planner, draft->routine, &step->routine.fft);
    } else {
        ar_gemm *gemm = &step->routine.gemm;
        gemm->dtype = node->dtype;
        gemm->transpose_a = transposed[0];
        gemm->transpose_b = transposed[1];
        gemm->m = ar_graph_dims(graph, draft->routine)[0];
        gemm->n = ar_graph_dims(graph, draft->routine)[1];
        gemm->k = ar_graph_dims(graph, node->input[0])[1];
    }
    return bind_buffers(state, draft->number, step);
}

static void *copy_of(const void *data, size_t bytes)
{
    void *copy = malloc(bytes + 1);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

/* Where groups cannot see each other's partial results, a second launch finishes. */
static bool add_finishing_pass(assembler *state)
{
    ar_step *step = new_step(state->plan);
    if (!step)
        return false;
    const ar_step *first = step - 1;
    *step = *first;
    step->groups = state->layout.root_groups;
    step->kernel = copy_of(first->kernel, ar_kernel_bytes(first->kernel));
    step->buffers = copy_of(first->buffers, (size_t)first->buffer_count * sizeof(int));
    step->scalars =
        copy_of(first->scalars, (size_t)first->kernel->scalar_count * sizeof(ar_scalar_use));
    step->arguments = copy_of(first->arguments, first->argument_bytes);
    if (!step->kernel || !step->buffers || !step->scalars || !step->arguments)
        return false;
    ar_set_param(step, step->kernel->pass, 1);
    return true;
}

/* Alternates the direction of kernels whose data is near the cache's size, so that each starts on
 * what the one before has left there. */
static bool runs_backwards(const ar_layout *layout, int *turns)
{
    double bytes = 0, cache = (double)layout->target->cache_bytes;
    for (int i = 0; i < layout->kernel->access_count; i++)
        bytes += ar_footprint(layout, &layout->accesses[i]);
    return bytes > cache / 2 && (*turns)++ % 2;
}

static bool add_kernel(assembler *state, ar_draft *draft, int *turns)
{
    ar_layout *layout = &state->layout;
    if (!ar_lay_out(draft, layout))
        return false;
    if (!layout->kernel)
        return true;
    if (layout->target->dialect == AR_DIALECT_C)
        ar_schedule_cpu(layout);
    else
        ar_schedule_gpu(layout);
    ar_step *step = new_step(state->plan);
    if (!step) {
        free(layout->kernel);
        return false;
    }
    return ar_seal(layout, draft, runs_backwards(layout, turns), step) &&
           bind_buffers(state, draft->number, step) &&
           (layout->kernel->pass < 0 || add_finishing_pass(state));
}

static bool assemble(assembler *state)
{
    ar_planner *planner = state->planner;
    find_lifetimes(state);
    for (int n = 0; n < planner->graph->count; n++) {
        if (planner->graph->nodes[n].op != AR_OP_LEAF)
            continue;
        state->lifetimes[n].slot = new_slot(state->plan, ar_node_bytes(planner, n), n);
        if (state->lifetimes[n].slot < 0)
            return false;
    }
    for (int d = 0, turns = 0; d < planner->draft_count; d++) {
        ar_draft *draft = planner->drafts[d];
        if (!(draft->routine >= 0 ? add_routine(state, draft) : add_kernel(state, draft, &turns)))
            return false;
    }
    return true;
}

static void drop_drafts(ar_planner *planner)
{
    while (planner->draft_count)
        ar_draft_free(planner->drafts[--planner->draft_count]);
}

/* An expression that passes the device's limits is planned again in smaller pieces. */
static ar_status fuse(ar_planner *planner, ar_error *error)
{
    for (int budget = AR_INLINE_BUDGET;; budget /= 2) {
        if (!ar_pick_anchors(planner, budget))
            return AR_FAIL_MEMORY(error);
        ar_status status = ar_group_anchors(planner, error);
        if (status != AR_ERR_UNSUPPORTED || budget == 0)
            return status;
        drop_drafts(planner);
    }
}

ar_status ar_make_plan(const ar_graph *graph, const ar_target *target, ar_plan *plan,
                       ar_error *error)
{
    size_t count = (size_t)graph->count;
    ar_planner planner = {
        .graph = graph, .target = target, .facts = calloc(count, sizeof(ar_fact))};
    lifetime *lifetimes = calloc(count, sizeof *lifetimes);
    assembler *state = malloc(sizeof *state);
    ar_status status =
        planner.facts && lifetimes && state ? fuse(&planner, error) : AR_FAIL_MEMORY(error);
    if (status == AR_OK) {
        memset(state, 0, offsetof(assembler, layout));
        state->planner = &planner;
        state->plan = plan;
        state->lifetimes = lifetimes;
        if (!assemble(state))
            status = AR_FAIL_MEMORY(error);
        free(state->free_slots);
    }
    drop_drafts(&planner);
    free(planner.drafts);
    free(planner.facts);
    free(lifetimes);
    free(state);
    return status;
}

void ar_free_plan(ar_plan *plan)
{
    for (int i = 0; i < plan->step_count; i++) {
        free(plan->steps[i].kernel);
        free(plan->steps[i].buffers);
        free(plan->steps[i].scalars);
        free(plan->steps[i].arguments);
    }
    free(plan->steps);
    free(plan->slots);
    *plan = (ar_plan){0};
}
