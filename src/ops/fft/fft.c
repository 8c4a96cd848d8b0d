/* The public Fourier transforms: each checks its arguments, and hands a frame to a builder. */
#include "ops/fft/fft.h"
#include "ops/core/options.h"

#include <inttypes.h>

typedef ar_node *builder(ar_call *call, ar_node *node, const ar_fft_frame *frame, bool inverse);

enum { FORWARD, INVERSE };

/* With `from_half`, the last axis holds half of a spectrum. */
static bool read_lengths(ar_call *call, const ar_node *node, const ar_shape *given, bool from_half,
                         ar_fft_frame *frame)
{
    if (given->rank && given->rank != frame->count)
        return ar_raise(call, AR_ERR_SHAPE, "needs a length for each of %d axes, not %d lengths",
                        frame->count, given->rank);
    for (int i = 0; i < frame->count; i++) {
        int64_t length = given->rank ? given->dims[i] : -1, extent = node->dims[frame->axes[i]];
        if (length != -1 && (length < 1 || length > AR_MAX_ELEMENTS))
            return ar_raise(call, AR_ERR_ARGUMENT,
                            "the length %" PRId64 " is not -1 or from 1 to 2^58", length);
        if (length == -1)
            length = from_half && i == frame->count - 1 ? 2 * (extent - 1) : extent;
        if (length < 1)
            return ar_raise(call, AR_ERR_SHAPE,
                            "shape %s has no points to transform along axis %d, unless a length is "
                            "given",
                            AR_SHAPE_OF(node), frame->axes[i]);
        frame->lengths[i] = length;
    }
    return true;
}

static ar_node *transform(ar_call *call, builder *build, bool inverse, ar_node *node,
                          const ar_axes *axes, const ar_fft_options *given)
{
    ar_fft_options options = {0};
    if (!node || !ar_read_options(call, &options, sizeof options, given) ||
        !ar_check_rank(call, &options.lengths))
        return NULL;
    if ((unsigned)options.norm > AR_FFT_NORM_FORWARD)
        return ar_raise(call, AR_ERR_ARGUMENT, "%d is not an ar_fft_norm", (int)options.norm);
    ar_fft_frame frame = {.norm = options.norm};
    frame.count = ar_resolve_axes(call, node, axes, frame.axes);
    if (frame.count == 0 && build != ar_fft_complex)
        return ar_raise(call, AR_ERR_SHAPE, "needs an axis of shape %s to transform along",
                        AR_SHAPE_OF(node));
    if (frame.count < 0 ||
        !read_lengths(call, node, &options.lengths, build == ar_fft_to_real, &frame))
        return NULL;
    return build(call, node, &frame, inverse);
}

static ar_array general(const char *function, builder *build, bool inverse, ar_array a,
                        const ar_axes *axes, const ar_fft_options *options)
{
    ar_call call = ar_begin(function);
    return ar_finish(&call, transform(&call, build, inverse, ar_dense(&call, a), axes, options));
}

/* Along the last one or two axes. */
static ar_array trailing(const char *function, builder *build, bool inverse, ar_array a, int count)
{
    ar_call call = ar_begin(function);
    ar_node *node = ar_dense(&call, a);
    if (node && node->rank < count)
        node = ar_raise(&call, AR_ERR_SHAPE, "needs at least %d ax%cs, not shape %s", count,
                        count == 1 ? 'i' : 'e', AR_SHAPE_OF(node));
    ar_axes axes = {.count = count, .axes = {-count, -1}};
    return ar_finish(&call, transform(&call, build, inverse, node, &axes, NULL));
}

ar_array ar_fftn(ar_array a, ar_axes axes, const ar_fft_options *options)
{
    return general(__func__, ar_fft_complex, FORWARD, a, &axes, options);
}

ar_array ar_ifftn(ar_array a, ar_axes axes, const ar_fft_options *options)
{
    return general(__func__, ar_fft_complex, INVERSE, a, &axes, options);
}

ar_array ar_rfftn(ar_array a, ar_axes axes, const ar_fft_options *options)
{
    return general(__func__, ar_fft_to_half, FORWARD, a, &axes, options);
}

ar_array ar_irfftn(ar_array a, ar_axes axes, const ar_fft_options *options)
{
    return general(__func__, ar_fft_to_real, INVERSE, a, &axes, options);
}

ar_array ar_hfftn(ar_array a, ar_axes axes, const ar_fft_options *options)
{
    return general(__func__, ar_fft_to_real, FORWARD, a, &axes, options);
}

ar_array ar_ihfftn(ar_array a, ar_axes axes, const ar_fft_options *options)
{
    return general(__func__, ar_fft_to_half, INVERSE, a, &axes, options);
}

ar_array ar_fft(ar_array a)
{
    return trailing(__func__, ar_fft_complex, FORWARD, a, 1);
}

ar_array ar_ifft(ar_array a)
{
    return trailing(__func__, ar_fft_complex, INVERSE, a, 1);
}

ar_array ar_rfft(ar_array a)
{
    return trailing(__func__, ar_fft_to_half, FORWARD, a, 1);
}

ar_array ar_irfft(ar_array a)
{
    return trailing(__func__, ar_fft_to_real, INVERSE, a, 1);
}

ar_array ar_hfft(ar_array a)
{
    return trailing(__func__, ar_fft_to_real, FORWARD, a, 1);
}

ar_array ar_ihfft(ar_array a)
{
    return trailing(__func__, ar_fft_to_half, INVERSE, a, 1);
}

ar_array ar_fft2(ar_array a)
{
    return trailing(__func__, ar_fft_complex, FORWARD, a, 2);
}

ar_array ar_ifft2(ar_array a)
{
    return trailing(__func__, ar_fft_complex, INVERSE, a, 2);
}

ar_array ar_rfft2(ar_array a)
{
    return trailing(__func__, ar_fft_to_half, FORWARD, a, 2);
}

ar_array ar_irfft2(ar_array a)
{
    return trailing(__func__, ar_fft_to_real, INVERSE, a, 2);
}
