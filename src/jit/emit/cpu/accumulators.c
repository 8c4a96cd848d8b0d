/* Declares, updates and folds the accumulators of a CPU kernel, in the interpreter's order. */
#include "jit/emit/cpu/accumulators.h"

#include "jit/emit/compounds.h"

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
        ar_label identity =
            ar_constant_text(sum->type[i], i ? ar_reduce_identity(AR_OP_MIN, sum->type[i])
                                             : ar_reduce_start(writer->kernel, sum->instr));
        ar_label seed = variable(sum, i, sum->cycle);
        const char *start = identity.text;
        if (sum->vector)
            start =
                ar_text_fragment(writer->out, "splat_%s(%s)", ar_type_name(sum->type[i]), start);
        if (sum->cycle > 1) {
            ar_text_line(writer->out, "volatile %s %s = %s;", type_of(sum, i).text, seed.text,
                         start);
            start = seed.text;
        }
        for (int k = 0; k < sum->cycle; k++)
            ar_text_line(writer->out, "%s %s = %s;", type_of(sum, i).text, variable(sum, i, k).text,
                         start);
    }
}

/* Takes `with[0]` into variable `number`. `with[1]` is its position, its factor, or null. */
static void combine(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, int number,
                    const char *const with[2], bool masked)
{
    ar_label value = variable(sum, 0, number), position = variable(sum, 1, number);
    const char *type = ar_type_name(sum->type[0]), *index = ar_type_name(sum->type[1]);
    ar_text *out = writer->out;
    if (sum->count == 1) {
        const char *next =
            with[1] ? ar_text_fragment(out, "%sfma_%s(%s, %s, %s)", sum->vector ? "v" : "", type,
                                       with[0], with[1], value.text)
                    : ar_cpu_apply(writer, sum->instr->combine, sum->type[0], sum->vector,
                                   value.text, with[0]);
        if (masked)
            ar_text_line(out, "%s = blend_%s(CONVERT(live, mask_%s), %s, %s);", value.text, type,
                         type, next, value.text);
        else
            ar_text_line(out, "%s = %s;", value.text, next);
        return;
    }
    const char *better = ar_ops[sum->instr->combine].name;
    ar_text_line(out, "{ %s x = %s; %s i = %s; {", type_of(sum, 0).text, with[0],
                 type_of(sum, 1).text, with[1]);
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

/* The variables at `number` of a compound reduction, given its first field. */
static ar_compound compound_at(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum,
                               int number)
{
    ar_compound all = {sum->instr, sum->vector, {NULL}};
    for (int i = 0; i < ar_compound_fields(sum->instr->combine); i++) {
        ar_cpu_accumulator field = accumulator_of(writer, sum->value + i);
        all.fields[i] = ar_text_fragment(writer->out, "%s", variable(&field, 0, number).text);
    }
    return all;
}

/* `with` has the operands of the instruction. */
static void step_compound(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum,
                          const char *const with[2])
{
    ar_text *out = writer->out;
    ar_compound into = compound_at(writer, sum, 0);
    const char *live = ar_presence_of(sum->instr) >= 0 ? with[1] : "1";
    if (sum->vector)
        live = ar_text_fragment(out, "CONVERT(%s & -%s, mask_%s)",
                                writer->tail ? "live" : "~(vi32){0}", live,
                                ar_type_name(sum->type[0]));
    ar_text_line(out, "%s", ar_compound_prepare(out, &into, with[0], live));
    ar_text_line(out, "%s", ar_compound_step(out, &into, with, live));
}

void ar_cpu_accumulate(const ar_cpu_writer *writer, int value)
{
    ar_cpu_accumulator sum = accumulator_of(writer, value);
    const char *with[2] = {ar_cpu_operand(writer, sum.instr->arg[0], sum.vector)};
    bool masked = writer->tail && !ar_cpu_is_vector(writer, value);
    if (sum.instr->arg[1] >= 0)
        with[1] = ar_cpu_operand(writer, sum.instr->arg[1], sum.vector);
    if (!ar_compound_fields(sum.instr->combine))
        combine(writer, &sum, 0, with, masked);
    else if (!sum.instr->part)
        step_compound(writer, &sum, with);
    ar_cpu_rotate_accumulator(writer, &sum);
}

/* A variable, with each lane taken from the one whose number differs in `bit`, if that is not 0. */
static const char *swapped_lanes(const ar_cpu_writer *writer, const char *name, ar_dtype type,
                                 int bit)
{
    if (!bit)
        return name;
    const char *lanes = "";
    for (int lane = 0; lane < writer->width; lane++)
        lanes = ar_text_fragment(writer->out, "%s,%d", lanes, lane ^ bit);
    return ar_text_fragment(writer->out, "SHUFFLE(i%d, %s, %s%s)", 8 * ar_dtypes[type].size, name,
                            name, lanes);
}

/* Takes the variables at `from`, with their lanes swapped by `bit`, into those at `to`. The first
 * field of a compound reduction does that for all. */
static void merge(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum, int to, int from,
                  int bit)
{
    int fields = ar_compound_fields(sum->instr->combine);
    if (!fields) {
        ar_label names[2] = {variable(sum, 0, from), variable(sum, 1, from)};
        const char *with[2] = {NULL};
        for (int i = 0; i < sum->count; i++)
            with[i] = swapped_lanes(writer, names[i].text, sum->type[i], bit);
        combine(writer, sum, to, with, false);
    } else if (!sum->instr->part) {
        ar_compound into = compound_at(writer, sum, to), other = compound_at(writer, sum, from);
        for (int i = 0; i < fields; i++)
            other.fields[i] = swapped_lanes(writer, other.fields[i], sum->type[0], bit);
        ar_text_line(writer->out, "%s", ar_compound_merge(writer->out, &into, other.fields));
    }
}

void ar_cpu_conclude_accumulator(const ar_cpu_writer *writer, const ar_cpu_accumulator *sum,
                                 bool fold)
{
    bool along =
        sum->vector && !ar_cpu_is_vector(writer, sum->value); /* its lanes are of one result */
    for (int half = sum->cycle / 2; fold && half > 0; half /= 2)
        for (int k = 0; k < half; k++)
            merge(writer, sum, k, k + half, 0);
    for (int half = writer->width / 2; fold && along && half > 0; half /= 2)
        merge(writer, sum, 0, 0, half);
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
        const char *at = ar_text_fragment(writer->out, "(%s *)partial%d + y * pitch + c%d", type,
                                          2 * (int)sum->instr->bits + i, x);
        ar_label name = variable(sum, i, 0);
        if (across && store)
            ar_text_line(writer->out, "store_%s%s(%s, %s%s);", some, type, at, name.text, live);
        else if (across)
            ar_text_line(writer->out, "%s = load_%s%s(%s%s);", name.text, some, type, at, live);
        else if (store)
            ar_text_line(writer->out, "*(%s) = %s%s;", at, name.text, lane);
        else
            ar_text_line(writer->out, "%s%s = *(%s);", name.text, lane, at);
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
            ar_label own = variable(sum, i, k);
            const char *spilled =
                ar_text_fragment(writer->out, "shelf_%s[row][%d]", variable(sum, i, 0).text, k);
            if (store)
                ar_text_line(writer->out, "%s = %s;", spilled, own.text);
            else
                ar_text_line(writer->out, "%s %s = %s;", type_of(sum, i).text, own.text, spilled);
        }
}
