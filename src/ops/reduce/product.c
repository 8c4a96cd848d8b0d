/* Products of complex numbers. A tree's partial products may leave the range where the result does
 * not, so significands are multiplied and exponents added. That changes no bit otherwise. */
#include "base/util.h"
#include "ops/core/views.h"
#include "ops/reduce/reduce.h"

/* The exponents of this many numbers add up within an i32. */
#define FEW_FACTORS (1 << 20)

/* The value times 2 to the exponent, which is null for 0. */
typedef struct {
    ar_node *value, *exponent;
} scaled;

/* A kernel's accumulators are real, so complex numbers are multiplied as a tree: each half by the
 * other, with the odd ones out kept aside. */
static ar_node *by_halves(ar_call *call, ar_node *node, int axis)
{
    ar_node *aside = NULL;
    while (node && node->dims[axis] > 1) {
        int64_t half = node->dims[axis] / 2;
        if (node->dims[axis] % 2) {
            ar_node *odd = ar_run_along(call, node, axis, 2 * half, 1);
            aside = aside ? ar_apply(call, AR_OP_MUL, aside, odd) : odd;
        }
        ar_node *first = ar_run_along(call, node, axis, 0, half);
        node = ar_apply(call, AR_OP_MUL, first, ar_run_along(call, node, axis, half, half));
    }
    return aside ? ar_apply(call, AR_OP_MUL, node, aside) : node;
}

static ar_node *plain_product(ar_call *call, ar_node *node, uint64_t mask)
{
    for (int axis = 0; mask >> axis; axis++)
        if (mask & ar_bit(axis))
            node = by_halves(call, node, axis);
    return node;
}

/* How many significands have a product in range. Each is within a bit of 1. */
static int64_t longest_run(ar_dtype dtype)
{
    return dtype == AR_C64 ? 64 : 512;
}

static ar_node *like(ar_call *call, ar_op op, ar_dtype dtype, ar_node *node, ar_node *second)
{
    return node ? ar_make_node(call, op, dtype, node->rank, node->dims, 0, node->device,
                               (ar_node *[3]){node, second})
                : NULL;
}

static scaled multiply(ar_call *call, scaled factors, uint64_t mask, bool many)
{
    if (call->error)
        return (scaled){0};
    ar_node *value = factors.value;
    ar_dtype whole = ar_dtypes[value->dtype].part == AR_F32 ? AR_I32 : AR_I64;
    ar_node *exponent = like(call, AR_OP_EXPONENT, whole, value, NULL);
    if (factors.exponent)
        exponent = ar_apply(call, AR_OP_ADD, exponent,
                            ar_cast(call, factors.exponent, many ? AR_I64 : whole));
    value = plain_product(call, like(call, AR_OP_SIGNIFICAND, value->dtype, value, NULL), mask);
    return (scaled){value, ar_reduce(call, AR_OP_ADD, exponent, mask, true)};
}

/* Of shape `runs`, which is (outer, count, length, inner). The last run is filled up. */
static ar_node *in_runs(ar_call *call, ar_node *node, const int64_t runs[4], int filler)
{
    if (!node)
        return NULL;
    int64_t given[3] = {runs[0], node->size / runs[0] / runs[3], runs[3]};
    int64_t filled[3] = {runs[0], runs[1] * runs[2], runs[3]};
    if (given[1] < filled[1])
        node =
            ar_update_slice(call, ar_fill_int(call, node->device, filler, node->dtype, 3, filled),
                            ar_reshaped(call, node, 3, given), (int64_t[3]){0});
    return ar_reshaped(call, node, 4, runs);
}

/* Multiplies runs of factors along the last reduced axis that is longer than 1, together with those
 * just before it. The rank stays. */
static scaled shorten(ar_call *call, scaled factors, uint64_t mask, bool many)
{
    ar_shape shape = ar_node_shape(factors.value);
    int last = shape.rank - 1;
    while (!(mask & ar_bit(last)) || shape.dims[last] == 1)
        last--;
    int64_t length = 1;
    for (int axis = last; axis >= 0 && (mask & ar_bit(axis) || shape.dims[axis] == 1); axis--) {
        length *= shape.dims[axis];
        shape.dims[axis] = 1;
    }
    int64_t longest = longest_run(factors.value->dtype), count = ar_ceil_div(length, longest);
    int64_t runs[4] = {ar_shape_size(last, shape.dims), count, count > 1 ? longest : length,
                       ar_shape_size(shape.rank - last - 1, shape.dims + last + 1)};
    factors =
        (scaled){in_runs(call, factors.value, runs, 1), in_runs(call, factors.exponent, runs, 0)};
    factors = multiply(call, factors, ar_bit(2), many);
    shape.dims[last] = count;
    return (scaled){ar_reshaped(call, factors.value, shape.rank, shape.dims),
                    ar_reshaped(call, factors.exponent, shape.rank, shape.dims)};
}

ar_node *ar_complex_product(ar_call *call, ar_node *node, uint64_t mask)
{
    int64_t count = ar_reduced_count(node, mask);
    if (count <= 2 || !node->size)
        return plain_product(call, node, mask);
    ar_dtype working = ar_dtype_widened(node->dtype);
    bool many = count > FEW_FACTORS;
    scaled factors = {ar_cast(call, node, working), NULL};
    while (!call->error && ar_reduced_count(factors.value, mask) > longest_run(working))
        factors = shorten(call, factors, mask, many);
    factors = multiply(call, factors, mask, many);
    return ar_cast(call, like(call, AR_OP_LDEXP, working, factors.value, factors.exponent),
                   node->dtype);
}
