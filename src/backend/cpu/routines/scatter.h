/* The routine of scatters. jit/ir/scatter.h has its contract. */
#ifndef AR_BACKEND_CPU_ROUTINES_SCATTER_H
#define AR_BACKEND_CPU_ROUTINES_SCATTER_H

#include "base/error.h"
#include "jit/ir/scatter.h"

ar_status ar_cpu_scatter(ar_context *context, const void *problem, ar_program **program,
                         ar_error *error);

#endif
