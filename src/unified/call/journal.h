/* What a call does once it has looked up a watched array. When the call has ended, the lines that
 * lead from such arrays to its results become entries of the tapes (ops/derive/follow.c).
 *
 * Every node gets a line, so no builder can lose a derivative: a kind of node that has no rule
 * fails the call. But a builder that takes a node from the inputs of another must not do so in a
 * call that has a journal, since the marks are on handles. */
#ifndef AR_UNIFIED_CALL_JOURNAL_H
#define AR_UNIFIED_CALL_JOURNAL_H

#include "unified/call/call.h"
#include "unified/graph/tape.h"

typedef enum {
    AR_LINE_OPERAND, /* its output was looked up, and has `marks` */
    AR_LINE_NODE,    /* its output was made, as an `op`; a LEAF is a copy on another device */
    AR_LINE_RULE,    /* its outputs follow from its inputs by `rule`, whatever earlier lines say */
    AR_LINE_READ,    /* its input went to the host */
    AR_LINE_RESULTS, /* the last line: its inputs are the call's results */
} ar_line_kind;

typedef struct {
    ar_line_kind kind;
    int op;
    ar_mark *marks;
    const struct ar_rule *rule;
    void *data; /* the rule's */
    size_t data_bytes;
    int input_count, output_count;
    int first; /* of its inputs and then its outputs, among the journal's nodes */
} ar_line;

/* A sparse matrix appears as its values. Some nodes may be null. */
typedef struct ar_journal {
    const char *name; /* the call's */
    ar_line *lines;
    ar_node **nodes; /* with a reference to each */
    int line_count, line_capacity, node_count, node_capacity;
} ar_journal;

/* Starts the call's journal if a tape watches the operand. Gives the node, or null on failure. */
ar_node *ar_note_operand(ar_call *call, ar_node *node, ar_mark *marks);
/* Adds a line to a call that has a journal. Its data is copied. */
void ar_write_line(ar_call *call, ar_line line, ar_node *const *inputs, ar_node *const *outputs);
/* For work that a later line will sum up. Give the result back to the call, before it looks up
 * anything more. */
static inline ar_journal *ar_pause_journal(ar_call *call)
{
    ar_journal *journal = call->journal;
    call->journal = NULL;
    return journal;
}
/* Whether a tape is to keep a value that only saves work on the way back, such as a factorisation.
 * It keeps a few, so that a loop's memory does not grow by one for each step, and none if another
 * tape may follow its way back. */
bool ar_may_keep_shortcut(const ar_call *call);
/* Takes the journal from a call, with its last line. Null if the call has failed. */
ar_journal *ar_close_journal(ar_call *call, int count, ar_node *const *results);
/* Frees it, and clears the place. */
void ar_drop_journal(ar_journal **place);

/* Set when a tape begins. It is called without the lock, for a closed journal and the handles to
 * the call's results, which it marks. A failure is the last error. */
extern ar_status (*_Atomic ar_follow_journal)(const ar_journal *journal, const ar_array *results);

#endif
