/* What the kernel and the routine of recurrence.h take. Portable (see common/portable.h). */
#ifndef AR_JIT_TEMPLATES_FILTERS_RECURRENCE_PROBLEM_H
#define AR_JIT_TEMPLATES_FILTERS_RECURRENCE_PROBLEM_H

#include <stdint.h>

/* The highest order. A thread holds the state and both lists of coefficients in registers. */
#define AR_HIGHEST_RECURRENCE 64

/* The launches on a GPU. Signals that are not cut into chunks take only the last. */
typedef enum {
    /* Finds the state that each chunk leaves when it starts at rest, and the matrix that takes a
     * state across a chunk of zeros. */
    AR_RECURRENCE_PROBE,
    AR_RECURRENCE_CARRY,  /* finds from those the state that each chunk really starts in */
    AR_RECURRENCE_FINISH, /* gives the outputs and the final states */
} ar_recurrence_stage;

/* Signals are (outer, length, inner) and states (outer, order, inner), all of `dtype`. */
typedef struct {
    int64_t dtype, outer, length, inner, order;
    int64_t forward_count, feedback_count; /* of coefficients */
    int64_t has_initial;

    /* The template sets the rest. */
    int64_t chunk, chunks; /* the length of a chunk, and how many a signal has */
    int64_t stage;
} ar_recurrence_problem;

#endif
