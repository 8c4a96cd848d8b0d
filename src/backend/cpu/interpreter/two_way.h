/* The partial results of a task of a two-way kernel. */
#ifndef AR_BACKEND_CPU_INTERPRETER_TWO_WAY_H
#define AR_BACKEND_CPU_INTERPRETER_TWO_WAY_H

#include "backend/cpu/interpreter/interpreter.h"

/* The scratch memory that they take, if a row has that many columns. */
size_t ar_part_bytes(const ar_kernel *kernel, int64_t columns);
/* Starts them in `scratch`, and points the `base` of their accesses there. */
void ar_begin_part(const ar_interpreter *interpreter, int64_t columns, char *scratch, char **base);
/* Copies them to row `part` of their buffers. */
void ar_end_part(const ar_kernel *kernel, int64_t columns, char *const *base,
                 const ar_memory *buffers, int64_t part);

#endif
