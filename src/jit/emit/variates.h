/* VARIATE instructions as source. */
#ifndef AR_JIT_EMIT_VARIATES_H
#define AR_JIT_EMIT_VARIATES_H

#include "jit/emit/emit.h"

/* Defines the functions of jit/ir/variates.kernel, in each type that the kernel uses them in. */
void ar_print_variates(ar_text *out, const ar_kernel *kernel, const ar_target *target);
/* The one that an instruction calls. */
ar_label ar_variate_name(const ar_kernel *kernel, const ar_instr *instr);

#endif
