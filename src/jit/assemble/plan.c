/* Runs the planner's passes, and makes the steps. */
#include "base/util.h"
#include "jit/assemble/assembler.h"
#include "jit/ir/gpu_schedule.h"
#include "jit/ir/validate.h"
#include "jit/rewrite/rewrite.h"

#include <stdlib.h>
#include <string.h>

#define FEWEST_ARGUMENT_BYTES 256

ar_step *ar_new_step(ar_plan *plan)
{
    if (!AR_RESERVE(plan->steps, plan->step_capacity, plan->step_count + 1))
        return NULL;
    return memset(&plan->steps[plan->step_count++], 0, sizeof(ar_step));
}

/* Where groups cannot see each other's partial results, a second launch finishes. */
static bool add_finishing_pass(ar_assembler *state)
{
    ar_step *step = ar_new_step(state->plan);
    if (!step)
        return false;
    const ar_step *first = step - 1;
    *step = *first;
    step->groups = state->nest.finishing_groups;
    step->kernel = ar_copy_of(first->kernel, ar_kernel_bytes(first->kernel));
    step->buffers = ar_copy_of(first->buffers, (size_t)first->buffer_count * sizeof(int));
    step->scalars =
        ar_copy_of(first->scalars, (size_t)first->kernel->scalar_count * sizeof(ar_scalar_use));
    step->arguments = ar_copy_of(first->arguments, first->argument_bytes);
    if (first->lengths)
        step->lengths = ar_copy_of(first->lengths, (size_t)first->buffer_count * sizeof(int64_t));
    if (!step->kernel || !step->buffers || !step->scalars || !step->arguments ||
        (first->lengths && !step->lengths))
        return false;
    ar_set_param(step, state->nest.finishing, 1);
    return true;
}

static double work_of(const ar_step *step)
{
    const ar_kernel *kernel = step->kernel;
    double work = 0;
    for (const ar_instr *instr = kernel->instrs; instr < kernel->instrs + kernel->instr_count;
         instr++) {
        bool accesses = instr->op == AR_OP_LOAD || instr->op == AR_OP_STORE;
        double cost = accesses ? AR_ACCESS_COST : ar_ops[instr->op].cost;
        for (int level = 0; level <= kernel->stage_level[instr->stage]; level++)
            cost *= (double)step->points[level];
        work += cost;
    }
    return work;
}

static bool add_kernel(ar_assembler *state, ar_draft *draft, int *large_kernels)
{
    ar_nest *nest = &state->nest;
    if (!ar_schedule(draft, large_kernels, nest))
        return false;
    if (!nest->kernel)
        return true;
    ar_step *step = ar_new_step(state->plan);
    if (!step) {
        free(nest->kernel);
        return false;
    }
    if (!ar_fill_step(nest, draft, step))
        return false;
    state->plan->work += work_of(step);
    return ar_bind_kernel(state, draft->number) &&
           (!nest->finishing_groups || add_finishing_pass(state));
}

static bool assemble(ar_assembler *state)
{
    ar_planner *planner = state->planner;
    if (!ar_begin_slots(state))
        return false;
    for (int d = 0, large_kernels = 0; d < planner->draft_count; d++) {
        ar_draft *draft = planner->drafts[d];
        if (!(draft->opaque >= 0 ? ar_add_opaque(state, draft)
                                 : add_kernel(state, draft, &large_kernels)))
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
static ar_status fuse(ar_planner *planner, int budget, ar_error *error)
{
    for (;; budget /= 2) {
        if (!ar_pick_anchors(planner, budget))
            return AR_FAIL_MEMORY(error);
        ar_status status = ar_group_anchors(planner, error);
        if (status != AR_ERR_UNSUPPORTED || budget == 0)
            return status;
        drop_drafts(planner);
    }
}

static int64_t lowered(int64_t limit, int halvings, int64_t least)
{
    return ar_max64(limit >> halvings, ar_min64(limit, least));
}

/* The device, made out to be smaller than it claims. */
static ar_target restrain(ar_target target, int restraint)
{
    target.max_group_size = (int)lowered(target.max_group_size, 2 * restraint, AR_WARP);
    target.shared_bytes >>= restraint;
    target.argument_bytes =
        (size_t)lowered((int64_t)target.argument_bytes, restraint, FEWEST_ARGUMENT_BYTES);
    return target;
}

static ar_status plan_graph(const ar_graph *graph, const ar_target *target, ar_policy policy,
                            ar_plan *plan, ar_error *error)
{
    size_t count = (size_t)graph->count;
    ar_target restrained = restrain(*target, policy.restraint);
    int budget = AR_INLINE_BUDGET >> 2 * policy.restraint;
    ar_planner planner = {.graph = graph,
                          .target = &restrained,
                          .checked = policy.checked,
                          .join_instrs = AR_MAX_INSTRS >> 2 * policy.restraint,
                          .facts = calloc(count, sizeof(ar_fact))};
    ar_lifetime *lifetimes = calloc(count, sizeof *lifetimes);
    ar_assembler *state = malloc(sizeof *state);
    ar_status status =
        planner.facts && lifetimes && state ? fuse(&planner, budget, error) : AR_FAIL_MEMORY(error);
    if (status == AR_OK) {
        memset(state, 0, offsetof(ar_assembler, nest));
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

/* The caller knows only the graph that it gave. A value that a rule added is no result to it. */
static void restore_numbers(const ar_rewritten *rewritten, ar_plan *plan)
{
    for (ar_slot *slot = plan->slots; slot < plan->slots + plan->slot_count; slot++) {
        slot->leaf = ar_origin_of(rewritten, slot->leaf);
        slot->result = ar_origin_of(rewritten, slot->result);
    }
    for (ar_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (int i = 0; i < step->scalar_count; i++)
            step->scalars[i].node = ar_origin_of(rewritten, step->scalars[i].node);
}

static ar_status plan_rewritten(const ar_rewritten *rewritten, const ar_target *target,
                                ar_policy policy, ar_plan *plan, ar_error *error)
{
    if (policy.validated && rewritten->origins)
        AR_TRY(ar_validate_graph(&rewritten->graph, "the rewritten graph", error));
    AR_TRY(plan_graph(&rewritten->graph, target, policy, plan, error));
    if (rewritten->origins)
        restore_numbers(rewritten, plan);
    return policy.validated ? ar_validate_plan(plan, error) : AR_OK;
}

ar_status ar_make_plan(const ar_graph *graph, const ar_target *target, ar_policy policy,
                       ar_plan *plan, ar_error *error)
{
    if (policy.validated)
        AR_TRY(ar_validate_graph(graph, "the recorded graph", error));
    ar_rewritten rewritten;
    ar_status status = ar_rewrite(graph, &rewritten)
                           ? plan_rewritten(&rewritten, target, policy, plan, error)
                           : AR_FAIL_MEMORY(error);
    ar_free_rewritten(&rewritten);
    return status;
}

void ar_free_plan(ar_plan *plan)
{
    for (int i = 0; i < plan->step_count; i++) {
        free(plan->steps[i].kernel);
        free(plan->steps[i].source);
        free(plan->steps[i].routine);
        free(plan->steps[i].lengths);
        free(plan->steps[i].labels);
        free(plan->steps[i].buffers);
        free(plan->steps[i].scalars);
        free(plan->steps[i].arguments);
    }
    free(plan->steps);
    free(plan->slots);
    *plan = (ar_plan){0};
}
