/* The frame of a GPU kernel: dialect, signature, and the loops with their coordinates. */
#include "jit/emit/gpu/gpu.h"

#include "base/util.h"
#include "jit/emit/dialect.h"
#include "jit/ir/user.h"

static void print_prelude(ar_gpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_target *target = writer->target;
    ar_text *out = writer->out;
    ar_print_types(out, target);
    if (kernel->text_bytes)
        ar_print_user_text(out, target, ar_kernel_text(kernel), false);
    ar_print_dialect(out, target);
    if (kernel->checked)
        ar_print_checker(out, target);
    ar_text_add(out, "typedef %s idx;\n", kernel->wide ? "i64" : "i32");
    if (kernel->reduce_count)
        ar_print_teamwork(out, target);
    ar_print_functions(out, kernel, target);
    ar_text_add(out, "typedef struct {");
    for (int i = 0; i < kernel->stage_first[1]; i++) {
        const ar_instr *instr = &kernel->instrs[i];
        if (instr->op != AR_OP_SCALAR)
            continue;
        ar_text_add(out, " %s s%d;", ar_type_name(instr->type), (int)instr->bits);
        if (ar_dtypes[instr->type].size == 4)
            ar_text_add(out, " u32 pad%d;", (int)instr->bits);
    }
    ar_text_add(out, " idx p[%d]; } argument_list;\n\n", kernel->param_count);
}

static void print_signature(ar_gpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_gpu_schedule *schedule = writer->schedule;
    const ar_access *accesses = ar_kernel_accesses(kernel);
    ar_text *out = writer->out;
    ar_text_add(out, "KERNEL(%d) void " AR_KERNEL_NAME "(", schedule->group_size);
    for (int i = 0, next = 0; i < kernel->access_count; i++)
        if (accesses[i].buffer == next)
            ar_text_add(out, "GLOBAL %s *b%d, ", ar_type_name(accesses[i].dtype), next++);
    if (kernel->split)
        ar_text_add(out, "GLOBAL u64 *partials, GLOBAL u32 *counters, ");
    if (kernel->checked)
        ar_text_add(out, "GLOBAL i64 *watch, ");
    ar_text_line(out, "argument_list arguments) {");
    if (kernel->reduce_count)
        ar_text_line(out, "SHARED u64 scratch[%d]; SHARED u32 arrived;", 2 * schedule->group_size);
    for (int i = 0; i < kernel->access_count; i++)
        if (schedule->accesses[i].staged)
            ar_text_line(out, "SHARED %s tile%d[%d];", ar_type_name(accesses[i].dtype), i,
                         schedule->tile * (schedule->tile + 1) * ar_dtype_parts(accesses[i].dtype));
    for (int i = 0; i < kernel->param_count; i++)
        ar_text_add(out, "%sp%d = arguments.p[%d]%s", i ? "" : "  const idx ", i, i,
                    i + 1 < kernel->param_count ? ", " : ";\n");
    ar_text_line(out, "const u32 thread = THREAD, group = %s ? GROUPS - 1 - GROUP : GROUP;",
                 ar_ref_text(schedule->backwards).text);
    if (kernel->split)
        ar_text_line(out, "const idx root = group %% (u32)p%d, split = group / (u32)p%d;",
                     schedule->root_groups, schedule->root_groups);
    else
        ar_text_line(out, "const idx root = group;");
    for (int level = 0; level < kernel->level_count; level++)
        ar_text_line(out, "const idx lane%d = thread / %d %% %d;", level,
                     schedule->levels[level].stride, schedule->levels[level].threads);
    ar_print_entry(out, writer->target);
}

/* Declares ok<level>_<u> and the coordinates of each of a thread's vectors, counting from `first`.
 */
static void print_coordinates(ar_gpu_writer *writer, int level, const char *first, const char *end)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_gpu_schedule *schedule = writer->schedule;
    const ar_level *loop = &kernel->levels[level];
    const ar_gpu_level *mapping = &schedule->levels[level];
    ar_text *out = writer->out;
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
        for (int axis = ar_last_axis(loop); axis > loop->first_axis; axis--) {
            ar_label extent = ar_ref_text(kernel->extent[axis]);
            ar_label quotient = kernel->wide
                                    ? ar_label_of("%s / %s", rest.text, extent.text)
                                    : ar_label_of("(MULHI((u32)%s, (u32)p%d) + %s) >> p%d",
                                                  rest.text, schedule->divisors[axis].magic,
                                                  rest.text, schedule->divisors[axis].shift);
            ar_text_line(out, "idx c%d_%d = %s; %s = %s; c%d_%d -= %s * %s;", axis, u, rest.text,
                         rest.text, quotient.text, axis, u, rest.text, extent.text);
        }
    }
}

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
    ar_print_term(out, ar_label_of("min(x0 + x, p%d - 1)", kernel->extent[x]).text,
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

/* A group takes a square of the last two axes, and reads its transposed inputs first. */
static void print_tile(ar_gpu_writer *writer)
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

static void open_loop(ar_gpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_gpu_schedule *schedule = writer->schedule;
    int level = kernel->stage_level[stage];
    const ar_level *loop = &kernel->levels[level];
    ar_label first = {"0"}, end = ar_ref_text(loop->size),
             step = ar_label_of("%d", ar_trip_points(&schedule->levels[level]));
    ar_gpu_begin_reductions(writer, stage);
    if (kernel->multipass)
        return;
    if (loop->ragged) {
        const ar_instr *reduce = ar_first_reduce(kernel, stage);
        first = ar_label_of("(idx)v%d_0", reduce->arg[2]);
        end = ar_label_of("(idx)v%d_0", reduce->arg[3]);
    } else if (level == 1 && kernel->split) {
        first = ar_label_of("%s ? %s : split * %s", ar_ref_text(schedule->finishing).text, end.text,
                            step.text);
        step = ar_label_of("p%d * %s", schedule->splits, step.text);
    }
    /* Seeing that a loop always runs, the compiler can lift loads out of it. */
    bool always = !loop->ragged && !(level == 1 && kernel->split);
    ar_text_line(writer->out, "for (idx i%d = %s; %si%d < %s; i%d += %s) {", level, first.text,
                 always ? ar_label_of("i%d == 0 || ", level).text : "", level, end.text, level,
                 step.text);
    print_coordinates(writer, level, ar_label_of("i%d", level).text, end.text);
}

void ar_emit_gpu_source(ar_text *out, const ar_kernel *kernel, const ar_target *target)
{
    ar_gpu_writer writer = {
        .out = out, .kernel = kernel, .schedule = ar_gpu_schedule_of(kernel), .target = target};
    print_prelude(&writer);
    print_signature(&writer);
    ar_gpu_print_stage(&writer, 0);
    if (writer.schedule->tile)
        print_tile(&writer);
    else
        print_coordinates(
            &writer, 0, ar_label_of("root * %d", ar_trip_points(&writer.schedule->levels[0])).text,
            ar_ref_text(kernel->levels[0].size).text);
    if (kernel->multipass)
        print_coordinates(&writer, 1, "0", ar_ref_text(kernel->levels[1].size).text);
    int opened[AR_MAX_LEVELS] = {0};
    for (int stage = 1; stage < kernel->stage_count; stage++) {
        int level = kernel->stage_level[stage], previous = kernel->stage_level[stage - 1];
        if (level > previous && level > 0) {
            opened[level] = stage;
            open_loop(&writer, stage);
        } else if (level < previous) {
            if (!kernel->multipass)
                ar_text_line(out, "}");
            ar_gpu_end_reductions(&writer, opened[previous]);
        }
        ar_gpu_print_stage(&writer, stage);
    }
    ar_text_line(out, "}");
}
