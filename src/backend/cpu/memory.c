/* Buffers and scratch memory. Large buffers lie on huge pages: fresh small pages cost as much as
 * the arithmetic that fills them. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/threads.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define COPY_BLOCK ((size_t)1 << 20)
/* Each buffer starts at another offset in its page, so that the streams of a kernel do not all fall
 * in the same cache sets. */
#define COLOURS 16
#define COLOUR_BYTES ((size_t)4096 + 256)

/* With the sanitizer, every buffer comes from the heap that it watches. */
static bool is_mapped(size_t bytes)
{
#ifdef __SANITIZE_ADDRESS__
    return bytes == 0;
#else
    return bytes >= HUGE_PAGE;
#endif
}

static size_t mapped_bytes(size_t bytes)
{
    return (bytes + COLOURS * COLOUR_BYTES + 0xFFFF) & ~(size_t)0xFFFF;
}

static char *map(size_t bytes)
{
    static unsigned colour;
    size_t length = mapped_bytes(bytes);
    char *start =
        mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t skipped = (0 - (uintptr_t)start) % HUGE_PAGE;
    if (skipped)
        munmap(start, skipped);
    munmap(start + skipped + length, HUGE_PAGE - skipped);
    madvise(start + skipped, length, MADV_HUGEPAGE);
    return start + skipped + colour++ % COLOURS * COLOUR_BYTES;
}

ar_status ar_cpu_allocate(ar_context *context, size_t bytes, ar_memory *memory, ar_error *error)
{
    (void)context;
    /* The system would promise more than it has, and then kill the process. */
    if (bytes >= HUGE_PAGE &&
        bytes / (size_t)sysconf(_SC_PAGESIZE) > (size_t)sysconf(_SC_PHYS_PAGES))
        return AR_FAIL(error, AR_ERR_MEMORY, "the array is larger than the machine's memory");
    *memory = is_mapped(bytes) ? map(bytes) : aligned_alloc(64, (bytes + 63) & ~(size_t)63);
    return *memory ? AR_OK : AR_FAIL_MEMORY(error);
}

void ar_cpu_release(ar_context *context, ar_memory memory, size_t bytes)
{
    (void)context;
    if (is_mapped(bytes))
        munmap((char *)memory - (uintptr_t)memory % HUGE_PAGE, mapped_bytes(bytes));
    else
        free(memory);
}

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
} copy_job;

static void copy_block(void *data, int64_t index, int thread)
{
    (void)thread;
    const copy_job *job = data;
    size_t done = (size_t)index * COPY_BLOCK, left = job->bytes - done;
    memcpy(job->to + done, job->from + done, left < COPY_BLOCK ? left : COPY_BLOCK);
}

void ar_cpu_copy(void *to, const void *from, size_t bytes)
{
    int64_t blocks = ar_ceil_div((int64_t)bytes, COPY_BLOCK);
    ar_parallel_for(blocks, blocks, false, copy_block, &(copy_job){to, from, bytes});
}

static struct {
    char *memory;
    size_t bytes;
} scratch[AR_MAX_THREADS];

ar_status ar_cpu_reserve_scratch(int threads, size_t bytes, ar_error *error)
{
    for (int thread = 0; thread < threads; thread++) {
        if (scratch[thread].bytes > bytes)
            continue;
        size_t larger = (bytes + bytes / 4 + 0x10000) & ~(size_t)63;
        char *memory = aligned_alloc(64, larger);
        if (!memory)
            return AR_FAIL_MEMORY(error);
        free(scratch[thread].memory);
        scratch[thread].memory = memory;
        scratch[thread].bytes = larger;
    }
    return AR_OK;
}

char *ar_cpu_scratch(int thread)
{
    return scratch[thread].memory;
}
