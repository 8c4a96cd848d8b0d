#include "jit/templates/commands/commands.h"

#include "base/util.h"
#include "jit/emit/emit.h"
#include "jit/emit/functions.h"
#include "jit/templates/common/source.h"
#include "jit/tuning/gpu.h"

#include <stdlib.h>

/* A copy and a select only move bits, so each has one case for all types. */
enum { COPY_CODE = 1, SELECT_CODE, FIRST_CODE };
/* Until the cases are numbered. */
#define WANTED UINT16_MAX
/* Ops up to this cost are a few instructions, and always have their cases. */
#define CHEAP 4

static const char interpreter[] = {
#include "jit/templates/commands/commands.kernel.inc"
};

static const ar_dtype compute_types[] = {AR_F64, AR_F32, AR_I64, AR_I32, AR_U64, AR_U32};

_Static_assert(AR_BATCH_BUFFERS == 16, "commands.kernel lists them");

int ar_batch_length(const ar_target *target)
{
    size_t fixed = AR_BATCH_BUFFERS * sizeof(uint64_t) + offsetof(ar_batch, commands);
    size_t room = target->argument_bytes > fixed ? target->argument_bytes - fixed : 0;
    return (int)ar_min64((int64_t)(room / sizeof(ar_command)), AR_MOST_BATCHED);
}

size_t ar_batch_bytes(const ar_target *target)
{
    return offsetof(ar_batch, commands) + (size_t)ar_batch_length(target) * sizeof(ar_command);
}

int ar_batch_threads(const ar_target *target)
{
    return ar_group_size(target, (int)ar_gpu_tuning.command_threads);
}

/* Its row in the table of codes. A ramp adds the column to its constant. */
static int row_of(const ar_command *command)
{
    if (command->kind == AR_COMMAND_RAMP)
        return AR_OP_ADD;
    return command->op == AR_OP_CAST ? AR_OP_COUNT + command->result : command->op;
}

static int code_of(const ar_command *command, const ar_command_cases *cases)
{
    int row = row_of(command);
    return row == AR_OP_COUNT + command->type ? COPY_CODE
           : row == AR_OP_SELECT              ? SELECT_CODE
                                              : cases->codes[row][command->type];
}

bool ar_add_command_cases(ar_command_cases *cases, const ar_command *commands, int count)
{
    bool added = false;
    for (const ar_command *command = commands; command < commands + count; command++)
        if (!code_of(command, cases)) {
            cases->codes[row_of(command)][command->type] = WANTED;
            added = true;
        }
    return added;
}

void ar_encode_command(ar_command *command, const ar_command_cases *cases, int threads)
{
    command->code = (uint16_t)code_of(command, cases);
    command->team = 1;
    if (command->kind != AR_COMMAND_REDUCE)
        return;
    command->in[2].bits = ar_reduce_identity(command->op, command->type);
    command->team = (uint16_t)ar_clamp64(threads / ar_ceil_pow2(command->rows), 1,
                                         ar_ceil_pow2(command->columns));
}

static ar_function_use use_of(int row, ar_dtype type)
{
    if (row >= AR_OP_COUNT)
        return (ar_function_use){AR_OP_CAST, (uint8_t)type, (uint8_t)(row - AR_OP_COUNT)};
    return (ar_function_use){(uint8_t)row, (uint8_t)type, (uint8_t)ar_op_result(row, type)};
}

static bool is_cheap(ar_function_use use, const ar_target *target)
{
    if (!target->has_f64 && (use.type == AR_F64 || use.result == AR_F64))
        return false;
    if (use.op == AR_OP_CAST)
        return use.type != use.result && ar_dtype_valid(use.result) &&
               ar_dtypes[use.result].compute == use.result;
    return ar_op_is_arg(use.op) || (ar_has_body(use.op, use.type) && ar_ops[use.op].cost <= CHEAP);
}

bool ar_needs_rare_case(const ar_command_cases *cases, const ar_command *commands, int count,
                        const ar_target *target)
{
    for (const ar_command *command = commands; command < commands + count; command++)
        if (!code_of(command, cases) && !is_cheap(use_of(row_of(command), command->type), target))
            return true;
    return false;
}

static void print_combining_case(ar_text *out, int code, ar_function_use use)
{
    const char *type = ar_type_name(use.type);
    if (ar_op_is_arg(use.op))
        ar_text_add(out, " ARG(%d, %s, %s)", code, ar_ops[use.op].name, type);
    else
        ar_text_add(out, " %s(%d, %s, %s)",
                    use.op == AR_OP_ADD && ar_dtype_is(use.type, AR_KIND_FLOAT) ? "SUM" : "PLAIN",
                    code, ar_function_name(use.op, use.type, use.result).text, type);
}

static void print_map_case(ar_text *out, int code, ar_function_use use)
{
    ar_text_add(out, " %s(%d, %s, %s, %s)", ar_ops[use.op].arity == 2 ? "BINARY" : "UNARY", code,
                ar_type_name(use.result), ar_function_name(use.op, use.type, use.result).text,
                ar_type_name(use.type));
}

/* Numbers the cases, and prints their functions and the macros that list them. */
static void print_cases(ar_text *out, ar_command_cases *cases, const ar_target *target)
{
    ar_text maps = {0}, combinations = {0};
    int code = FIRST_CODE;
    for (int row = 0; row < AR_COUNT(cases->codes); row++)
        for (int t = 0; t < AR_COUNT(compute_types); t++) {
            ar_function_use use = use_of(row, compute_types[t]);
            if (row == AR_OP_CAST || (!cases->codes[row][use.type] && !is_cheap(use, target)))
                continue;
            if (ar_op_combines(use.op))
                print_combining_case(&combinations, code, use);
            if (!ar_op_is_arg(use.op)) {
                ar_print_function(out, use, target);
                print_map_case(&maps, code, use);
            }
            cases->codes[row][use.type] = (uint16_t)code++;
        }
    char *lists[] = {ar_text_finish(&maps), ar_text_finish(&combinations)};
    if (lists[0] && lists[1])
        ar_text_add(out, "#define MAP_CASES%s\n#define COMBINE_CASES%s\n", lists[0], lists[1]);
    else
        out->failed = true;
    free(lists[0]);
    free(lists[1]);
}

/* T_of(bits) and bits_of_T(value), for each compute type T. */
static void print_conversions(ar_text *out, const ar_target *target)
{
    for (int t = !target->has_f64; t < AR_COUNT(compute_types); t++) {
        const char *type = ar_type_name(compute_types[t]);
        int bits = 8 * ar_dtypes[compute_types[t]].size;
        ar_text_add(out,
                    "typedef union { %s value; u%d bits; } %s_bits;\n"
                    "INLINE %s %s_of(u64 x) { %s_bits u; u.bits = (u%d)x; return u.value; }\n"
                    "INLINE u64 bits_of_%s(%s x) { %s_bits u; u.value = x; return u.bits; }\n",
                    type, bits, type, type, type, type, bits, type, type, type);
    }
}

static void print_constants(ar_text *out, const ar_target *target)
{
    int sizes[17] = {0}, is_signed = 0;
    for (ar_dtype dtype = AR_BOOL; dtype < AR_DTYPE_COUNT; dtype++) {
        sizes[ar_dtypes[dtype].size] |= 1 << dtype;
        is_signed |= ar_dtype_is(dtype, AR_KIND_SIGNED) << dtype;
    }
    ar_define(out, "COMMANDS", ar_batch_length(target));
    ar_define(out, "COPY_CODE", COPY_CODE);
    ar_define(out, "SELECT_CODE", SELECT_CODE);
    ar_define(out, "TYPES_OF_8", sizes[8]);
    ar_define(out, "TYPES_OF_4", sizes[4]);
    ar_define(out, "TYPES_OF_2", sizes[2]);
    ar_define(out, "SIGNED_TYPES", is_signed);
    ar_define(out, "AR_BOOL", AR_BOOL);
    ar_define(out, "AR_OP_ARGMIN", AR_OP_ARGMIN);
    ar_define(out, "AR_OP_ARGMAX", AR_OP_ARGMAX);
}

char *ar_command_source(ar_command_cases *cases, const ar_target *target)
{
    ar_text out = ar_begin_source(target, ar_batch_threads(target));
    print_constants(&out, target);
    print_conversions(&out, target);
    ar_print_arg_macros(&out);
    print_cases(&out, cases, target);
    ar_end_source(&out, target, interpreter);
    return ar_text_finish(&out);
}
