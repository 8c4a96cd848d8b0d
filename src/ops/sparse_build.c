/* Assembling a CSR matrix on a device from a structure on the host. */
#include "base/util.h"
#include "ops/build.h"
#include "ops/sparse.h"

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

/* The length to cut rows to, or 0 if they are even enough. Threads are dealt out by the mean, so
 * one very long row would keep the rest waiting, and add up too many terms in a chain. */
static int64_t piece_length(const int64_t *pointers, int64_t rows)
{
    int64_t longest = 0, piece = LEAST_PIECE;
    for (int64_t row = 0; row < rows; row++)
        longest = ar_max64(longest, pointers[row + 1] - pointers[row]);
    int64_t mean = rows ? pointers[rows] / rows : 0;
    if (longest <= ar_clamp64(SKEW * mean, LEAST_PIECE, 16384))
        return 0;
    while (piece * piece < longest)
        piece *= 2;
    return piece;
}

static ar_node *upload_pointers(ar_call *call, ar_device *device, const int64_t *pointers,
                                int64_t rows, ar_dtype dtype, int64_t typical[AR_SPARSE_ATTRIBUTES])
{
    ar_node *plain = upload_indices(call, device, pointers, rows + 1, dtype);
    ar_unlock_graph();
    int64_t piece = piece_length(pointers, rows), entries = pointers[rows], count = 0;
    ar_lock_graph();
    typical[AR_SPARSE_RUN] = ar_max64(1, ar_ceil_div(entries, ar_max64(rows, 1)));
    typical[AR_SPARSE_PIECES] = 1;
    if (!piece)
        return ar_make_bundle(call, plain, NULL, NULL);
    int64_t *first_piece = malloc((size_t)(2 * rows + entries / piece + 2) * sizeof *first_piece);
    if (!first_piece)
        return ar_raise(call, AR_ERR_MEMORY, "out of host memory");
    int64_t *starts = first_piece + rows + 1;
    ar_unlock_graph();
    for (int64_t row = 0; row < rows; row++) {
        first_piece[row] = count;
        for (int64_t start = pointers[row]; start < pointers[row + 1]; start += piece)
            starts[count++] = start;
    }
    ar_lock_graph();
    first_piece[rows] = count;
    starts[count] = entries;
    /* Sized for the long pieces as well as for the mean. */
    typical[AR_SPARSE_RUN] = ar_max64(ar_ceil_div(entries, ar_max64(count, 1)), piece / SKEW);
    typical[AR_SPARSE_PIECES] = ar_ceil_div(count, rows);
    ar_node *fine = upload_indices(call, device, starts, count + 1, dtype);
    ar_node *coarse = upload_indices(call, device, first_piece, rows + 1, dtype);
    free(first_piece);
    return ar_make_bundle(call, plain, fine, coarse);
}

static ar_node *assemble(ar_call *call, const int64_t dims[2], const int64_t *typical,
                         ar_node *pointers, ar_node *columns, ar_node *values)
{
    if (!ar_realize(call, &values, 1))
        return NULL;
    /* Made bare, as it keeps its parts even when the matrix has no elements. */
    ar_node *sparse = ar_make_bare(call, AR_NODE_SPARSE, 2 + AR_SPARSE_ATTRIBUTES);
    if (!sparse)
        return NULL;
    sparse->dtype = values->dtype;
    sparse->device = values->device;
    sparse->rank = 2;
    sparse->size = dims[0] * dims[1];
    memcpy(sparse->words, dims, 2 * sizeof *dims);
    memcpy(ar_attributes(sparse), typical, AR_SPARSE_ATTRIBUTES * sizeof *typical);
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
    int64_t typical[AR_SPARSE_ATTRIBUTES] = {0};
    ar_dtype index =
        ar_max64(ar_max64(dims[0], dims[1]), values->size) < INT32_MAX ? AR_I32 : AR_I64;
    ar_node *bundle = upload_pointers(call, values->device, pointers, dims[0], index, typical);
    return assemble(call, dims, typical, bundle,
                    upload_indices(call, values->device, columns, values->size, index), values);
}

ar_node *ar_sparse_cast(ar_call *call, ar_node *sparse, ar_dtype dtype)
{
    ar_make_bundle(call, sparse, NULL, NULL);
    return assemble(call, sparse->words, ar_attributes(sparse), sparse->input[0],
                    ar_sparse_columns(sparse), ar_cast(call, ar_sparse_values(sparse), dtype));
}

ar_node *ar_sparse_to_device(ar_call *call, ar_node *sparse, ar_device *device)
{
    ar_make_bundle(call, sparse, NULL, NULL);
    ar_node *pointers[3] = {NULL};
    for (int i = 0; i < 3 && sparse->input[0]->input[i]; i++)
        pointers[i] = ar_copy_to(call, sparse->input[0]->input[i], device);
    ar_node *bundle = ar_make_bundle(call, pointers[0], pointers[1], pointers[2]);
    ar_node *columns = ar_copy_to(call, ar_sparse_columns(sparse), device);
    return assemble(call, sparse->words, ar_attributes(sparse), bundle, columns,
                    ar_copy_to(call, ar_sparse_values(sparse), device));
}
