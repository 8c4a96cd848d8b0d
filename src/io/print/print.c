/* ar_print and ar_array_str. The elements that appear are picked out by one view, so the device
 * computes and sends no others. */
#include "io/print/print.h"

#include "base/util.h"
#include "io/common/source.h"
#include "ops/core/build.h"
#include "ops/core/options.h"
#include "ops/sparse/sparse.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_SHOWN (1 << 24)

static bool resolve_options(ar_call *call, ar_print_options *options, const ar_print_options *given)
{
    if (!ar_read_options(call, options, sizeof *options, given))
        return false;
    if (options->precision < -1 || options->precision > AR_MOST_PRECISION)
        return ar_raise(call, AR_ERR_ARGUMENT, "the precision %d is outside -1 to %d",
                        options->precision, AR_MOST_PRECISION);
    if (options->line_width < 0 || options->edge_items < 0 || options->threshold < -1)
        return ar_raise(call, AR_ERR_ARGUMENT,
                        "line_width and edge_items may not be below 0, nor threshold below -1");
    options->precision = options->precision ? (int)ar_max64(options->precision, 0) : 8;
    options->line_width = options->line_width ? options->line_width : 75;
    options->threshold = options->threshold ? ar_max64(options->threshold, 0) : 1000;
    options->edge_items = options->edge_items ? options->edge_items : 3;
    return true;
}

/* The shape of what appears of an array. */
static bool choose_shown(ar_call *call, const ar_node *node, const ar_print_options *options,
                         ar_shape *shown)
{
    *shown = ar_make_shape(node->rank, node->dims);
    for (int axis = 0; node->size > options->threshold && axis < node->rank; axis++)
        shown->dims[axis] = ar_min64(shown->dims[axis], 2 * (int64_t)options->edge_items);
    int64_t count = ar_shape_size(shown->rank, shown->dims);
    return count <= MOST_SHOWN ||
           ar_raise(call, AR_ERR_ARGUMENT,
                    "showing %" PRId64 " elements of shape %s is past the limit of 2^24; "
                    "lower the threshold or edge_items, or print a slice",
                    count, AR_SHAPE_OF(node));
}

/* A shortened axis becomes two: which end, and where in it. Axes of one element are left out, so
 * there are at most 24. */
static ar_node *edges(ar_call *call, ar_node *node, const ar_shape *shown)
{
    if (ar_shape_size(shown->rank, shown->dims) == node->size)
        return node;
    int64_t own[AR_MAX_RANK], dims[AR_MAX_RANK], strides[AR_MAX_RANK];
    int rank = 0;
    ar_shape_strides(node->rank, node->dims, own);
    for (int axis = 0; axis < node->rank; axis++) {
        int64_t run = shown->dims[axis];
        if (run < node->dims[axis]) {
            run /= 2;
            dims[rank] = 2;
            strides[rank++] = (node->dims[axis] - run) * own[axis];
        }
        if (run > 1) {
            dims[rank] = run;
            strides[rank++] = own[axis];
        }
    }
    return ar_view(call, node, rank, dims, strides, 0);
}

static void add_dense(ar_call *call, ar_text *text, ar_node *node, const ar_print_options *options)
{
    ar_host_array shown = {.dtype = node->dtype};
    if (choose_shown(call, node, options, &shown.shape))
        shown.values = ar_download_copy(call, edges(call, node, &shown.shape));
    if (!shown.values)
        return;
    ar_shape whole = ar_make_shape(node->rank, node->dims);
    ar_unlock_graph();
    ar_lay_out_dense(text, &shown, whole.dims, options);
    ar_host_free(&shown);
    ar_lock_graph();
}

/* The device counts the rows that begin no later than an entry. */
static int64_t row_of(ar_call *call, ar_node *pointers, int64_t entry)
{
    int64_t count = 0;
    ar_node *begun = ar_apply(call, AR_OP_LE, pointers, ar_weak_int(call, entry));
    ar_download(call, ar_reduce(call, AR_OP_ADD, ar_cast(call, begun, AR_I64), 1, false), &count);
    return count - 1;
}

/* The rows of `count` entries from `first` on. Only the pointers among them are downloaded. */
static void find_rows(ar_call *call, ar_node *pointers, int64_t first, int64_t count, int64_t *rows)
{
    int64_t low = row_of(call, pointers, first), stride = 1;
    int64_t span = row_of(call, pointers, first + count - 1) - low + 1;
    if (call->error)
        return;
    int64_t *ends = ar_download_indices(call, ar_view(call, pointers, 1, &span, &stride, low + 1));
    for (int64_t i = 0, row = 0; ends && i < count; i++) {
        while (ends[row] <= first + i)
            row++;
        rows[i] = low + row;
    }
    free(ends);
}

static bool fetch_entries(ar_call *call, ar_node *sparse, const ar_shape *shape,
                          ar_shown_entries *shown)
{
    shown->count = shape->dims[0];
    if (!ar_host_resize(&shown->rows, shown->count, sizeof *shown->rows))
        return ar_raise(call, AR_ERR_MEMORY, "out of host memory");
    int64_t head = shown->count < shown->stored ? shown->count / 2 : shown->count;
    if (head)
        find_rows(call, ar_sparse_pointers(sparse), 0, head, shown->rows);
    if (head < shown->count)
        find_rows(call, ar_sparse_pointers(sparse), shown->stored - head, head, shown->rows + head);
    shown->columns = ar_download_indices(call, edges(call, ar_sparse_columns(sparse), shape));
    shown->values = ar_download_copy(call, edges(call, ar_sparse_values(sparse), shape));
    return !call->error;
}

static void add_sparse(ar_call *call, ar_text *text, ar_node *sparse,
                       const ar_print_options *options)
{
    ar_shown_entries shown = {.dtype = sparse->dtype,
                              .dims = {sparse->dims[0], sparse->dims[1]},
                              .stored = ar_sparse_values(sparse)->size};
    ar_shape shape;
    if (choose_shown(call, ar_sparse_values(sparse), options, &shape) &&
        fetch_entries(call, sparse, &shape, &shown)) {
        ar_unlock_graph();
        ar_lay_out_sparse(text, &shown, options);
        ar_lock_graph();
    }
    free(shown.rows);
    free(shown.columns);
    free(shown.values);
}

static ar_status spell(const char *function, ar_array a, const ar_print_options *given,
                       char **result)
{
    ar_call call = ar_begin(function);
    ar_node *node = ar_strengthen(&call, ar_lookup(&call, a));
    ar_print_options options = {0};
    ar_text text = {0};
    *result = NULL;
    if (ar_make_bundle(&call, node, NULL, NULL) && resolve_options(&call, &options, given))
        (node->op == AR_NODE_SPARSE ? add_sparse : add_dense)(&call, &text, node, &options);
    if (!call.error && !(*result = ar_text_finish(&text)))
        ar_raise(&call, AR_ERR_MEMORY, "out of host memory");
    return ar_finish_status(&call);
}

char *ar_array_str(ar_array a, const ar_print_options *options)
{
    char *text;
    spell(__func__, a, options, &text);
    return text;
}

ar_status ar_print(ar_array a)
{
    char *text;
    AR_TRY(spell(__func__, a, NULL, &text));
    ar_error error;
    ar_status status = puts(text) >= 0 ? AR_OK : ar_refuse_path(&error, "write", "stdout", errno);
    free(text);
    return ar_report(__func__, status, &error);
}
