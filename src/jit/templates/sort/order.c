/* How the keys of each type are ordered and held. */
#include "jit/templates/sort/sort.h"

ar_order ar_order_of(ar_dtype dtype, bool descending)
{
    uint64_t top = (uint64_t)1 << (8 * ar_dtypes[dtype].size - 1), all = top | (top - 1);
    uint64_t flip = descending ? all : 0;
    if (ar_dtype_is(dtype, AR_KIND_FLOAT))
        return (ar_order){top, top - ((uint64_t)1 << (ar_dtype_precision(dtype) - 1)), flip};
    return (ar_order){0, all, ar_dtype_is(dtype, AR_KIND_SIGNED) ? flip ^ top : flip};
}

void ar_define_keys(ar_text *source, int64_t key_bytes)
{
    ar_text_add(source, "typedef u%d key;\ntypedef u%d word;\n", 8 * (int)key_bytes,
                key_bytes == 8 ? 64 : 32);
}
