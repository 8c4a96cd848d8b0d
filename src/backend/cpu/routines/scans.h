/* The routines of scans, selection and histograms. jit/templates/ has their contracts. */
#ifndef AR_BACKEND_CPU_ROUTINES_SCANS_H
#define AR_BACKEND_CPU_ROUTINES_SCANS_H

#include "base/error.h"
#include "jit/templates/index/compact.h"
#include "jit/templates/scan/scan.h"
#include "jit/templates/statistics/histogram.h"

ar_status ar_cpu_scan(ar_context *context, const void *problem, ar_program **program,
                      ar_error *error);
ar_status ar_cpu_count_true(ar_context *context, const void *problem, ar_program **program,
                            ar_error *error);
ar_status ar_cpu_compact(ar_context *context, const void *problem, ar_program **program,
                         ar_error *error);
ar_status ar_cpu_histogram(ar_context *context, const void *problem, ar_program **program,
                           ar_error *error);

#endif
