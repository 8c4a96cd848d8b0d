/* What a workload is: its inputs, its expression, and a reference that judges its outputs. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "host.h"

typedef struct {
    ar_shape shape;
    ar_dtype dtype;
    ar_rng rng;
} input_request;

/* Arrays that a function does not fill in stay AR_NONE. */
typedef struct {
    void (*make_inputs)(input_request *request, ar_array *in);
    void (*record)(const ar_array *in, ar_array *out);
    /* The outputs' largest relative error, against plain C in f64. */
    double (*error)(const host_arrays *arrays);
    double tolerance; /* for f32 */
    bool streams;     /* moving the inputs and outputs once is a fair floor for its time */
    bool records_only;
    int steps;        /* if not 0, a call has this many like steps, and the time is for one */
    const char *file; /* if not null, it is loaded into the first input before `make_inputs` */
} workload;

/* workloads/elementwise.c */
extern const workload copy_workload, fma_workload, unaligned_workload, black_scholes_workload,
    record_workload;
/* workloads/reductions.c */
extern const workload sqdist_workload, softmax_workload, standardize_workload, nearest_workload,
    column_sum_workload, row_sum_workload;
/* workloads/stencils.c */
extern const workload symmetrize_workload, jacobi_workload, stencil3d_workload;
/* workloads/linalg.c */
extern const workload cg_dense_workload, cg_csr_workload, cg_poisson_workload, cg_residual_workload,
    skewed_product_workload, gemm_workload;
/* workloads/fft.c */
extern const workload fft2_workload;
/* workloads/indexing.c */
extern const workload gather_workload, gather_new_indices_workload, scatter_add_workload,
    scatter_add_bins_workload, mask_select_workload;
/* workloads/sequences.c */
extern const workload cumsum_workload, histogram_workload, normal_workload, sort_workload,
    argsort_workload;
/* workloads/dense.c */
extern const workload matmul_workload, half_matmul_workload, solve_workload, cholesky_workload,
    svd_workload;
/* workloads/signals.c */
extern const workload fft_workload, fftn_workload, rfft2_workload, irfft2_workload,
    narrow_gaussian_workload, wide_gaussian_workload;
/* workloads/simulations.c */
extern const workload wave_workload, logistic_workload, nbody_workload;
/* workloads/loading.c */
extern const workload load_rows_workload, load_random_workload, load_dense_workload;
/* workloads/solvers.c */
extern const workload cg_1138_bus_workload, cg_bcsstk13_workload;

#endif
