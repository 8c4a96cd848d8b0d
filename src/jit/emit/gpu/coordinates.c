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
            kernel->wide || kernel->extent[axis] < 0
                ? ar_text_fragment(writer->out, "%s / %s", rest.text, extent.text)
                : ar_text_fragment(writer->out, "(MULHI((u32)%s, (u32)p%d) + %s) >> p%d", rest.text,
                                   divisor->magic, rest.text, divisor->shift);
        ar_text_line(writer->out, "idx c%d_%d = %s; %s = %s; c%d_%d -= %s * %s;", axis, u,
                     rest.text, rest.text, quotient, axis, u, rest.text, extent.text);
    }
}

void ar_gpu_print_point(ar_gpu_writer *writer, int level, const char *number)
{
    const ar_level *loop = &writer->kernel->levels[level];
    ar_text_line(writer->out, "idx c%d_0 = min((idx)(%s), (idx)(%s - 1));", loop->first_axis,
                 number, ar_ref_text(loop->size).text);
    print_inner_axes(writer, loop, 0);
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
    const char *start = first;
    if (mapping->overhang == AR_SHIFT_TRIP)
        start = ar_text_fragment(out, "min((idx)(%s), (idx)(%s - %d))", first, end,
                                 ar_trip_points(mapping));
    for (int u = 0; u < mapping->unroll; u++) {
        ar_label rest = ar_label_of("c%d_%d", loop->first_axis, u);
        if (level == 0 && schedule->row_gap >= 0)
            ar_text_line(out, "idx %s = top + %d * p%d;", rest.text, u, schedule->row_gap);
        else
            ar_text_line(out, "idx %s = %s + (lane%d + %d) * %d;", rest.text, start, level,
                         u * mapping->threads, mapping->vector);
        if (mapping->overhang == AR_EXACT_FIT ||
            (mapping->overhang == AR_CLAMP_LAST && u + 1 < mapping->unroll))
            ar_text_line(out, "bool ok%d_%d = true;", level, u);
        else if (mapping->overhang == AR_SHIFT_TRIP)
            ar_text_line(out, "bool ok%d_%d = %s >= %s;", level, u, rest.text, first);
        else
            ar_text_line(out, "bool ok%d_%d = %s < %s; %s = min(%s, (idx)(%s - %d));", level, u,
                         rest.text, end, rest.text, rest.text, end, mapping->vector);
        print_inner_axes(writer, loop, u);
    }
}

static bool are_tiles_whole(const ar_gpu_writer *writer)
{
    return writer->schedule->levels[ar_tiled_level(writer->schedule)].overhang == AR_SHIFT_TILE;
}

void ar_gpu_print_tile_corner(ar_gpu_writer *writer, const char *number)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_level *loop = &kernel->levels[ar_tiled_level(writer->schedule)];
    ar_text *out = writer->out;
    int x = ar_last_axis(loop), tile = writer->schedule->tile;
    ar_text_line(out, "const u32 nx = (p%d + %d) / %d, ny = (p%d + %d) / %d;", kernel->extent[x],
                 tile - 1, tile, kernel->extent[x - 1], tile - 1, tile);
    ar_text_line(out,
                 "u32 rest = %s, tx = rest %% nx, ty = rest / nx %% ny; rest = rest / nx / ny;",
                 number);
    /* Neighbouring groups take tiles (i, j) and (j, i), and so share the L2 cache. */
    if (writer->schedule->mirrored)
        ar_text_line(out, "{ u32 other = (ty + (tx + 1) / 2) %% nx, odd = tx %% 2; "
                          "tx = odd ? other : ty; ty = odd ? ty : other; }");
    ar_text_line(out, "idx x0 = (idx)tx * %d, y0 = (idx)ty * %d;", tile, tile);
    if (are_tiles_whole(writer))
        ar_text_line(out, "x0 = min(x0, p%d - %d); y0 = min(y0, p%d - %d);", kernel->extent[x],
                     tile, kernel->extent[x - 1], tile);
    for (int axis = x - 2; axis >= loop->first_axis; axis--)
        ar_text_line(out, "const idx o%d = rest %% (u32)p%d; rest /= (u32)p%d;", axis,
                     kernel->extent[axis], kernel->extent[axis]);
}

void ar_gpu_print_tile_point(ar_gpu_writer *writer, int u, int vector, const char *column,
                             const char *row)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    int level = ar_tiled_level(writer->schedule), x = ar_last_axis(&kernel->levels[level]);
    ar_ref nx = kernel->extent[x], ny = kernel->extent[x - 1];
    ar_label cx = ar_label_of("c%d_%d", x, u), cy = ar_label_of("c%d_%d", x - 1, u);
    ar_text_line(out, "idx %s = x0 + %s, %s = y0 + %s;", cx.text, column, cy.text, row);
    if (are_tiles_whole(writer)) {
        ar_text_line(out, "bool ok%d_%d = true;", level, u);
    } else {
        ar_text_line(out, "bool ok%d_%d = %s < p%d && %s < p%d;", level, u, cx.text, nx, cy.text,
                     ny);
        ar_text_line(out, "%s = min(%s, p%d - %d); %s = min(%s, p%d - 1);", cx.text, cx.text, nx,
                     vector, cy.text, cy.text, ny);
    }
    for (int axis = kernel->levels[level].first_axis; axis < x - 1; axis++)
        ar_text_line(out, "const idx c%d_%d = o%d;", axis, u, axis);
}

void ar_gpu_print_tile_coordinates(ar_gpu_writer *writer)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    const ar_gpu_level *mapping = &schedule->levels[ar_tiled_level(schedule)];
    int across = schedule->tile / mapping->vector;
    for (int u = 0; u < mapping->unroll; u++)
        ar_gpu_print_tile_point(
            writer, u, mapping->vector,
            ar_text_fragment(writer->out, "thread %% %d * %d", across, mapping->vector),
            ar_text_fragment(writer->out, "thread / %d + %d", across,
                             u * schedule->group_size / across));
}
