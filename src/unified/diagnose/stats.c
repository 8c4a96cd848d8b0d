/* The public functions that report the counters of devices and their pools. */
#include "unified/graph/handle.h"

static void add_stats(ar_device *device, ar_stats *sum)
{
    ar_enter_device(device, NULL);
    sum->launches += device->stats.launches;
    sum->routine_calls += device->stats.routine_calls;
    sum->kernels += device->stats.kernels;
    sum->compilations += device->compiled.compilations;
    sum->cache_hits += device->stats.cache_hits;
    sum->disk_hits += device->compiled.disk_hits;
    sum->plans += device->stats.plans;
    sum->plan_hits += device->stats.plan_hits;
    sum->replays += device->stats.replays;
    sum->work += device->stats.work;
    sum->host_fallbacks += device->stats.host_fallbacks;
    ar_leave_device(device, AR_OK, NULL);
    pthread_mutex_lock(&device->pool.lock);
    sum->bytes_in_use += device->pool.in_use;
    sum->peak_bytes += device->pool.peak;
    sum->bytes_cached += device->pool.cached;
    pthread_mutex_unlock(&device->pool.lock);
}

/* Of one device of a plugin, or of all if that is null. */
static ar_stats gather_stats(const ar_plugin *plugin, int id)
{
    ar_stats sum = {0};
    for (ar_device *device = ar_open_devices(); device; device = device->next)
        if (!plugin || (device->plugin == plugin && device->id == id))
            add_stats(device, &sum);
    ar_lock_graph();
    sum.live_handles = ar_live_handles();
    ar_unlock_graph();
    return sum;
}

ar_stats ar_get_stats(void)
{
    return gather_stats(NULL, 0);
}

static ar_status device_stats(const char *name, int id, ar_stats *stats, ar_error *error)
{
    ar_plugin *plugin;
    if (!stats)
        return AR_FAIL(error, AR_ERR_ARGUMENT, "stats is null");
    AR_TRY(ar_default_backend_name(&name, error));
    AR_TRY(ar_find_device(name, id, &plugin, error));
    *stats = gather_stats(plugin, id);
    return AR_OK;
}

ar_status ar_get_device_stats(const char *backend, int device, ar_stats *stats)
{
    ar_error error;
    return ar_report(__func__, device_stats(backend, device, stats, &error), &error);
}

void ar_reset_peak(void)
{
    for (ar_device *device = ar_open_devices(); device; device = device->next) {
        pthread_mutex_lock(&device->pool.lock);
        device->pool.peak = device->pool.in_use;
        pthread_mutex_unlock(&device->pool.lock);
    }
}
