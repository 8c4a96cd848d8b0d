/* Converting any array to another element type. */
#include "ops/core/build.h"
#include "ops/sparse/sparse.h"

ar_array ar_astype(ar_array a, ar_dtype dtype)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_lookup(&call, a);
    if (!node || !ar_check_dtype(&call, dtype))
        return ar_finish(&call, NULL);
    if (node->op == AR_NODE_WEAK)
        return ar_finish(&call, ar_fill(&call, ar_call_device(&call), node, dtype, 0, NULL));
    return ar_finish(&call,
                     (node->op == AR_NODE_SPARSE ? ar_sparse_cast : ar_cast)(&call, node, dtype));
}
