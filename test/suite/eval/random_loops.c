/* A lazy loop gives the values of one that evaluates every op, in at most twice its memory and
 * work. For a longer run, which prints each loop's figures: test_random_loops FIRST COUNT ELEMENTS
 * ROUNDS. */
#include "support/harness.h"
#include "support/random_loop.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MEBIBYTE ((uint64_t)1 << 20)
/* Some milliseconds of it. */
#define SPARE_WORK 20000000

static int64_t first_seed, loop_count, elements = 1 << 18, rounds = 60;
static bool verbose;

static void set_limit(uint64_t bytes)
{
    assert_ok(ar_set_memory_limit(NULL, ar_get_device(), bytes));
}

/* With `capped` the device is made out to have just the memory that the loop may take. */
static bool keeps_its_bounds(loop_options options, uint64_t spare_bytes, bool capped)
{
    static loop_outcome eager, lazy;
    options.eager = true;
    set_limit(0);
    run_random_loop(options, &eager);
    uint64_t most_bytes = 2 * eager.peak_bytes + spare_bytes;
    options.eager = false;
    set_limit(capped ? most_bytes : 0);
    run_random_loop(options, &lazy);
    set_limit(0);
    assert_int_equal(lazy.value_count, eager.value_count);
    for (int i = 0; i < eager.value_count; i++)
        assert_near(lazy.values[i], eager.values[i], 1e-8);
    bool kept = lazy.peak_bytes <= most_bytes && lazy.work <= 2 * eager.work + SPARE_WORK;
    if (verbose || !kept)
        printf("seed %" PRIu64 " style %d: bytes %" PRIu64 " of %" PRIu64 " work %" PRIu64
               " of %" PRIu64 " launches %" PRIu64 " of %" PRIu64 "\n",
               options.seed, options.style, lazy.peak_bytes, eager.peak_bytes, lazy.work,
               eager.work, lazy.launches, eager.launches);
    if (!kept)
        print_random_loop(options.seed);
    fflush(stdout);
    return kept;
}

static void run_loops(int64_t count, int64_t size, uint64_t spare_bytes, bool capped)
{
    /* Evaluating every op of a loop that hoards takes gigabytes, unless its arrays are small. */
    int failures = 0, styles = capped ? LOOP_STYLES : LOOP_HOARDS;
    for (int64_t seed = first_seed; seed < first_seed + count; seed++) {
        loop_options options = {(uint64_t)seed, (loop_style)(seed % styles), size, (int)rounds,
                                false};
        failures += !keeps_its_bounds(options, spare_bytes, capped);
    }
    assert_int_equal(failures, 0);
}

static void loops_keep_their_bounds_on_the_whole_device(void **state)
{
    (void)state;
    run_loops(loop_count, elements, 64 * MEBIBYTE, false);
}

static void loops_keep_their_bounds_on_a_small_one(void **state)
{
    (void)state;
    run_loops(4 * loop_count, elements / 16, (uint64_t)elements * 2, true);
}

int main(int argc, char **argv)
{
    require_backend();
    /* Where every kernel is compiled, that is nearly all of the time. */
    loop_count = on_backend("cpu") && !getenv("AR_CC_EAGER") ? 12 : 3;
    if (argc == 5) {
        first_seed = strtoll(argv[1], NULL, 10);
        loop_count = strtoll(argv[2], NULL, 10);
        elements = strtoll(argv[3], NULL, 10);
        rounds = strtoll(argv[4], NULL, 10);
        verbose = true;
    }
    /* These open no scope around a test. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_keep_their_bounds_on_the_whole_device),
        cmocka_unit_test(loops_keep_their_bounds_on_a_small_one)};
    return RUN_TESTS(tests);
}
