/* Small builders for stacks of matrices. */
#include "ops/dense/routine.h"

#include "base/util.h"

ar_node *ar_adjoint(ar_call *call, ar_node *stack)
{
    return ar_apply(call, AR_OP_CONJ, ar_with_last_axes_swapped(call, stack), NULL);
}

ar_node *ar_reduce_last(ar_call *call, ar_op combine, ar_node *node)
{
    return node ? ar_reduce(call, combine, node, ar_bit(node->rank - 1), false) : NULL;
}

ar_node *ar_not_all(ar_call *call, ar_node *truths)
{
    return ar_apply(call, AR_OP_NOT, ar_reduce_last(call, AR_OP_MUL, truths), NULL);
}

ar_node *ar_normalise(ar_call *call, ar_node **stack)
{
    ar_node *scale = *stack ? ar_scale_of(call, *stack, 3 * ar_bit((*stack)->rank - 2)) : NULL;
    *stack = ar_scaled_down(call, *stack, scale);
    return scale ? ar_reshaped(call, scale, scale->rank - 1, scale->dims) : NULL;
}

ar_node *ar_with_upper_scaled(ar_call *call, ar_node *factors, ar_node *scales)
{
    if (call->error)
        return NULL;
    int64_t m = ar_rows_of(factors), n = ar_columns_of(factors);
    ar_node *row = ar_positions(call, factors->device, AR_I32, 0, 2, (int64_t[]){m, 1});
    ar_node *upper =
        ar_apply(call, AR_OP_LE, row, ar_positions(call, factors->device, AR_I32, 0, 1, &n));
    return ar_select(call, upper, ar_scaled_up(call, factors, scales), factors);
}
