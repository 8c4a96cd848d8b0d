/* A call's struct of options. */
#ifndef AR_OPS_CORE_OPTIONS_H
#define AR_OPS_CORE_OPTIONS_H

#include "unified/call/call.h"

/* ar_copy_options (base/options.h), but it fails the call. */
bool ar_read_options(ar_call *call, void *own, size_t own_bytes, const void *given);

#endif
