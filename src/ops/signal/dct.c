/* Cosine and sine transforms, through one FFT. Types 2 to 4 put the even samples first and the odd
 * ones after them, backwards (Makhoul's order), so that it is of the same length. */
#include "ops/signal/signals.h"

/* exp(i pi (first + k step)) for `count` values of k. */
static ar_node *twiddles(ar_call *call, const ar_node *like, int64_t count, double first,
                         double step)
{
    ar_node *k = ar_counting(call, like, ar_real_type(like), count);
    return ar_phasors(call, ADD(MUL(k, NUM(AR_PI * step)), NUM(AR_PI * first)));
}

static ar_node *evens_then_odds(ar_call *call, ar_node *x, bool negate_odds)
{
    int64_t n = ar_samples(x);
    ar_node *odds = ar_backwards(call, ar_stepped(call, x, 1, n / 2, 2));
    return ar_followed_by(call, ar_stepped(call, x, 0, (n + 1) / 2, 2),
                          negate_odds ? OP1(NEG, odds) : odds);
}

static ar_node *interleaved(ar_call *call, ar_node *v)
{
    if (call->error)
        return NULL;
    ar_shape shape = ar_node_shape(v);
    int64_t pairs = (ar_samples(v) + 1) / 2;
    ar_node *halves[] = {ar_part_of(call, v, 0, pairs),
                         ar_part_of(call, ar_backwards(call, v), 0, pairs)};
    shape.dims[shape.rank - 1] = pairs;
    int64_t column[] = {ar_shape_size(shape.rank, shape.dims), 1};
    shape.dims[shape.rank - 1] = 2 * pairs;
    ar_node *both = ar_followed_by(call, ar_reshaped(call, halves[0], 2, column),
                                   ar_reshaped(call, halves[1], 2, column));
    return ar_part_of(call, ar_reshaped(call, both, shape.rank, shape.dims), 0, ar_samples(v));
}

static ar_node *type_2(ar_call *call, ar_node *x, int64_t n)
{
    ar_node *half = ar_spectrum_of(call, evens_then_odds(call, x, false), n, true);
    half = MUL(half, MUL(twiddles(call, x, n / 2 + 1, 0, -0.5 / (double)n), INT(2)));
    ar_node *upper = ar_backwards(call, ar_part_of(call, OP1(IMAG, half), 1, (n - 1) / 2));
    return ar_followed_by(call, OP1(REAL, half), OP1(NEG, upper));
}

static ar_node *type_3(ar_call *call, ar_node *x, int64_t n)
{
    ar_node *upper = ar_with_zeros(call, ar_stepped(call, x, n - 1, n / 2, -1), 1, 0);
    ar_node *half = OP2(COMPLEX, ar_part_of(call, x, 0, n / 2 + 1), OP1(NEG, upper));
    half = MUL(half, MUL(twiddles(call, x, n / 2 + 1, 0, 0.5 / (double)n), NUM((double)n)));
    return interleaved(call, ar_from_spectrum(call, half, n, true));
}

static ar_node *type_4(ar_call *call, ar_node *x, int64_t n)
{
    double step = -1 / (double)n;
    ar_node *turned = MUL(evens_then_odds(call, x, true), twiddles(call, x, n, 0, step));
    turned = MUL(ar_spectrum_of(call, turned, n, false), twiddles(call, x, n, step / 4, step / 2));
    return MUL(OP1(REAL, turned), INT(2));
}

static ar_node *ends_times(ar_call *call, ar_node *x, double first, double last)
{
    ar_node *k = ar_counting(call, x, AR_I64, ar_samples(x));
    return IF(OP2(EQ, k, INT(0)), MUL(x, NUM(first)),
              IF(OP2(EQ, k, INT(ar_samples(x) - 1)), MUL(x, NUM(last)), x));
}

static ar_node *cosines(ar_call *call, ar_node *x, int type, bool weighted)
{
    int64_t n = ar_samples(x);
    double last = type == 1 ? AR_ROOT_2 : 1;
    if (weighted && type % 2)
        x = ends_times(call, x, AR_ROOT_2, last);
    if (type == 1) {
        ar_node *period = ar_extended(call, x, 0, n - 2, AR_EXTEND_EVEN, 0);
        x = OP1(REAL, ar_spectrum_of(call, period, 2 * (n - 1), true));
    } else {
        x = (type == 2 ? type_2 : type == 3 ? type_3 : type_4)(call, x, n);
    }
    return weighted && type <= 2 ? ends_times(call, x, 1 / AR_ROOT_2, 1 / last) : x;
}

static ar_node *alternating(ar_call *call, ar_node *x)
{
    ar_node *odd = OP2(AND, ar_counting(call, x, AR_I64, ar_samples(x)), INT(1));
    return IF(AS(AR_BOOL, odd), OP1(NEG, x), x);
}

/* But for type 1, they are the cosines with one side reversed and every other sign changed on the
 * other. */
static ar_node *sines(ar_call *call, ar_node *x, int type, bool weighted)
{
    int64_t n = ar_samples(x);
    if (type == 1) {
        ar_node *half = ar_spectrum_of(call, ar_with_zeros(call, x, 1, 0), 2 * (n + 1), true);
        return MUL(ar_part_of(call, OP1(IMAG, half), 1, n), INT(-2));
    }
    if (type == 2)
        return ar_backwards(call, cosines(call, alternating(call, x), type, weighted));
    return alternating(call, cosines(call, ar_backwards(call, x), type, weighted));
}

static ar_node *transform(ar_call *call, ar_node *x, int type, bool is_sine, bool inverse,
                          const ar_dct_options *o)
{
    int64_t n = o->length ? o->length : ar_samples(x);
    if (!ar_check_between(call, "type", type, 1, 4) ||
        !ar_check_between(call, "norm", o->norm, 0, AR_FFT_NORM_FORWARD) ||
        !ar_check_between(call, "length", n, 1 + (type == 1 && !is_sine), INT64_MAX / 4))
        return NULL;
    x = n > ar_samples(x) ? ar_with_zeros(call, x, 0, n - ar_samples(x))
                          : ar_part_of(call, x, 0, n);
    type = inverse && (type == 2 || type == 3) ? 5 - type : type;
    bool is_ortho = o->norm == AR_FFT_NORM_ORTHO, weighted = is_ortho != o->swap_weighting;
    ar_node *(*sums)(ar_call *, ar_node *, int, bool) = is_sine ? sines : cosines;
    x = ar_is_complex(x) ? OP2(COMPLEX, sums(call, OP1(REAL, x), type, weighted),
                               sums(call, OP1(IMAG, x), type, weighted))
                         : sums(call, x, type, weighted);
    double period = 2 * (double)(type > 1 ? n : is_sine ? n + 1 : n - 1);
    if (is_ortho)
        return MUL(x, NUM(1 / ar_square_root(period)));
    return inverse == (o->norm == AR_FFT_NORM_BACKWARD) ? MUL(x, NUM(1 / period)) : x;
}

static ar_array along_axis(const char *name, ar_array a, int axis, int type, bool is_sine,
                           bool inverse, const ar_dct_options *options)
{
    ar_call call = ar_begin(name);
    ar_dct_options own = {0};
    ar_node *node = ar_read_signals(&call, ar_dense(&call, a), &axis);
    ar_read_options(&call, &own, sizeof own, options);
    node = transform(&call, node, type, is_sine, inverse, &own);
    return ar_finish(&call, ar_axis_back(&call, node, axis));
}

#define TRANSFORM(name, is_sine, inverse)                                                          \
    ar_array name(ar_array a, int axis, int type, const ar_dct_options *options)                   \
    {                                                                                              \
        return along_axis(#name, a, axis, type, is_sine, inverse, options);                        \
    }

TRANSFORM(ar_dct, false, false)
TRANSFORM(ar_idct, false, true)
TRANSFORM(ar_dst, true, false)
TRANSFORM(ar_idst, true, true)
