/* bench_suite: the workloads of peers.py, and awkward ones beside them, on arrayrt. */
#include "row.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CPU_N (1 << 24)
#define GPU_N (1 << 28)
#define PEER_ROWS 20

static const suite_row rows[] = {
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
#define ROW_COUNT ((int)(sizeof rows / sizeof *rows))

typedef struct {
    const char *backend, *device, *only;
    bool extra, memory, help;
} options;

static void print_names(const char *title, int begin, int end)
{
    printf("\n%s:", title);
    for (int i = begin; i < end; i++)
        printf("%s%s", (i - begin) % 5 == 0 ? "\n  " : " ", rows[i].name);
    printf("\n");
}

static void print_help(void)
{
    printf("usage: bench_suite [options]\n\n"
           "Checks each workload against an f64 reference and times it as peers.py does. Prints\n"
           "workload, \"arrayrt\", microseconds a call and seconds for the first call. Sizes are\n"
           "larger on a GPU, where the device and the host each need about 6 GB.\n\n"
           "  --backend NAME    cuda, opencl or cpu (default: the best that is present)\n"
           "  --device N        a device of that backend\n"
           "  --only NAME,...   these rows alone, extra ones too\n"
           "  --extra           the extra rows as well, with their GB/s on stderr\n"
           "  --memory          on stderr: launches a call, peak bytes, input+output bytes, GB/s\n"
           "  --help            this text\n");
    print_names("Rows", 0, PEER_ROWS);
    print_names("Extra rows (record_op is for one op, and cg_residual for one step)", PEER_ROWS,
                ROW_COUNT);
}

static bool parse_options(int argc, char **argv, options *chosen)
{
    static const struct option known[] = {{"backend", required_argument, NULL, 'b'},
                                          {"device", required_argument, NULL, 'd'},
                                          {"only", required_argument, NULL, 'o'},
                                          {"extra", no_argument, NULL, 'e'},
                                          {"memory", no_argument, NULL, 'm'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (letter == 'b')
            chosen->backend = optarg;
        else if (letter == 'd')
            chosen->device = optarg;
        else if (letter == 'o')
            chosen->only = optarg;
        else if (letter == 'e')
            chosen->extra = true;
        else if (letter == 'm')
            chosen->memory = true;
        else if (letter == 'h')
            chosen->help = true;
        else
            return false;
    }
    if (optind < argc)
        fprintf(stderr, "bench_suite: unexpected argument '%s'\n", argv[optind]);
    return optind == argc;
}

static int find_row(const char *name, size_t length)
{
    for (int i = 0; i < ROW_COUNT; i++)
        if (strlen(rows[i].name) == length && memcmp(rows[i].name, name, length) == 0)
            return i;
    return -1;
}

static bool select_rows(const options *chosen, bool *selected)
{
    for (int i = 0; i < ROW_COUNT; i++)
        selected[i] = i < PEER_ROWS ? !chosen->only : chosen->extra;
    for (const char *name = chosen->only; name;) {
        size_t length = strcspn(name, ",");
        int row = find_row(name, length);
        if (row < 0) {
            fprintf(stderr, "bench_suite: no row is named '%.*s'\n", (int)length, name);
            return false;
        }
        selected[row] = true;
        name = name[length] ? name + length + 1 : NULL;
    }
    return true;
}

static bool select_device(const options *chosen, ar_device_info *info)
{
    ar_status status = chosen->backend ? ar_set_backend(chosen->backend) : AR_OK;
    if (status == AR_OK && chosen->device) {
        char *end;
        long device = strtol(chosen->device, &end, 10);
        if (end == chosen->device || *end || device < 0 || device > INT_MAX) {
            fprintf(stderr, "bench_suite: '%s' is not a device number\n", chosen->device);
            return false;
        }
        status = ar_set_device((int)device);
    }
    if (status == AR_OK)
        status = ar_get_device_info(NULL, ar_get_device(), info);
    if (status != AR_OK)
        fprintf(stderr, "bench_suite: %s\n", ar_last_error());
    return status == AR_OK;
}

int main(int argc, char **argv)
{
    options chosen = {0};
    bool selected[ROW_COUNT];
    if (!parse_options(argc, argv, &chosen) || !select_rows(&chosen, selected)) {
        fprintf(stderr, "Try bench_suite --help.\n");
        return 2;
    }
    if (chosen.help) {
        print_help();
        return 0;
    }
    ar_device_info device;
    if (!select_device(&chosen, &device))
        return 1;
    fprintf(stderr, "# %s device %d: %s (%s sizes)\n", ar_get_backend(), device.id, device.name,
            device.is_gpu ? "GPU" : "CPU");

    host_arrays host = {0};
    bool all_passed = true;
    for (int i = 0; i < ROW_COUNT; i++) {
        row_settings settings = {.gpu_sizes = device.is_gpu,
                                 .print_bandwidth = chosen.memory || i >= PEER_ROWS,
                                 .print_memory = chosen.memory};
        if (selected[i] && !run_row(&rows[i], settings, &host))
            all_passed = false;
    }
    free_host_arrays(&host);
    return all_passed ? 0 : 1;
}
