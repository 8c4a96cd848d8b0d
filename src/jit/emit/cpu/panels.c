/* Prints what surrounds one trip of a vector loop across short rows. */
#include "jit/emit/cpu/panels.h"

#include "base/util.h"
#include "jit/tuning/cpu.h"

#define PIECE_BYTES 16

static const char helpers[] = {
#include "jit/emit/prelude/cpu_panels.kernel.inc"
};

static const ar_access *access_of(const ar_cpu_writer *writer, int access)
{
    return &ar_kernel_accesses(writer->kernel)[access];
}

static int literal(ar_ref ref)
{
    return -1 - ref;
}

static void print_zips(const ar_cpu_writer *writer, int size)
{
    int width = writer->width, piece = (int)ar_min64(width, PIECE_BYTES / size);
    ar_text_add(writer->out, "#define Q%d %d\n", size, piece);
    for (int high = 0; high < 2; high++) {
        ar_text_add(writer->out, "#define ZIP_%s%d ", high ? "HIGH" : "LOW", size);
        for (int lane = 0; lane < width; lane++)
            ar_text_add(writer->out, "%d%s",
                        lane - lane % piece + (high * piece + lane % piece) / 2 + lane % 2 * width,
                        lane + 1 < width ? ", " : "\n");
    }
}

void ar_cpu_print_panel_helpers(const ar_cpu_writer *writer)
{
    uint64_t types = 0;
    for (int i = 0; i < writer->kernel->access_count; i++)
        if (writer->schedule->accesses[i].panel == i)
            types |= ar_bit(ar_dtypes[access_of(writer, i)->dtype].part);
    if (!types)
        return;
    print_zips(writer, 4);
    print_zips(writer, 8);
    ar_text_add(writer->out, "%s", helpers);
    for (int type = 0; type < AR_DTYPE_COUNT; type++) {
        int size = ar_dtypes[type].size;
        if (types & ar_bit(type))
            ar_text_add(writer->out, "PANELS(%s, i%d, %d, PIECES%d)\n", ar_type_name(type),
                        8 * size, size, size);
    }
}

static bool is_inner(const ar_cpu_writer *writer, int axis)
{
    return axis < writer->schedule->folded_axes || axis > writer->axis;
}

/* Whether each point of the axis has a run of its own. */
static bool is_far(const ar_cpu_writer *writer, int access, int axis)
{
    return is_inner(writer, axis) && access_of(writer, access)->step[axis] >= 0;
}

static int panel_length(const ar_cpu_writer *writer, int access)
{
    int length = writer->schedule->accesses[access].run;
    for (int axis = 0; axis < writer->kernel->axis_count; axis++)
        length *= is_far(writer, access, axis) ? literal(writer->kernel->extent[axis]) : 1;
    return length * ar_dtype_parts(access_of(writer, access)->dtype);
}

bool ar_cpu_is_in_panel(const ar_cpu_writer *writer, int access)
{
    return !writer->tail && writer->schedule->accesses[access].panel >= 0;
}

void ar_cpu_print_panel_vector(const ar_cpu_writer *writer, int access, int part)
{
    const ar_cpu_access *place = &writer->schedule->accesses[access];
    ar_text_add(writer->out, "panel%d[%d + %d * (%d", place->panel, part,
                ar_dtype_parts(access_of(writer, access)->dtype), place->shift);
    for (int axis = 0, length = place->run; axis < writer->kernel->axis_count; axis++) {
        ar_label coordinate = ar_label_of("c%d", axis);
        if (is_far(writer, access, axis)) {
            ar_print_term(writer->out, coordinate.text, AR_LITERAL(length));
            length *= literal(writer->kernel->extent[axis]);
        } else if (is_inner(writer, axis)) {
            ar_print_term(writer->out, coordinate.text, access_of(writer, access)->step[axis]);
        }
    }
    ar_text_add(writer->out, ")]");
}

/* The instructions of one trip of the vector loop, with the loops inside it unrolled. */
static int64_t trip_instrs(const ar_cpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    int64_t trips[2] = {1, 1}, instrs = 0;
    for (int axis = 0; axis < kernel->axis_count; axis++)
        if (is_inner(writer, axis))
            trips[axis > writer->axis] *= literal(kernel->extent[axis]);
    for (int i = kernel->stage_first[1]; i < kernel->instr_count; i++)
        instrs += trips[0] * (ar_instr_level(kernel, &kernel->instrs[i]) ? trips[1] : 1);
    return instrs;
}

void ar_cpu_print_known_loop(const ar_cpu_writer *writer, int axis)
{
    int extent = literal(writer->kernel->extent[axis]);
    bool whole = trip_instrs(writer) <= ar_cpu_tuning.flattened_instrs && !writer->tail;
    bool some = axis == writer->kernel->axis_count - 1 && !writer->tail;
    ar_text_add(writer->out, "#pragma GCC unroll %d\n", whole ? extent : some ? 4 : 1);
    ar_text_line(writer->out, "for (i64 c%d = 0; c%d < %d; c%d++)", axis, axis, extent, axis);
}

/* Fetches the lines of a later trip, if the lanes lie close together. */
static void print_prefetch(const ar_cpu_writer *writer, int number)
{
    const ar_access *access = access_of(writer, number);
    if (!writer->schedule->accesses[number].uncached || access->step[writer->axis] >= 0)
        return;
    int bytes = writer->width * literal(access->step[writer->axis]) * ar_dtypes[access->dtype].size;
    ar_text_line(writer->out, "EACH(line, %d) __builtin_prefetch((char *)at + %d + line * %d);",
                 (int)ar_ceil_div(bytes, AR_LINE_BYTES), ar_cpu_tuning.prefetch_bytes + bytes,
                 AR_LINE_BYTES);
}

static void move_panel(const ar_cpu_writer *writer, int number, const char *verb)
{
    const ar_access *access = access_of(writer, number);
    const char *type = ar_type_name(access->dtype);
    ar_text *out = writer->out;
    int parts = ar_dtype_parts(access->dtype);
    for (int axis = 0; axis < writer->kernel->axis_count; axis++)
        if (is_far(writer, number, axis))
            ar_cpu_print_known_loop(writer, axis);
    ar_text_line(out, "{");
    for (int axis = 0; axis < writer->kernel->axis_count; axis++)
        if (is_inner(writer, axis) && !is_far(writer, number, axis))
            ar_text_line(out, "const i64 c%d = 0;", axis);
    ar_print_indent(out);
    ar_text_add(out, "%s *at = b%d + %d * ", type, number, parts);
    ar_cpu_print_position(writer, number);
    ar_text_add(out, "; %s_%s(&", verb, type);
    ar_cpu_print_panel_vector(writer, number, 0);
    ar_text_add(out, ", at, %d * %s, %d);\n", parts, ar_ref_text(access->step[writer->axis]).text,
                parts * writer->schedule->accesses[number].run);
    print_prefetch(writer, number);
    ar_text_line(out, "}");
}

static bool is_stored(const ar_kernel *kernel, int access)
{
    for (int i = 0; i < kernel->instr_count; i++)
        if (kernel->instrs[i].op == AR_OP_STORE && kernel->instrs[i].access == access)
            return true;
    return false;
}

static bool begins_panel(const ar_cpu_writer *writer, int access)
{
    return !writer->tail && writer->schedule->accesses[access].panel == access;
}

void ar_cpu_open_trip(const ar_cpu_writer *writer)
{
    for (int i = 0; i < writer->kernel->access_count; i++) {
        if (!begins_panel(writer, i))
            continue;
        ar_text_line(writer->out, "v%s panel%d[%d];", ar_type_name(access_of(writer, i)->dtype), i,
                     panel_length(writer, i));
        if (!is_stored(writer->kernel, i))
            move_panel(writer, i, "fill");
    }
    for (int axis = 0; axis < writer->schedule->folded_axes; axis++)
        ar_cpu_print_known_loop(writer, axis);
    if (writer->schedule->folded_axes)
        ar_text_line(writer->out, "{");
}

void ar_cpu_close_trip(const ar_cpu_writer *writer)
{
    if (writer->schedule->folded_axes)
        ar_text_line(writer->out, "}");
    for (int i = 0; i < writer->kernel->access_count; i++)
        if (begins_panel(writer, i) && is_stored(writer->kernel, i))
            move_panel(writer, i, "empty");
}
