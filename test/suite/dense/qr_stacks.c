/* QR of many small matrices, which a GPU takes in steps over the whole stack. */
#include "support/stack.h"

#define MATRICES 33

/* Among ordinary matrices are one of zeros, one that is triangular already, and one in which what
 * is left of the second column has subnormal squares. */
static stack mixed_stack(matrix_case c)
{
    double tiny = real_type_of(c.dtype) == AR_F32 ? 0x1.8p-75 : 0x1.8p-537;
    stack a = sample_stack(c);
    EACH_ELEMENT(a, b, i, j)
    if (b == 1 || (b == 2 && i > j))
        AT(a, b, i, j) = 0;
    else if (b == 3 && j < 2)
        AT(a, b, i, j) = i == 0 ? 1 : j * i * tiny;
    return a;
}

static void check_qr(matrix_case c, bool complete)
{
    begin_case(complete ? "complete qr" : "reduced qr", c);
    int k = complete || c.rows < c.columns ? c.rows : c.columns;
    stack a = mixed_stack(c);
    ar_qr_result result = ar_qr(upload_stack(a, c.dtype), complete);
    stack q = read_stack("q", result.q, c.dtype, c.count, c.rows, k);
    stack r = read_stack("r", result.r, c.dtype, c.count, k, c.columns);
    check_orthonormal("Q^H Q", q);
    check_close("the triangle of R", r, stack_triangle(r, true));
    check_close("Q R", stack_product(q, r), a);
}

static void residuals_are_small(void **state)
{
    (void)state;
    check_qr((matrix_case){AR_F32, MATRICES, 7, 5, 0}, false);
    if (on_backend("opencl") && !is_long_run())
        return;
    for (EACH_LAPACK_TYPE(dtype)) {
        check_qr((matrix_case){dtype, MATRICES, 7, 5, 2}, true);
        check_qr((matrix_case){dtype, MATRICES, 5, 7, 0}, false);
    }
    check_qr((matrix_case){AR_F32, MATRICES, 1, 1, 0}, false);
    check_qr((matrix_case){AR_F32, MATRICES, 67, 40, 0}, false);
}

static void all_steps_share_their_plans(void **state)
{
    (void)state;
    if (on_backend("cpu"))
        skip();
    ar_stats before = ar_get_stats();
    check_qr((matrix_case){AR_F32, 2 * MATRICES + 1, 7, 5, 0}, false);
    ar_stats after = ar_get_stats();
    assert_int_equal(after.host_fallbacks, before.host_fallbacks);
    assert_int_equal(after.routine_calls, before.routine_calls);
    assert_in_range(after.plans - before.plans, 1, 7);
    assert_in_range(after.launches - before.launches, 1, 5 * 8 + 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(residuals_are_small),
                                       TEST(all_steps_share_their_plans)};
    return RUN_TESTS(tests);
}
