/* What a GEMM takes in of the work around it. */
#include "graphs.h"

enum { M = 30, K = 20, N = 40 };

static const ar_gemm *only_gemm(const ar_plan *plan)
{
    assert_int_equal(plan->step_count, 1);
    assert_int_equal(plan->slots[plan->slot_count - 1].bytes, allocated_bytes(plan));
    return (const ar_gemm *)plan->steps[0].routine->problem;
}

static int plain_product(void)
{
    return gemm(leaf(SHAPE(M, K)), leaf(SHAPE(K, N)));
}

static void slices_are_read_where_they_lie(void **state)
{
    (void)state;
    int whole = leaf(SHAPE(4, 50, 60));
    output(gemm(view(whole, SHAPE(3, M, K), LIST(3000, 60, 1), 61),
                view(whole, SHAPE(3, K, N), LIST(3000, 1, 60), 3005)));
    const ar_gemm *made = only_gemm(plan_for(&gpu));
    assert_true(made->a.offset == 61 && made->a.pitch == 60 && made->a.stride == 3000);
    assert_true(made->b.offset == 3005 && made->b.pitch == 60 && made->b.transposed);
}

static void a_stack_of_few_rows_against_one_matrix_is_one_product(void **state)
{
    int b = leaf(SHAPE(K, N));
    output(gemm(view(leaf(SHAPE(M, 9, K)), SHAPE(M, 1, K), LIST(180, 0, 1), K), b));
    assert_int_equal(only_gemm(plan_for(&cpu))->m, M);
    clear_graph(state);
    b = leaf(SHAPE(K, N));
    output(gemm(view(leaf(SHAPE(M, 9, K)), SHAPE(M, 2, K), LIST(180, K, 1), K), b));
    assert_int_equal(((const ar_gemm *)plan_for(&cpu)->steps[1].routine->problem)->m, 2 * M);
}

static void only_the_slice_of_a_lazy_array_is_computed(void **state)
{
    (void)state;
    int lazy = apply(AR_OP_EXP, shared(leaf(SHAPE(1000, 60))), -1);
    output(gemm(view(lazy, SHAPE(M, K), LIST(60, 1), 0), leaf(SHAPE(K, N))));
    assert_in_range(allocated_bytes(plan_for(&cpu)), 0, (M * K + M * N) * sizeof(float));
}

static void a_gpu_aligns_a_slice_that_is_used_often(void **state)
{
    (void)state;
    output(gemm(view(leaf(SHAPE(M, 61)), SHAPE(M, K), LIST(61, 1), 0), leaf(SHAPE(K, 4096))));
    assert_int_equal(plan_for(&cpu)->step_count, 1);
    assert_int_equal(plan_for(&gpu)->step_count, 2);
}

static void scales_and_an_addend_are_taken_in_within_bounds(void **state)
{
    (void)state;
    int a = apply(AR_OP_MUL, scalar(), leaf(SHAPE(M, K)));
    int c = apply(AR_OP_MUL, leaf(SHAPE(M, N)), scalar());
    output(apply(AR_OP_SUB, c, gemm(a, leaf(SHAPE(K, N)))));
    const ar_plan *plan = plan_for(&cpu);
    const ar_gemm *made = only_gemm(plan);
    assert_true(made->alpha == -1 && made->beta == 1 && made->scaled_alpha && made->scaled_beta);
    assert_int_equal(plan->bound_count, 2);
    plan = plan_with(&cpu, (ar_policy){.any_scalars = true});
    assert_true(plan->step_count == 3 && plan->bound_count == 0);
}

static void a_bias_is_taken_in_unless_the_device_refuses(void **state)
{
    (void)state;
    output(apply(AR_OP_ADD, plain_product(), leaf(SHAPE(N))));
    const ar_gemm *made = only_gemm(plan_for(&cpu));
    assert_true(made->beta == 1 && made->c.pitch == 0);
    assert_int_equal(plan_with(&cpu, (ar_policy){.restraint = 1})->step_count, 2);
}

static void a_product_that_is_needed_elsewhere_stays_whole(void **state)
{
    (void)state;
    int twice = plain_product(), c = leaf(SHAPE(M, N));
    output(apply(AR_OP_ADD, apply(AR_OP_ADD, twice, c), twice));
    output(apply(AR_OP_ADD, shared(plain_product()), c));
    const ar_plan *plan = plan_for(&cpu);
    int products = 0;
    for (const ar_step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        products += step->routine && !((const ar_gemm *)step->routine->problem)->beta;
    assert_int_equal(products, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(slices_are_read_where_they_lie),
        TEST(a_stack_of_few_rows_against_one_matrix_is_one_product),
        TEST(only_the_slice_of_a_lazy_array_is_computed),
        TEST(a_gpu_aligns_a_slice_that_is_used_often),
        TEST(scales_and_an_addend_are_taken_in_within_bounds),
        TEST(a_bias_is_taken_in_unless_the_device_refuses),
        TEST(a_product_that_is_needed_elsewhere_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
