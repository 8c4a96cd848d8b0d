/* Convolution and correlation: directly, or as a product of spectra. */
#include "ops/filters/window.h"

#include "base/util.h"
#include "ops/fft.h"

/* What the three transforms cost, in multiplications of the direct way: for each of their points,
 * and to start at all. */
#define FFT_POINT_COST 300.0
#define FFT_START_COST 4e6

static bool has_zeros_around(const ar_window *window)
{
    return window->boundary.mode == AR_PAD_CONSTANT && window->boundary.value == 0;
}

static bool fft_is_quicker(const ar_node *node, const ar_node *weights, const ar_window *window)
{
    double results = (double)node->size, points = results;
    for (int i = 0; i < window->rank; i++) {
        const ar_span *span = &window->spans[i];
        double length = (double)node->words[window->first_axis + i];
        results *= (double)span->count / length;
        points *= (length + (double)span->size - 1) / length;
    }
    return results * (double)weights->size * ar_dtype_parts(weights->dtype) >
           FFT_POINT_COST * points + FFT_START_COST;
}

/* The weights as a convolution takes them, along the axes of an array of `rank`. */
static ar_node *aligned(ar_call *call, ar_node *weights, bool reversed, const ar_window *window,
                        int rank)
{
    int64_t dims[AR_MAX_RANK], backwards = -1;
    for (int axis = 0; axis < rank; axis++) {
        int i = axis - window->first_axis;
        dims[axis] = i >= 0 && i < window->rank ? window->spans[i].size : 1;
    }
    if (!reversed)
        weights = ar_view(call, weights, 1, &weights->size, &backwards, weights->size - 1);
    return ar_reshaped(call, weights, rank, dims);
}

static ar_node *circular(ar_call *call, ar_node *a, ar_node *b, bool real,
                         const ar_fft_frame *frame)
{
    ar_node *(*forward)(ar_call *, ar_node *, const ar_fft_frame *, bool) =
        real ? ar_fft_to_half : ar_fft_complex;
    if (call->error)
        return NULL;
    a = forward(call, a, frame, false);
    ar_node *product = ar_apply(call, AR_OP_MUL, a, a ? forward(call, b, frame, false) : NULL);
    return call->error ? NULL
                       : (real ? ar_fft_to_real : ar_fft_complex)(call, product, frame, true);
}

static ar_node *by_fft(ar_call *call, ar_node *node, ar_node *weights, bool reversed,
                       const ar_window *window)
{
    bool real = ar_dtype_is(node->dtype, AR_KIND_FLOAT) && weights->dtype == node->dtype;
    bool zeros = has_zeros_around(window);
    ar_fft_frame frame = {.count = window->rank};
    ar_window margin = *window;
    int64_t first[AR_WINDOW_AXES];
    for (int i = 0; i < window->rank; i++) {
        ar_span span = window->spans[i];
        int axis = frame.axes[i] = window->first_axis + i;
        margin.spans[i] = (ar_span){1, span.before, span.count + span.size - 1};
        first[i] = span.size - 1 - (zeros ? span.before : 0);
        int64_t needed = (zeros ? node->words[axis] : span.count) + span.size - 1;
        frame.lengths[i] = ar_fast_length(needed, real && i == window->rank - 1);
    }
    weights = aligned(call, weights, reversed, window, node->rank);
    node = circular(call, zeros ? node : ar_window_extended(call, node, &margin), weights, real,
                    &frame);
    for (int i = 0; node && i < window->rank; i++)
        node = ar_run_along(call, node, frame.axes[i], first[i], window->spans[i].count);
    return node;
}

/* The array slides over the weights instead, which is less work if it is the smaller. */
static ar_node *exchanged(ar_call *call, ar_node *node, ar_node *weights, bool reversed,
                          const ar_window *window)
{
    ar_window other = *window;
    for (int i = 0; i < window->rank; i++) {
        other.spans[i].size = node->words[window->first_axis + i];
        other.spans[i].before += other.spans[i].size - window->spans[i].size;
    }
    return ar_window_sum(call, aligned(call, weights, reversed, window, node->rank), node, true,
                         &other);
}

static ar_node *convolved(ar_call *call, ar_node *node, ar_node *weights, bool reversed,
                          const ar_window *window, ar_convolve_method method)
{
    if (call->error || !node->size)
        return ar_window_sum(call, node, weights, reversed, window);
    bool exchange = has_zeros_around(window) && node->size < weights->size &&
                    node->size == ar_shape_size(window->rank, node->words + window->first_axis);
    if (method == AR_CONVOLVE_FFT ||
        (method == AR_CONVOLVE_AUTO && node->device->target.fft_kinds &&
         fft_is_quicker(node, exchange ? node : weights, window)))
        return by_fft(call, node, weights, reversed, window);
    return (exchange ? exchanged : ar_window_sum)(call, node, weights, reversed, window);
}

static bool check_operands(ar_call *call, const ar_node *node, const ar_node *weights,
                           const ar_convolve_options *options)
{
    if ((unsigned)options->mode > AR_CONVOLVE_VALID)
        return ar_raise(call, AR_ERR_ARGUMENT, "%d is not a mode of convolution",
                        (int)options->mode);
    if ((unsigned)options->method > AR_CONVOLVE_FFT)
        return ar_raise(call, AR_ERR_ARGUMENT, "%d is not a method of convolution",
                        (int)options->method);
    if (options->origin.rank && options->mode != AR_CONVOLVE_SAME)
        return ar_raise(call, AR_ERR_ARGUMENT, "only AR_CONVOLVE_SAME takes an origin");
    if (weights->rank < 1 || weights->rank > AR_WINDOW_AXES || weights->rank > node->rank ||
        !weights->size)
        return ar_raise(call, AR_ERR_SHAPE,
                        "weights of shape %s cannot slide over shape %s: they need elements, and 1 "
                        "to 3 axes that the array has too",
                        AR_SHAPE_OF(weights), AR_SHAPE_OF(node));
    return ar_check_boundary(call, options->boundary);
}

static bool place_window(ar_call *call, const ar_node *node, const ar_node *weights, bool reversed,
                         const ar_convolve_options *options, ar_window *window)
{
    *window = (ar_window){node->rank - weights->rank, weights->rank,
                          .boundary = {options->boundary, options->value}};
    /* Nothing around the array counts, even under weights that are larger than it. */
    if (options->mode == AR_CONVOLVE_VALID)
        window->boundary = (ar_boundary){AR_PAD_CONSTANT, 0};
    int64_t origin[AR_WINDOW_AXES];
    bool longer = false, shorter = false;
    if (!ar_read_list(call, "origin", &options->origin, window->rank, 0, origin))
        return false;
    for (int i = 0; i < window->rank; i++) {
        int64_t length = node->words[window->first_axis + i], size = weights->words[i];
        int64_t excess = ar_max64(size - length, 0);
        ar_span *span = &window->spans[i];
        if (options->mode == AR_CONVOLVE_SAME || !length)
            ar_centre_span(call, length, size, size / 2, reversed ? -1 : 1, origin[i], span);
        else if (options->mode == AR_CONVOLVE_FULL)
            *span = (ar_span){size, size - 1, length + size - 1};
        else
            *span = (ar_span){size, excess, length - size + 2 * excess + 1};
        longer |= length && size > length;
        shorter |= size < length;
    }
    if (options->mode == AR_CONVOLVE_VALID && longer && shorter)
        ar_raise(call, AR_ERR_SHAPE, "neither of shapes %s and %s lies within the other",
                 AR_SHAPE_OF(node), AR_SHAPE_OF(weights));
    return !call->error;
}

static ar_array convolve(const char *name, ar_array a, ar_array given_weights, bool reversed,
                         const ar_convolve_options *given)
{
    ar_call call = ar_begin(name);
    ar_node *node = ar_dense(&call, a),
            *weights = ar_dense_as(&call, given_weights, AR_ROLE("weights"));
    ar_convolve_options options = {0};
    ar_window window;
    if (call.error || !ar_read_options(&call, &options, sizeof options, given) ||
        !check_operands(&call, node, weights, &options) ||
        !place_window(&call, node, weights, reversed, &options, &window))
        return ar_finish(&call, NULL);
    ar_dtype dtype = ar_dtype_inexact(ar_promote_checked(&call, node->dtype, weights->dtype));
    node = ar_in_precision_of(&call, node, dtype);
    weights = ar_in_precision_of(&call, reversed ? weights : ar_conjugated(&call, weights), dtype);
    node = convolved(&call, node, weights, reversed, &window, options.method);
    return ar_finish(&call, ar_cast(&call, node, dtype));
}

ar_array ar_convolve(ar_array a, ar_array weights, const ar_convolve_options *options)
{
    return convolve(__func__, a, weights, true, options);
}

ar_array ar_correlate(ar_array a, ar_array weights, const ar_convolve_options *options)
{
    return convolve(__func__, a, weights, false, options);
}
