/* Whether a draft's buffers and arguments fit one launch. */
#include "jit/lower/draft.h"

#include <string.h>

/* Of one kernel. Each is an argument, and a stream that the memory system must follow. */
#define MAX_BUFFERS 100
/* What scheduling may add to a kernel's arguments. Buffers: partial results, counters and the
 * watch. For an axis: its extent, and two numbers to divide by it. Besides: the schedule's own
 * parameters. */
#define SCHEDULE_BUFFERS 3
#define ARGUMENTS_PER_AXIS 3
#define SCHEDULE_ARGUMENTS 12

/* An upper bound: it counts every anchor as stored, and axes before they merge. */
bool ar_draft_within_limits(const ar_draft *draft)
{
    int buffers = SCHEDULE_BUFFERS;
    int arguments =
        draft->now.scalar_count + ARGUMENTS_PER_AXIS * draft->axis_count + SCHEDULE_ARGUMENTS;
    for (int i = 0; i < draft->now.access_count; i++) {
        const ar_draft_access *access = &draft->accesses[i];
        const ar_position *position = &draft->positions[access->position];
        bool new_buffer = access->node >= 0, new_steps = true;
        for (int j = 0; j < i; j++) {
            const ar_draft_access *earlier = &draft->accesses[j];
            new_buffer &= earlier->node != access->node;
            new_steps = new_steps && memcmp(draft->positions[earlier->position].step,
                                            position->step, sizeof position->step) != 0;
        }
        buffers += new_buffer;
        arguments += position->offset != 0;
        if (new_steps)
            arguments += __builtin_popcountll(ar_moving_axes(draft, access->position));
    }
    return buffers <= MAX_BUFFERS &&
           8 * (size_t)(buffers + arguments) <= draft->planner->target->argument_bytes;
}
