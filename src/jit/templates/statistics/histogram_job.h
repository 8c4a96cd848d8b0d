/* What a histogram's kernel and routine take after the call's scalars. Portable (see
 * common/portable.h). */
#ifndef AR_JIT_TEMPLATES_STATISTICS_HISTOGRAM_JOB_H
#define AR_JIT_TEMPLATES_STATISTICS_HISTOGRAM_JOB_H

#include "jit/templates/common/integer_format.h"

typedef struct {
    int64_t length, bins, copies;
    ar_integer_format format; /* of integer values */
    /* The template sets this: how many counts each bin has in a GPU's shared memory. It is a power
     * of two, or 0 if the bins do not fit there. */
    int64_t replicas;
} ar_histogram_job;

#endif
