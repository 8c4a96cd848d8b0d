/* The second tier: kernels built by the system's C compiler and kept in the disk cache. */
#ifndef AR_BACKEND_CPU_NATIVE_COMPILER_H
#define AR_BACKEND_CPU_NATIVE_COMPILER_H

#include "backend/cpu/interpreter/tasks.h"

typedef struct {
    void *library;
    ar_native_kernel function;
} ar_native;

/* Looks for AR_CC, or else cc, gcc or clang. Called once, before the rest. */
void ar_find_compiler(void);
bool ar_have_compiler(void);
/* Its path and version, or why kernels stay interpreted. */
void ar_describe_compiler(char *text, size_t capacity);

/* From the disk cache alone. */
bool ar_load_native(const ar_context *context, const char *source, ar_native *native);
ar_status ar_build_native(const ar_context *context, const char *source, ar_native *native,
                          ar_error *error);
/* From the disk cache, or else built now: for a user's own code, which cannot be interpreted. */
ar_status ar_require_native(const ar_context *context, const char *source, ar_native *native,
                            ar_error *error);
void ar_unload_native(ar_native *native);

#endif
