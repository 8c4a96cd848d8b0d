/* fork(). The child gets the core's state with no call in progress. Of the backends that the parent
 * has started, it keeps those that can go on, and is refused the rest: a driver's threads are gone,
 * so a call would hang. */
#include "unified/device/trace.h"

/* A driver that is being started may fork to run a tool, with our locks held by that very thread.
 */
static _Thread_local bool driver_forks;
/* The handlers may be registered several times. Only the outermost act. */
static _Thread_local int nesting;

/* Other devices are not waited for, since their drivers also fork while they compile. */
static void on_surviving(ar_device *first, int (*action)(pthread_mutex_t *))
{
    for (ar_device *device = first; device; device = device->next)
        if (device->backend->after_fork)
            action(&device->lock);
}

static void unlock_from(ar_device *first)
{
    ar_unlock_registry();
    ar_unlock_graph();
    on_surviving(first, pthread_mutex_unlock);
}

/* The registry's lock comes late in the order, so a device may open while the others are taken. */
static void before_fork(void)
{
    if (nesting++)
        return;
    driver_forks = ar_holds_registry();
    if (driver_forks)
        return;
    for (;;) {
        ar_device *first = ar_open_devices();
        on_surviving(first, pthread_mutex_lock);
        ar_lock_graph();
        ar_lock_registry();
        if (first == ar_open_devices())
            break;
        unlock_from(first);
    }
    for (ar_device *device = ar_open_devices(); device; device = device->next)
        pthread_mutex_lock(&device->pool.lock);
}

static void unlock_all(void)
{
    for (ar_device *device = ar_open_devices(); device; device = device->next)
        pthread_mutex_unlock(&device->pool.lock);
    unlock_from(ar_open_devices());
}

static void in_parent(void)
{
    if (!--nesting && !driver_forks)
        unlock_all();
}

static void disown(ar_plugin *plugin)
{
    plugin->backend = NULL;
    plugin->device_count = 0;
    ar_error_format(&plugin->reason, AR_ERR_BACKEND,
                    "this process was made by fork() after its parent had started %s, whose "
                    "driver cannot be used in a child; use the cpu backend here, or fork before "
                    "the first use, or exec a new program",
                    plugin->name);
}

static void in_child(void)
{
    if (--nesting || driver_forks)
        return;
    ar_abandon_trace();
    ar_plugin *plugin;
    for (int i = 0; (plugin = ar_plugin_at(i)); i++)
        if (plugin->backend && plugin->backend->after_fork)
            plugin->backend->after_fork();
        else if (plugin->backend)
            disown(plugin);
    for (ar_device *device = ar_open_devices(); device; device = device->next)
        if (!device->plugin->backend) {
            pthread_mutex_init(&device->lock, NULL);
            ar_refuse_plugin(device->plugin, &device->loss);
            device->lost = device->loss_announced = true;
        }
    unlock_all();
}

__attribute__((constructor)) void ar_watch_for_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}
