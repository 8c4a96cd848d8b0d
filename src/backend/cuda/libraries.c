/* Finding NVIDIA's libraries. They are never closed. */
#include "backend/cuda/driver.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *open_in_toolkit(const char *root, const char *soname)
{
    static const char *const folders[] = {"lib64", "lib"};
    char path[PATH_MAX];
    void *library = NULL;
    for (int i = 0; i < 2 && !library && root && *root == '/'; i++)
        if (snprintf(path, sizeof path, "%s/%s/%s", root, folders[i], soname) < (int)sizeof path)
            library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library;
}

ar_status ar_cuda_open_library(const char *const *sonames, void **library, ar_error *error)
{
    const char *roots[] = {secure_getenv("CUDA_HOME"), secure_getenv("CUDA_PATH"),
                           "/usr/local/cuda"};
    ar_error_format(error, AR_ERR_BACKEND,
                    "cannot load %s from the loader's path, CUDA_HOME or /usr/local/cuda",
                    sonames[0]);
    for (; *sonames; sonames++) {
        *library = dlopen(*sonames, RTLD_NOW | RTLD_LOCAL);
        if (!*library)
            ar_error_append(error, "; %s", dlerror());
        for (int i = 0; i < 3 && !*library; i++)
            *library = open_in_toolkit(roots[i], *sonames);
        if (*library)
            return AR_OK;
    }
    return AR_ERR_BACKEND;
}

ar_status ar_bind_symbols(void *library, const char *const *names, void *table, ar_error *error)
{
    for (char *next = table; *names; names++, next += sizeof(void *)) {
        void *symbol = dlsym(library, *names);
        if (!symbol)
            return AR_FAIL(error, AR_ERR_BACKEND, "a CUDA library is too old: %s", dlerror());
        memcpy(next, &symbol, sizeof symbol);
    }
    return AR_OK;
}
