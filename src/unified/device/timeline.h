/* Numbered points in a device's stream. Work runs in order, so one number says how far the device
 * has got. Point 0 has always been reached. All but the last of these need the device's lock. */
#ifndef AR_UNIFIED_DEVICE_TIMELINE_H
#define AR_UNIFIED_DEVICE_TIMELINE_H

#include "unified/device/trace.h"

/* The point after the work submitted so far. If none can be placed, it waits for that work. */
ar_status ar_place_point(ar_device *device, uint64_t *point, ar_error *error);
/* Brings `reached` up to date, without waiting. */
ar_status ar_poll_points(ar_device *device, ar_error *error);

/* A point that ends a span on the device's track, or with no name begins one. Only a fault fails.
 */
ar_status ar_place_timer(ar_device *device, const char *name, ar_error *error);

/* These go around one submission, which the trace then shows in the host's time and the device's.
 */
static inline ar_status ar_begin_work(ar_device *device, double *start, ar_error *error)
{
    *start = ar_begin_span();
    return ar_tracing() ? ar_place_timer(device, NULL, error) : AR_OK;
}

static inline ar_status ar_end_work(ar_device *device, double start, const char *category,
                                    const char *name, ar_error *error)
{
    ar_end_span(device, start, category, name);
    return ar_tracing() ? ar_place_timer(device, name, error) : AR_OK;
}

/* Takes the lock, and lets go of it while it waits. */
ar_status ar_await_point(ar_device *device, uint64_t point, ar_error *error);

#endif
