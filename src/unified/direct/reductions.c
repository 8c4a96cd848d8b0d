/* A reduction as commands, whose columns are the reduced axes. */
#include "unified/direct/translator.h"

typedef struct {
    int count; /* 2 for a sum of products */
    ar_place places[2];
    ar_loops loops; /* over the axes that stay, and then over the reduced ones */
    int outer_rank; /* the number of the first */
} terms;

static void find_terms(ar_translator *translator, terms *found)
{
    const ar_node *node = translator->member->node, *input = node->input[0];
    uint64_t reduced = ar_attributes(node)->reduce.axes;
    ar_loop axes[AR_MAX_RANK];
    int64_t step = 1;
    for (int d = input->rank - 1; d >= 0; d--) {
        axes[d] = (ar_loop){input->dims[d], {reduced >> d & 1 ? 0 : step}};
        step *= reduced >> d & 1 ? 1 : input->dims[d];
    }
    found->count = ar_sums_products(node) ? 2 : 1;
    for (int i = 0; i < found->count; i++) {
        const ar_node *factor = found->count == 2 ? input->input[i] : input;
        found->places[i] = ar_locate(translator, factor);
        ar_set_walk(axes, input->rank, i + 1, factor, &found->places[i]);
    }
    found->loops.rank = 0;
    for (uint64_t inner = 0; inner < 2; inner++) {
        found->outer_rank = found->loops.rank;
        for (int d = 0; d < input->rank; d++)
            if ((reduced >> d & 1) == inner)
                ar_add_loop(&found->loops, axes[d]);
    }
}

/* Copies the terms so that those of each result are one row. */
static void line_up(ar_translator *translator, terms *found)
{
    const ar_node *node = translator->member->node, *input = node->input[0];
    ar_loops *loops = &found->loops;
    int64_t step = 1, columns = input->size / node->size;
    for (int d = loops->rank - 1; d >= 0; step *= loops->axes[d--].extent)
        loops->axes[d].step[0] = step;
    for (int i = 0; i < found->count; i++) {
        ar_place copy = ar_scratch_place(translator, input->size, input->dtype);
        ar_list_copy(translator->list, loops, input->dtype, &copy, &found->places[i], i + 1);
        found->places[i] = copy;
    }
    loops->rank = 2;
    loops->axes[0] = (ar_loop){node->size, {1, columns, columns}};
    loops->axes[1] = (ar_loop){columns, {0, 1, 1}};
}

ar_place ar_translate_reduce(ar_translator *translator)
{
    const ar_node *node = translator->member->node;
    ar_dtype dtype = node->input[0]->dtype;
    ar_list *list = translator->list;
    terms found;
    find_terms(translator, &found);
    if (found.loops.rank != found.outer_rank + 1)
        line_up(translator, &found);
    ar_place out = ar_room_for_member(translator);
    ar_action action = {AR_COMMAND_REDUCE, (uint8_t)ar_attributes(node)->reduce.combine,
                        (uint8_t)ar_dtypes[dtype].compute, (uint8_t)ar_dtypes[node->dtype].compute};
    for (int part = 0; part < ar_dtype_parts(dtype); part++) {
        ar_stream streams[4] = {ar_stream_of(list, &out, node->dtype, part, 0), AR_NO_STREAM,
                                AR_NO_STREAM, AR_NO_STREAM};
        for (int i = 0; i < found.count; i++)
            streams[i + 1] = ar_stream_of(list, &found.places[i], dtype, part, i + 1);
        ar_add_commands(list, action, &found.loops, streams);
    }
    return out;
}
