/* A solve's arguments, its beginning and its end. */
#include "mpi/solve.h"

#include "solvers/jacobi.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef ar_array (*method)(ar_array a, ar_array b, const ar_solver_options *options,
                           ar_solver_report *report);

static void check_options(ar_mpi_solve *solve)
{
    const ar_solver_options *user = &solve->user;
    if (!solve->a == !user->matvec)
        ar_mpi_fail(&solve->call, AR_ERR_ARGUMENT, "takes a matrix or `matvec`, but has %s",
                    solve->a ? "both" : "neither");
    if (user->jacobi && (user->matvec || user->preconditioner))
        ar_mpi_fail(&solve->call, AR_ERR_ARGUMENT, "`jacobi` does not go with `%s`",
                    user->matvec ? "matvec" : "preconditioner");
    if (user->sum_parts)
        ar_mpi_fail(&solve->call, AR_ERR_ARGUMENT, "`sum_parts` must be null");
}

/* All that decides the solver's course. */
static void state_options(ar_mpi_solve *solve)
{
    const ar_solver_options *user = &solve->user;
    ar_mpi_state(&solve->call,
                 "%s%s%s%s%s, rtol %.17g, atol %.17g, max_iterations %" PRId64 ", restart %" PRId64
                 ", check_every %" PRId64,
                 user->matvec ? "matvec" : "", user->start.bits ? ", start" : "",
                 user->jacobi ? ", jacobi" : "", user->preconditioner ? ", preconditioner" : "",
                 user->inner_product ? ", inner_product" : "", user->rtol, user->atol,
                 user->max_iterations, user->restart, user->check_every);
}

/* The solver is not shown the matrix, so `b` brings the common type. */
static ar_array in_common_type(ar_mpi_solve *solve, ar_array b)
{
    const ar_array operands[] = {b, solve->user.start, solve->a ? solve->a->own : AR_NONE};
    ar_dtype dtypes[3], dtype = AR_NO_DTYPE;
    int count = 0;
    for (int i = 0; i < 3; i++)
        if (operands[i].bits && ar_mpi_try(&solve->call, ar_check(operands[i])))
            dtypes[count++] = ar_dtype_of(operands[i]);
    if (!ar_mpi_try(&solve->call, ar_result_type(0, NULL, count, dtypes, &dtype)))
        return AR_NONE;
    return ar_astype(b, ar_isdtype(dtype, AR_DTYPES_BOOL | AR_DTYPES_INTEGRAL) ? AR_F64 : dtype);
}

static void invert_diagonal(ar_mpi_solve *solve)
{
    ar_mpi_call *call = &solve->call;
    ar_array diagonal = ar_astype(ar_mpi_diagonal(solve->a), call->terms.dtype);
    ar_array zeros = ar_equal(diagonal, ar_int(0)), count = ar_count_nonzero(zeros, AR_ALL_AXES);
    solve->inverse_diagonal = ar_jacobi_factors(diagonal);
    int64_t found = 0, row = 0;
    if (ar_mpi_try(call, AR_EVAL(solve->inverse_diagonal, count)) &&
        ar_mpi_try(call, ar_to_int64(count, &found)) && found &&
        ar_mpi_try(call, ar_to_int64(ar_argmax(zeros, AR_ALL_AXES), &row)))
        ar_mpi_fail(call, AR_ERR_LINALG,
                    "`jacobi` divides by the diagonal, which is 0 in row %" PRId64,
                    solve->a->rows.start + row);
}

static void take_matrix(ar_mpi_solve *solve, ar_array b)
{
    const ar_mpi_matrix *a = solve->a;
    if (!ar_mpi_check_matrix(&solve->call, a, b))
        return;
    size_t size = ar_dtype_size(ar_dtype_of(b));
    ar_mpi_plan_ghosts(&solve->call, &solve->messages, a, size);
    solve->sent_bytes = (size_t)a->totals[AR_MPI_OUTGOING] * size;
    solve->blank = ar_mpi_allocate(&solve->call,
                                   a->totals[AR_MPI_OUTGOING] + a->totals[AR_MPI_INCOMING], size);
    if (solve->user.jacobi && ar_mpi_sound(&solve->call))
        invert_diagonal(solve);
}

static ar_array prepare(ar_mpi_solve *solve, ar_array b, const ar_solver_options *options)
{
    ar_mpi_call *call = &solve->call;
    ar_mpi_read_options(call, &solve->user, sizeof solve->user, options);
    check_options(solve);
    b = ar_mpi_operand(call, b);
    if (ar_ndim(b) != 1)
        ar_mpi_fail(call, AR_ERR_SHAPE, "`b` must be a vector, but has %d axes", ar_ndim(b));
    b = in_common_type(solve, b);
    ar_mpi_state_array(call, b, 0);
    if (solve->a)
        take_matrix(solve, b);
    state_options(solve);
    solve->is_watched[AR_MPI_PROGRESS] = solve->user.progress != NULL;
    solve->is_watched[AR_MPI_OBSERVE] = solve->user.observe != NULL;
    return b;
}

static void end_together(ar_mpi_solve *solve)
{
    bool is_due = solve->a && !ar_mpi_has_exchanged(solve);
    if (is_due)
        ar_mpi_start(&solve->call, &solve->messages, solve->blank,
                     solve->blank + solve->sent_bytes);
    ar_mpi_agree(&solve->call, NULL);
    if (is_due)
        ar_mpi_wait(&solve->call, &solve->messages);
}

/* A preconditioner may itself be a solve. */
static ar_array run(ar_mpi_solve *solve, method solver, ar_array b, ar_solver_report *report)
{
    ar_mpi_comm *comm = solve->call.comm;
    ar_mpi_call *outer = comm->solve;
    comm->solve = &solve->call;
    ar_solver_options options = ar_mpi_callbacks(solve);
    ar_array x = solver(AR_NONE, b, &options, report);
    ar_mpi_try(&solve->call, ar_check(x));
    end_together(solve);
    comm->solve = outer;
    if (outer && solve->call.settled)
        ar_mpi_adopt(outer, &solve->call);
    return x;
}

static ar_array solve_with(const char *function, method solver, ar_mpi_comm *comm,
                           const ar_mpi_matrix *a, ar_array b, const ar_solver_options *options,
                           ar_solver_report *report)
{
    ar_mpi_solve solve = {.a = a, .exchanged_at = UINT64_MAX};
    ar_solver_report outcome = {0};
    ar_mpi_begin(&solve.call, comm, function);
    b = prepare(&solve, b, options);
    ar_array x = AR_NONE;
    if (ar_mpi_agree(&solve.call,
                     &(ar_mpi_rider){solve.is_watched, AR_MPI_WATCHERS, AR_BOOL, AR_MPI_MAX}))
        x = run(&solve, solver, b, report ? &outcome : NULL);
    if (!ar_mpi_sound(&solve.call))
        outcome = (ar_solver_report){
            .reason = AR_SOLVER_FAILED, .iterations = outcome.iterations, .residual = NAN};
    if (report)
        *report = outcome;
    ar_mpi_free_messages(&solve.messages);
    free(solve.blank);
    return ar_mpi_finish(&solve.call, x);
}

ar_array ar_mpi_cg(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array b,
                   const ar_solver_options *options, ar_solver_report *report)
{
    return solve_with(__func__, ar_cg, comm, a, b, options, report);
}

ar_array ar_mpi_bicgstab(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array b,
                         const ar_solver_options *options, ar_solver_report *report)
{
    return solve_with(__func__, ar_bicgstab, comm, a, b, options, report);
}

ar_array ar_mpi_gmres(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array b,
                      const ar_solver_options *options, ar_solver_report *report)
{
    return solve_with(__func__, ar_gmres, comm, a, b, options, report);
}
