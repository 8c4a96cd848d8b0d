/* Reductions in a GPU kernel: within a thread, across the threads of a loop, and across groups. The
 * order is fixed, so a kernel gives the same bits on every run. */
#include "jit/emit/gpu/reductions.h"

#include "base/util.h"
#include "jit/emit/gpu/accumulators.h"
#include "jit/tuning/gpu.h"

void ar_gpu_begin_reductions(ar_gpu_writer *writer, int stage)
{
    ar_gpu_accumulators all = ar_gpu_accumulators_of(writer, stage);
    for (int n = 0; n < all.count; n++) {
        ar_gpu_accumulator sum = ar_gpu_nth_accumulator(writer, &all, n);
        ar_gpu_reset(writer->out, &sum, true);
    }
}

/* An if leaves out a point that is not real, and the compiler then does costly terms one by one,
 * behind branches. A selection lets it overlap them, but keeps the loads together only if it has
 * registers to spare. */
void ar_gpu_accumulate(ar_gpu_writer *writer, int reduce, ar_copy copy)
{
    ar_gpu_accumulator sum = ar_gpu_accumulator_at(writer, reduce, copy);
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
        ar_gpu_combine(out, &sum, condition, with);
    if (selects)
        ar_text_line(out, "%s = %s ? %s : before; }", sum.name[0].text, real.text,
                     sum.name[0].text);
}

void ar_gpu_share_across(ar_gpu_writer *writer, int value, ar_copy copy, int level)
{
    ar_gpu_accumulator sum = ar_gpu_accumulator_at(writer, value, copy);
    ar_gpu_share(writer, &sum, writer->schedule->levels[level].threads,
                 writer->schedule->levels[level].stride);
}

/* The places in memory where the group `split` leaves the variables of accumulator n. */
static void partials(const ar_gpu_writer *writer, const ar_gpu_accumulators *all, int n,
                     const ar_gpu_accumulator *sum, const char *split, const char **cell)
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

static void store_partials(ar_gpu_writer *writer, const ar_gpu_accumulators *all)
{
    ar_text *out = writer->out;
    ar_text_line(out, "if (member == 0 && !%s) {", ar_ref_text(writer->schedule->finishing).text);
    for (int n = 0; n < all->count; n++) {
        ar_gpu_accumulator sum = ar_gpu_nth_accumulator(writer, all, n);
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
static void add_partials(ar_gpu_writer *writer, const ar_gpu_accumulators *all, int team)
{
    ar_text *out = writer->out;
    for (int n = 0; n < all->count; n++) {
        ar_gpu_accumulator sum = ar_gpu_nth_accumulator(writer, all, n);
        ar_gpu_reset(out, &sum, false);
    }
    int64_t at_once = ar_min64(ar_gpu_tuning.thread_partials / team,
                               ar_gpu_tuning.partials_in_flight / all->count);
    ar_text_add(out, "#pragma unroll %d\n", (int)ar_max64(at_once, ar_gpu_tuning.reduce_unroll));
    ar_text_line(out, "for (idx s = member; last && s < %s; s += %d) {",
                 ar_ref_text(writer->schedule->splits).text, team);
    for (int n = 0; n < all->count; n++) {
        ar_gpu_accumulator sum = ar_gpu_nth_accumulator(writer, all, n);
        const char *cell[AR_MOST_FIELDS] = {"", ""};
        partials(writer, all, n, &sum, "s", cell);
        ar_gpu_combine(out, &sum, "", cell);
    }
    ar_text_line(out, "}");
}

/* Each group leaves its partial results in memory, and the last to do so adds them all up in a
 * fixed order. So it is one launch, and no group waits for another. That needs stores to be visible
 * between groups, which OpenCL does not promise: without that, a second launch does the adding.
 * A team is the threads of a group that have the same points of level 0. */
static void finish_split(ar_gpu_writer *writer, const ar_gpu_accumulators *all)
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
        ar_gpu_accumulator sum = ar_gpu_nth_accumulator(writer, all, n);
        ar_gpu_share(writer, &sum, team, stride);
    }
}

void ar_gpu_end_reductions(ar_gpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    int level = kernel->stage_level[stage];
    ar_gpu_accumulators all = ar_gpu_accumulators_of(writer, stage);
    for (int n = 0; n < all.count; n++) {
        ar_gpu_accumulator sum = ar_gpu_nth_accumulator(writer, &all, n);
        ar_gpu_share(writer, &sum, writer->schedule->levels[level].threads,
                     writer->schedule->levels[level].stride);
    }
    if (level == 1 && kernel->split)
        finish_split(writer, &all);
}
