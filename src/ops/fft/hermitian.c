/* The symmetry of a real signal's spectrum, X[i, j] = conj(X[-i, -j]), as expressions. */
#include "base/util.h"
#include "ops/fft/steps.h"

/* Frequencies `first`, `first - 1` and so on along `axis`, and where their images go. */
typedef struct {
    int axis;
    int64_t first, count, corner;
} mirrored_run;

/* The run's image, where the position is not 0 along each of `flipped`, and 0 along the other
 * `others`. */
static ar_node *with_piece(ar_call *call, ar_node *base, ar_node *half, mirrored_run run,
                           uint64_t others, uint64_t flipped)
{
    ar_shape shape = ar_node_shape(half);
    int64_t strides[AR_MAX_RANK], corner[AR_MAX_RANK] = {0};
    ar_shape_strides(shape.rank, shape.dims, strides);
    int64_t offset = run.first * strides[run.axis];
    shape.dims[run.axis] = run.count;
    strides[run.axis] *= -1;
    corner[run.axis] = run.corner;
    for (int axis = 0; axis < shape.rank; axis++)
        if (flipped & ar_bit(axis)) {
            offset += --shape.dims[axis] * strides[axis];
            strides[axis] *= -1;
            corner[axis] = 1;
        } else if (others & ar_bit(axis)) {
            shape.dims[axis] = 1;
        }
    ar_node *piece = ar_view(call, half, shape.rank, shape.dims, strides, offset);
    return ar_update_slice(call, base, ar_apply(call, AR_OP_CONJ, piece, NULL), corner);
}

/* Position 0 is its own opposite and the rest run backwards, so each subset of axes is one view. */
static ar_node *with_image(ar_call *call, ar_node *base, ar_node *half, mirrored_run run,
                           uint64_t others)
{
    uint64_t flipped = 0;
    do {
        base = with_piece(call, base, half, run, others, flipped);
        flipped = (flipped - others) & others;
    } while (flipped);
    return base;
}

static ar_node *zeros_with_length(ar_call *call, const ar_node *like, int axis, int64_t length)
{
    ar_shape shape = ar_node_shape(like);
    shape.dims[axis] = length;
    return ar_fill_int(call, like->device, 0, like->dtype, shape.rank, shape.dims);
}

ar_node *ar_whole_spectrum(ar_call *call, ar_node *half, int axis, int64_t length, uint64_t others)
{
    if (!half)
        return NULL;
    int64_t kept = length / 2 + 1, rest = length - kept;
    ar_node *whole = ar_update_slice(call, zeros_with_length(call, half, axis, length), half,
                                     (int64_t[AR_MAX_RANK]){0});
    return with_image(call, whole, half, (mirrored_run){axis, rest, rest, kept}, others);
}

/* Each position along the axis, in a shape that broadcasts against `half`. */
static ar_node *frequencies(ar_call *call, const ar_node *half, int axis)
{
    ar_shape shape = {.rank = half->rank - axis};
    for (int i = 0; i < shape.rank; i++)
        shape.dims[i] = i ? 1 : half->dims[axis];
    return ar_positions(call, half->device, shape.dims[0] < INT32_MAX ? AR_I32 : AR_I64, 0,
                        shape.rank, shape.dims);
}

/* The mean of an edge and its image. */
static ar_node *even_part(ar_call *call, ar_node *half, int axis, int64_t edge, uint64_t others)
{
    ar_node *image = with_image(call, zeros_with_length(call, half, axis, 1), half,
                                (mirrored_run){axis, edge, 1, 0}, others);
    ar_node *sum = ar_apply(call, AR_OP_ADD, ar_run_along(call, half, axis, edge, 1), image);
    return ar_apply(call, AR_OP_MUL, sum, ar_weak_num(call, 0.5));
}

/* Along one axis only the imaginary parts have to go, whatever they hold. Along several, the edges
 * are broadcast and not embedded, so that their many reads are not made for every element. */
ar_node *ar_made_hermitian(ar_call *call, ar_node *half, int axis, int64_t length, uint64_t others)
{
    if (!half)
        return NULL;
    ar_node *at = frequencies(call, half, axis), *result = half;
    for (int64_t twice = 0; twice <= length && twice % 2 == 0; twice += length) {
        ar_node *edge = others ? even_part(call, half, axis, twice / 2, others)
                               : ar_apply(call, AR_OP_REAL, half, NULL);
        result = ar_select(call, ar_apply(call, AR_OP_EQ, at, ar_weak_int(call, twice / 2)), edge,
                           result);
    }
    return result;
}
