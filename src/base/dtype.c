#include "base/dtype.h"

#include <string.h>

const ar_dtype_row ar_dtypes[AR_DTYPE_COUNT] = {
    [AR_NO_DTYPE] = {"invalid", 0, 0, AR_NO_DTYPE, AR_NO_DTYPE},
    [AR_BOOL] = {"bool", 1, AR_KIND_BOOL, AR_BOOL, AR_I32},
    [AR_I8] = {"i8", 1, AR_KIND_SIGNED, AR_I8, AR_I32},
    [AR_I16] = {"i16", 2, AR_KIND_SIGNED, AR_I16, AR_I32},
    [AR_I32] = {"i32", 4, AR_KIND_SIGNED, AR_I32, AR_I32},
    [AR_I64] = {"i64", 8, AR_KIND_SIGNED, AR_I64, AR_I64},
    [AR_U8] = {"u8", 1, AR_KIND_UNSIGNED, AR_U8, AR_I32},
    [AR_U16] = {"u16", 2, AR_KIND_UNSIGNED, AR_U16, AR_I32},
    [AR_U32] = {"u32", 4, AR_KIND_UNSIGNED, AR_U32, AR_U32},
    [AR_U64] = {"u64", 8, AR_KIND_UNSIGNED, AR_U64, AR_U64},
    [AR_F32] = {"f32", 4, AR_KIND_FLOAT, AR_F32, AR_F32},
    [AR_F64] = {"f64", 8, AR_KIND_FLOAT, AR_F64, AR_F64},
    [AR_C64] = {"c64", 8, AR_KIND_COMPLEX, AR_F32, AR_F32},
    [AR_C128] = {"c128", 16, AR_KIND_COMPLEX, AR_F64, AR_F64},
    [AR_F16] = {"f16", 2, AR_KIND_FLOAT, AR_F16, AR_F32},
    [AR_BF16] = {"bf16", 2, AR_KIND_FLOAT, AR_BF16, AR_F32},
};

uint64_t ar_dtype_highest(ar_dtype dtype)
{
    int bits = 8 * ar_dtypes[dtype].size - ar_dtype_is(dtype, AR_KIND_SIGNED);
    return UINT64_MAX >> (64 - bits);
}

int64_t ar_dtype_lowest(ar_dtype dtype)
{
    return ar_dtype_is(dtype, AR_KIND_SIGNED) ? -(int64_t)ar_dtype_highest(dtype) - 1 : 0;
}

static ar_dtype with_size(int kind, int size)
{
    for (int dtype = AR_BOOL; dtype < AR_DTYPE_COUNT; dtype++)
        if (ar_dtypes[dtype].kind == kind && ar_dtypes[dtype].size == size)
            return dtype;
    return AR_NO_DTYPE;
}

ar_dtype ar_promote(ar_dtype a, ar_dtype b)
{
    if (ar_dtypes[a].kind > ar_dtypes[b].kind) {
        ar_dtype higher = a;
        a = b;
        b = higher;
    }
    const ar_dtype_row *low = &ar_dtypes[a], *high = &ar_dtypes[b];
    if (a != b && ar_dtype_is_half(a) && ar_dtype_is_half(b))
        return AR_F32;
    if (low->kind == high->kind)
        return low->size > high->size ? a : b;
    if (low->kind == AR_KIND_SIGNED && high->kind == AR_KIND_UNSIGNED)
        return low->size > high->size ? a : with_size(AR_KIND_SIGNED, 2 * high->size);
    return a == AR_F64 ? AR_C128 : b;
}

ar_dtype ar_promote_weak(ar_dtype strong, ar_dtype weak)
{
    if (ar_dtype_is(weak, AR_KIND_COMPLEX))
        return ar_dtype_complex(strong);
    if (ar_dtype_is(weak, AR_KIND_FLOAT))
        return ar_dtype_is(strong, AR_KINDS_INEXACT) ? strong : AR_F64;
    return strong == AR_BOOL ? weak : strong;
}

uint64_t ar_bits_of_double(ar_dtype compute, double value)
{
    uint64_t wide;
    uint32_t narrow;
    float single = (float)value;
    switch (compute) {
    case AR_F64:
        memcpy(&wide, &value, sizeof wide);
        return wide;
    case AR_F32:
        memcpy(&narrow, &single, sizeof narrow);
        return narrow;
    default:
        return (uint64_t)(int64_t)value;
    }
}

uint64_t ar_saturate(double value, ar_dtype dtype)
{
    if (value != value)
        return 0;
    if (value <= (double)ar_dtype_lowest(dtype))
        return (uint64_t)ar_dtype_lowest(dtype);
    if (value >= (double)ar_dtype_highest(dtype))
        return ar_dtype_highest(dtype);
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

double ar_round_to(ar_dtype dtype, double value)
{
    if (ar_dtype_is_half(dtype))
        return ar_double_of_half(dtype, ar_half_of_double(dtype, value));
    return dtype == AR_F32 ? (float)value : value;
}
