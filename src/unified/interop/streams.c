/* The calls of embed.h that involve no array: streams, events and pinned memory. */
#include "unified/device/loans.h"
#include "unified/device/stream.h"
#include "unified/device/timeline.h"

#include <arrayrt/embed.h>
#include <stdlib.h>

static ar_status finish(const char *function, ar_status status, ar_error *error)
{
    ar_return_loans();
    return ar_report(function, status, error);
}

/* A null `job` is the caller's null pointer for a result. */
static ar_status on_device(const char *function, const char *backend, int id, ar_device_work work,
                           void *job)
{
    ar_error error;
    ar_device *device = NULL;
    ar_status status = job ? ar_open_named_device(backend, id, &device, &error)
                           : AR_FAIL(&error, AR_ERR_ARGUMENT, "the place for the result is null");
    if (status == AR_OK)
        status = ar_check_embedding(device, &error);
    if (status == AR_OK)
        status = ar_use_device(device, work, job, &error);
    return finish(function, status, &error);
}

static ar_status get_stream(ar_device *device, void *stream, ar_error *error)
{
    (void)error;
    device->backend->embedding->handles(device->context, stream, &(void *){NULL});
    return AR_OK;
}

ar_status ar_get_stream(const char *backend, int device, void **stream)
{
    return on_device(__func__, backend, device, get_stream, stream);
}

static ar_status get_context(ar_device *device, void *context, ar_error *error)
{
    (void)error;
    device->backend->embedding->handles(device->context, &(void *){NULL}, context);
    return AR_OK;
}

ar_status ar_get_context(const char *backend, int device, void **context)
{
    return on_device(__func__, backend, device, get_context, context);
}

ar_status ar_order_after(const char *backend, int device, void *stream)
{
    return on_device(__func__, backend, device, ar_order_streams, &(ar_ordering){stream, false});
}

ar_status ar_order_before(const char *backend, int device, void *stream)
{
    return on_device(__func__, backend, device, ar_order_streams, &(ar_ordering){stream, true});
}

static ar_status record_event(ar_device *device, void *event, ar_error *error)
{
    return ar_place_event(device, event, error);
}

ar_status ar_event_record(const char *backend, int device, ar_event *event)
{
    return on_device(__func__, backend, device, record_event, event);
}

static ar_status look_at(ar_event event, bool wait, bool *reached, ar_error *error)
{
    uint64_t point = event.bits & (ar_bit(AR_POINT_BITS) - 1);
    ar_device *device = ar_open_devices();
    while (device && (uint64_t)device->number != event.bits >> AR_POINT_BITS)
        device = device->next;
    if (!reached)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "the place for the result is null");
    *reached = !event.bits;
    if (*reached)
        return AR_OK;
    if (!device || point > device->timeline.placed)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "the event was never given out by arrayrt");
    if (wait)
        return ar_await_point(device, point, error);
    ar_status status = ar_enter_device(device, error);
    if (status == AR_OK)
        status = ar_poll_points(device, error);
    *reached = point <= device->timeline.reached;
    return ar_leave_device(device, status, error);
}

ar_status ar_event_poll(ar_event event, bool *reached)
{
    ar_error error;
    return finish(__func__, look_at(event, false, reached, &error), &error);
}

ar_status ar_event_wait(ar_event event)
{
    ar_error error;
    return finish(__func__, look_at(event, true, &(bool){false}, &error), &error);
}

typedef struct ar_pinned_block {
    ar_pinned pinned;
    ar_device *device;
    struct ar_pinned_block *next;
} ar_pinned_block;

/* Under the graph's lock, newest first. */
static ar_pinned_block *blocks;

typedef struct {
    size_t bytes;
    void **memory;
} pin_job;

static ar_status pin(ar_device *device, void *job, ar_error *error)
{
    const pin_job *wanted = job;
    *wanted->memory = NULL;
    ar_pinned_block *block = malloc(sizeof *block);
    if (!block)
        return AR_FAIL_MEMORY(error);
    ar_status status = device->backend->embedding->allocate_pinned(
        device->context, wanted->bytes ? wanted->bytes : 1, &block->pinned, error);
    if (status != AR_OK) {
        free(block);
        return status;
    }
    *wanted->memory = block->pinned.host;
    block->device = device;
    ar_lock_graph();
    block->next = blocks;
    blocks = block;
    ar_unlock_graph();
    return AR_OK;
}

ar_status ar_allocate_pinned(const char *backend, int device, size_t bytes, void **memory)
{
    return on_device(__func__, backend, device, pin, memory ? &(pin_job){bytes, memory} : NULL);
}

static ar_status unpin(ar_device *device, void *pinned, ar_error *error)
{
    AR_TRY(device->backend->sync(device->context, error));
    device->backend->embedding->release_pinned(device->context, *(ar_pinned *)pinned);
    return AR_OK;
}

static ar_status free_pinned(void *memory, ar_error *error)
{
    ar_lock_graph();
    ar_pinned_block **link = &blocks;
    while (*link && (*link)->pinned.host != memory)
        link = &(*link)->next;
    ar_pinned_block *block = *link;
    if (block)
        *link = block->next;
    ar_unlock_graph();
    if (!block)
        return AR_FAIL(error, AR_ERR_ARGUMENT,
                       "the memory is not from ar_allocate_pinned, or has been freed");
    ar_status status = ar_use_device(block->device, unpin, &block->pinned, error);
    free(block);
    return status;
}

ar_status ar_free_pinned(void *memory)
{
    ar_error error;
    return finish(__func__, memory ? free_pinned(memory, &error) : AR_OK, &error);
}
