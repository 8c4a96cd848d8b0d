/* Random expressions against the reference. For a longer run: test_random_graphs FIRST COUNT
 * ELEMENTS. */
#include "support/harness.h"
#include "support/random_graph.h"
#include "support/sampling.h"

#include <stdlib.h>

static int64_t first_seed, graph_count, most_elements = 400000;
/* No further graph is begun once this many kernels have been made. */
static uint64_t kernel_budget = UINT64_MAX;

static void run_graphs(int64_t count, bool eager)
{
    for (int64_t seed = first_seed;
         seed < first_seed + count && ar_get_stats().kernels < kernel_budget; seed++)
        run_random_graph((uint64_t)seed,
                         (graph_options){.most_elements = most_elements, .eager = eager});
}

static void fused_graphs_match_the_reference(void **state)
{
    (void)state;
    run_graphs(graph_count, false);
}

static void graphs_evaluated_after_every_op_match_too(void **state)
{
    (void)state;
    if (ar_get_stats().kernels >= kernel_budget)
        skip();
    run_graphs(graph_count / 8, true);
}

int main(int argc, char **argv)
{
    require_backend();
    /* Where every kernel is compiled, that is nearly all of the time. */
    graph_count = on_backend("opencl")                          ? 24
                  : on_backend("cuda") || getenv("AR_CC_EAGER") ? 64
                                                                : 1500;
    if (argc == 4) {
        first_seed = strtoll(argv[1], NULL, 10);
        graph_count = strtoll(argv[2], NULL, 10);
        most_elements = strtoll(argv[3], NULL, 10);
    } else if (samples_on_opencl()) {
        kernel_budget = 20;
    }
    const struct CMUnitTest tests[] = {TEST(fused_graphs_match_the_reference),
                                       TEST(graphs_evaluated_after_every_op_match_too)};
    return RUN_TESTS(tests);
}
