/* Runs a list of commands (jit/ir/command.h) on the caller's thread. */
#ifndef AR_BACKEND_CPU_INTERPRETER_COMMANDS_H
#define AR_BACKEND_CPU_INTERPRETER_COMMANDS_H

#include "backend/cpu/common/cpu.h"
#include "jit/ir/command.h"

ar_status ar_cpu_commands(ar_context *context, const void *problem, ar_program **program,
                          ar_error *error);

#endif
