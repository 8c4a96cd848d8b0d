/* Turns each draft into the steps that run it. */
#include "base/util.h"
#include "jit/assemble/assembler.h"

#include <stdlib.h>
#include <string.h>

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
    ar_step *step = ar_bind_pieces(state, draft) ? ar_new_step(state->plan) : NULL;
    if (!step) {
        free(nest->kernel);
        return false;
    }
    if (!ar_fill_step(nest, draft, step))
        return false;
    state->plan->work += work_of(step);
    return ar_bind_kernel(state, draft->number) && ar_retire_bases(state, draft) &&
           (!nest->finishing_groups || add_finishing_pass(state));
}

static bool add_steps(ar_assembler *state)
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

bool ar_assemble(ar_planner *planner, ar_plan *plan)
{
    ar_assembler *state = malloc(sizeof *state);
    if (!state)
        return false;
    memset(state, 0, offsetof(ar_assembler, nest)); /* the nest is large, and set for each kernel */
    state->planner = planner;
    state->plan = plan;
    state->lifetimes = calloc((size_t)planner->graph->count, sizeof *state->lifetimes);
    bool done = state->lifetimes && add_steps(state);
    free(state->lifetimes);
    free(state->free_slots);
    free(state);
    return done;
}
