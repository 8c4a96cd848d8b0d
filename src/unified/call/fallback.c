/* Finding the host's device for a GPU, and counting how often that happens. */
#include "unified/call/fallback.h"

void ar_count_fallback(ar_device *device)
{
    ar_error ignored;
    ar_unlock_graph();
    ar_enter_device(device, &ignored);
    device->stats.host_fallbacks += !device->target.is_host;
    ar_leave_device(device, AR_OK, NULL);
    ar_lock_graph();
}

ar_device *ar_fall_back(ar_call *call, ar_device *device)
{
    ar_error error;
    ar_device *host = NULL;
    ar_unlock_graph();
    ar_status status = ar_open_device("cpu", 0, &host, &error);
    ar_lock_graph();
    if (status == AR_OK) {
        ar_count_fallback(device);
        return host;
    }
    ar_raise(call, status, "backend %s leaves this to the host: %s", device->plugin->name,
             error.message);
    return NULL;
}
