/* Moves the numbers of a scheduled nest out of the kernel and into its arguments, so that one
 * compiled kernel serves many sizes. Parameters are numbered in the order that they are added. */
#ifndef AR_JIT_SCHEDULE_ARGUMENTS_H
#define AR_JIT_SCHEDULE_ARGUMENTS_H

#include "jit/schedule/nest.h"

ar_ref ar_add_param(ar_nest *nest, int64_t value);
/* Sets the kernel's references to extents, steps and offsets. `on_inner_axis`, unless it is null,
 * is called for each axis but the first of its level, and may add parameters of its own. */
void ar_add_nest_params(ar_nest *nest, void (*on_inner_axis)(ar_nest *nest, int axis));

/* Moves the kernel into a step, with its arguments. The step's buffers are the nodes that it reads
 * and writes; those that follow them are left for the caller. False if memory ran out. */
bool ar_fill_step(const ar_nest *nest, const ar_draft *draft, ar_step *step);
void ar_set_param(ar_step *step, ar_ref ref, int64_t value);

#endif
