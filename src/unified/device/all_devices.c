/* The public functions that act on every open device: waiting for them, and trimming their memory.
 */
#include "unified/device/loans.h"
#include "unified/device/staging.h"
#include "unified/device/timeline.h"

#include <arrayrt/device.h>
#include <arrayrt/eval.h>

/* A lost device fails such a call once, and after that only while it is the one in force: a program
 * that has moved on to another must be able to wait for that one. */
static ar_status on_every_device(const char *function, ar_status (*action)(ar_device *, ar_error *))
{
    ar_status first = AR_OK;
    ar_return_loans(); /* so that each has its point before the wait */
    for (ar_device *device = ar_open_devices(); device; device = device->next) {
        ar_error error;
        ar_status status = ar_enter_device(device, &error);
        if (status == AR_OK)
            status = action(device, &error);
        else if (device->loss_announced && device != ar_chosen_device())
            status = AR_OK;
        device->loss_announced |= status == AR_ERR_FAULT && first == AR_OK;
        status = ar_leave_device(device, status, &error);
        if (first == AR_OK)
            first = ar_report(function, status, &error);
    }
    ar_return_loans();
    return first;
}

static ar_status sync_device(ar_device *device, ar_error *error)
{
    AR_TRY(device->backend->sync(device->context, error));
    return ar_poll_points(device, error);
}

ar_status ar_sync(void)
{
    return on_every_device(__func__, sync_device);
}

static ar_status trim_device(ar_device *device, ar_error *error)
{
    (void)error;
    ar_pool_trim(&device->pool, 0);
    ar_trim_staging(device);
    return AR_OK;
}

ar_status ar_trim_memory(void)
{
    return on_every_device(__func__, trim_device);
}
