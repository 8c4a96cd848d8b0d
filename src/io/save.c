/* ar_save. All that can be refused from the type and the shape is, before anything is computed. */
#include "io/common/numbers.h"
#include "io/market/market.h"
#include "io/npy/npy.h"
#include "ops/core/build.h"
#include "ops/core/options.h"
#include "ops/sparse/sparse.h"

#include <string.h>

static bool check_options(ar_call *call, const ar_save_options *options)
{
    const char *wrong = (unsigned)options->file_type > AR_FILE_MATRIX_MARKET ? "file_type"
                        : (unsigned)options->format > AR_MARKET_COORDINATE   ? "format"
                        : (unsigned)options->field > AR_MARKET_PATTERN       ? "field"
                        : (unsigned)options->symmetry > AR_MARKET_HERMITIAN  ? "symmetry"
                                                                             : NULL;
    return !wrong || ar_raise(call, AR_ERR_ARGUMENT, "the option %s has no known value", wrong);
}

static ar_file_type type_of_path(ar_call *call, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (extension && ar_is_word(extension, ".npy"))
        return AR_FILE_NPY;
    if (extension && (ar_is_word(extension, ".mtx") || ar_is_word(extension, ".mm")))
        return AR_FILE_MATRIX_MARKET;
    ar_raise(
        call, AR_ERR_ARGUMENT,
        "\"%.3000s\" does not end in .npy, .mtx or .mm; rename it, or set the option file_type",
        path);
    return AR_FILE_BY_EXTENSION;
}

static bool check_npy(ar_call *call, const ar_node *node, const ar_save_options *options)
{
    if (options->format || options->field || options->symmetry)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "the options format, field and symmetry are for Matrix Market, not .npy");
    if (node->op == AR_NODE_SPARSE)
        return ar_raise(call, AR_ERR_TYPE,
                        ".npy cannot hold a sparse matrix; save it as .mtx, or convert it with "
                        "ar_to_dense");
    if (!ar_npy_letter(node->dtype))
        return ar_raise(call, AR_ERR_TYPE, ".npy has no code for %s; cast it to f32 with ar_astype",
                        AR_TYPE_OF(node));
    return true;
}

static ar_market_field field_of(ar_dtype dtype)
{
    return ar_dtype_is(dtype, AR_KIND_COMPLEX) ? AR_MARKET_COMPLEX
           : ar_dtype_is(dtype, AR_KIND_FLOAT) ? AR_MARKET_REAL
           : dtype == AR_U64                   ? AR_MARKET_UNSIGNED
                                               : AR_MARKET_INTEGER;
}

static bool choose_header(ar_call *call, const ar_node *node, const ar_save_options *options,
                          ar_market_header *header)
{
    if (node->rank != 2)
        return ar_raise(call, AR_ERR_SHAPE,
                        "Matrix Market holds matrices, not shape %s; give it two axes with "
                        "ar_reshape, or save it as .npy",
                        AR_SHAPE_OF(node));
    bool pattern = options->field == AR_MARKET_PATTERN;
    ar_market_format own =
        node->op == AR_NODE_SPARSE || pattern ? AR_MARKET_COORDINATE : AR_MARKET_ARRAY;
    *header = (ar_market_header){.format = options->format ? options->format : own,
                                 .field = options->field ? options->field : field_of(node->dtype),
                                 .symmetry = options->symmetry,
                                 .dims = {node->dims[0], node->dims[1]}};
    /* The format keeps the word "hermitian" for complex matrices. */
    if (header->symmetry == AR_MARKET_HERMITIAN && header->field != AR_MARKET_COMPLEX)
        header->symmetry = AR_MARKET_SYMMETRIC;
    if (pattern && header->format == AR_MARKET_ARRAY)
        return ar_raise(call, AR_ERR_ARGUMENT, "the pattern field needs the coordinate format");
    if ((pattern || header->field == AR_MARKET_UNSIGNED) &&
        header->symmetry == AR_MARKET_SKEW_SYMMETRIC)
        return ar_raise(call, AR_ERR_ARGUMENT, "the %s field cannot be skew-symmetric",
                        ar_market_fields[header->field]);
    if (header->symmetry != AR_MARKET_GENERAL && header->dims[0] != header->dims[1])
        return ar_raise(call, AR_ERR_SHAPE, "a %s matrix must be square, not shape %s",
                        ar_market_symmetries[options->symmetry], AR_SHAPE_OF(node));
    return true;
}

static bool download(ar_call *call, ar_node *node, ar_host_array *array)
{
    array->dtype = node->dtype;
    array->shape = ar_make_shape(node->rank, node->dims);
    if (node->op == AR_NODE_SPARSE) {
        ar_make_bundle(call, node, NULL, NULL);
        array->pointers = ar_download_indices(call, ar_sparse_pointers(node));
        array->columns = ar_download_indices(call, ar_sparse_columns(node));
        node = ar_sparse_values(node);
    }
    array->values = ar_download_copy(call, node);
    return !call->error;
}

static ar_status write_array(ar_host_array *array, const ar_market_header *header, const char *path,
                             ar_error *error)
{
    if (array->pointers)
        AR_TRY(ar_host_order_rows(array, NULL, error));
    return header ? ar_market_write(array, header, path, error) : ar_npy_write(array, path, error);
}

static void save(ar_call *call, ar_node *node, const char *path, const ar_save_options *options)
{
    ar_file_type type = options->file_type ? options->file_type : type_of_path(call, path);
    ar_market_header header;
    if (!type || !(type == AR_FILE_NPY ? check_npy(call, node, options)
                                       : choose_header(call, node, options, &header)))
        return;
    ar_host_array array = {0};
    ar_error error;
    bool downloaded = download(call, node, &array);
    ar_unlock_graph();
    bool failed = downloaded &&
                  write_array(&array, type == AR_FILE_NPY ? NULL : &header, path, &error) != AR_OK;
    ar_host_free(&array);
    ar_lock_graph();
    if (failed)
        ar_raise_error(call, &error);
}

ar_status ar_save(ar_array a, const char *path, const ar_save_options *options)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_strengthen(&call, ar_lookup(&call, a));
    ar_save_options chosen = {0};
    if (!path)
        ar_raise(&call, AR_ERR_ARGUMENT, "the path is null");
    else if (node && ar_read_options(&call, &chosen, sizeof chosen, options) &&
             check_options(&call, &chosen))
        save(&call, node, path, &chosen);
    return ar_finish_status(&call);
}
