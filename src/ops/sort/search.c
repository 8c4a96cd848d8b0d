/* Binary search in a sorted array. */
#include "jit/templates/sort/sort.h"
#include "ops/core/bounds.h"
#include "ops/core/invoke.h"
#include "ops/index/gather.h"
#include "ops/sort/sort.h"

ar_node *ar_search(ar_call *call, ar_node *sorted, ar_node *queries, bool right)
{
    sorted = ar_as_keys(call, sorted);
    queries = ar_as_keys(call, queries);
    if (call->error || !ar_check_kind(call, queries, AR_KINDS_ORDERED))
        return NULL;
    ar_search_problem problem = {.order = ar_order_of(queries->dtype, false),
                                 .key_bytes = ar_dtypes[queries->dtype].size,
                                 .length = sorted->size,
                                 .count = queries->size,
                                 .right = right};
    ar_node *places;
    ar_invoke(call, sorted->device,
              &(ar_invocation){.how = &ar_search_template,
                               .problem = &problem,
                               .problem_bytes = sizeof problem,
                               .inputs = (ar_node *[]){sorted, queries},
                               .input_count = 2,
                               .outputs = &(ar_output){AR_I64, queries->rank, queries->dims, 0},
                               .output_count = 1},
              &places);
    return ar_vouch_range(places, 0, sorted->size);
}

bool ar_read_pair_as(ar_call *call, ar_array a, ar_array b, ar_node *pair[2], ar_role first,
                     ar_role second)
{
    pair[0] = ar_operand_as(call, a, first);
    pair[1] = ar_operand_as(call, b, second);
    ar_dtype dtype = call->error ? AR_NO_DTYPE : ar_common_dtype(call, pair, 2);
    if (dtype) {
        ar_device *device = pair[0]->device ? pair[0]->device : pair[1]->device;
        device = device ? device : ar_call_device(call);
        for (int i = 0; i < 2 && !call->error; i++)
            if (pair[i]->op == AR_NODE_WEAK)
                pair[i] = ar_fill(call, device, pair[i], dtype, 0, NULL);
            else if (ar_check_together(call, "the arrays", device, pair[i]->device))
                pair[i] = ar_cast(call, pair[i], dtype);
    }
    if (call->error)
        pair[0] = pair[1] = NULL;
    return !call->error;
}

static ar_node *put_in_order(ar_call *call, ar_node *vector, ar_node *sorter)
{
    if (!sorter)
        return NULL;
    if (sorter->rank != 1 || sorter->size != vector->size)
        return ar_raise(call, AR_ERR_SHAPE, "the sorter has shape %s, but the array has shape %s",
                        AR_SHAPE_OF(sorter), AR_SHAPE_OF(vector));
    bool negative;
    if (!ar_check_indices(call, sorter, vector, 0, &negative))
        return NULL;
    if (negative)
        sorter = ar_apply(call, AR_OP_REM, ar_cast(call, sorter, AR_I64),
                          ar_weak_int(call, vector->size));
    return sorter ? ar_gather(call, vector, sorter, 0) : NULL;
}

ar_array ar_searchsorted(ar_array a, ar_array values, ar_array sorter, ar_side side)
{
    ar_call call = ar_begin(__func__);
    ar_node *pair[2];
    if (!ar_read_pair(&call, a, values, pair))
        return ar_finish(&call, NULL);
    if (pair[0]->rank != 1)
        ar_raise(&call, AR_ERR_SHAPE, "searches a vector, not shape %s", AR_SHAPE_OF(pair[0]));
    if (side != AR_SIDE_LEFT && side != AR_SIDE_RIGHT)
        ar_raise(&call, AR_ERR_ARGUMENT, "%d is not an ar_side", (int)side);
    if (sorter.bits && ar_make_bundle(&call, pair[0], pair[1], NULL))
        pair[0] = put_in_order(&call, pair[0], ar_dense(&call, sorter));
    return ar_finish(&call, ar_search(&call, pair[0], pair[1], side == AR_SIDE_RIGHT));
}
