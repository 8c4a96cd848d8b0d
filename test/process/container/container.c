/* The limits of a control group, read from files that the test makes in its scratch folder. */
#include "support/child.h"
#include "support/files.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MEBIBYTE ((uint64_t)1 << 20)

static bool redirects;
static uint64_t expected_limit;
static int expected_threads;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) FILE *fopen(const char *path, const char *mode)
{
    FILE *(*real)(const char *, const char *);
    void *symbol = dlsym(RTLD_NEXT, "fopen");
    memcpy(&real, &symbol, sizeof symbol);
    bool ours = strcmp(path, "/proc/self/cgroup") == 0 || strstr(path, "/sys/fs/cgroup") == path;
    return real(path + (redirects && ours), mode);
}

static void put(const char *path, const char *text)
{
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    write_file(path, text, strlen(text));
}

static void join_groups(const char *groups)
{
    remove_folder("sys");
    put("proc/self/cgroup", groups);
}

static int processors(void)
{
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    return CPU_COUNT(&allowed);
}

static bool has_own_memory(void)
{
    ar_device_info info;
    assert_ok(ar_get_device_info(NULL, ar_get_device(), &info));
    return info.is_gpu;
}

static void check_limits(void)
{
    uint64_t limit;
    ar_device_info info;
    redirects = true;
    assert_ok(ar_get_memory_limit(NULL, ar_get_device(), &limit));
    assert_true(limit == expected_limit || (limit == 0 && has_own_memory()));
    assert_ok(ar_get_device_info("cpu", 0, &info));
    assert_int_equal(info.compute_units, expected_threads);
}

static void assert_limits(uint64_t mebibytes, int threads, const char *memory, const char *count)
{
    expected_limit = mebibytes * MEBIBYTE;
    expected_threads = threads;
    IN_CHILD(check_limits, memory, count);
}

static void assert_defaults(uint64_t mebibytes, int threads)
{
    assert_limits(mebibytes, threads, "AR_MEMORY_LIMIT=", "AR_NUM_THREADS=");
}

static void the_least_limit_of_a_group_and_those_above_it_holds(void **state)
{
    (void)state;
    join_groups("0::/outer/inner\n");
    put("sys/fs/cgroup/outer/inner/memory.max", "max\n");
    put("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
    assert_defaults(0, processors());
    put("sys/fs/cgroup/outer/inner/memory.max", "2147483648\n");
    put("sys/fs/cgroup/outer/inner/cpu.max", "150000 100000\n");
    assert_defaults(2048 - 256 - 64, processors() < 2 ? 1 : 2);
    put("sys/fs/cgroup/outer/memory.max", "1073741824\n");
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_defaults(1024 - 128 - 64, 1);
    assert_limits(3072, 3, "AR_MEMORY_LIMIT=3G", "AR_NUM_THREADS=3");
    assert_limits(0, 1, "AR_MEMORY_LIMIT=0", "AR_NUM_THREADS=");
}

static void version_1_is_read_where_the_mount_is_the_group(void **state)
{
    (void)state;
    join_groups("5:cpuset:/\n4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_defaults(0, processors());
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "104857600\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    assert_defaults(50, 1);
}

static void files_that_make_no_sense_set_no_limit(void **state)
{
    (void)state;
    join_groups("nonsense\n:\n0::/\n");
    put("sys/fs/cgroup/memory.max", "");
    put("sys/fs/cgroup/cpu.max", "100000 0\n");
    assert_defaults(0, processors());
}

static ar_array mebibytes_of_ones(int64_t count)
{
    return ar_ones(AR_F32, AR_SHAPE(count << 18));
}

static void ask_for_too_much(void)
{
    redirects = true;
    if (has_own_memory())
        return;
    ar_array small = mebibytes_of_ones(2);
    assert_ok(ar_eval(small));
    assert_fails(ar_eval(mebibytes_of_ones(500)), AR_ERR_MEMORY, "container's memory limit");
    char *volatile own = malloc(256 * MEBIBYTE);
    assert_non_null(own);
    memset(own, 1, 256 * MEBIBYTE);
    assert_fails(ar_eval(mebibytes_of_ones(300)), AR_ERR_MEMORY, "limit of 536870912",
                 "the process has");
    free(own);
    assert_values(ar_max(small, AR_ALL_AXES), 1);
}

static void too_much_is_an_error_whoever_holds_the_rest(void **state)
{
    (void)state;
    join_groups("0::/\n");
    put("sys/fs/cgroup/memory.max", "536870912\n");
    IN_CHILD(ask_for_too_much, "AR_MEMORY_LIMIT=");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_limit_of_a_group_and_those_above_it_holds),
        cmocka_unit_test(version_1_is_read_where_the_mount_is_the_group),
        cmocka_unit_test(files_that_make_no_sense_set_no_limit),
        cmocka_unit_test(too_much_is_an_error_whoever_holds_the_rest)};
    require_backend_apart();
    return cmocka_run_group_tests(tests, enter_scratch_folder, remove_scratch_folder) != 0;
}
