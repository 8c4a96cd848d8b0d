/* A CUDA library that only some ops need. It is opened at their first use, and only they fail
 * without it. Two GPUs may need different versions, so each context has a table of its own. */
#ifndef AR_BACKEND_CUDA_COMMON_OPTIONAL_H
#define AR_BACKEND_CUDA_COMMON_OPTIONAL_H

#include "backend/cuda/common/context.h"
#include "backend/cuda/common/libraries.h"

#include <library_types.h>

typedef struct {
    const char *title;   /* "cuFFT" */
    const char *purpose; /* "an FFT" */
    ar_sonames sonames;
    const char *const *names; /* as for ar_bind_symbols */
    /* Functions that older versions lack, or null. They follow the others in the table, and come
     * from the same file or not at all, since one library's handles mean nothing to another. */
    const char *const *newer_names;
    size_t table_bytes;
} ar_cuda_library;

/* Makes the table, unless `*table` has it already. Bytes past its functions are zero. */
ar_status ar_cuda_require(const ar_context *context, const ar_cuda_library *library, void **table,
                          ar_error *error);

/* For a library's failure, with the context current. Libraries have their own words for a device
 * that has faulted, so the driver is asked, and a fault takes the place of `error`. */
ar_status ar_cuda_library_failed(const ar_context *context, ar_error *error);

static inline cudaDataType ar_cuda_type(ar_dtype dtype)
{
    static const cudaDataType types[] = {
        [AR_F16] = CUDA_R_16F, [AR_BF16] = CUDA_R_16BF, [AR_F32] = CUDA_R_32F,
        [AR_F64] = CUDA_R_64F, [AR_C64] = CUDA_C_32F,   [AR_C128] = CUDA_C_64F};
    return types[dtype];
}

#endif
