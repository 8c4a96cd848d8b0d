/* Threads and large buffers for work on the host that does not go through the library. */
#ifndef BENCH_PARALLEL_H
#define BENCH_PARALLEL_H

#include <stddef.h>
#include <stdint.h>

#define MOST_THREADS 256

/* The cores that this process may run on, up to MOST_THREADS. */
int allowed_cores(void);

typedef double term_function(const void *context, int64_t index);

/* These call `term` once for each index below `count`, from several threads. */
double parallel_sum(term_function *term, const void *context, int64_t count);
double parallel_max(term_function *term, const void *context, int64_t count);

/* The larger of the two, or NaN if either is, so that a NaN never passes a check. */
double worse(double a, double b);

/* Both end the program if memory has run out. Release with free(). */
void *allocate(size_t bytes);
/* On huge pages where the system has them, and already touched. */
void *allocate_touched(size_t bytes);

#endif
