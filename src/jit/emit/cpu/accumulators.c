/* Declares, updates and folds the accumulators of a CPU kernel, in the interpreter's order. */
#include "jit/emit/cpu/accumulators.h"

static ar_cpu_accumulator accumulator_of(const ar_cpu_writer *writer, int value)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_cpu_schedule *schedule = writer->schedule;
    const ar_instr *instr = &kernel->instrs[value];
    int level = ar_instr_level(kernel, instr);
    return (ar_cpu_accumulator){
        instr,
        value,
        1 + ar_op_is_arg(instr->combine),
        level == schedule->vector_level ? schedule->accumulators / writer->width : 1,
        writer->width > 1 && level >= schedule->vector_level,
        {ar_reduce_type(kernel, instr), instr->type}};
}

int ar_cpu_loop_accumulators(const ar_cpu_writer *writer, int stage,
                             ar_cpu_accumulator sums[AR_MAX_REDUCES])
{
    int reduces[AR_MAX_REDUCES], count = ar_loop_reductions(writer->kernel, stage, reduces);
    for (int i = 0; i < count; i++)
        sums[i] = accumulator_of(writer, reduces[i]);
    return count;
}

/* `which` is 0 for the value and 1 for its position. `number` is its place in the cycle. */
static ar_label variable(const ar_cpu_accumulator *sum, int which, int number)
{
    return ar_label_of("%c%d_%d", which ? 'j' : 'a', sum->value, number);
}

static ar_label type_of(const ar_cpu_accumulator *sum, int which)
{
    return ar_label_of("%s%s", sum->vector ? "v" : "", ar_type_name(sum->type[which]));
}

/* Those that rotate start from a volatile, since GCC 12's value numbering may never finish with
 * rotating variables that it knows to start equal. */
void ar_cpu_declare_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum)
{
    for (int i = 0; i < sum->count; i++) {
        ar_label start = ar_constant_text(
            sum->type[i], ar_reduce_identity(i ? AR_OP_MIN : sum->instr->combine, sum->type[i]));
        if (sum->vector)
            start = ar_label_of("splat_%s(%s)", ar_type_name(sum->type[i]), start.text);
        if (sum->cycle > 1) {
            ar_label name = variable(sum, i, sum->cycle);
            ar_text_line(writer->out, "volatile %s %s = %s;", type_of(sum, i).text, name.text,
                         start.text);
            start = name;
        }
        for (int k = 0; k < sum->cycle; k++)
            ar_text_line(writer->out, "%s %s = %s;", type_of(sum, i).text, variable(sum, i, k).text,
                         start.text);
    }
}

/* Takes `with[0]` into variable `number`. `with[1]` is its position or, if not empty, its factor.
 */
static void combine(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, int number,
                    const ar_label with[2], bool masked)
{
    ar_label value = variable(sum, 0, number), position = variable(sum, 1, number);
    const char *type = ar_type_name(sum->type[0]), *index = ar_type_name(sum->type[1]);
    ar_text *out = writer->out;
    if (sum->count == 1) {
        ar_label next = with[1].text[0]
                            ? ar_label_of("%sfma_%s(%s, %s, %s)", sum->vector ? "v" : "", type,
                                          with[0].text, with[1].text, value.text)
                            : ar_cpu_apply(sum->instr->combine, sum->type[0], sum->vector,
                                           value.text, with[0].text);
        if (masked)
            ar_text_line(out, "%s = blend_%s(CONVERT(live, mask_%s), %s, %s);", value.text, type,
                         type, next.text, value.text);
        else
            ar_text_line(out, "%s = %s;", value.text, next.text);
        return;
    }
    const char *better = ar_ops[sum->instr->combine].name;
    ar_text_line(out, "{ %s x = %s; %s i = %s; {", type_of(sum, 0).text, with[0].text,
                 type_of(sum, 1).text, with[1].text);
    if (sum->vector) {
        ar_text_line(out, "mask_%s m = %s(x, CONVERT(i < %s, mask_%s), %s) & CONVERT(%s, mask_%s);",
                     type, better, position.text, type, value.text, masked ? "live" : "~(vi32){0}",
                     type);
        ar_text_line(out, "%s = blend_%s(m, x, %s); %s = blend_%s(CONVERT(m, mask_%s), i, %s);",
                     value.text, type, value.text, position.text, index, index, position.text);
    } else {
        ar_text_line(out, "if (%s(x, i < %s, %s)) { %s = x; %s = i; }", better, position.text,
                     value.text, value.text, position.text);
    }
    ar_text_line(out, "} }");
}

void ar_cpu_rotate_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum)
{
    for (int i = 0; sum->cycle > 1 && i < sum->count; i++) {
        ar_print_indent(writer->out);
        ar_text_add(writer->out, "{ %s first = %s; ", type_of(sum, i).text,
                    variable(sum, i, 0).text);
        for (int k = 0; k < sum->cycle; k++)
            ar_text_add(writer->out, "%s = %s; ", variable(sum, i, k).text,
                        k + 1 < sum->cycle ? variable(sum, i, k + 1).text : "first");
        ar_text_add(writer->out, "}\n");
    }
}

void ar_cpu_accumulate(const ar_cpu_writer *writer, int value)
{
    ar_cpu_accumulator sum = accumulator_of(writer, value);
    ar_label with[2] = {ar_cpu_operand(writer, sum.instr->arg[0], sum.vector), {""}};
    if (sum.instr->arg[1] >= 0)
        with[1] = ar_cpu_operand(writer, sum.instr->arg[1], sum.vector);
    combine(writer, &sum, 0, with, writer->tail && !ar_cpu_is_vector(writer, value));
    ar_cpu_rotate_accumulator(writer, &sum);
}

void ar_cpu_conclude_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum,
                                 bool fold)
{
    bool along =
        sum->vector && !ar_cpu_is_vector(writer, sum->value); /* its lanes are of one result */
    for (int half = sum->cycle / 2; fold && half > 0; half /= 2)
        for (int k = 0; k < half; k++) {
            ar_label with[2] = {variable(sum, 0, k + half), {""}};
            if (sum->count == 2)
                with[1] = variable(sum, 1, k + half);
            combine(writer, sum, k, with, false);
        }
    for (int half = writer->width / 2; fold && along && half > 0; half /= 2) {
        ar_label with[2] = {{""}, {""}};
        for (int i = 0; i < sum->count; i++) {
            ar_label name = variable(sum, i, 0);
            with[i] = ar_label_of("SHUFFLE(i%d, %s, %s", 8 * ar_dtypes[sum->type[i]].size,
                                  name.text, name.text);
            for (int lane = 0; lane < writer->width; lane++)
                with[i] = ar_label_of("%s,%d%s", with[i].text, lane ^ half,
                                      lane + 1 < writer->width ? "" : ")");
        }
        combine(writer, sum, 0, with, false);
    }
    ar_text_line(writer->out, "%s%s v%d = %s%s;", sum->vector && !along ? "v" : "",
                 ar_type_name(sum->instr->type), sum->value, variable(sum, sum->count - 1, 0).text,
                 along ? "[0]" : "");
}

void ar_cpu_move_partial(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, bool store)
{
    int x = ar_last_axis(&writer->kernel->levels[0]);
    bool across = ar_cpu_is_vector(writer, sum->value);
    const char *some = writer->tail ? "some_" : "", *live = writer->tail ? ", live" : "";
    for (int i = 0; i < sum->count; i++) {
        const char *type = ar_type_name(sum->type[i]), *lane = sum->vector ? "[0]" : "";
        ar_label at = ar_label_of("(%s *)partial%d + y * pitch + c%d", type,
                                  2 * (int)sum->instr->bits + i, x);
        ar_label name = variable(sum, i, 0);
        if (across && store)
            ar_text_line(writer->out, "store_%s%s(%s, %s%s);", some, type, at.text, name.text,
                         live);
        else if (across)
            ar_text_line(writer->out, "%s = load_%s%s(%s%s);", name.text, some, type, at.text,
                         live);
        else if (store)
            ar_text_line(writer->out, "*(%s) = %s%s;", at.text, name.text, lane);
        else
            ar_text_line(writer->out, "%s%s = *(%s);", name.text, lane, at.text);
    }
}

void ar_cpu_declare_spills(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum)
{
    for (int i = 0; i < sum->count; i++)
        ar_text_line(writer->out, "%s shelf_%s[%d][%d];", type_of(sum, i).text,
                     variable(sum, i, 0).text, writer->schedule->jammed_rows, sum->cycle);
}

void ar_cpu_spill(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, bool store)
{
    for (int i = 0; i < sum->count; i++)
        for (int k = 0; k < sum->cycle; k++) {
            ar_label own = variable(sum, i, k),
                     spilled = ar_label_of("shelf_%s[row][%d]", variable(sum, i, 0).text, k);
            if (store)
                ar_text_line(writer->out, "%s = %s;", spilled.text, own.text);
            else
                ar_text_line(writer->out, "%s %s = %s;", type_of(sum, i).text, own.text,
                             spilled.text);
        }
}
