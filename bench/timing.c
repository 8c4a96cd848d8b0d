/* The timing method and the row format of peers.py. */
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BATCHES 7
#define BATCH_SECONDS 0.02
#define MOST_CALLS 2000

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double time_batch(batch_function *batch, void *state, int calls)
{
    double start = now();
    return batch(state, calls) ? (now() - start) / calls : -1;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double time_steady(batch_function *batch, void *state)
{
    double estimate = time_batch(batch, state, 2);
    if (estimate < 0)
        return -1;
    int calls = (int)fmin(MOST_CALLS, ceil(BATCH_SECONDS / estimate));
    double seconds[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        seconds[i] = time_batch(batch, state, calls);
        if (seconds[i] < 0)
            return -1;
    }
    qsort(seconds, BATCHES, sizeof *seconds, ascending);
    return seconds[BATCHES / 2];
}

void print_row(const char *workload, const char *peer, double seconds, double first_seconds)
{
    int decimals = seconds < 10e-6 ? 3 : 1;
    printf("%s\t%s\t%.*f\t%.2f\n", workload, peer, decimals, seconds * 1e6, first_seconds);
    fflush(stdout);
}

void print_bandwidth(const char *workload, size_t bytes, double seconds)
{
    fprintf(stderr, "%s\t%.2f GB/s\n", workload, (double)bytes / seconds * 1e-9);
}
