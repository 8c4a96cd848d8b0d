/* What tapes are made of. ops/derive/ writes and reads them.
 *
 * The graph's nodes drop their inputs once they are computed, so a tape is apart from it. A watched
 * handle has a mark for each tape, which names the entry that made the value. An entry refers to
 * those of its inputs, and goes when no handle and no later entry needs it. Counts and links need
 * the graph's lock. */
#ifndef AR_UNIFIED_GRAPH_TAPE_H
#define AR_UNIFIED_GRAPH_TAPE_H

#include "unified/graph/node.h"

/* One output of an entry. */
typedef struct {
    struct ar_entry *entry; /* null for a value that the tape does not watch */
    int output;
} ar_origin;

/* A list that never changes, so handles share it. */
typedef struct ar_mark {
    int refs;
    ar_origin origin;
    struct ar_mark *next;
} ar_mark;

typedef struct {
    ar_array saved;      /* if the rule needs it */
    ar_node *blank;      /* or else lazy zeros of its type and shape */
    ar_origin origin;    /* of an input */
    ar_array derivative; /* of an output: its tangent, or the sum of its cotangents so far */
} ar_taped_value;

/* A use of a value by a checkpoint's function. It holds the entry. */
typedef struct {
    ar_origin origin;
    uint64_t part; /* a hash of the view that is taken, or 0 for the whole */
} ar_read;

typedef struct {
    int count;
    ar_read items[];
} ar_reads;

typedef struct ar_entry {
    int refs;
    bool seen;                 /* by a walk that is under way */
    bool reached;              /* it has a cotangent, which counts as a reference */
    struct ar_recording *tape; /* null once that has ended */
    struct ar_entry *older, *newer;
    const struct ar_rule *rule; /* null for a variable, and on a forward tape */
    int op, input_count, output_count;
    size_t data_bytes;
    struct ar_lease *lease;  /* a user's context that its rule needs, or null */
    uint64_t time;           /* of ar_tape_clock, when it was made */
    ar_reads *reads;         /* of a checkpoint: all that it depends on, given to it or not */
    ar_taped_value values[]; /* the inputs and the outputs; the rule's data follows them */
} ar_entry;

typedef enum {
    AR_TAPE_RECORDS,
    AR_TAPE_PAUSED, /* while a tangent of its own, or of a tape around it, is worked out */
    AR_TAPE_STOPPED,
} ar_tape_state;

/* What an ar_tape names. */
typedef struct ar_recording {
    uint64_t number;
    bool is_forward;
    bool busy; /* its way back is being recorded */
    ar_tape_state state;
    pthread_t thread;
    uint64_t stopped_at;        /* the serial of a node that was made then */
    struct ar_recording *outer; /* the one that was innermost when it began to record */
    struct ar_recording *next;  /* among all tapes */
    ar_entry *newest;
    int shortcuts; /* see ar_may_keep_shortcut */
    /* Those of its emptied entries, which cannot be ended under the lock. There is room for those
     * of all other entries too. */
    struct ar_lease **spent;
    int spent_count, spent_capacity, lease_count;
} ar_recording;

static inline ar_taped_value *ar_value_at(ar_origin origin)
{
    return &origin.entry->values[origin.entry->input_count + origin.output];
}

/* The list may be null, here and below. */
static inline ar_mark *ar_share_marks(ar_mark *marks)
{
    if (marks)
        marks->refs++;
    return marks;
}

void ar_release_marks(ar_mark *marks);
/* Puts a new mark before the others. False if memory ran out. */
bool ar_add_mark(ar_mark **marks, ar_origin origin);
ar_origin ar_origin_on(const ar_mark *marks, const ar_recording *tape);
/* How many of the marks belong to tapes that are recording. */
int ar_count_watchers(const ar_mark *marks);
bool ar_is_watched_elsewhere(const ar_mark *marks);

/* Frees what no longer has a reference, without recursion. */
void ar_release_entry(ar_entry *entry);
/* It may be null. */
void ar_free_reads(ar_reads *list);
/* Lets go of all that an entry holds. */
void ar_empty_entry(ar_entry *entry);
/* Releases the handle in a place, if there is one, and clears the place. */
void ar_drop_handle(ar_array *place);

#endif
