/* Loading Matrix Market files from the page cache. The one input is what the matrix times a probe
 * vector must be, which is added up while the file is written. */
#include "parallel.h"
#include "probes.h"
#include "workload.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRIES_A_ROW 16

typedef enum { BY_ROWS, AT_RANDOM, DENSE } entry_order;

/* The current row's file. It has no name, so nothing is left behind. */
static FILE *file;
static char path[32];

static void check_file(bool ok)
{
    if (ok)
        return;
    perror("bench_suite: cannot write a temporary file");
    exit(1);
}

static void start_file(entry_order order, int64_t n, int64_t entries)
{
    if (file)
        fclose(file);
    file = tmpfile();
    check_file(file != NULL);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    fprintf(file, "%%%%MatrixMarket matrix %s real general\n%" PRId64 " %" PRId64,
            order == DENSE ? "array" : "coordinate", n, n);
    if (order != DENSE)
        fprintf(file, " %" PRId64, entries);
    fputc('\n', file);
}

static ar_array write_file(int64_t entries, entry_order order)
{
    int64_t n = order == DENSE ? (int64_t)sqrt((double)entries) : entries / ENTRIES_A_ROW + 1;
    if (order == DENSE)
        entries = n * n;
    start_file(order, n, entries);
    double *product = memset(allocate((size_t)n * sizeof *product), 0, (size_t)n * sizeof *product);
    unsigned short state[3] = {1};
    for (int64_t i = 0; i < entries; i++) {
        int64_t row = i % n, column = i / n;
        if (order != DENSE) {
            row = order == BY_ROWS ? i / ENTRIES_A_ROW : nrand48(state) % n;
            column = nrand48(state) % n;
            fprintf(file, "%" PRId64 " %" PRId64 " ", row + 1, column + 1);
        }
        double value = 2 * erand48(state) - 1;
        fprintf(file, "%.16e\n", value);
        product[row] += value * probe(column);
    }
    check_file(fflush(file) == 0 && !ferror(file));
    ar_array expected = ar_from_host(product, AR_F64, AR_SHAPE(n));
    free(product);
    return expected;
}

static void file_by_rows(input_request *request, ar_array *in)
{
    in[0] = write_file(request->shape.dims[0], BY_ROWS);
}

static void file_at_random(input_request *request, ar_array *in)
{
    in[0] = write_file(request->shape.dims[0], AT_RANDOM);
}

static void dense_file(input_request *request, ar_array *in)
{
    in[0] = write_file(request->shape.dims[0], DENSE);
}

static void record_load(const ar_array *in, ar_array *out)
{
    (void)in;
    out[0] = ar_load(path);
}

static double load_error(const host_arrays *h)
{
    int64_t n = h->in[0].size;
    if (h->out->size != n * n)
        return NAN;
    double *vector = probe_vector(0, n), error = 0;
    for (int64_t row = 0; row < n; row++)
        error = worse(error, relative_error(row_product(h->out, row, vector), at(h->in, row), 1));
    free(vector);
    return error;
}

const workload load_rows_workload = {file_by_rows, record_load, load_error, .tolerance = 1e-4};
const workload load_random_workload = {file_at_random, record_load, load_error, .tolerance = 1e-4};
const workload load_dense_workload = {dense_file, record_load, load_error, .tolerance = 1e-4};
