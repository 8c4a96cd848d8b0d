/* One row of the suite: a workload at a size, checked and timed. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "workload.h"

#define MOST_EXTENTS 3

typedef struct {
    const char *name;
    const workload *work;
    ar_dtype dtype;
    /* The rank is the count before a 0. With no extents, the row is not for that kind of device. */
    int64_t cpu_dims[MOST_EXTENTS], gpu_dims[MOST_EXTENTS];
} suite_row;

typedef struct {
    bool gpu_sizes;
    int shrink;         /* divides the first extent, which stays at least 1 */
    const char *folder; /* of the workloads' files, or null */
    bool print_bandwidth;
    bool print_memory;
} row_settings;

/* Prints the row's time, or says on stderr why there is none. False if it failed, and not if it was
 * skipped. `host` starts as zeros and is reused from row to row. */
bool run_row(const suite_row *row, row_settings settings, host_arrays *host);

#endif
