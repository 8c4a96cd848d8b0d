/* Reductions in a GPU kernel: within a thread, across the threads of a loop, and across groups. The
 * order is fixed, so a kernel gives the same bits on every run. */
#include "jit/emit/gpu/reductions.h"

#include "base/util.h"
#include "jit/emit/compounds.h"
#include "jit/emit/functions.h"
#include "jit/tuning/gpu.h"

/* One copy of a reduction. ARGMIN and ARGMAX have a second variable, for the position, and a
 * compound one has a variable for each field. */
typedef struct {
    const ar_instr *instr;
    int count;
    ar_label name[AR_MOST_FIELDS];
    ar_dtype type[AR_MOST_FIELDS];
} accumulator;

typedef struct {
    int count;
    int reduces[AR_MAX_REDUCES];
    int copies;
} accumulators;

static accumulator accumulator_at(const ar_gpu_writer *writer, int reduce, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[reduce];
    bool arg = ar_op_is_arg(instr->combine);
    accumulator sum = {instr,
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

/* Every copy of every reduction of one loop, as a single list. */
static accumulators accumulators_of(const ar_gpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    accumulators all = {.copies = 1};
    for (int i = 0, count = ar_loop_reductions(kernel, stage, all.reduces); i < count; i++)
        if (!kernel->instrs[all.reduces[i]].part)
            all.reduces[all.count++] = all.reduces[i];
    if (all.count)
        all.copies = ar_gpu_copy_count(writer, kernel->instrs[all.reduces[0]].levels);
    all.count *= all.copies;
    return all;
}

static accumulator nth(const ar_gpu_writer *writer, const accumulators *all, int n)
{
    int reduce = all->reduces[n / all->copies];
    return accumulator_at(
        writer, reduce,
        ar_gpu_copy(writer, writer->kernel->instrs[reduce].levels, n % all->copies));
}

static void reset(ar_text *out, const accumulator *sum, bool declare)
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

/* Takes the variables of another accumulator into this one. `condition` is "", or the head of
 * an if or a for. */
static void combine(ar_text *out, const accumulator *sum, const char *condition,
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

void ar_gpu_begin_reductions(ar_gpu_writer *writer, int stage)
{
    accumulators all = accumulators_of(writer, stage);
    for (int n = 0; n < all.count; n++) {
        accumulator sum = nth(writer, &all, n);
        reset(writer->out, &sum, true);
    }
}

/* An if leaves out a point that is not real, and the compiler then does costly terms one by one,
 * behind branches. A selection lets it overlap them, but keeps the loads together only if it has
 * registers to spare. */
void ar_gpu_accumulate(ar_gpu_writer *writer, int reduce, ar_copy copy)
{
    accumulator sum = accumulator_at(writer, reduce, copy);
    int level = ar_instr_level(writer->kernel, sum.instr);
    ar_text *out = writer->out;
    ar_label real =
        ar_label_of("ok%d_%d", level, copy.point[level] / writer->schedule->levels[level].vector);
    bool selects = ar_gpu_is_roomy(writer) && sum.count == 1;
    const char *condition = selects ? "" : ar_text_fragment(out, "if (%s) ", real.text);
    if (selects)
        ar_text_line(out, "{ const %s before = %s;", ar_type_name(sum.type[0]), sum.name[0].text);
    ar_label value = ar_gpu_operand(writer, sum.instr, 0, copy), second = {""};
    if (sum.instr->arg[1] >= 0)
        second = ar_gpu_operand(writer, sum.instr, 1, copy);
    const char *with[2] = {value.text, second.text};
    if (sum.instr->arg[1] >= 0 && sum.count == 1)
        ar_text_line(out, "%s%s = fma(%s, %s, %s);", condition, sum.name[0].text, with[0], with[1],
                     sum.name[0].text);
    else
        combine(out, &sum, condition, with);
    if (selects)
        ar_text_line(out, "%s = %s ? %s : before; }", sum.name[0].text, real.text,
                     sum.name[0].text);
}

/* Combines with the threads whose numbers differ in the bits from `low` up to `high`. */
static void shuffle(ar_text *out, const accumulator *sum, int low, int high)
{
    for (int distance = low; distance < high; distance *= 2) {
        const char *with[AR_MOST_FIELDS] = {"", ""};
        for (int i = 0; i < sum->count; i++)
            with[i] = ar_text_fragment(out, "shuffle_%s(%s, %d)", ar_type_name(sum->type[i]),
                                       sum->name[i].text, distance);
        combine(out, sum, "", with);
    }
}

/* The places in shared memory, at `index`, of an accumulator's variables. */
static void cells(const ar_gpu_writer *writer, const accumulator *sum, const char *index,
                  const char **cell)
{
    for (int i = 0; i < sum->count; i++)
        cell[i] =
            ar_text_fragment(writer->out, "((LOCAL %s *)(scratch + %d))[%s]",
                             ar_type_name(sum->type[i]), i * writer->schedule->group_size, index);
}

/* Writes the accumulator to cell `to` of shared memory, and takes cell `from` in its place. */
static void exchange(ar_gpu_writer *writer, const accumulator *sum, const char *condition,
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

/* Leaves the total of `threads` threads, `stride` apart, in every one of them: by shuffles within a
 * warp where the device has them and the stride is a power of two, and otherwise through shared
 * memory. */
static void share(ar_gpu_writer *writer, const accumulator *sum, int threads, int stride)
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
        combine(writer->out, sum,
                ar_text_fragment(writer->out, "for (int k = 1; k < %d; k++) ", count), cell);
    }
}

void ar_gpu_share_across(ar_gpu_writer *writer, int value, ar_copy copy, int level)
{
    accumulator sum = accumulator_at(writer, value, copy);
    share(writer, &sum, writer->schedule->levels[level].threads,
          writer->schedule->levels[level].stride);
}

/* The places in memory where the group `split` leaves the variables of accumulator n. */
static void partials(const ar_gpu_writer *writer, const accumulators *all, int n,
                     const accumulator *sum, const char *split, const char **cell)
{
    for (int i = 0; i < sum->count; i++)
        cell[i] = ar_text_fragment(
            writer->out, "((volatile GLOBAL %s *)(partials + %d * row))[mine + %s * width + %d]",
            ar_type_name(sum->type[i]), 2 * (int)sum->instr->bits + i, split,
            n % all->copies * writer->schedule->levels[0].threads);
}

/* Sets `last` in the group that is to add up the partial results, once they are all in memory. That
 * is the last to arrive, which also clears the counter for the next launch. */
static void elect_last_group(ar_gpu_writer *writer)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    ar_text *out = writer->out;
    if (schedule->finishing >= 0) {
        ar_text_line(out, "const bool last = %s;", ar_ref_text(schedule->finishing).text);
    } else {
        ar_text_line(out, "BARRIER;");
        ar_text_line(out, "if (thread == 0) { FENCE; arrived = COUNT(counters + root); FENCE; }");
        ar_text_line(out, "BARRIER;");
        ar_text_line(out, "const bool last = arrived == (u32)%s - 1;",
                     ar_ref_text(schedule->splits).text);
        ar_text_line(out, "if (last && thread == 0) counters[root] = 0;");
    }
    /* Some OpenCL compilers go wrong on a barrier after a return. There the other groups run on,
     * with none of their points real. */
    if (writer->target->has_ptx)
        ar_text_line(out, "if (!last) return;");
    for (int u = 0; u < schedule->levels[0].unroll; u++)
        ar_text_line(out, "ok0_%d &= last;", u);
}

static void store_partials(ar_gpu_writer *writer, const accumulators *all)
{
    ar_text *out = writer->out;
    ar_text_line(out, "if (member == 0 && !%s) {", ar_ref_text(writer->schedule->finishing).text);
    for (int n = 0; n < all->count; n++) {
        accumulator sum = nth(writer, all, n);
        const char *cell[AR_MOST_FIELDS] = {"", ""};
        partials(writer, all, n, &sum, "split", cell);
        for (int i = 0; i < sum.count; i++)
            ar_text_line(out, "%s = %s;", cell[i], sum.name[i].text);
    }
    if (writer->schedule->finishing < 0)
        ar_text_line(out, "FENCE;");
    ar_text_line(out, "}");
}

/* Each member of a team takes every `team`th split. */
static void add_partials(ar_gpu_writer *writer, const accumulators *all, int team)
{
    ar_text *out = writer->out;
    for (int n = 0; n < all->count; n++) {
        accumulator sum = nth(writer, all, n);
        reset(out, &sum, false);
    }
    int64_t at_once = ar_min64(ar_gpu_tuning.thread_partials / team,
                               ar_gpu_tuning.partials_in_flight / all->count);
    ar_text_add(out, "#pragma unroll %d\n", (int)ar_max64(at_once, ar_gpu_tuning.reduce_unroll));
    ar_text_line(out, "for (idx s = member; last && s < %s; s += %d) {",
                 ar_ref_text(writer->schedule->splits).text, team);
    for (int n = 0; n < all->count; n++) {
        accumulator sum = nth(writer, all, n);
        const char *cell[AR_MOST_FIELDS] = {"", ""};
        partials(writer, all, n, &sum, "s", cell);
        combine(out, &sum, "", cell);
    }
    ar_text_line(out, "}");
}

/* Each group leaves its partial results in memory, and the last to do so adds them all up in a
 * fixed order. So it is one launch, and no group waits for another. That needs stores to be visible
 * between groups, which OpenCL does not promise: without that, a second launch does the adding.
 * A team is the threads of a group that have the same points of level 0. */
static void finish_split(ar_gpu_writer *writer, const accumulators *all)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    int stride = schedule->levels[writer->kernel->level_count - 1].stride;
    int team = schedule->group_size / schedule->levels[0].threads;
    int points = schedule->levels[0].threads * all->copies;
    ar_text_line(writer->out, "const idx member = thread / %d %% %d, mine = root * %d + lane0;",
                 stride, team, points);
    ar_text_line(writer->out, "const idx width = %s * %d, row = width * %s;",
                 ar_ref_text(schedule->root_groups).text, points,
                 ar_ref_text(schedule->splits).text);
    store_partials(writer, all);
    elect_last_group(writer);
    add_partials(writer, all, team);
    for (int n = 0; n < all->count; n++) {
        accumulator sum = nth(writer, all, n);
        share(writer, &sum, team, stride);
    }
}

void ar_gpu_end_reductions(ar_gpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    int level = kernel->stage_level[stage];
    accumulators all = accumulators_of(writer, stage);
    for (int n = 0; n < all.count; n++) {
        accumulator sum = nth(writer, &all, n);
        share(writer, &sum, writer->schedule->levels[level].threads,
              writer->schedule->levels[level].stride);
    }
    if (level == 1 && kernel->split)
        finish_split(writer, &all);
}
