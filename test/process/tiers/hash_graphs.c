/* Prints the bits of expressions whose sums round, for same_bits.cmake to compare. */
#include "support/random_graph.h"

#include <arrayrt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool print_hash(ar_array a)
{
    size_t bytes = (size_t)ar_size(a) * sizeof(double);
    unsigned char *values = malloc(bytes);
    bool read = values && ar_to_host(ar_astype(a, AR_F64), values, bytes) == AR_OK;
    uint64_t hash = 0;
    for (size_t i = 0; read && i < bytes; i++)
        hash = hash * 1099511628211U + values[i];
    printf("%016" PRIx64 "\n", hash);
    free(values);
    return read;
}

/* Compiled kernels take the rows of an array that outgrows the cache several at a time. */
static bool print_long_rows(int64_t rows, int64_t length)
{
    ar_scope scope = ar_scope_begin();
    ar_rng rng = ar_rng_seed(1);
    ar_array x = ar_uniform(&rng, AR_F32, AR_SHAPE(rows, length));
    ar_array across = ar_uniform(&rng, AR_F32, AR_SHAPE(length));
    ar_array down = ar_uniform(&rng, AR_F32, AR_SHAPE(rows, 1));
    bool read = AR_EVAL(x, across, down) == AR_OK && print_hash(ar_matmul(x, across)) &&
                print_hash(ar_argmax(ar_sin(ar_div(x, down)), AR_AXES(1)));
    ar_scope_end(scope, AR_NONE);
    return read;
}

/* Compound accumulators, along rows and down columns, with tails and partial results. */
static bool print_statistics(ar_dtype dtype, int axis)
{
    ar_scope scope = ar_scope_begin();
    ar_rng rng = ar_rng_seed(2);
    ar_array a = ar_normal(&rng, dtype, axis ? AR_SHAPE(3, 50021) : AR_SHAPE(3001, 45));
    ar_axes along = AR_AXES(axis);
    bool read = ar_eval(a) == AR_OK;
    ar_array all[] = {ar_std(a, along, 1), ar_logsumexp(a, along),
                      ar_prod(ar_exp(ar_mul(a, ar_num(0.01))), along)};
    read = read && ar_eval_many(3, all) == AR_OK;
    for (int i = 0; i < 3; i++)
        read = read && print_hash(all[i]);
    ar_array turns = ar_exp(ar_complex_from_parts(ar_mul(a, ar_num(0.01)), a));
    read = read && print_hash(ar_imag(ar_prod(turns, along)));
    ar_scope_end(scope, AR_NONE);
    return read;
}

/* These call the C library's maths from their loops, and not its vector routines. */
static bool print_variates(void)
{
    ar_scope scope = ar_scope_begin();
    ar_rng rng = ar_rng_seed(1);
    ar_shape shape = AR_SHAPE(10001);
    bool read =
        print_hash(ar_random_vonmises(&rng, ar_int(0), ar_num(2), AR_F32, shape)) &&
        print_hash(ar_random_noncentral_chisquare(&rng, ar_num(1), ar_num(30), AR_F64, shape));
    ar_scope_end(scope, AR_NONE);
    return read;
}

/* Random graphs seldom have tiles in a reduction, or several passes down long columns. */
static bool print_columns(void)
{
    ar_scope scope = ar_scope_begin();
    ar_rng rng = ar_rng_seed(2);
    ar_array x = ar_uniform(&rng, AR_F32, AR_SHAPE(301, 301));
    bool read = ar_eval(x) == AR_OK &&
                print_hash(ar_sum(ar_mul(x, ar_transpose(x)), AR_ALL_AXES)) &&
                print_hash(ar_softmax(x, AR_AXES(0)));
    ar_scope_end(scope, AR_NONE);
    return read;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
    for (uint64_t seed = first; seed < first + count; seed++)
        printf("%" PRIu64 " %016" PRIx64 "\n", seed,
               run_random_graph(seed, (graph_options){.most_elements = 400000, .rounding = true}));
    bool read = print_columns() && print_long_rows(1031, 4099) && print_long_rows(11, 400003) &&
                print_long_rows(33001, 131) && print_variates() && print_statistics(AR_F32, 1) &&
                print_statistics(AR_F64, 0);
    return read ? EXIT_SUCCESS : EXIT_FAILURE;
}
