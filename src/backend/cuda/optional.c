/* Opening cuBLAS and cuFFT. */
#include "backend/cuda/optional.h"

#include <pthread.h>

static ar_status load(const ar_cuda_library *library, ar_error *error)
{
    int driver = 0;
    void *handle;
    ar_cu.cuDriverGetVersion(&driver);
    /* A driver runs no library from a newer major version. */
    AR_TRY(ar_cuda_open_library(library->sonames + (driver < 13000), &handle, error));
    return ar_bind_symbols(handle, library->names, library->table, error);
}

ar_status ar_cuda_require(ar_cuda_library *library, ar_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    ar_status status = library->loaded ? AR_OK : load(library, error);
    library->loaded = status == AR_OK;
    pthread_mutex_unlock(&lock);
    if (status != AR_OK)
        ar_error_prefix(error, library->purpose);
    return status;
}
