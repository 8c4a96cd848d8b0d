/* Room for members, and copies of them. */
#include "base/shape.h"
#include "unified/direct/translator.h"

ar_place ar_scratch_place(ar_translator *translator, int64_t size, ar_dtype dtype)
{
    return (ar_place){
        .block = ar_arena_block(translator->storage, (size_t)(size * ar_dtypes[dtype].size))};
}

ar_place ar_room_for_member(ar_translator *translator)
{
    const ar_node *node = translator->member->node;
    if (!translator->kept)
        return ar_scratch_place(translator, node->size, node->dtype);
    return (ar_place){.block = ar_buffer_block(translator->storage, ar_bytes_of(node), NULL)};
}

void ar_copy_elements(ar_translator *translator, const ar_node *node, const ar_place *to,
                      const ar_place *from)
{
    ar_loops loops;
    ar_loops_over(&loops, node, (ar_node *[3]){(ar_node *)node}, from);
    ar_list_copy(translator->list, &loops, node->dtype, to, from, 1);
}

ar_place ar_locate_in_order(ar_translator *translator, const ar_node *node)
{
    ar_place place = ar_locate(translator, node);
    if (!place.bits && place.strides && node->size > 1 &&
        !ar_strides_cover(node->rank, node->dims, place.strides, node->size)) {
        ar_place copy = ar_scratch_place(translator, node->size, node->dtype);
        ar_copy_elements(translator, node, &copy, &place);
        return copy;
    }
    place.strides = NULL;
    return place;
}
