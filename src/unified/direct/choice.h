/* Whether commands or a plan will be quicker for a flush, by the target's table of costs.
 *
 * A float sum may add in another order in a plan than in commands. So where a flush has one, the
 * choice follows from the work, and not from how often it has been seen. A repeated computation
 * then gives the same bits each time. */
#ifndef AR_UNIFIED_DIRECT_CHOICE_H
#define AR_UNIFIED_DIRECT_CHOICE_H

#include "unified/direct/survey.h"

#define AR_HISTORY 64

/* Recent flushes that a plan would run faster, if it served them again and again. */
typedef struct {
    uint64_t signatures[AR_HISTORY];
    uint8_t sightings[AR_HISTORY];
    int64_t kernels; /* that the plans of small flushes have had, or would have had */
} ar_history;

typedef enum {
    AR_CHOOSE_PLAN,
    AR_CHOOSE_COMMANDS,
    AR_CHOOSE_COMMANDS_FOR_NOW, /* a plan will take over if the flush repeats */
} ar_choice;

/* For a survey with no foreign member. */
ar_choice ar_choose_tier(const ar_survey *survey, ar_history *history);

/* The estimate knows nothing of long formulas, copies and many axes. So a list must still keep
 * within this time, in nanoseconds, or else it is dropped for a plan. */
double ar_time_allowed(const ar_survey *survey, ar_choice choice);

#endif
