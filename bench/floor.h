/* The hardware's floors, measured without the library. Each function prints its rows, or says on
 * stderr why it cannot and returns false. */
#ifndef BENCH_FLOOR_H
#define BENCH_FLOOR_H

#include "timing.h"

/* Times `batch` and prints its row. If `bytes` is not 0, a call moves that many. */
bool measure_floor(const char *name, size_t bytes, batch_function *batch, void *state);

bool measure_cpu_floors(void);
bool measure_cuda_floors(int device);

#endif
