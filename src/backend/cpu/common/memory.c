/* Buffers and scratch memory. Large buffers lie on huge pages: fresh small pages cost as much as
 * the arithmetic that fills them. */
#include "backend/cpu/common/cpu.h"
#include "backend/cpu/common/threads.h"
#include "base/util.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define COPY_BLOCK ((size_t)1 << 20)
/* Successive buffers are staggered, so that the streams of a kernel do not evict one another. On
 * AMD's processors, two at an unlucky distance, such as 128 MiB and a page, slow a sparse product
 * by 20%. This prevents that among any 128 successive buffers, but not under a limit on address
 * space.
 *
 * Each has the next colour: an offset in its huge page, which leads to other cache sets.
 *
 * Each also takes the next huge page of PERIOD. AMD's L1 cache cannot hold two lines of a set whose
 * virtual addresses hash alike, and the hash is bits 12 to 19 XOR a permutation of bits 20 to 27.
 * Buffers of two colours then differ in bits 21 to 24, which pair with bits 16 to 19, and offsets
 * below COLOUR_SPAN cancel that only on the few pages where they carry into bit 20. Those of one
 * colour differ in bits 25 to 27 alone, unless they were made a whole period apart. */
#define COLOURS 16
#define COLOUR_SPAN ((size_t)32 << 10)
#define PERIOD ((size_t)256 << 20)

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
    return (bytes + COLOUR_SPAN + 0xFFFF) & ~(size_t)0xFFFF;
}

/* Address space alone, at an address that leaves the same remainder by `period` as `phase` does. */
static char *reserve(size_t length, size_t phase, size_t period)
{
    char *start = mmap(NULL, length + period, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t skipped = (phase - (uintptr_t)start) % period;
    if (skipped)
        munmap(start, skipped);
    munmap(start + skipped + length, period - skipped);
    return start + skipped;
}

static bool address_space_is_limited(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

static char *map(size_t bytes)
{
    static atomic_size_t made;
    size_t number = made++, colour = number % COLOURS, length = mapped_bytes(bytes);
    /* Under a limit, taking a whole period even briefly could deny another thread its memory. */
    char *start = address_space_is_limited() ? NULL : reserve(length, number * HUGE_PAGE, PERIOD);
    if (!start)
        start = reserve(length, 0, HUGE_PAGE);
    if (!start)
        return NULL;
    madvise(start, length, MADV_HUGEPAGE);
    if (mprotect(start, length, PROT_READ | PROT_WRITE) != 0) {
        munmap(start, length);
        return NULL;
    }
    return start + colour % 7 * 4096 + colour * 256;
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
