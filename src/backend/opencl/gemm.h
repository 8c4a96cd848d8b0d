/* What gemm.c asks of CLBlast before it multiplies. */
#ifndef AR_BACKEND_OPENCL_GEMM_H
#define AR_BACKEND_OPENCL_GEMM_H

#include "backend/opencl/context.h"

#include <clblast_c.h>

/* One product of row-major matrices. */
typedef struct {
    ar_dtype dtype;
    CLBlastTranspose transpose_a, transpose_b;
    size_t m, n, k, a_pitch, b_pitch;
} ar_product;

ar_status ar_clblast_check(CLBlastStatusCode result, ar_error *error);

/* The bytes of the padded copies that a product needs, with its matrices at `offset`. A small one
 * needs none. In a large one, a matrix whose offset is not 0 is always copied. */
ar_status ar_clblast_room(ar_context *context, const ar_product *p, size_t offset, size_t *bytes,
                          ar_error *error);

/* Replaces CLBlast's tuning for the device and type, in the whole process, if that would give wrong
 * products. Tells whether what is then in force is still wrong for a stack of large ones. */
ar_status ar_clblast_vet_tuning(ar_context *context, ar_dtype dtype, bool *stacks_fail,
                                ar_error *error);

#endif
