/* Cuts a launch into tasks and runs them on the pool, through either tier. */
#ifndef AR_BACKEND_CPU_TASKS_H
#define AR_BACKEND_CPU_TASKS_H

#include "backend/cpu/cpu.h"
#include "backend/cpu/interpreter.h"

typedef void (*ar_native_kernel)(const ar_task *task);

/* `native` is null to interpret. */
ar_status ar_run_tasks(const ar_context *context, const ar_interpreter *interpreter,
                       ar_native_kernel native, const ar_launch *launch, ar_error *error);

#endif
