/* Which lengths are fast, and how those that a backend lacks are built from those that it has. */
#include "base/util.h"
#include "ops/fft/steps.h"

#include <inttypes.h>
#include <math.h>

#define LARGEST_RADIX 13
/* So that the square of a position fits 63 bits. */
#define LONGEST_CHIRP ((int64_t)1 << 31)

int64_t ar_fast_length(int64_t target, bool real)
{
    int64_t factor = real ? 2 : 1, least = ar_ceil_div(target, factor), best = ar_ceil_pow2(least);
    for (int64_t sevens = 1; sevens < best; sevens *= 7)
        for (int64_t fives = sevens; fives < best; fives *= 5)
            for (int64_t odd = fives; odd < best; odd *= 3)
                best = ar_min64(best, odd * ar_ceil_pow2(ar_ceil_div(least, odd)));
    return best * factor;
}

int64_t ar_next_fast_len(int64_t target, bool real)
{
    if (target >= 1 && target <= AR_MAX_ELEMENTS)
        return ar_fast_length(target, real);
    ar_call call = ar_begin(__func__);
    ar_raise(&call, AR_ERR_ARGUMENT, "the target %" PRId64 " is not from 1 to 2^58", target);
    ar_finish_status(&call);
    return AR_NO_SIZE;
}

bool ar_is_rough(int64_t length)
{
    for (int radix = 2; radix <= LARGEST_RADIX; radix++)
        while (length % radix == 0)
            length /= radix;
    return length > 1;
}

/* Powers of the transform's root of unity of order `period`. They are reduced to half a turn either
 * way as integers, so the error of an angle does not grow with the power. */
static ar_node *roots(ar_call *call, ar_node *powers, int64_t period, ar_dtype dtype, bool inverse)
{
    ar_node *middle = ar_weak_int(call, period / 2);
    powers = ar_apply(call, AR_OP_ADD, powers, middle);
    powers = ar_apply(call, AR_OP_REM, powers, ar_weak_int(call, period));
    powers = ar_cast(call, ar_apply(call, AR_OP_SUB, powers, middle), ar_dtypes[dtype].part);
    ar_node *angle = ar_apply(call, AR_OP_MUL, powers,
                              ar_weak_num(call, (inverse ? 2 : -2) * M_PI / (double)period));
    return ar_apply(call, AR_OP_COMPLEX, ar_apply(call, AR_OP_COS, angle, NULL),
                    ar_apply(call, AR_OP_SIN, angle, NULL));
}

/* 0 to count - 1, along the first of `rank` axes. */
static ar_node *counting(ar_call *call, const ar_node *like, int64_t count, int rank)
{
    return ar_positions(call, like->device, AR_I64, 0, rank, (int64_t[]){count, 1, 1});
}

static ar_node *chirp(ar_call *call, ar_node *at, int64_t length, ar_dtype dtype, bool inverse)
{
    return roots(call, ar_apply(call, AR_OP_MUL, at, at), 2 * length, dtype, inverse);
}

/* Bluestein's method, along the rows of a matrix. Since 2jk = j^2 + k^2 - (k - j)^2, the transform
 * is a convolution with a chirp, and that can be padded to a fast length. Its way back is a forward
 * transform of conjugates, which saves the backend a plan. */
static ar_node *by_convolution(ar_call *call, ar_node *rows, bool inverse)
{
    int64_t length = rows->dims[1], padded = ar_fast_length(2 * length - 1, false);
    ar_fft_frame plain = {1, {1}, {padded}, AR_FFT_NORM_BACKWARD},
                 scaled = {1, {0}, {padded}, AR_FFT_NORM_FORWARD};
    ar_node *weights = chirp(call, counting(call, rows, length, 1), length, rows->dtype, inverse);
    ar_node *at = counting(call, rows, padded, 1);
    ar_node *lag =
        ar_apply(call, AR_OP_MIN, at, ar_apply(call, AR_OP_SUB, ar_weak_int(call, padded), at));
    ar_node *filter =
        ar_fft_complex(call, chirp(call, lag, length, rows->dtype, !inverse), &scaled, false);
    ar_node *node = ar_fft_complex(call, ar_apply(call, AR_OP_MUL, rows, weights), &plain, false);
    node = ar_apply(call, AR_OP_CONJ, ar_apply(call, AR_OP_MUL, node, filter), NULL);
    node = ar_run_along(call, ar_fft_complex(call, node, &plain, false), 1, 0, length);
    return ar_apply(call, AR_OP_MUL, ar_apply(call, AR_OP_CONJ, node, NULL), weights);
}

/* Each row as a matrix that is near square: its columns, a twiddle, its rows, and a transpose. */
static ar_node *by_factors(ar_call *call, ar_node *rows, bool inverse)
{
    int64_t length = rows->dims[1], down = 1, across = length;
    for (int radix = LARGEST_RADIX; radix >= 2; radix--)
        for (; across % radix == 0 && down * radix <= across / radix; across /= radix)
            down *= radix;
    ar_node *node = ar_reshaped(call, rows, 3, (int64_t[]){rows->dims[0], down, across});
    ar_node *powers = counting(call, rows, down, 2);
    powers = ar_apply(call, AR_OP_MUL, powers, counting(call, rows, across, 1));
    node = ar_fft_along(call, node, ar_bit(1), inverse);
    node = ar_apply(call, AR_OP_MUL, node, roots(call, powers, length, rows->dtype, inverse));
    return ar_with_last_axes_swapped(call, ar_fft_along(call, node, ar_bit(2), inverse));
}

ar_node *ar_fft_composed(ar_call *call, ar_node *node, int axis, bool inverse)
{
    int64_t length = node->dims[axis], batch = ar_extent_between(node, 0, axis),
            inner = ar_extent_between(node, axis + 1, node->rank);
    bool rough = ar_is_rough(length);
    if (rough && length > LONGEST_CHIRP)
        return ar_raise(
            call, AR_ERR_UNSUPPORTED,
            "backend %s takes a length above 2^31 only if its prime factors are at most "
            "13, not %" PRId64 "; see ar_next_fast_len",
            node->device->plugin->name, length);
    ar_node *rows = ar_reshaped(call, node, 3, (int64_t[]){batch, length, inner});
    rows = ar_reshaped(call, ar_with_last_axes_swapped(call, rows), 2,
                       (int64_t[]){batch * inner, length});
    if (!rows)
        return NULL;
    rows = (rough ? by_convolution : by_factors)(call, rows, inverse);
    rows = ar_reshaped(call, rows, 3, (int64_t[]){batch, inner, length});
    return ar_reshaped(call, ar_with_last_axes_swapped(call, rows), node->rank, node->dims);
}
