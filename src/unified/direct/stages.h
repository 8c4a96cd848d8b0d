/* Cuts a flush that is partly small steps and partly work for a plan into stages, in the order
 * recorded. Each stage is then a flush of its own, so that one large or unusual op does not make a
 * plan of the hundreds of small steps around it. */
#ifndef AR_UNIFIED_DIRECT_STAGES_H
#define AR_UNIFIED_DIRECT_STAGES_H

#include "unified/direct/survey.h"

/* A shallower flush is not worth cutting. */
#define AR_STAGED_DEPTH 32

/* The roots of each stage but the last, with a null after each stage and a reference to each root.
 * Release the list with free(). */
typedef struct {
    ar_node **roots;
    int count;
} ar_stages;

/* For a whole survey that has been put in order. It gives none if there is no long run of small
 * steps, or if memory ran out. */
ar_stages ar_find_stages(const ar_survey *survey);

#endif
