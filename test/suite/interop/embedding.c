/* Sharing memory and order with an application that uses the driver itself. */
#include "support/harness.h"
#include "support/outside.h"

#include <string.h>

#define N 64
#define BYTES (N * sizeof(float))
#define HERE NULL, ar_get_device()

static const outside_code *outside;
static void *stream;
static float *sent, *received; /* pinned, N each */

typedef struct {
    void *memory;
    int deleted;
} block;

/* It calls the library, which would hang if a lock were held. */
static void delete_block(void *data)
{
    block *self = data;
    self->deleted++;
    (void)!ar_get_stats().launches;
    outside->release(self->memory);
}

static void start_ramp(void *memory, size_t offset, float first)
{
    for (int i = 0; i < N; i++)
        sent[i] = first + (float)i;
    outside->write(memory, offset, sent, BYTES);
    assert_ok(ar_order_after(HERE, stream));
}

static void write_ramp(void *memory, size_t offset, float first)
{
    assert_ok(ar_order_before(HERE, stream));
    start_ramp(memory, offset, first);
    outside->finish();
}

static void assert_received(float first, float step)
{
    for (int i = 0; i < N; i++)
        assert_near(received[i], first + step * (float)i, 0);
    memset(received, 0, BYTES);
}

static void assert_holds(ar_array a, float first, float step)
{
    assert_ok(ar_to_host(a, received, BYTES));
    assert_received(first, step);
}

static void assert_memory_holds(void *memory, size_t offset, float first, float step)
{
    assert_ok(ar_order_before(HERE, stream));
    outside->read(received, memory, offset, BYTES);
    outside->finish();
    assert_received(first, step);
}

/* 0, 1, 2... that end where the memory does. */
static ar_array wrap_new(block *owner, size_t offset, bool constant)
{
    *owner = (block){outside->allocate(offset + BYTES), 0};
    write_ramp(owner->memory, offset, 0);
    ar_wrap_options options = {sizeof options, NULL, 0, constant, offset, delete_block, owner};
    return ar_wrap(owner->memory, AR_F32, AR_SHAPE(N), &options);
}

static ar_array doubled(ar_array a)
{
    return ar_mul(a, ar_num(2));
}

static ar_array stored_ramp(void)
{
    for (int i = 0; i < N; i++)
        sent[i] = (float)i;
    return ar_from_host(sent, AR_F32, AR_SHAPE(N));
}

static void assert_deleted(ar_scope scope, const block *owner)
{
    assert_int_equal(owner->deleted, 0);
    ar_scope_end(scope, AR_NONE);
    assert_ok(ar_sync());
    assert_int_equal(owner->deleted, 1);
}

static void ops_read_changing_memory_when_recorded(void **state)
{
    (void)state;
    for (size_t offset = 0; offset <= 20; offset += 20) {
        block owner;
        ar_scope scope = ar_scope_begin();
        ar_array a = wrap_new(&owner, offset, false), twice = doubled(a), alias = ar_retain(a);
        ar_array same = ar_astype(a, AR_F32), square = ar_reshape(a, AR_SHAPE(8, 8));
        ar_array product = ar_matmul(ar_identity(AR_F32, N), a);
        write_ramp(owner.memory, offset, 100);
        assert_holds(twice, 0, 2);
        assert_holds(same, 0, 1);
        assert_holds(square, 0, 1);
        assert_holds(product, 0, 1);
        assert_holds(alias, 100, 1);
        assert_holds(doubled(a), 200, 2);
        assert_ok(ar_release(alias));
        assert_deleted(scope, &owner);
    }
}

static void several_results_are_all_evaluated(void **state)
{
    (void)state;
    block owner;
    ar_scope scope = ar_scope_begin();
    ar_array a = wrap_new(&owner, 0, false), deep = ar_reshape(stored_ramp(), AR_SHAPE(N, 1));
    /* One op short of the chain that is flushed unasked. */
    for (int depth = 0; depth < 1023; depth++)
        deep = ar_flip(deep, AR_AXES(0));
    ar_array both[2];
    assert_ok(ar_broadcast_arrays(2, (ar_array[]){a, deep}, both));
    /* This one waits for its factors in the middle of the call. */
    ar_array solved = ar_solve(ar_identity(AR_F32, N), a);
    write_ramp(owner.memory, 0, 100);
    assert_near(read_element(both[0], N + 1), 1, 0);
    assert_holds(solved, 0, 1);
    assert_deleted(scope, &owner);
}

static void constant_memory_is_lazy_and_never_overwritten(void **state)
{
    (void)state;
    for (size_t offset = 0; offset <= 20; offset += 20) {
        block owner;
        void *memory;
        size_t shift;
        ar_scope scope = ar_scope_begin();
        ar_array a = wrap_new(&owner, offset, true), twice = doubled(a);
        assert_false(ar_is_changing(a));
        assert_fails(ar_export(a, AR_READ_WRITE, &memory, &shift), AR_ERR_ARGUMENT, "constant");
        assert_ok(ar_export(a, AR_READ_ONLY, &memory, &shift));
        assert_true((uintptr_t)memory + shift == (uintptr_t)owner.memory + offset);
        assert_ok(ar_release(a) | ar_sync());
        assert_int_equal(owner.deleted, 0);
        assert_int_equal(launches_for(twice), 1);
        assert_ok(ar_sync());
        assert_int_equal(owner.deleted, 1);
        assert_holds(twice, 0, 2);
        ar_scope_end(scope, AR_NONE);
    }
}

static void exporting_for_writing_changes_one_array_alone(void **state)
{
    (void)state;
    void *before, *memory;
    size_t offset;
    ar_array a = stored_ramp(), twice = doubled(a);
    assert_ok(ar_export(a, AR_READ_ONLY, &before, &offset));
    assert_memory_holds(before, offset, 0, 1);
    assert_ok(ar_export(a, AR_READ_WRITE, &memory, &offset));
    assert_true(memory == before && launches_for(twice) == 0);
    write_ramp(memory, offset, 100);
    assert_holds(twice, 0, 2);
    assert_holds(doubled(a), 200, 2);

    ar_array b = stored_ramp(), square = ar_reshape(b, AR_SHAPE(8, 8)), same = ar_astype(b, AR_F32);
    assert_ok(ar_export(b, AR_READ_WRITE, &memory, &offset));
    write_ramp(memory, offset, 7);
    assert_holds(b, 7, 1);
    assert_holds(square, 0, 1);
    assert_holds(same, 0, 1);
    assert_true(ar_is_changing(b) && !ar_is_changing(ar_positive(b)));
    assert_false(ar_is_changing(same) || ar_is_changing(ar_num(1)) || ar_is_changing(AR_NONE));
}

static int launches_into(ar_array a, ar_array destination)
{
    uint64_t before = ar_get_stats().launches;
    assert_ok(ar_eval_into(a, destination));
    return (int)(ar_get_stats().launches - before);
}

static void results_are_written_to_outside_memory(void **state)
{
    (void)state;
    for (size_t offset = 0; offset <= 20; offset += 20) {
        block owner;
        ar_scope scope = ar_scope_begin();
        ar_array out = wrap_new(&owner, offset, false), input = stored_ramp(), a = doubled(input);
        assert_ok(ar_release(input));
        assert_int_equal(launches_into(a, out), offset && !on_backend("cpu") ? 2 : 1);
        assert_memory_holds(owner.memory, offset, 0, 2);
        write_ramp(owner.memory, offset, 5);
        assert_holds(a, 0, 2);
        assert_int_equal(launches_into(doubled(out), out), 1);
        assert_memory_holds(owner.memory, offset, 10, 2);
        assert_ok(ar_eval_into(out, out));
        assert_memory_holds(owner.memory, offset, 10, 2);
        assert_fails(ar_eval_into(a, a), AR_ERR_ARGUMENT, "immutable");
        assert_fails(ar_eval_into(ar_zeros(AR_I32, AR_SHAPE(N)), out), AR_ERR_TYPE, "i32", "f32");
        assert_fails(ar_eval_into(ar_reshape(a, AR_SHAPE(8, 8)), out), AR_ERR_SHAPE, "shape");
        assert_deleted(scope, &owner);
    }
}

/* A first round leaves nothing to compile or allocate, which might wait for the whole device. */
static void nothing_blocks_while_the_users_stream_is_held(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        block owner;
        ar_event uploaded, downloaded;
        bool held = round && outside->hold, reached;
        ar_scope scope = ar_scope_begin();
        ar_array a = wrap_new(&owner, 0, false);
        if (held)
            outside->hold();
        start_ramp(owner.memory, 0, 3);
        ar_array total = ar_add(a, ar_from_host_async(sent, AR_F32, AR_SHAPE(N), &uploaded));
        assert_ok(ar_to_host_async(total, received, BYTES, &downloaded));
        assert_ok(ar_release(a) | ar_event_poll(downloaded, &reached));
        bool early = reached || owner.deleted;
        if (held)
            outside->resume();
        assert_false(held && early);
        assert_ok(ar_event_wait(downloaded) | ar_event_poll(uploaded, &reached));
        assert_true(reached);
        assert_received(6, 2);
        ar_scope_end(scope, AR_NONE);
        assert_ok(ar_sync());
        assert_int_equal(owner.deleted, 1);
    }
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    block owner = {outside->allocate(BYTES), 0};
    ar_wrap_options options = {sizeof options, NULL, 0, false, 2, delete_block, &owner};
    assert_error(ar_wrap(owner.memory, AR_F32, AR_SHAPE(4), &options), AR_ERR_ARGUMENT, "aligned");
    options.offset = 0;
    assert_error(ar_wrap(owner.memory, AR_F32, AR_SHAPE((int64_t)1 << 40), &options),
                 AR_ERR_ARGUMENT, "ar_wrap", "4398046511104 bytes");
    assert_error(ar_wrap(NULL, AR_F32, AR_SHAPE(4), &options), AR_ERR_ARGUMENT, "null");
    assert_int_equal(owner.deleted, 0);
    assert_shape(ar_wrap(NULL, AR_F32, AR_SHAPE(0, 3), &options), 0, 3);
    assert_int_equal(owner.deleted, 1);
    assert_fails(ar_export(ar_num(1), AR_READ_ONLY, &owner.memory, &(size_t){0}), AR_ERR_TYPE,
                 "weak");
    assert_fails(ar_free_pinned(sent + 1), AR_ERR_ARGUMENT, "ar_allocate_pinned");
    assert_fails(ar_event_wait((ar_event){1u << 30}), AR_ERR_ARGUMENT, "never given out");
    assert_fails(ar_get_stream(HERE, NULL), AR_ERR_ARGUMENT, "null");
}

static void a_result_that_cannot_be_evaluated_is_an_error(void **state)
{
    (void)state;
    block owner;
    ar_scope scope = ar_scope_begin();
    ar_array a = wrap_new(&owner, 0, false);
    assert_ok(ar_set_memory_limit(HERE, 1));
    assert_error(doubled(a), AR_ERR_MEMORY, "ar_mul", "limit");
    ar_array both[2];
    assert_fails(ar_broadcast_arrays(2, (ar_array[]){a, a}, both), AR_ERR_MEMORY, "limit");
    assert_error(both[1], AR_ERR_MEMORY, "ar_broadcast_arrays", "limit");
    assert_ok(ar_set_memory_limit(HERE, 0));
    assert_holds(doubled(a), 0, 2);
    assert_deleted(scope, &owner);
}

static int connect_outside(void **state)
{
    (void)state;
    void *context, *pinned;
    assert_ok(ar_get_context(HERE, &context) | ar_allocate_pinned(HERE, 2 * BYTES, &pinned));
    outside = outside_code_for(ar_get_backend());
    stream = outside->open_stream(context);
    sent = pinned;
    received = sent + N;
    return 0;
}

static int disconnect(void **state)
{
    (void)state;
    return ar_free_pinned(sent) != AR_OK;
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(ops_read_changing_memory_when_recorded),
                                       TEST(several_results_are_all_evaluated),
                                       TEST(constant_memory_is_lazy_and_never_overwritten),
                                       TEST(exporting_for_writing_changes_one_array_alone),
                                       TEST(results_are_written_to_outside_memory),
                                       TEST(nothing_blocks_while_the_users_stream_is_held),
                                       TEST(bad_arguments_are_refused),
                                       TEST(a_result_that_cannot_be_evaluated_is_an_error)};
    require_backend();
    return cmocka_run_group_tests(tests, connect_outside, disconnect) != 0;
}
