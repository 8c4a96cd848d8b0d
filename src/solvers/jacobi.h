/* What the Jacobi preconditioner multiplies by. It is inline, for libarrayrt_mpi too. */
#ifndef AR_SOLVERS_JACOBI_H
#define AR_SOLVERS_JACOBI_H

#include <arrayrt.h>

/* The reciprocals. That of a complex number would square it, so it is first made of size 1. */
static inline ar_array ar_jacobi_factors(ar_array diagonal)
{
    if (!ar_isdtype(ar_dtype_of(diagonal), AR_DTYPES_COMPLEX_FLOATING))
        return ar_reciprocal(diagonal);
    return ar_mul(ar_conj(ar_sign(diagonal)), ar_reciprocal(ar_abs(diagonal)));
}

#endif
