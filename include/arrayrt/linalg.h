/* Products. */
#ifndef ARRAYRT_LINALG_H
#define ARRAYRT_LINALG_H

#include <arrayrt/types.h>

/* sum(conj(a) * b) of two vectors of one length. */
AR_API ar_array ar_dot(ar_array a, ar_array b);

/* The product of matrices or vectors (rank 1 or 2), as NumPy's a @ b. `a` may be sparse. Two float
 * matrices go to cuBLAS, CLBlast or OpenBLAS; every other product fuses with its neighbours. */
AR_API ar_array ar_matmul(ar_array a, ar_array b);

/* The main diagonal of a dense or sparse matrix. */
AR_API ar_array ar_diagonal(ar_array a);

#endif
