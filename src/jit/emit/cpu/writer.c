/* Decides which values of a CPU kernel are vectors, and spells operands and positions. */
#include "jit/emit/cpu/writer.h"

#include "jit/emit/functions.h"

bool ar_cpu_is_vector(const ar_cpu_writer *writer, int value)
{
    return value >= 0 && writer->vectors[value] &&
           (writer->tail || writer->roles[value] != AR_UNIFORM);
}

ar_ref ar_cpu_lane_step(const ar_cpu_writer *writer, const ar_instr *instr)
{
    return ar_cpu_step(writer->kernel, writer->schedule, instr->access, writer->axis);
}

/* A level may have several axes, and what follows only the outer ones is the same in every lane. */
bool ar_cpu_is_same_in_lanes(const ar_cpu_writer *writer, const ar_instr *instr)
{
    bool placed = instr->op == AR_OP_LOAD || instr->op == AR_OP_INDEX;
    bool same = placed ? ar_cpu_lane_step(writer, instr) == AR_LITERAL(0) : instr->op <= AR_OP_CAST;
    for (int i = 0; i < 4; i++)
        same = same && !ar_cpu_is_vector(writer, instr->arg[i]);
    return same && !instr->carried;
}

const char *ar_cpu_operand(const ar_cpu_writer *writer, int value, bool vector)
{
    if (vector && !ar_cpu_is_vector(writer, value))
        return ar_text_fragment(writer->out, "splat_%s(v%d)",
                                ar_type_name(writer->kernel->instrs[value].type), value);
    return ar_text_fragment(writer->out, "v%d", value);
}

const char *ar_cpu_apply(const ar_cpu_writer *writer, ar_op op, ar_dtype type, bool vector,
                         const char *a, const char *b)
{
    const char *prefix = vector ? "v" : "";
    if (ar_op_is_math(op) && ar_dtype_is(type, AR_KIND_FLOAT))
        return ar_text_fragment(writer->out, "%s%s_%s(math[%d], %s, %s)", prefix,
                                vector && op == AR_OP_EXP ? "exp" : "math", ar_type_name(type),
                                ar_math_entry(op, type), a, b ? b : a);
    return ar_text_fragment(writer->out, "%s%s(%s%s%s)", prefix,
                            ar_function_name(op, type, type).text, a, b ? ", " : "", b ? b : "");
}

void ar_cpu_print_position(const ar_cpu_writer *writer, int access)
{
    const ar_kernel *kernel = writer->kernel;
    int y = ar_last_axis(&kernel->levels[0]) - 1;
    ar_text_add(writer->out, "(0");
    for (int axis = 0; axis < kernel->axis_count; axis++)
        if (axis >= y || axis < writer->schedule->folded_axes)
            ar_print_term(writer->out, ar_label_of("c%d", axis).text,
                          ar_cpu_step(kernel, writer->schedule, access, axis));
    ar_text_add(writer->out, ")");
}

void ar_begin_cpu_writer(ar_cpu_writer *writer, ar_text *out, const ar_kernel *kernel,
                         const ar_target *target)
{
    const ar_cpu_schedule *schedule = ar_cpu_schedule_of(kernel);
    *writer = (ar_cpu_writer){.out = out,
                              .kernel = kernel,
                              .schedule = schedule,
                              .target = target,
                              .width = schedule->width,
                              .axis = ar_last_axis(&kernel->levels[schedule->vector_level])};
    for (int value = 0; value < kernel->instr_count; value++) {
        const ar_instr *instr = &kernel->instrs[value];
        writer->vectors[value] = writer->width > 1 && instr->levels >> schedule->vector_level & 1 &&
                                 !ar_cpu_is_same_in_lanes(writer, instr);
    }
}
