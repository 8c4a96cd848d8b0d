/* Each group of a two-way kernel is a part. The groups take the trips of level 0 by turns, and a
 * thread's partial results are the copies of the store's value for its first row. */
#include "jit/emit/gpu/two_way.h"

#include "jit/emit/functions.h"
#include "jit/emit/gpu/coordinates.h"
#include "jit/emit/gpu/reductions.h"

#define COLUMNS (1u << 1)

static void declare(ar_gpu_writer *writer, int store)
{
    const ar_instr *instr = &writer->kernel->instrs[store];
    ar_label start = ar_constant_text(instr->type, ar_reduce_identity(instr->combine, instr->type));
    for (int n = 0; n < ar_gpu_copy_count(writer, COLUMNS); n++)
        ar_text_line(writer->out, "%s %s = %s;", ar_type_name(instr->type),
                     ar_gpu_name(writer, 'v', store, ar_gpu_copy(writer, COLUMNS, n)).text,
                     start.text);
}

void ar_gpu_open_part(ar_gpu_writer *writer)
{
    for (int i = 0; i < writer->kernel->instr_count; i++)
        if (writer->kernel->instrs[i].accumulates)
            declare(writer, i);
    ar_gpu_print_coordinates(writer, 1, "0", ar_ref_text(writer->kernel->levels[1].size).text);
    ar_text_line(writer->out, "for (idx root = group; root < %s; root += GROUPS) {",
                 ar_ref_text(writer->schedule->root_groups).text);
    writer->scratch_used = true; /* by the trip before */
}

void ar_gpu_accumulate_partial(ar_gpu_writer *writer, int store, ar_copy copy)
{
    const ar_instr *instr = &writer->kernel->instrs[store];
    ar_label sum = ar_gpu_name(writer, 'v', store, (ar_copy){{0, copy.point[1]}});
    ar_label term = ar_gpu_operand(writer, instr, 0, copy);
    int u = copy.point[0] / writer->schedule->levels[0].vector;
    if (instr->arg[1] >= 0)
        ar_text_line(writer->out, "if (ok0_%d) %s = fma(%s, %s, %s);", u, sum.text, term.text,
                     ar_gpu_operand(writer, instr, 1, copy).text, sum.text);
    else
        ar_text_line(writer->out, "if (ok0_%d) %s = %s(%s, %s);", u, sum.text,
                     ar_function_name(instr->combine, instr->type, instr->type).text, sum.text,
                     term.text);
}

/* The copies take turns in the first one's variable, in a loop, since some OpenCL compilers take
 * long over each barrier. */
static void finish(ar_gpu_writer *writer, int store)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[store];
    const ar_gpu_level *row = &writer->schedule->levels[1];
    ar_text *out = writer->out;
    const ar_copy first = {{0}};
    ar_label sum = ar_gpu_name(writer, 'v', store, first);
    ar_label size = ar_ref_text(kernel->levels[1].size);
    int count = ar_gpu_copy_count(writer, COLUMNS);
    ar_text_line(out, "%s held%d[%d];", ar_type_name(instr->type), store, count);
    for (int n = 0; n < count; n++)
        ar_text_line(out, "held%d[%d] = %s;", store, n,
                     ar_gpu_name(writer, 'v', store, ar_gpu_copy(writer, COLUMNS, n)).text);
    if (writer->target->has_ptx)
        ar_text_add(out, "#pragma unroll\n");
    ar_text_line(out, "for (int n = 0; n < %d; n++) {", count);
    ar_text_line(out, "const idx column = (lane1 + n / %d * %d) * %d + n %% %d;", row->vector,
                 row->threads, row->vector, row->vector);
    ar_text_line(out, "%s = held%d[n];", sum.text, store);
    ar_gpu_share_across(writer, store, first, 0);
    ar_text_line(out, "if (lane0 == 0 && column < %s) b%d[(idx)group * %s + column] = %s;",
                 size.text, ar_kernel_accesses(kernel)[instr->access].buffer, size.text, sum.text);
    ar_text_line(out, "}");
}

void ar_gpu_close_part(ar_gpu_writer *writer)
{
    ar_text_line(writer->out, "}");
    for (int i = 0; i < writer->kernel->instr_count; i++)
        if (writer->kernel->instrs[i].accumulates)
            finish(writer, i);
}
