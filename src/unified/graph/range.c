/* Noting the range of a small array of integers while it is still on the host. */
#include "unified/graph/range.h"

#include "base/util.h"

#include <string.h>

/* Elements. Going over this many takes less time than one wait for a GPU. */
#define MOST_NOTED 4096

/* The data may lie at any address. A u64 that no i64 holds comes out negative. */
#define SCAN(T)                                                                                    \
    for (int64_t i = 0; i < node->size; i++) {                                                     \
        T value;                                                                                   \
        memcpy(&value, (const char *)data + (size_t)i * sizeof value, sizeof value);               \
        least = ar_min64(least, value);                                                            \
        most = ar_max64(most, value);                                                              \
    }

void ar_note_range(ar_node *node, const void *data)
{
    if (node->size > MOST_NOTED || !ar_dtype_is(node->dtype, AR_KINDS_INTEGER))
        return;
    int64_t least = INT64_MAX, most = INT64_MIN;
    int size = ar_dtypes[node->dtype].size;
    if (size == 1)
        SCAN(int8_t)
    else if (size == 2)
        SCAN(int16_t)
    else if (size == 4)
        SCAN(int32_t)
    else
        SCAN(int64_t)
    if (least >= 0 || ar_dtype_is(node->dtype, AR_KIND_SIGNED))
        ar_vouch_range(node, least, most);
}
