/* The statements of a GPU kernel: loads, scalar ops and stores. */
#include "jit/emit/gpu/gpu.h"
#include "jit/ir/user.h"

#include "base/util.h"

static int copies_in(const ar_kernel *kernel, int level)
{
    const ar_gpu_level *mapping = &ar_gpu_schedule_of(kernel)->levels[level];
    return mapping->unroll * mapping->vector;
}

int ar_gpu_copy_count(const ar_kernel *kernel, unsigned levels)
{
    int count = 1;
    for (int level = 0; level < kernel->level_count; level++)
        if (levels >> level & 1)
            count *= copies_in(kernel, level);
    return count;
}

ar_copy ar_gpu_copy(const ar_kernel *kernel, unsigned levels, int number)
{
    ar_copy copy = {{0}};
    for (int level = kernel->level_count - 1; level >= 0; level--)
        if (levels >> level & 1) {
            copy.point[level] = number % copies_in(kernel, level);
            number /= copies_in(kernel, level);
        }
    return copy;
}

ar_label ar_gpu_name(const ar_kernel *kernel, char letter, int value, ar_copy copy)
{
    int number = 0;
    for (int level = 0; level < kernel->level_count; level++)
        if (kernel->instrs[value].levels >> level & 1)
            number = number * copies_in(kernel, level) + copy.point[level];
    return ar_label_of("%c%d_%d", letter, value, number);
}

ar_label ar_gpu_store_condition(const ar_kernel *kernel, int last, ar_copy copy)
{
    ar_label all = {""};
    for (int level = 0; level < kernel->level_count; level++) {
        const char *joint = level ? " && " : "";
        if (level <= last)
            all = ar_label_of("%s%sok%d_%d", all.text, joint, level,
                              copy.point[level] / ar_gpu_schedule_of(kernel)->levels[level].vector);
        else if (ar_gpu_schedule_of(kernel)->levels[level].threads > 1)
            all = ar_label_of("%s%slane%d == 0", all.text, joint, level);
    }
    return all;
}

static ar_label operand(const ar_kernel *kernel, const ar_instr *instr, int which, ar_copy copy)
{
    return ar_gpu_name(kernel, 'v', instr->arg[which], copy);
}

static ar_label coordinate(const ar_kernel *kernel, int level, int axis, ar_copy copy)
{
    int vector = ar_gpu_schedule_of(kernel)->levels[level].vector;
    int lane = axis == ar_last_axis(&kernel->levels[level]) ? copy.point[level] % vector : 0;
    ar_label first = ar_label_of("c%d_%d", axis, copy.point[level] / vector);
    return lane ? ar_label_of("(%s + %d)", first.text, lane) : first;
}

static void print_position(ar_gpu_writer *writer, const ar_access *access, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    ar_text_add(writer->out, "%s", ar_ref_text(access->offset).text);
    for (int level = 0; level < kernel->level_count; level++)
        for (int axis = kernel->levels[level].first_axis;
             axis <= ar_last_axis(&kernel->levels[level]); axis++)
            if (access->step[axis] != AR_LITERAL(0))
                ar_print_term(writer->out, coordinate(kernel, level, axis, copy).text,
                              access->step[axis]);
}

/* The level along which an access is packed. */
static int vector_level(const ar_kernel *kernel)
{
    int level = kernel->level_count - 1;
    while (level > 0 && ar_gpu_schedule_of(kernel)->levels[level].vector == 1)
        level--;
    return level;
}

static int pack_width(const ar_kernel *kernel, const ar_access *access)
{
    bool vectorised =
        ar_gpu_schedule_of(kernel)->accesses[access - ar_kernel_accesses(kernel)].vectorised;
    return vectorised ? ar_gpu_schedule_of(kernel)->levels[vector_level(kernel)].vector : 1;
}

/* The built-in type of one access, which both dialects spell alike. */
static ar_label pack_type(const ar_kernel *kernel, const ar_access *access)
{
    static const char *const names[AR_DTYPE_COUNT] = {
        [AR_BOOL] = "uchar", [AR_I8] = "char",   [AR_I16] = "short",  [AR_I32] = "int",
        [AR_I64] = "long",   [AR_U8] = "uchar",  [AR_U16] = "ushort", [AR_U32] = "uint",
        [AR_U64] = "ulong",  [AR_F32] = "float", [AR_F64] = "double"};
    int count = pack_width(kernel, access) * ar_dtype_parts(access->dtype);
    return count == 1 ? ar_label_of("%s", ar_type_name(access->dtype))
                      : ar_label_of("%s%d", names[ar_dtypes[access->dtype].part], count);
}

static const char *component(const ar_kernel *kernel, const ar_access *access, int lane, int part)
{
    static const char *const names[] = {".x", ".y", ".z", ".w"};
    int parts = ar_dtype_parts(access->dtype);
    return pack_width(kernel, access) * parts == 1 ? "" : names[lane * parts + part];
}

static void print_element(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    const ar_access *access = &ar_kernel_accesses(writer->kernel)[instr->access];
    ar_text_add(writer->out, "*(GLOBAL %s *)(b%d + %s(", pack_type(writer->kernel, access).text,
                access->buffer, ar_dtype_parts(access->dtype) == 2 ? "2 * " : "");
    if (writer->kernel->checked)
        ar_text_add(writer->out, "ar_checked(watch, %d, ", access->buffer);
    print_position(writer, access, copy);
    if (instr->op == AR_OP_LOAD && instr->arg[0] >= 0)
        ar_text_add(writer->out, " + (idx)%s", operand(writer->kernel, instr, 0, copy).text);
    if (writer->kernel->checked)
        ar_text_add(writer->out, ", %d)", pack_width(writer->kernel, access));
    ar_text_add(writer->out, "))");
}

static void indent(ar_text *out)
{
    ar_text_add(out, "%*s", 2 * out->depth, "");
}

static void print_staged_load(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    int x = ar_last_axis(&kernel->levels[0]);
    ar_text_line(writer->out, "%s %s = tile%d[((%s - x0) * %d + %s - y0) * %d + %d];",
                 ar_type_name(instr->type), ar_gpu_name(kernel, 'v', value, copy).text,
                 instr->access, coordinate(kernel, 0, x, copy).text, writer->schedule->tile + 1,
                 coordinate(kernel, 0, x - 1, copy).text,
                 ar_dtype_parts(ar_kernel_accesses(kernel)[instr->access].dtype), instr->part);
}

/* When a load may touch memory, or "" if it always may. */
static ar_label load_condition(const ar_kernel *kernel, const ar_instr *instr, ar_copy copy)
{
    ar_label real = {""};
    if (ar_gpu_schedule_of(kernel)->accesses[instr->access].overwritten)
        real = ar_gpu_store_condition(kernel, kernel->level_count - 1, copy);
    if (instr->arg[1] < 0)
        return real;
    return ar_label_of("%s%s%s", real.text, real.text[0] ? " && " : "",
                       operand(kernel, instr, 1, copy).text);
}

static void print_load(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    const ar_access *access = &ar_kernel_accesses(kernel)[instr->access];
    ar_text *out = writer->out;
    const char *type = ar_type_name(instr->type);
    ar_label name = ar_gpu_name(kernel, 'v', value, copy),
             wanted = load_condition(kernel, instr, copy);
    ar_label unless_wanted = wanted.text[0] ? ar_label_of("!(%s) ? 0 : ", wanted.text) : wanted;
    indent(out);
    if (!writer->schedule->accesses[instr->access].vectorised) {
        ar_text_add(out, "%s %s = %s(", type, name.text, unless_wanted.text);
        print_element(writer, instr, copy);
        ar_text_add(out, ")%s;\n", component(kernel, access, 0, instr->part));
        return;
    }
    int level = vector_level(kernel),
        lane = copy.point[level] % writer->schedule->levels[level].vector;
    copy.point[level] -= lane;
    ar_label pack = ar_gpu_name(kernel, 'w', value, copy);
    if (lane == 0) {
        ar_text_add(out, "%s %s", pack_type(kernel, access).text, pack.text);
        if (wanted.text[0])
            ar_text_add(out, "; if (%s) %s", wanted.text, pack.text);
        ar_text_add(out, " = ");
        print_element(writer, instr, copy);
        ar_text_add(out, "; ");
    }
    ar_text_add(out, "%s %s = %s(%s)%s%s;\n", type, name.text, unless_wanted.text,
                ar_type_name(access->dtype), pack.text,
                component(kernel, access, lane, instr->part));
}

static void print_store(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_access *access = &ar_kernel_accesses(kernel)[instr->access];
    ar_text *out = writer->out;
    int level = vector_level(kernel), width = pack_width(kernel, access);
    if (copy.point[level] % width)
        return;
    indent(out);
    ar_text_add(out, "if (%s) { %s w;",
                ar_gpu_store_condition(kernel, ar_instr_level(kernel, instr), copy).text,
                pack_type(kernel, access).text);
    for (int lane = 0; lane < width; lane++) {
        ar_copy each = copy;
        each.point[level] += lane;
        for (int part = 0; part < ar_dtype_parts(access->dtype); part++)
            ar_text_add(out, " w%s = %s;", component(kernel, access, lane, part),
                        operand(kernel, instr, part, each).text);
    }
    ar_text_add(out, " ");
    print_element(writer, instr, copy);
    ar_text_add(out, " = w; }\n");
}

/* The mask changes no value. It shows the compiler that a vector's positions differ only in their
 * low bits. */
static void print_index(ar_gpu_writer *writer, const ar_access *access, ar_copy copy)
{
    int level = vector_level(writer->kernel), width = pack_width(writer->kernel, access);
    int lane = copy.point[level] % width;
    copy.point[level] -= lane;
    ar_text_add(writer->out, "(");
    print_position(writer, access, copy);
    ar_text_add(writer->out, ")");
    if (width > 1)
        ar_text_add(writer->out, " & -%d | %d", width, lane);
}

static void print_function_call(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    int values[2 * AR_MAX_FUNCTION_OPERANDS],
        count = ar_function_values(writer->kernel, instr, values);
    ar_text_add(writer->out, "!%s ? 0 : %s(", operand(writer->kernel, instr, 0, copy).text,
                ar_function_entry_name(instr->bits, instr->part).text);
    for (int i = 0; i < count; i++)
        ar_text_add(writer->out, "%s%s", ar_gpu_name(writer->kernel, 'v', values[i], copy).text,
                    i + 1 < count ? ", " : ")");
}

static void print_value(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    ar_text *out = writer->out;
    indent(out);
    ar_text_add(out, "%s %s = ", ar_type_name(instr->type),
                ar_gpu_name(kernel, 'v', value, copy).text);
    if (instr->op == AR_OP_CONST) {
        ar_text_add(out, "%s", ar_constant_text(instr->type, instr->bits).text);
    } else if (instr->op == AR_OP_SCALAR) {
        ar_text_add(out, "arguments.s%d", (int)instr->bits);
    } else if (instr->op == AR_OP_INDEX) {
        print_index(writer, &ar_kernel_accesses(kernel)[instr->access], copy);
    } else if (instr->op == AR_OP_FUNCTION) {
        print_function_call(writer, instr, copy);
    } else if (instr->op == AR_OP_SELECT) {
        ar_text_add(out, "%s ? %s : %s", operand(kernel, instr, 0, copy).text,
                    operand(kernel, instr, 1, copy).text, operand(kernel, instr, 2, copy).text);
    } else {
        ar_text_add(out, "%s(%s",
                    ar_function_name(instr->op, ar_operand_type(kernel, instr), instr->type).text,
                    operand(kernel, instr, 0, copy).text);
        if (instr->arg[1] >= 0)
            ar_text_add(out, ", %s", operand(kernel, instr, 1, copy).text);
        ar_text_add(out, ")");
    }
    ar_text_add(out, ";\n");
}

/* How many aligned neighbours in a vector are known to have one value. */
static int run_of_equals(const ar_kernel *kernel, const ar_instr *instr)
{
    const ar_instr *instrs = kernel->instrs;
    while (instr->op == AR_OP_CAST || (instr->op == AR_OP_ADD && !instrs[instr->arg[1]].levels))
        instr = &instrs[instr->arg[0]];
    if (!ar_shifts_position(kernel, instr))
        return 1;
    int width = pack_width(kernel, &ar_kernel_accesses(kernel)[instrs[instr->arg[0]].access]);
    return (int)ar_min64(width, (int64_t)1 << instrs[instr->arg[1]].bits);
}

static void print_philox(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    int owner = ar_block_owner(kernel, value), level = vector_level(kernel);
    ar_copy first = copy;
    first.point[level] -= copy.point[level] % run_of_equals(kernel, &kernel->instrs[instr->arg[0]]);
    ar_label block = ar_gpu_name(kernel, 'q', owner, first);
    if (owner == value && first.point[level] == copy.point[level])
        ar_text_line(writer->out, "block %s = philox(%s, %s, %s, %s);", block.text,
                     operand(kernel, instr, 0, copy).text, operand(kernel, instr, 1, copy).text,
                     operand(kernel, instr, 2, copy).text, operand(kernel, instr, 3, copy).text);
    ar_text_line(writer->out, "u32 %s = %s.w[%d];", ar_gpu_name(kernel, 'v', value, copy).text,
                 block.text, instr->part);
}

static bool is_plain_load(const ar_instr *instr)
{
    return instr->op == AR_OP_LOAD && instr->arg[0] < 0 && instr->arg[1] < 0;
}

static void print_instr(ar_gpu_writer *writer, int value)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    unsigned levels = instr->levels;
    if (instr->op == AR_OP_LIST)
        return;
    if (instr->op == AR_OP_REDUCE)
        levels |= 1u << ar_instr_level(kernel, instr);
    for (int number = 0; number < ar_gpu_copy_count(kernel, levels); number++) {
        ar_copy copy = ar_gpu_copy(kernel, levels, number);
        if (instr->op == AR_OP_REDUCE)
            ar_gpu_accumulate(writer, value, copy);
        else if (instr->op == AR_OP_STORE)
            print_store(writer, instr, copy);
        else if (instr->op == AR_OP_PHILOX)
            print_philox(writer, value, copy);
        else if (instr->op != AR_OP_LOAD)
            print_value(writer, value, copy);
        else if (writer->schedule->accesses[instr->access].staged)
            print_staged_load(writer, value, copy);
        else
            print_load(writer, value, copy);
    }
}

/* Loads go first: the compiler does not move them above the branches inside a division. */
void ar_gpu_print_stage(ar_gpu_writer *writer, int stage)
{
    const ar_kernel *kernel = writer->kernel;
    for (int loads = 1; loads >= 0; loads--)
        for (int i = kernel->stage_first[stage]; i < kernel->stage_first[stage + 1]; i++)
            if (is_plain_load(&kernel->instrs[i]) == loads)
                print_instr(writer, i);
}
