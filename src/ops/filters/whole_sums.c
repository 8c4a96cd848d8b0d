/* Exact convolution of integers. Floats multiply faster and have an FFT, so they do the work where
 * every sum comes out whole in them. Longer numbers go through the FFT a digit at a time. */
#include "ops/filters/convolution.h"

#include "base/util.h"
#include "ops/core/bounds.h"

/* The bits of a sum that come out whole from an FFT in f64, with room for its rounding. */
#define FFT_BITS 46
/* With more weights than this, finding the largest elements costs less than 64-bit products. */
#define FEW_WEIGHTS 32
/* What such a product costs, in those of floats. */
#define WHOLE_COST 3

/* No element is larger in size than 2 to this power. */
typedef struct {
    int array, weights;
} widths;

static int bits_of(uint64_t size)
{
    return size <= 2 ? 1 : 64 - __builtin_clzll(size - 1);
}

static int width_of_range(int64_t least, int64_t most)
{
    int below = bits_of(least < 0 ? 0 - (uint64_t)least : 0);
    return (int)ar_max64(below, bits_of(most > 0 ? (uint64_t)most : 0));
}

static int known_width(ar_node *node)
{
    if (node->dtype == AR_BOOL)
        return 1;
    ar_range range = ar_infer_range(node, NULL);
    return (int)ar_min64(width_of_range(range.least, range.most),
                         (int64_t)8 * ar_dtypes[node->dtype].size);
}

static bool measure(ar_call *call, const ar_convolution *c, widths *found)
{
    ar_node *operands[] = {c->array, c->weights}, *ends[4];
    int64_t host[4];
    if (!ar_realize(call, operands, 2))
        return false;
    for (int i = 0; i < 4; i++)
        ends[i] = ar_reduce(call, i % 2 ? AR_OP_MAX : AR_OP_MIN,
                            ar_cast(call, ar_as_vector(call, operands[i / 2]), AR_I64), 1, true);
    ar_node *joined = call->error ? NULL : ar_join(call, 4, ends, 0);
    if (!joined || !ar_download(call, joined, host))
        return false;
    *found = (widths){width_of_range(host[0], host[1]), width_of_range(host[2], host[3])};
    return true;
}

/* Through i64, as everything here is modulo 2^64. */
static ar_node *as_type(ar_call *call, ar_node *node, ar_dtype dtype)
{
    return ar_cast(call, ar_cast(call, node, AR_I64), dtype);
}

static ar_node *directly(ar_call *call, ar_convolution c, widths known)
{
    int bits = known.array + known.weights + bits_of((uint64_t)c.weights->size);
    ar_dtype dtype = bits <= ar_dtype_precision(AR_F32) ? AR_F32
                     : bits <= ar_dtype_precision(AR_F64) && c.array->device->target.has_f64
                         ? AR_F64
                         : AR_I64;
    c.array = as_type(call, c.array, dtype);
    c.weights = as_type(call, c.weights, dtype);
    return ar_cast(call, ar_convolve_directly(call, &c), AR_I64);
}

/* `step` bits from `shift` up. The highest digit keeps the sign. */
static ar_node *digit(ar_call *call, ar_node *node, int shift, int step, int width)
{
    node = ar_cast(call, node, AR_I64);
    if (shift)
        node = ar_apply(call, AR_OP_SHR, node, ar_weak_int(call, shift));
    if (shift + step < width)
        node = ar_apply(call, AR_OP_AND, node, ar_weak_int(call, ((int64_t)1 << step) - 1));
    return ar_cast(call, node, AR_F64);
}

static ar_node *by_digits(ar_call *call, const ar_convolution *c, widths known, widths step)
{
    ar_node *sum = NULL;
    for (int i = 0; i < known.array; i += step.array)
        for (int k = 0; k < known.weights && i + k < 64; k += step.weights) {
            ar_convolution part = *c;
            part.array = digit(call, c->array, i, step.array, known.array);
            part.weights = digit(call, c->weights, k, step.weights, known.weights);
            ar_node *term = ar_apply(call, AR_OP_ROUND, ar_convolve_by_fft(call, part), NULL);
            term = ar_cast(call, term, AR_I64);
            if (sum)
                term = ar_apply(call, AR_OP_SHL, term, ar_weak_int(call, i + k));
            sum = sum ? ar_apply(call, AR_OP_ADD, sum, term) : term;
        }
    return sum;
}

/* The bits that the FFT leaves for a product. Its error grows with both operands' norms. */
static int room_in_fft(const ar_convolution *c)
{
    int taps = bits_of((uint64_t)c->weights->size);
    int points =
        bits_of((uint64_t)ar_shape_size(c->window.rank, c->array->dims + c->window.first_axis));
    return (int)ar_max64(FFT_BITS - ar_max64(taps, (taps + points + 1) / 2), 2);
}

static ar_node *modular_sums(ar_call *call, ar_convolution c, ar_convolve_method method)
{
    if (call->error || !ar_slide_the_smaller(call, &c))
        return NULL;
    c.window.skips_margins = false;
    widths known = {known_width(c.array), known_width(c.weights)};
    if (!c.array->size || !c.array->device->target.has_f64)
        return directly(call, c, known);
    double gain = method == AR_CONVOLVE_AUTO ? ar_gain_of_fft(&c) : 0;
    int direct_room = ar_dtype_precision(AR_F64) - bits_of((uint64_t)c.weights->size);
    int room = gain > 1 || method == AR_CONVOLVE_FFT ? room_in_fft(&c) : direct_room;
    if (known.array + known.weights > room && c.weights->size > FEW_WEIGHTS &&
        !measure(call, &c, &known))
        return NULL;
    room = room_in_fft(&c);
    widths step = {.weights = (int)ar_min64(known.weights, ar_max64(room / 2, room - known.array))};
    step.array = room - step.weights;
    int64_t passes =
        ar_ceil_div(known.array, step.array) * ar_ceil_div(known.weights, step.weights);
    gain *= known.array + known.weights > direct_room ? WHOLE_COST : 1;
    return method == AR_CONVOLVE_FFT || gain > (double)passes ? by_digits(call, &c, known, step)
                                                              : directly(call, c, known);
}

bool ar_sums_are_whole(ar_dtype dtype, ar_boundary boundary)
{
    double value = boundary.mode == AR_PAD_CONSTANT ? boundary.value : 0;
    return !ar_dtype_is(dtype, AR_KINDS_INEXACT) && value >= -0x1p63 && value < 0x1p63 &&
           value == (double)(int64_t)value;
}

ar_node *ar_convolve_exactly(ar_call *call, ar_convolution c, int64_t more,
                             ar_convolve_method method)
{
    ar_dtype dtype = ar_dtype_summed(ar_promote(c.array->dtype, c.weights->dtype));
    ar_boundary around = c.window.boundary;
    uint64_t constant =
        around.mode == AR_PAD_CONSTANT ? (uint64_t)(int64_t)around.value + (uint64_t)more : 0;
    c.window.boundary.value = 0;
    c.window.skips_zeros = false;
    if (!constant)
        return ar_cast(call, modular_sums(call, c, method), dtype);
    /* Less the constant, the array has zeros around it. */
    ar_node *weak = ar_weak_int(call, (int64_t)constant);
    c.array = ar_apply(call, AR_OP_SUB, ar_cast(call, c.array, AR_I64), weak);
    ar_node *sums = modular_sums(call, c, method);
    ar_node *weights = ar_cast(call, ar_as_vector(call, c.weights), AR_I64);
    ar_node *rest = ar_apply(call, AR_OP_MUL, ar_reduce(call, AR_OP_ADD, weights, 1, false), weak);
    return ar_cast(call, ar_apply(call, AR_OP_ADD, sums, rest), dtype);
}
