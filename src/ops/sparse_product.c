/* Products with a CSR matrix, as a gather and a sum over each row, which fuse with their
 * neighbours. */
#include "base/util.h"
#include "ops/build.h"
#include "ops/sparse.h"

/* Replaces the first extent of a vector or matrix. */
static ar_node *with_rows(ar_call *call, ar_op op, int64_t rows, ar_node *source, ar_node *indices)
{
    if (!source)
        return NULL;
    int64_t dims[2] = {rows, source->rank == 2 ? source->words[1] : 1};
    return ar_make_node(call, op, source->dtype, source->rank, dims, op == AR_OP_SEGMENT,
                        indices->device, (ar_node *[3]){source, indices});
}

static ar_node *sum_runs(ar_call *call, ar_node *entries, ar_node *pointers, int64_t typical)
{
    ar_node *sums = with_rows(call, AR_OP_SEGMENT, pointers->size - 1, entries, pointers);
    if (sums)
        ar_attributes(sums)[0] = typical;
    return sums;
}

/* `entries` has a row for each stored entry. */
static ar_node *sum_rows(ar_call *call, ar_node *sparse, ar_node *entries)
{
    ar_node *const *pointers = sparse->input[0]->input;
    const int64_t *typical = ar_attributes(sparse);
    if (!pointers[1])
        return sum_runs(call, entries, pointers[0], typical[AR_SPARSE_RUN]);
    return sum_runs(call, sum_runs(call, entries, pointers[1], typical[AR_SPARSE_RUN]), pointers[2],
                    typical[AR_SPARSE_PIECES]);
}

ar_node *ar_sparse_product(ar_call *call, ar_node *sparse, ar_node *dense, ar_dtype dtype)
{
    ar_node *values = ar_sparse_values(sparse);
    ar_node *picked = with_rows(call, AR_OP_GATHER, values->size, dense, ar_sparse_columns(sparse));
    if (!values->size) {
        int64_t dims[2] = {sparse->words[0], dense->rank == 2 ? dense->words[1] : 1};
        return ar_fill_int(call, sparse->device, 0, dtype, dense->rank, dims);
    }
    values = ar_reshaped(call, values, dense->rank, (int64_t[]){values->size, 1});
    return sum_rows(call, sparse, ar_apply(call, AR_OP_MUL, values, picked));
}

/* Entry j is on the diagonal if it lies in the row that its column names. */
ar_node *ar_sparse_diagonal(ar_call *call, ar_node *sparse)
{
    ar_node *values = ar_sparse_values(sparse), *pointers = ar_sparse_pointers(sparse);
    int64_t rows = sparse->words[0], length = ar_min64(rows, sparse->words[1]), one = 1;
    if (!values->size)
        return ar_fill_int(call, sparse->device, 0, sparse->dtype, 1, &length);
    ar_node *row = ar_apply(call, AR_OP_MIN, ar_sparse_columns(sparse), ar_weak_int(call, rows));
    ar_node *next = ar_apply(call, AR_OP_ADD, row, ar_weak_int(call, 1));
    next = ar_apply(call, AR_OP_MIN, next, ar_weak_int(call, rows));
    ar_node *entry = ar_positions(call, sparse->device, pointers->dtype, 0, 1, &values->size);
    if (!row || !next)
        return NULL;
    ar_node *after =
        ar_apply(call, AR_OP_LE, with_rows(call, AR_OP_GATHER, values->size, pointers, row), entry);
    ar_node *before = ar_apply(call, AR_OP_LT, entry,
                               with_rows(call, AR_OP_GATHER, values->size, pointers, next));
    ar_node *wanted = ar_apply(call, AR_OP_AND, after, before);
    if (values->dtype == AR_BOOL)
        values = ar_cast(call, values, AR_I32);
    ar_node *sums = sum_rows(call, sparse, ar_select(call, wanted, values, ar_weak_int(call, 0)));
    return ar_view(call, ar_cast(call, sums, sparse->dtype), 1, &length, &one, 0);
}
