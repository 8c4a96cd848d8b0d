/* What the source emitters share: type names, constants, and the scalar ops as functions. */
#ifndef AR_JIT_EMIT_EMIT_H
#define AR_JIT_EMIT_EMIT_H

#include "base/text.h"
#include "jit/ir/plan.h"

#define AR_QUOTE(...) #__VA_ARGS__
#define AR_EXPAND_AND_QUOTE(...) AR_QUOTE(__VA_ARGS__)

void ar_emit_gpu_source(ar_text *out, const ar_kernel *kernel, const ar_target *target);
void ar_emit_cpu_source(ar_text *out, const ar_kernel *kernel, const ar_target *target);

/* The source's name for what a part of an element is stored as: i8 to u64, f32 or f64. */
const char *ar_type_name(ar_dtype dtype);
void ar_print_typedefs(ar_text *out, bool with_f64);

typedef struct {
    uint8_t op, type, result;
} ar_function_use;

/* Lists each scalar op and cast that the kernel uses once, and gives their number. */
int ar_list_functions(const ar_kernel *kernel, ar_function_use uses[AR_MAX_INSTRS]);

/* Defines a function for each of them. On the CPU, those of the maths library are left out. The
 * dialect defines INLINE, as_f32 and as_f64 first. */
void ar_print_functions(ar_text *out, const ar_kernel *kernel, const ar_target *target);
/* Prints the statements of an op between floats and their bits, or gives false for any other op.
 * `prefix` goes before the names of types. */
bool ar_print_recoding(ar_text *out, ar_op op, ar_dtype type, const char *prefix);

/* The name of such a function. For a cast, `type` is the operand's. */
ar_label ar_function_name(ar_op op, ar_dtype type, ar_dtype result);
ar_label ar_constant_text(ar_dtype type, uint64_t bits);
/* A literal, or "p<number>". */
ar_label ar_ref_text(ar_ref ref);
/* Adds " + <coordinate> * <step>", or less where the step is 0 or 1. */
void ar_print_term(ar_text *out, const char *coordinate, ar_ref step);

/* emit_philox.c. Defines `block` and philox(), if the kernel uses them. */
void ar_print_philox(ar_text *out, const ar_kernel *kernel, const ar_target *target);

#endif
