/* AR_TRACE: a timeline in the Trace Event format. Any thread may write to it, with any lock. */
#ifndef AR_UNIFIED_DEVICE_TRACE_H
#define AR_UNIFIED_DEVICE_TRACE_H

#include "base/util.h"
#include "unified/device/device.h"

extern atomic_bool ar_trace_is_on;

static inline bool ar_tracing(void)
{
    return atomic_load_explicit(&ar_trace_is_on, memory_order_relaxed);
}

/* Opens the file, if one is asked for, the first time. */
ar_status ar_start_trace(ar_error *error);
/* In the child of a fork, which must not write to its parent's file. */
void ar_abandon_trace(void);

/* Labels the device's own track. */
void ar_trace_device(const ar_device *device);
/* Times are ar_now()'s. The span lies on the device's track or on the calling thread's. */
void ar_trace_span(const ar_device *device, bool on_device, const char *category, const char *name,
                   double start, double end);

/* A span of the calling thread's time. */
static inline double ar_begin_span(void)
{
    return ar_tracing() ? ar_now() : 0;
}

static inline void ar_end_span(const ar_device *device, double start, const char *category,
                               const char *name)
{
    if (ar_tracing())
        ar_trace_span(device, false, category, name, start, ar_now());
}

#endif
