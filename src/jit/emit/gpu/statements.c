/* Prints each instruction of a GPU kernel, once for each of its copies. */
#include "jit/emit/gpu/statements.h"

#include "base/util.h"
#include "jit/emit/functions.h"
#include "jit/emit/gpu/accesses.h"
#include "jit/emit/gpu/channels.h"
#include "jit/emit/gpu/compounds.h"
#include "jit/emit/gpu/reductions.h"
#include "jit/emit/gpu/staging.h"
#include "jit/emit/gpu/two_way.h"
#include "jit/emit/user.h"
#include "jit/emit/variates.h"

static void print_function_call(ar_gpu_writer *writer, const ar_instr *instr, ar_copy copy)
{
    int values[2 * AR_MAX_FUNCTION_OPERANDS],
        count = ar_function_values(writer->kernel, instr, values);
    ar_text_add(writer->out, "!%s ? 0 : %s(", ar_gpu_operand(writer, instr, 0, copy).text,
                ar_function_entry_name(instr->bits, instr->part).text);
    for (int i = 0; i < count; i++)
        ar_text_add(writer->out, "%s%s", ar_gpu_name(writer, 'v', values[i], copy).text,
                    i + 1 < count ? ", " : ")");
}

static void print_value(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    ar_text *out = writer->out;
    ar_print_indent(out);
    ar_text_add(out, "%s %s = ", ar_type_name(instr->type),
                ar_gpu_name(writer, 'v', value, copy).text);
    if (instr->op == AR_OP_CONST) {
        ar_text_add(out, "%s", ar_constant_text(instr->type, instr->bits).text);
    } else if (instr->op == AR_OP_SCALAR) {
        ar_text_add(out, "arguments.s%d", (int)instr->bits);
    } else if (instr->op == AR_OP_INDEX) {
        ar_gpu_print_index(writer, instr->access, copy);
    } else if (instr->op == AR_OP_FUNCTION) {
        print_function_call(writer, instr, copy);
    } else if (instr->op == AR_OP_VARIATE) {
        ar_text_add(out, "%s(", ar_variate_name(kernel, instr).text);
        for (int i = 0; i < 4; i++)
            ar_text_add(out, "%s%s", ar_gpu_operand(writer, instr, i, copy).text,
                        i < 3 ? ", " : ")");
    } else if (instr->op == AR_OP_SELECT) {
        ar_text_add(out, "%s ? %s : %s", ar_gpu_operand(writer, instr, 0, copy).text,
                    ar_gpu_operand(writer, instr, 1, copy).text,
                    ar_gpu_operand(writer, instr, 2, copy).text);
    } else {
        ar_text_add(out, "%s(%s",
                    ar_function_name(instr->op, ar_operand_type(kernel, instr), instr->type).text,
                    ar_gpu_operand(writer, instr, 0, copy).text);
        if (instr->arg[1] >= 0)
            ar_text_add(out, ", %s", ar_gpu_operand(writer, instr, 1, copy).text);
        ar_text_add(out, ")");
    }
    ar_text_add(out, ";\n");
}

/* How many aligned neighbours in a vector are known to have one value. */
static int run_of_equals(const ar_gpu_writer *writer, const ar_instr *instr)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instrs = kernel->instrs;
    while (instr->op == AR_OP_CAST || (instr->op == AR_OP_ADD && !instrs[instr->arg[1]].levels))
        instr = &instrs[instr->arg[0]];
    if (!ar_shifts_position(kernel, instr))
        return 1;
    int width = ar_gpu_access_width(writer, instrs[instr->arg[0]].access);
    return (int)ar_min64(width, (int64_t)1 << instrs[instr->arg[1]].bits);
}

/* A block is computed once, for all of its words and all of the neighbours that lie in it. */
static void print_philox(ar_gpu_writer *writer, int value, ar_copy copy)
{
    const ar_kernel *kernel = writer->kernel;
    const ar_instr *instr = &kernel->instrs[value];
    int owner = ar_block_owner(kernel, value), level = writer->vector_level;
    ar_copy first = copy;
    first.point[level] -= copy.point[level] % run_of_equals(writer, &kernel->instrs[instr->arg[0]]);
    ar_label block = ar_gpu_name(writer, 'q', owner, first);
    if (owner == value && first.point[level] == copy.point[level])
        ar_text_line(writer->out, "block %s = philox(%s, %s, %s, %s);", block.text,
                     ar_gpu_operand(writer, instr, 0, copy).text,
                     ar_gpu_operand(writer, instr, 1, copy).text,
                     ar_gpu_operand(writer, instr, 2, copy).text,
                     ar_gpu_operand(writer, instr, 3, copy).text);
    ar_text_line(writer->out, "u32 %s = %s.w[%d];", ar_gpu_name(writer, 'v', value, copy).text,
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
    if (instr->access >= 0 && writer->schedule->accesses[instr->access].staged) {
        if (instr->op == AR_OP_LOAD)
            ar_gpu_print_staged_load(writer, value);
        else
            ar_gpu_print_staged_store(writer, instr);
        return;
    }
    if (instr->op == AR_OP_REDUCE)
        levels |= 1u << ar_instr_level(kernel, instr);
    for (int number = 0; number < ar_gpu_copy_count(writer, levels); number++) {
        ar_copy copy = ar_gpu_copy(writer, levels, number);
        if (instr->op == AR_OP_REDUCE && ar_compound_fields(instr->combine))
            ar_gpu_step_compound(writer, value, copy);
        else if (instr->op == AR_OP_REDUCE)
            ar_gpu_accumulate(writer, value, copy);
        else if (instr->accumulates)
            ar_gpu_accumulate_partial(writer, value, copy);
        else if (instr->op == AR_OP_STORE && writer->schedule->accesses[instr->access].channel)
            ar_gpu_print_channel(writer, instr, copy);
        else if (instr->op == AR_OP_STORE)
            ar_gpu_print_store(writer, instr, copy);
        else if (instr->op == AR_OP_PHILOX)
            print_philox(writer, value, copy);
        else if (instr->op == AR_OP_LOAD)
            ar_gpu_print_load(writer, value, copy);
        else
            print_value(writer, value, copy);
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
