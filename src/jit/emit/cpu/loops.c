/* The loops of a CPU kernel. */
#include "jit/emit/cpu/cpu.h"

#include "base/util.h"
#include "jit/tuning/cpu.h"

/* What the body of level 0 does with the loop inside it. */
typedef enum {
    WHOLE,
    PARTIAL, /* runs its share, and leaves the sums in memory */
    FINISH,  /* takes the totals from memory, and goes on */
    CLEAR,   /* down columns: starts the sums in memory */
    ADD_ROW, /* down columns: adds one point of level 1 to them */
} mode;

static void print_body(ar_cpu_writer *writer, int stage, mode how);

static void print_carried(const ar_cpu_writer *writer, int value, bool store)
{
    const char *type = ar_type_name(writer->kernel->instrs[value].type);
    const ar_kernel *kernel = writer->kernel;
    ar_label at = ar_label_of("(%s *)(carried + %d * carried_bytes) + (run1 + c%d)%s", type,
                              ar_carried_number(kernel, value), ar_last_axis(&kernel->levels[1]),
                              writer->schedule->vector_level == 0 ? " * W" : "");
    if (!ar_cpu_is_vector(writer, value) && store)
        ar_text_line(writer->out, "*(%s) = v%d;", at.text, value);
    else if (!ar_cpu_is_vector(writer, value))
        ar_text_line(writer->out, "%s v%d = *(%s);", type, value, at.text);
    else if (store)
        ar_text_line(writer->out, "store_%s(%s, v%d);", type, at.text, value);
    else
        ar_text_line(writer->out, "v%s v%d = load_%s(%s);", type, value, type, at.text);
}

static bool uses(const ar_kernel *kernel, int stage, int value)
{
    for (int i = kernel->stage_first[stage]; i < kernel->stage_first[stage + 1]; i++)
        for (int a = 0; a < 4; a++)
            if (kernel->instrs[i].arg[a] == value)
                return true;
    return false;
}

static void print_stage(const ar_cpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    for (int i = 0; i < kernel->stage_first[stage]; i++)
        if (kernel->instrs[i].carried && uses(kernel, stage, i))
            print_carried(writer, i, false);
    for (int i = kernel->stage_first[stage]; i < kernel->stage_first[stage + 1]; i++) {
        ar_role role = writer->tail ? AR_VARYING : writer->roles[i];
        if (kernel->instrs[i].op == AR_OP_REDUCE)
            ar_cpu_accumulate(writer, i);
        else if (role == AR_POINTED)
            ar_cpu_print_pointed(writer, i);
        else if (role == AR_VARYING)
            ar_cpu_print_instr(writer, i);
        if (kernel->instrs[i].carried)
            print_carried(writer, i, true);
    }
}

/* Lanes to take first, so that the rest of the kernel's first store is aligned. */
static void print_head(const ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    int number = kernel->access_count - 1;
    ar_text_add(writer->out, "%*sn = -((u64)b%d / %d + ", 2 * writer->out->depth, "", number,
                ar_dtypes[ar_kernel_accesses(kernel)[number].dtype].size);
    ar_cpu_print_position(writer, number);
    ar_text_add(writer->out, ") %% W; n = n < stop0 ? n : stop0;\n");
}

/* Leaves in `n` the lanes that the tail is to take next. */
static void print_whole_vectors(ar_cpu_writer *writer, int stage, mode how, bool unroll)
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
    print_body(writer, stage, how);
    ar_text_line(out, "}");
    if (writer->subranges) {
        ar_text_line(out, "if (c%d < edge) break;", axis);
        ar_text_line(out, "}");
    }
    ar_text_line(out, "n = stop%d - c%d;", level, axis);
    if (writer->subranges)
        ar_text_line(out, "n = n < W ? n : W;");
}

/* Whether a loop is worth unrolling. */
static bool is_small(const ar_kernel *kernel, int stage)
{
    return kernel->stage_first[ar_loop_end(kernel, stage)] - kernel->stage_first[stage] <=
           ar_cpu_tuning.unrolled_instrs;
}

/* The last axis of a level, from where its coordinate stands up to stop<level>. */
static void print_run(ar_cpu_writer *writer, int stage, mode how)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_cpu_schedule *schedule = writer->schedule;
    ar_text *out = writer->out;
    int level = kernel->stage_level[stage], axis = ar_last_axis(&kernel->levels[level]);
    bool small = is_small(kernel, stage);
    bool leaf = level == kernel->level_count - 1 && level > 0,
         vector = level == schedule->vector_level && writer->width > 1;
    if (!vector) {
        if (small && leaf && kernel->extent[axis] < 0)
            ar_text_add(out, "#pragma GCC unroll 32\n");
        ar_text_line(out, "for (; c%d < stop%d; c%d++) {", axis, level, axis);
        print_body(writer, stage, how);
        ar_text_line(out, "}");
        return;
    }
    ar_text_line(out, "i64 n = 0, vectors = (stop%d - c%d + W - 1) / W;", level, axis);
    if (schedule->streaming && kernel->level_count == 1)
        print_head(writer);
    writer->subranges = ar_cpu_find_subranges(writer, stage);
    ar_text_line(out, "for (;;) {");
    ar_text_line(out, "if (!n) {");
    print_whole_vectors(writer, stage, how, small && leaf && !kernel->levels[level].ragged);
    ar_text_line(out, "if (!n) break;");
    ar_text_line(out, "}");
    ar_text_line(out, "const vi32 live = lane < (i32)n;");
    writer->tail = true;
    print_body(writer, stage, how);
    writer->tail = false;
    if (writer->subranges || (schedule->streaming && kernel->level_count == 1))
        ar_text_line(out, "c%d += n; n = 0;", axis);
    else
        ar_text_line(out, "break;");
    ar_text_line(out, "}");
    int reduces[AR_MAX_REDUCES], count = ar_loop_reductions(kernel, stage, reduces);
    if (level == 0 || schedule->accumulators == writer->width)
        return;
    ar_text_line(out, "for (; vectors %% %d; vectors++) {", schedule->accumulators / writer->width);
    for (int i = 0; i < count; i++) {
        ar_cpu_accumulator sum = ar_cpu_accumulator_of(writer, reduces[i]);
        ar_cpu_rotate_accumulator(writer, &sum);
    }
    ar_text_line(out, "}");
}

static ar_label first_lane(const ar_cpu_writer *writer, int value)
{
    return ar_label_of("v%d%s", value, ar_cpu_is_vector(writer, value) ? "[0]" : "");
}

/* Opens a loop over the runs of an inner level's last axis. Point p of the level is run<level> +
 * its coordinate. */
static void open_runs(const ar_cpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    int level = kernel->stage_level[stage];
    const ar_level *loop = &kernel->levels[level];
    int last = ar_last_axis(loop);
    ar_label begin = {"0"}, end = ar_ref_text(loop->size),
             extent = ar_ref_text(kernel->extent[last]);
    if (loop->ragged) {
        begin = first_lane(writer, ar_first_reduce(kernel, stage)->arg[2]);
        end = first_lane(writer, ar_first_reduce(kernel, stage)->arg[3]);
    } else if (level == 1 && kernel->split) {
        begin = ar_label_of("begin");
        end = ar_label_of("end");
    }
    if (writer->jammed)
        begin = ar_label_of("reached");
    if (loop->axis_count == 1) {
        ar_text_line(out, "{");
        ar_text_line(out, "i64 c%d = %s; const i64 run%d = 0, stop%d = %s;", last, begin.text,
                     level, level, end.text);
        return;
    }
    ar_text_line(out, "for (i64 run%d = %s - %s %% %s; run%d < %s; run%d += %s) {", level,
                 begin.text, begin.text, extent.text, level, end.text, level, extent.text);
    ar_text_line(out, "i64 c%d = %s > run%d ? %s - run%d : 0, rest = run%d / %s;", last, begin.text,
                 level, begin.text, level, level, extent.text);
    ar_text_line(out, "const i64 stop%d = %s - run%d < %s ? %s - run%d : %s;", level, end.text,
                 level, extent.text, end.text, level, extent.text);
    for (int axis = last - 1; axis > loop->first_axis; axis--)
        ar_text_line(out, "const i64 c%d = rest %% p%d; rest /= p%d;", axis, kernel->extent[axis],
                     kernel->extent[axis]);
    ar_text_line(out, "const i64 c%d = rest;", loop->first_axis);
}

static void print_loop(ar_cpu_writer *writer, int stage, mode how)
{
    int reduces[AR_MAX_REDUCES], count = ar_loop_reductions(writer->kernel, stage, reduces);
    ar_cpu_accumulator sums[AR_MAX_REDUCES];
    for (int i = 0; i < count; i++) {
        sums[i] = ar_cpu_accumulator_of(writer, reduces[i]);
        if (writer->jammed)
            ar_cpu_spill(writer, &sums[i], false);
        else
            ar_cpu_declare_accumulator(writer, &sums[i]);
        if (how == FINISH || how == ADD_ROW)
            ar_cpu_move_partial(writer, &sums[i], false);
    }
    if (how == ADD_ROW) {
        print_stage(writer, stage);
    } else if (how == WHOLE || how == PARTIAL) {
        open_runs(writer, stage);
        print_run(writer, stage, WHOLE);
        ar_text_line(writer->out, "}");
    }
    for (int i = 0; i < count; i++) {
        ar_cpu_conclude_accumulator(writer, &sums[i], how != FINISH);
        if (how != WHOLE && how != FINISH)
            ar_cpu_move_partial(writer, &sums[i], true);
    }
}

static void print_body(ar_cpu_writer *writer, int stage, mode how)
{
    const ar_kernel *kernel = writer->kernel;
    int end = ar_loop_end(kernel, stage);
    print_stage(writer, stage);
    while (++stage < end) {
        print_loop(writer, stage, how);
        if (how != WHOLE && how != FINISH)
            return;
        stage = ar_loop_end(kernel, stage);
        print_stage(writer, stage);
    }
}

/* Takes a group of rows through level 1 by turns, one cycle of their accumulators at a
 * time, up to `reached`. Each row's terms keep their order. */
static void print_turns(ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_cpu_schedule *schedule = writer->schedule;
    ar_text *out = writer->out;
    int reduces[AR_MAX_REDUCES], count = ar_loop_reductions(kernel, 2, reduces);
    int turn = schedule->accumulators;
    ar_cpu_accumulator sums[AR_MAX_REDUCES];
    ar_text_line(out, "for (int row = 0; row < %d; row++) {", schedule->jammed_rows);
    for (int i = 0; i < count; i++) {
        sums[i] = ar_cpu_accumulator_of(writer, reduces[i]);
        ar_cpu_declare_accumulator(writer, &sums[i]);
        ar_cpu_spill(writer, &sums[i], true);
    }
    ar_text_line(out, "}");
    ar_text_line(out, "reached = %s;", kernel->split ? "begin" : "0");
    ar_text_line(out, "for (; grouped && reached + %d <= %s; reached += %d)", turn,
                 kernel->split ? "end" : ar_ref_text(kernel->levels[1].size).text, turn);
    ar_text_line(out, "for (int row = 0; row < %d; row++) {", schedule->jammed_rows);
    ar_text_line(out, "const i64 c%d = top + row * gap;", ar_last_axis(&kernel->levels[0]));
    print_stage(writer, 1);
    for (int i = 0; i < count; i++)
        ar_cpu_spill(writer, &sums[i], false);
    if (is_small(kernel, 2))
        ar_text_add(out, "#pragma GCC unroll 4\n");
    ar_text_line(out, "for (int step = 0; step < %d; step += W) {", turn);
    ar_text_line(out, "const i64 c%d = reached + step;", writer->axis);
    print_stage(writer, 2);
    ar_text_line(out, "}");
    for (int i = 0; i < count; i++)
        ar_cpu_spill(writer, &sums[i], true);
    ar_text_line(out, "}");
}

/* The rows of a group lie `gap` apart, so that short ones too make streams of their own. Each then
 * ends alone, and so do the rows that are left over. */
static void print_jammed_rows(ar_cpu_writer *writer, mode how)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    int reduces[AR_MAX_REDUCES], count = ar_loop_reductions(kernel, 2, reduces);
    int rows = writer->schedule->jammed_rows;
    for (int i = 0; i < count; i++) {
        ar_cpu_accumulator sum = ar_cpu_accumulator_of(writer, reduces[i]);
        ar_cpu_declare_spills(writer, &sum);
    }
    ar_text_line(out, "for (i64 done = 0, reached = 0, gap = stop0 / %d; done < stop0; done++) {",
                 rows);
    ar_text_line(out, "const i64 grouped = done < gap * %d, top = done / %d, row = done %% %d;",
                 rows, rows, rows);
    ar_text_line(out, "if (!row) {");
    print_turns(writer);
    ar_text_line(out, "}");
    ar_text_line(out, "const i64 c%d = grouped ? top + row * gap : done;",
                 ar_last_axis(&kernel->levels[0]));
    writer->jammed = true;
    print_body(writer, 1, how);
    writer->jammed = false;
    ar_text_line(out, "}");
}

static void print_row(ar_cpu_writer *writer, mode how)
{
    if (writer->schedule->jammed_rows && how != FINISH) {
        print_jammed_rows(writer, how);
        return;
    }
    ar_text_line(writer->out, "{");
    ar_text_line(writer->out, "i64 c%d = 0;", ar_last_axis(&writer->kernel->levels[0]));
    print_run(writer, 1, how);
    ar_text_line(writer->out, "}");
}

static void print_box(ar_cpu_writer *writer, mode how)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    ar_text_line(out, "for (i64 y = 0; y < ny; y++) {");
    if (kernel->levels[0].axis_count > 1)
        ar_text_line(out, "const i64 c%d = y;", ar_last_axis(&kernel->levels[0]) - 1);
    if (how == PARTIAL && writer->schedule->vector_level == 0 && kernel->level_count == 2) {
        int last = ar_last_axis(&kernel->levels[1]);
        print_row(writer, CLEAR);
        open_runs(writer, 2);
        ar_text_line(out, "for (; c%d < stop1; c%d++)", last, last);
        print_row(writer, ADD_ROW);
        ar_text_line(out, "}");
    } else {
        print_row(writer, how);
    }
    ar_text_line(out, "}");
}

static void print_locals(const ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    ar_text_line(
        out,
        "const i64 stop0 = t->nx, ny = t->ny, begin = t->begin, end = t->end, pitch = t->pitch;");
    ar_text_line(out,
                 "char *const carried = t->carried; const i64 carried_bytes = t->carried_bytes;");
    ar_text_line(out, "const routine *const math = t->math;");
    for (int i = 0; i < kernel->param_count; i++)
        ar_text_line(out, "const i64 p%d = t->params[%d];", i, i);
    for (int i = 0; kernel->split && i < 2 * kernel->reduce_count; i++)
        ar_text_line(out, "char *const partial%d = t->partial[%d];", i, i);
    for (int i = 0; i < kernel->access_count; i++) {
        const ar_access *access = &ar_kernel_accesses(kernel)[i];
        const char *type = ar_type_name(access->dtype);
        if (access->buffer < 0)
            ar_text_line(out, "const i64 b%d = t->origin[%d];", i, i);
        else
            ar_text_line(out, "%s *const b%d = (%s *)t->base[%d] + %d * t->origin[%d];", type, i,
                         type, i, ar_dtype_parts(access->dtype), i);
    }
}

void ar_emit_cpu_source(ar_text *out, const ar_kernel *kernel, const ar_target *target)
{
    const ar_cpu_schedule *schedule = ar_cpu_schedule_of(kernel);
    ar_cpu_writer writer = {.out = out,
                            .kernel = kernel,
                            .schedule = schedule,
                            .target = target,
                            .width = schedule->width,
                            .axis = ar_last_axis(&kernel->levels[schedule->vector_level])};
    ar_cpu_find_vectors(&writer);
    ar_cpu_print_prelude(&writer);
    ar_text_line(out, "\nvoid " AR_KERNEL_NAME "(const task *t) {");
    print_locals(&writer);
    print_stage(&writer, 0);
    if (kernel->split) {
        ar_text_line(out, "if (t->finish) {");
        print_box(&writer, FINISH);
        ar_text_line(out, "return;");
        ar_text_line(out, "}");
    }
    print_box(&writer, kernel->split ? PARTIAL : WHOLE);
    if (schedule->streaming && target->vector_bytes == 32)
        ar_text_line(out, "__asm__ volatile(\"sfence\" ::: \"memory\");");
    ar_text_line(out, "}");
}
