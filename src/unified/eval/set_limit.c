/* The public functions that set and read the cap on a device's pool. */
#include "unified/eval/executable.h"

/* Plans were made for the old size. */
static void change_limit(ar_device *device, uint64_t bytes)
{
    ar_lock_graph();
    ar_apply_limit(device, bytes);
    ar_unlock_graph();
    device->pool.container = 0;
    ar_forget_plans(device);
    ar_pool_make_room(&device->pool, 0);
}

static ar_status set_limit(const char *backend, int id, uint64_t bytes, ar_error *error)
{
    ar_device *device;
    AR_TRY(ar_open_named_device(backend, id, &device, error));
    ar_status status = ar_enter_device(device, error);
    if (status == AR_OK && bytes != device->pool.limit)
        change_limit(device, bytes);
    return ar_leave_device(device, status, error);
}

ar_status ar_set_memory_limit(const char *backend, int device, uint64_t bytes)
{
    ar_error error;
    return ar_report(__func__, set_limit(backend, device, bytes, &error), &error);
}

static ar_status get_limit(const char *backend, int id, uint64_t *bytes, ar_error *error)
{
    ar_device *device;
    if (!bytes)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "bytes is null");
    AR_TRY(ar_open_named_device(backend, id, &device, error));
    ar_enter_device(device, NULL);
    *bytes = device->pool.limit;
    return ar_leave_device(device, AR_OK, NULL);
}

ar_status ar_get_memory_limit(const char *backend, int device, uint64_t *bytes)
{
    ar_error error;
    return ar_report(__func__, get_limit(backend, device, bytes, &error), &error);
}
