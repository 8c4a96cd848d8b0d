/* Scans, and scans and reductions over runs of equal keys. */
#include "ops/reduce/scan.h"

#include "jit/templates/scan/scan.h"
#include "ops/core/invoke.h"
#include "ops/core/views.h"

#include <string.h>

/* The type of the template's results. */
static ar_dtype working_dtype(ar_dtype dtype)
{
    if (ar_dtype_is(dtype, AR_KINDS_INEXACT))
        return ar_dtype_widened(dtype);
    return ar_dtypes[dtype].size >= 4 ? dtype : AR_I32;
}

/* Whether casting the results comes to the same as casting the input: sums and products wrap. */
static bool reads_as_stored(ar_op combine, ar_dtype from, ar_dtype to)
{
    return (combine == AR_OP_ADD || combine == AR_OP_MUL) && ar_dtype_is(to, AR_KINDS_INTEGER) &&
           !ar_dtype_is(from, AR_KINDS_INEXACT);
}

static uint64_t initial_integer(ar_op combine, ar_dtype dtype)
{
    if (combine == AR_OP_MIN)
        return ar_dtype_highest(dtype);
    return combine == AR_OP_MAX ? (uint64_t)ar_dtype_lowest(dtype) : combine == AR_OP_MUL;
}

static ar_scan_problem describe(ar_op combine, const ar_node *node, int axis, ar_dtype dtype)
{
    ar_dtype working = working_dtype(dtype);
    ar_scan_problem problem = {
        .kind = {combine == AR_OP_MAX ? AR_OP_MIN : combine, working},
        .job = {.outer = ar_shape_size(axis, node->dims),
                .length = node->dims[axis],
                .inner = ar_shape_size(node->rank - axis - 1, node->dims + axis + 1),
                .flip = combine == AR_OP_MAX ? UINT64_MAX : 0}};
    if (ar_dtype_is(working, AR_KINDS_INTEGER)) {
        problem.kind.type = ar_dtypes[working].size == 4 ? AR_U32 : AR_U64;
        problem.job.format = ar_integer_format_of(node->dtype);
        problem.job.flip ^= ar_integer_format_of(working).sign;
        problem.job.initial = initial_integer(combine, dtype);
    }
    return problem;
}

/* `heads` may be null. */
static ar_node *scan(ar_call *call, ar_op combine, ar_node *node, ar_node *heads, int axis,
                     ar_dtype dtype, bool exclusive)
{
    if (call->error || !node)
        return NULL;
    if (dtype == AR_BOOL && combine == AR_OP_ADD)
        combine = AR_OP_MAX;
    if (!reads_as_stored(combine, node->dtype, dtype))
        node = ar_widened(call, ar_cast(call, node, dtype), dtype);
    if (!node)
        return NULL;
    ar_scan_problem problem = describe(combine, node, axis, dtype);
    problem.job.exclusive = exclusive;
    problem.job.keyed = heads != NULL;
    ar_output output = {.dtype = working_dtype(dtype), .rank = node->rank, .dims = node->dims};
    ar_node *result;
    ar_invoke(call, node->device,
              &(ar_invocation){.how = &ar_scan_template,
                               .problem = &problem,
                               .problem_bytes = sizeof problem,
                               .inputs = (ar_node *[]){node, heads},
                               .input_count = heads ? 2 : 1,
                               .outputs = &output,
                               .output_count = 1},
              &result);
    ar_derive_scan(call, combine, (ar_node *[]){node, heads}, axis, exclusive, result);
    return ar_cast(call, result, dtype);
}

ar_node *ar_scanned(ar_call *call, ar_op combine, ar_node *node, int axis, ar_dtype dtype,
                    bool exclusive)
{
    return scan(call, combine, node, NULL, axis, dtype, exclusive);
}

ar_node *ar_scanned_runs(ar_call *call, ar_op combine, ar_node *node, ar_node *heads, int axis,
                         ar_dtype dtype, bool exclusive)
{
    heads = node ? ar_broadcast(call, heads, node->rank, node->dims) : NULL;
    return scan(call, combine, node, heads, axis, dtype, exclusive);
}

/* An array to scan, with what has been worked out from the arguments. */
typedef struct {
    ar_node *node; /* null if the call has failed */
    int axis;
    ar_op combine;
    ar_dtype dtype;
} request;

static ar_node *at_least_a_vector(ar_call *call, ar_node *node)
{
    return node && node->rank == 0 ? ar_reshaped(call, node, 1, (int64_t[]){1}) : node;
}

static request check_request(ar_call *call, ar_node *given, int axis, ar_scan_op op)
{
    static const ar_op combines[] = {[AR_SCAN_SUM] = AR_OP_ADD,
                                     [AR_SCAN_PROD] = AR_OP_MUL,
                                     [AR_SCAN_MIN] = AR_OP_MIN,
                                     [AR_SCAN_MAX] = AR_OP_MAX};
    ar_node *node = at_least_a_vector(call, given);
    bool extreme = op == AR_SCAN_MIN || op == AR_SCAN_MAX;
    if (node && (unsigned)op > AR_SCAN_MAX)
        node = ar_raise(call, AR_ERR_ARGUMENT, "%d is not an ar_scan_op", (int)op);
    if (!node || !ar_check_kind(call, node, extreme ? AR_KINDS_ORDERED : AR_KINDS_ANY) ||
        (axis = ar_resolve_axis(call, node, axis)) < 0)
        return (request){0};
    ar_dtype dtype = extreme ? node->dtype : ar_dtype_summed(node->dtype);
    return (request){node, axis, combines[op], dtype};
}

/* The node with one more slice along an axis, full of `value`, before it or after. */
static ar_node *with_slice(ar_call *call, ar_node *node, int axis, int64_t value, bool before)
{
    if (!node)
        return NULL;
    int64_t dims[AR_MAX_RANK], corner[AR_MAX_RANK] = {0};
    memcpy(dims, node->dims, node->rank * sizeof *dims);
    dims[axis]++;
    corner[axis] = before;
    return ar_update_slice(
        call, ar_fill_int(call, node->device, value, node->dtype, node->rank, dims), node, corner);
}

static ar_array cumulate(const char *function, ar_scan_op op, ar_array a, int axis, ar_dtype dtype,
                         bool include_initial)
{
    ar_call call = ar_begin(function);
    request asked = check_request(&call, ar_dense(&call, a), axis, op);
    if (!asked.node || (dtype && !ar_check_dtype(&call, dtype)))
        return ar_finish(&call, NULL);
    ar_node *result = ar_scanned(&call, asked.combine, asked.node, asked.axis,
                                 dtype ? dtype : asked.dtype, false);
    if (include_initial)
        result = with_slice(&call, result, asked.axis, op == AR_SCAN_PROD, true);
    return ar_finish(&call, result);
}

ar_array ar_cumulative_sum(ar_array a, int axis, ar_dtype dtype, bool include_initial)
{
    return cumulate(__func__, AR_SCAN_SUM, a, axis, dtype, include_initial);
}

ar_array ar_cumulative_prod(ar_array a, int axis, ar_dtype dtype, bool include_initial)
{
    return cumulate(__func__, AR_SCAN_PROD, a, axis, dtype, include_initial);
}

ar_array ar_scan(ar_array a, int axis, ar_scan_op op, bool exclusive)
{
    ar_call call = ar_begin(__func__);
    request asked = check_request(&call, ar_dense(&call, a), axis, op);
    return ar_finish(
        &call, ar_scanned(&call, asked.combine, asked.node, asked.axis, asked.dtype, exclusive));
}

/* Whether each key differs from the one before it along the axis, or else from the one after. A key
 * that has no such neighbour does. */
static ar_node *run_bounds(ar_call *call, ar_node *keys, int axis, bool heads)
{
    if (!keys || !keys->size)
        return ar_cast(call, keys, AR_BOOL);
    int64_t pairs = keys->dims[axis] - 1;
    ar_node *changes = ar_apply(call, AR_OP_NE, ar_run_along(call, keys, axis, 0, pairs),
                                ar_run_along(call, keys, axis, 1, pairs));
    return with_slice(call, changes, axis, true, heads);
}

/* Keys of the values' rank, which broadcast to them. */
static ar_node *check_keys(ar_call *call, ar_node *keys, const request *asked, bool only_vector)
{
    const ar_node *values = asked->node;
    if (!keys || !values)
        return NULL;
    if (keys->rank == 1 && keys->size == values->dims[asked->axis]) {
        int64_t dims[AR_MAX_RANK];
        for (int axis = 0; axis < values->rank; axis++)
            dims[axis] = axis == asked->axis ? keys->size : 1;
        return ar_reshaped(call, keys, values->rank, dims);
    }
    if (!only_vector && ar_have_one_shape(keys, values))
        return keys;
    return ar_raise(call, AR_ERR_SHAPE,
                    "keys of shape %s are not a vector along axis %d of the values' shape %s%s",
                    AR_SHAPE_OF(keys), asked->axis, AR_SHAPE_OF(values),
                    only_vector ? "" : ", nor of that shape");
}

static ar_node *scan_by_key(ar_call *call, ar_node *keys, const request *asked, bool exclusive)
{
    return ar_scanned_runs(call, asked->combine, asked->node,
                           run_bounds(call, keys, asked->axis, true), asked->axis, asked->dtype,
                           exclusive);
}

ar_array ar_scan_by_key(ar_array keys, ar_array values, int axis, ar_scan_op op, bool exclusive)
{
    ar_call call = ar_begin(__func__);
    ar_node *given = at_least_a_vector(&call, ar_dense(&call, keys));
    request asked = check_request(&call, ar_dense(&call, values), axis, op);
    return ar_finish(
        &call, scan_by_key(&call, check_keys(&call, given, &asked, false), &asked, exclusive));
}

ar_reduce_by_key_result ar_reduce_by_key(ar_array keys, ar_array values, int axis, ar_scan_op op)
{
    ar_call call = ar_begin(__func__);
    ar_node *given = at_least_a_vector(&call, ar_dense(&call, keys));
    request asked = check_request(&call, ar_dense(&call, values), axis, op);
    ar_node *running = scan_by_key(&call, check_keys(&call, given, &asked, true), &asked, false);
    ar_make_bundle(&call, given, NULL, NULL);
    ar_selection tails = ar_count_true(&call, run_bounds(&call, given, 0, false));
    ar_node *kept = ar_selected(&call, given, tails, 0);
    ar_node *totals = ar_selected(&call, running, tails, asked.axis);
    ar_reduce_by_key_result runs;
    ar_finish_all(&call, 2, (ar_node *[]){kept, totals}, (ar_array *[]){&runs.keys, &runs.values});
    return runs;
}
