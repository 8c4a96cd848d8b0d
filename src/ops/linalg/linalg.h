/* The product that other functions build on. */
#ifndef AR_OPS_LINALG_LINALG_H
#define AR_OPS_LINALG_LINALG_H

#include "unified/call/call.h"

/* ar_matmul, with all of its checks. */
ar_node *ar_matrix_product(ar_call *call, ar_node *a, ar_node *b);

#endif
