/* Events and waits between streams, through the backend's hooks for embedding. */
#include "unified/device/stream.h"

#include "unified/device/timeline.h"

ar_status ar_check_embedding(const ar_device *device, ar_error *error)
{
    if (device->backend->embedding)
        return AR_OK;
    return AR_FAIL(error, AR_ERR_UNSUPPORTED, "backend %s shares nothing with outside code",
                   device->plugin->name);
}

ar_status ar_order_streams(ar_device *device, void *job, ar_error *error)
{
    const ar_ordering *wanted = job;
    return device->backend->embedding->order(device->context, wanted->stream, wanted->ours_first,
                                             error);
}

/* A failure may come after some of the work has been submitted. */
ar_status ar_work_in_order(ar_device *device, void *job, ar_error *error)
{
    const ar_ordered_work *inner = job;
    AR_TRY(ar_order_streams(device, &(ar_ordering){NULL, false}, error));
    ar_status status = inner->work(device, inner->job, error);
    if (status == AR_ERR_FAULT)
        return status;
    ar_error later;
    if (ar_order_streams(device, &(ar_ordering){NULL, true}, &later) == AR_OK)
        return status;
    *error = later;
    return later.status;
}

ar_status ar_place_event(ar_device *device, ar_event *event, ar_error *error)
{
    uint64_t point;
    AR_TRY(ar_place_point(device, &point, error));
    event->bits = point ? (uint64_t)device->number << AR_POINT_BITS | point : 0;
    return AR_OK;
}
