/* Conversions, and the types that are narrower than a register. */
#include "jit/lower/expand.h"

static ar_op decoder(ar_dtype dtype)
{
    return dtype == AR_F16 ? AR_OP_FROM_F16 : AR_OP_FROM_BF16;
}

int ar_decode_half(ar_draft *draft, ar_dtype dtype, int bits)
{
    return ar_build_unary(draft, decoder(dtype), bits);
}

int ar_encode_half(ar_draft *draft, ar_dtype dtype, int value)
{
    const ar_instr *instr = &draft->instrs[value].instr;
    if (instr->op == decoder(dtype))
        return instr->arg[0];
    return ar_build_unary(draft, dtype == AR_F16 ? AR_OP_TO_F16 : AR_OP_TO_BF16, value);
}

int ar_narrow(ar_draft *draft, ar_dtype dtype, int value)
{
    int bits = 8 * ar_dtypes[dtype].size;
    if (bits >= 32 || dtype == AR_BOOL)
        return value;
    if (ar_dtype_is_half(dtype))
        return ar_decode_half(draft, dtype, ar_encode_half(draft, dtype, value));
    if (ar_dtype_is(dtype, AR_KIND_UNSIGNED))
        return AND(value, ar_build_const(draft, AR_I32, ar_dtype_highest(dtype)));
    int spare = ar_build_number(draft, AR_I32, 32 - bits);
    return OP2(SHR, OP2(SHL, value, spare), spare);
}

/* An inexact result takes the neighbour whose last bit is set. That is never a tie or a value of a
 * narrower type, so rounding it again is as good as rounding once. */
static int double_to_odd_single(ar_draft *draft, int value)
{
    int single = ar_build_cast(draft, AR_F32, value), back = ar_build_cast(draft, AR_F64, single);
    int size = ABS(value), went_up = OP2(LT, size, ABS(back));
    int truncated = SUB(OP1(TO_BITS, single), went_up);
    return OP1(FROM_BITS, OR(truncated, OP2(NE, back, value)));
}

/* Likewise, keeping from 10 to 24 bits. */
static int integer_to_odd_single(ar_draft *draft, int value)
{
    ar_dtype type = ar_value_type(draft, value);
    int size = ABS(ar_build_cast(draft, AR_F32, value)), mask = ar_build_const(draft, type, 0);
    for (int top = 24; top < (ar_dtypes[type].size == 4 ? 32 : 64); top += 14) {
        int beyond = OP2(LE, LIKE(size, (double)((uint64_t)1 << top)), size);
        int dropped = ar_build_const(draft, type, ((uint64_t)1 << (top - 10)) - 1);
        mask = IF(beyond, dropped, mask);
    }
    int sticky = OR(value, ADD(AND(value, mask), mask));
    return ar_build_cast(draft, AR_F32, OP2(XOR, OR(sticky, mask), mask));
}

/* An integer that f32 does not hold overflows f16 however it is rounded. */
static int to_half(ar_draft *draft, ar_dtype from, ar_dtype to, int value)
{
    if (from == AR_F64)
        value = double_to_odd_single(draft, value);
    else if (to == AR_BF16 && ar_dtype_is(from, AR_KINDS_INTEGER) && ar_dtypes[from].size >= 4)
        value = integer_to_odd_single(draft, value);
    return ar_narrow(draft, to, ar_build_cast(draft, AR_F32, value));
}

ar_value ar_expand_cast(ar_draft *draft, ar_dtype from, ar_dtype to, ar_value a)
{
    ar_dtype type = ar_dtypes[to].compute;
    ar_value result = {AR_NO_VALUE, AR_NO_VALUE};
    if (to == AR_BOOL) {
        int zero = LIKE(a.re, 0);
        result.re = OP2(NE, a.re, zero);
        if (a.im >= 0)
            result.re = OR(result.re, OP2(NE, a.im, zero));
        return result;
    }
    if (ar_dtype_is_half(to))
        return (ar_value){to_half(draft, from, to, a.re), AR_NO_VALUE};
    result.re = ar_build_cast(draft, type, a.re);
    if (ar_dtype_is(to, AR_KIND_COMPLEX)) {
        result.im = a.im >= 0 ? ar_build_cast(draft, type, a.im) : ar_build_number(draft, type, 0);
    } else if (ar_dtypes[to].size < 4 && ar_dtype_is(from, AR_KIND_FLOAT)) {
        result.re = OP2(MAX, result.re, ar_build_const(draft, type, (uint64_t)ar_dtype_lowest(to)));
        result.re = OP2(MIN, result.re, ar_build_const(draft, type, ar_dtype_highest(to)));
    } else {
        result.re = ar_narrow(draft, to, result.re);
    }
    return result;
}

ar_value ar_expand_bitcast(ar_draft *draft, ar_dtype from, ar_dtype to, ar_value a)
{
    int bits = a.re;
    if (ar_dtype_is(from, AR_KIND_FLOAT))
        bits = ar_dtype_is_half(from) ? ar_encode_half(draft, from, bits) : OP1(TO_BITS, bits);
    if (ar_dtype_is_half(to))
        a.re = ar_decode_half(draft, to, ar_narrow(draft, AR_U16, bits));
    else if (ar_dtype_is(to, AR_KIND_FLOAT))
        a.re = OP1(FROM_BITS, ar_build_cast(draft, to == AR_F32 ? AR_I32 : AR_I64, bits));
    else
        a.re = ar_narrow(draft, to, ar_build_cast(draft, ar_dtypes[to].compute, bits));
    return a;
}
