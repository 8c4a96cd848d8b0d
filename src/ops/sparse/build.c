/* Assembling a CSR matrix from its parts, and cutting its long rows into pieces. */
#include "base/util.h"
#include "ops/index/gather.h"
#include "ops/sparse/sparse.h"

#include <stdlib.h>
#include <string.h>

/* A row is cut into pieces if it is this many times the mean, and longer than LEAST_PIECE. */
#define SKEW 16
#define LEAST_PIECE 256

static ar_node *upload_indices(ar_call *call, ar_device *device, const int64_t *indices,
                               int64_t count, ar_dtype dtype)
{
    if (dtype == AR_I64)
        return ar_upload(call, device, indices, dtype, 1, &count);
    int32_t *narrow = malloc((size_t)(count + 1) * sizeof *narrow);
    if (!narrow)
        return ar_raise(call, AR_ERR_MEMORY, "out of host memory");
    ar_unlock_graph();
    for (int64_t i = 0; i < count; i++)
        narrow[i] = (int32_t)indices[i];
    ar_lock_graph();
    ar_node *node = ar_upload(call, device, narrow, dtype, 1, &count);
    free(narrow);
    return node;
}

static ar_dtype index_dtype(const int64_t dims[2], int64_t entries)
{
    return ar_max64(ar_max64(dims[0], dims[1]), entries) < INT32_MAX ? AR_I32 : AR_I64;
}

/* Threads are dealt out by the mean, so a row much longer than that would keep the rest waiting,
 * and add up too many terms in a chain. */
static int64_t longest_whole_row(int64_t rows, int64_t entries)
{
    return ar_clamp64(SKEW * (entries / ar_max64(rows, 1)), LEAST_PIECE, 16384);
}

/* A piece begins with each row and at each multiple of `piece`, so their number is known. */
static ar_node *cut_rows(ar_call *call, ar_node *pointers, int64_t entries, int64_t piece)
{
    int64_t count = pointers->size + ar_ceil_div(entries, piece);
    ar_dtype dtype = count < INT32_MAX ? pointers->dtype : AR_I64;
    ar_node *length = ar_weak_int(call, piece), *one = ar_weak_int(call, 1);
    ar_node *back =
        ar_apply(call, AR_OP_FLOOR_DIV, ar_apply(call, AR_OP_NEG, pointers, NULL), length);
    ar_node *first = ar_apply(
        call, AR_OP_SUB, ar_positions(call, pointers->device, dtype, 0, 1, &pointers->size), back);
    ar_node *own = ar_positions(call, pointers->device, dtype, 0, 1, &count);
    ar_node *row = ar_runs_of(call, first, count);
    ar_node *multiple = ar_apply(call, AR_OP_SUB, own, ar_apply(call, AR_OP_ADD, row, one));
    ar_node *starts =
        ar_select(call, ar_apply(call, AR_OP_EQ, own, ar_gather(call, first, row, 0)),
                  ar_gather(call, pointers, row, 0), ar_apply(call, AR_OP_MUL, multiple, length));
    if (call->error || !ar_realize(call, (ar_node *[]){starts, first}, 2))
        return NULL;
    return ar_make_bundle(call, pointers, starts, first);
}

static ar_node *bundle_pointers(ar_call *call, ar_node *pointers, int64_t entries, int64_t longest,
                                ar_sparse_attributes *typical)
{
    if (call->error)
        return NULL;
    int64_t rows = pointers->size - 1, piece = LEAST_PIECE;
    typical->run = ar_max64(1, ar_ceil_div(entries, ar_max64(rows, 1)));
    typical->pieces = 1;
    if (longest <= longest_whole_row(rows, entries))
        return ar_make_bundle(call, pointers, NULL, NULL);
    while (piece * piece < longest)
        piece *= 2;
    int64_t count = rows + ar_ceil_div(entries, piece);
    /* Sized for the long pieces as well as for the mean. */
    typical->run = ar_max64(ar_ceil_div(entries, count), piece / SKEW);
    typical->pieces = ar_ceil_div(count, rows);
    return cut_rows(call, pointers, entries, piece);
}

static ar_node *assemble(ar_call *call, const int64_t dims[2], const ar_sparse_attributes *typical,
                         ar_node *pointers, ar_node *columns, ar_node *values)
{
    if (call->error || !pointers || !ar_realize(call, &values, 1))
        return NULL;
    /* Made bare, as it keeps its parts even when the matrix has no elements. */
    ar_node *sparse = ar_make_bare(call, AR_NODE_SPARSE, 2, sizeof *typical);
    if (!sparse)
        return NULL;
    sparse->dtype = values->dtype;
    sparse->device = values->device;
    sparse->size = dims[0] * dims[1];
    memcpy(sparse->dims, dims, 2 * sizeof *dims);
    *ar_typical_lengths(sparse) = *typical;
    ar_node *parts[3] = {pointers, columns, values};
    for (int i = 0; i < 3; i++) {
        sparse->input[i] = parts[i];
        parts[i]->refs++;
        ar_node_count_handles(parts[i], 1, 0);
    }
    return sparse;
}

ar_node *ar_sparse_from_host(ar_call *call, const int64_t dims[2], const int64_t *pointers,
                             const int64_t *columns, ar_node *values)
{
    if (!ar_make_bundle(call, values, NULL, NULL))
        return NULL;
    if (ar_shape_size(2, dims) < 0)
        return ar_raise(call, AR_ERR_SHAPE, "shape %s has more than 2^58 elements",
                        ar_format_shape(2, dims).text);
    ar_sparse_attributes typical = {0};
    int64_t longest = 0;
    ar_unlock_graph();
    for (int64_t row = 0; row < dims[0]; row++)
        longest = ar_max64(longest, pointers[row + 1] - pointers[row]);
    ar_lock_graph();
    ar_dtype index = index_dtype(dims, values->size);
    ar_node *plain = upload_indices(call, values->device, pointers, dims[0] + 1, index);
    ar_node *bundle = bundle_pointers(call, plain, values->size, longest, &typical);
    return assemble(call, dims, &typical, bundle,
                    upload_indices(call, values->device, columns, values->size, index), values);
}

/* 0 if there are too few entries for it to matter. */
static int64_t read_longest_row(ar_call *call, ar_node *pointers, int64_t entries)
{
    int64_t rows = pointers->size - 1, one = 1, longest = 0;
    if (entries <= longest_whole_row(rows, entries))
        return 0;
    ar_node *lengths = ar_apply(call, AR_OP_SUB, ar_view(call, pointers, 1, &rows, &one, 1),
                                ar_view(call, pointers, 1, &rows, &one, 0));
    ar_node *most = ar_cast(call, ar_reduce(call, AR_OP_MAX, lengths, 1, false), AR_I64);
    return most && ar_download(call, most, &longest) ? longest : 0;
}

ar_node *ar_sparse_from_nodes(ar_call *call, const int64_t dims[2], ar_node *pointers,
                              ar_node *columns, ar_node *values)
{
    if (call->error)
        return NULL;
    ar_dtype index = index_dtype(dims, values->size);
    ar_node *parts[3] = {ar_cast(call, pointers, index), ar_cast(call, columns, index), values};
    if (call->error || !ar_realize(call, parts, 3))
        return NULL;
    ar_sparse_attributes typical = {0};
    int64_t longest = read_longest_row(call, parts[0], values->size);
    ar_node *bundle = bundle_pointers(call, parts[0], values->size, longest, &typical);
    return assemble(call, dims, &typical, bundle, parts[1], values);
}

ar_node *ar_sparse_with_values(ar_call *call, ar_node *sparse, ar_node *values)
{
    ar_make_bundle(call, sparse, NULL, NULL);
    return assemble(call, sparse->dims, ar_typical_lengths(sparse), sparse->input[0],
                    ar_sparse_columns(sparse), values);
}

ar_node *ar_sparse_cast(ar_call *call, ar_node *sparse, ar_dtype dtype)
{
    return ar_sparse_with_values(call, sparse, ar_cast(call, ar_sparse_values(sparse), dtype));
}

ar_node *ar_sparse_to_device(ar_call *call, ar_node *sparse, ar_device *device)
{
    ar_make_bundle(call, sparse, NULL, NULL);
    ar_node *pointers[3] = {NULL};
    for (int i = 0; i < 3 && sparse->input[0]->input[i]; i++)
        pointers[i] = ar_copy_to(call, sparse->input[0]->input[i], device);
    ar_node *bundle = ar_make_bundle(call, pointers[0], pointers[1], pointers[2]);
    ar_node *columns = ar_copy_to(call, ar_sparse_columns(sparse), device);
    return assemble(call, sparse->dims, ar_typical_lengths(sparse), bundle, columns,
                    ar_copy_to(call, ar_sparse_values(sparse), device));
}
