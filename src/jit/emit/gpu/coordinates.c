/* Works out which points a thread of a GPU kernel takes. One past the end is clamped to the last,
 * so that every thread reaches every barrier. */
#include "jit/emit/gpu/coordinates.h"

/* The first axis's coordinate holds the number of a point. This divides the others out of it. */
static void print_inner_axes(ar_gpu_writer *writer, const ar_level *loop, int u)
{
    const ar_kernel *kernel = writer->kernel;
    ar_label rest = ar_label_of("c%d_%d", loop->first_axis, u);
    for (int axis = ar_last_axis(loop); axis > loop->first_axis; axis--) {
        const ar_divisor *divisor = &writer->schedule->divisors[axis];
        ar_label extent = ar_ref_text(kernel->extent[axis]);
        const char *quotient =
            kernel->wide ? ar_text_fragment(writer->out, "%s / %s", rest.text, extent.text)
                         : ar_text_fragment(writer->out, "(MULHI((u32)%s, (u32)p%d) + %s) >> p%d",
                                            rest.text, divisor->magic, rest.text, divisor->shift);
        ar_text_line(writer->out, "idx c%d_%d = %s; %s = %s; c%d_%d -= %s * %s;", axis, u,
                     rest.text, rest.text, quotient, axis, u, rest.text, extent.text);
    }
}

void ar_gpu_print_coordinates(ar_gpu_writer *writer, int level, const char *first, const char *end)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_gpu_schedule *schedule = writer->schedule;
    const ar_level *loop = &kernel->levels[level];
    const ar_gpu_level *mapping = &schedule->levels[level];
    ar_text *out = writer->out;
    /* In a stencil, the points are cut into strips of `unroll` rows, and a thread takes a column of
     * one. */
    if (level == 0 && schedule->row_gap >= 0)
        ar_text_line(out, "idx top = (root * %d + lane0) * %d; top += top / p%d * p%d * %d;",
                     mapping->threads, mapping->vector, schedule->row_gap, schedule->row_gap,
                     mapping->unroll - 1);
    for (int u = 0; u < mapping->unroll; u++) {
        ar_label rest = ar_label_of("c%d_%d", loop->first_axis, u);
        if (level == 0 && schedule->row_gap >= 0)
            ar_text_line(out, "idx %s = top + %d * p%d;", rest.text, u, schedule->row_gap);
        else
            ar_text_line(out, "idx %s = %s + (lane%d + %d) * %d;", rest.text, first, level,
                         u * mapping->threads, mapping->vector);
        if (mapping->exact)
            ar_text_line(out, "bool ok%d_%d = true;", level, u);
        else
            ar_text_line(out, "bool ok%d_%d = %s < %s; %s = min(%s, (idx)(%s - %d));", level, u,
                         rest.text, end, rest.text, rest.text, end, mapping->vector);
        print_inner_axes(writer, loop, u);
    }
}

/* Copies a transposed input to shared memory, with neighbouring threads along its contiguous axis.
 */
static void print_staging(ar_gpu_writer *writer, int number)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_access *access = &ar_kernel_accesses(kernel)[number];
    ar_text *out = writer->out;
    int x = ar_last_axis(&kernel->levels[0]), tile = writer->schedule->tile,
        rows = writer->schedule->group_size / tile;
    int parts = ar_dtype_parts(access->dtype);
    ar_text_add(out, "#pragma unroll\n");
    ar_text_line(out, "for (int k = 0; k < %d; k += %d) {", tile, rows);
    ar_text_line(out, "const idx x = thread / %d + k, y = thread %% %d;", tile, tile);
    ar_text_add(out, "    idx at = %s + min(y0 + y, p%d - 1)", ar_ref_text(access->offset).text,
                kernel->extent[x - 1]);
    ar_print_term(out, ar_text_fragment(out, "min(x0 + x, p%d - 1)", kernel->extent[x]),
                  access->step[x]);
    for (int axis = 0; axis < x - 1; axis++)
        ar_print_term(out, ar_label_of("o%d", axis).text, access->step[axis]);
    ar_text_add(out, ";\n");
    if (kernel->checked)
        ar_text_line(out, "at = ar_checked(watch, %d, at, 1);", access->buffer);
    for (int part = 0; part < parts; part++)
        ar_text_line(out, "tile%d[(x * %d + y) * %d + %d] = b%d[at * %d + %d];", number, tile + 1,
                     parts, part, access->buffer, parts, part);
    ar_text_line(out, "}");
}

void ar_gpu_print_tile(ar_gpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_gpu_schedule *schedule = writer->schedule;
    const ar_gpu_level *mapping = &schedule->levels[0];
    ar_text *out = writer->out;
    int x = ar_last_axis(&kernel->levels[0]), tile = schedule->tile,
        across = tile / mapping->vector;
    ar_ref nx = kernel->extent[x], ny = kernel->extent[x - 1];
    ar_text_line(out, "const u32 nx = (p%d + %d) / %d, ny = (p%d + %d) / %d;", nx, tile - 1, tile,
                 ny, tile - 1, tile);
    ar_text_line(out, "u32 tx = group %% nx, ty = group / nx %% ny, rest = group / nx / ny;");
    /* Neighbouring groups take tiles (i, j) and (j, i), and so share the L2 cache. */
    if (schedule->mirrored)
        ar_text_line(out, "{ u32 other = (ty + (tx + 1) / 2) %% nx, odd = tx %% 2; "
                          "tx = odd ? other : ty; ty = odd ? ty : other; }");
    ar_text_line(out, "const idx x0 = (idx)tx * %d, y0 = (idx)ty * %d;", tile, tile);
    for (int axis = x - 2; axis >= 0; axis--)
        ar_text_line(out, "const idx o%d = rest %% (u32)p%d; rest /= (u32)p%d;", axis,
                     kernel->extent[axis], kernel->extent[axis]);
    for (int i = 0; i < kernel->access_count; i++)
        if (schedule->accesses[i].staged)
            print_staging(writer, i);
    ar_text_line(out, "BARRIER;");
    for (int u = 0; u < mapping->unroll; u++) {
        ar_label cx = ar_label_of("c%d_%d", x, u), cy = ar_label_of("c%d_%d", x - 1, u);
        ar_text_line(out, "idx %s = x0 + thread %% %d * %d, %s = y0 + thread / %d + %d;", cx.text,
                     across, mapping->vector, cy.text, across, u * schedule->group_size / across);
        ar_text_line(out, "bool ok0_%d = %s < p%d && %s < p%d;", u, cx.text, nx, cy.text, ny);
        ar_text_line(out, "%s = min(%s, p%d - %d); %s = min(%s, p%d - 1);", cx.text, cx.text, nx,
                     mapping->vector, cy.text, cy.text, ny);
        for (int axis = 0; axis < x - 1; axis++)
            ar_text_line(out, "const idx c%d_%d = o%d;", axis, u, axis);
    }
}
