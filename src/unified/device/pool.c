/* Keeps freed buffers by size class, and gives them back when a limit or the device requires. */
#include "unified/device/pool.h"

#include "base/container.h"
#include "base/util.h"
#include "unified/device/log.h"

#include <inttypes.h>
#include <stdlib.h>

/* Bytes. Every size is a multiple of it, as devices align their allocations no finer. */
#define SMALLEST 256
/* The pool may hold this much for reuse, or as much as was ever in use. */
#define IDLE_BYTES ((size_t)64 << 20)
/* From this size, an allocation in a container is worth a look at the process's resident memory. */
#define WORTH_A_CHECK ((size_t)1 << 20)

void ar_pool_init(ar_pool *pool, const ar_backend *backend, ar_context *context, ar_label name)
{
    pool->name = name;
    pool->backend = backend;
    pool->context = context;
    pthread_mutex_init(&pool->lock, NULL);
}

/* Sixteen classes to each doubling. */
static int size_class(size_t *bytes)
{
    size_t last = (*bytes - 1) / SMALLEST;
    int shift = last < 32 ? 0 : 59 - __builtin_clzll(last);
    *bytes = (((last >> shift) + 1) << shift) * SMALLEST;
    return 16 * shift + (int)(last >> shift);
}

/* Unlinks the idle buffers of the class that has gone unused longest, until few enough are left. */
static ar_buffer *pick_surplus(ar_pool *pool, size_t keep_bytes)
{
    ar_buffer *surplus = NULL;
    while (pool->cached > keep_bytes) {
        ar_buffer **oldest = NULL;
        for (int i = 0; i < AR_POOL_CLASSES; i++)
            if (pool->free[i] && (!oldest || pool->free[i]->freed_at < (*oldest)->freed_at))
                oldest = &pool->free[i];
        if (!oldest)
            break;
        while (*oldest && pool->cached > keep_bytes) {
            ar_buffer *buffer = *oldest;
            *oldest = buffer->next;
            pool->cached -= buffer->bytes;
            buffer->next = surplus;
            surplus = buffer;
        }
    }
    return surplus;
}

size_t ar_pool_trim(ar_pool *pool, size_t keep_bytes)
{
    pthread_mutex_lock(&pool->lock);
    ar_buffer *surplus = pick_surplus(pool, keep_bytes);
    pthread_mutex_unlock(&pool->lock);
    size_t freed = 0;
    while (surplus) {
        freed += surplus->bytes;
        ar_buffer *next = surplus->next;
        pool->backend->release(pool->context, surplus->memory, surplus->bytes);
        free(surplus);
        surplus = next;
    }
    return freed;
}

static void trim_under_pressure(ar_pool *pool, size_t keep_bytes, const char *reason)
{
    size_t freed = ar_pool_trim(pool, keep_bytes);
    if (freed)
        ar_note("%s: the pool gave back %zu idle bytes, as %s", pool->name.text, freed, reason);
}

void ar_pool_make_room(ar_pool *pool, size_t bytes)
{
    pthread_mutex_lock(&pool->lock);
    size_t needed = pool->in_use + bytes;
    pthread_mutex_unlock(&pool->lock);
    if (pool->limit)
        trim_under_pressure(pool, pool->limit > needed ? pool->limit - needed : 0,
                            "it has reached its limit");
}

/* Needs the pool's lock. */
static void add_figures(const ar_pool *pool, size_t bytes, ar_error *error)
{
    ar_error_append(error, " (%zu bytes asked for, %zu in use, %zu cached)", bytes, pool->in_use,
                    pool->cached);
}

/* Needs the pool's lock, and lets go of it. */
static ar_status refuse(ar_pool *pool, size_t bytes, ar_error *error)
{
    ar_error_format(
        error, AR_ERR_MEMORY, "%s has reached its limit of %" PRIu64 " bytes, %s", pool->name.text,
        pool->limit,
        pool->container
            ? "which follows from the container's memory limit (AR_MEMORY_LIMIT sets another)"
            : "set by AR_MEMORY_LIMIT or ar_set_memory_limit");
    add_figures(pool, bytes, error);
    pthread_mutex_unlock(&pool->lock);
    return AR_ERR_MEMORY;
}

static void count_in_use(ar_pool *pool, size_t bytes)
{
    pool->in_use += bytes;
    if (pool->in_use > pool->peak)
        pool->peak = pool->in_use;
    if (pool->in_use > pool->high_water)
        pool->high_water = pool->in_use;
}

/* The rest of the process counts against a container's limit too. */
static ar_status ask_backend(ar_pool *pool, ar_buffer *buffer, ar_error *error)
{
    uint64_t resident = pool->container && buffer->bytes >= WORTH_A_CHECK ? ar_resident_bytes() : 0;
    if (resident && resident + buffer->bytes > pool->container - pool->container / 16)
        return AR_FAIL(error, AR_ERR_MEMORY,
                       "%s would pass the container's memory limit of %" PRIu64
                       " bytes, of which the process has %" PRIu64,
                       pool->name.text, pool->container, resident);
    return pool->backend->allocate(pool->context, buffer->bytes, &buffer->memory, error);
}

static ar_status allocate(ar_pool *pool, ar_buffer *buffer, ar_error *error)
{
    ar_pool_trim(pool, pool->high_water > IDLE_BYTES ? pool->high_water : IDLE_BYTES);
    ar_pool_make_room(pool, buffer->bytes);
    ar_status status = ask_backend(pool, buffer, error);
    if (status == AR_ERR_MEMORY) {
        trim_under_pressure(pool, 0, "the device is full");
        status = ask_backend(pool, buffer, error);
    }
    pthread_mutex_lock(&pool->lock);
    if (status == AR_OK)
        count_in_use(pool, buffer->bytes);
    else if (status == AR_ERR_MEMORY)
        add_figures(pool, buffer->bytes, error);
    pthread_mutex_unlock(&pool->lock);
    return status;
}

ar_status ar_pool_take(ar_pool *pool, size_t bytes, ar_buffer **buffer, ar_error *error)
{
    int number = size_class(&bytes);
    pthread_mutex_lock(&pool->lock);
    if (pool->limit && pool->in_use + bytes > pool->limit)
        return refuse(pool, bytes, error);
    ar_buffer *found = pool->free[number];
    if (found) {
        pool->free[number] = found->next;
        pool->cached -= bytes;
        count_in_use(pool, bytes);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!found) {
        found = malloc(sizeof *found);
        if (!found)
            return AR_FAIL_MEMORY(error);
        *found = (ar_buffer){.bytes = bytes, .size_class = number};
        ar_status status = allocate(pool, found, error);
        if (status != AR_OK) {
            free(found);
            return status;
        }
    }
    *buffer = found;
    return AR_OK;
}

void ar_pool_give(ar_pool *pool, ar_buffer *buffer)
{
    pthread_mutex_lock(&pool->lock);
    buffer->freed_at = ++pool->clock;
    buffer->spoiled = buffer->external = buffer->may_change = buffer->ordered = false;
    buffer->next = pool->free[buffer->size_class];
    pool->free[buffer->size_class] = buffer;
    pool->in_use -= buffer->bytes;
    pool->cached += buffer->bytes;
    pthread_mutex_unlock(&pool->lock);
}
