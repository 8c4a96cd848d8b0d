/* The table of ops, and what can be asked about one. */
#include "jit/ir/ops.h"

#include <math.h>

const ar_op_row ar_ops[AR_OP_COUNT] = {
#define AR_OP(op, name, arity, cost) [AR_OP_##op] = {#name, arity, cost},
#include "jit/ir/ops.def"
    [AR_OP_SELECT] = {"select", 3, 1},
    [AR_OP_CAST] = {"cast", 1, 1},
    [AR_OP_SCALAR] = {"scalar", 0, 0},
    [AR_OP_INDEX] = {"index", 0, 0},
    [AR_OP_REDUCE] = {"reduce", 0, 0},
    [AR_OP_REAL] = {"real", 1, 0},
    [AR_OP_IMAG] = {"imag", 1, 0},
    [AR_OP_CONJ] = {"conj", 1, 1},
    [AR_OP_LEAF] = {"array", 0, 0},
    [AR_OP_RANDOM] = {"random", 0, 100},
    [AR_OP_VIEW] = {"view", 0, 0},
    [AR_OP_DYNAMIC_SLICE] = {"dynamic_slice", 0, 0},
    [AR_OP_UPDATE_SLICE] = {"update_slice", 0, 4},
    [AR_OP_DYNAMIC_UPDATE] = {"dynamic_update", 0, 0},
    [AR_OP_GATHER] = {"gather", 0, 2},
    [AR_OP_SEGMENT] = {"segment_sum", 0, 0},
    [AR_OP_PARTIALS] = {"partials", 0, 0},
    [AR_OP_VARIATE] = {"variate", 0, 200},
    [AR_OP_FUNCTION] = {"function", 0, 32},
    [AR_OP_LIST] = {"list", 0, 0},
    [AR_OP_OPAQUE] = {"opaque", 0, 0},
    [AR_OP_RESULT] = {"result", 0, 0},
    [AR_OP_CONST] = {"const", 0, 0},
    [AR_OP_LOAD] = {"load", 0, 0},
    [AR_OP_STORE] = {"store", 0, 0},
    [AR_OP_ARGMIN] = {"argmin", 0, 0},
    [AR_OP_ARGMAX] = {"argmax", 0, 0},
    [AR_OP_PHILOX] = {"philox", 0, 0},
    [AR_OP_VARIANCE] = {"variance", 0, 8},
    [AR_OP_STD] = {"std", 0, 8},
    [AR_OP_NORM] = {"norm", 0, 6},
    [AR_OP_PRODUCT] = {"product", 0, 12},
    [AR_OP_LOGSUMEXP] = {"logsumexp", 0, 20},
    [AR_OP_EXP_SUM] = {"exp_sum", 0, 20},
    [AR_OP_SQUARES_ABOUT] = {"squares_about", 0, 8},
#define ROW(op, name, ...) [AR_OP_##op] = {#name, 0, 0},
    AR_COMPOUNDS(ROW)};

bool ar_op_is_compare(ar_op op)
{
    static const bool table[AR_OP_COUNT] = {
#define AR_COMPARE(op, name, symbol) [AR_OP_##op] = true,
#include "jit/ir/ops.def"
    };
    return table[op];
}

bool ar_op_is_math(ar_op op)
{
    static const bool table[AR_OP_COUNT] = {
#define AR_MATH(op, name, arity) [AR_OP_##op] = true,
#include "jit/ir/ops.def"
    };
    return table[op];
}

int ar_op_size(ar_op op, ar_dtype operands, ar_dtype result)
{
    static const int sizes[AR_OP_COUNT][2] = {
#define AR_SIZE(op, real, complex) [AR_OP_##op] = {real, complex},
#include "jit/ir/ops.def"
        [AR_OP_RANDOM] = {120, 360},
        [AR_OP_VARIATE] = {16, 0},
    };
    bool complex = ar_dtype_is(operands, AR_KIND_COMPLEX) || ar_dtype_is(result, AR_KIND_COMPLEX);
    int size =
        sizes[op][complex] ? sizes[op][complex] : (1 + ar_ops[op].cost / 2) * (complex ? 3 : 1);
    if (!ar_dtype_is_half(result) || op > AR_OP_CAST)
        return size;
    return size + (op == AR_OP_CAST && ar_dtypes[operands].compute != AR_F32 ? 24 : 2);
}

ar_dtype ar_op_result(ar_op op, ar_dtype type)
{
    static const ar_dtype recoded[AR_OP_COUNT][2] = {
#define AR_ENCODE(op, ...) [AR_OP_##op] = {AR_I32, AR_I64},
#define AR_DECODE(op, ...) [AR_OP_##op] = {AR_F32, AR_F64},
#include "jit/ir/ops.def"
    };
    if (recoded[op][0])
        return recoded[op][ar_dtypes[type].size == 8];
    return ar_op_is_compare(op) ? AR_I32 : type;
}

static const struct {
    int fields, parts;
    double start[2]; /* in f32 and f64 */
} compounds[AR_OP_COUNT] = {
#define COMPOUND(op, name, fields, parts, ...) [AR_OP_##op] = {fields, parts, {__VA_ARGS__}},
    AR_COMPOUNDS(COMPOUND)};

int ar_compound_fields(ar_op op)
{
    return compounds[op].fields;
}

int ar_compound_parts(ar_op op)
{
    return compounds[op].parts;
}

uint64_t ar_reduce_identity(ar_op combine, ar_dtype type)
{
    if (compounds[combine].fields)
        return ar_bits_of_double(type, compounds[combine].start[type == AR_F64]);
    if (combine == AR_OP_ADD || combine == AR_OP_MUL)
        return ar_bits_of_double(type, combine == AR_OP_MUL);
    bool least = combine == AR_OP_MIN || combine == AR_OP_ARGMIN;
    if (ar_dtype_is(type, AR_KIND_FLOAT))
        return ar_bits_of_double(type, least ? INFINITY : -INFINITY);
    return least ? ar_dtype_highest(type) : (uint64_t)ar_dtype_lowest(type);
}
