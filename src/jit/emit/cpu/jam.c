/* Prints a reduction along rows that takes several rows by turns. */
#include "jit/emit/cpu/jam.h"

#include "jit/emit/cpu/accumulators.h"
#include "jit/emit/cpu/stages.h"

/* Takes a group of rows through level 1 by turns, one cycle of their accumulators at a time, up to
 * the point `reached`. */
static void print_turns(ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_cpu_schedule *schedule = writer->schedule;
    ar_text *out = writer->out;
    int turn = schedule->accumulators;
    ar_cpu_accumulator sums[AR_MAX_REDUCES];
    int count = ar_cpu_loop_accumulators(writer, 2, sums);
    ar_text_line(out, "for (int row = 0; row < %d; row++) {", schedule->jammed_rows);
    for (int i = 0; i < count; i++) {
        ar_cpu_declare_accumulator(writer, &sums[i]);
        ar_cpu_spill(writer, &sums[i], true);
    }
    ar_text_line(out, "}");
    ar_text_line(out, "reached = %s;", kernel->split ? "begin" : "0");
    ar_text_line(out, "for (; grouped && reached + %d <= %s; reached += %d)", turn,
                 kernel->split ? "end" : ar_ref_text(kernel->levels[1].size).text, turn);
    ar_text_line(out, "for (int row = 0; row < %d; row++) {", schedule->jammed_rows);
    ar_text_line(out, "const i64 c%d = top + row * gap;", ar_last_axis(&kernel->levels[0]));
    ar_cpu_print_stage(writer, 1);
    for (int i = 0; i < count; i++)
        ar_cpu_spill(writer, &sums[i], false);
    if (ar_cpu_is_small(kernel, 2))
        ar_text_add(out, "#pragma GCC unroll 4\n");
    ar_text_line(out, "for (int step = 0; step < %d; step += W) {", turn);
    ar_text_line(out, "const i64 c%d = reached + step;", writer->axis);
    ar_cpu_print_stage(writer, 2);
    ar_text_line(out, "}");
    for (int i = 0; i < count; i++)
        ar_cpu_spill(writer, &sums[i], true);
    ar_text_line(out, "}");
}

/* The rows of a group lie `gap` apart, so that even short ones are far enough apart in memory to be
 * separate streams. Each row then takes its last points alone, as do the rows that fill no group.
 */
void ar_cpu_print_jammed_rows(ar_cpu_writer *writer, ar_loop_mode how)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    ar_cpu_accumulator sums[AR_MAX_REDUCES];
    int count = ar_cpu_loop_accumulators(writer, 2, sums);
    int rows = writer->schedule->jammed_rows;
    for (int i = 0; i < count; i++)
        ar_cpu_declare_spills(writer, &sums[i]);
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
    ar_cpu_print_body(writer, 1, how);
    writer->jammed = false;
    ar_text_line(out, "}");
}
