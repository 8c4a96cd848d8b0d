/* Random loops with logs, probes, updates in place and values that are kept for later. */
#ifndef TEST_RANDOM_LOOP_H
#define TEST_RANDOM_LOOP_H

#include <stdbool.h>
#include <stdint.h>

/* When a program lets go of its handles. */
typedef enum {
    LOOP_SWEEPS,   /* a scope is swept after each round */
    LOOP_RELEASES, /* with no scope, after each statement */
    LOOP_COUNTS,   /* with no scope, as soon as an op has used them, as in Python */
    LOOP_HOARDS,   /* a scope is never swept */
    LOOP_STYLES
} loop_style;

typedef struct {
    uint64_t seed;
    loop_style style;
    int64_t elements; /* of a grid, roughly */
    int rounds;
    bool eager; /* every op is evaluated */
} loop_options;

#define LOOP_MOST_VALUES 4096

typedef struct {
    uint64_t peak_bytes, work, launches;
    int value_count;
    double values[LOOP_MOST_VALUES]; /* all that it read */
} loop_outcome;

/* Outside any scope. */
void run_random_loop(loop_options options, loop_outcome *outcome);
void print_random_loop(uint64_t seed);

#endif
