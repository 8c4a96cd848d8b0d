#include "jit/templates/sort/order.h"

ar_order ar_order_of(ar_dtype dtype, bool descending)
{
    uint64_t top = (uint64_t)1 << (8 * ar_dtypes[dtype].size - 1), all = top | (top - 1);
    uint64_t flip = descending ? all : 0;
    if (ar_dtype_is(dtype, AR_KIND_FLOAT))
        return (ar_order){top, top - ((uint64_t)1 << (ar_dtype_precision(dtype) - 1)), flip};
    return (ar_order){0, all, ar_dtype_is(dtype, AR_KIND_SIGNED) ? flip ^ top : flip};
}
