/* A CUDA library that only some ops need. It is opened at their first use, and only they fail
 * without it. */
#ifndef AR_BACKEND_CUDA_OPTIONAL_H
#define AR_BACKEND_CUDA_OPTIONAL_H

#include "backend/cuda/driver.h"

typedef struct {
    const char *purpose;        /* opens the message if it cannot be loaded */
    const char *const *sonames; /* CUDA 13's, CUDA 12's, and null */
    const char *const *names;   /* this and `table` are as for ar_bind_symbols */
    void *table;
    bool loaded;
} ar_cuda_library;

/* Fills in the library's table, unless that is done. Any thread may call it. */
ar_status ar_cuda_require(ar_cuda_library *library, ar_error *error);

#endif
