/* The loads and stores of a GPU kernel. A point past the end is clamped to the last one and left
 * out of stores, so a load needs no branch, unless it is guarded or its array is being overwritten.
 */
#include "jit/emit/gpu/accesses.h"

const char *ar_gpu_coordinate(const ar_gpu_writer *writer, int level, int axis, ar_copy copy)
{
    int vector = writer->schedule->levels[level].vector;
    int lane =
        axis == ar_last_axis(&writer->kernel->levels[level]) ? copy.point[level] % vector : 0;
    const char *first = ar_text_fragment(writer->out, "c%d_%d", axis, copy.point[level] / vector);
    return lane ? ar_text_fragment(writer->out, "(%s + %d)", first, lane) : first;
}

void ar_gpu_print_position(ar_gpu_writer *writer, const ar_access *access, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text_add(writer->out, "%s", ar_ref_text(access->offset).text);
    for (int level = 0; level < kernel->level_count; level++)
        for (int axis = kernel->levels[level].first_axis;
             axis <= ar_last_axis(&kernel->levels[level]); axis++)
            if (access->step[axis] != AR_LITERAL(0))
                ar_print_term(writer->out, ar_gpu_coordinate(writer, level, axis, copy),
                              access->step[axis]);
}

/* The built-in type of one access, which both dialects spell alike. */
static ar_label access_type(const ar_gpu_writer *writer, int access)
{
    static const char *const names[AR_DTYPE_COUNT] = {
        [AR_BOOL] = "uchar", [AR_I8] = "char",   [AR_I16] = "short",  [AR_I32] = "int",
        [AR_I64] = "long",   [AR_U8] = "uchar",  [AR_U16] = "ushort", [AR_U32] = "uint",
        [AR_U64] = "ulong",  [AR_F32] = "float", [AR_F64] = "double"};
    ar_dtype dtype = ar_kernel_accesses(writer->kernel)[access].dtype;
    int count = ar_gpu_access_width(writer, access) * ar_dtype_parts(dtype);
    return count == 1 ? ar_label_of("%s", ar_type_name(dtype))
                      : ar_label_of("%s%d", names[ar_dtypes[dtype].part], count);
}

/* How a part of one lane is selected from that type. */
static const char *component(const ar_gpu_writer *writer, int access, int lane, int part)
{
    static const char *const names[] = {".x", ".y", ".z", ".w"};
    int parts = ar_dtype_parts(ar_kernel_accesses(writer->kernel)[access].dtype);
    return ar_gpu_access_width(writer, access) * parts == 1 ? "" : names[lane * parts + part];
}

/* The memory that an instruction reads or writes, as an lvalue. */
static void print_element(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    const ar_access *access = &ar_kernel_accesses(writer->kernel)[instr->access];
    ar_text_add(writer->out, "*(GLOBAL %s *)(b%d + %s(", access_type(writer, instr->access).text,
                access->buffer, ar_dtype_parts(access->dtype) == 2 ? "2 * " : "");
    if (writer->kernel->checked)
        ar_text_add(writer->out, "ar_checked(watch, %d, ", access->buffer);
    ar_gpu_print_position(writer, access, copy);
    int offset = instr->op == AR_OP_LOAD ? 0 : 2;
    if (instr->arg[offset] >= 0)
        ar_text_add(writer->out, " + (idx)%s", ar_gpu_operand(writer, instr, offset, copy).text);
    if (writer->kernel->checked)
        ar_text_add(writer->out, ", %d)", ar_gpu_access_width(writer, instr->access));
    ar_text_add(writer->out, "))");
}

/* When a load may touch memory, or "" if it always may. */
static const char *load_condition(const ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    const char *real = "";
    if (writer->schedule->accesses[instr->access].overwritten)
        real = ar_gpu_store_condition(writer, writer->kernel->level_count - 1, copy);
    if (instr->arg[1] < 0)
        return real;
    return ar_text_fragment(writer->out, "%s%s%s", real, real[0] ? " && " : "",
                            ar_gpu_operand(writer, instr, 1, copy).text);
}

/* Lane 0 of a vector loads all of it, and the others take their part. */
void ar_gpu_print_load(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    const ar_access *access = &ar_kernel_accesses(kernel)[instr->access];
    ar_text *out = writer->out;
    const char *type = ar_type_name(instr->type);
    ar_label name = ar_gpu_name(writer, 'v', value, copy);
    const char *wanted = load_condition(writer, instr, copy);
    const char *unless_wanted = wanted[0] ? ar_text_fragment(out, "!(%s) ? 0 : ", wanted) : wanted;
    ar_print_indent(out);
    if (!writer->schedule->accesses[instr->access].vectorised) {
        ar_text_add(out, "%s %s = %s(", type, name.text, unless_wanted);
        print_element(writer, instr, copy);
        ar_text_add(out, ")%s;\n", component(writer, instr->access, 0, instr->part));
        return;
    }
    int level = writer->vector_level,
        lane = copy.point[level] % writer->schedule->levels[level].vector;
    copy.point[level] -= lane;
    ar_label whole = ar_gpu_name(writer, 'w', value, copy);
    if (lane == 0) {
        ar_text_add(out, "%s %s", access_type(writer, instr->access).text, whole.text);
        if (wanted[0])
            ar_text_add(out, "; if (%s) %s", wanted, whole.text);
        ar_text_add(out, " = ");
        print_element(writer, instr, copy);
        ar_text_add(out, "; ");
    }
    ar_text_add(out, "%s %s = %s(%s)%s%s;\n", type, name.text, unless_wanted,
                ar_type_name(access->dtype), whole.text,
                component(writer, instr->access, lane, instr->part));
}

void ar_gpu_print_store(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_access *access = &ar_kernel_accesses(kernel)[instr->access];
    ar_text *out = writer->out;
    int level = writer->vector_level, width = ar_gpu_access_width(writer, instr->access);
    if (copy.point[level] % width)
        return;
    ar_print_indent(out);
    ar_text_add(out, "if (%s) { %s w;",
                ar_gpu_store_condition(writer, ar_instr_level(kernel, instr), copy),
                access_type(writer, instr->access).text);
    for (int lane = 0; lane < width; lane++) {
        ar_copy each = copy;
        each.point[level] += lane;
        for (int part = 0; part < ar_dtype_parts(access->dtype); part++)
            ar_text_add(out, " w%s = %s;", component(writer, instr->access, lane, part),
                        ar_gpu_operand(writer, instr, part, each).text);
    }
    ar_text_add(out, " ");
    print_element(writer, instr, copy);
    ar_text_add(out, " = w; }\n");
}

/* The mask changes no value. It shows the compiler that a vector's positions differ only in their
 * low bits. */
void ar_gpu_print_index(ar_gpu_writer *writer, int access, ar_copy copy)
{
    int level = writer->vector_level, width = ar_gpu_access_width(writer, access);
    int lane = copy.point[level] % width;
    copy.point[level] -= lane;
    ar_text_add(writer->out, "(");
    ar_gpu_print_position(writer, &ar_kernel_accesses(writer->kernel)[access], copy);
    ar_text_add(writer->out, ")");
    if (width > 1)
        ar_text_add(writer->out, " & -%d | %d", width, lane);
}
