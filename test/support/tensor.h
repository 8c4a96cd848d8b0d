/* A plain array on the host, and slow, obvious versions of the library's rearrangements and
 * reductions. It shares no code with the library. */
#ifndef TEST_TENSOR_H
#define TEST_TENSOR_H

#include <arrayrt.h>
#include <complex.h>

typedef struct {
    ar_shape shape;
    int64_t size;
    double complex *data;
} tensor;

typedef enum { FOLD_SUM, FOLD_MIN, FOLD_MAX, FOLD_ARGMIN, FOLD_ARGMAX, FOLD_COUNT } fold;

/* Filled with zeros. Release `data` with free(). */
tensor tensor_new(ar_shape shape);
int64_t shape_size(ar_shape shape);
void tensor_strides(const tensor *t, int64_t *strides);

/* Element (i, j, ...) of the result is data[offset + i * strides[0] + j * strides[1] + ...]. */
tensor tensor_view(const tensor *t, ar_shape shape, const int64_t *strides, int64_t offset);
tensor tensor_broadcast(const tensor *t, ar_shape shape);
tensor tensor_concat(const tensor *a, const tensor *b, int axis);
/* Over the axes whose bits are set in `mask`. They stay, with length 1. */
tensor tensor_fold(const tensor *t, fold how, unsigned mask);

#endif
