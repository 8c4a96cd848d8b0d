/* Many threads at once. This program also runs under the thread sanitizer. Workers only count what
 * went wrong, since assertions belong to the main thread. */
#include "support/harness.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 16
#define SLOTS 8
/* Enough for the CPU's workers to take part. */
#define LENGTH 100000

static atomic_int mistakes;
static pthread_barrier_t gate;
static const char *backend;
static ar_array shared;
static _Atomic uint64_t slots[SLOTS];

static void expect(bool holds)
{
    if (!holds && mistakes++ == 0)
        fprintf(stderr, "a worker went wrong; its last error is: %s\n", ar_last_error());
}

typedef struct {
    pthread_t thread;
    void (*body)(int number);
    int number;
} worker;

/* The scope is left for the thread's exit to end. */
static void *start(void *pointer)
{
    const worker *self = pointer;
    ar_scope_begin();
    pthread_barrier_wait(&gate);
    self->body(self->number);
    return NULL;
}

static void run_workers(void (*body)(int number))
{
    worker workers[THREADS];
    mistakes = 0;
    pthread_barrier_init(&gate, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.body = body, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, start, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    pthread_barrier_destroy(&gate);
    assert_int_equal(mistakes, 0);
}

static void read_shared(int number)
{
    ar_scope scope = ar_scope_begin();
    for (int round = 0; round < 50; round++) {
        double total = 0;
        ar_to_double(ar_sum(ar_add(shared, ar_int(number)), AR_ALL_AXES), &total);
        expect(total == 12 + 3 * number);
        if (round == 10 + number)
            expect(ar_eval(shared) == AR_OK);
        AR_SWEEP(scope);
    }
}

/* It comes first, so that no plan or kernel is in memory yet. */
static void threads_share_a_lazy_array(void **state)
{
    (void)state;
    shared = ar_mul(ar_from_host((float[]){1, 2, 3}, AR_F32, AR_SHAPE(3)), ar_int(2));
    run_workers(read_shared);
}

static void ask_and_switch(int number)
{
    expect(strcmp(ar_get_backend(), backend) == 0);
    expect(strcmp(ar_backend_of(ar_ones(AR_F32, AR_SHAPE(1))), backend) == 0);
    if (number % 2)
        expect(ar_set_thread_device("cpu", 0) == AR_OK && on_backend("cpu"));
}

static void threads_take_the_selected_backend(void **state)
{
    (void)state;
    const char *original = ar_get_backend();
    /* AR_BACKEND names another, unless this is the run on the CPU. */
    assert_ok(ar_set_backend(backend = "cpu"));
    run_workers(ask_and_switch);
    assert_ok(ar_set_backend(backend = original));
    run_workers(ask_and_switch);
    assert_true(on_backend(original));
}

/* Every array in a slot holds one whole number throughout. */
static void replace(int slot, ar_array value)
{
    ar_array old = {atomic_exchange(&slots[slot], ar_retain(value).bits)};
    expect(ar_release(old) == AR_OK);
}

static void check_uniform(ar_array a)
{
    double least = -1, most = -2;
    expect(ar_to_double(ar_min(a, AR_ALL_AXES), &least) == AR_OK &&
           ar_to_double(ar_max(a, AR_ALL_AXES), &most) == AR_OK && least == most && least >= 1);
}

/* Another thread may release a slot's handle at any moment, which must give AR_ERR_STALE. */
static void act(int action, int slot)
{
    ar_array borrowed = {slots[slot]}, next = ar_add(borrowed, ar_int(1));
    ar_status status = ar_eval(action % 2 ? next : borrowed);
    expect(status == AR_OK || status == AR_ERR_STALE);
    if (ar_check(next) != AR_OK)
        return;
    if (action < 3)
        replace((slot + action) % SLOTS, ar_eval(next) == AR_OK ? next : AR_NONE);
    else if (action == 3)
        check_uniform(next);
    else if (action == 4)
        free(ar_explain(next, AR_EXPLAIN_TEXT));
    else if (action == 5)
        expect(ar_get_stats().live_handles >= SLOTS && ar_sync() == AR_OK);
    else if (action == 6)
        expect(ar_set_memory_limit(NULL, ar_get_device(), (uint64_t)(slot % 2) << 30) == AR_OK);
    else
        expect(ar_trim_memory() == AR_OK);
}

static void churn(int number)
{
    ar_scope scope = ar_scope_begin();
    uint32_t random = (uint32_t)number;
    for (int round = 0; round < (on_backend("cpu") ? 150 : 30); round++) {
        random = random * 1664525 + 1013904223;
        act((int)(random >> 29), (int)(random >> 20) % SLOTS);
        AR_SWEEP(scope);
    }
}

static void threads_record_evaluate_and_release_shared_handles(void **state)
{
    (void)state;
    ar_array ones = ar_ones(AR_I32, AR_SHAPE(LENGTH));
    assert_ok(ar_eval(ones));
    for (int slot = 0; slot < SLOTS; slot++)
        replace(slot, ones);
    run_workers(churn);
    for (int slot = 0; slot < SLOTS; slot++) {
        check_uniform((ar_array){slots[slot]});
        assert_ok(ar_release((ar_array){slots[slot]}));
    }
    assert_int_equal(mistakes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(threads_share_a_lazy_array),
                                       TEST(threads_take_the_selected_backend),
                                       TEST(threads_record_evaluate_and_release_shared_handles)};
    setenv("AR_CACHE_DIR", "/dev/null/always-cold", 1);
    return RUN_TESTS(tests);
}
