/* What comes before the function of a CPU kernel. */
#ifndef AR_JIT_EMIT_CPU_PRELUDE_H
#define AR_JIT_EMIT_CPU_PRELUDE_H

#include "jit/emit/cpu/writer.h"

/* The types, the users' functions, and each op that the kernel uses, for scalars and vectors. */
void ar_cpu_print_prelude(const ar_cpu_writer *writer);

#endif
