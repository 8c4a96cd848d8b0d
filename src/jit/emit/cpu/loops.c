/* Prints the loops of a CPU kernel, each with the stages and the loops that lie inside it. */
#include "jit/emit/cpu/loops.h"

#include "jit/emit/cpu/accumulators.h"
#include "jit/emit/cpu/panels.h"
#include "jit/emit/cpu/stages.h"
#include "jit/emit/cpu/subranges.h"
#include "jit/tuning/cpu.h"

/* Sets `n` to the lanes to take first, so that the kernel's last store is aligned from there on. */
static void print_head(const ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    int number = kernel->access_count - 1;
    ar_print_indent(writer->out);
    ar_text_add(writer->out, "n = -((u64)b%d / %d + ", number,
                ar_dtypes[ar_kernel_accesses(kernel)[number].dtype].size);
    ar_cpu_print_position(writer, number);
    ar_text_add(writer->out, ") %% W; n = n < stop0 ? n : stop0;\n");
}

static void print_trip(ar_cpu_writer *writer, int stage, ar_loop_mode how)
{
    ar_cpu_open_trip(writer);
    ar_cpu_print_body(writer, stage, how);
    ar_cpu_close_trip(writer);
}

/* Leaves in `n` the lanes that the tail is to take next. */
static void print_whole_vectors(ar_cpu_writer *writer, int stage, ar_loop_mode how, bool unroll)
{
    ar_text *out = writer->out;
    int level = writer->schedule->vector_level, axis = writer->axis;
    if (writer->subranges) {
        ar_text_line(out, "while (c%d + W <= stop%d) {", axis, level);
        ar_cpu_begin_subrange(writer, stage);
        ar_text_line(out, "if (length < W) break;");
    }
    if (unroll)
        ar_text_add(out, "#pragma GCC unroll 4\n");
    ar_text_line(out, "for (; c%d + W <= %s; c%d += W) {", axis,
                 writer->subranges ? "edge" : ar_label_of("stop%d", level).text, axis);
    print_trip(writer, stage, how);
    ar_text_line(out, "}");
    if (writer->subranges) {
        ar_text_line(out, "if (c%d < edge) break;", axis);
        ar_text_line(out, "}");
    }
    ar_text_line(out, "n = stop%d - c%d;", level, axis);
    if (writer->subranges)
        ar_text_line(out, "n = n < W ? n : W;");
}

bool ar_cpu_is_small(const ar_kernel *kernel, int stage)
{
    return kernel->stage_first[ar_loop_end(kernel, stage)] - kernel->stage_first[stage] <=
           ar_cpu_tuning.unrolled_instrs;
}

/* The body is printed twice: for whole vectors, and for a tail of `n` lanes. The tail also serves
 * for the first lanes before aligned stores, and for a vector across the edge of a subrange. */
static void print_vector_loop(ar_cpu_writer *writer, int stage, ar_loop_mode how, bool unroll)
{
    ar_text *out = writer->out;
    int level = writer->schedule->vector_level, axis = writer->axis;
    bool aligns = writer->schedule->streaming && writer->kernel->level_count == 1;
    ar_text_line(out, "i64 n = 0, vectors = (stop%d - c%d + W - 1) / W;", level, axis);
    if (aligns)
        print_head(writer);
    writer->subranges = !writer->schedule->folded_axes && ar_cpu_find_subranges(writer, stage);
    ar_text_line(out, "for (;;) {");
    ar_text_line(out, "if (!n) {");
    print_whole_vectors(writer, stage, how, unroll);
    ar_text_line(out, "if (!n) break;");
    ar_text_line(out, "}");
    ar_text_line(out, "const vi32 live = lane < (i32)n;");
    writer->tail = true;
    print_trip(writer, stage, how);
    writer->tail = false;
    if (writer->subranges || aligns)
        ar_text_line(out, "c%d += n; n = 0;", axis);
    else
        ar_text_line(out, "break;");
    ar_text_line(out, "}");
}

/* Rotates the accumulators on to the end of their cycle, so that each is in its own place again. */
static void complete_cycle(const ar_cpu_writer *writer, int stage)
{
    int cycle = writer->schedule->accumulators / writer->width;
    if (cycle <= 1)
        return;
    ar_cpu_accumulator sums[AR_MAX_REDUCES];
    int count = ar_cpu_loop_accumulators(writer, stage, sums);
    ar_text_line(writer->out, "for (; vectors %% %d; vectors++) {", cycle);
    for (int i = 0; i < count; i++)
        ar_cpu_rotate_accumulator(writer, &sums[i]);
    ar_text_line(writer->out, "}");
}

void ar_cpu_print_run(ar_cpu_writer *writer, int stage, ar_loop_mode how)
{
    const ar_kernel *kernel = writer->kernel;
    int level = kernel->stage_level[stage], axis = ar_last_axis(&kernel->levels[level]);
    bool unroll = level > 0 && level == kernel->level_count - 1 && ar_cpu_is_small(kernel, stage);
    if (level == writer->schedule->vector_level && writer->width > 1) {
        print_vector_loop(writer, stage, how, unroll && !kernel->levels[level].ragged);
        complete_cycle(writer, stage);
        return;
    }
    if (unroll && kernel->extent[axis] < 0)
        ar_text_add(writer->out, "#pragma GCC unroll %d\n",
                    (int)ar_cpu_tuning.common.specialised_extent);
    ar_text_line(writer->out, "for (; c%d < stop%d; c%d++) {", axis, level, axis);
    ar_cpu_print_body(writer, stage, how);
    ar_text_line(writer->out, "}");
}

static const char *first_lane(const ar_cpu_writer *writer, int value)
{
    return ar_text_fragment(writer->out, "v%d%s", value,
                            ar_cpu_is_vector(writer, value) ? "[0]" : "");
}

void ar_cpu_open_runs(const ar_cpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    int level = kernel->stage_level[stage];
    const ar_level *loop = &kernel->levels[level];
    int last = ar_last_axis(loop);
    ar_label size = ar_ref_text(loop->size), extent = ar_ref_text(kernel->extent[last]);
    const char *begin = "0", *end = size.text;
    if (loop->ragged) {
        begin = first_lane(writer, ar_first_reduce(kernel, stage)->arg[2]);
        end = first_lane(writer, ar_first_reduce(kernel, stage)->arg[3]);
    } else if (level == 1 && kernel->split) {
        begin = "begin";
        end = "end";
    }
    if (writer->jammed)
        begin = "reached";
    if (loop->axis_count == 1) {
        ar_text_line(out, "{");
        ar_text_line(out, "i64 c%d = %s; const i64 run%d = 0, stop%d = %s;", last, begin, level,
                     level, end);
        return;
    }
    ar_text_line(out, "for (i64 run%d = %s - %s %% %s; run%d < %s; run%d += %s) {", level, begin,
                 begin, extent.text, level, end, level, extent.text);
    ar_text_line(out, "i64 c%d = %s > run%d ? %s - run%d : 0, rest = run%d / %s;", last, begin,
                 level, begin, level, level, extent.text);
    ar_text_line(out, "const i64 stop%d = %s - run%d < %s ? %s - run%d : %s;", level, end, level,
                 extent.text, end, level, extent.text);
    for (int axis = last - 1; axis > loop->first_axis; axis--)
        ar_text_line(out, "const i64 c%d = rest %% p%d; rest /= p%d;", axis, kernel->extent[axis],
                     kernel->extent[axis]);
    ar_text_line(out, "const i64 c%d = rest;", loop->first_axis);
}

/* Whether a loop lies inside the vector loop of level 0, and its extents are literals. */
static bool is_known(const ar_cpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    int level = kernel->stage_level[stage];
    return writer->schedule->vector_level == 0 && kernel->level_count == 2 &&
           kernel->extent[kernel->levels[level].first_axis] < 0;
}

/* A loop for each axis, in place of the runs and their divisions. */
static void print_known_loops(ar_cpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    int level = kernel->stage_level[stage];
    const ar_level *loop = &kernel->levels[level];
    const char *before = "0";
    for (int axis = loop->first_axis; axis <= ar_last_axis(loop); axis++) {
        ar_cpu_print_known_loop(writer, axis);
        if (axis < ar_last_axis(loop))
            before = ar_text_fragment(writer->out, "(%s + c%d) * %s", before, axis,
                                      ar_ref_text(kernel->extent[axis + 1]).text);
    }
    ar_text_line(writer->out, "{");
    ar_text_line(writer->out, "const i64 run%d = %s;", level, before);
    ar_cpu_print_body(writer, stage, AR_LOOP_WHOLE);
    ar_text_line(writer->out, "}");
}

static void print_loop(ar_cpu_writer *writer, int stage, ar_loop_mode how)
{
    ar_cpu_accumulator sums[AR_MAX_REDUCES];
    int count = ar_cpu_loop_accumulators(writer, stage, sums);
    for (int i = 0; i < count; i++) {
        if (writer->jammed)
            ar_cpu_spill(writer, &sums[i], false);
        else
            ar_cpu_declare_accumulator(writer, &sums[i]);
        if (how == AR_LOOP_FINISH || how == AR_LOOP_VISIT)
            ar_cpu_move_partial(writer, &sums[i], false);
    }
    if (how == AR_LOOP_VISIT) {
        int axis = writer->kernel->axis_count - 1;
        ar_text_line(writer->out, "for (i64 c%d = from; c%d < to; c%d++) {", axis, axis, axis);
        ar_cpu_print_stage(writer, stage);
        ar_text_line(writer->out, "}");
    } else if (how == AR_LOOP_WHOLE && is_known(writer, stage)) {
        print_known_loops(writer, stage);
    } else if (how == AR_LOOP_WHOLE || how == AR_LOOP_PARTIAL) {
        ar_cpu_open_runs(writer, stage);
        ar_cpu_print_run(writer, stage, AR_LOOP_WHOLE);
        ar_text_line(writer->out, "}");
    }
    for (int i = 0; i < count; i++) {
        ar_cpu_conclude_accumulator(writer, &sums[i], how != AR_LOOP_FINISH);
        if (how != AR_LOOP_WHOLE && how != AR_LOOP_FINISH)
            ar_cpu_move_partial(writer, &sums[i], true);
    }
}

void ar_cpu_print_body(ar_cpu_writer *writer, int stage, ar_loop_mode how)
{
    const ar_kernel *kernel = writer->kernel;
    int end = ar_loop_end(kernel, stage);
    ar_cpu_print_stage(writer, stage);
    while (++stage < end) {
        ar_loop_mode now = stage < writer->pass ? AR_LOOP_FINISH : how;
        print_loop(writer, stage, now);
        if (now != AR_LOOP_WHOLE && now != AR_LOOP_FINISH)
            return;
        stage = ar_loop_end(kernel, stage);
        ar_cpu_print_stage(writer, stage);
    }
}
