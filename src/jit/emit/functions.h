/* The scalar ops that a kernel uses, as functions in its source. For any dialect. */
#ifndef AR_JIT_EMIT_FUNCTIONS_H
#define AR_JIT_EMIT_FUNCTIONS_H

#include "jit/ir/kernel.h"

#include <arrayrt/backend.h>

typedef struct {
    uint8_t op, type, result;
} ar_function_use;

/* Lists each scalar op and cast that the kernel uses once, and gives their number. */
int ar_list_functions(const ar_kernel *kernel, ar_function_use uses[AR_MAX_INSTRS]);

/* Defines a function for each of them. On the CPU, those of the maths library are left out. The
 * dialect defines INLINE, as_f32 and as_f64 first. */
void ar_print_functions(ar_text *out, const ar_kernel *kernel, const ar_target *target);
/* One of those functions. */
void ar_print_function(ar_text *out, ar_function_use use, const ar_target *target);
/* argmin(x, first, m) and argmax(x, first, m): whether x beats m, given whether it comes first. The
 * first NaN wins, or else the first extreme. */
void ar_print_arg_macros(ar_text *out);
/* Whether ops.def writes the op out for operands of a compute type. */
bool ar_has_body(ar_op op, ar_dtype type);
/* Prints the statements of an op between floats and their bits, or gives false for any other op.
 * `prefix` goes before the names of types. */
bool ar_print_recoding(ar_text *out, ar_op op, ar_dtype type, const char *prefix);

/* The name of such a function. For a cast, `type` is the operand's. */
ar_label ar_function_name(ar_op op, ar_dtype type, ar_dtype result);

#endif
