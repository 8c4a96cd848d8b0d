/* bench_suite: the workloads of peers.py, and awkward ones beside them, on arrayrt. */
#include "parallel.h"
#include "sets.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *backend, *device, *only, *files;
    const row_set *set;
    int shrink;
    bool extra, memory, help;
} options;

static void print_names(const char *title, const suite_row *rows, int begin, int end)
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
           "  --set NAME        one of the named sets below, in place of the main rows\n"
           "  --shrink N        divide the first extent of that set's rows by N\n"
           "  --files DIR       the folder with 1138_bus.mtx and bcsstk13.mtx, for numerics\n"
           "  --only NAME,...   these rows alone, extra ones too\n"
           "  --extra           the extra rows as well, with their GB/s on stderr\n"
           "  --memory          on stderr: launches a call, peak bytes, input+output bytes, GB/s\n"
           "  --help            this text\n");
    print_names("Rows", main_set.rows, 0, main_set.peer_rows);
    print_names("Extra rows (record_op is for one op, and cg_residual for one step)", main_set.rows,
                main_set.peer_rows, main_set.count);
    for (int i = 0; i < NAMED_SETS; i++)
        print_names(named_sets[i].name, named_sets[i].rows, 0, named_sets[i].count);
}

static bool parse_number(const char *text, int least, const char *meaning, int *number)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < least || value > INT_MAX) {
        fprintf(stderr, "bench_suite: '%s' is not %s\n", text, meaning);
        return false;
    }
    *number = (int)value;
    return true;
}

static bool take_option(int letter, const char *value, options *chosen)
{
    if (letter == 'b')
        chosen->backend = value;
    else if (letter == 'd')
        chosen->device = value;
    else if (letter == 'o')
        chosen->only = value;
    else if (letter == 'f')
        chosen->files = value;
    else if (letter == 'e')
        chosen->extra = true;
    else if (letter == 'm')
        chosen->memory = true;
    else if (letter == 'h')
        chosen->help = true;
    else if (letter == 'n')
        return parse_number(value, 1, "a whole number from 1 up", &chosen->shrink);
    else if (letter == 's') {
        chosen->set = find_set(value);
        if (!chosen->set)
            fprintf(stderr, "bench_suite: no set is named '%s'\n", value);
        return chosen->set != NULL;
    } else
        return false;
    return true;
}

static bool parse_options(int argc, char **argv, options *chosen)
{
    static const struct option known[] = {
        {"backend", required_argument, NULL, 'b'}, {"device", required_argument, NULL, 'd'},
        {"set", required_argument, NULL, 's'},     {"shrink", required_argument, NULL, 'n'},
        {"files", required_argument, NULL, 'f'},   {"only", required_argument, NULL, 'o'},
        {"extra", no_argument, NULL, 'e'},         {"memory", no_argument, NULL, 'm'},
        {"help", no_argument, NULL, 'h'},          {0}};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;)
        if (!take_option(letter, optarg, chosen))
            return false;
    if (optind < argc)
        fprintf(stderr, "bench_suite: unexpected argument '%s'\n", argv[optind]);
    else if (chosen->shrink > 1 && chosen->set == &main_set)
        fprintf(stderr, "bench_suite: --shrink goes with --set\n");
    else
        return true;
    return false;
}

static bool select_rows(const options *chosen, bool *selected)
{
    for (int i = 0; i < chosen->set->count; i++)
        selected[i] = i < chosen->set->peer_rows ? !chosen->only : chosen->extra;
    for (const char *name = chosen->only; name;) {
        size_t length = strcspn(name, ",");
        int row = find_row(chosen->set, name, length);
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
        int device;
        if (!parse_number(chosen->device, 0, "a device number", &device))
            return false;
        status = ar_set_device(device);
    }
    if (status == AR_OK)
        status = ar_get_device_info(NULL, ar_get_device(), info);
    if (status != AR_OK)
        fprintf(stderr, "bench_suite: %s\n", ar_last_error());
    return status == AR_OK;
}

static bool run_rows(const options *chosen, const bool *selected)
{
    ar_device_info device;
    if (!select_device(chosen, &device))
        return false;
    fprintf(stderr, "# %s device %d: %s (%s sizes)\n", ar_get_backend(), device.id, device.name,
            device.is_gpu ? "GPU" : "CPU");

    const row_set *set = chosen->set;
    host_arrays host = {0};
    bool all_passed = true;
    for (int i = 0; i < set->count; i++) {
        row_settings settings = {.gpu_sizes = device.is_gpu,
                                 .shrink = chosen->shrink,
                                 .folder = chosen->files,
                                 .print_bandwidth = chosen->memory || i >= set->peer_rows,
                                 .print_memory = chosen->memory};
        if (selected[i] && !run_row(&set->rows[i], settings, &host))
            all_passed = false;
    }
    free_host_arrays(&host);
    return all_passed;
}

static int refuse_usage(void)
{
    fprintf(stderr, "Try bench_suite --help.\n");
    return 2;
}

int main(int argc, char **argv)
{
    options chosen = {.set = &main_set, .shrink = 1};
    if (!parse_options(argc, argv, &chosen))
        return refuse_usage();
    bool *selected = allocate((size_t)chosen.set->count * sizeof *selected);
    int status = 0;
    if (!select_rows(&chosen, selected))
        status = refuse_usage();
    else if (chosen.help)
        print_help();
    else if (!run_rows(&chosen, selected))
        status = 1;
    free(selected);
    return status;
}
