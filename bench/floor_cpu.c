/* The CPU's floor: memcpy on every allowed core, between buffers that are already touched. */
#include "floor.h"
#include "parallel.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COPY_BYTES (sizeof(float) << 24)
#define CACHE_LINE 64

/* The threads stay alive and meet once a batch, so starting them is not in the figure. */
typedef struct {
    char *to, *from;
    int threads;
    int calls; /* in the next batch; 0 ends the threads */
    pthread_barrier_t barrier;
} team;

typedef struct {
    team *shared;
    int index;
    pthread_t thread;
} member;

static size_t share_start(const team *shared, int index)
{
    return COPY_BYTES / CACHE_LINE * (size_t)index / (size_t)shared->threads * CACHE_LINE;
}

/* False once the team is told to end. */
static bool copy_share(team *shared, int index)
{
    pthread_barrier_wait(&shared->barrier);
    int calls = shared->calls;
    size_t begin = share_start(shared, index), end = share_start(shared, index + 1);
    for (int i = 0; i < calls; i++) {
        memcpy(shared->to + begin, shared->from + begin, end - begin);
        /* Keeps the compiler from merging the repeated copies. */
        __asm__ volatile("" ::: "memory");
    }
    pthread_barrier_wait(&shared->barrier);
    return calls > 0;
}

static void *run_member(void *argument)
{
    member *self = argument;
    while (copy_share(self->shared, self->index)) {
    }
    return NULL;
}

static bool copy_batch(void *state, int calls)
{
    team *shared = state;
    shared->calls = calls;
    return copy_share(shared, 0);
}

bool measure_cpu_floors(void)
{
    int threads = allowed_cores();
    team shared = {.to = allocate_touched(COPY_BYTES),
                   .from = allocate_touched(COPY_BYTES),
                   .threads = threads};
    member members[MOST_THREADS];
    pthread_barrier_init(&shared.barrier, NULL, (unsigned)threads);
    for (int i = 1; i < threads; i++) {
        members[i] = (member){.shared = &shared, .index = i};
        if (pthread_create(&members[i].thread, NULL, run_member, &members[i]) != 0) {
            fprintf(stderr, "bench_floor: cannot start %d threads\n", threads);
            exit(EXIT_FAILURE);
        }
    }
    bool ok = measure_floor("memcpy", 2 * COPY_BYTES, copy_batch, &shared);
    copy_batch(&shared, 0);
    for (int i = 1; i < threads; i++)
        pthread_join(members[i].thread, NULL);
    pthread_barrier_destroy(&shared.barrier);
    free(shared.to);
    free(shared.from);
    return ok;
}
