/* The cap on a device's pool that it starts with: AR_MEMORY_LIMIT, or what its container allows. */
#include "base/container.h"
#include "unified/device/device.h"

#include <stdlib.h>
#include <string.h>

/* What a container's limit leaves for the program, its libraries and the compilers. */
#define REST_SHARE 8
#define REST_BYTES ((uint64_t)64 << 20)

static bool parse_bytes(const char *text, uint64_t *bytes)
{
    static const char units[] = "KkMmGg";
    const char *next = text;
    for (*bytes = 0; *next >= '0' && *next <= '9'; next++)
        if (__builtin_mul_overflow(*bytes, 10, bytes) ||
            __builtin_add_overflow(*bytes, *next - '0', bytes))
            return false;
    if (next == text || !*next)
        return !*next;
    const char *unit = strchr(units, *next);
    return unit && !next[1] &&
           !__builtin_mul_overflow(*bytes, (uint64_t)1024 << 10 * ((unit - units) / 2), bytes);
}

ar_status ar_default_limit(uint64_t *bytes, ar_error *error)
{
    const char *text = getenv("AR_MEMORY_LIMIT");
    if (parse_bytes(text ? text : "", bytes))
        return AR_OK;
    return AR_FAIL(error, AR_ERR_ARGUMENT,
                   "AR_MEMORY_LIMIT=%.100s is not a whole number of bytes below 2^64, with or "
                   "without K, M or G, such as 512M",
                   text);
}

void ar_apply_limit(ar_device *device, uint64_t bytes)
{
    device->pool.limit = bytes;
    device->target.memory_bytes = bytes && bytes < device->real_bytes ? bytes : device->real_bytes;
}

/* A container kills the process that passes its limit. So the cap leaves the rest of the process a
 * share of that limit and a fixed amount, but no more than half. */
void ar_start_limit(ar_device *device, uint64_t given)
{
    const char *text = getenv("AR_MEMORY_LIMIT");
    uint64_t container = device->target.host_memory && !(text && *text) ? ar_container_bytes() : 0;
    uint64_t rest = container / REST_SHARE + REST_BYTES;
    device->real_bytes = device->target.memory_bytes;
    device->pool.container = container;
    ar_apply_limit(device,
                   container ? container - (rest < container / 2 ? rest : container / 2) : given);
}
