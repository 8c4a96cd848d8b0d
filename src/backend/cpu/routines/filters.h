/* The routines of filters. The headers below have their contracts. */
#ifndef AR_BACKEND_CPU_ROUTINES_FILTERS_H
#define AR_BACKEND_CPU_ROUTINES_FILTERS_H

#include "base/error.h"
#include "base/sliding_rank.h"
#include "jit/templates/filters/recurrence.h"
#include "jit/templates/filters/sample.h"
#include "jit/templates/filters/window.h"

ar_status ar_cpu_window(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error);
ar_status ar_cpu_sliding_rank(ar_context *context, const void *problem, ar_program **program,
                              ar_error *error);
ar_status ar_cpu_recurrence(ar_context *context, const void *problem, ar_program **program,
                            ar_error *error);
ar_status ar_cpu_sample(ar_context *context, const void *problem, ar_program **program,
                        ar_error *error);

#endif
