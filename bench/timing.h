/* The timing method and the row format of peers.py. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>
#include <stddef.h>

/* Makes `calls` calls and then waits once for the device. False if one failed. */
typedef bool batch_function(void *state, int calls);

double now(void);

/* Seconds a call in one batch. Negative on failure. */
double time_batch(batch_function *batch, void *state, int calls);

/* Seconds a call: two calls choose the batch's size, then the median of 7 batches. Negative on
 * failure. The first call must already have been made. */
double time_steady(batch_function *batch, void *state);

/* To stdout: workload, peer, microseconds a call, seconds for the first call. */
void print_row(const char *workload, const char *peer, double seconds, double first_seconds);

/* To stderr: workload, GB/s. */
void print_bandwidth(const char *workload, size_t bytes, double seconds);

#endif
