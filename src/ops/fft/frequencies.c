/* The frequencies of a spectrum's entries, and putting them in order. */
#include "ops/core/views.h"

#include <inttypes.h>

/* In f64 where the device has it, whatever the result's type. */
static ar_node *frequencies(ar_call *call, ar_dtype dtype, int64_t n, double spacing, bool half)
{
    if (!ar_check_dtype(call, dtype))
        return NULL;
    if (!ar_dtype_is(dtype, AR_KIND_FLOAT))
        return ar_raise(call, AR_ERR_TYPE, "makes real floats, not %s", ar_dtypes[dtype].name);
    if (n < 1 || n > AR_MAX_ELEMENTS)
        return ar_raise(call, AR_ERR_ARGUMENT, "the length %" PRId64 " is not from 1 to 2^58", n);
    ar_device *device = ar_call_device(call);
    if (!device)
        return NULL;
    int64_t count = half ? n / 2 + 1 : n;
    ar_node *at = ar_positions(call, device, n < INT32_MAX ? AR_I32 : AR_I64, 0, 1, &count);
    ar_node *rising = ar_apply(call, AR_OP_LT, at, ar_weak_int(call, half ? count : (n + 1) / 2));
    ar_node *cycles =
        ar_select(call, rising, at, ar_apply(call, AR_OP_SUB, at, ar_weak_int(call, n)));
    cycles = ar_cast(call, cycles, device->target.has_f64 ? AR_F64 : AR_F32);
    return ar_cast(call, ar_apply(call, AR_OP_DIV, cycles, ar_weak_num(call, (double)n * spacing)),
                   dtype);
}

ar_array ar_fftfreq(ar_dtype dtype, int64_t n, double spacing)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, frequencies(&call, dtype, n, spacing, false));
}

ar_array ar_rfftfreq(ar_dtype dtype, int64_t n, double spacing)
{
    ar_call call = ar_begin(__func__);
    return ar_finish(&call, frequencies(&call, dtype, n, spacing, true));
}

static ar_array shift(const char *function, ar_array a, const ar_axes *axes, int direction)
{
    ar_call call = ar_begin(function);
    ar_node *node = ar_dense(&call, a);
    int positions[AR_MAX_RANK], count = node ? ar_resolve_axes(&call, node, axes, positions) : 0;
    for (int i = 0; node && i < count; i++)
        node = ar_rolled(&call, node, positions[i], node->dims[positions[i]] / 2 * direction);
    return ar_finish(&call, count < 0 ? NULL : node);
}

ar_array ar_fftshift(ar_array a, ar_axes axes)
{
    return shift(__func__, a, &axes, 1);
}

ar_array ar_ifftshift(ar_array a, ar_axes axes)
{
    return shift(__func__, a, &axes, -1);
}
