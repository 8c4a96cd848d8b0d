/* Declares c<axis>_<u> and ok<level>_<u> for each of a thread's vectors. */
#ifndef AR_JIT_EMIT_GPU_COORDINATES_H
#define AR_JIT_EMIT_GPU_COORDINATES_H

#include "jit/emit/gpu/writer.h"

/* For a trip over a level from the point `first`, in a loop that ends at `end`. */
void ar_gpu_print_coordinates(ar_gpu_writer *writer, int level, const char *first, const char *end);
/* Declares the coordinates of vector 0 anew, as those of a level's point with this number. */
void ar_gpu_print_point(ar_gpu_writer *writer, int level, const char *number);

/* Where a level is cut into tiles: finds (x0, y0), where the one with this number
 * begins. */
void ar_gpu_print_tile_corner(ar_gpu_writer *writer, const char *number);
/* Declares the coordinates of vector u, of `vector` points, at a place in that tile. */
void ar_gpu_print_tile_point(ar_gpu_writer *writer, int u, int vector, const char *column,
                             const char *row);
/* Declares those of all the thread's vectors. */
void ar_gpu_print_tile_coordinates(ar_gpu_writer *writer);

#endif
