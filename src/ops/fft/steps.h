/* The steps that transforms are built from. None of them scales. A set of axes is a mask, and holds
 * none of length 1. No node is empty. */
#ifndef AR_OPS_FFT_STEPS_H
#define AR_OPS_FFT_STEPS_H

#include "ops/core/views.h"
#include "ops/fft/fft.h"

static inline int ar_highest_axis(uint64_t axes)
{
    return 63 - __builtin_clzll(axes);
}

/* The product of the extents from axis `first` up to `end`. */
static inline int64_t ar_extent_between(const ar_node *node, int first, int end)
{
    return ar_shape_size(end - first, node->dims + first);
}

/* fft_routine.c */
/* Whether the node's backend has a transform of this kind and length. */
bool ar_fft_offered(const ar_node *node, ar_fft_kind kind, int64_t length);
/* Axis `last`, and as many of `axes` just before it as one routine of this kind can take with it.
 */
uint64_t ar_fft_group(const ar_node *node, ar_fft_kind kind, uint64_t axes, int last);
/* One routine over such a group, whose last axis has `length` points. */
ar_node *ar_fft_routine(ar_call *call, ar_node *node, ar_fft_kind kind, uint64_t group,
                        int64_t length, bool inverse);
/* A complex node's transform along any axes, of any lengths. */
ar_node *ar_fft_along(ar_call *call, ar_node *node, uint64_t axes, bool inverse);

/* fft_lengths.c */
/* Whether the length has a prime factor above 13. */
bool ar_is_rough(int64_t length);
/* The transform along an axis whose length is past the backend's limits. */
ar_node *ar_fft_composed(ar_call *call, ar_node *node, int axis, bool inverse);

/* fft_hermitian.c. `half` has the first length / 2 + 1 frequencies along `axis`, and is a spectrum
 * along at most two `others` too. */
/* The whole spectrum. */
ar_node *ar_whole_spectrum(ar_call *call, ar_node *half, int axis, int64_t length, uint64_t others);
/* Without the part of frequencies 0 and length / 2 that no real signal gives. */
ar_node *ar_made_hermitian(ar_call *call, ar_node *half, int axis, int64_t length, uint64_t others);

#endif
