/* Between CSR matrices and dense ones, or triplets. */
#include "ops/index/gather.h"
#include "ops/reduce/scan.h"
#include "ops/sort/sort.h"
#include "ops/sparse/sparse.h"

#include <inttypes.h>

static ar_node *from_dense(ar_call *call, ar_node *dense)
{
    if (!dense)
        return NULL;
    if (dense->rank != 2)
        return ar_raise(call, AR_ERR_SHAPE, "needs a matrix, not shape %s", AR_SHAPE_OF(dense));
    if (!ar_make_bundle(call, dense, NULL, NULL) || !ar_realize(call, &dense, 1))
        return NULL;
    const int64_t dims[2] = {dense->dims[0], dense->dims[1]};
    ar_node *elements = ar_as_vector(call, dense);
    ar_selection kept = ar_count_true(call, elements);
    if (call->error)
        return NULL;
    if (call->journal && kept.count < dense->size)
        return ar_raise(call, AR_ERR_UNSUPPORTED,
                        "would drop the zeros of a watched matrix, and their derivatives with "
                        "them; make the matrix from its entries' values, rows and columns");
    ar_node *keys = ar_true_positions(call, kept);
    return ar_sparse_from_sorted(call, dims, keys, ar_selected(call, elements, kept, 0));
}

ar_array ar_csr_from_dense(ar_array dense)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_lookup(&call, dense);
    return ar_finish(&call, node && node->op == AR_NODE_SPARSE ? node : from_dense(&call, node));
}

static ar_node *to_dense(ar_call *call, ar_node *sparse)
{
    ar_node *values = ar_sparse_values(sparse);
    ar_dtype summed = sparse->dtype == AR_BOOL ? AR_I32 : sparse->dtype;
    ar_node *sums = ar_fill_int(call, sparse->device, 0, summed, 1, &sparse->size);
    if (sums && values->size)
        sums = ar_scatter(call, sums, ar_sparse_keys(call, sparse), ar_cast(call, values, summed),
                          0, AR_SCATTER_ADD);
    ar_node *dense = ar_reshaped(call, ar_cast(call, sums, sparse->dtype), 2, sparse->dims);
    return dense && ar_realize(call, &dense, 1) ? dense : NULL;
}

ar_array ar_to_dense(ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_lookup(&call, a);
    return ar_finish(&call, node && node->op == AR_NODE_SPARSE ? to_dense(&call, node) : node);
}

/* As u64, a negative index is too large as well. */
static bool check_range(ar_call *call, const char *name, ar_node *indices, int64_t extent)
{
    uint64_t most = 0;
    if (!indices->size)
        return true;
    ar_node *largest = ar_reduce(call, AR_OP_MAX, ar_cast(call, indices, AR_U64), 1, false);
    if (!largest || !ar_download(call, largest, &most))
        return false;
    bool negative = most > INT64_MAX && indices->dtype != AR_U64;
    return most < (uint64_t)extent ||
           ar_raise(call, AR_ERR_INDEX,
                    "the %s hold %s%" PRIu64 ", out of range for a matrix of %" PRId64 " %s", name,
                    negative ? "-" : "", negative ? 0 - most : most, extent, name);
}

static bool check_triplets(ar_call *call, ar_node *rows, ar_node *columns, ar_node *values)
{
    if (!ar_check_sparse_part(call, "rows", rows, AR_KINDS_INTEGER) ||
        !ar_check_sparse_part(call, "columns", columns, AR_KINDS_INTEGER) ||
        !ar_check_sparse_part(call, "values", values, AR_KINDS_ANY) ||
        !ar_check_together(call, "the rows and the values", rows->device, values->device) ||
        !ar_check_together(call, "the columns and the values", columns->device, values->device))
        return false;
    if (rows->size != values->size || columns->size != values->size)
        return ar_raise(call, AR_ERR_SHAPE,
                        "there are %" PRId64 " rows, %" PRId64 " columns and %" PRId64 " values",
                        rows->size, columns->size, values->size);
    return values->size <= INT32_MAX ||
           ar_raise(call, AR_ERR_SHAPE, "takes at most 2^31 - 1 triplets, not %" PRId64,
                    values->size);
}

ar_array ar_csr_from_coo(ar_array rows, ar_array columns, ar_array values, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *i = ar_operand(&call, rows), *j = ar_operand(&call, columns);
    ar_node *entries = ar_operand(&call, values);
    bool sound = i && j && entries && check_triplets(&call, i, j, entries) &&
                 ar_check_sparse_shape(&call, &shape) && ar_make_bundle(&call, i, j, entries) &&
                 check_range(&call, "rows", i, shape.dims[0]) &&
                 check_range(&call, "columns", j, shape.dims[1]);
    if (!sound)
        return ar_finish(&call, NULL);
    ar_node *keys = ar_make_keys(&call, shape.dims, i, j);
    return ar_finish(&call, ar_sparse_from_keys(&call, shape.dims, keys, entries, entries->dtype));
}

ar_coo_parts ar_coo_parts_of(ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *sparse = ar_lookup_sparse(&call, a), *nodes[3] = {NULL};
    if (sparse) {
        nodes[0] = ar_sparse_rows(&call, sparse);
        nodes[1] = ar_sparse_columns(sparse);
        nodes[2] = ar_sparse_values(sparse);
    }
    ar_coo_parts parts;
    ar_finish_all(&call, 3, nodes, (ar_array *[]){&parts.rows, &parts.columns, &parts.values});
    return parts;
}
