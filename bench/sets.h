/* The rows of bench_suite, in sets that are run and compared apart. */
#ifndef BENCH_SETS_H
#define BENCH_SETS_H

#include "row.h"

#define NAMED_SETS 4

typedef struct {
    const char *name;
    const suite_row *rows;
    int count;
    int peer_rows; /* so many come first and are in peers.py too; the rest are extra */
} row_set;

/* The one that runs without --set. It has no name. */
extern const row_set main_set;
extern const row_set named_sets[NAMED_SETS];

/* Null if there is none. */
const row_set *find_set(const char *name);
/* The row's position, or -1. */
int find_row(const row_set *set, const char *name, size_t length);

#endif
