/* Users' own code in generated source: what it may use, and how a kernel calls it. */
#ifndef AR_JIT_EMIT_USER_H
#define AR_JIT_EMIT_USER_H

#include "jit/ir/user.h"

const char *ar_user_type_name(ar_dtype dtype);
/* Whether a word is a function or a macro that every dialect gives a user's code. */
bool ar_is_built_in(const char *word, size_t length);
/* A text with what it may use before it, and with that taken back afterwards. The type names of
 * ar_print_types come before. */
void ar_print_user_text(ar_text *out, const ar_target *target, const char *text, bool checked);
/* A value of a user's type, from its parts as a kernel holds them. */
void ar_print_user_value(ar_text *out, ar_dtype dtype, const char *re, const char *im);
/* What a FUNCTION instruction calls for each part of the result. */
ar_label ar_function_entry_name(uint64_t number, int part);
/* The values that a FUNCTION instruction passes on. Gives their number. */
int ar_function_values(const ar_kernel *kernel, const ar_instr *instr,
                       int values[2 * AR_MAX_FUNCTION_OPERANDS]);
void ar_print_function_entry(ar_text *out, const char *name, uint64_t number, ar_dtype result,
                             int count, const ar_dtype *dtypes);

#endif
