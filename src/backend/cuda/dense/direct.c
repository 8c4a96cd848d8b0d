/* LU, Cholesky, QR and the solves, which take a fixed number of steps. The batched functions of
 * cuBLAS that report only bad arguments do so on the host. */
#include "backend/cuda/dense/method.h"

static ar_status list_part(const ar_piece *piece, int list, void *first, ar_dense_role role,
                           ar_error *error)
{
    return ar_list_matrices(piece, list, first, piece->problem->bytes[role], error);
}

static ar_status check_arguments(int info, const char *what, ar_error *error)
{
    return info ? AR_FAIL(error, AR_ERR_RUNTIME, "%s refused argument %d", what, -info) : AR_OK;
}

static ar_status measure_lu(const ar_piece *piece, ar_needs *needs, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    int length = 0;
    AR_TRY(AR_TYPED(p->dtype, cusolverDn, getrf_bufferSize, piece->solver->handle, p->m, p->n, NULL,
                    p->m, &length));
    needs->device = (size_t)length * ar_element_bytes(piece);
    return AR_OK;
}

static ar_status plain_lu(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    return AR_TYPED(p->dtype, cusolverDn, getrf, piece->solver->handle, p->m, p->n, piece->a, p->m,
                    piece->work, piece->pivots, piece->info);
}

static ar_status batched_lu(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    AR_TRY(list_part(piece, 0, piece->a, AR_DENSE_A, error));
    return AR_TYPED(p->dtype, cublas, getrfBatched, piece->solver->blas, p->n, piece->lists[0],
                    p->n, piece->pivots, piece->info, piece->count);
}

const ar_method ar_plain_lu = {plain_lu, measure_lu, .most = 1};
const ar_method ar_batched_lu = {batched_lu, .most = AR_MOST_LISTED, .uses_lists = true};

static cublasOperation_t operation_of(const ar_dense_problem *p)
{
    return p->operation == 'N' ? CUBLAS_OP_N : p->operation == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

static ar_status plain_lu_solve(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    return AR_TYPED(p->dtype, cusolverDn, getrs, piece->solver->handle, operation_of(p), p->n,
                    p->columns, piece->a, p->n, piece->pivots, piece->b, p->n, piece->info);
}

static ar_status batched_lu_solve(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    int info = 0;
    AR_TRY(list_part(piece, 0, piece->a, AR_DENSE_A, error));
    AR_TRY(list_part(piece, 1, piece->b, AR_DENSE_B, error));
    AR_TRY(AR_TYPED(p->dtype, cublas, getrsBatched, piece->solver->blas, operation_of(p), p->n,
                    p->columns, piece->lists[0], p->n, piece->pivots, piece->lists[1], p->n, &info,
                    piece->count));
    return check_arguments(info, "cuBLAS's getrsBatched", error);
}

const ar_method ar_plain_lu_solve = {plain_lu_solve, .most = 1};
const ar_method ar_batched_lu_solve = {batched_lu_solve, .most = AR_MOST_LISTED,
                                       .uses_lists = true};

/* The arguments that every form of trsm has in common, from its side to B's rows and columns. */
#define TRSM_FORM(p)                                                                               \
    (p)->left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT,                                              \
        (p)->upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER, operation_of(p),             \
        (p)->unit_diagonal ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, rows_of_b(p),                \
        (p)->left ? (p)->columns : (p)->n

static int rows_of_b(const ar_dense_problem *p)
{
    return p->left ? p->n : p->columns;
}

static ar_status plain_triangular(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    return AR_TYPED(p->dtype, cublas, trsm, piece->solver->blas, TRSM_FORM(p),
                    ar_dense_one(p->dtype), piece->a, p->n, piece->b, rows_of_b(p));
}

static ar_status batched_triangular(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    AR_TRY(list_part(piece, 0, piece->a, AR_DENSE_A, error));
    AR_TRY(list_part(piece, 1, piece->b, AR_DENSE_B, error));
    return AR_TYPED(p->dtype, cublas, trsmBatched, piece->solver->blas, TRSM_FORM(p),
                    ar_dense_one(p->dtype), piece->lists[0], p->n, piece->lists[1], rows_of_b(p),
                    piece->count);
}

const ar_method ar_plain_triangular = {plain_triangular, .most = 1};
const ar_method ar_batched_triangular = {batched_triangular, .most = AR_MOST_LISTED,
                                         .uses_lists = true};

static ar_status measure_cholesky(const ar_piece *piece, ar_needs *needs, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    cudaDataType type = ar_cuda_type(p->dtype);
    return AR_VENDOR(cusolverDn, Xpotrf_bufferSize, piece->solver->handle, piece->solver->defaults,
                     CUBLAS_FILL_MODE_LOWER, p->n, type, NULL, p->n, type, &needs->device,
                     &needs->host);
}

static ar_status plain_cholesky(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    cudaDataType type = ar_cuda_type(p->dtype);
    return AR_VENDOR(cusolverDn, Xpotrf, piece->solver->handle, piece->solver->defaults,
                     CUBLAS_FILL_MODE_LOWER, p->n, type, piece->a, p->n, type, piece->work,
                     piece->room.device, piece->host_work, piece->room.host, piece->info);
}

static ar_status batched_cholesky(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    AR_TRY(list_part(piece, 0, piece->a, AR_DENSE_A, error));
    return AR_TYPED(p->dtype, cusolverDn, potrfBatched, piece->solver->handle,
                    CUBLAS_FILL_MODE_LOWER, p->n, piece->lists[0], p->n, piece->info, piece->count);
}

const ar_method ar_plain_cholesky = {plain_cholesky, measure_cholesky, .most = 1};
const ar_method ar_batched_cholesky = {batched_cholesky, .most = AR_MOST_LISTED,
                                       .uses_lists = true};

static int reflector_count(const ar_dense_problem *p)
{
    return p->m < p->n ? p->m : p->n;
}

/* The reflectors' scales are the interim result. */
static size_t scale_bytes(const ar_piece *piece)
{
    return (size_t)reflector_count(piece->problem) * ar_element_bytes(piece);
}

static ar_status measure_qr(const ar_piece *piece, ar_needs *needs, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    cudaDataType type = ar_cuda_type(p->dtype);
    int length = 0;
    AR_TRY(AR_VENDOR(cusolverDn, Xgeqrf_bufferSize, piece->solver->handle, piece->solver->defaults,
                     p->m, p->n, type, NULL, p->m, type, NULL, type, &needs->device, &needs->host));
    AR_TRY(AR_TYPED_OF(p->dtype, cusolverDn, orgqr_bufferSize, ungqr_bufferSize,
                       piece->solver->handle, p->m, p->columns, reflector_count(p), NULL, p->m,
                       NULL, &length));
    if (needs->device < (size_t)length * ar_element_bytes(piece))
        needs->device = (size_t)length * ar_element_bytes(piece);
    needs->interim = scale_bytes(piece);
    return AR_OK;
}

/* cuBLAS's batched QR takes norms without scaling, so tiny elements give it a Q that is not
 * orthonormal. The core takes stacks of small matrices another way. */
static ar_status plain_qr(ar_piece *piece, ar_error *error)
{
    const ar_dense_problem *p = piece->problem;
    cudaDataType type = ar_cuda_type(p->dtype);
    AR_TRY(AR_VENDOR(cusolverDn, Xgeqrf, piece->solver->handle, piece->solver->defaults, p->m, p->n,
                     type, piece->a, p->m, type, piece->interim, type, piece->work,
                     piece->room.device, piece->host_work, piece->room.host, piece->info));
    AR_TRY(ar_copy_on_device(piece, piece->u, piece->a, (size_t)p->m * scale_bytes(piece), error));
    return AR_TYPED_OF(p->dtype, cusolverDn, orgqr, ungqr, piece->solver->handle, p->m, p->columns,
                       reflector_count(p), piece->u, p->m, piece->interim, piece->work,
                       ar_work_length(piece), piece->info);
}

const ar_method ar_plain_qr = {plain_qr, measure_qr, .most = 1};
