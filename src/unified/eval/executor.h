/* Runs a device's flattened graph. */
#ifndef AR_UNIFIED_EVAL_EXECUTOR_H
#define AR_UNIFIED_EVAL_EXECUTOR_H

#include "unified/eval/executable.h"

/* Needs the device's lock, and not the graph's. It compiles and allocates everything before it
 * overwrites anything. On success the caller attaches the buffers of the plan's results. */
ar_status ar_execute(ar_device *device, ar_executable **ran, ar_error *error);
/* Submits one launch by itself, so that the trace shows it. If `watched`, as debug.h does. */
ar_status ar_run_step(ar_device *device, const ar_step *step, const ar_launch *launch, bool watched,
                      ar_error *error);

#endif
