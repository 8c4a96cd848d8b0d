/* Declares c<axis>_<u> and ok<level>_<u> for each of a thread's vectors. */
#ifndef AR_JIT_EMIT_GPU_COORDINATES_H
#define AR_JIT_EMIT_GPU_COORDINATES_H

#include "jit/emit/gpu/writer.h"

/* For a trip over a level from the point `first`, in a loop that ends at `end`. */
void ar_gpu_print_coordinates(ar_gpu_writer *writer, int level, const char *first, const char *end);
/* For level 0 of a tiled kernel, whose group takes a square of the last two axes. It also reads the
 * staged inputs into shared memory. */
void ar_gpu_print_tile(ar_gpu_writer *writer);

#endif
