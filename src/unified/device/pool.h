/* A device's memory pool. Sizes are rounded up by at most a sixteenth. The buffer freed last is the
 * first reused, so a steady loop sees the same addresses, which lets it replay a recording. */
#ifndef AR_UNIFIED_DEVICE_POOL_H
#define AR_UNIFIED_DEVICE_POOL_H

#include "base/text.h"

#include <pthread.h>

#define AR_POOL_CLASSES 1024

typedef struct ar_buffer {
    ar_memory memory;
    size_t bytes;
    /* These three are under the graph's lock. */
    int refs;      /* arrays that use it */
    int handles;   /* of those arrays */
    bool orphaned; /* it has arrays but no handle */
    int size_class;
    bool spoiled;   /* a plan that was reusing it failed part of the way */
    bool wrapped;   /* it is the start of an ar_loan, and no pool's */
    bool read_only; /* wrapped, and neither we nor those we export it to may write to it */
    /* Under the graph's lock, like the first three. */
    bool external;   /* wrapped or exported, so never reused in place */
    bool may_change; /* outside code may write to it at any time: remember nothing of its values */
    bool ordered;    /* it may change, and work on it keeps its order with the default stream */
    uint64_t freed_at;
    struct ar_buffer *next;
} ar_buffer;

typedef struct {
    const ar_backend *backend;
    ar_context *context;
    ar_label name;      /* of the device */
    uint64_t limit;     /* on `in_use` and `cached` together, or 0; under the device's lock */
    uint64_t container; /* its bytes, if `limit` is the default that follows from those; or 0 */
    pthread_mutex_t lock;
    ar_buffer *free[AR_POOL_CLASSES];
    uint64_t clock;
    size_t in_use, cached, peak;
    size_t high_water; /* like `peak`, but never reset */
} ar_pool;

void ar_pool_init(ar_pool *pool, const ar_backend *backend, ar_context *context, ar_label name);

/* These three may call the backend, and so need the device's lock. */
ar_status ar_pool_take(ar_pool *pool, size_t bytes, ar_buffer **buffer, ar_error *error);
/* Gives the number of bytes that went back to the device. */
size_t ar_pool_trim(ar_pool *pool, size_t keep_bytes);
/* Trims until `bytes` more would stay within the limit, or nothing is cached. */
void ar_pool_make_room(ar_pool *pool, size_t bytes);

void ar_pool_give(ar_pool *pool, ar_buffer *buffer);

#endif
