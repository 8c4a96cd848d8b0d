/* Keeping a device's stream in order with those of outside code. */
#ifndef AR_UNIFIED_DEVICE_STREAM_H
#define AR_UNIFIED_DEVICE_STREAM_H

#include "unified/device/device.h"

#include <arrayrt/embed.h>

/* An event is its device's number, above this many bits for a point of its timeline. */
#define AR_POINT_BITS 48

/* Fails if the backend has no hooks for embedding. */
ar_status ar_check_embedding(const ar_device *device, ar_error *error);

typedef struct {
    void *stream;
    bool ours_first;
} ar_ordering;

/* An ar_device_work whose job is an ar_ordering: it makes one stream wait for the other. */
ar_status ar_order_streams(ar_device *device, void *job, ar_error *error);

typedef struct {
    ar_device_work work;
    void *job;
} ar_ordered_work;

/* An ar_device_work whose job is an ar_ordered_work. It does that after what the default stream
 * holds, and before what that stream is given later. */
ar_status ar_work_in_order(ar_device *device, void *job, ar_error *error);

/* Needs the device's lock. */
ar_status ar_place_event(ar_device *device, ar_event *event, ar_error *error);

#endif
