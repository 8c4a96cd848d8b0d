#include "unified/call/journal.h"

#include "base/util.h"
#include "unified/graph/handle.h"

#include <stdlib.h>

#define MOST_SHORTCUTS 4

ar_status (*_Atomic ar_follow_journal)(const ar_journal *journal, const ar_array *results);

static void hold_nodes(ar_journal *journal, ar_node *const *nodes, int count)
{
    for (int i = 0; i < count; i++) {
        ar_node *node = nodes[i] && nodes[i]->op == AR_NODE_SPARSE ? nodes[i]->input[2] : nodes[i];
        if (node)
            node->refs++;
        journal->nodes[journal->node_count++] = node;
    }
}

void ar_write_line(ar_call *call, ar_line line, ar_node *const *inputs, ar_node *const *outputs)
{
    ar_journal *journal = call->journal;
    int64_t nodes = (int64_t)journal->node_count + line.input_count + line.output_count;
    if (call->error)
        return;
    if (!AR_RESERVE(journal->lines, journal->line_capacity, (int64_t)journal->line_count + 1) ||
        !AR_RESERVE(journal->nodes, journal->node_capacity, nodes + 1) ||
        (line.data && !(line.data = ar_copy_of(line.data, line.data_bytes)))) {
        call->error = ar_no_memory_node;
        return;
    }
    line.first = journal->node_count;
    ar_share_marks(line.marks);
    journal->lines[journal->line_count++] = line;
    hold_nodes(journal, inputs, line.input_count);
    hold_nodes(journal, outputs, line.output_count);
}

ar_node *ar_note_operand(ar_call *call, ar_node *node, ar_mark *marks)
{
    if (!node || !ar_count_watchers(marks))
        return node;
    if (!call->journal && !(call->journal = calloc(1, sizeof *call->journal))) {
        call->error = ar_no_memory_node;
        return NULL;
    }
    call->journal->name = call->name;
    ar_write_line(call, (ar_line){AR_LINE_OPERAND, .marks = marks, .output_count = 1}, NULL, &node);
    return call->error ? NULL : node;
}

bool ar_may_keep_shortcut(const ar_call *call)
{
    if (!call->journal || call->error)
        return false;
    const ar_mark *mark = call->journal->lines[0].marks;
    while (mark &&
           (!mark->origin.entry->tape || mark->origin.entry->tape->state != AR_TAPE_RECORDS))
        mark = mark->next;
    ar_recording *tape = mark ? mark->origin.entry->tape : NULL;
    if (!tape || tape->is_forward || tape->outer || tape->shortcuts >= MOST_SHORTCUTS)
        return false;
    tape->shortcuts++;
    return true;
}

/* A tape may keep any operand, so those in memory that may change are copied now. */
static void copy_stand_ins(ar_call *call, const ar_journal *journal)
{
    for (int i = 0; i < journal->node_count; i++) {
        const ar_node *node = journal->nodes[i];
        const ar_buffer *under = node && node->op == AR_OP_VIEW ? node->input[0]->buffer : NULL;
        if (under && under->may_change)
            ar_realize(call, &journal->nodes[i], 1);
    }
}

ar_journal *ar_close_journal(ar_call *call, int count, ar_node *const *results)
{
    ar_write_line(call, (ar_line){AR_LINE_RESULTS, .input_count = count}, results, NULL);
    ar_journal *journal = ar_pause_journal(call);
    if (call->reads_changing)
        copy_stand_ins(call, journal);
    if (call->error)
        ar_drop_journal(&journal);
    return journal;
}

void ar_drop_journal(ar_journal **place)
{
    ar_journal *journal = *place;
    if (!journal)
        return;
    for (int i = 0; i < journal->node_count; i++)
        if (journal->nodes[i])
            ar_node_release(journal->nodes[i]);
    for (int i = 0; i < journal->line_count; i++) {
        ar_release_marks(journal->lines[i].marks);
        free(journal->lines[i].data);
    }
    free(journal->lines);
    free(journal->nodes);
    free(journal);
    *place = NULL;
}
