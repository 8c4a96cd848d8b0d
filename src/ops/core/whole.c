#include "ops/core/whole.h"

#include "ops/core/build.h"

ar_whole ar_whole_argument(ar_call *call, ar_array scalar, const char *name)
{
    ar_node *node = ar_lookup_as(call, scalar, AR_ROLE(name));
    if (node && node->op == AR_NODE_WEAK && ar_dtype_is(node->dtype, AR_KINDS_INTEGER)) {
        uint64_t bits = ar_attributes(node)->scalar.bits[0];
        return node->dtype == AR_U64 ? (ar_whole)bits : (int64_t)bits;
    }
    if (node)
        ar_raise(call, AR_ERR_TYPE, "`%s` must be an integer, from ar_int or ar_uint", name);
    return 0;
}

ar_node *ar_fill_whole(ar_call *call, ar_device *device, ar_whole value, ar_dtype dtype)
{
    ar_node *weak = ar_weak_int(call, (int64_t)value);
    if (weak && value > INT64_MAX)
        weak->dtype = AR_U64;
    return ar_fill(call, device, weak, dtype, 0, NULL);
}
