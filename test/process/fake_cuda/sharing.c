/* What embed.h asks of the CUDA driver. */
#include "driver.h"
#include "events.h"
#include "support/harness.h"

static _Alignas(16) float memory[8] = {0, 1, 2, 3, 4, 5, 6, 7};

static void count_call(void *count)
{
    ++*(int *)count;
}

static ar_array wrap(float *first, int64_t length, int *deleted)
{
    fake_events.start = (CUdeviceptr)memory;
    fake_events.size = sizeof memory;
    ar_wrap_options options = {
        .size = sizeof options, .deleter = count_call, .deleter_data = deleted};
    return ar_wrap(first, AR_F32, AR_SHAPE(length), &options);
}

static void the_driver_vets_wrapped_memory(void **state)
{
    (void)state;
    int deleted = 0;
    assert_error(wrap(memory + 1, 8, &deleted), AR_ERR_ARGUMENT, "needs 32 bytes", "has 28");
    assert_error(wrap((float[]){1}, 1, &deleted), AR_ERR_ARGUMENT, "not device");
    fake_events.owner = 1;
    assert_error(wrap(memory, 8, &deleted), AR_ERR_DEVICE, "cuda:1", "cuda:0");
    fake_events.owner = 0;
    assert_int_equal(deleted, 0);
}

static void a_deleter_waits_for_its_event(void **state)
{
    (void)state;
    int deleted = 0;
    bool reached = true;
    ar_event event;
    fake_events.busy = true;
    assert_ok(ar_release(wrap(memory, 8, &deleted)));
    assert_ok(ar_event_record(NULL, 0, &event) | ar_event_poll(event, &reached));
    assert_true(!reached && deleted == 0);
    assert_ok(ar_event_wait(event) | ar_event_poll(event, &reached));
    assert_true(reached && deleted == 1 && fake_events.alive == 0);
}

static void streams_wait_for_each_other(void **state)
{
    (void)state;
    void *ours;
    char theirs;
    assert_ok(ar_get_stream(NULL, 0, &ours) | ar_order_after(NULL, 0, &theirs));
    assert_true(fake_events.waiter == ours && fake_events.awaited == (CUstream)&theirs);
    assert_ok(ar_order_before(NULL, 0, &theirs));
    assert_true(fake_events.awaited == ours && fake_events.waiter == (CUstream)&theirs);
    assert_int_equal(fake_events.alive, 0);
}

/* It comes last, as it loses the device. */
static void a_fault_returns_wrapped_memory(void **state)
{
    (void)state;
    int deleted = 0;
    ar_event event;
    ar_array a = wrap(memory, 8, &deleted);
    fake_events.busy = true;
    assert_ok(ar_event_record(NULL, 0, &event));
    fake_cuda.next_fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    (void)!ar_exp(a).bits;
    assert_fails(ar_event_wait(event), AR_ERR_FAULT, "has faulted", "exp");
    assert_ok(ar_release(a));
    assert_int_equal(deleted, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_driver_vets_wrapped_memory), TEST(a_deleter_waits_for_its_event),
        TEST(streams_wait_for_each_other), TEST(a_fault_returns_wrapped_memory)};
    return RUN_TESTS(tests);
}
