/* Questions about element types. The answers do not depend on a device. */
#ifndef ARRAYRT_DTYPES_H
#define ARRAYRT_DTYPES_H

#include <arrayrt/types.h>

/* Kinds of type. Join several with |. */
enum {
    AR_DTYPES_BOOL = 1,
    AR_DTYPES_SIGNED_INTEGER = 2,
    AR_DTYPES_UNSIGNED_INTEGER = 4,
    AR_DTYPES_REAL_FLOATING = 8, /* f16 and bf16 too */
    AR_DTYPES_COMPLEX_FLOATING = 16,
    AR_DTYPES_INTEGRAL = AR_DTYPES_SIGNED_INTEGER | AR_DTYPES_UNSIGNED_INTEGER,
    AR_DTYPES_NUMERIC = AR_DTYPES_INTEGRAL | AR_DTYPES_REAL_FLOATING | AR_DTYPES_COMPLEX_FLOATING,
};

/* Whether the type is of one of the kinds. An invalid type is of none. */
AR_API bool ar_isdtype(ar_dtype dtype, int kinds);

/* Whether `from` with `to` promotes to `to`. ar_astype does more casts than these. */
AR_API bool ar_can_cast(ar_dtype from, ar_dtype to);

/* The type that arrays, weak scalars and types promote to, in whatever order. Either list may be
 * empty, but there must be an array or a type. AR_ERR_TYPE if they have no common type. */
AR_API_EFFECT ar_status ar_result_type(int array_count, const ar_array *arrays, int dtype_count,
                                       const ar_dtype *dtypes, ar_dtype *result);
#define AR_RESULT_TYPE(result, ...)                                                                \
    ar_result_type(AR_STRUCTS_(ar_array, __VA_ARGS__), 0, NULL, result)

typedef struct {
    ar_dtype dtype; /* real, also for a complex type */
    int bits;
    double eps;      /* from 1 to the next value */
    double min, max; /* finite, so min is -max */
    double smallest_normal;
} ar_float_info;

typedef struct {
    ar_dtype dtype;
    int bits;
    int64_t min;
    uint64_t max;
} ar_integer_info;

/* The limits of a float type, or of a complex type's parts. AR_ERR_TYPE for any other. */
AR_API_EFFECT ar_status ar_finfo(ar_dtype dtype, ar_float_info *info);
/* The limits of an integer type. AR_ERR_TYPE for any other. */
AR_API_EFFECT ar_status ar_iinfo(ar_dtype dtype, ar_integer_info *info);

#endif
