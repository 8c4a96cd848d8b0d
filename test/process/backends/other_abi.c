/* A plugin from another version of the library. */
#include <arrayrt/backend.h>

const ar_backend ar_backend_plugin = {.abi = AR_BACKEND_ABI + 1000};
