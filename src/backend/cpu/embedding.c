/* Sharing host memory. Work is done when a call returns, so there is nothing to order or to mark.
 */
#include "backend/cpu/common/cpu.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void handles(ar_context *context, void **stream, void **native)
{
    (void)context;
    *stream = *native = NULL;
}

/* The system knows only whether the pages are mapped. */
static ar_status check_memory(ar_context *context, int device, ar_memory memory, size_t bytes,
                              ar_error *error)
{
    (void)context, (void)device;
    size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (msync((char *)memory - before, before + bytes, MS_ASYNC) != 0 && errno == ENOMEM)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "the %zu bytes at %p are not all host memory", bytes,
                       memory);
    return AR_OK;
}

static ar_status order(ar_context *context, void *stream, bool ours_first, ar_error *error)
{
    (void)context, (void)ours_first;
    return stream ? AR_FAIL(error, AR_ERR_ARGUMENT, "the CPU has no streams; pass null") : AR_OK;
}

static ar_status allocate_pinned(ar_context *context, size_t bytes, ar_pinned *pinned,
                                 ar_error *error)
{
    (void)context;
    return bytes <= PTRDIFF_MAX && posix_memalign(&pinned->host, 64, bytes) == 0
               ? AR_OK
               : AR_FAIL_MEMORY(error);
}

static void release_pinned(ar_context *context, ar_pinned pinned)
{
    (void)context;
    free(pinned.host);
}

const ar_embedding ar_cpu_embedding = {
    .alignment = 1,
    .handles = handles,
    .check_memory = check_memory,
    .order = order,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
};
