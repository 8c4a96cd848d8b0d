/* fork() after work has been done, and in the middle of other threads' calls. */
#include "support/child.h"
#include "support/harness.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LENGTH (1 << 22)
/* A child that hangs is ended by an alarm, and so fails. */
#define PATIENCE 120

static const char *backend;
static ar_array on_device, on_cpu;
static atomic_bool stop;

static double total(ar_array a)
{
    return read_double(ar_sum(a, AR_ALL_AXES));
}

static void the_backend_is_refused(void)
{
    ar_backend_info about;
    ar_device_info info;
#define assert_refused(status) assert_fails(status, AR_ERR_BACKEND, backend, "fork()")
    assert_refused(ar_get_device_info(backend, 0, &info));
    assert_refused(ar_set_backend(backend));
    assert_refused(ar_set_thread_device(backend, 0));
    assert_ok(ar_get_backend_info(backend, &about));
    assert_true(!about.available && strstr(about.reason, "fork()"));
    if (!on_device.bits)
        return;
    assert_refused(ar_to_double(ar_sum(on_device, AR_ALL_AXES), &(double){0}));
    assert_refused(ar_eval(on_device));
    assert_refused(ar_check(ar_from_host((float[]){1}, AR_F32, AR_SHAPE(1))));
    assert_refused(ar_check(ar_to_device(on_cpu, backend, 0)));
    assert_refused(ar_sync());
    assert_ok(ar_release(on_device));
}

static void go_on(void)
{
    alarm(PATIENCE);
    if (strcmp(backend, "cpu") != 0)
        the_backend_is_refused();
    assert_ok(ar_set_backend("cpu"));
    assert_near(total(on_cpu.bits ? on_cpu : ar_ones(AR_F32, AR_SHAPE(LENGTH))), LENGTH, 0);
    assert_ok(ar_sync() | ar_trim_memory());
    assert_true(ar_get_stats().launches > 0);
}

static void only_describe(void)
{
    ar_device_info info;
    assert_ok(ar_get_device_info(backend, 0, &info));
    IN_CHILD(go_on, "AR_CC=none");
}

static void describing_a_device_starts_its_backend(void **state)
{
    (void)state;
    IN_CHILD(only_describe, "AR_CC=none");
}

static void *keep_busy(void *array)
{
    ar_scope scope = ar_scope_begin();
    ar_device_info info;
    for (int round = 0; !stop; round++) {
        if (array)
            ar_to_double(ar_sum(*(ar_array *)array, AR_ALL_AXES), &(double){0});
        else if (round % 64)
            (void)!ar_add(ar_reshape(on_cpu, AR_SHAPE(2, -1)), ar_int(round)).bits;
        else
            ar_get_device_info("cpu", 0, &info), (void)!ar_get_stats().plans, ar_trim_memory();
        AR_SWEEP(scope);
        if (array || round % 64 == 0)
            usleep(50);
    }
    return NULL;
}

static void work_and_fork(void)
{
    on_device = ar_ones(AR_F32, AR_SHAPE(LENGTH));
    on_cpu = ar_to_device(on_device, "cpu", 0);
    assert_true(total(on_device) == LENGTH && total(on_cpu) == LENGTH);
    IN_CHILD(go_on, "AR_CC=none");

    pthread_t threads[3];
    ar_array *arrays[] = {&on_device, &on_cpu, NULL};
    for (int i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_busy, arrays[i]), 0);
    for (int round = 0; round < 40; round++)
        IN_CHILD(go_on, "AR_CC=none");
    stop = true;
    for (int i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    assert_near(total(on_device), LENGTH, 0);
}

static void a_child_goes_on_with_the_cpu(void **state)
{
    (void)state;
    IN_CHILD(work_and_fork, "AR_CC=none");
}

/* Large enough for OpenBLAS to use its own threads, which it stops at a fork. */
static ar_status invert(void)
{
    ar_scope scope = ar_scope_begin();
    ar_status status = ar_eval(ar_inv(ar_identity(AR_F64, 160)));
    ar_scope_end(scope, AR_NONE);
    return status;
}

static void *keep_inverting(void *unused)
{
    while (!stop && invert() == AR_OK)
        usleep(100);
    return unused;
}

static void inverts(void)
{
    alarm(PATIENCE);
    assert_ok(invert());
}

static void invert_and_fork(void)
{
    alarm(PATIENCE);
    if (invert() == AR_ERR_UNSUPPORTED)
        return;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_inverting, NULL), 0);
    for (int round = 0; round < 10; round++) {
        usleep(1000);
        IN_CHILD(inverts, NULL);
    }
    stop = true;
    pthread_join(thread, NULL);
}

static void a_fork_waits_for_a_library_with_threads(void **state)
{
    (void)state;
    if (strcmp(backend, "cpu") != 0)
        skip();
    IN_CHILD(invert_and_fork, "AR_CC=none");
}

int main(void)
{
    require_backend_apart();
    backend = getenv("AR_BACKEND");
    const struct CMUnitTest tests[] = {cmocka_unit_test(describing_a_device_starts_its_backend),
                                       cmocka_unit_test(a_child_goes_on_with_the_cpu),
                                       cmocka_unit_test(a_fork_waits_for_a_library_with_threads)};
    return !backend || cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
