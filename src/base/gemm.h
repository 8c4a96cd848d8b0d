/* What the core and the backends both work out from an ar_gemm. */
#ifndef AR_BASE_GEMM_H
#define AR_BASE_GEMM_H

#include "base/dtype.h"

#include <arrayrt/backend.h>

#include <string.h>

/* The value of a real scalar of a float type, from its 8 bytes among a launch's arguments. */
static inline double ar_scale_at(ar_dtype dtype, const void *argument)
{
    union {
        float narrow;
        double wide;
    } scale;
    memcpy(&scale, argument, sizeof scale);
    return dtype == AR_F64 ? scale.wide : scale.narrow;
}

static inline double ar_gemm_alpha(const ar_gemm *gemm, const ar_launch *launch)
{
    return gemm->alpha * (gemm->scaled_alpha ? ar_scale_at(gemm->dtype, launch->arguments) : 1);
}

static inline double ar_gemm_beta(const ar_gemm *gemm, const ar_launch *launch)
{
    const uint64_t *scales = launch->arguments;
    return gemm->beta *
           (gemm->scaled_beta ? ar_scale_at(gemm->dtype, scales + gemm->scaled_alpha) : 1);
}

static inline ar_memory ar_gemm_result(const ar_gemm *gemm, const ar_launch *launch)
{
    return launch->buffers[gemm->beta ? 3 : 2];
}

/* Where an element of one of an operand's matrices lies. */
static inline int64_t ar_gemm_position(const ar_gemm_operand *operand, int64_t matrix, int64_t row,
                                       int64_t column)
{
    return operand->offset + matrix * operand->stride +
           (operand->transposed ? column * operand->pitch + row : row * operand->pitch + column);
}

/* Against one matrix, a stack's evenly spaced rows taken together are a matrix too. Makes them one,
 * and says whether it did. */
static inline bool ar_fold_stack(ar_gemm *gemm)
{
    if (gemm->batch == 1 || gemm->b.stride || gemm->a.transposed ||
        gemm->a.stride != gemm->m * gemm->a.pitch || gemm->c.stride != gemm->m * gemm->c.pitch)
        return false;
    gemm->m *= gemm->batch;
    gemm->batch = 1;
    gemm->a.stride = gemm->c.stride = 0;
    return true;
}

/* The largest power of two, up to 16, of which every stored row's first byte is a multiple. */
static inline uint32_t ar_gemm_alignment(const ar_gemm_operand *operand, ar_dtype dtype)
{
    int64_t starts = (operand->offset | operand->pitch | operand->stride) * ar_dtypes[dtype].size;
    return 1U << __builtin_ctzll((uint64_t)starts | 16);
}

#endif
