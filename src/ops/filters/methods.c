/* Convolution directly, or as a product of spectra. */
#include "ops/filters/convolution.h"

#include "base/util.h"
#include "ops/fft/fft.h"

/* What the three transforms cost, in multiplications of the direct way: for each of their points,
 * and to start at all. */
#define FFT_POINT_COST 300.0
#define FFT_START_COST 4e6

static bool has_zeros_around(const ar_window *window)
{
    return window->boundary.mode == AR_PAD_CONSTANT && window->boundary.value == 0;
}

/* The weights as a convolution takes them, along the axes of the array. */
static ar_node *aligned(ar_call *call, const ar_convolution *c)
{
    int64_t dims[AR_MAX_RANK], backwards = -1;
    for (int axis = 0; axis < c->array->rank; axis++) {
        int i = axis - c->window.first_axis;
        dims[axis] = i >= 0 && i < c->window.rank ? c->window.spans[i].size : 1;
    }
    ar_node *weights = c->weights;
    if (!c->reversed)
        weights = ar_view(call, weights, 1, &weights->size, &backwards, weights->size - 1);
    return ar_reshaped(call, weights, c->array->rank, dims);
}

bool ar_slide_the_smaller(ar_call *call, ar_convolution *c)
{
    ar_node *array = c->array;
    const int64_t *lengths = array->dims + c->window.first_axis;
    if (!has_zeros_around(&c->window) || c->window.skips_zeros || !array->size ||
        array->size > c->weights->size || array->size != ar_shape_size(c->window.rank, lengths))
        return true;
    *c = (ar_convolution){aligned(call, c), array, true, c->window};
    c->window.skips_margins = true;
    for (int i = 0; i < c->window.rank; i++) {
        c->window.spans[i].before += lengths[i] - c->window.spans[i].size;
        c->window.spans[i].size = lengths[i];
    }
    return !call->error;
}

bool ar_take_in_margins(ar_call *call, ar_convolution *c)
{
    if (has_zeros_around(&c->window))
        return !call->error;
    ar_window margin = c->window;
    for (int i = 0; i < margin.rank; i++) {
        ar_span *span = &c->window.spans[i];
        margin.spans[i] = (ar_span){1, span->before, span->count + span->size - 1};
        span->before = 0;
    }
    c->array = ar_window_extended(call, c->array, &margin);
    c->window.boundary = (ar_boundary){AR_PAD_CONSTANT, 0};
    return !call->error;
}

double ar_gain_of_fft(const ar_convolution *c)
{
    if (!c->array->size || !c->array->device->target.fft_kinds)
        return 0;
    double results = (double)c->array->size, points = results;
    for (int i = 0; i < c->window.rank; i++) {
        const ar_span *span = &c->window.spans[i];
        double length = (double)c->array->dims[c->window.first_axis + i];
        results *= (double)span->count / length;
        points *= (length + (double)span->size - 1) / length;
    }
    return results * (double)c->weights->size * ar_dtype_parts(c->weights->dtype) /
           (FFT_POINT_COST * points + FFT_START_COST);
}

ar_node *ar_convolve_directly(ar_call *call, const ar_convolution *c)
{
    return ar_window_sum(call, c->array, c->weights, c->reversed, &c->window);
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

ar_node *ar_convolve_by_fft(ar_call *call, ar_convolution c)
{
    if (!ar_take_in_margins(call, &c))
        return NULL;
    bool real = ar_dtype_is(c.array->dtype, AR_KIND_FLOAT) && c.weights->dtype == c.array->dtype;
    ar_fft_frame frame = {.count = c.window.rank};
    int64_t first[AR_WINDOW_AXES];
    for (int i = 0; i < frame.count; i++) {
        ar_span span = c.window.spans[i];
        frame.axes[i] = c.window.first_axis + i;
        first[i] = span.size - 1 - span.before;
        /* Both operands fit, and what wraps around falls before the first result. */
        int64_t length = c.array->dims[frame.axes[i]] + ar_max64(span.before, 0);
        int64_t needed = ar_max64(ar_max64(length, span.size), first[i] + span.count);
        frame.lengths[i] = ar_fast_length(needed, real && i == frame.count - 1);
    }
    ar_node *node = circular(call, c.array, aligned(call, &c), real, &frame);
    for (int i = 0; node && i < frame.count; i++)
        node = ar_run_along(call, node, frame.axes[i], first[i], c.window.spans[i].count);
    return node;
}
