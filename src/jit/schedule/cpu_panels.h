/* Short rows on the CPU: vectors run across the rows, and each lane goes through one of them. */
#ifndef AR_JIT_SCHEDULE_CPU_PANELS_H
#define AR_JIT_SCHEDULE_CPU_PANELS_H

#include "jit/schedule/nest.h"

/* Whether the kernel is large, and its reduced rows, if it has any, are short. */
bool ar_has_short_rows(const ar_nest *nest);
/* If level 0 ends in axes that are too short for vectors, moves them to its front and gives their
 * number. The kernel must have short rows. */
int ar_fold_short_axes(ar_nest *nest);
/* Gives panels to the accesses that gain by one. Vectors must run along level 0. */
void ar_choose_panels(ar_nest *nest);
/* Once the kernel has its parameters, turns those that shape its folds and panels into literals. */
void ar_specialise_panels(ar_nest *nest);

#endif
