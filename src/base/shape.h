/* Shapes as a rank and a list of extents. */
#ifndef AR_BASE_SHAPE_H
#define AR_BASE_SHAPE_H

#include <arrayrt/types.h>

/* The most elements that an array may have, so that its bytes and offsets fit 63 bits. */
#define AR_MAX_ELEMENTS ((int64_t)1 << 58)

/* The number of elements. -1 if an extent is negative, or those that are not 0 multiply to more
 * than AR_MAX_ELEMENTS. */
static inline int64_t ar_shape_size(int rank, const int64_t *dims)
{
    int64_t size = 1;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (dims[axis] == 0)
            empty = true;
        else if (dims[axis] < 0 || __builtin_mul_overflow(size, dims[axis], &size))
            return -1;
    }
    if (size > AR_MAX_ELEMENTS)
        return -1;
    return empty ? 0 : size;
}

/* Row-major strides, in elements. */
void ar_shape_strides(int rank, const int64_t *dims, int64_t *strides);

/* Whether these strides go through all of `size` elements in order. */
bool ar_strides_cover(int rank, const int64_t *dims, const int64_t *strides, int64_t size);

/* Drops the axes of extent 1, and makes one of neighbours that step through memory as one. Gives
 * the new rank. The results may overwrite the arguments. */
int ar_merge_strides(int rank, const int64_t *dims, const int64_t *strides, int64_t *merged_dims,
                     int64_t *merged_strides);

/* Strides that read an array as if it had been broadcast to `to_rank` axes. */
void ar_broadcast_strides(int rank, const int64_t *dims, int to_rank, int64_t *strides);

/* Widens `shape` so that `dims` broadcasts to it. False if they do not fit together. */
bool ar_shape_broadcast(ar_shape *shape, int rank, const int64_t *dims);

typedef struct {
    char text[AR_MAX_RANK * 22 + 4];
} ar_shape_text;

/* "(2, 3)", "(4,)" or "()". */
ar_shape_text ar_format_shape(int rank, const int64_t *dims);

#endif
