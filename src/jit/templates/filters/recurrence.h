/* A recursive filter along an axis, in transposed direct form II.
 *
 * A thread runs a signal. If a GPU has too few, they are cut into chunks, in three launches: the
 * state that each chunk leaves when it starts at rest, and the matrix that takes a state across a
 * silent chunk; from those, the state that each chunk really starts in; and the outputs. */
#ifndef AR_JIT_TEMPLATES_FILTERS_RECURRENCE_H
#define AR_JIT_TEMPLATES_FILTERS_RECURRENCE_H

#include "jit/templates/common/portable.h"

/* Its buffers are the signals, the forward and the negated feedback coefficients (both over the
 * first of the latter), the initial states, the outputs and the final states. */
#define AR_ROUTINE_RECURRENCE "recurrence"

#define AR_HIGHEST_RECURRENCE 64

/* Signals are (outer, length, inner) and states (outer, order, inner), all of `dtype`. The template
 * sets the last line. */
#define AR_RECURRENCE_FIELDS                                                                       \
    int64_t dtype, outer, length, inner, order, forward_count, feedback_count, has_initial;        \
    int64_t chunk, chunks, stage;

typedef struct {
    AR_RECURRENCE_FIELDS
} ar_recurrence_problem;

extern const ar_template ar_recurrence_template;

#endif
