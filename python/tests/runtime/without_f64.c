/* The backend "narrow": the CPU's, but it says that it has no f64, as many OpenCL devices do. */
#include <arrayrt/backend.h>
#include <dlfcn.h>

static const ar_backend *cpu;
/* The header declares this symbol as a constant. */
__attribute__((visibility("default"))) ar_backend narrow __asm__("ar_backend_plugin");

static ar_status device_info(int device, ar_device_info *info, ar_error *error)
{
    ar_status status = cpu->device_info(device, info, error);
    info->has_f64 = false;
    return status;
}

static ar_status open_device(int device, ar_counters *counters, ar_context **context,
                             ar_target *target, ar_error *error)
{
    ar_status status = cpu->open(device, counters, context, target, error);
    target->has_f64 = false;
    return status;
}

__attribute__((constructor)) static void wrap_cpu(void)
{
    cpu = dlsym(dlopen(CPU_PLUGIN, RTLD_NOW), "ar_backend_plugin");
    narrow = *cpu;
    narrow.device_info = device_info;
    narrow.open = open_device;
}
