/* Which device is in force, and what can be asked about backends and devices. */
#include "base/text.h"
#include "unified/device/log.h"
#include "unified/device/trace.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(ar_device *) process_default;
static _Thread_local ar_device *thread_device;

static bool is_gpu(const char *name, ar_error *error)
{
    ar_plugin *plugin;
    ar_device_info info = {0};
    if (ar_find_device(name, 0, &plugin, error) != AR_OK)
        return false;
    ar_lock_registry(); /* as for any call on a driver that may come with the graph's lock held */
    ar_status status = plugin->backend->device_info(0, &info, error);
    ar_unlock_registry();
    return status == AR_OK && info.is_gpu;
}

static bool refuses_a_setting(const char *name)
{
    ar_error ignored;
    ar_plugin *plugin;
    return ar_find_plugin(name, &plugin, &ignored) == AR_OK && !plugin->backend &&
           plugin->reason.status == AR_ERR_ARGUMENT;
}

static ar_status open_best(ar_device **device, ar_error *error)
{
    ar_error cuda, opencl, cpu;
    if (ar_open_device("cuda", 0, device, &cuda) == AR_OK ||
        (is_gpu("opencl", &opencl) && ar_open_device("opencl", 0, device, &opencl) == AR_OK) ||
        ar_open_device("cpu", 0, device, &cpu) == AR_OK)
        return AR_OK;
    if (refuses_a_setting("cpu"))
        return AR_FAIL(error, AR_ERR_BACKEND, "%s", cpu.message);
    if (ar_open_device("opencl", 0, device, &opencl) == AR_OK)
        return AR_OK;
    return AR_FAIL(error, AR_ERR_BACKEND, "no backend can be used: %s; %s; %s", cuda.message,
                   opencl.message, cpu.message);
}

static ar_status open_first_default(ar_device **device, ar_error *error)
{
    const char *name = getenv("AR_BACKEND"), *number = getenv("AR_DEVICE");
    bool named = name && *name, numbered = number && *number;
    if (numbered && (strspn(number, "0123456789") != strlen(number) || strlen(number) > 9))
        return AR_FAIL(error, AR_ERR_DEVICE, "AR_DEVICE=%.100s is not a device number", number);
    uint64_t limit; /* a bad setting is no reason to try the next backend */
    AR_TRY(ar_default_limit(&limit, error));
    AR_TRY(ar_start_trace(error));
    if (!named) {
        AR_TRY(open_best(device, error));
        name = (*device)->plugin->name;
    }
    ar_status status =
        ar_open_device(name, numbered ? (int)strtol(number, NULL, 10) : 0, device, error);
    if (status != AR_OK)
        ar_error_prefix(error, status == AR_ERR_DEVICE && numbered ? "AR_DEVICE" : "AR_BACKEND");
    else
        ar_note("%s is the default, %s", (*device)->pool.name.text,
                named ? "as AR_BACKEND says"
                      : "as the first usable of CUDA, an OpenCL GPU and the CPU");
    return status;
}

ar_status ar_current_device(ar_device **device, ar_error *error)
{
    if (!thread_device) {
        ar_device *chosen = process_default, *none = NULL;
        if (!chosen) {
            AR_TRY(open_first_default(&chosen, error));
            atomic_compare_exchange_strong(&process_default, &none, chosen);
        }
        thread_device = none ? none : chosen;
    }
    *device = thread_device;
    return AR_OK;
}

ar_device *ar_chosen_device(void)
{
    return thread_device ? thread_device : process_default;
}

ar_status ar_default_backend_name(const char **name, ar_error *error)
{
    ar_device *device;
    if (!*name) {
        AR_TRY(ar_current_device(&device, error));
        *name = device->plugin->name;
    }
    return AR_OK;
}

ar_status ar_open_named_device(const char *name, int id, ar_device **device, ar_error *error)
{
    AR_TRY(ar_default_backend_name(&name, error));
    return ar_open_device(name, id, device, error);
}

static ar_status bind(const char *name, int id, bool for_process, ar_error *error)
{
    ar_device *device;
    AR_TRY(ar_open_device(name, id, &device, error));
    if (device != thread_device)
        ar_note("%s is selected for the %s", device->pool.name.text,
                for_process ? "process" : "thread");
    thread_device = device;
    if (for_process)
        process_default = thread_device;
    return AR_OK;
}

ar_status ar_set_backend(const char *name)
{
    ar_error error;
    return ar_report(__func__, bind(name, 0, true, &error), &error);
}

ar_status ar_set_device(int device)
{
    ar_error error;
    const char *name = NULL;
    ar_status status = ar_default_backend_name(&name, &error);
    return ar_report(__func__, status == AR_OK ? bind(name, device, true, &error) : status, &error);
}

ar_status ar_set_thread_device(const char *backend, int device)
{
    ar_error error;
    return ar_report(__func__, bind(backend, device, false, &error), &error);
}

static ar_device *in_force(const char *function)
{
    ar_error error;
    ar_device *device = NULL;
    ar_report(function, ar_current_device(&device, &error), &error);
    return device;
}

const char *ar_get_backend(void)
{
    ar_device *device = in_force(__func__);
    return device ? device->plugin->name : "none";
}

int ar_get_device(void)
{
    ar_device *device = in_force(__func__);
    return device ? device->id : -1;
}

int ar_device_count(void)
{
    ar_device *device = in_force(__func__);
    return device ? device->plugin->device_count : 0;
}

static ar_status backend_info(const char *name, ar_backend_info *info, ar_error *error)
{
    ar_plugin *plugin;
    if (!info)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "info is null");
    AR_TRY(ar_default_backend_name(&name, error));
    AR_TRY(ar_find_plugin(name, &plugin, error));
    *info = (ar_backend_info){.available = plugin->backend, .device_count = plugin->device_count};
    ar_copy_string(info->name, sizeof info->name, plugin->name);
    ar_copy_string(info->path, sizeof info->path, plugin->path);
    if (plugin->backend)
        plugin->backend->describe(info);
    else
        ar_copy_string(info->reason, sizeof info->reason, plugin->reason.message);
    return AR_OK;
}

ar_status ar_get_backend_info(const char *backend, ar_backend_info *info)
{
    ar_error error;
    return ar_report(__func__, backend_info(backend, info, &error), &error);
}

static ar_status device_info(const char *name, int id, ar_device_info *info, ar_error *error)
{
    ar_plugin *plugin;
    if (!info)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "info is null");
    AR_TRY(ar_default_backend_name(&name, error));
    AR_TRY(ar_find_device(name, id, &plugin, error));
    const ar_device *device = ar_opened_device(plugin, id);
    if (device)
        AR_TRY(ar_check_device(device, error));
    *info = (ar_device_info){.id = id, .free_memory_bytes = -1};
    return plugin->backend->device_info(id, info, error);
}

ar_status ar_get_device_info(const char *backend, int device, ar_device_info *info)
{
    ar_error error;
    return ar_report(__func__, device_info(backend, device, info, &error), &error);
}
