#include "support/random_graph.h"

#include "support/catalog.h"
#include "support/exact.h"
#include "support/harness.h"
#include "support/tensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VALUES 400
/* Whole numbers up to here are exact in f32. */
#define EXACT 16777216.0

typedef struct {
    ar_array array;
    tensor host;
    double bound; /* on |real| + |imaginary| */
} value;

typedef struct {
    graph_options options;
    uint64_t state;
    value values[MAX_VALUES];
    int count;
} graph;

static int64_t pick(graph *g, int64_t below)
{
    g->state = g->state * 6364136223846793005u + 1442695040888963407u;
    return (int64_t)((g->state >> 24) % (uint64_t)below);
}

static bool is_complex(const value *v)
{
    return ar_dtype_of(v->array) == AR_C64 || ar_dtype_of(v->array) == AR_C128;
}

static value *add(graph *g, ar_array array, tensor host)
{
    assert_true(g->count < MAX_VALUES);
    assert_ok(g->options.eager ? ar_eval(array) : ar_check(array));
    value *v = &g->values[g->count++];
    *v = (value){array, host, 1};
    ar_dtype dtype = ar_dtype_of(array);
    for (int64_t i = 0; is_half(dtype) && i < host.size; i++)
        host.data[i] = (double)converted((exact){creal(host.data[i]), 0}, AR_F64, dtype).re;
    for (int64_t i = 0; i < host.size; i++)
        v->bound = fmax(v->bound, fabs(creal(host.data[i])) + fabs(cimag(host.data[i])));
    return v;
}

static value *leaf(graph *g, ar_shape shape, ar_dtype dtype)
{
    tensor host = tensor_new(shape);
    bool two = dtype == AR_C64 || dtype == AR_C128;
    for (int64_t i = 0; i < host.size; i++) {
        host.data[i] = (double)(pick(g, 7) - 3);
        host.data[i] += two ? (double)(pick(g, 3) - 1) * I : 0;
    }
    ar_array wide = ar_from_host(host.data, AR_C128, shape);
    if (g->options.rounding)
        wide = ar_div(wide, ar_num(0.7));
    ar_array flat = ar_reshape(wide, AR_SHAPE(-1));
    flat = ar_astype(two ? flat : ar_real(flat), dtype);
    assert_ok(ar_eval(flat));
    value *v = add(g, ar_reshape(flat, shape), host);
    ar_release(flat);
    return v;
}

static ar_dtype pick_dtype(graph *g)
{
    static const ar_dtype dtypes[] = {AR_F32, AR_F32, AR_F32, AR_F32,  AR_F64, AR_F64,
                                      AR_I32, AR_I64, AR_C64, AR_C128, AR_F16, AR_BF16};
    return dtypes[pick(g, COUNT(dtypes))];
}

static ar_shape pick_shape(graph *g)
{
    static const int64_t extents[] = {1,    2,    3,    4,     5,     8,      12,     16,
                                      17,   31,   32,   64,    100,   129,    256,    301,
                                      1024, 1100, 4099, 20000, 70000, 300001, 1200000};
    ar_shape shape = {.rank = (int)(1 + pick(g, 7) / 2)};
    do {
        for (int axis = 0; axis < shape.rank; axis++)
            shape.dims[axis] = axis && pick(g, 4) == 0
                                   ? shape.dims[axis - 1]
                                   : extents[pick(g, COUNT(extents) - 2 * shape.rank + 2)];
    } while (shape_size(shape) > g->options.most_elements);
    return shape;
}

static bool widen(ar_shape *shape, const ar_shape *other)
{
    ar_shape wide = shape->rank >= other->rank ? *shape : *other;
    const ar_shape *narrow = shape->rank >= other->rank ? other : shape;
    for (int axis = 0; axis < narrow->rank; axis++) {
        int64_t *extent = &wide.dims[wide.rank - narrow->rank + axis];
        if (*extent != narrow->dims[axis] && *extent != 1 && narrow->dims[axis] != 1)
            return false;
        *extent = *extent == 1 ? narrow->dims[axis] : *extent;
    }
    *shape = wide;
    return true;
}

/* A recent value that broadcasts with `a`, or a new one. */
static value *partner(graph *g, const value *a, ar_shape *shape)
{
    for (int tries = 0; tries < 6; tries++) {
        value *b = &g->values[g->count - 1 - pick(g, g->count < 6 ? g->count : 6)];
        *shape = a->host.shape;
        if (b->array.bits && widen(shape, &b->host.shape) &&
            shape_size(*shape) <= g->options.most_elements && (b != a || tries > 3))
            return b;
    }
    ar_shape own = *shape = a->host.shape;
    for (int axis = 0; axis < own.rank; axis++)
        own.dims[axis] = pick(g, 4) ? own.dims[axis] : 1;
    return leaf(g, own, ar_dtype_of(a->array));
}

static value *binary(graph *g, value *a)
{
    ar_shape shape;
    value *b = partner(g, a, &shape);
    int64_t op = pick(g, is_complex(a) || is_complex(b) ? 3 : 5);
    /* The reference rounds results, but not an integer operand that meets a half. */
    bool mixed = ar_dtype_of(a->array) != ar_dtype_of(b->array) &&
                 (is_half(ar_dtype_of(a->array)) || is_half(ar_dtype_of(b->array)));
    if ((op == 2 ? a->bound * b->bound : a->bound + b->bound) > EXACT ||
        (mixed && fmax(a->bound, b->bound) > 256))
        return a;
    tensor x = tensor_broadcast(&a->host, shape), y = tensor_broadcast(&b->host, shape);
    for (int64_t i = 0; i < x.size; i++) {
        double complex p = x.data[i], q = y.data[i],
                       results[] = {p + q, p - q, p * q, creal(p) > creal(q) ? p : q,
                                    creal(p) < creal(q) ? -p : q};
        x.data[i] = results[op];
    }
    free(y.data);
    static ar_array (*const functions[])(ar_array, ar_array) = {ar_add, ar_sub, ar_mul, ar_maximum};
    return add(g,
               op < 4 ? functions[op](a->array, b->array)
                      : ar_where(ar_less(a->array, b->array), ar_negative(a->array), b->array),
               x);
}

static value *unary(graph *g, value *a)
{
    tensor x = tensor_broadcast(&a->host, a->host.shape);
    int64_t op = pick(g, 3);
    for (int64_t i = 0; i < x.size; i++)
        x.data[i] = op == 0   ? creal(x.data[i]) - 5 * floor(creal(x.data[i]) / 5)
                    : op == 1 ? 1 - conj(x.data[i])
                              : x.data[i];
    if (op == 0 && g->options.rounding)
        return add(g, ar_sqrt(ar_abs(ar_sin(a->array))), x);
    if (op == 0)
        return add(g, ar_remainder(ar_real(a->array), ar_int(5)), x);
    if (op == 1)
        return add(g, ar_sub(ar_int(1), ar_conj(a->array)), x);
    return add(g, ar_astype(a->array, is_complex(a) ? AR_C64 : pick_dtype(g)), x);
}

static value *permute(graph *g, value *a)
{
    int rank = a->host.shape.rank, order[AR_MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        int64_t other = pick(g, axis + 1);
        order[axis] = order[other];
        order[other] = axis;
    }
    ar_shape shape = a->host.shape;
    int64_t own[AR_MAX_RANK], strides[AR_MAX_RANK];
    tensor_strides(&a->host, own);
    for (int axis = 0; axis < rank; axis++) {
        shape.dims[axis] = a->host.shape.dims[order[axis]];
        strides[axis] = own[order[axis]];
    }
    return add(g, ar_permute_dims(a->array, ar_make_axes(rank, order, false)),
               tensor_view(&a->host, shape, strides, 0));
}

static value *slice(graph *g, value *a)
{
    static const int64_t steps[] = {1, 1, 1, 1, -1, 2, -3};
    ar_shape shape = a->host.shape;
    ar_index index = {.count = shape.rank};
    int64_t strides[AR_MAX_RANK], offset = 0;
    tensor_strides(&a->host, strides);
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t extent = shape.dims[axis], step = steps[pick(g, COUNT(steps))];
        int64_t skipped = extent > 4 ? pick(g, 2) * pick(g, 5) : 0,
                start = step > 0 ? skipped : extent - 1 - skipped;
        index.items[axis] = AR_STEP(start, AR_END, step);
        shape.dims[axis] = (extent - skipped - 1) / llabs(step) + 1;
        offset += start * strides[axis];
        strides[axis] *= step;
    }
    return add(g, ar_slice(a->array, index), tensor_view(&a->host, shape, strides, offset));
}

static value *reshape(graph *g, value *a)
{
    ar_shape shape = {.rank = (int)(1 + pick(g, 3))};
    int64_t left = a->host.size;
    for (int axis = shape.rank - 1; axis >= 0; left /= shape.dims[axis--]) {
        shape.dims[axis] = axis ? 1 + pick(g, pick(g, 2) ? 8 : 300) : left;
        while (left % shape.dims[axis])
            shape.dims[axis]--;
    }
    tensor x = tensor_broadcast(&a->host, a->host.shape);
    x.shape = shape;
    return add(g, ar_reshape(a->array, shape), x);
}

static value *concat(graph *g, value *a)
{
    if (a->host.shape.rank == 0 || 2 * a->host.size > g->options.most_elements)
        return a;
    int axis = (int)pick(g, a->host.shape.rank);
    ar_shape shape = a->host.shape;
    shape.dims[axis] = 1 + pick(g, shape.dims[axis]);
    value *b = pick(g, 2) ? unary(g, a) : leaf(g, shape, AR_F32);
    return add(g, AR_CONCAT(axis, b->array, a->array), tensor_concat(&b->host, &a->host, axis));
}

static value *reduce(graph *g, value *a)
{
    static ar_array (*const functions[FOLD_COUNT])(ar_array, ar_axes) = {ar_sum, ar_min, ar_max,
                                                                         ar_argmin, ar_argmax};
    int rank = a->host.shape.rank, axes[AR_MAX_RANK], count = 0;
    unsigned mask = rank && pick(g, 2) ? 1u << (rank - 1) : (unsigned)pick(g, 1 << rank);
    fold how = is_complex(a) || pick(g, 2) ? FOLD_SUM : (fold)pick(g, FOLD_COUNT);
    tensor x = tensor_fold(&a->host, how, mask);
    if (how == FOLD_SUM && a->bound * (double)a->host.size > EXACT * (double)x.size) {
        free(x.data);
        return a;
    }
    bool keep = pick(g, 3);
    x.shape.rank = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (mask >> axis & 1)
            axes[count++] = axis;
        if (keep || !(mask >> axis & 1))
            x.shape.dims[x.shape.rank++] = x.shape.dims[axis];
    }
    return add(g, functions[how](a->array, ar_make_axes(count, axes, keep)), x);
}

/* Of `count` terms that lie `step` apart. */
static double statistic_of(bool is_std, const double complex *terms, int64_t count, int64_t step)
{
    double mean = 0, top = -INFINITY, sum = 0;
    for (int64_t i = 0; i < count; i++) {
        mean += creal(terms[i * step]) / (double)count;
        top = fmax(top, creal(terms[i * step]));
    }
    for (int64_t i = 0; i < count; i++)
        sum += is_std ? pow(creal(terms[i * step]) - mean, 2) : exp(creal(terms[i * step]) - top);
    return is_std ? sqrt(sum / (double)count) : top + log(sum);
}

/* These are no whole numbers. So unless only bits are compared, the graph goes on with how far off
 * they are, which rounds down to 0. */
static value *statistic(graph *g, value *a)
{
    ar_shape shape = a->host.shape;
    ar_dtype dtype = ar_dtype_of(a->array);
    if (!shape.rank || (dtype != AR_F32 && dtype != AR_F64) || a->bound > 1e4)
        return a;
    int axis = (int)pick(g, shape.rank);
    int64_t strides[AR_MAX_RANK], count = shape.dims[axis], kind = pick(g, 3);
    tensor_strides(&a->host, strides);
    shape.dims[axis] = 1;
    tensor x = tensor_new(shape);
    for (int64_t i = 0, step = strides[axis]; i < x.size; i++)
        x.data[i] =
            statistic_of(kind, a->host.data + i / step * step * count + i % step, count, step);
    ar_axes axes = AR_KEEP_AXES(axis);
    ar_array result =
        kind ? (kind == 1 ? ar_std : ar_nanstd)(a->array, axes, 0) : ar_logsumexp(a->array, axes);
    if (!g->options.rounding) {
        ar_array expected = ar_real(ar_from_host(x.data, AR_C128, shape));
        ar_array error = ar_abs(ar_sub(result, ar_astype(expected, dtype)));
        result = ar_floor(ar_div(error, ar_num(1e-4 * a->bound)));
        memset(x.data, 0, (size_t)x.size * sizeof *x.data);
    }
    return add(g, result, x);
}

/* Every point against every one of a few others, to be reduced again. */
static value *pairwise(graph *g, value *a)
{
    ar_shape shape = a->host.shape;
    int64_t others = 2 + pick(g, 70);
    if (shape.rank != 2 || a->host.size * others > g->options.most_elements || a->bound > 1000)
        return a;
    value *b = leaf(g, AR_SHAPE(others, shape.dims[1]), ar_dtype_of(a->array));
    ar_shape all = AR_SHAPE(shape.dims[0], others, shape.dims[1]);
    tensor x = tensor_view(&a->host, all, (int64_t[]){shape.dims[1], 0, 1}, 0);
    for (int64_t i = 0; i < x.size; i++)
        x.data[i] -= b->host.data[i % b->host.size];
    return reduce(
        g,
        reduce(g, add(g, ar_sub(ar_slice(a->array, AR_INDEX(AR_ALL, AR_NEWAXIS)), b->array), x)));
}

static value *sparse_product(graph *g, value *a)
{
    static const int64_t lengths[] = {2, 6, 30, 200};
    ar_shape shape = a->host.shape;
    int64_t longest = lengths[pick(g, COUNT(lengths))],
            rows = shape.rank && pick(g, 2) ? shape.dims[0] : 1 + pick(g, 500);
    if (shape.rank < 1 || shape.rank > 2 || a->bound > 1000 ||
        rows * longest * (a->host.size / shape.dims[0]) > 4 * g->options.most_elements)
        return a;
    int64_t width = a->host.size / shape.dims[0], columns = shape.dims[0],
            heavy = pick(g, 4) ? -1 : pick(g, rows);
    int64_t *pointers = calloc((size_t)(rows + 1 + rows * longest + 1000), sizeof *pointers);
    if (!pointers)
        abort();
    int64_t *indices = pointers + rows + 1;
    for (int64_t row = 0; row < rows; row++)
        pointers[row + 1] = pointers[row] + (row == heavy ? 1000 : pick(g, longest + 1));
    value *entries = leaf(g, AR_SHAPE(pointers[rows]), ar_dtype_of(a->array));
    shape.dims[0] = rows;
    tensor x = tensor_new(shape);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t j = pointers[row]; j < pointers[row + 1]; j++) {
            indices[j] = pick(g, columns);
            for (int64_t k = 0; k < width; k++)
                x.data[row * width + k] +=
                    entries->host.data[j] * a->host.data[indices[j] * width + k];
        }
    ar_array matrix = ar_csr_from_parts(ar_from_host(pointers, AR_I64, AR_SHAPE(rows + 1)),
                                        ar_from_host(indices, AR_I64, AR_SHAPE(pointers[rows])),
                                        entries->array, AR_SHAPE(rows, columns));
    free(pointers);
    ar_release(entries->array);
    entries->array = AR_NONE;
    return add(g, ar_matmul(matrix, a->array), x);
}

static uint64_t check(const graph *g, const value *v, uint64_t seed, uint64_t hash)
{
    ar_shape shape = ar_shape_of(v->array);
    assert_int_equal(shape.rank, v->host.shape.rank);
    assert_memory_equal(shape.dims, v->host.shape.dims, (size_t)shape.rank * sizeof *shape.dims);
    double *actual = read_doubles(v->array);
    int parts = is_complex(v) ? 2 : 1;
    for (int64_t i = 0; i < v->host.size * parts; i++) {
        double complex element = v->host.data[i / parts];
        double expected = i % parts ? cimag(element) : creal(element);
        if (!g->options.rounding && actual[i] != expected)
            fail_msg("seed %llu, value %d, part %lld: got %g, not %g", (unsigned long long)seed,
                     (int)(v - g->values), (long long)i, actual[i], expected);
        uint64_t bits;
        memcpy(&bits, &actual[i], sizeof bits);
        hash = (hash ^ bits) * 0x100000001B3u;
        hash ^= hash >> 32;
    }
    free(actual);
    return hash;
}

/* Drops some values, so that their buffers can be reused, and evaluates some together. */
static void release_and_evaluate(graph *g, ar_scope scope, const value *current)
{
    ar_array kept[MAX_VALUES], wanted[MAX_VALUES];
    int kept_count = 0, wanted_count = 0;
    for (value *v = g->values; v < g->values + g->count; v++) {
        if (v != current && pick(g, 4))
            v->array = AR_NONE;
        if (v->array.bits)
            kept[kept_count++] = v->array;
        if (v->array.bits && (v == current || pick(g, 2)))
            wanted[wanted_count++] = v->array;
    }
    assert_ok(ar_scope_sweep(scope, kept_count, kept));
    assert_ok(ar_eval_many(wanted_count, wanted));
}

uint64_t run_random_graph(uint64_t seed, graph_options options)
{
    static value *(*const moves[])(graph *, value *) = {
        binary, binary,  binary,  binary,   binary,         binary,   unary,
        unary,  permute, permute, slice,    reshape,        concat,   reduce,
        reduce, reduce,  reduce,  pairwise, sparse_product, statistic};
    static graph g;
    g = (graph){.options = options, .state = seed * 0x9E3779B97F4A7C15u};
    ar_scope scope = ar_scope_begin();
    ar_shape shape = pick_shape(&g);
    value *current = leaf(&g, shape, pick_dtype(&g));
    for (int64_t left = 2 + pick(&g, 14); left > 0; left--) {
        value *earlier = &g.values[pick(&g, g.count)];
        if (earlier->array.bits && pick(&g, 6) == 0)
            current = earlier;
        if (isinf(current->bound)) /* f16 has overflowed */
            break;
        current = moves[pick(&g, COUNT(moves))](&g, current);
        if (pick(&g, 12) == 0)
            release_and_evaluate(&g, scope, current);
    }
    release_and_evaluate(&g, scope, current);
    uint64_t hash = 0;
    for (int i = g.count - 1; i >= 0; i--) {
        if (g.values[i].array.bits)
            hash = check(&g, &g.values[i], seed, hash);
        free(g.values[i].host.data);
    }
    ar_scope_end(scope, AR_NONE);
    return hash;
}
