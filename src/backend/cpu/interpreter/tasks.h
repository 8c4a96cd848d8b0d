/* Cuts a launch into tasks and runs them on the pool, through either tier. */
#ifndef AR_BACKEND_CPU_INTERPRETER_TASKS_H
#define AR_BACKEND_CPU_INTERPRETER_TASKS_H

#include "backend/cpu/common/cpu.h"
#include "backend/cpu/interpreter/interpreter.h"

typedef void (*ar_native_kernel)(const ar_task *task);

/* Takes the scratch memory that either tier needs for this launch. */
ar_status ar_reserve_tasks(const ar_interpreter *interpreter, const ar_launch *launch,
                           ar_error *error);

/* `native` is null to interpret. */
void ar_run_tasks(const ar_context *context, const ar_interpreter *interpreter,
                  ar_native_kernel native, const ar_launch *launch);

#endif
