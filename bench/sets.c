/* The rows of bench_suite, and their sizes. */
#include "sets.h"

#include <string.h>

#define COUNT(rows) ((int)(sizeof(rows) / sizeof *(rows)))

#define CPU_N (1 << 24)
#define GPU_N (1 << 28)
#define PEER_ROWS 20

static const suite_row main_rows[] = {
    {"copy", &copy_workload, AR_F32, {CPU_N}, {GPU_N}},
    {"fma", &fma_workload, AR_F32, {CPU_N}, {GPU_N}},
    {"fma_small", &fma_workload, AR_F32, {1024}, {1024}},
    {"black_scholes", &black_scholes_workload, AR_F32, {CPU_N}, {GPU_N}},
    {"sqdist", &sqdist_workload, AR_F32, {CPU_N}, {GPU_N}},
    {"symmetrize", &symmetrize_workload, AR_F32, {4096, 4096}, {16384, 16384}},
    {"softmax", &softmax_workload, AR_F32, {CPU_N / 4096, 4096}, {GPU_N / 4096, 4096}},
    {"standardize", &standardize_workload, AR_F32, {CPU_N / 256, 256}, {GPU_N / 256, 256}},
    {"jacobi", &jacobi_workload, AR_F32, {4096, 4096}, {16384, 16384}},
    {"nearest", &nearest_workload, AR_F32, {1 << 16, 16}, {1 << 20, 16}},
    {"cg_dense_128", &cg_dense_workload, AR_F32, {128}, {128}},
    {"cg_csr_128", &cg_csr_workload, AR_F32, {128}, {128}},
    {"cg_dense_1024", &cg_dense_workload, AR_F32, {1024}, {1024}},
    {"cg_csr_1024", &cg_csr_workload, AR_F32, {1024}, {1024}},
    {"cg_dense_4096", &cg_dense_workload, AR_F32, {4096}, {4096}},
    {"cg_csr_4096", &cg_csr_workload, AR_F32, {4096}, {4096}},
    {"cg_poisson", &cg_poisson_workload, AR_F32, {1024}, {2048}},
    {"fft2_256", &fft2_workload, AR_F32, {256, 256}, {256, 256}},
    {"fft2_1024", &fft2_workload, AR_F32, {1024, 1024}, {1024, 1024}},
    {"fft2_4096", &fft2_workload, AR_F32, {4096, 4096}, {4096, 4096}},
    /* The extra rows, which peers.py does not have. */
    {"fma_odd", &fma_workload, AR_F32, {CPU_N - 3}, {GPU_N - 3}},
    {"fma_unaligned", &unaligned_workload, AR_F32, {CPU_N}, {GPU_N}},
    {"fma_f64", &fma_workload, AR_F64, {CPU_N / 2}, {GPU_N / 2}},
    {"symmetrize_odd_f64", &symmetrize_workload, AR_F64, {4099, 4099}, {11583, 11583}},
    {"stencil_3d", &stencil3d_workload, AR_F32, {255, 255, 255}, {641, 641, 641}},
    {"gaussian_2", &narrow_gaussian_workload, AR_F32, {4096, 4096}, {4096, 4096}},
    {"gaussian_16", &wide_gaussian_workload, AR_F32, {4096, 4096}, {4096, 4096}},
    {"sum_tall_axis0", &column_sum_workload, AR_F32, {CPU_N / 3, 3}, {GPU_N / 3, 3}},
    {"sum_tall_axis1", &row_sum_workload, AR_F32, {CPU_N / 3, 3}, {GPU_N / 3, 3}},
    {"sum_wide_axis0", &column_sum_workload, AR_F32, {3, CPU_N / 3}, {3, GPU_N / 3}},
    {"sum_wide_axis1", &row_sum_workload, AR_F32, {3, CPU_N / 3}, {3, GPU_N / 3}},
    {"softmax_short", &softmax_workload, AR_F32, {CPU_N / 10, 10}, {GPU_N / 10, 10}},
    {"csr_skewed", &skewed_product_workload, AR_F32, {1 << 18}, {1 << 21}},
    {"record_op", &record_workload, AR_F32, {1024}, {1024}},
    {"cg_residual", &cg_residual_workload, AR_F32, {1024}, {1024}},
    {"sgemm", &gemm_workload, AR_F32, {1024, 1024}, {4096, 4096}},
};

const row_set main_set = {NULL, main_rows, COUNT(main_rows), PEER_ROWS};

#define CPU_LENGTH (1 << 22)
#define GPU_LENGTH (1 << 26)

static const suite_row vocabulary[] = {
    {"cumsum", &cumsum_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"gather", &gather_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"gather_new_indices", &gather_new_indices_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"scatter_add", &scatter_add_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"scatter_add_bins", &scatter_add_bins_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"mask_select", &mask_select_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"histogram", &histogram_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"normal", &normal_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"sort", &sort_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
    {"argsort", &argsort_workload, AR_F32, {CPU_LENGTH}, {GPU_LENGTH}},
};

static const suite_row numerics[] = {
    {"matmul", &matmul_workload, AR_F32, {1024}, {4096}},
    {"matmul_f16", &half_matmul_workload, AR_F16, {0}, {4096}},
    {"matmul_stack", &matmul_workload, AR_F32, {0}, {64, 512}},
    {"solve", &solve_workload, AR_F32, {2048}, {4096}},
    {"solve_f64", &solve_workload, AR_F64, {2048}, {4096}},
    {"cholesky", &cholesky_workload, AR_F32, {2048}, {4096}},
    {"cholesky_f64", &cholesky_workload, AR_F64, {2048}, {4096}},
    {"svd", &svd_workload, AR_F32, {512}, {2048}},
    {"fft_batched", &fft_workload, AR_C64, {1024, 4096}, {4096, 4096}},
    {"fft_2d", &fftn_workload, AR_C64, {2048, 2048}, {4096, 4096}},
    {"fft_3d", &fftn_workload, AR_C64, {128, 128, 128}, {256, 256, 256}},
    {"rfft2", &rfft2_workload, AR_F32, {2048, 2048}, {4096, 4096}},
    {"irfft2", &irfft2_workload, AR_F32, {2048, 2048}, {4096, 4096}},
    {"gaussian_2", &narrow_gaussian_workload, AR_F32, {4096, 4096}, {4096, 4096}},
    {"gaussian_16", &wide_gaussian_workload, AR_F32, {4096, 4096}, {4096, 4096}},
    {"cg_1138_bus", &cg_1138_bus_workload, AR_F64, {1138}, {1138}},
    {"cg_bcsstk13", &cg_bcsstk13_workload, AR_F64, {2003}, {2003}},
    {"csr_skewed", &skewed_product_workload, AR_F32, {1 << 18}, {1 << 21}},
};

static const suite_row simulations[] = {
    {"wave", &wave_workload, AR_F32, {192, 192, 192}, {512, 512, 512}},
    {"logistic", &logistic_workload, AR_F32, {1 << 17, 128}, {1 << 20, 128}},
    {"nbody", &nbody_workload, AR_F32, {1 << 12, 3}, {1 << 14, 3}},
};

#define FILE_ENTRIES 3000000

static const suite_row loading[] = {
    {"load_rows", &load_rows_workload, AR_F64, {FILE_ENTRIES}, {FILE_ENTRIES}},
    {"load_random", &load_random_workload, AR_F64, {FILE_ENTRIES}, {FILE_ENTRIES}},
    {"load_dense", &load_dense_workload, AR_F64, {FILE_ENTRIES}, {FILE_ENTRIES}},
};

const row_set named_sets[NAMED_SETS] = {
    {"vocabulary", vocabulary, COUNT(vocabulary), COUNT(vocabulary)},
    {"numerics", numerics, COUNT(numerics), COUNT(numerics)},
    {"simulations", simulations, COUNT(simulations), COUNT(simulations)},
    {"loading", loading, COUNT(loading), COUNT(loading)},
};

const row_set *find_set(const char *name)
{
    for (int i = 0; i < NAMED_SETS; i++)
        if (strcmp(named_sets[i].name, name) == 0)
            return &named_sets[i];
    return NULL;
}

int find_row(const row_set *set, const char *name, size_t length)
{
    for (int i = 0; i < set->count; i++)
        if (strlen(set->rows[i].name) == length && memcmp(set->rows[i].name, name, length) == 0)
            return i;
    return -1;
}
