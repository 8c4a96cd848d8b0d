/* The lowest layer of the emitters: how types, constants and parameters are spelled in any dialect.
 *
 * Above it come philox.h, functions.h, dialect.h and user.h. Then cpu/ and gpu/ each print a
 * whole kernel, and plan/ picks between them. No file calls one of a later layer. */
#ifndef AR_JIT_EMIT_EMIT_H
#define AR_JIT_EMIT_EMIT_H

#include "base/text.h"
#include "jit/ir/plan.h"

/* The source's name for what a part of an element is stored as: i8 to u64, f32 or f64. */
const char *ar_type_name(ar_dtype dtype);
void ar_print_typedefs(ar_text *out, bool with_f64);

ar_label ar_constant_text(ar_dtype type, uint64_t bits);
/* A literal, or "p<number>". */
ar_label ar_ref_text(ar_ref ref);
/* Adds " + <coordinate> * <step>", or less where the step is 0 or 1. */
void ar_print_term(ar_text *out, const char *coordinate, ar_ref step);

/* Begins a line that is built in pieces, as ar_text_line would. */
void ar_print_indent(ar_text *out);

#endif
