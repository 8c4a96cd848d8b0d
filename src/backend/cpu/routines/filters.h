/* The routines of filters. jit/templates/ has their contracts. */
#ifndef AR_BACKEND_CPU_ROUTINES_FILTERS_H
#define AR_BACKEND_CPU_ROUTINES_FILTERS_H

#include "base/error.h"
#include "jit/templates/filters/recurrence.h"
#include "jit/templates/filters/sample.h"
#include "jit/templates/filters/window.h"

ar_status ar_cpu_window(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error);
ar_status ar_cpu_recurrence(ar_context *context, const void *problem, ar_program **program,
                            ar_error *error);
ar_status ar_cpu_sample(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error);

#endif
