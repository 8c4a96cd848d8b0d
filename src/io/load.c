/* ar_load. A file is read outside the graph's lock, and only then put on the device. */
#include "io/market.h"
#include "ops/sparse.h"

#include <arrayrt/io.h>
#include <stdlib.h>

static ar_status parse(const char *path, ar_market_file *file, ar_host_matrix *matrix,
                       ar_error *error)
{
    AR_TRY(ar_lines_open(&file->lines, path, error));
    AR_TRY(ar_market_read_header(file));
    AR_TRY(ar_market_read_entries(file));
    return ar_market_assemble(file, matrix);
}

static ar_status read_matrix(const char *path, ar_host_matrix *matrix, ar_error *error)
{
    ar_market_file file = {0};
    ar_status status = parse(path, &file, matrix, error);
    ar_lines_close(&file.lines);
    free(file.places);
    free(file.values);
    if (status == AR_ERR_MEMORY)
        ar_error_prefix(error, path);
    return status;
}

static ar_node *upload(ar_call *call, ar_device *device, const ar_host_matrix *matrix)
{
    if (!matrix->pointers)
        return ar_upload(call, device, matrix->values, matrix->dtype, 2, matrix->dims);
    ar_node *values = ar_upload(call, device, matrix->values, matrix->dtype, 1,
                                &matrix->pointers[matrix->dims[0]]);
    return ar_sparse_from_host(call, matrix->dims, matrix->pointers, matrix->columns, values);
}

ar_array ar_load(const char *path)
{
    ar_call call = ar_begin(__func__);
    if (!path)
        return ar_finish(&call, ar_raise(&call, AR_ERR_ARGUMENT, "the path is null"));
    ar_device *device = ar_call_device(&call);
    if (!device)
        return ar_finish(&call, NULL);
    ar_host_matrix matrix = {0};
    ar_error error;
    ar_unlock_graph();
    ar_status status = read_matrix(path, &matrix, &error);
    ar_lock_graph();
    ar_node *node =
        status == AR_OK ? upload(&call, device, &matrix) : ar_raise_error(&call, &error);
    ar_array result = ar_finish(&call, node);
    free(matrix.pointers);
    free(matrix.columns);
    free(matrix.values);
    return result;
}
