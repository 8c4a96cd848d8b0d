/* CLBlast has two kernels for large products, and its tables choose one for each device. The one
 * that they call GEMMK=1 is wrong in some uses. Its C API does not tell which was chosen, but the
 * room that it asks for does. */
#include "backend/opencl/gemm.h"

#include "base/dtype.h"
#include "base/util.h"

/* A multiple of every tile, and above every size at which the kernels for large products begin. */
#define ALIGNED 6144

/* Before 1.6.3, GEMMK=1 launches the wrong groups unless its tiles are square. */
#if CLBLAST_VERSION_MAJOR * 10000 + CLBLAST_VERSION_MINOR * 100 + CLBLAST_VERSION_PATCH < 10603
#define NEEDS_SQUARE_TILES true
#else
#define NEEDS_SQUARE_TILES false
#endif

/* CLBlast passes on OpenCL's codes, and has its own below them. */
ar_status ar_clblast_check(CLBlastStatusCode result, ar_error *error)
{
    if (result <= CLBlastNotImplemented)
        return AR_FAIL(error, AR_ERR_RUNTIME, "CLBlast's GEMM failed with status %d", (int)result);
    return ar_opencl_check(result, "CLBlast's GEMM", error);
}

ar_status ar_clblast_room(ar_context *context, const ar_product *p, size_t offset, size_t *bytes,
                          ar_error *error)
{
    __typeof__(CLBlastSGemmTempBufferSize) *query =
        p->dtype == AR_F32   ? CLBlastSGemmTempBufferSize
        : p->dtype == AR_F64 ? CLBlastDGemmTempBufferSize
        : p->dtype == AR_C64 ? CLBlastCGemmTempBufferSize
                             : CLBlastZGemmTempBufferSize;
    return ar_clblast_check(query(CLBlastLayoutRowMajor, p->transpose_a, p->transpose_b, p->m, p->n,
                                  p->k, offset, p->a_pitch, offset, p->b_pitch, offset, p->n,
                                  &context->queue, bytes),
                            error);
}

static ar_status room_for(ar_context *context, ar_dtype dtype, size_t m, size_t n, size_t *bytes,
                          ar_error *error)
{
    ar_product p = {dtype, CLBlastTransposeNo, CLBlastTransposeNo, m, n, ALIGNED, ALIGNED, n};
    return ar_clblast_room(context, &p, 0, bytes, error);
}

/* The other kernel, in groups of 64 threads and at most 16 KiB of local memory. */
static ar_status choose_plain_kernel(const ar_context *context, ar_dtype dtype, ar_error *error)
{
    size_t tile = dtype == AR_F32 ? 64 : 32, width = 16 / (size_t)ar_dtypes[dtype].size;
    const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                           "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
    const size_t values[] = {0, 1, 16, 2, 8, 8, tile, 8, 8, tile, 1, 1, 0, 0, width, width};
    CLBlastPrecision precision = dtype == AR_F32   ? CLBlastPrecisionSingle
                                 : dtype == AR_F64 ? CLBlastPrecisionDouble
                                 : dtype == AR_C64 ? CLBlastPrecisionComplexSingle
                                                   : CLBlastPrecisionComplexDouble;
    context->host->log("opencl: CLBlast's tuning for %s gives wrong products, and is replaced",
                       ar_dtypes[dtype].name);
    return ar_clblast_check(CLBlastOverrideParameters(context->device, "Xgemm", precision,
                                                      AR_COUNT(names), names, values),
                            error);
}

/* GEMMK=1 alone takes row-major matrices as they are, with no room for copies. One more row pads
 * as much as one more column only if the tiles are square. */
ar_status ar_clblast_vet_tuning(ar_context *context, ar_dtype dtype, bool *stacks_fail,
                                ar_error *error)
{
    size_t aligned, taller, wider;
    AR_TRY(room_for(context, dtype, ALIGNED, ALIGNED, &aligned, error));
    *stacks_fail = aligned == 0;
    if (aligned || !NEEDS_SQUARE_TILES)
        return AR_OK;
    AR_TRY(room_for(context, dtype, ALIGNED + 1, ALIGNED, &taller, error));
    AR_TRY(room_for(context, dtype, ALIGNED, ALIGNED + 1, &wider, error));
    *stacks_fail = taller == wider;
    return taller == wider ? AR_OK : choose_plain_kernel(context, dtype, error);
}
