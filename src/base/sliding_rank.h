/* The routine that slides a box over tiles whose elements have been sorted, and finds the element
 * of one rank in it. Its time for each result grows with a face of the box, not with its volume.
 *
 * The input has an i64 for each element of each tile: where in the tile, in row-major order, the
 * element of that place in its sorted order lies. The output has an i32 for each position of the
 * box within each tile: the place in that order of the element that is wanted. */
#ifndef AR_BASE_SLIDING_RANK_H
#define AR_BASE_SLIDING_RANK_H

#include <stdint.h>

#define AR_ROUTINE_SLIDING_RANK "sliding rank"
#define AR_TILE_AXES 3

/* Along each axis a tile has size + positions - 1 elements, and in all fewer than 2^31. */
typedef struct {
    int64_t tiles;
    int64_t size[AR_TILE_AXES], positions[AR_TILE_AXES]; /* of the box */
    int64_t rank;                                        /* from 0 */
} ar_sliding_rank_problem;

#endif
