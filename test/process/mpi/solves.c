/* The solvers on parts, against the same solvers on the whole. */
#include "systems.h"

#define ORDER 37
#define SIDE 12

static void assert_close(ar_array actual, ar_array expected, double tolerance)
{
    check_shape(actual, ar_shape_of(expected), __FILE__, __LINE__);
    assert_int_equal(ar_dtype_of(actual), ar_dtype_of(expected));
    ar_array errors = ar_abs(ar_sub(ar_to_device(actual, "cpu", 0), expected));
    assert_values(ar_all(ar_less_equal(errors, ar_num(tolerance)), AR_ALL_AXES), true);
}

static void check_solve(int which, ar_dtype dtype, way how, ar_solver_options *options)
{
    ar_scope scope = ar_scope_begin();
    bool is_narrow = dtype == AR_F32 || dtype == AR_C64;
    options->rtol = is_narrow ? 1e-5 : 1e-10;
    partition parts = divide(ORDER, how);
    ar_array dense = scattered_matrix(dtype, ORDER, which != CG);
    ar_array b = counting(AR_I32, AR_SHAPE(ORDER));
    b = is_thorough() ? b : ar_astype(b, dtype);
    ar_solver_report alone, together;
    ar_array expected = methods[which].whole(ar_csr_from_dense(dense), b, options, &alone);
    ar_mpi_matrix *a = divide_matrix(comm, dense, &parts);
    if (options->start.bits)
        options->start = to_tested(own_part(options->start, 0, &parts));
    ar_array x =
        methods[which].divided(comm, a, to_tested(own_part(b, 0, &parts)), options, &together);
    assert_close(x, own_part(expected, 0, &parts), 10 * options->rtol);
    assert_int_equal(together.reason, AR_SOLVER_CONVERGED);
    assert_in_range(together.iterations, alone.iterations - 1, alone.iterations + 1);
    assert_same_on_all(&together.iterations, sizeof together.iterations);
    assert_same_on_all(&together.residual, sizeof together.residual);
    ar_mpi_free_matrix(a);
    ar_scope_end(scope, AR_NONE);
}

static void each_method_matches_one_process(void **state)
{
    (void)state;
    for (int which = CG; which < (is_thorough() ? METHODS : CG + 1); which++)
        for (way how = EVEN; how < WAYS; how++)
            check_solve(which, AR_F64, how, SOLVER_OPTIONS(.restart = 6));
}

static void options_and_types(void **state)
{
    (void)state;
    skip_unless_thorough();
    for (int which = CG; which < METHODS; which++) {
        check_solve(which, AR_C128, UNEVEN, SOLVER_OPTIONS(.jacobi = true));
        check_solve(which, AR_F32, EMPTY_ENDS, SOLVER_OPTIONS(.check_every = 4));
        check_solve(which, AR_I64, EVEN, SOLVER_OPTIONS(.start = ar_ones(AR_I32, AR_SHAPE(ORDER))));
    }
    /* Its sums outgrow the agreement. */
    check_solve(GMRES, AR_C128, UNEVEN, SOLVER_OPTIONS(.restart = 40));
}

static void the_matrix_may_have_any_scale(void **state)
{
    (void)state;
    skip_unless_thorough();
    partition parts = divide(ORDER, UNEVEN);
    ar_array dense = scattered_matrix(AR_F32, ORDER, false), b = counting(AR_F32, AR_SHAPE(ORDER));
    ar_array expected = own_part(ar_solve(dense, b), 0, &parts);
    for (int i = 0; i < 2 * METHODS; i++) {
        ar_array scale = ar_num(i % 2 ? 0x1p90 : 0x1p-110);
        ar_mpi_matrix *a = divide_matrix(comm, ar_mul(dense, scale), &parts);
        ar_array own = to_tested(own_part(ar_mul(b, scale), 0, &parts));
        assert_close(methods[i / 2].divided(comm, a, own, NULL, NULL), expected, 1e-4);
        ar_mpi_free_matrix(a);
    }
}

static ar_array second_difference(void *context, ar_array x)
{
    (void)context;
    ar_array wide = ar_mpi_halo_exchange(comm, x, 0, 1, AR_PAD_CONSTANT);
    return ar_sub(ar_mul(x, ar_int(2)),
                  ar_add(between(wide, 0, 0, -2), between(wide, 0, 2, AR_END)));
}

/* The solution for a right-hand side of twos is i (n + 1 - i). */
static void a_function_serves_as_the_matrix(void **state)
{
    (void)state;
    skip_unless_thorough();
    partition parts = divide(ORDER, UNEVEN);
    ar_array i = own_part(counting(AR_F64, AR_SHAPE(ORDER)), 0, &parts);
    ar_array x = ar_mpi_cg(comm, NULL, to_tested(ar_full_like(i, ar_int(2))),
                           SOLVER_OPTIONS(.rtol = 1e-12, .matvec = second_difference), NULL);
    assert_close(x, ar_mul(i, ar_sub(ar_int(ORDER + 1), i)), 1e-8);
}

static ar_array solve_exactly(void *matrix, ar_array x)
{
    return ar_mpi_cg(comm, matrix, x, SOLVER_OPTIONS(.rtol = 1e-12), NULL);
}

static void a_preconditioner_may_communicate(void **state)
{
    (void)state;
    skip_unless_thorough();
    ar_array b;
    ar_solver_report report;
    ar_mpi_matrix *a = divide_poisson(SIDE, &b);
    ar_array x = ar_mpi_cg(comm, a, b,
                           SOLVER_OPTIONS(.context = a, .preconditioner = solve_exactly), &report);
    assert_close(x, ar_to_device(ar_ones_like(b), "cpu", 0), 1e-8);
    assert_int_equal(report.iterations, 1);
    ar_mpi_free_matrix(a);
}

static bool stop_at_three(void *context, int64_t iterations, double residual)
{
    (void)context, (void)residual;
    return iterations < 3;
}

static bool stop_at_once(void *context, ar_array x)
{
    *(int64_t *)context = ar_size(x);
    return false;
}

static void one_rank_stops_all(void **state)
{
    (void)state;
    ar_array b;
    ar_mpi_matrix *a = divide_poisson(SIDE, &b);
    const ar_solver_options *options =
        SOLVER_OPTIONS(.progress = rank == last ? stop_at_three : NULL);
    for (int which = CG; which < (is_thorough() ? METHODS : CG + 1); which++) {
        ar_solver_report report;
        assert_ok(ar_check(methods[which].divided(comm, a, b, options, &report)));
        assert_int_equal(report.reason, AR_SOLVER_STOPPED);
        assert_int_equal(report.iterations, 3);
        int64_t seen = -1;
        const ar_solver_options *observed =
            SOLVER_OPTIONS(.restart = 4, .check_every = -1, .context = &seen,
                           .observe = rank ? NULL : stop_at_once);
        assert_ok(ar_check(methods[which].divided(comm, a, b, observed, &report)));
        assert_int_equal(report.reason, AR_SOLVER_STOPPED);
        assert_int_equal(report.iterations, which == GMRES ? 4 : 1);
        assert_int_equal(seen, rank ? -1 : ar_size(b));
    }
    assert_error(ar_mpi_cg(comm, a, b, SOLVER_OPTIONS(.max_iterations = 2), NULL), AR_ERR_LINALG,
                 size > 1 ? "on every rank" : "on rank 0", "did not converge");
    ar_mpi_free_matrix(a);
}

/* The difference between two solves leaves out their beginnings and ends. */
static void check_step(int which, bool jacobi, int agreements, int products, int most_launches)
{
    const int steps = 3, neighbours = (rank != 0) + (rank != last);
    ar_array b;
    ar_mpi_matrix *a = divide_poisson(SIDE, &b);
    ar_mpi_stats costs[2];
    uint64_t launches[2];
    for (int i = 0; i < 2; i++) {
        ar_solver_report report;
        ar_mpi_stats before = ar_mpi_get_stats(comm);
        launches[i] = tested_stats().launches;
        assert_ok(ar_check(methods[which].divided(
            comm, a, b, SOLVER_OPTIONS(.max_iterations = 2 + i * steps, .jacobi = jacobi),
            &report)));
        launches[i] = tested_stats().launches - launches[i];
        costs[i] = stats_since(comm, before);
    }
    assert_int_equal(costs[1].agreements - costs[0].agreements, steps * agreements);
    assert_int_equal(costs[1].collectives, 0);
    assert_int_equal(costs[1].pinned_bytes, 0);
    assert_int_equal(costs[1].messages - costs[0].messages, steps * products * neighbours);
    assert_int_equal(costs[1].message_bytes - costs[0].message_bytes,
                     steps * products * neighbours * SIDE * 8);
    if (is_tested("cpu"))
        assert_in_range(launches[1] - launches[0], steps, steps * most_launches);
    ar_mpi_free_matrix(a);
}

/* docs/distributed.md gives these. */
static void the_cost_of_a_step(void **state)
{
    (void)state;
    check_step(CG, false, 2, 1, 8);
    if (!is_thorough())
        return;
    check_step(CG, true, 2, 1, 9);
    check_step(BICGSTAB, false, 3, 2, 15);
    check_step(GMRES, false, 3, 1, 12);
}

int test_solves(void)
{
    const struct CMUnitTest solves[] = {
        RANKS_TEST(each_method_matches_one_process),
        RANKS_TEST(options_and_types),
        RANKS_TEST(the_matrix_may_have_any_scale),
        RANKS_TEST(a_function_serves_as_the_matrix),
        RANKS_TEST(a_preconditioner_may_communicate),
        RANKS_TEST(one_rank_stops_all),
        RANKS_TEST(the_cost_of_a_step),
    };
    return cmocka_run_group_tests(solves, NULL, NULL);
}
