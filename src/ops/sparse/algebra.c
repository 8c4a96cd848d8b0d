/* Transposing, scaling, adding and multiplying CSR matrices. */
#include "base/util.h"
#include "ops/core/views.h"
#include "ops/index/gather.h"
#include "ops/reduce/scan.h"
#include "ops/sort/sort.h"
#include "ops/sparse/sparse.h"

#include <inttypes.h>

/* Products of entries are listed and added up in rounds, so that memory follows the result. A round
 * takes this many, or else a multiple of the sums so far, which it sorts again. */
#define LEAST_ROUND (1 << 21)
#define ROUND_GROWTH 4

/* The sort is stable, so the old rows ascend within each new one. */
ar_node *ar_sparse_transposed(ar_call *call, ar_node *sparse)
{
    const int64_t dims[2] = {sparse->dims[1], sparse->dims[0]};
    ar_sorted sorted = ar_sort_along(call, ar_sparse_columns(sparse), 0, false,
                                     AR_SORTED_VALUES | AR_SORTED_POSITIONS);
    ar_node *pointers = ar_pointers_into(call, sorted.values, dims[0], 1);
    ar_node *columns = ar_gather(call, ar_sparse_rows(call, sparse), sorted.positions, 0);
    return ar_sparse_from_nodes(call, dims, pointers, columns,
                                ar_gather(call, ar_sparse_values(sparse), sorted.positions, 0));
}

ar_array ar_csr_transpose(ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *sparse = ar_lookup_sparse(&call, a);
    return ar_finish(&call, sparse ? ar_sparse_transposed(&call, sparse) : NULL);
}

/* Of bools it is their `and`. */
static ar_node *product_of(ar_call *call, ar_node *a, ar_node *b)
{
    bool truths = a && b && a->dtype == AR_BOOL && b->dtype == AR_BOOL;
    return ar_apply(call, truths ? AR_OP_AND : AR_OP_MUL, a, b);
}

/* The elements of a dense array at the stored entries. */
static ar_node *sampled(ar_call *call, ar_node *sparse, ar_node *dense)
{
    if (dense->op == AR_NODE_WEAK)
        return dense;
    int64_t rows = dense->rank == 2 ? dense->dims[0] : 1;
    int64_t columns = dense->rank ? dense->dims[dense->rank - 1] : 1;
    if (dense->rank > 2 || (rows != 1 && rows != sparse->dims[0]) ||
        (columns != 1 && columns != sparse->dims[1]))
        return ar_raise(call, AR_ERR_SHAPE, "a factor of shape %s does not broadcast to shape %s",
                        AR_SHAPE_OF(dense), AR_SHAPE_OF(sparse));
    if (!ar_check_together(call, "the arrays", sparse->device, dense->device))
        return NULL;
    if (dense->size == 1)
        return ar_reshaped(call, dense, 0, NULL);
    ar_node *places = rows == 1      ? ar_sparse_columns(sparse)
                      : columns == 1 ? ar_sparse_rows(call, sparse)
                                     : ar_sparse_keys(call, sparse);
    return ar_gather(call, ar_as_vector(call, dense), places, 0);
}

ar_array ar_csr_multiply(ar_array a, ar_array factor)
{
    ar_call call = ar_begin(__func__);
    ar_node *sparse = ar_lookup_sparse(&call, a), *dense = ar_operand(&call, factor);
    if (!sparse || !dense)
        return ar_finish(&call, NULL);
    ar_node *values = product_of(&call, ar_sparse_values(sparse), sampled(&call, sparse, dense));
    return ar_finish(&call, ar_sparse_with_values(&call, sparse, values));
}

static ar_node *joined(ar_call *call, ar_node *front, ar_node *back)
{
    return ar_join(call, 2, (ar_node *[]){front, back}, 0);
}

static ar_node *add(ar_call *call, ar_node *a, ar_node *b)
{
    if (a->dims[0] != b->dims[0] || a->dims[1] != b->dims[1])
        return ar_raise(call, AR_ERR_SHAPE, "shapes %s and %s differ", AR_SHAPE_OF(a),
                        AR_SHAPE_OF(b));
    ar_dtype dtype = ar_promote_checked(call, a->dtype, b->dtype);
    if (!dtype || !ar_check_together(call, "the arrays", a->device, b->device))
        return NULL;
    const int64_t dims[2] = {a->dims[0], a->dims[1]};
    ar_node *keys = joined(call, ar_sparse_keys(call, a), ar_sparse_keys(call, b));
    ar_node *values = joined(call, ar_cast(call, ar_sparse_values(a), dtype),
                             ar_cast(call, ar_sparse_values(b), dtype));
    return ar_sparse_from_keys(call, dims, keys, values, dtype);
}

ar_array ar_csr_add(ar_array a, ar_array b)
{
    ar_call call = ar_begin(__func__);
    ar_node *left = ar_lookup_sparse(&call, a), *right = ar_lookup_sparse(&call, b);
    return ar_finish(&call, left && right ? add(&call, left, right) : NULL);
}

/* Columns are summed as the rows of the transpose, which keeps the order of the terms fixed. */
static ar_node *sum(ar_call *call, ar_node *sparse, const ar_axes *axes)
{
    int positions[AR_MAX_RANK], count = ar_resolve_axes(call, sparse, axes, positions);
    if (count <= 0)
        return count ? NULL : ar_raise(call, AR_ERR_SHAPE, "needs an axis to sum along");
    int64_t kept[2] = {sparse->dims[0], sparse->dims[1]};
    for (int i = 0; i < count; i++)
        kept[positions[i]] = 1;
    if (count == 1 && positions[0] == 0 && !(sparse = ar_sparse_transposed(call, sparse)))
        return NULL;
    ar_dtype dtype = ar_dtype_summed(sparse->dtype);
    ar_node *terms = ar_cast(call, ar_sparse_values(sparse), ar_dtype_widened(dtype)), *sums;
    if (!terms || !terms->size)
        sums = ar_fill_int(call, sparse->device, 0, dtype, 2 - count, sparse->dims);
    else if (count == 2)
        sums = ar_reduce(call, AR_OP_ADD, terms, 1, false);
    else
        sums = ar_sparse_sum_rows(call, sparse, terms);
    sums = ar_cast(call, sums, dtype);
    return axes->keep ? ar_reshaped(call, sums, 2, kept) : sums;
}

ar_array ar_csr_sum(ar_array a, ar_axes axes)
{
    ar_call call = ar_begin(__func__);
    ar_node *sparse = ar_lookup_sparse(&call, a);
    return ar_finish(&call, sparse ? sum(&call, sparse, &axes) : NULL);
}

/* Each entry of `a` meets a row of `b`. Those products are listed, entry after entry. */
typedef struct {
    int64_t count;
    /* For each entry of `a`: its row, where its products end, and how far from each of those its
     * entry of `b` is. */
    ar_node *rows, *ends, *shifts;
} expansion;

static expansion expand(ar_call *call, ar_node *a, ar_node *b)
{
    ar_node *columns = ar_sparse_columns(a), *pointers = ar_sparse_pointers(b);
    expansion products = {0};
    if (!columns->size || !ar_sparse_values(b)->size)
        return products;
    ar_node *stops =
        ar_gather(call, pointers, ar_apply(call, AR_OP_ADD, columns, ar_weak_int(call, 1)), 0);
    ar_node *lengths = ar_apply(call, AR_OP_SUB, stops, ar_gather(call, pointers, columns, 0));
    ar_node *ends = lengths ? ar_scanned(call, AR_OP_ADD, lengths, 0, AR_I64, false) : NULL;
    ar_node *last = ar_view(call, ends, 0, NULL, NULL, columns->size - 1);
    if (!last || !ar_realize(call, (ar_node *[]){ends, last}, 2) ||
        !ar_download(call, last, &products.count) || !products.count)
        return products;
    if (products.count > INT32_MAX) {
        ar_raise(call, AR_ERR_SHAPE,
                 "shapes %s and %s have %" PRId64 " products of entries, and the most is 2^31 - 1",
                 AR_SHAPE_OF(a), AR_SHAPE_OF(b), products.count);
        return products;
    }
    return (expansion){products.count, ar_sparse_rows(call, a), ends,
                       ar_apply(call, AR_OP_SUB, stops, ends)};
}

typedef struct {
    ar_node *keys, *values;
} entry_list;

static entry_list list_products(ar_call *call, ar_node *a, ar_node *b, ar_dtype dtype,
                                const expansion *products, int64_t first, int64_t count)
{
    ar_node *own = ar_positions(call, a->device, AR_I64, first, 1, &count);
    ar_node *of_a = own ? ar_search(call, products->ends, own, true) : NULL;
    ar_node *of_b = ar_apply(call, AR_OP_ADD, own, ar_gather(call, products->shifts, of_a, 0));
    ar_node *keys = ar_make_keys(call, (int64_t[]){a->dims[0], b->dims[1]},
                                 ar_gather(call, products->rows, of_a, 0),
                                 ar_gather(call, ar_sparse_columns(b), of_b, 0));
    ar_node *left = ar_widened(call, ar_gather(call, ar_sparse_values(a), of_a, 0), dtype);
    ar_node *right = ar_gather(call, ar_sparse_values(b), of_b, 0);
    return (entry_list){keys, product_of(call, left, right)};
}

static entry_list add_up_products(ar_call *call, ar_node *a, ar_node *b, ar_dtype dtype,
                                  const expansion *products)
{
    entry_list sums = {0};
    for (int64_t first = 0; first < products->count && !call->error;) {
        int64_t most = ar_max64(LEAST_ROUND, sums.keys ? ROUND_GROWTH * sums.keys->size : 0);
        int64_t count = ar_min64(most, products->count - first);
        entry_list more = list_products(call, a, b, dtype, products, first, count);
        sums = sums.keys ? (entry_list){joined(call, sums.keys, more.keys),
                                        joined(call, sums.values, more.values)}
                         : more;
        ar_add_up_by_key(call, &sums.keys, &sums.values);
        first += count;
        ar_node *kept[] = {
            sums.keys, sums.values, products->rows, products->shifts, products->ends, a, b};
        if (first < products->count && !call->error && ar_realize(call, kept, AR_COUNT(kept) - 2))
            ar_keep_only(call, kept, AR_COUNT(kept));
    }
    return sums;
}

ar_node *ar_sparse_times_sparse(ar_call *call, ar_node *a, ar_node *b, ar_dtype dtype)
{
    ar_shape shape = ar_make_shape(2, (int64_t[]){a->dims[0], b->dims[1]});
    if (!ar_check_sparse_shape(call, &shape))
        return NULL;
    expansion products = expand(call, a, b);
    entry_list sums = add_up_products(call, a, b, dtype, &products);
    if (!products.count)
        sums.keys = sums.values = ar_positions(call, a->device, AR_I64, 0, 1, &products.count);
    if (call->error)
        return NULL;
    return ar_sparse_from_sorted(call, shape.dims, sums.keys, ar_cast(call, sums.values, dtype));
}
