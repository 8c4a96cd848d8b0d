/* The watched values that a checkpoint's function uses.
 *
 * When it is called again it must use the same ones. Equal results do not show that, since other
 * variables may have equal values, as the parameters of several layers do at the start of a fit. */
#include "base/util.h"
#include "ops/derive/derive.h"

#include <stdlib.h>

/* What the second call takes over from the first, such as a copy of an argument, it may slice in
 * other steps than the first call sliced the original. */
#define ANY_PART UINT64_MAX
/* An array that is written into need not be the same: it may be a buffer of which nothing old is
 * read, or what lies around an argument that is a view. */
#define WRITTEN_INTO (UINT64_MAX - 1)

typedef struct {
    ar_stage_times times;
    ar_entry **own; /* the entries that the function made, each marked as seen */
    ar_read *reads;
    int own_count, own_capacity, read_count, read_capacity;
    bool failed;
} walk;

static void reach(walk *state, ar_read read)
{
    ar_entry *entry = read.origin.entry;
    if (!entry || entry->seen || state->failed)
        return;
    bool is_own = entry->time >= state->times.again ||
                  (entry->time >= state->times.began && entry->time < state->times.ended);
    state->failed = is_own ? !AR_RESERVE(state->own, state->own_capacity, state->own_count + 1)
                           : !AR_RESERVE(state->reads, state->read_capacity, state->read_count + 1);
    if (state->failed)
        return;
    if (is_own)
        (state->own[state->own_count++] = entry)->seen = true;
    else
        state->reads[state->read_count++] = read;
}

static void reach_inputs(walk *state, const ar_entry *entry)
{
    const void *data = entry->values + entry->input_count + entry->output_count;
    uint64_t part = entry->rule == &ar_view_rule ? ar_hash(data, entry->data_bytes, 0) : 0;
    int count = entry->reads ? entry->reads->count : entry->input_count;
    for (int i = 0; i < count; i++) {
        ar_read read =
            entry->reads ? entry->reads->items[i] : (ar_read){entry->values[i].origin, part};
        if (!i && entry->rule && entry->rule->overwrites)
            read.part = WRITTEN_INTO;
        if (entry->time < state->times.again && read.part != WRITTEN_INTO)
            read.part = ANY_PART;
        reach(state, read);
    }
}

static int by_origin(const void *first, const void *second)
{
    ar_origin a = ((const ar_read *)first)->origin, b = ((const ar_read *)second)->origin;
    if (a.entry != b.entry)
        return a.entry->time < b.entry->time ? -1 : 1;
    return a.output - b.output;
}

static int by_part(const void *first, const void *second)
{
    const ar_read *a = first, *b = second;
    return by_origin(a, b) ? by_origin(a, b) : (a->part > b->part) - (a->part < b->part);
}

static ar_reads *each_once(ar_read *reads, int count)
{
    ar_reads *list = calloc(1, sizeof *list + (size_t)count * sizeof *reads);
    if (count)
        qsort(reads, (size_t)count, sizeof *reads, by_part);
    for (int i = 0; list && i < count; i++)
        if (!i || by_part(&reads[i - 1], &reads[i]))
            (list->items[list->count++] = reads[i]).origin.entry->refs++;
    return list;
}

ar_reads *ar_list_reads(ar_call *call, const ar_recording *tape, ar_stage_times times, int count,
                        const ar_array *results)
{
    walk state = {.times = times};
    for (int i = 0; i < count && ar_lookup_in_place(call, results[i]); i++)
        reach(&state, (ar_read){ar_origin_on(ar_handle_find(results[i])->marks, tape), 0});
    for (int n = 0; n < state.own_count; n++)
        reach_inputs(&state, state.own[n]);
    for (int n = 0; n < state.own_count; n++)
        state.own[n]->seen = false;
    ar_reads *list = state.failed ? NULL : each_once(state.reads, state.read_count);
    free(state.own);
    free(state.reads);
    if (!list)
        call->error = ar_no_memory_node;
    return list;
}

static bool has(const ar_reads *list, ar_read read, int (*order)(const void *, const void *))
{
    return bsearch(&read, list->items, (size_t)list->count, sizeof read, order);
}

bool ar_are_same_reads(const ar_reads *first, const ar_reads *again)
{
    bool same = true;
    for (const ar_read *read = first->items; same && read < first->items + first->count; read++)
        same = read->part == WRITTEN_INTO || has(again, *read, by_part) ||
               has(again, (ar_read){read->origin, ANY_PART}, by_part);
    for (const ar_read *read = again->items; same && read < again->items + again->count; read++)
        same = read->part == WRITTEN_INTO ||
               has(first, *read, read->part == ANY_PART ? by_origin : by_part);
    return same;
}
