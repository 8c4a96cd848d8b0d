/* Questions about element types. */
#include "ops/core/build.h"

#include <float.h>

bool ar_isdtype(ar_dtype dtype, int kinds)
{
    return ar_dtype_valid(dtype) && ar_dtype_is(dtype, kinds);
}

bool ar_can_cast(ar_dtype from, ar_dtype to)
{
    return ar_dtype_valid(from) && ar_dtype_valid(to) && ar_promote(from, to) == to;
}

/* Each has bit t set for type t. */
typedef struct {
    unsigned strong, weak;
} dtype_sets;

/* Floats go first, since one settles what u64 and a signed type alone could not. */
static ar_dtype promote_all(ar_call *call, dtype_sets sets)
{
    ar_dtype common = AR_NO_DTYPE;
    if (!sets.strong)
        ar_raise(call, AR_ERR_ARGUMENT, "needs an array or a type");
    for (ar_dtype own = AR_DTYPE_COUNT - 1; own > AR_NO_DTYPE && !call->error; own--)
        if (sets.strong >> own & 1)
            common = common ? ar_promote_checked(call, common, own) : own;
    for (ar_dtype own = AR_BOOL; own < AR_DTYPE_COUNT && !call->error; own++)
        if (sets.weak >> own & 1)
            common = ar_promote_weak(common, own);
    return common;
}

ar_status ar_result_type(int array_count, const ar_array *arrays, int dtype_count,
                         const ar_dtype *dtypes, ar_dtype *result)
{
    ar_call call = ar_begin(__func__);
    if (array_count < 0 || dtype_count < 0 || (array_count && !arrays) ||
        (dtype_count && !dtypes) || !result) {
        ar_raise(&call, AR_ERR_ARGUMENT, "a list or the destination is null, or a count negative");
        return ar_finish_status(&call);
    }
    dtype_sets sets = {0, 0};
    for (int i = 0; i < array_count; i++) {
        const ar_node *node = ar_lookup_as(&call, arrays[i], (ar_role){"arrays", i});
        if (node)
            *(node->op == AR_NODE_WEAK ? &sets.weak : &sets.strong) |= 1U << node->dtype;
    }
    for (int i = 0; i < dtype_count && ar_check_dtype(&call, dtypes[i]); i++)
        sets.strong |= 1U << dtypes[i];
    ar_dtype common = promote_all(&call, sets);
    if (!call.error)
        *result = common;
    return ar_finish_status(&call);
}

static bool check_question(ar_call *call, ar_dtype dtype, int kinds, const void *info)
{
    if (!info)
        ar_raise(call, AR_ERR_ARGUMENT, "the destination is null");
    else if (ar_check_dtype(call, dtype) && !ar_dtype_is(dtype, kinds))
        ar_raise(call, AR_ERR_TYPE, "does not take %s", ar_dtypes[dtype].name);
    return info && !call->error;
}

ar_status ar_finfo(ar_dtype dtype, ar_float_info *info)
{
    static const ar_float_info limits[AR_DTYPE_COUNT] = {
        [AR_F16] = {AR_F16, 16, 0x1p-10, -0x1.ffcp15, 0x1.ffcp15, 0x1p-14},
        [AR_BF16] = {AR_BF16, 16, 0x1p-7, -0x1.fep127, 0x1.fep127, FLT_MIN},
        [AR_F32] = {AR_F32, 32, FLT_EPSILON, -FLT_MAX, FLT_MAX, FLT_MIN},
        [AR_F64] = {AR_F64, 64, DBL_EPSILON, -DBL_MAX, DBL_MAX, DBL_MIN}};
    ar_call call = ar_begin(__func__);
    if (check_question(&call, dtype, AR_KINDS_INEXACT, info))
        *info = limits[ar_dtypes[dtype].part];
    return ar_finish_status(&call);
}

ar_status ar_iinfo(ar_dtype dtype, ar_integer_info *info)
{
    ar_call call = ar_begin(__func__);
    if (check_question(&call, dtype, AR_KINDS_INTEGER, info))
        *info = (ar_integer_info){dtype, 8 * ar_dtypes[dtype].size, ar_dtype_lowest(dtype),
                                  ar_dtype_highest(dtype)};
    return ar_finish_status(&call);
}
