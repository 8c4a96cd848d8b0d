/* Large copies of pageable memory go through pinned pieces on several threads. */
#include "events.h"
#include "fakes.h"

#include <stdlib.h>
#include <string.h>

#define PIECE (4 << 20)
#define BYTES (9 * PIECE + 5)
#define PIECES 10

static uint8_t sent[BYTES], received[BYTES + 1];

/* Starts the backend, and gives the number of pinned buffers that it has of its own. */
static int start(void)
{
    for (int i = 0; i < BYTES; i += 1001)
        sent[i] = (uint8_t)(1 + i % 251);
    sent[BYTES - 1] = 7;
    fake_events.defers_copies = true;
    assert_ok(ar_check(ar_from_host(sent, AR_U8, AR_SHAPE(1))));
    return fake_events.pinned;
}

static void assert_round_trip(int bytes, int copies_each_way)
{
    int before = fake_events.copies;
    ar_array a = ar_from_host(sent, AR_U8, AR_SHAPE(bytes));
    assert_int_equal(fake_events.copies - before, copies_each_way);
    memset(received, 0xff, sizeof received);
    assert_ok(ar_to_host(a, received, (size_t)bytes));
    assert_int_equal(fake_events.copies - before, 2 * copies_each_way);
    assert_true(memcmp(sent, received, (size_t)bytes) == 0 && received[bytes] == 0xff);
    assert_int_equal(fake_events.alive, 0);
    ar_release(a);
}

static void buffers_follow_the_largest_copy(void)
{
    int own = start();
    assert_round_trip(2 * PIECE - 1, 1);
    assert_int_equal(fake_events.pinned - own, 0);
    assert_round_trip(2 * PIECE, 2);
    assert_int_equal(fake_events.pinned - own, 2);
    assert_round_trip(BYTES, PIECES);
    assert_int_equal(fake_events.pinned - own, 8);
    assert_ok(ar_trim_memory());
    assert_int_equal(fake_events.pinned - own, 0);
    assert_round_trip(3 * PIECE + 1, 4);
}

static void pinned_memory_is_bounded_and_given_back(void **state)
{
    (void)state;
    IN_CHILD(buffers_follow_the_largest_copy, "AR_NUM_THREADS=64");
}

static void one_copy_each_way(void)
{
    start();
    assert_round_trip(BYTES, 1);
}

static void memory_that_the_driver_knows(void)
{
    start();
    fake_events.start = (CUdeviceptr)sent;
    fake_events.size = BYTES;
    int before = fake_events.copies;
    assert_ok(ar_to_host(ar_from_host(sent, AR_U8, AR_SHAPE(BYTES)), sent, BYTES));
    assert_int_equal(fake_events.copies - before, 2);
}

static void little_memory_to_pin(void)
{
    int own = start();
    fake_events.most_pinned = own + 1;
    assert_round_trip(BYTES, 1);
    fake_events.most_pinned = own + 3;
    assert_round_trip(BYTES, PIECES);
}

static void the_driver_copies_where_pieces_would_not_help(void **state)
{
    (void)state;
    IN_CHILD(one_copy_each_way, "AR_NUM_THREADS=1");
    IN_CHILD(memory_that_the_driver_knows, NULL);
    IN_CHILD(little_memory_to_pin, NULL);
}

static void between_two_gpus(void)
{
    start();
    ar_array moved = ar_to_device(ar_from_host(sent, AR_U8, AR_SHAPE(BYTES)), "cuda", 1);
    assert_ok(ar_to_host(moved, received, BYTES));
    assert_true(memcmp(sent, received, BYTES) == 0);
}

static void each_device_has_its_own_buffers(void **state)
{
    (void)state;
    IN_CHILD(between_two_gpus, NULL);
}

static void fail_the_fifth_piece(CUresult error)
{
    fake_events.failing_copy = fake_events.copies + 5;
    fake_events.copy_error = error;
}

static void a_refused_piece(void)
{
    start();
    ar_array a = ar_from_host(sent, AR_U8, AR_SHAPE(BYTES));
    uint64_t in_use = ar_get_stats().bytes_in_use;
    fail_the_fifth_piece(CUDA_ERROR_INVALID_VALUE);
    assert_error(ar_from_host(sent, AR_U8, AR_SHAPE(BYTES)), AR_ERR_RUNTIME, "cuMemcpyHtoDAsync");
    assert_int_equal(fake_events.copies, fake_events.failing_copy);
    assert_int_equal(ar_get_stats().bytes_in_use, in_use);
    fail_the_fifth_piece(CUDA_ERROR_INVALID_VALUE);
    assert_fails(ar_to_host(a, received, BYTES), AR_ERR_RUNTIME, "cuMemcpyDtoHAsync");
    assert_round_trip(BYTES, PIECES);
}

static void a_fault_in_a_piece(void)
{
    start();
    fail_the_fifth_piece(CUDA_ERROR_ILLEGAL_ADDRESS);
    assert_error(ar_from_host(sent, AR_U8, AR_SHAPE(BYTES)), AR_ERR_FAULT, "cuMemcpyHtoDAsync");
    assert_error(ar_from_host(sent, AR_U8, AR_SHAPE(1)), AR_ERR_FAULT, "has faulted");
}

static void a_failure_stops_the_copy_and_is_reported(void **state)
{
    (void)state;
    IN_CHILD(a_refused_piece, NULL);
    IN_CHILD(a_fault_in_a_piece, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pinned_memory_is_bounded_and_given_back),
        cmocka_unit_test(the_driver_copies_where_pieces_would_not_help),
        cmocka_unit_test(each_device_has_its_own_buffers),
        cmocka_unit_test(a_failure_stops_the_copy_and_is_reported),
    };
    setenv("AR_NVRTC", NVRTC("wide"), 1);
    setenv("AR_NUM_THREADS", "4", 1);
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
