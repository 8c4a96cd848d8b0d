/* What the processor is and can do. */
#include "backend/cpu/common/cpu.h"
#include "backend/cpu/common/threads.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>

static bool has_f16c(void)
{
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && c & bit_F16C;
}
#endif

const ar_primitives *ar_cpu_primitives(void)
{
#if defined(__x86_64__)
    const char *wanted = getenv("AR_CPU_VECTORS");
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && has_f16c() &&
        !(wanted && strcmp(wanted, "baseline") == 0))
        return ar_primitives_avx2();
#endif
    return ar_primitives_baseline();
}

/* The rest of the first line of a /proc file that begins with `key`, after its colon. */
static bool read_field(const char *path, const char *key, char *value, size_t capacity)
{
    FILE *file = fopen(path, "re");
    char line[512];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file)) {
        char *colon = strchr(line, ':');
        if (!colon || strncmp(line, key, strlen(key)) != 0)
            continue;
        line[strcspn(line, "\n")] = '\0';
        ar_copy_string(value, capacity, colon + 1 + strspn(colon + 1, " \t"));
        found = value[0];
    }
    if (file)
        fclose(file);
    return found;
}

static const char *instruction_set(void)
{
#if defined(__x86_64__)
    return ar_cpu_primitives()->vector_bytes == 32 ? "AVX2" : "SSE2";
#elif defined(__aarch64__)
    return "NEON";
#else
    return "generic";
#endif
}

static size_t size_or(int name, size_t fallback)
{
    long bytes = sysconf(name);
    return bytes > 0 ? (size_t)bytes : fallback;
}

/* A system may report the caches of all its dies, of which a core uses one. */
size_t ar_cpu_cache_bytes(void)
{
    size_t most = (size_t)32 << 20, bytes = size_or(_SC_LEVEL3_CACHE_SIZE, most / 4);
    return bytes < most ? bytes : most;
}

ar_vendor ar_cpu_vendor(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_is("intel"))
        return AR_VENDOR_INTEL;
#endif
    return AR_VENDOR_OTHER;
}

void ar_cpu_describe_device(ar_device_info *info)
{
    struct utsname system;
    char available[64];
    if (!read_field("/proc/cpuinfo", "model name", info->name, sizeof info->name))
        snprintf(info->name, sizeof info->name, "%s processor",
                 uname(&system) == 0 ? system.machine : "unnamed");
    ar_copy_string(info->compute_capability, sizeof info->compute_capability, instruction_set());
    info->memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    if (read_field("/proc/meminfo", "MemAvailable", available, sizeof available))
        info->free_memory_bytes = 1024 * strtoll(available, NULL, 10);
    info->compute_units = ar_thread_count();
    info->shared_memory_bytes = size_or(_SC_LEVEL1_DCACHE_SIZE, 32768);
    info->has_f64 = true;
}

/* The names follow the vector function ABI: instruction set, lanes, and a v for each operand. */
void ar_cpu_load_math(ar_context *context)
{
    memcpy(context->math, context->primitives->scalar_math, sizeof context->math);
#if defined(__x86_64__)
    void *library = dlopen("libmvec.so.1", RTLD_LAZY | RTLD_LOCAL);
    int bytes = context->primitives->vector_bytes;
    for (int entry = 0; library && entry < AR_MATH_ENTRIES; entry++) {
        const ar_op_row *op = &ar_ops[entry / 2];
        /* libmvec's log10(1e7) is below 7, which spoils a count of digits or decades. Compiled
         * kernels inline our own exp, and must agree with the table. */
        if (!context->math[entry] || entry / 2 == AR_OP_LOG10 || entry / 2 == AR_OP_EXP)
            continue;
        ar_label name =
            ar_label_of("_ZGV%cN%d%s_%s%s", bytes == 32 ? 'd' : 'b', bytes / (entry % 2 ? 8 : 4),
                        op->arity == 2 ? "vv" : "v", op->name, entry % 2 ? "" : "f");
        void *routine = dlsym(library, name.text);
        if (routine)
            memcpy(&context->math[entry], &routine, sizeof routine);
    }
#endif
}
