/* exit() with work queued, and with handlers that release arrays before and after the driver's own.
 */
#include "support/child.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ar_array arrays[2];
static int released;

static void release_one(void)
{
    if (ar_release(arrays[released++]) != AR_OK)
        _exit(3);
}

static void leave_work_queued(void)
{
    assert_int_equal(atexit(release_one), 0);
    arrays[0] = ar_from_host((float[]){2}, AR_F32, AR_SHAPE(1));
    assert_int_equal(atexit(release_one), 0);
    ar_scope_begin();
    for (int round = 0; round < 4; round++) {
        assert_ok(ar_assign(&arrays[1], ar_exp(ar_full(arrays[0], AR_F32, AR_SHAPE(1 << 18)))));
        assert_ok(ar_eval(arrays[1]));
    }
    exit(0);
}

/* Starting a driver takes most of a second, so those get fewer runs unless RUNS asks for more. */
static void every_run_ends_well(void **state)
{
    (void)state;
    const char *backend = getenv("AR_BACKEND"), *asked = getenv("RUNS");
    long runs = asked ? strtol(asked, NULL, 10) : backend && strcmp(backend, "cpu") == 0 ? 100 : 10;
    for (int run = 0; run < runs; run++)
        IN_CHILD(leave_work_queued, "AR_CC=none");
}

static void linger(void)
{
    usleep(500000);
}

static void leave_a_first_launch_queued(void)
{
    assert_int_equal(atexit(linger), 0);
    assert_ok(ar_eval(ar_exp(ar_arange(AR_F32, 0, 1 << 18, 1))));
    exit(0);
}

/* With its usual settings and an empty cache, PoCL compiles again when a launch's turn comes. */
static void the_driver_may_still_be_compiling(void **state)
{
    (void)state;
    char setting[] = "POCL_CACHE_DIR=pocl-XXXXXX", *folder = strchr(setting, '=') + 1;
    assert_non_null(mkdtemp(folder));
    IN_CHILD(leave_a_first_launch_queued, setting, "POCL_WORK_GROUP_SPECIALIZATION=1");
    assert_int_equal(remove_folder(folder), 0);
}

int main(void)
{
    require_backend_apart();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_run_ends_well),
                                       cmocka_unit_test(the_driver_may_still_be_compiling)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
