/* Copies between memory and shared memory, in which neighbouring threads take neighbouring
 * elements, whichever points they go on to compute. The access number n has the cells tile<n>. */
#include "jit/emit/gpu/staging.h"

#include "base/util.h"
#include "jit/emit/gpu/accesses.h"
#include "jit/emit/gpu/coordinates.h"

static bool is_store(const ar_kernel *kernel, int access)
{
    for (int i = 0; i < kernel->instr_count; i++)
        if (kernel->instrs[i].access == access)
            return kernel->instrs[i].op == AR_OP_STORE;
    return false;
}

static bool is_staged_load(const ar_gpu_writer *writer, int access)
{
    return writer->schedule->accesses[access].staged && !is_store(writer->kernel, access);
}

/* The loads lie one after another. Each store takes their place, as all have been read by then. */
void ar_gpu_declare_staging(ar_gpu_writer *writer)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_access *accesses = ar_kernel_accesses(kernel);
    int64_t first[AR_MAX_ACCESSES] = {0}, loaded = 0, total = 0;
    for (int i = 0; i < kernel->access_count; i++) {
        if (!writer->schedule->accesses[i].staged)
            continue;
        int64_t words = (int64_t)writer->schedule->cells / 8 * ar_dtypes[accesses[i].dtype].size;
        if (is_staged_load(writer, i)) {
            first[i] = loaded;
            loaded += words;
        }
        total = ar_max64(total, first[i] + words);
    }
    if (total)
        ar_text_line(writer->out, "SHARED u64 staged[%d];", (int)total);
    for (int i = 0; i < kernel->access_count; i++) {
        const char *type = ar_type_name(accesses[i].dtype);
        if (writer->schedule->accesses[i].staged)
            ar_text_line(writer->out, "LOCAL %s *const tile%d = (LOCAL %s *)(staged + %d);", type,
                         i, type, (int)first[i]);
    }
}

/* Copies between the element `at` of an access's buffer and its cell number `cell`. */
static void print_copy(ar_gpu_writer *writer, int number)
{
    const ar_access *access = &ar_kernel_accesses(writer->kernel)[number];
    int parts = ar_dtype_parts(access->dtype);
    bool store = is_store(writer->kernel, number);
    if (writer->kernel->checked)
        ar_text_line(writer->out, "at = ar_checked(watch, %d, at, 1);", access->buffer);
    for (int part = 0; part < parts; part++) {
        const char *cell =
            ar_text_fragment(writer->out, "tile%d[cell * %d + %d]", number, parts, part);
        const char *element =
            ar_text_fragment(writer->out, "b%d[at * %d + %d]", access->buffer, parts, part);
        ar_text_line(writer->out, "%s = %s;", store ? element : cell, store ? cell : element);
    }
}

/* The number of a level's first point in the trip at hand. */
static const char *trip_start(const ar_gpu_writer *writer, int level)
{
    return level ? "i1"
                 : ar_text_fragment(writer->out, "root * %d",
                                    ar_trip_points(&writer->schedule->levels[0]));
}

/* Threads compute along x, and the load is contiguous along y. */
static void copy_transposed(ar_gpu_writer *writer, int number)
{
    const ar_gpu_schedule *schedule = writer->schedule;
    ar_text *out = writer->out;
    int height = schedule->pitch - 1, leading = ar_leading_level(schedule);
    int width = schedule->tile ? schedule->tile : ar_trip_points(&schedule->levels[leading]);
    ar_text_add(out, "#pragma unroll\n");
    ar_text_line(out, "for (int k = 0; k < %d; k += %d) {", width, schedule->group_size / height);
    ar_text_line(out, "const idx x = thread / %d + k, y = thread %% %d, cell = x * %d + y;", height,
                 height, schedule->pitch);
    if (schedule->tile)
        ar_gpu_print_tile_point(writer, 0, 1, "x", "y");
    for (int level = 0; !schedule->tile && level < 2; level++)
        ar_gpu_print_point(writer, level,
                           ar_text_fragment(writer->out, "%s + %s", trip_start(writer, level),
                                            level == leading ? "x" : "y"));
    ar_print_indent(out);
    ar_text_add(out, "idx at = ");
    ar_gpu_print_position(writer, &ar_kernel_accesses(writer->kernel)[number], (ar_copy){{0}});
    ar_text_add(out, ";\n");
    print_copy(writer, number);
    ar_text_line(out, "}");
}

/* It is a literal. */
static int row_length(const ar_gpu_writer *writer)
{
    return -1 - writer->kernel->levels[1].size;
}

/* Copies between the element at `place` among the group's rows and the cell of element e. */
static void copy_element(ar_gpu_writer *writer, int number, const char *place)
{
    const ar_access *access = &ar_kernel_accesses(writer->kernel)[number];
    int length = row_length(writer);
    ar_text_line(writer->out, "idx at = %s + %s * %d + %s, cell = e + (u32)e / %d * %d;",
                 ar_ref_text(access->offset).text, trip_start(writer, 0), length, place, length,
                 writer->schedule->pitch - length);
    print_copy(writer, number);
}

/* A thread past the end loads its first element again, into a spare cell, so that no branch stands
 * between the loads. It stores the same elements that it loads, so they can be updated in place. */
static void copy_all_rows(ar_gpu_writer *writer, int number)
{
    ar_text *out = writer->out;
    int threads = writer->schedule->group_size;
    int count = ar_trip_points(&writer->schedule->levels[0]) * row_length(writer);
    ar_text_add(out, "#pragma unroll\n");
    ar_text_line(out, "for (int k = 0; k < %d; k += %d) {", count, threads);
    ar_text_line(out, "const idx e = (idx)thread + k; const bool past = k > %d && e >= %d;",
                 count - threads, count);
    if (is_store(writer->kernel, number))
        ar_text_line(out, "if (past) continue;");
    copy_element(writer, number, "(past ? (idx)thread : e)");
    ar_text_line(out, "}");
}

/* This leaves the cells of points that are not real unset. */
static void copy_last_rows(ar_gpu_writer *writer, int number, const char *rows)
{
    ar_text_add(writer->out, "#pragma unroll 1\n");
    ar_text_line(writer->out, "for (idx e = thread; e < %s * %d; e += %d) {", rows,
                 row_length(writer), writer->schedule->group_size);
    copy_element(writer, number, "e");
    ar_text_line(writer->out, "}");
}

/* Copies a group's rows for one store, or for all loads if `store` is -1. */
static void copy_rows(ar_gpu_writer *writer, int store)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text *out = writer->out;
    const char *left = ar_text_fragment(out, "(%s - %s)", ar_ref_text(kernel->levels[0].size).text,
                                        trip_start(writer, 0));
    ar_text_line(out, "if (%s >= %d) {", left, ar_trip_points(&writer->schedule->levels[0]));
    for (int i = 0; i < kernel->access_count; i++)
        if (store < 0 ? is_staged_load(writer, i) : i == store)
            copy_all_rows(writer, i);
    ar_text_line(out, "} else {");
    for (int i = 0; i < kernel->access_count; i++)
        if (store < 0 ? is_staged_load(writer, i) : i == store)
            copy_last_rows(writer, i, left);
    ar_text_line(out, "}");
}

void ar_gpu_stage_loads(ar_gpu_writer *writer)
{
    bool rows = writer->schedule->staging == AR_STAGED_ROWS;
    /* In a loop, other threads may still be reading the trip before. */
    if (!rows && writer->kernel->level_count > 1)
        ar_text_line(writer->out, "BARRIER;");
    if (rows)
        copy_rows(writer, -1);
    for (int i = 0; !rows && i < writer->kernel->access_count; i++)
        if (is_staged_load(writer, i))
            copy_transposed(writer, i);
    ar_text_line(writer->out, "BARRIER;");
}

/* The place of a copy among the points that its group has of a level in one trip. */
static const char *place_in_trip(const ar_gpu_writer *writer, int level, ar_copy copy)
{
    return ar_text_fragment(writer->out, "lane%d + %d", level,
                            copy.point[level] * writer->schedule->levels[level].threads);
}

static const char *cell_of(const ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_gpu_schedule *schedule = writer->schedule;
    int inner = kernel->level_count - 1, x = ar_last_axis(&kernel->levels[inner]);
    int major = schedule->staging == AR_STAGED_CROSS ? ar_leading_level(schedule) : 0;
    const char *row = schedule->tile ? ar_text_fragment(writer->out, "%s - x0",
                                                        ar_gpu_coordinate(writer, inner, x, copy))
                                     : place_in_trip(writer, major, copy);
    const char *column = schedule->tile
                             ? ar_text_fragment(writer->out, "%s - y0",
                                                ar_gpu_coordinate(writer, inner, x - 1, copy))
                             : place_in_trip(writer, !major, copy);
    return ar_text_fragment(
        writer->out, "tile%d[((%s) * %d + %s) * %d + %d]", instr->access, row, schedule->pitch,
        column, ar_dtype_parts(ar_kernel_accesses(kernel)[instr->access].dtype), instr->part);
}

void ar_gpu_print_staged_load(ar_gpu_writer *writer, int value)
{
    const ar_instr *instr = &writer->kernel->instrs[value];
    for (int number = 0; number < ar_gpu_copy_count(writer, instr->levels); number++) {
        ar_copy copy = ar_gpu_copy(writer, instr->levels, number);
        ar_text_line(writer->out, "%s %s = %s;", ar_type_name(instr->type),
                     ar_gpu_name(writer, 'v', value, copy).text, cell_of(writer, instr, copy));
    }
}

void ar_gpu_print_staged_store(ar_gpu_writer *writer, const ar_instr *instr)
{
    ar_text_line(writer->out, "BARRIER;");
    for (int number = 0; number < ar_gpu_copy_count(writer, instr->levels); number++) {
        ar_copy copy = ar_gpu_copy(writer, instr->levels, number);
        ar_text_line(writer->out, "%s = %s;", cell_of(writer, instr, copy),
                     ar_gpu_operand(writer, instr, 0, copy).text);
    }
    ar_text_line(writer->out, "BARRIER;");
    copy_rows(writer, instr->access);
}
