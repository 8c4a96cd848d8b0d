/* Prints the bits of random expressions whose sums round, for same_bits.cmake to compare. */
#include "support/random_graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
    for (uint64_t seed = first; seed < first + count; seed++)
        printf("%" PRIu64 " %016" PRIx64 "\n", seed,
               run_random_graph(seed, (graph_options){.most_elements = 400000, .rounding = true}));
    return EXIT_SUCCESS;
}
