#include "jit/emit/gpu/accumulators.h"

#include "base/util.h"
#include "jit/emit/functions.h"
#include "jit/tuning/gpu.h"

ar_gpu_accumulator ar_gpu_accumulator_at(const ar_gpu_writer *writer, int reduce, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[reduce];
    bool arg = ar_op_is_arg(instr->combine);
    ar_gpu_accumulator sum = {instr,
                              1 + arg,
                              {ar_gpu_name(writer, arg ? 'm' : 'v', reduce, copy),
                               ar_gpu_name(writer, 'v', reduce, copy)},
                              {ar_reduce_type(kernel, instr), instr->type}};
    for (; sum.count < ar_compound_fields(instr->combine); sum.count++) {
        sum.name[sum.count] = ar_gpu_name(writer, 'v', reduce + sum.count, copy);
        sum.type[sum.count] = instr->type;
    }
    return sum;
}

ar_gpu_accumulators ar_gpu_accumulators_of(const ar_gpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    ar_gpu_accumulators all = {.copies = 1};
    for (int i = 0, count = ar_loop_reductions(kernel, stage, all.reduces); i < count; i++)
        if (!kernel->instrs[all.reduces[i]].part)
            all.reduces[all.count++] = all.reduces[i];
    if (all.count)
        all.copies = ar_gpu_copy_count(writer, kernel->instrs[all.reduces[0]].levels);
    all.count *= all.copies;
    return all;
}

ar_gpu_accumulator ar_gpu_nth_accumulator(const ar_gpu_writer *writer,
                                          const ar_gpu_accumulators *all, int n)
{
    int reduce = all->reduces[n / all->copies];
    return ar_gpu_accumulator_at(
        writer, reduce,
        ar_gpu_copy(writer, writer->kernel->instrs[reduce].levels, n % all->copies));
}

void ar_gpu_reset(ar_text *out, const ar_gpu_accumulator *sum, bool declare)
{
    for (int i = 0; i < sum->count; i++) {
        uint64_t start = ar_reduce_identity(i ? AR_OP_MIN : sum->instr->combine, sum->type[i]);
        if (i && ar_compound_fields(sum->instr->combine))
            start = 0;
        ar_text_line(out, "%s%s%s = %s;", declare ? ar_type_name(sum->type[i]) : "",
                     declare ? " " : "", sum->name[i].text,
                     ar_constant_text(sum->type[i], start).text);
    }
}

void ar_gpu_combine(ar_text *out, const ar_gpu_accumulator *sum, const char *condition,
                    const char *const *with)
{
    const char *value = sum->name[0].text, *position = sum->name[1].text;
    ar_compound all = {sum->instr, false, {NULL}};
    for (int i = 0; i < sum->count; i++)
        all.fields[i] = sum->name[i].text;
    if (ar_compound_fields(sum->instr->combine))
        ar_text_line(out, "%s%s", condition, ar_compound_merge(out, &all, with));
    else if (sum->count == 1)
        ar_text_line(out, "%s%s = %s(%s, %s);", condition, value,
                     ar_function_name(sum->instr->combine, sum->type[0], sum->type[0]).text, value,
                     with[0]);
    else
        ar_text_line(out, "%s{ %s x = %s; %s i = %s; if (%s(x, i < %s, %s)) { %s = x; %s = i; } }",
                     condition, ar_type_name(sum->type[0]), with[0], ar_type_name(sum->type[1]),
                     with[1], ar_ops[sum->instr->combine].name, position, value, value, position);
}

/* Combines with the threads whose numbers differ in the bits from `low` up to `high`. */
static void shuffle(ar_text *out, const ar_gpu_accumulator *sum, int low, int high)
{
    for (int distance = low; distance < high; distance *= 2) {
        const char *with[AR_MOST_FIELDS] = {"", ""};
        for (int i = 0; i < sum->count; i++)
            with[i] = ar_text_fragment(out, "shuffle_%s(%s, %d)", ar_type_name(sum->type[i]),
                                       sum->name[i].text, distance);
        ar_gpu_combine(out, sum, "", with);
    }
}

/* The places in shared memory, at `index`, of an accumulator's variables. */
static void cells(const ar_gpu_writer *writer, const ar_gpu_accumulator *sum, const char *index,
                  const char **cell)
{
    for (int i = 0; i < sum->count; i++)
        cell[i] =
            ar_text_fragment(writer->out, "((LOCAL %s *)(scratch + %d))[%s]",
                             ar_type_name(sum->type[i]), i * writer->schedule->group_size, index);
}

/* Writes the accumulator to cell `to` of shared memory, and takes cell `from` in its place. */
static void exchange(ar_gpu_writer *writer, const ar_gpu_accumulator *sum, const char *condition,
                     const char *to, const char *from)
{
    const char *cell[AR_MOST_FIELDS] = {"", ""};
    if (writer->scratch_used || writer->kernel->level_count == 3)
        ar_text_line(writer->out, "BARRIER;");
    writer->scratch_used = true;
    cells(writer, sum, to, cell);
    for (int i = 0; i < sum->count; i++)
        ar_text_line(writer->out, "%s%s = %s;", condition, cell[i], sum->name[i].text);
    ar_text_line(writer->out, "BARRIER;");
    cells(writer, sum, from, cell);
    for (int i = 0; i < sum->count; i++)
        ar_text_line(writer->out, "%s = %s;", sum->name[i].text, cell[i]);
}

void ar_gpu_share(ar_gpu_writer *writer, const ar_gpu_accumulator *sum, int threads, int stride)
{
    int span = threads * stride, step = stride;
    if (writer->target->has_ptx && stride == ar_ceil_pow2(stride)) {
        shuffle(writer->out, sum, stride, (int)ar_min64(span, AR_WARP));
        step = (int)ar_max64(stride, AR_WARP);
    }
    if (writer->target->has_ptx && stride == 1 && span > AR_WARP) {
        int warps = span / AR_WARP;
        exchange(
            writer, sum, "if (thread % 32 == 0) ", "thread / 32",
            ar_text_fragment(writer->out, "thread / %d * %d + thread %% %d", span, warps, warps));
        shuffle(writer->out, sum, 1, warps);
        return;
    }
    for (; step < span; step *= (int)ar_gpu_tuning.shared_radix) {
        int count = (int)ar_min64(ar_gpu_tuning.shared_radix, span / step);
        const char *first =
            ar_text_fragment(writer->out, "thread - thread / %d %% %d * %d", step, count, step);
        const char *cell[AR_MOST_FIELDS] = {"", ""};
        exchange(writer, sum, "", "thread", first);
        cells(writer, sum, ar_text_fragment(writer->out, "(%s) + k * %d", first, step), cell);
        ar_gpu_combine(writer->out, sum,
                       ar_text_fragment(writer->out, "for (int k = 1; k < %d; k++) ", count), cell);
    }
}
