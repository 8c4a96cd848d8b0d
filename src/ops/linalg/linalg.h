/* The product that other functions build on. */
#ifndef AR_OPS_LINALG_LINALG_H
#define AR_OPS_LINALG_LINALG_H

#include "unified/call/call.h"

/* ar_matmul, with all of its checks. */
ar_node *ar_matrix_product(ar_call *call, ar_node *a, ar_node *b);
/* If a stack of matrices is a view of the whole of a node with each matrix transposed, that node,
 * which may have any shape. Otherwise null. */
ar_node *ar_transposed_source(ar_node *stack);

#endif
