/* Hands a kernel to the emitter for its target. */
#include "jit/emit/plan/source.h"

#include "jit/emit/cpu/frame.h"
#include "jit/emit/gpu/frame.h"

char *ar_kernel_source(const ar_kernel *kernel, const ar_target *target)
{
    ar_text out = {0};
    if (target->dialect == AR_DIALECT_C)
        ar_emit_cpu_source(&out, kernel, target);
    else
        ar_emit_gpu_source(&out, kernel, target);
    return ar_text_finish(&out);
}
