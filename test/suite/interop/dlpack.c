/* Importing through DLPack. The producer's memory is that of a changing array. */
#include "support/foreign_tensor.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define N 24
#define LIST(...) ((const int64_t[]){__VA_ARGS__})
#define OPTIONS(...)                                                                               \
    (&(ar_from_dlpack_options){.size = sizeof(ar_from_dlpack_options), __VA_ARGS__})

static ar_array source;
static void *memory;
static int device_type, deleted, made;
static foreign_tensor tensors[64];

static ar_array ramp(float first)
{
    float values[N];
    for (int i = 0; i < N; i++)
        values[i] = first + (float)i;
    return ar_from_host(values, AR_F32, AR_SHAPE(N));
}

static void use_memory_of(ar_array a)
{
    source = a;
    assert_ok(ar_export(source, AR_READ_WRITE, &memory, &(size_t){0}));
    assert_ok(ar_get_dlpack_device(source, &device_type, &(int){0}));
}

static int begin(void **state)
{
    int status = open_test_scope(state);
    deleted = made = 0;
    use_memory_of(ramp(0));
    return status;
}

/* Every tensor is deleted once, whatever became of it. */
static int end(void **state)
{
    int status = close_test_scope(state);
    return status || ar_sync() != AR_OK || deleted != made;
}
#define IMPORT_TEST(function) cmocka_unit_test_setup_teardown(function, begin, end)

static foreign_tensor *tensor_of(int rank, const int64_t *shape, const int64_t *strides, int first)
{
    foreign_tensor *tensor = &tensors[made++];
    *tensor = foreign_floats(memory, device_type, rank, shape, &deleted);
    tensor->view.where[1] = ar_get_device();
    tensor->view.strides = strides;
    tensor->view.offset = sizeof(float) * (size_t)first;
    return tensor;
}

static foreign_tensor *three_from(int first)
{
    static const int64_t three = 3;
    return tensor_of(1, &three, NULL, first);
}

static ar_array plus_one(ar_array a)
{
    return ar_add(a, ar_num(1));
}

static void overwrite(void)
{
    assert_ok(ar_eval_into(ramp(100), source));
}

static void a_result_stays_as_it_was_recorded(void **state)
{
    (void)state;
    ar_array a = ar_from_dlpack(three_from(0), NULL), y = plus_one(a);
    overwrite();
    assert_values(y, 1, 2, 3);
    assert_values(a, 100, 101, 102);
    assert_int_equal(deleted, 0);
    assert_ok(ar_release(a) | ar_sync());
    assert_int_equal(deleted, 1);
}

static void any_strides_are_shared(void **state)
{
    (void)state;
    ar_stats before = ar_get_stats();
    const int64_t *shape = LIST(2, 3);
    ar_array transposed = ar_from_dlpack(tensor_of(2, shape, LIST(1, 2), 0), NULL);
    ar_array stepped = ar_from_dlpack(tensor_of(2, shape, LIST(12, 2), 1), NULL);
    ar_array reversed = ar_from_dlpack(tensor_of(2, shape, LIST(-12, -1), 23), NULL);
    ar_array broadcast = ar_from_dlpack(tensor_of(2, shape, LIST(0, 1), 5), NULL);
    ar_array windows = ar_from_dlpack(tensor_of(2, shape, LIST(1, 1), 0), NULL);
    ar_array row = ar_from_dlpack(tensor_of(2, LIST(1, 3), LIST(INT64_MIN, 1), 3), NULL);
    ar_array scalar = ar_from_dlpack(tensor_of(0, NULL, NULL, 7), NULL);
    assert_ok(AR_EVAL(transposed, stepped, reversed, broadcast, windows, row, scalar));
    assert_int_equal(ar_get_stats().launches, before.launches);
    assert_int_equal(ar_get_stats().bytes_in_use, before.bytes_in_use);
    ar_array recorded = ar_transpose(transposed);
    overwrite();
    assert_values(recorded, 0, 1, 2, 3, 4, 5);
    assert_shape(transposed, 2, 3);
    assert_values(transposed, 100, 102, 104, 101, 103, 105);
    assert_values(stepped, 101, 103, 105, 113, 115, 117);
    assert_values(reversed, 123, 122, 121, 111, 110, 109);
    assert_values(broadcast, 105, 106, 107, 105, 106, 107);
    assert_values(windows, 100, 101, 102, 101, 102, 103);
    assert_values(row, 103, 104, 105);
    assert_values(scalar, 107);
    assert_fails(ar_export(stepped, AR_READ_ONLY, &(void *){NULL}, &(size_t){0}), AR_ERR_ARGUMENT,
                 "strides");
    assert_fails(ar_eval_into(windows, stepped), AR_ERR_ARGUMENT, "strides");
}

static void constant_tensors_are_lazy_and_fuse(void **state)
{
    (void)state;
    uint64_t launches = ar_get_stats().launches;
    ar_array a = ar_from_dlpack(tensor_of(1, LIST(3), LIST(-2), 5), OPTIONS(.constant = true));
    foreign_tensor *copied = three_from(0);
    copied->flags = DL_COPIED;
    ar_array b = ar_from_dlpack(copied, OPTIONS(.copy = AR_COPY_ALWAYS));
    ar_array sum = ar_add(plus_one(a), plus_one(b));
    assert_ok(ar_release(a) | ar_release(b) | ar_sync());
    assert_true(deleted == 0 && ar_get_stats().launches == launches);
    assert_int_equal(launches_for(sum), 1);
    assert_values(sum, 7, 6, 5);
}

static void a_copy_is_on_its_own(void **state)
{
    (void)state;
    ar_array copy = ar_from_dlpack(three_from(0), OPTIONS(.copy = AR_COPY_ALWAYS));
    ar_array moved =
        ar_from_dlpack(three_from(0), OPTIONS(.backend = "cpu", .copy = AR_COPY_ALWAYS));
    overwrite();
    assert_ok(ar_sync());
    assert_int_equal(deleted, 2);
    assert_values(copy, 0, 1, 2);
    assert_values(moved, 0, 1, 2);
    assert_string_equal(ar_backend_of(moved), "cpu");
    if (!on_backend("cpu"))
        assert_error(
            ar_from_dlpack(three_from(0), OPTIONS(.backend = "cpu", .copy = AR_COPY_NEVER)),
            AR_ERR_DEVICE, "needs a copy");
}

static void misaligned_elements_are_copied(void **state)
{
    (void)state;
    unsigned char bytes[17] = {0};
    memcpy(bytes + 1, (float[]){5, 6, 7, 8}, 16);
    use_memory_of(ar_from_host(bytes, AR_U8, AR_SHAPE(17)));
    foreign_tensor *first = tensor_of(1, LIST(2), LIST(-3), 0), *second = three_from(0);
    first->view.offset = 13;
    second->view.offset = 1;
    assert_values(ar_from_dlpack(first, NULL), 8, 5);
    assert_error(ar_from_dlpack(second, OPTIONS(.copy = AR_COPY_NEVER)), AR_ERR_ARGUMENT,
                 "not aligned", "f32");
}

static void read_only_memory_is_never_written(void **state)
{
    (void)state;
    foreign_tensor *tensor = tensor_of(1, LIST(N), NULL, 0);
    tensor->flags = DL_READ_ONLY;
    ar_array a = ar_from_dlpack(tensor, NULL);
    assert_fails(ar_eval_into(ramp(1), a), AR_ERR_ARGUMENT, "read-only");
    assert_fails(ar_export(a, AR_READ_WRITE, &(void *){NULL}, &(size_t){0}), AR_ERR_ARGUMENT,
                 "read-only");
    assert_fails(ar_to_dlpack_legacy(a, AR_READ_WRITE, NULL, &(foreign_legacy *){NULL}),
                 AR_ERR_ARGUMENT, "read-only");
    assert_ok(ar_to_dlpack(a, AR_READ_WRITE, NULL, &tensor));
    assert_true(tensor->flags == DL_READ_ONLY && tensor->view.data == memory);
    tensor->deleter(tensor);
    overwrite();
    assert_near(read_element(a, 1), 101, 0);
}

static void count_legacy_deletion(foreign_legacy *tensor)
{
    ++*(int *)tensor->context;
}

static void legacy_empty_and_ownerless_tensors_are_taken(void **state)
{
    (void)state;
    static foreign_legacy legacy;
    legacy = (foreign_legacy){three_from(4)->view, &deleted, count_legacy_deletion};
    assert_values(ar_from_dlpack_legacy(&legacy, NULL), 4, 5, 6);
    foreign_tensor *empty = tensor_of(2, LIST(0, 3), LIST(3, 1), 0);
    empty->view.data = NULL;
    assert_shape(ar_from_dlpack(empty, NULL), 0, 3);
    assert_int_equal(deleted, 1);
    foreign_tensor ownerless = *three_from(0);
    made--;
    ownerless.deleter = NULL;
    assert_values(ar_from_dlpack(&ownerless, NULL), 0, 1, 2);
}

#define assert_refused(change, status, ...)                                                        \
    do {                                                                                           \
        foreign_tensor *tensor = three_from(0);                                                    \
        tensor->change;                                                                            \
        assert_error(ar_from_dlpack(tensor, NULL), status, __VA_ARGS__);                           \
        assert_int_equal(deleted, made);                                                           \
    } while (0)

static void what_is_refused_is_deleted(void **state)
{
    (void)state;
    assert_refused(version[0] = 2, AR_ERR_UNSUPPORTED, "DLPack 2.3");
    assert_refused(view.lanes = 4, AR_ERR_TYPE, "4 lanes of float32");
    assert_refused(view.bits = 128, AR_ERR_TYPE, "float128");
    assert_refused(view.code = 99, AR_ERR_TYPE, "type code 99");
    assert_refused(view.where[0] = 8, AR_ERR_UNSUPPORTED, "device type 8");
    assert_refused(view.where[1] = 500, AR_ERR_DEVICE, "no device 500");
    assert_refused(view.rank = 33, AR_ERR_SHAPE, "33 axes");
    assert_refused(view.rank = -1, AR_ERR_SHAPE, "-1 axes");
    assert_refused(view.shape = NULL, AR_ERR_ARGUMENT, "shape is null");
    assert_refused(view.shape = LIST(-3), AR_ERR_SHAPE, "negative");
    assert_refused(view.data = NULL, AR_ERR_ARGUMENT, "data is null");
    assert_refused(view.strides = LIST(INT64_MAX), AR_ERR_SHAPE, "strides");
    assert_refused(view.strides = LIST(-((int64_t)1 << 56)), AR_ERR_ARGUMENT, "outside");
    assert_error(ar_from_dlpack(three_from(0), OPTIONS(.copy = 7)), AR_ERR_ARGUMENT,
                 "ar_copy_mode");
    assert_error(ar_from_dlpack(NULL, NULL), AR_ERR_ARGUMENT, "null");
    assert_error(ar_from_dlpack_legacy(NULL, NULL), AR_ERR_ARGUMENT, "null");
}

static void pinned_memory_is_the_hosts(void **state)
{
    (void)state;
    static float values[] = {1, 2, 3};
    void *stream = values;
    foreign_tensor *tensor = three_from(0);
    *tensor = foreign_floats(values, DL_PINNED, 1, tensor->view.shape, &deleted);
    ar_array a = ar_from_dlpack(tensor, NULL);
    assert_string_equal(ar_backend_of(a), "cpu");
    assert_values(a, 1, 2, 3);
    assert_ok(ar_get_dlpack_stream(DL_PINNED, 0, &stream));
    assert_null(stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {IMPORT_TEST(a_result_stays_as_it_was_recorded),
                                       IMPORT_TEST(any_strides_are_shared),
                                       IMPORT_TEST(constant_tensors_are_lazy_and_fuse),
                                       IMPORT_TEST(a_copy_is_on_its_own),
                                       IMPORT_TEST(misaligned_elements_are_copied),
                                       IMPORT_TEST(read_only_memory_is_never_written),
                                       IMPORT_TEST(legacy_empty_and_ownerless_tensors_are_taken),
                                       IMPORT_TEST(what_is_refused_is_deleted),
                                       IMPORT_TEST(pinned_memory_is_the_hosts)};
    return RUN_TESTS(tests);
}
