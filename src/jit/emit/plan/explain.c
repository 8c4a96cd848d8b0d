/* Prints a plan as a listing, as a graph of its launches, or as their source. */
#include "jit/emit/plan/explain.h"

#include "jit/emit/plan/source.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_summary(ar_text *out, const ar_step *step)
{
    const ar_kernel *kernel = step->kernel;
    if (!kernel) {
        ar_text_add(out, "%s", step->name.text);
        return;
    }
    ar_text_add(out, "kernel over %" PRId64, step->points[0]);
    for (int level = 1; level < kernel->level_count; level++)
        ar_text_add(out, ", reducing %s%" PRId64, kernel->levels[level].ragged ? "about " : "",
                    step->points[level]);
    ar_text_add(out, "%s%s",
                kernel->split     ? ", split"
                : kernel->two_way ? ", two-way"
                                  : "",
                step->tiled ? ", tiled" : "");
}

static bool writes(const ar_step *step, int buffer)
{
    const ar_kernel *kernel = step->kernel;
    for (int i = 0; kernel && i < kernel->instr_count; i++)
        if (kernel->instrs[i].op == AR_OP_STORE &&
            ar_kernel_accesses(kernel)[kernel->instrs[i].access].buffer == buffer)
            return true;
    return !kernel && buffer >= step->read_count;
}

static void print_instr(ar_text *out, const ar_step *step, int value)
{
    const ar_kernel *kernel = step->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    ar_text_add(out, "%*s", 4 + 2 * ar_instr_level(kernel, instr), "");
    if (instr->op != AR_OP_STORE)
        ar_text_add(out, "v%d = ", value);
    ar_text_add(out, "%s", ar_ops[instr->op].name);
    if (instr->op == AR_OP_REDUCE || instr->accumulates)
        ar_text_add(out, " %s", ar_ops[instr->combine].name);
    ar_text_add(out, " %s", ar_dtypes[instr->type].name);
    if (instr->op == AR_OP_CONST)
        ar_text_add(out, " 0x%" PRIx64, instr->bits);
    if (instr->op == AR_OP_LOAD || instr->op == AR_OP_STORE)
        ar_text_add(out, " buffer%d",
                    step->buffers[ar_kernel_accesses(kernel)[instr->access].buffer]);
    for (int a = 0; a < 4; a++)
        if (instr->arg[a] >= 0)
            ar_text_add(out, " v%d", instr->arg[a]);
    ar_text_add(out, "\n");
}

static void print_kernel(ar_text *out, const ar_step *step)
{
    const ar_kernel *kernel = step->kernel;
    for (int stage = 0; stage < kernel->stage_count; stage++) {
        int level = kernel->stage_level[stage];
        if (stage && level > kernel->stage_level[stage - 1])
            ar_text_add(out, "%*s%s %" PRId64 ":\n", 2 + 2 * level, "", level ? "loop" : "parallel",
                        step->points[level]);
        for (int i = kernel->stage_first[stage]; i < kernel->stage_first[stage + 1]; i++)
            print_instr(out, step, i);
    }
}

char *ar_plan_text(const ar_plan *plan)
{
    ar_text out = {0};
    ar_text_add(&out, "%d launch%s\n", plan->step_count, plan->step_count == 1 ? "" : "es");
    for (int i = 0; i < plan->slot_count; i++) {
        const ar_slot *slot = &plan->slots[i];
        ar_text_add(&out, "buffer%d: %zu bytes, %s%s\n", i, slot->bytes,
                    slot->leaf >= 0 ? "input" : "new", slot->result >= 0 ? ", result" : "");
    }
    for (int i = 0; i < plan->step_count; i++) {
        const ar_step *step = &plan->steps[i];
        print_summary(&out, step);
        for (int b = 0; !step->kernel && b < step->buffer_count; b++)
            if (step->buffers[b] >= 0)
                ar_text_add(&out, "%s buffer%d", b == step->read_count ? " into" : ",",
                            step->buffers[b]);
        ar_text_add(&out, "\n");
        if (step->kernel)
            print_kernel(&out, step);
    }
    return ar_text_finish(&out);
}

char *ar_plan_graphviz(const ar_plan *plan)
{
    int *writer = calloc((size_t)plan->slot_count + 1, sizeof *writer); /* a step, counted from 1 */
    if (!writer)
        return NULL;
    ar_text out = {0};
    ar_text_line(&out, "digraph plan {");
    for (int i = 0; i < plan->slot_count; i++)
        if (plan->slots[i].leaf >= 0)
            ar_text_line(&out, "input%d [label=\"%zu bytes\"];", i, plan->slots[i].bytes);
    for (int i = 0; i < plan->step_count; i++) {
        const ar_step *step = &plan->steps[i];
        int count = step->kernel ? step->kernel->buffer_count - 2 * step->kernel->split
                                 : step->buffer_count;
        ar_text_add(&out, "  step%d [shape=box, label=\"", i + 1);
        print_summary(&out, step);
        ar_text_add(&out, "\"];\n");
        for (int b = 0; b < count; b++) {
            int slot = step->buffers[b];
            if (slot >= 0 && !writes(step, b))
                ar_text_line(&out, "%s%d -> step%d;", writer[slot] ? "step" : "input",
                             writer[slot] ? writer[slot] : slot, i + 1);
        }
        for (int b = 0; b < count; b++)
            if (step->buffers[b] >= 0 && writes(step, b))
                writer[step->buffers[b]] = i + 1;
    }
    ar_text_line(&out, "}");
    free(writer);
    return ar_text_finish(&out);
}

char *ar_plan_source(const ar_plan *plan, const ar_target *target)
{
    ar_text out = {0};
    for (int i = 0; i < plan->step_count; i++) {
        const ar_step *step = &plan->steps[i];
        ar_text_add(&out, "/* launch %d: ", i + 1);
        print_summary(&out, step);
        ar_text_add(&out, " */\n");
        char *source = step->kernel ? ar_kernel_source(step->kernel, target) : NULL;
        out.failed |= step->kernel && !source;
        ar_text_add(&out, "%s\n", source ? source : step->source ? step->source : "");
        free(source);
    }
    return ar_text_finish(&out);
}
