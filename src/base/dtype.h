/* Element types and their promotion. */
#ifndef AR_BASE_DTYPE_H
#define AR_BASE_DTYPE_H

#include <arrayrt/dtypes.h>

#define AR_DTYPE_COUNT (AR_BF16 + 1)

/* Bits, so that a set of kinds is a mask. */
enum {
    AR_KIND_BOOL = AR_DTYPES_BOOL,
    AR_KIND_SIGNED = AR_DTYPES_SIGNED_INTEGER,
    AR_KIND_UNSIGNED = AR_DTYPES_UNSIGNED_INTEGER,
    AR_KIND_FLOAT = AR_DTYPES_REAL_FLOATING,
    AR_KIND_COMPLEX = AR_DTYPES_COMPLEX_FLOATING,
    AR_KINDS_INTEGER = AR_KIND_SIGNED | AR_KIND_UNSIGNED,
    AR_KINDS_INEXACT = AR_KIND_FLOAT | AR_KIND_COMPLEX,
    AR_KINDS_REAL = AR_KINDS_INTEGER | AR_KIND_FLOAT,
    AR_KINDS_NUMBER = AR_KINDS_REAL | AR_KIND_COMPLEX,
    AR_KINDS_ORDERED = AR_KINDS_REAL | AR_KIND_BOOL,
    AR_KINDS_ANY = AR_KINDS_NUMBER | AR_KIND_BOOL,
};

typedef struct {
    const char *name;
    int size;
    int kind;
    ar_dtype part;    /* the type of a complex number's parts; else the type itself */
    ar_dtype compute; /* what a kernel holds a part in: 32 or 64 bits */
} ar_dtype_row;

extern const ar_dtype_row ar_dtypes[AR_DTYPE_COUNT];

static inline bool ar_dtype_valid(ar_dtype dtype)
{
    return dtype > AR_NO_DTYPE && dtype < AR_DTYPE_COUNT;
}

static inline bool ar_dtype_is(ar_dtype dtype, int kinds)
{
    return ar_dtypes[dtype].kind & kinds;
}

static inline int ar_dtype_parts(ar_dtype dtype)
{
    return ar_dtype_is(dtype, AR_KIND_COMPLEX) ? 2 : 1;
}

/* f16 and bf16, which kernels load and store as u16, and hold as an f32 of the same value. */
static inline bool ar_dtype_is_half(ar_dtype dtype)
{
    return dtype == AR_F16 || dtype == AR_BF16;
}

/* The type to take several steps in, so as to round once: f32 for a half, else the type itself. */
static inline ar_dtype ar_dtype_widened(ar_dtype dtype)
{
    return ar_dtype_is_half(dtype) ? AR_F32 : dtype;
}

/* The type for a result that may be a fraction. */
static inline ar_dtype ar_dtype_inexact(ar_dtype dtype)
{
    return ar_dtype_is(dtype, AR_KINDS_INEXACT) ? dtype : AR_F64;
}

/* The type of a sum or product of many. */
static inline ar_dtype ar_dtype_summed(ar_dtype dtype)
{
    if (ar_dtype_is(dtype, AR_KINDS_INEXACT))
        return dtype;
    return ar_dtype_is(dtype, AR_KIND_UNSIGNED) ? AR_U64 : AR_I64;
}

/* What a backend sees in memory. */
static inline ar_dtype ar_dtype_stored(ar_dtype dtype)
{
    return ar_dtype_is_half(dtype) ? AR_U16 : dtype;
}

/* The narrowest complex type that holds a float or complex type; c128 for any other. */
static inline ar_dtype ar_dtype_complex(ar_dtype dtype)
{
    return ar_dtypes[dtype].compute == AR_F32 ? AR_C64 : AR_C128;
}

/* The bits of a float type's significand, with the one that is not stored. */
static inline int ar_dtype_precision(ar_dtype dtype)
{
    ar_dtype part = ar_dtypes[dtype].part;
    return part == AR_BF16 ? 8 : part == AR_F16 ? 11 : part == AR_F32 ? 24 : 53;
}

/* The range of an integer type. */
int64_t ar_dtype_lowest(ar_dtype dtype);
uint64_t ar_dtype_highest(ar_dtype dtype);

/* A number as an integer type has it: cut towards 0, and clamped to the range. NaN gives 0. */
uint64_t ar_saturate(double value, ar_dtype dtype);

/* The low bits that a real type takes, extended by their sign if it is a signed integer. */
static inline uint64_t ar_extend_bits(ar_dtype dtype, uint64_t bits)
{
    int spare = 64 - 8 * ar_dtypes[dtype].size;
    return ar_dtype_is(dtype, AR_KIND_SIGNED) ? (uint64_t)((int64_t)(bits << spare) >> spare)
                                              : bits << spare >> spare;
}

/* The common type, or AR_NO_DTYPE for u64 with a signed type. */
ar_dtype ar_promote(ar_dtype a, ar_dtype b);

/* The type that an array of type `strong` and a weak scalar give. */
ar_dtype ar_promote_weak(ar_dtype strong, ar_dtype weak);

/* The bits of a number in one of the compute types. */
uint64_t ar_bits_of_double(ar_dtype compute, double value);

/* The nearest value of a real float type. A double has room enough that rounding a result of
 * + - * / again gives that of the type's own arithmetic. */
double ar_round_to(ar_dtype dtype, double value);

/* half.c: the bits of an f16 or a bf16, on the host. Rounding is to nearest, with ties to even. */
double ar_double_of_half(ar_dtype dtype, uint16_t bits);
uint16_t ar_half_of_double(ar_dtype dtype, double value);

#endif
