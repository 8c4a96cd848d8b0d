/* The one way to a device's context, and the latch that closes it after a fault. */
#include "unified/device/loans.h"
#include "unified/device/log.h"
#include "unified/device/timeline.h"

#include <arrayrt/embed.h>
#include <string.h>

static _Atomic(ar_work_hook) work_hook;

ar_work_hook ar_set_work_hook(ar_work_hook hook)
{
    return atomic_exchange(&work_hook, hook);
}

ar_status ar_check_device(const ar_device *device, ar_error *error)
{
    if (!ar_device_is_lost(device))
        return AR_OK;
    ar_error_format(error, device->loss.status, "%s", device->loss.message);
    return error->status;
}

ar_status ar_enter_device(ar_device *device, ar_error *error)
{
    ar_work_hook hook = work_hook;
    if (hook)
        hook();
    pthread_mutex_lock(&device->lock);
    return error ? ar_check_device(device, error) : AR_OK;
}

/* One plan fills at most half of the list, since a fault often comes from the plan before. */
void ar_remember_launches(ar_device *device, const ar_step *steps, int count)
{
    for (int i = count > AR_RECENT / 2 ? count - AR_RECENT / 2 : 0; i < count; i++)
        device->recent[device->recent_count++ % AR_RECENT] = steps[i].name;
}

static const char *recent_name(const ar_device *device, uint64_t age)
{
    return device->recent[(device->recent_count - 1 - age) % AR_RECENT].text;
}

static void list_recent(const ar_device *device, ar_error *error)
{
    for (uint64_t age = 0; age < device->recent_count && age < AR_RECENT; age++) {
        uint64_t first = 0;
        while (strcmp(recent_name(device, first), recent_name(device, age)) != 0)
            first++;
        if (first == age)
            ar_error_append(error, "%s%s", age ? "; " : ". Recent launches, newest first: ",
                            recent_name(device, age));
    }
}

static void latch(ar_device *device, const ar_error *cause)
{
    ar_error_format(&device->loss, AR_ERR_FAULT,
                    "device %s:%d has faulted, and this process can no longer use it: %.1500s. A "
                    "kernel's fault shows in some later call; AR_DEBUG=1 finds the kernel",
                    device->plugin->name, device->id, cause->message);
    list_recent(device, &device->loss);
    device->lost = true;
    ar_note("%s", device->loss.message);
}

ar_status ar_leave_device(ar_device *device, ar_status status, ar_error *error)
{
    if (status == AR_ERR_FAULT) {
        if (!ar_device_is_lost(device))
            latch(device, error);
        status = ar_check_device(device, error);
    }
    pthread_mutex_unlock(&device->lock);
    return status;
}

ar_status ar_use_device(ar_device *device, ar_device_work work, void *job, ar_error *error)
{
    ar_status status = ar_enter_device(device, error);
    if (status == AR_OK)
        status = work(device, job, error);
    /* The work stands whatever the poll says: the next call reports a fault. */
    if (status == AR_OK && device->timeline.first && ar_poll_points(device, error) == AR_ERR_FAULT)
        latch(device, error);
    if (device->loans_to_return)
        ar_loans_are_due = true;
    return ar_leave_device(device, status, error);
}
