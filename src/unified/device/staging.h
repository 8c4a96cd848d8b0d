/* Copies between the host and a device, which are done with the host's memory on return.
 *
 * A GPU reaches only pinned memory, so its driver passes any other through a buffer of its own, at
 * the speed of one thread's memcpy. Large copies are instead cut into pieces, which several threads
 * pass through pinned buffers. Those threads end with the copy. Call these with the device entered.
 */
#ifndef AR_UNIFIED_DEVICE_STAGING_H
#define AR_UNIFIED_DEVICE_STAGING_H

#include "unified/device/device.h"

ar_status ar_copy_to_device(ar_device *device, ar_memory to, const void *from, size_t bytes,
                            ar_error *error);
ar_status ar_copy_to_host(ar_device *device, void *to, ar_memory from, size_t bytes,
                          ar_error *error);

/* Frees the pinned buffers, which are otherwise kept for the next copy. */
void ar_trim_staging(ar_device *device);

#endif
