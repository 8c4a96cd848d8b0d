/* Threads and large buffers for work on the host that does not go through the library. */
#include "parallel.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

typedef struct {
    term_function *term;
    const void *context;
    int64_t begin, end;
    double sum, max;
    pthread_t thread;
    bool started;
} share;

int allowed_cores(void)
{
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) != 0)
        return 1;
    int count = CPU_COUNT(&set);
    return count < MOST_THREADS ? count : MOST_THREADS;
}

double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

static void *run_share(void *argument)
{
    share *part = argument;
    double sum = 0, max = 0;
    for (int64_t i = part->begin; i < part->end; i++) {
        double term = part->term(part->context, i);
        sum += term;
        max = worse(max, term);
    }
    part->sum = sum;
    part->max = max;
    return NULL;
}

static share run_shares(term_function *term, const void *context, int64_t count)
{
    share parts[MOST_THREADS], total = {0};
    int threads = allowed_cores();
    for (int i = 0; i < threads; i++) {
        parts[i] = (share){.term = term,
                           .context = context,
                           .begin = count * i / threads,
                           .end = count * (i + 1) / threads};
        parts[i].started = pthread_create(&parts[i].thread, NULL, run_share, &parts[i]) == 0;
    }
    for (int i = 0; i < threads; i++) {
        if (parts[i].started)
            pthread_join(parts[i].thread, NULL);
        else
            run_share(&parts[i]);
        total.sum += parts[i].sum;
        total.max = worse(total.max, parts[i].max);
    }
    return total;
}

double parallel_sum(term_function *term, const void *context, int64_t count)
{
    return run_shares(term, context, count).sum;
}

double parallel_max(term_function *term, const void *context, int64_t count)
{
    return run_shares(term, context, count).max;
}

static void *or_exit(void *memory, size_t bytes)
{
    if (!memory) {
        fprintf(stderr, "cannot allocate %zu bytes on the host\n", bytes);
        exit(EXIT_FAILURE);
    }
    return memory;
}

void *allocate(size_t bytes)
{
    return or_exit(calloc(bytes, 1), bytes);
}

static double touch_page(const void *context, int64_t page)
{
    char *const *memory = context;
    memset(*memory + (size_t)page * HUGE_PAGE, 1, HUGE_PAGE);
    return 0;
}

void *allocate_touched(size_t bytes)
{
    size_t pages = (bytes + HUGE_PAGE - 1) / HUGE_PAGE;
    char *memory = or_exit(aligned_alloc(HUGE_PAGE, pages * HUGE_PAGE), bytes);
    madvise(memory, pages * HUGE_PAGE, MADV_HUGEPAGE);
    parallel_sum(touch_page, &memory, (int64_t)pages);
    return memory;
}
