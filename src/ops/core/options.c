#include "ops/core/options.h"

#include "base/options.h"

bool ar_read_options(ar_call *call, void *own, size_t own_bytes, const void *given)
{
    ar_options_verdict verdict = ar_copy_options(own, own_bytes, given);
    return verdict.status == AR_OK || ar_raise(call, verdict.status, "%s", verdict.reason);
}
