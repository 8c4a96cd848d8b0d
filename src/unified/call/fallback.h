/* Work on a GPU's arrays that only the host can do. */
#ifndef AR_UNIFIED_CALL_FALLBACK_H
#define AR_UNIFIED_CALL_FALLBACK_H

#include "unified/call/call.h"

/* Both let go of the lock, as the functions of transfer.c do. */

/* Counts a host fallback of `device`, if that is a GPU. */
void ar_count_fallback(ar_device *device);
/* The cpu backend's device, or null on failure. It counts the fallback. */
ar_device *ar_fall_back(ar_call *call, ar_device *device);

#endif
