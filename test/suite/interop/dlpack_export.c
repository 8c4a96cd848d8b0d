/* Exporting through DLPack. */
#include "support/foreign_tensor.h"
#include "support/harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define OPTIONS(...) (&(ar_to_dlpack_options){.size = sizeof(ar_to_dlpack_options), __VA_ARGS__})

static ar_array floats(float first)
{
    return ar_from_host((float[]){first, first + 1, first + 2}, AR_F32, AR_SHAPE(3));
}

static ar_array plus_one(ar_array a)
{
    return ar_add(a, ar_num(1));
}

static foreign_tensor *exported(ar_array a, ar_export_mode mode,
                                const ar_to_dlpack_options *options)
{
    foreign_tensor *tensor;
    assert_ok(ar_to_dlpack(a, mode, options, &tensor));
    return tensor;
}

/* The consumer's sight of three floats. */
static ar_array seen(const foreign_view *view)
{
    ar_wrap_options options = {.size = sizeof options, .offset = view->offset};
    return ar_wrap(view->data, AR_F32, AR_SHAPE(3), &options);
}

static void every_type_goes_there_and_back(void **state)
{
    (void)state;
    static const int numbers[][3] = {
        {AR_BOOL, 6, 8}, {AR_I8, 0, 8},    {AR_I16, 0, 16}, {AR_I32, 0, 32}, {AR_I64, 0, 64},
        {AR_U8, 1, 8},   {AR_U16, 1, 16},  {AR_U32, 1, 32}, {AR_U64, 1, 64}, {AR_F16, 2, 16},
        {AR_F32, 2, 32}, {AR_BF16, 4, 16}, {AR_F64, 2, 64}, {AR_C64, 5, 64}, {AR_C128, 5, 128}};
    int type = on_backend("cpu") ? DL_CPU : on_backend("cuda") ? DL_CUDA : DL_OPENCL;
    unsigned char sent[96] = {1, 0, 0, 1, 1, 0, 7, 8, 9}, received[96];
    for (int i = 0; i < COUNT(numbers); i++) {
        ar_dtype dtype = numbers[i][0];
        ar_array a = ar_from_host(sent, dtype, AR_SHAPE(2, 3));
        uint64_t bytes = ar_get_stats().bytes_in_use;
        foreign_tensor *tensor = exported(a, AR_READ_ONLY, NULL);
        const foreign_view *view = &tensor->view;
        assert_true(tensor->version[0] == 1 && tensor->flags == DL_READ_ONLY);
        assert_true(view->code == numbers[i][1] && view->bits == numbers[i][2] && view->lanes == 1);
        assert_true(view->where[0] == type && view->where[1] == ar_get_device());
        assert_true(view->rank == 2 && view->shape[0] == 2 && view->shape[1] == 3);
        assert_true(view->strides[0] == 3 && view->strides[1] == 1);
        ar_array back = ar_from_dlpack(tensor, NULL);
        assert_int_equal(ar_get_stats().bytes_in_use, bytes);
        assert_int_equal(ar_dtype_of(back), dtype);
        assert_ok(ar_to_host(back, received, 6 * ar_dtype_size(dtype)));
        assert_memory_equal(received, sent, 6 * ar_dtype_size(dtype));
        assert_ok(ar_release(back) | ar_sync());
    }
}

static void a_consumers_writes_reach_one_array(void **state)
{
    (void)state;
    ar_array a = floats(0), reshaped = ar_reshape(a, AR_SHAPE(3, 1)), pending = plus_one(a);
    foreign_tensor *earlier = exported(a, AR_READ_ONLY, NULL);
    foreign_tensor *tensor = exported(a, AR_READ_WRITE, NULL);
    foreign_legacy *legacy;
    assert_ok(ar_to_dlpack_legacy(a, AR_READ_WRITE, NULL, &legacy));
    assert_true(tensor->flags == 0 && legacy->view.data == tensor->view.data);
    ar_array later = plus_one(a);
    assert_ok(ar_eval_into(floats(10), seen(&legacy->view)));
    assert_values(a, 10, 11, 12);
    assert_values(reshaped, 0, 1, 2);
    assert_values(seen(&earlier->view), 0, 1, 2);
    assert_values(pending, 1, 2, 3);
    assert_values(later, 1, 2, 3);
    ar_free_dlpack(earlier);
    ar_free_dlpack(tensor);
    ar_free_dlpack_legacy(legacy);
}

static void a_copy_is_the_consumers_alone(void **state)
{
    (void)state;
    ar_array a = floats(0);
    foreign_tensor *copy = exported(a, AR_READ_ONLY, OPTIONS(.copy = AR_COPY_ALWAYS));
    foreign_tensor *host = exported(a, AR_READ_ONLY, OPTIONS(.device_type = DL_CPU));
    assert_int_equal(copy->flags, DL_COPIED);
    assert_int_equal(host->flags, on_backend("cpu") ? DL_READ_ONLY : DL_COPIED);
    assert_values(seen(&copy->view), 0, 1, 2);
    assert_ok(ar_eval_into(floats(10), seen(&copy->view)));
    assert_values(a, 0, 1, 2);
    assert_true(host->view.where[0] == DL_CPU && ((float *)host->view.data)[2] == 2);
    ar_free_dlpack(host);
    ar_array adopted = ar_from_dlpack(copy, NULL);
    foreign_tensor *again = exported(adopted, AR_READ_WRITE, NULL);
    assert_true(again->flags == 0 && again->view.data == copy->view.data);
    ar_free_dlpack(again);
    assert_ok(ar_release(adopted) | ar_sync());
    if (!on_backend("cpu"))
        assert_fails(ar_to_dlpack(a, AR_READ_ONLY,
                                  OPTIONS(.device_type = DL_CPU, .copy = AR_COPY_NEVER), &host),
                     AR_ERR_DEVICE, "needs a copy");
}

static void a_layout_names_the_part_to_export(void **state)
{
    (void)state;
    ar_array a = ar_arange(AR_F32, 0, 12, 1);
    ar_layout part = {AR_SHAPE(2, 2), {1, 4}, 5};
    ar_array back = ar_from_dlpack(exported(a, AR_READ_WRITE, OPTIONS(.layout = &part)), NULL);
    assert_values(back, 5, 9, 6, 10);
    assert_ok(ar_eval_into(ar_negative(a), a));
    assert_values(back, -5, -9, -6, -10);
    foreign_tensor *tensor;
    part.offset = 0;
    assert_fails(ar_to_dlpack(back, AR_READ_WRITE, OPTIONS(.layout = &part), &tensor), AR_ERR_INDEX,
                 "reaches outside");
    part.strides[1] = 2;
    assert_fails(ar_to_dlpack(back, AR_READ_WRITE, OPTIONS(.layout = &part), &tensor),
                 AR_ERR_UNSUPPORTED, "not row-major");
    /* The deleter is called once the device is done with the memory. */
    ar_release(back);
    assert_ok(ar_sync());
}

static void strides_are_passed_on(void **state)
{
    (void)state;
    foreign_tensor *tensor = exported(floats(0), AR_READ_WRITE, NULL);
    foreign_tensor reversed = {.version = {1, 0}, .view = tensor->view};
    reversed.view.strides = (int64_t[]){-1};
    reversed.view.offset = 8;
    foreign_tensor *again = exported(ar_from_dlpack(&reversed, NULL), AR_READ_WRITE, NULL);
    assert_int_equal(again->view.strides[0], -1);
    assert_true((char *)again->view.data + again->view.offset == (char *)tensor->view.data + 8);
    ar_array back = ar_from_dlpack(again, NULL);
    assert_values(back, 2, 1, 0);
    assert_ok(ar_release(back) | ar_sync());
    ar_free_dlpack(tensor);
}

static void scalars_and_empty_arrays_are_exported(void **state)
{
    (void)state;
    foreign_tensor *empty = exported(ar_zeros(AR_F32, AR_SHAPE(2, 0)), AR_READ_WRITE, NULL);
    assert_true(!empty->view.data && empty->view.shape[1] == 0 && empty->view.strides);
    assert_shape(ar_from_dlpack(empty, NULL), 2, 0);
    ar_array one = ar_from_host((float[]){4}, AR_F32, AR_SCALAR_SHAPE);
    ar_array back = ar_from_dlpack(exported(one, AR_READ_ONLY, NULL), NULL);
    assert_true(ar_ndim(back) == 0 && read_double(back) == 4);
    assert_ok(ar_release(back) | ar_sync());
}

static void *delete_tensor(void *tensor)
{
    ar_free_dlpack(tensor);
    return NULL;
}

static void a_tensor_outlives_its_scope_and_thread(void **state)
{
    (void)state;
    uint64_t bytes = ar_get_stats().bytes_in_use;
    ar_scope scope = ar_scope_begin();
    foreign_tensor *tensor = exported(plus_one(floats(0)), AR_READ_ONLY, NULL);
    ar_scope_end(scope, AR_NONE);
    scope = ar_scope_begin();
    assert_ok(AR_EVAL(floats(7), floats(8)));
    assert_values(seen(&tensor->view), 1, 2, 3);
    ar_scope_end(scope, AR_NONE);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, delete_tensor, tensor), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(ar_get_stats().bytes_in_use, bytes);
}

static void bad_requests_leave_no_tensor(void **state)
{
    (void)state;
    foreign_tensor *tensor = &(foreign_tensor){0};
    ar_array a = floats(0);
    assert_fails(ar_to_dlpack(ar_num(1), AR_READ_ONLY, NULL, &tensor), AR_ERR_TYPE, "weak scalar");
    assert_null(tensor);
    assert_fails(ar_to_dlpack(a, 5, NULL, &tensor), AR_ERR_ARGUMENT, "ar_export_mode");
    assert_fails(ar_to_dlpack(a, AR_READ_ONLY, NULL, NULL), AR_ERR_ARGUMENT, "null");
    assert_fails(ar_to_dlpack(a, AR_READ_ONLY, OPTIONS(.device_type = 8), &tensor),
                 AR_ERR_UNSUPPORTED, "device type 8");
    assert_fails(ar_to_dlpack(a, AR_READ_ONLY, OPTIONS(.device_type = DL_PINNED), &tensor),
                 AR_ERR_UNSUPPORTED, "pinned");
    assert_fails(ar_get_dlpack_device(AR_NONE, &(int){0}, &(int){0}), AR_ERR_ARGUMENT, "AR_NONE");
    ar_free_dlpack(NULL);
    ar_free_dlpack_legacy(NULL);
}

/* This handler is registered before the driver starts, and so runs after the driver's own. */
static foreign_tensor *left_for_exit;

static void delete_at_exit(void)
{
    ar_free_dlpack(left_for_exit);
    if (left_for_exit && ar_get_stats().live_handles)
        _exit(3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_type_goes_there_and_back),        TEST(a_consumers_writes_reach_one_array),
        TEST(a_copy_is_the_consumers_alone),         TEST(strides_are_passed_on),
        TEST(scalars_and_empty_arrays_are_exported), TEST(a_tensor_outlives_its_scope_and_thread),
        TEST(bad_requests_leave_no_tensor),          TEST(a_layout_names_the_part_to_export)};
    if (atexit(delete_at_exit) != 0 || RUN_TESTS(tests))
        return 1;
    ar_array a = floats(0);
    return ar_to_dlpack(a, AR_READ_WRITE, NULL, &left_for_exit) != AR_OK || ar_release(a) != AR_OK;
}
