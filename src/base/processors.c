#include "base/processors.h"

#include "base/container.h"
#include "base/util.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t usable_processors(void)
{
    cpu_set_t allowed;
    int64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : sysconf(_SC_NPROCESSORS_ONLN);
    int64_t quota = ar_container_processors();
    return quota ? ar_min64(quota, count) : count;
}

int ar_usable_threads(int most)
{
    const char *text = getenv("AR_NUM_THREADS");
    long count = text ? strtol(text, NULL, 10) : 0;
    return (int)ar_clamp64(count < 1 ? usable_processors() : count, 1, most);
}
