/* The lifetimes of marks and entries. */
#include "unified/graph/tape.h"

#include "unified/graph/handle.h"

#include <stdlib.h>

void ar_release_marks(ar_mark *marks)
{
    while (marks && --marks->refs == 0) {
        ar_mark *next = marks->next;
        ar_release_entry(marks->origin.entry);
        free(marks);
        marks = next;
    }
}

bool ar_add_mark(ar_mark **marks, ar_origin origin)
{
    ar_mark *mark = malloc(sizeof *mark);
    if (!mark)
        return false;
    *mark = (ar_mark){1, origin, *marks};
    origin.entry->refs++;
    *marks = mark;
    return true;
}

ar_origin ar_origin_on(const ar_mark *marks, const ar_recording *tape)
{
    while (marks && marks->origin.entry->tape != tape)
        marks = marks->next;
    return marks ? marks->origin : (ar_origin){NULL, 0};
}

static bool records_elsewhere(const ar_recording *tape)
{
    return tape && tape->state != AR_TAPE_STOPPED && !pthread_equal(tape->thread, pthread_self());
}

int ar_count_watchers(const ar_mark *marks)
{
    int count = 0;
    for (; marks; marks = marks->next) {
        const ar_recording *tape = marks->origin.entry->tape;
        count += (tape && tape->state == AR_TAPE_RECORDS) || records_elsewhere(tape);
    }
    return count;
}

bool ar_is_watched_elsewhere(const ar_mark *marks)
{
    while (marks && !records_elsewhere(marks->origin.entry->tape))
        marks = marks->next;
    return marks;
}

void ar_drop_handle(ar_array *place)
{
    ar_handle *handle = ar_handle_find(*place);
    *place = AR_NONE;
    if (handle)
        ar_handle_release(handle, false);
}

void ar_free_reads(ar_reads *list)
{
    for (int i = 0; list && i < list->count; i++)
        ar_release_entry(list->items[i].origin.entry);
    free(list);
}

void ar_empty_entry(ar_entry *entry)
{
    if (entry->lease)
        entry->tape->spent[entry->tape->spent_count++] = entry->lease;
    entry->lease = NULL;
    ar_reads *reads = entry->reads;
    entry->reads = NULL;
    ar_free_reads(reads);
    for (int i = 0; i < entry->input_count + entry->output_count; i++) {
        ar_taped_value value = entry->values[i];
        entry->values[i] = (ar_taped_value){0};
        ar_drop_handle(&value.saved);
        ar_drop_handle(&value.derivative);
        if (value.blank)
            ar_node_release(value.blank);
        if (value.origin.entry)
            ar_release_entry(value.origin.entry);
    }
}

static void leave_tape(const ar_entry *entry)
{
    if (entry->older)
        entry->older->newer = entry->newer;
    if (entry->newer)
        entry->newer->older = entry->older;
    else if (entry->tape)
        entry->tape->newest = entry->older;
}

/* Emptying one entry releases others, which wait in a list for the outermost call. */
void ar_release_entry(ar_entry *entry)
{
    static ar_entry *waiting;
    static bool freeing;
    if (--entry->refs)
        return;
    leave_tape(entry);
    entry->older = waiting;
    waiting = entry;
    if (freeing)
        return;
    freeing = true;
    while ((entry = waiting)) {
        waiting = entry->older;
        ar_empty_entry(entry);
        free(entry);
    }
    freeing = false;
}
