/* A plugin from outside the tree loads by name, and what it refuses is planned again smaller. */
#include "controls.h"
#include "support/harness.h"
#include "support/random_graph.h"
#include "support/user_code.h"

#include <stdlib.h>
#include <string.h>

static unreliable_controls *controls;
static ar_target claimed;

static void need_groups(void)
{
    const char *inner = getenv("UNRELIABLE_INNER");
    if (!inner || !strstr(inner, "opencl"))
        skip();
}

/* Each new plan is for groups a quarter as large as the last. */
static int plans_until_groups_of(int size)
{
    int count = 0;
    for (int largest = claimed.max_group_size; largest > size; largest /= 4)
        count++;
    return count;
}

/* A tile takes groups of 256 and 32 x 33 elements. Each new plan has half the shared memory. */
static int plans_with_a_tile(size_t element_bytes)
{
    int count = 0;
    while (count < plans_until_groups_of(128) &&
           claimed.shared_bytes >> count >= element_bytes * 32 * 33)
        count++;
    return count;
}

static void loads_by_name(void **state)
{
    (void)state;
    ar_backend_info info;
    assert_ok(ar_get_backend_info("Unreliable", &info));
    assert_string_equal(info.path, PLUGIN_FOLDER "/libarrayrt_unreliable.so");
    ar_array total = ar_sum(ramp(AR_F32, 1, 100), AR_ALL_AXES);
    assert_string_equal(ar_backend_of(total), "unreliable");
    assert_values(total, 5050);
}

/* R4: the device has less shared memory than the tile of a wide type needs. */
static void a_tile_that_does_not_fit(void **state)
{
    (void)state;
    need_groups();
    const ar_dtype dtypes[] = {AR_F64, AR_C128};
    for (int i = 0; i < COUNT(dtypes); i++) {
        *controls = (unreliable_controls){.forbidden = "SHARED u64 staged"};
        ar_array a = ar_reshape(ar_astype(ramp(AR_F64, 0, 6400), dtypes[i]), AR_SHAPE(80, 80));
        assert_ok(ar_eval(a));
        double *sum = read_doubles(ar_add(a, ar_transpose(a)));
        for (size_t k = 0; k < 6400; k++)
            assert_int_equal(sum[k * (i + 1)], 81 * (k / 80 + k % 80));
        free(sum);
        assert_int_equal(controls->refusals, plans_with_a_tile(ar_dtype_size(dtypes[i])));
    }
}

static void groups_that_are_too_large(void **state)
{
    (void)state;
    need_groups();
    for (int late = 0; late < 2; late++) {
        *controls = (unreliable_controls){.largest_group = 32, .refuses_late = late};
        int64_t n = 100000 + late;
        ar_array x = ramp(AR_I64, 0, n);
        assert_int_equal(read_double(ar_sum(x, AR_ALL_AXES)), n * (n - 1) / 2);
        assert_int_equal(controls->refusals, plans_until_groups_of(32));
        /* The smaller plan is kept. */
        assert_int_equal(read_double(ar_sum(x, AR_ALL_AXES)), n * (n - 1) / 2);
        assert_int_equal(controls->refusals, plans_until_groups_of(32));
    }
}

static ar_array long_expression(ar_array x)
{
    for (int i = 0; i < 12; i++)
        x = ar_add(ar_mul(x, x), ar_int(i));
    return x;
}

static void a_kernel_that_is_too_long(void **state)
{
    (void)state;
    ar_array x = ramp(AR_U32, 2, 5), y = long_expression(x);
    char *source = ar_explain(y, AR_EXPLAIN_SOURCE);
    *controls = (unreliable_controls){.longest_source = strlen(source) - 200};
    free(source);
    assert_true(launches_for(y) > 1);
    for (uint32_t k = 0; k < 5; k++) {
        uint32_t expected = k + 2;
        for (uint32_t i = 0; i < 12; i++)
            expected = expected * expected + i;
        assert_int_equal(read_element(y, k), expected);
    }
}

static void random_graphs_in_their_smallest_plans(void **state)
{
    (void)state;
    need_groups();
    *controls = (unreliable_controls){.forbidden = "KERNEL(256)"};
    for (uint64_t seed = 0; seed < 6; seed++)
        run_random_graph(seed, (graph_options){.most_elements = 100000});
    assert_true(controls->refusals > 0);
}

static void a_device_that_takes_nothing_is_an_error(void **state)
{
    (void)state;
    *controls = (unreliable_controls){.forbidden = AR_KERNEL_NAME};
    ar_array y = ar_negative(ramp(AR_I16, 1, 2));
    assert_fails(ar_eval(y), AR_ERR_LIMIT, "fused(negative", "too large for this device",
                 "source is in");
    controls->forbidden = NULL;
    assert_values(y, -1, -2);
}

int main(void)
{
    controls = find_controls();
    require_backend();
    /* Making an array opens the device. */
    ar_release(ar_zeros(AR_F32, AR_SHAPE(1)));
    claimed = controls->claimed;
    const struct CMUnitTest tests[] = {
        TEST(loads_by_name),
        TEST(a_tile_that_does_not_fit),
        TEST(groups_that_are_too_large),
        TEST(a_kernel_that_is_too_long),
        TEST(random_graphs_in_their_smallest_plans),
        TEST(a_device_that_takes_nothing_is_an_error),
    };
    return RUN_TESTS(tests);
}
