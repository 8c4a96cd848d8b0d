#include "base/container.h"

#include "base/util.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOUNT "/sys/fs/cgroup"
/* Version 1 has a number near 2^63 for no limit. */
#define UNLIMITED ((int64_t)1 << 62)

typedef int64_t (*limit_reader)(const char *folder);

/* The number at a place in a file's first line. 0 if it is not there, or is a word such as "max".
 */
static int64_t read_number(const char *folder, const char *name, int place)
{
    char path[PATH_MAX], line[256], *next = line;
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    int64_t number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= place; i++)
            number = strtoll(next, &next, 10);
    fclose(file);
    return number > 0 && number < UNLIMITED ? number : 0;
}

static int64_t lesser(int64_t a, int64_t b)
{
    return a && b ? ar_min64(a, b) : a + b;
}

static int64_t bytes_in(const char *folder)
{
    return lesser(read_number(folder, "memory.max", 0),
                  read_number(folder, "memory.limit_in_bytes", 0));
}

static int64_t share(int64_t quota, int64_t period)
{
    return period ? ar_ceil_div(quota, period) : 0;
}

static int64_t processors_in(const char *folder)
{
    return lesser(share(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1)),
                  share(read_number(folder, "cpu.cfs_quota_us", 0),
                        read_number(folder, "cpu.cfs_period_us", 0)));
}

/* In a container the mount may be the group itself, and then the folders below it are missing. */
static int64_t least_above(const char *hierarchy, const char *group, limit_reader read)
{
    char folder[PATH_MAX];
    int root = snprintf(folder, sizeof folder, MOUNT "/%s", hierarchy);
    snprintf(folder + root, sizeof folder - (size_t)root, "%s", group);
    int64_t least = read(folder);
    for (char *slash; (slash = strrchr(folder + root, '/'));) {
        *slash = '\0';
        least = lesser(least, read(folder));
    }
    return least;
}

static bool is_among(const char *controller, char *list)
{
    for (const char *name; (name = strsep(&list, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

/* A line is "number:controllers:group", with no controllers in version 2. */
static int64_t least_limit(const char *controller, limit_reader read)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return 0;
    int64_t least = 0;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            least = lesser(least, least_above("", group, read));
        else if (group && is_among(controller, controllers))
            least = lesser(least, least_above(controller, group, read));
    }
    fclose(file);
    return least;
}

uint64_t ar_container_bytes(void)
{
    return (uint64_t)least_limit("memory", bytes_in);
}

int64_t ar_container_processors(void)
{
    return least_limit("cpu", processors_in);
}

/* The resident pages, less those of files. */
uint64_t ar_resident_bytes(void)
{
    int64_t pages = read_number("/proc/self", "statm", 1) - read_number("/proc/self", "statm", 2);
    return (uint64_t)ar_max64(pages, 0) * (uint64_t)sysconf(_SC_PAGESIZE);
}
