/* Calls about whole devices: waiting, trimming, counting, and explaining a plan. */
#include "jit/emit/plan/explain.h"
#include "jit/ir/plan.h"
#include "unified/call/call.h"
#include "unified/device/debug.h"
#include "unified/device/loans.h"
#include "unified/device/staging.h"
#include "unified/device/timeline.h"
#include "unified/graph/handle.h"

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

static ar_status plan_for(ar_node *node, ar_plan *plan, ar_error *error)
{
    ar_device *device = node->device;
    ar_lock_graph();
    ar_status status = ar_flatten(&device->flat, &node, 1, true) ? AR_OK : AR_FAIL_MEMORY(error);
    ar_unlock_graph();
    if (status == AR_OK && device->flat.graph.count)
        status = ar_plan_flat(&device->flat, &device->target, ar_policy_in_force(0), plan, error);
    ar_lock_graph();
    ar_unflatten(&device->flat);
    ar_unlock_graph();
    return status;
}

static ar_status explain(ar_node *node, ar_explain_format format, char **text, ar_error *error)
{
    ar_plan plan = {0};
    ar_status status = AR_OK;
    if (node->device) {
        status = ar_enter_device(node->device, error);
        if (status == AR_OK)
            status = plan_for(node, &plan, error);
        status = ar_leave_device(node->device, status, error);
    }
    if (status == AR_OK) {
        *text = format == AR_EXPLAIN_TEXT ? ar_plan_text(&plan)
                : format == AR_EXPLAIN_GRAPHVIZ
                    ? ar_plan_graphviz(&plan)
                    : ar_plan_source(&plan, node->device ? &node->device->target : NULL);
        status = *text ? AR_OK : AR_FAIL_MEMORY(error);
    }
    ar_free_plan(&plan);
    return status;
}

char *ar_explain(ar_array a, ar_explain_format format)
{
    char *text = NULL;
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_lookup(&call, a);
    if ((unsigned)format > AR_EXPLAIN_SOURCE)
        ar_raise(&call, AR_ERR_ARGUMENT, "%d is not an ar_explain_format", (int)format);
    if (ar_make_bundle(&call, node, NULL, NULL)) {
        ar_error error;
        ar_unlock_graph();
        ar_status status = explain(node, format, &text, &error);
        ar_lock_graph();
        if (status != AR_OK)
            ar_raise_error(&call, &error);
    }
    ar_finish_status(&call);
    return text;
}
