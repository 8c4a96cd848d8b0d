/* The default method for floats. An FFT spreads a NaN, or the rounding of a huge element, over all
 * results. So the array is taken in layers, first its NaNs and then by falling size, and a layer
 * adds only to the results that it is a term of. Ordinary data is one layer. */
#include "ops/filters/convolution.h"

#include "base/util.h"
#include "ops/reduce/reduce.h"

#include <float.h>
#include <math.h>

/* A signal is split if more than one in this many of its elements, other than zeros, are faint. */
#define FAINT_SHARE 64
/* Splitting gains little unless the signal is this many times larger than the weights. */
#define LEAST_WINDOWS 4

typedef struct {
    double peak, weight_peak; /* the largest sizes, or NaN */
    bool uneven;
    ar_node *faint; /* bools: beside its signal's peak it would keep under a third of its digits */
} survey;

static ar_node *largest(ar_call *call, ar_node *node)
{
    return ar_reduce(call, AR_OP_MAX, ar_as_vector(call, node), 1, true);
}

static bool take_survey(ar_call *call, const ar_convolution *c, survey *found)
{
    if (!ar_realize(call, (ar_node *[]){c->array, c->weights}, 2))
        return false;
    ar_dtype real = ar_dtypes[c->array->dtype].part;
    uint64_t signal = (ar_bit(c->window.rank) - 1) << c->window.first_axis;
    ar_node *size = ar_apply(call, AR_OP_ABS, c->array, NULL);
    ar_node *peaks = ar_reduce(call, AR_OP_MAX, size, signal, true);
    ar_node *limit =
        ar_apply(call, AR_OP_MUL, peaks, ar_weak_num(call, real == AR_F32 ? 0x1p-16 : 0x1p-35));
    found->faint = ar_apply(call, AR_OP_LT, size, limit);
    ar_node *faint =
        ar_counted(call, ar_apply_logical(call, AR_OP_AND, found->faint, size), signal, real);
    ar_node *uneven = ar_apply(call, AR_OP_LT, ar_counted(call, size, signal, real),
                               ar_apply(call, AR_OP_MUL, faint, ar_weak_int(call, FAINT_SHARE)));
    ar_node *facts[] = {largest(call, peaks),
                        largest(call, ar_apply(call, AR_OP_ABS, c->weights, NULL)),
                        largest(call, ar_cast(call, uneven, real))};
    union {
        float narrow[3];
        double wide[3];
    } host;
    ar_node *joined = call->error ? NULL : ar_join(call, 3, facts, 0);
    if (!joined || !ar_download(call, joined, &host))
        return false;
    found->peak = real == AR_F32 ? host.narrow[0] : host.wide[0];
    found->weight_peak = real == AR_F32 ? host.narrow[1] : host.wide[1];
    found->uneven = (real == AR_F32 ? host.narrow[2] : host.wide[2]) != 0 &&
                    ar_reduced_count(c->array, signal) >= LEAST_WINDOWS * c->weights->size;
    return true;
}

/* Whether the operands are finite, and nothing within the transforms can overflow. */
static bool fits_a_spectrum(const ar_convolution *c, const survey *found)
{
    double points = 64 * (double)c->array->size, taps = (double)c->weights->size;
    double most = ar_dtypes[c->array->dtype].part == AR_F32 ? FLT_MAX : DBL_MAX;
    return (found->peak + 1) * points * (found->weight_peak + 1) * taps < most;
}

/* `values` in the results that an element of `layer` is a term of, and 0 in the others. */
static ar_node *within_reach(ar_call *call, ar_convolution c, ar_node *layer, ar_node *values)
{
    c.array = layer;
    c.weights = c.window.skips_zeros ? ar_cast(call, c.weights, AR_BOOL)
                                     : ar_fill_int(call, c.weights->device, 1, AR_BOOL,
                                                   c.weights->rank, c.weights->dims);
    ar_node *terms = call->error ? NULL : ar_convolve_exactly(call, c, 0, AR_CONVOLVE_AUTO);
    return ar_select(call, terms, values, ar_weak_int(call, 0));
}

/* A layer's own sizes lie far apart, so f32 would leave its lesser results few digits. */
static ar_node *convolve_layer(ar_call *call, ar_convolution c)
{
    bool widens =
        c.array->dtype == AR_F32 && c.weights->dtype == AR_F32 && c.array->device->target.has_f64;
    if (!widens)
        return ar_convolve_by_fft(call, c);
    c.array = ar_cast(call, c.array, AR_F64);
    c.weights = ar_cast(call, c.weights, AR_F64);
    return call->error ? NULL : ar_cast(call, ar_convolve_by_fft(call, c), AR_F32);
}

/* Takes the top layer out of the array, and gives what it adds to the results. */
static ar_node *peel(ar_call *call, ar_convolution *c, const survey *found)
{
    ar_convolution top = *c;
    bool nan = isnan(found->peak);
    ar_node *zero = ar_weak_int(call, 0);
    ar_node *layer = nan ? ar_apply(call, AR_OP_NE, c->array, c->array)
                         : ar_apply(call, AR_OP_NOT, found->faint, NULL);
    top.array = ar_select(call, layer, c->array, zero);
    c->array = ar_select(call, layer, zero, c->array);
    if (call->error)
        return NULL;
    ar_node *values =
        nan ? ar_fill(call, top.array->device, ar_weak_num(call, NAN), top.array->dtype, 0, NULL)
            : convolve_layer(call, top);
    return within_reach(call, top, layer, values);
}

static ar_node *plus(ar_call *call, ar_node *sum, ar_node *term)
{
    return sum && term ? ar_apply(call, AR_OP_ADD, sum, term) : term;
}

ar_node *ar_convolve_safely(ar_call *call, ar_convolution c)
{
    bool real = ar_dtype_is(c.array->dtype, AR_KIND_FLOAT) && c.weights->dtype == c.array->dtype;
    ar_node *sum = NULL;
    /* A layer costs two convolutions. Together they never take longer than the direct method. */
    for (double gain = ar_gain_of_fft(&c); gain > 1;) {
        survey found;
        if (!ar_take_in_margins(call, &c) || !take_survey(call, &c, &found))
            return NULL;
        bool fits = fits_a_spectrum(&c, &found);
        if (fits && !found.uneven)
            return plus(call, sum, ar_convolve_by_fft(call, c));
        gain -= 2;
        if (gain <= 1 || !(fits || (real && isnan(found.peak) && isfinite(found.weight_peak))))
            break;
        sum = plus(call, sum, peel(call, &c, &found));
        if (!sum)
            return NULL;
        ar_keep_only(call, (ar_node *[]){sum, c.array, c.weights}, 3);
        if (call->error || !ar_realize(call, &sum, 1))
            return NULL;
    }
    return plus(call, sum, ar_convolve_directly(call, &c));
}
