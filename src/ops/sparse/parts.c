/* CSR matrices from and to their three vectors. Kernels trust a structure, so it is checked here.
 */
#include "base/error.h"
#include "ops/core/build.h"
#include "ops/sparse/sparse.h"
#include "unified/call/fallback.h"

#include <inttypes.h>
#include <stdlib.h>

#define WIDEN(type)                                                                                \
    for (int64_t i = 0; i < count; i++)                                                            \
        wide[i] = (int64_t)((const type *)raw)[i];                                                 \
    break

static void widen(int64_t *wide, const void *raw, ar_dtype dtype, int64_t count)
{
    switch (dtype) {
    case AR_I8:
        WIDEN(int8_t);
    case AR_I16:
        WIDEN(int16_t);
    case AR_I32:
        WIDEN(int32_t);
    case AR_U8:
        WIDEN(uint8_t);
    case AR_U16:
        WIDEN(uint16_t);
    default:
        WIDEN(uint32_t);
    }
}

int64_t *ar_download_indices(ar_call *call, ar_node *node)
{
    void *raw = ar_download_copy(call, node);
    if (!raw || ar_dtypes[node->dtype].size == sizeof(int64_t))
        return raw;
    ar_unlock_graph();
    int64_t *wide = calloc((size_t)node->size + 1, sizeof *wide);
    if (wide)
        widen(wide, raw, node->dtype, node->size);
    free(raw);
    ar_lock_graph();
    if (!wide)
        ar_raise(call, AR_ERR_MEMORY, "out of host memory for %" PRId64 " indices", node->size);
    return wide;
}

/* An index vector on the host. A u64 above INT64_MAX reads as negative, so it fails every check. */
typedef struct {
    const char *name;
    bool is_unsigned;
    int64_t *items;
} indices;

static indices fetch(ar_call *call, const char *name, ar_node *node)
{
    return (indices){name, node->dtype == AR_U64, ar_download_indices(call, node)};
}

/* Starts a message with the position and the value. */
static ar_status blame(ar_error *error, const indices *list, int64_t position)
{
    int64_t value = list->items[position];
    bool negative = value < 0 && !list->is_unsigned;
    return AR_FAIL(error, AR_ERR_FORMAT, "%s[%" PRId64 "] is %s%" PRIu64, list->name, position,
                   negative ? "-" : "", negative ? 0 - (uint64_t)value : (uint64_t)value);
}

static ar_status check_pointers(const indices *pointers, int64_t rows, int64_t entries,
                                ar_error *error)
{
    const int64_t *at = pointers->items;
    int64_t row = 0;
    while (row <= rows && at[row] >= (row ? at[row - 1] : 0) && at[row] <= (row ? entries : 0))
        row++;
    if (row > rows && at[rows] == entries)
        return AR_OK;
    ar_status status = blame(error, pointers, row > rows ? rows : row);
    if (row > rows)
        ar_error_append(error, ", but the last pointer must be the number of entries, %" PRId64,
                        entries);
    else if (row == 0)
        ar_error_append(error, ", but the first pointer must be 0");
    else if (at[row] < 0 || at[row] > entries)
        ar_error_append(error, ", outside 0 to the number of entries, %" PRId64, entries);
    else
        ar_error_append(error, ", less than the %" PRId64 " before it; pointers may not decrease",
                        at[row - 1]);
    return status;
}

static ar_status check_columns(const indices *columns, int64_t entries, int64_t width,
                               ar_error *error)
{
    for (int64_t i = 0; i < entries; i++)
        if (columns->items[i] < 0 || columns->items[i] >= width) {
            ar_status status = blame(error, columns, i);
            ar_error_append(error, ", out of range for a matrix of %" PRId64 " columns", width);
            return status;
        }
    return AR_OK;
}

bool ar_check_sparse_part(ar_call *call, const char *name, const ar_node *part, int kinds)
{
    if (part->rank != 1)
        return ar_raise(call, AR_ERR_SHAPE, "the %s must be a vector, not shape %s", name,
                        AR_SHAPE_OF(part));
    if (!ar_dtype_is(part->dtype, kinds))
        return ar_raise(call, AR_ERR_TYPE, "the %s must be integers, not %s", name,
                        AR_TYPE_OF(part));
    return true;
}

bool ar_check_sparse_shape(ar_call *call, const ar_shape *shape)
{
    if (!ar_check_rank(call, shape))
        return false;
    if (shape->rank != 2 || ar_shape_size(2, shape->dims) < 0)
        return ar_raise(call, AR_ERR_SHAPE,
                        "shape %s is not that of a matrix of at most 2^58 elements",
                        ar_format_shape(shape->rank, shape->dims).text);
    return true;
}

static bool check_lengths(ar_call *call, const ar_node *pointers, const ar_node *columns,
                          const ar_node *values, const ar_shape *shape)
{
    if (!ar_check_sparse_shape(call, shape))
        return false;
    if (pointers->size - 1 != shape->dims[0])
        return ar_raise(call, AR_ERR_SHAPE, "shape %s needs %" PRId64 " pointers, not %" PRId64,
                        ar_format_shape(2, shape->dims).text, shape->dims[0] + 1, pointers->size);
    if (columns->size != values->size)
        return ar_raise(call, AR_ERR_SHAPE, "there are %" PRId64 " columns but %" PRId64 " values",
                        columns->size, values->size);
    return true;
}

static ar_node *from_parts(ar_call *call, ar_node *const parts[3], const int64_t dims[2])
{
    if (!ar_make_bundle(call, parts[0], parts[1], parts[2]) || !ar_realize(call, parts, 3))
        return NULL;
    indices pointers = fetch(call, "pointers", parts[0]);
    indices columns = fetch(call, "columns", parts[1]);
    ar_node *sparse = NULL;
    if (pointers.items && columns.items) {
        ar_error error;
        ar_count_fallback(parts[2]->device);
        ar_unlock_graph();
        bool sound = check_pointers(&pointers, dims[0], parts[2]->size, &error) == AR_OK &&
                     check_columns(&columns, parts[2]->size, dims[1], &error) == AR_OK;
        ar_lock_graph();
        sparse = sound ? ar_sparse_from_host(call, dims, pointers.items, columns.items, parts[2])
                       : ar_raise_error(call, &error);
    }
    free(pointers.items);
    free(columns.items);
    return sparse;
}

ar_array ar_csr_from_parts(ar_array pointers, ar_array columns, ar_array values, ar_shape shape)
{
    ar_call call = ar_begin(__func__);
    ar_node *parts[3];
    parts[0] = ar_operand(&call, pointers);
    parts[1] = ar_operand(&call, columns);
    parts[2] = ar_operand(&call, values);
    bool fits = parts[0] && parts[1] && parts[2] &&
                ar_check_sparse_part(&call, "pointers", parts[0], AR_KINDS_INTEGER) &&
                ar_check_sparse_part(&call, "columns", parts[1], AR_KINDS_INTEGER) &&
                ar_check_sparse_part(&call, "values", parts[2], AR_KINDS_ANY) &&
                ar_check_together(&call, "the pointers and the values", parts[0]->device,
                                  parts[2]->device) &&
                ar_check_together(&call, "the columns and the values", parts[1]->device,
                                  parts[2]->device) &&
                check_lengths(&call, parts[0], parts[1], parts[2], &shape);
    return ar_finish(&call, fits ? from_parts(&call, parts, shape.dims) : NULL);
}

ar_node *ar_lookup_sparse_as(ar_call *call, ar_array a, ar_role role)
{
    ar_node *node = ar_lookup_as(call, a, role);
    if (node && node->op != AR_NODE_SPARSE)
        return ar_raise(call, AR_ERR_TYPE, "needs a sparse matrix, not a dense array of shape %s",
                        AR_SHAPE_OF(node));
    return node;
}

ar_csr_parts ar_csr_parts_of(ar_array a)
{
    ar_call call = ar_begin(__func__);
    ar_node *sparse = ar_lookup_sparse(&call, a);
    ar_node *nodes[3] = {NULL};
    if (sparse) {
        nodes[0] = ar_sparse_pointers(sparse);
        nodes[1] = ar_sparse_columns(sparse);
        nodes[2] = ar_sparse_values(sparse);
    }
    ar_csr_parts parts;
    ar_finish_all(&call, 3, nodes, (ar_array *[]){&parts.pointers, &parts.columns, &parts.values});
    return parts;
}

bool ar_is_sparse(ar_array a)
{
    ar_call call = ar_begin(__func__);
    const ar_node *node = ar_lookup(&call, a);
    bool sparse = node && node->op == AR_NODE_SPARSE;
    ar_finish_status(&call);
    return sparse;
}

int64_t ar_nnz(ar_array a)
{
    ar_call call = ar_begin(__func__);
    const ar_node *sparse = ar_lookup_sparse(&call, a);
    int64_t entries = sparse ? ar_sparse_values(sparse)->size : AR_NO_SIZE;
    ar_finish_status(&call);
    return entries;
}
