/* What the files that turn members into commands share. */
#ifndef AR_UNIFIED_DIRECT_TRANSLATOR_H
#define AR_UNIFIED_DIRECT_TRANSLATOR_H

#include "unified/direct/list.h"
#include "unified/direct/survey.h"

/* A member's `uses` and `sums` count down as its users are translated. */
typedef struct {
    ar_survey *survey;
    ar_list *list;
    ar_storage *storage;
    ar_member *member; /* that is being translated */
    bool kept;         /* it outlives the flush */
} ar_translator;

/* translate.c. Lists the commands for a survey that has been put in order and has no foreign
 * member. False if they would be more than `most`, or need too much memory. It uses up the counts
 * of the survey. */
bool ar_list_commands(ar_survey *survey, ar_list *list, int most);

static inline ar_place ar_locate(const ar_translator *translator, const ar_node *node)
{
    if (node->op == AR_OP_SCALAR)
        return (ar_place){.bits = ar_attributes(node)->scalar.bits};
    return translator->storage->places[node->mark - 1];
}

/* places.c. New room for the member that is being translated. */
ar_place ar_room_for_member(ar_translator *translator);
/* New room that lasts until the end of that member, unless another is put there. */
ar_place ar_scratch_place(ar_translator *translator, int64_t size, ar_dtype dtype);
/* Copies a node's elements from their place to a row-major one. */
void ar_copy_elements(ar_translator *translator, const ar_node *node, const ar_place *to,
                      const ar_place *from);
/* A place where they are row-major or constant: their own, or a copy. */
ar_place ar_locate_in_order(ar_translator *translator, const ar_node *node);

/* These give the place of the member that is being translated. */
ar_place ar_translate_reduce(ar_translator *translator);       /* reductions.c */
ar_place ar_translate_update_slice(ar_translator *translator); /* updates.c */
ar_place ar_translate_scatter(ar_translator *translator);

#endif
