/* The way into this folder: from a draft to a nest that is scheduled for the draft's target. */
#ifndef AR_JIT_SCHEDULE_SCHEDULE_H
#define AR_JIT_SCHEDULE_SCHEDULE_H

#include "jit/schedule/arguments.h"

/* The nest's kernel stays null if nothing needs to be stored. `large_kernels` counts those of the
 * plan so far that do not fit the cache. False if memory ran out. */
bool ar_schedule(ar_draft *draft, int *large_kernels, ar_nest *nest);

/* For a kernel that reads each element of `node` only at the point that is to overwrite it. Gives
 * whether its schedule allows that too, and if so readies the schedule for it. */
bool ar_allow_overwrite(ar_nest *nest, int node);

#endif
