/* Seeded random expressions, built in the library and on the host side by side. They have views,
 * reductions, sparse products, shared nodes, early releases and odd sizes. */
#ifndef TEST_RANDOM_GRAPH_H
#define TEST_RANDOM_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t most_elements;
    bool eager; /* evaluate after every op */
    /* Normally all values are small whole numbers, so every order of summing gives the reference's
     * result exactly, and that is asserted. With this they round, and nothing is compared. */
    bool rounding;
} graph_options;

/* Gives a hash of the results' bits. */
uint64_t run_random_graph(uint64_t seed, graph_options options);

#endif
