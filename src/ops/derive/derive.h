/* Writing and reading tapes (unified/graph/tape.h). A function here that gives a failing status has
 * set the last error. Only those that take a call need the lock. */
#ifndef AR_OPS_DERIVE_DERIVE_H
#define AR_OPS_DERIVE_DERIVE_H

#include "ops/core/rules.h"
#include "unified/graph/handle.h"

#include <stdatomic.h>

/* A user's context, which is released when no entry can call back with it any more. */
typedef struct ar_lease {
    atomic_int refs;
    void (*release)(void *context);
    void *context;
} ar_lease;

/* tapes.c */
/* The last of the chain of tapes that this thread is recording on, or null. */
extern _Thread_local ar_recording *ar_innermost_tape;
/* Null on failure, as for a tape of the other mode. */
ar_recording *ar_find_tape(ar_call *call, ar_tape tape, ar_tape_mode mode);
/* These put a tape at the end of the chain, and take it off. */
void ar_start_recording(ar_recording *tape);
bool ar_stop_recording(ar_call *call, ar_recording *tape);
/* With one reference. If memory runs out, the context is released and it is null. */
ar_lease *ar_new_lease(void (*release)(void *context), void *context);
/* Drops that reference, and those that the thread's tapes need no more. */
void ar_end_lease(ar_lease *lease);
void ar_end_spent_leases(ar_recording *tape);

/* values.c */
/* A handle with no marks, to a node of its own. A call tells its operands apart by their nodes, so
 * handles with different marks must not share one. */
ar_array ar_unwatched(const char *function, ar_array a, ar_role role, bool may_be_sparse);
/* Where a value comes from on a tape. One that is not watched must be older than the tape's stop.
 */
ar_origin ar_origin_of(ar_call *call, const ar_recording *tape, ar_array a, ar_role role);
/* Whether a derivative has its value's shape, and can take its type. */
ar_status ar_check_derivative(const char *function, const char *what, ar_array derivative,
                              ar_role role, ar_array a);
void ar_check_list_given(ar_call *call, int count, const ar_array *arrays);
/* New handles with the same marks, to values that cannot change. Errors call the list `name`. */
ar_status ar_hold_inputs(const char *function, const char *name, int count, const ar_array *inputs,
                         bool dense, ar_array *held);
/* Ends a scope. On success the results outlive it; otherwise they become the last error. */
ar_status ar_deliver(ar_scope scope, ar_status status, int count, ar_array *results);
ar_status ar_out_of_memory(void);

/* record.c */
/* A new entry with one reference, or null on failure. On a reverse tape it has the operation's rule
 * and what that needs, which is all that it may need if `watched` is null. The lease may be null.
 */
ar_entry *ar_add_entry(ar_call *call, ar_recording *tape, const ar_operation *op, ar_lease *lease);
/* Puts an operation on each of the thread's tapes that watches an input, and marks its outputs. It
 * sets `watched` itself. */
ar_status ar_record_operation(ar_operation op, ar_lease *lease);

/* maps.c */
/* A tangent or a cotangent in the type and shape of its value: see ar_linear_map. */
ar_array ar_fitted(ar_array derivative, ar_array value, bool is_cotangent);
/* Runs one of the rule's maps, and checks and fits its results. */
ar_status ar_differentiate(const ar_operation *op, bool backward, const ar_array *given,
                           ar_array *results);

/* checksums.c */
/* A lazy scalar that changes with any element, or AR_NONE for an array that has no floats. */
ar_array ar_checksum(ar_array a);
/* Fails unless the outputs have these checksums, to rounding. It waits for the device, and leaves
 * handles in the caller's scope. */
ar_status ar_check_repetition(const char *function, const ar_operation *op,
                              const ar_array *checksums);

/* reads.c */
/* Of ar_tape_clock: around a checkpoint's first call, and at the start of the present one, which
 * may be the first. */
typedef struct {
    uint64_t began, ended, again;
} ar_stage_times;

/* The values that the results depend on, and that neither call made. Null on failure. */
ar_reads *ar_list_reads(ar_call *call, const ar_recording *tape, ar_stage_times times, int count,
                        const ar_array *results);
bool ar_are_same_reads(const ar_reads *first, const ar_reads *again);

/* follow.c. See ar_follow_journal. */
ar_status ar_follow(const ar_journal *journal, const ar_array *results);

/* pull_back.c */
/* The arguments of ar_vjp. */
typedef struct {
    int output_count, count;
    const ar_array *outputs, *cotangents, *variables;
    bool keep;
    bool has_gaps;  /* outputs and variables may be AR_NONE, and so are gradients that are 0 */
    bool of_scalar; /* it is ar_grad's */
} ar_question;

ar_status ar_find_gradients(const char *function, ar_tape tape, const ar_question *asked,
                            ar_array *gradients);
/* Adds to the cotangents of the outputs, of which the tape need not watch all. */
ar_status ar_add_cotangents(const char *function, const ar_recording *tape,
                            const ar_question *asked);
/* Takes the cotangents back through the entries that are newer than `last`, which may be null. If
 * `status` is a failure it only drops them, and gives that. */
ar_status ar_pull_back(ar_recording *tape, const ar_entry *last, bool keep, ar_status status);

#endif
