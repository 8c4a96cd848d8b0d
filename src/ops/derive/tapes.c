/* Beginning, stopping and ending tapes. */
#include "base/util.h"
#include "ops/derive/derive.h"

#include <stdlib.h>

_Thread_local ar_recording *ar_innermost_tape;

static ar_recording *all_tapes;
static uint64_t last_number;

ar_lease *ar_new_lease(void (*release)(void *context), void *context)
{
    ar_lease *lease = malloc(sizeof *lease);
    if (lease)
        *lease = (ar_lease){1, release, context};
    else if (release)
        release(context);
    return lease;
}

static void end_lease(ar_lease *lease)
{
    if (!lease || --lease->refs)
        return;
    if (lease->release)
        lease->release(lease->context);
    free(lease);
}

void ar_end_spent_leases(ar_recording *tape)
{
    for (ar_lease *lease = NULL;; end_lease(lease)) {
        ar_lock_graph();
        lease = tape->spent_count ? tape->spent[--tape->spent_count] : NULL;
        tape->lease_count -= lease != NULL;
        ar_unlock_graph();
        if (!lease)
            return;
    }
}

void ar_end_lease(ar_lease *lease)
{
    end_lease(lease);
    for (ar_recording *tape = ar_innermost_tape; tape; tape = tape->outer)
        ar_end_spent_leases(tape);
}

void ar_start_recording(ar_recording *tape)
{
    tape->state = AR_TAPE_RECORDS;
    tape->thread = pthread_self();
    tape->outer = ar_innermost_tape;
    ar_innermost_tape = tape;
}

ar_tape ar_tape_begin(ar_tape_mode mode)
{
    ar_call call = ar_begin(__func__);
    ar_recording *tape = NULL;
    if ((unsigned)mode > AR_TAPE_FORWARD)
        ar_raise(&call, AR_ERR_ARGUMENT, "%d is not an ar_tape_mode", (int)mode);
    else if (!(tape = malloc(sizeof *tape)))
        call.error = ar_no_memory_node;
    if (tape) {
        *tape = (ar_recording){++last_number, mode == AR_TAPE_FORWARD, .next = all_tapes};
        all_tapes = tape;
        ar_follow_journal = ar_follow;
        ar_start_recording(tape);
    }
    ar_finish_status(&call);
    return (ar_tape){tape ? tape->number : 0};
}

int ar_tapes_recording(void)
{
    int count = 0;
    for (const ar_recording *tape = ar_innermost_tape; tape; tape = tape->outer)
        count++;
    return count;
}

/* The link to it in the list of all tapes, or null on failure. */
static ar_recording **find_link(ar_call *call, ar_tape tape)
{
    ar_recording **link = &all_tapes;
    while (*link && (*link)->number != tape.bits)
        link = &(*link)->next;
    const ar_recording *found = *link;
    if (!found)
        ar_raise(call, AR_ERR_STALE, "the tape has ended, or never began");
    else if (found->state != AR_TAPE_STOPPED && !pthread_equal(found->thread, pthread_self()))
        ar_raise(call, AR_ERR_ARGUMENT, "another thread is recording on the tape");
    else if (found->busy || found->state == AR_TAPE_PAUSED)
        ar_raise(call, AR_ERR_ARGUMENT, "the tape is in the middle of working out a derivative");
    return call->error ? NULL : link;
}

ar_recording *ar_find_tape(ar_call *call, ar_tape tape, ar_tape_mode mode)
{
    ar_recording **link = find_link(call, tape);
    if (link && (*link)->is_forward != (mode == AR_TAPE_FORWARD))
        ar_raise(call, AR_ERR_ARGUMENT, "needs a tape that began with %s",
                 mode == AR_TAPE_FORWARD ? "AR_TAPE_FORWARD" : "AR_TAPE_REVERSE");
    return link && !call->error ? *link : NULL;
}

static void stop_innermost(ar_call *call)
{
    const ar_node *now = ar_make_bundle(call, NULL, NULL, NULL);
    ar_innermost_tape->stopped_at = now ? now->serial : 0;
    ar_innermost_tape->state = AR_TAPE_STOPPED;
    ar_innermost_tape = ar_innermost_tape->outer;
}

/* An outer tape keeps its outputs without the marks of inner ones, which could therefore not follow
 * its way back. */
bool ar_stop_recording(ar_call *call, ar_recording *tape)
{
    if (tape == ar_innermost_tape)
        stop_innermost(call);
    return tape->state == AR_TAPE_STOPPED ||
           ar_raise(call, AR_ERR_ARGUMENT, "a tape that began inside this one is still recording");
}

ar_status ar_tape_stop(ar_tape tape)
{
    ar_call call = ar_begin(__func__);
    ar_recording **link = find_link(&call, tape);
    if (link)
        ar_stop_recording(&call, *link);
    return ar_finish_status(&call);
}

/* Entries that marks still name stay, empty and on no tape. */
static void drop_entries(ar_recording *tape)
{
    while (tape->newest) {
        ar_entry *entry = tape->newest;
        tape->newest = entry->older;
        if (entry->older)
            entry->older->newer = NULL;
        entry->older = NULL;
        entry->refs++;
        ar_empty_entry(entry);
        entry->tape = NULL;
        ar_release_entry(entry);
    }
}

/* A tape whose checkpoint is running again is among those that record. */
static bool has_busy_tape_inside(const ar_recording *tape)
{
    const ar_recording *inner = tape->state == AR_TAPE_RECORDS ? ar_innermost_tape : tape;
    while (inner != tape && !inner->busy)
        inner = inner->outer;
    return inner != tape;
}

ar_status ar_tape_end(ar_tape tape)
{
    ar_call call = ar_begin(__func__);
    ar_recording **link = find_link(&call, tape);
    ar_recording *ended = link ? *link : NULL;
    if (ended && has_busy_tape_inside(ended))
        ar_raise(&call, AR_ERR_ARGUMENT, "a tape inside this one is working out a derivative");
    if (!ended || call.error)
        return ar_finish_status(&call);
    while (ended->state != AR_TAPE_STOPPED)
        stop_innermost(&call);
    *link = ended->next;
    drop_entries(ended);
    ar_end(&call);
    ar_end_spent_leases(ended);
    free(ended->spent);
    free(ended);
    return AR_OK;
}
