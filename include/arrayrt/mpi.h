/* Arrays across MPI ranks. This header is not part of <arrayrt.h>; link libarrayrt_mpi, which is
 * built for one implementation of MPI. docs/distributed.md has the costs.
 *
 * A function marked as local involves no other rank. Every rank must call the others, in one order.
 * They evaluate their operands, wait for them, and give a result on the operand's device. One
 * thread at a time may use a communicator, as MPI's level of thread support allows.
 *
 * If a rank brings an error handle or a bad argument, or cannot evaluate its operand or find room
 * for its result, every rank gets the same error, which names that rank. So too if ranks call
 * different functions, or disagree on a type, a shape or another argument. The communicator stays
 * usable. Only a failure of MPI, or of a driver once data has moved, is one rank's alone; pass it
 * on to the next call. */
#ifndef ARRAYRT_MPI_H
#define ARRAYRT_MPI_H

#include <arrayrt/manipulation.h>
#include <arrayrt/solvers.h>
#include <arrayrt/types.h>

#include <mpi.h>

typedef struct ar_mpi_comm ar_mpi_comm;

/* How arrays reach MPI. OpenCL's always go through pinned host memory. */
typedef enum {
    /* The CPU's go straight. CUDA's do if AR_MPI_CUDA_AWARE is 1 or, without that variable, if MPI
     * says that it takes them. */
    AR_MPI_TRANSFER_DETECT = 0,
    AR_MPI_TRANSFER_DIRECT = 1, /* CUDA's go straight: you vouch for your MPI */
    AR_MPI_TRANSFER_STAGED = 2, /* all are copied */
} ar_mpi_transfer;

/* A member that is 0 takes its default. */
typedef struct {
    size_t size;          /* sizeof(ar_mpi_options) */
    const char *backend;  /* the one in force */
    size_t message_bytes; /* longer messages are split; 16 to 2^31 - 1: 2^30 */
    ar_mpi_transfer transfer;
    int keep_device; /* if not 0, the device in force and the CPU's threads stay as they are */
} ar_mpi_options;

/* Works on a duplicate of `ranks`, whose errors are returned. `options` may be null.
 *
 * Rank i of a host selects GPU i of the backend, modulo their number, as ar_set_device does. With
 * no `backend`, AR_DEVICE overrides that. Ranks that share processors divide them: AR_NUM_THREADS
 * is set if it is not, which has effect only if the CPU backend has not been used yet. */
AR_API_EFFECT ar_status ar_mpi_open(MPI_Comm ranks, const ar_mpi_options *options,
                                    ar_mpi_comm **comm);
/* Waits until every rank closes, and makes the calls fail that they make meanwhile. It frees the
 * communicator whatever the status, unless called from a solver's callback, and does nothing with
 * null. Call it before MPI_Finalize. Arrays stay valid. */
AR_API_EFFECT ar_status ar_mpi_close(ar_mpi_comm *comm);

/* Local. These two give -1 for null. */
AR_API int ar_mpi_rank(const ar_mpi_comm *comm);
AR_API int ar_mpi_size(const ar_mpi_comm *comm);

typedef struct {
    int host_rank, host_size; /* among the ranks that share this host */
    bool cuda_aware;          /* CUDA's arrays go straight to MPI */
    uint64_t reserved[16];
} ar_mpi_info;

/* Counts for this rank, since the communicator was opened. */
typedef struct {
    uint64_t agreements;       /* all-reduces of 256 bytes, which carry errors and small sums */
    uint64_t collectives;      /* other collective calls of MPI */
    uint64_t collective_bytes; /* their sizes */
    uint64_t messages;         /* sent to one other rank */
    uint64_t message_bytes;    /* their sizes */
    uint64_t staged_bytes;     /* copied to or from pinned memory */
    uint64_t pinned_bytes;     /* allocated for that; it is reused, and grows as needed */
    uint64_t reserved[17];
} ar_mpi_stats;

/* Local. The counts of null are zeros. */
AR_API_EFFECT ar_status ar_mpi_get_info(const ar_mpi_comm *comm, ar_mpi_info *info);
AR_API ar_mpi_stats ar_mpi_get_stats(const ar_mpi_comm *comm);

typedef struct {
    int64_t start, stop;
} ar_mpi_range;

/* Local. This rank's part of `length` things in even parts: those in rank order, the first of them
 * longer by one where it does not divide. It is empty for null or a negative length. */
AR_API ar_mpi_range ar_mpi_even_part(const ar_mpi_comm *comm, int64_t length);

/* Evaluates `a`, which may be anything or AR_NONE, and tells whether that succeeded on all. */
AR_API_EFFECT ar_status ar_mpi_check(ar_mpi_comm *comm, ar_array a);

typedef enum { AR_MPI_SUM = 0, AR_MPI_PROD = 1, AR_MPI_MIN = 2, AR_MPI_MAX = 3 } ar_mpi_op;

/* Combines arrays of one type and shape, element by element, and gives every rank the same bits.
 * The type stays: integers wrap, and f16 and bf16 accumulate in f32 and are rounded once. For bools
 * SUM and MAX are `or`, and the others `and`. MIN and MAX propagate NaN, and refuse complex. */
AR_API ar_array ar_mpi_all_reduce(ar_mpi_comm *comm, ar_array a, ar_mpi_op op);

/* The root's array. On other ranks `a` only chooses the device, and may be AR_NONE for the one in
 * force. The same goes for the two functions that scatter. */
AR_API ar_array ar_mpi_broadcast(ar_mpi_comm *comm, ar_array a, int root);

/* The ranks' arrays, joined along an axis on which their lengths may differ. An array of rank 0
 * counts as a vector of one element. */
AR_API ar_array ar_mpi_all_gather(ar_mpi_comm *comm, ar_array a, int axis);
/* The same for the root alone. For the others the result has length 0 along the axis. */
AR_API ar_array ar_mpi_gather(ar_mpi_comm *comm, ar_array a, int axis, int root);

/* This rank's part of the root's array, which is cut along an axis. `lengths` has one for each
 * rank, or is null for even parts. Only the root's are read. */
AR_API ar_array ar_mpi_scatter(ar_mpi_comm *comm, ar_array a, int axis, const int64_t *lengths,
                               int root);
/* The same for the rows of a sparse matrix. A dense one is made sparse. */
AR_API ar_array ar_mpi_scatter_rows(ar_mpi_comm *comm, ar_array a, const int64_t *lengths,
                                    int root);

/* Each rank cuts its array along `split_axis`, as ar_mpi_scatter does, and joins the parts that it
 * gets along `concat_axis`. Only on that axis may shapes differ, and only if the two axes are the
 * same may `lengths`. */
AR_API ar_array ar_mpi_all_to_all(ar_mpi_comm *comm, ar_array a, int split_axis,
                                  const int64_t *lengths, int concat_axis);

/* For arrays that are the parts of a whole along an axis: this part, with `width` more of the whole
 * on either side, from as many ranks as that takes. Past its ends the whole goes on as for ar_pad,
 * so AR_PAD_WRAP is periodic. */
AR_API ar_array ar_mpi_halo_exchange(ar_mpi_comm *comm, ar_array a, int axis, int64_t width,
                                     ar_pad_mode mode);

/* A square sparse matrix whose rows are divided among the ranks. Vectors are divided likewise. */
typedef struct ar_mpi_matrix ar_mpi_matrix;

/* `rows` is this rank's: any number of them, with all the columns, following those of the rank
 * before. They are copied, by way of the host. A dense matrix is made sparse. */
AR_API_EFFECT ar_status ar_mpi_matrix_from_rows(ar_mpi_comm *comm, ar_array rows,
                                                ar_mpi_matrix **matrix);
/* Local. Does nothing with null. */
AR_API_EFFECT void ar_mpi_free_matrix(ar_mpi_matrix *matrix);
/* Local. The rows that this rank has; none for null. */
AR_API ar_mpi_range ar_mpi_matrix_rows(const ar_mpi_matrix *matrix);
/* Local. This rank's part of the main diagonal. */
AR_API ar_array ar_mpi_diagonal(const ar_mpi_matrix *matrix);

/* This rank's rows of `a` times a vector or dense matrix, given its rows of that. It sends each
 * other rank only the rows that that one needs. The product itself is lazy. */
AR_API ar_array ar_mpi_matmul(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array x);

/* The solvers of solvers.h, on this rank's part of `b`, of the start and of the result. Every rank
 * takes the same steps and gets the same report or error.
 *
 * Callbacks work on this rank's parts, and may call the functions above. `a` is null if there is a
 * `matvec`. An `inner_product` is that of the parts, which the solver adds up; `sum_parts` must be
 * null. Any rank may have `progress` or `observe`, and stop all. With a matrix, the default of
 * `max_iterations` is 10 times its order. */
AR_API ar_array ar_mpi_cg(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array b,
                          const ar_solver_options *options, ar_solver_report *report);
AR_API ar_array ar_mpi_bicgstab(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array b,
                                const ar_solver_options *options, ar_solver_report *report);
AR_API ar_array ar_mpi_gmres(ar_mpi_comm *comm, const ar_mpi_matrix *a, ar_array b,
                             const ar_solver_options *options, ar_solver_report *report);

#endif
