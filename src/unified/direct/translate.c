/* Goes through the members once, in the order recorded, and lists the commands of each. A view has
 * none: it is a place in the block of what it looks at. */
#include "unified/direct/formulas.h"
#include "unified/direct/translator.h"

/* A longer formula is left to a plan. */
#define MOST_STEPS 128

static ar_place translate_view(ar_translator *translator)
{
    const ar_node *node = translator->member->node;
    const ar_view_attributes *view = &ar_attributes(node)->view;
    ar_place place = ar_locate_in_order(translator, node->input[0]);
    place.strides = view->strides;
    place.offset += view->offset;
    if (node->op == AR_OP_DYNAMIC_SLICE)
        place.offset += (int64_t)ar_attributes(node->input[1])->scalar.bits[0];
    return place;
}

static ar_place translate_index(ar_translator *translator)
{
    const ar_node *node = translator->member->node;
    ar_place out = ar_room_for_member(translator);
    uint8_t type = (uint8_t)ar_dtypes[node->dtype].compute;
    ar_loops loops;
    ar_loops_over(&loops, node, (ar_node *[3]){NULL}, NULL);
    ar_add_commands(
        translator->list, (ar_action){AR_COMMAND_RAMP, AR_OP_CAST, type, type}, &loops,
        (ar_stream[]){ar_stream_of(translator->list, &out, node->dtype, 0, 0),
                      ar_constant_stream(type, (uint64_t)ar_attributes(node)->index.first),
                      AR_NO_STREAM, AR_NO_STREAM});
    return out;
}

static ar_place translate_gather(ar_translator *translator)
{
    const ar_node *node = translator->member->node, *rows = node->input[1];
    ar_place source = ar_locate_in_order(translator, node->input[0]);
    if (source.bits)
        return source;
    ar_place indices = ar_locate_in_order(translator, rows), out = ar_room_for_member(translator);
    ar_list *list = translator->list;
    int64_t columns = node->size / rows->size;
    ar_loops loops;
    loops.rank = 0;
    ar_add_loop(&loops, (ar_loop){rows->size, {columns, 0, 1}});
    ar_add_loop(&loops, (ar_loop){columns, {1, 1, 0}});
    uint8_t type = (uint8_t)ar_dtypes[node->dtype].compute;
    ar_stream scale = AR_NO_STREAM;
    scale.first.step[0] = (int32_t)(columns * ar_dtype_parts(node->dtype));
    for (int part = 0; part < ar_dtype_parts(node->dtype); part++)
        ar_add_commands(list, (ar_action){AR_COMMAND_GATHER, AR_OP_CAST, type, type}, &loops,
                        (ar_stream[]){ar_stream_of(list, &out, node->dtype, part, 0),
                                      ar_stream_of(list, &source, node->dtype, part, 1),
                                      ar_stream_of(list, &indices, rows->dtype, 0, 2), scale});
    return out;
}

/* Lists one step of the member's formula, and gives its value. */
static ar_stream add_step(ar_translator *translator, const ar_formula_step *step,
                          const ar_loops *loops, const ar_stream *values, const ar_place *out)
{
    const ar_node *node = translator->member->node;
    if (step->op == AR_OP_CONST)
        return ar_constant_stream(step->type, step->bits);
    ar_stream streams[4];
    if (step->part >= 0) {
        streams[0] = ar_stream_of(translator->list, out, node->dtype, step->part, 0);
    } else {
        ar_place scratch = ar_scratch_place(translator, node->size, step->result);
        streams[0] = ar_stream_of(translator->list, &scratch, step->result, 0, 0);
    }
    for (int a = 0; a < 3; a++)
        streams[a + 1] = step->arg[a] < 0 ? AR_NO_STREAM : values[step->arg[a]];
    ar_add_commands(translator->list,
                    (ar_action){AR_COMMAND_MAP, step->op, step->type, step->result}, loops,
                    streams);
    return streams[0];
}

static ar_place translate_elementwise(ar_translator *translator)
{
    const ar_node *node = translator->member->node;
    const ar_formula *formula = ar_formula_of(node);
    ar_place places[3], out = ar_room_for_member(translator);
    ar_stream values[AR_FORMULA_INPUTS + MOST_STEPS];
    for (int i = 0; i < 3 && node->input[i]; i++) {
        ar_dtype dtype = node->input[i]->dtype;
        places[i] = ar_locate(translator, node->input[i]);
        for (int part = 0; part < ar_dtype_parts(dtype); part++)
            values[2 * i + part] = ar_stream_of(translator->list, &places[i], dtype, part, i + 1);
    }
    ar_loops loops;
    ar_loops_over(&loops, node, node->input, places);
    translator->storage->failed |= !formula || formula->count > MOST_STEPS;
    for (int i = 0; !translator->storage->failed && i < formula->count; i++)
        values[AR_FORMULA_INPUTS + i] =
            add_step(translator, &formula->steps[i], &loops, values, &out);
    return out;
}

static ar_place translate_member(ar_translator *translator)
{
    const ar_member *member = translator->member;
    switch (member->node->op) {
    case AR_OP_SCALAR:
        return ar_locate(translator, member->node);
    case AR_OP_VIEW:
    case AR_OP_DYNAMIC_SLICE:
        return translate_view(translator);
    case AR_OP_CAST:
        if (member->node->dtype == member->node->input[0]->dtype)
            return ar_locate(translator, member->node->input[0]);
        return translate_elementwise(translator);
    case AR_OP_INDEX:
        return translate_index(translator);
    case AR_OP_GATHER:
        return translate_gather(translator);
    case AR_OP_REDUCE:
        return ar_translate_reduce(translator);
    case AR_OP_UPDATE_SLICE:
        return ar_translate_update_slice(translator);
    case AR_OP_RESULT:
        return ar_translate_scatter(translator);
    default:
        /* Sums go to the factors of a product, so it needs no place unless there are other users.
         */
        if (member->sums == member->uses && !translator->kept)
            return (ar_place){0};
        return translate_elementwise(translator);
    }
}

/* A member that outlives the flush has a buffer to itself, which no later one may update. It
 * is copied there if it is a constant, or shares its block. */
static ar_place keep(ar_translator *translator, ar_place place)
{
    ar_node *node = translator->member->node;
    if (place.bits || place.strides || translator->storage->blocks[place.block].newest >= 0) {
        ar_place own = ar_room_for_member(translator);
        ar_copy_elements(translator, node, &own, &place);
        place = own;
    }
    ar_block *block = &translator->storage->blocks[place.block];
    block->constant = true;
    translator->storage->table[block->buffer].result = node;
    return place;
}

static void release_operands(ar_translator *translator, const ar_member *member)
{
    for (int i = 0; i < 3 && member->operands[i]; i++) {
        const ar_node *operand = member->operands[i];
        if (operand->op == AR_OP_SCALAR || --ar_member_of(translator->survey, operand)->uses)
            continue;
        const ar_place *place = &translator->storage->places[operand->mark - 1];
        if (!place->bits)
            ar_drop_block(translator->storage, place->block);
    }
}

/* The factors of a product are in use until its last sum. */
static void finish_member(ar_translator *translator)
{
    const ar_member *member = translator->member;
    if (!member->sums)
        release_operands(translator, member);
    if (ar_sums_products(member->node)) {
        ar_member *product = ar_member_of(translator->survey, member->operands[0]);
        if (!--product->sums)
            release_operands(translator, product);
    }
    ar_drop_scratch(translator->storage);
}

static void place_leaves(const ar_survey *survey, ar_storage *storage)
{
    for (int n = 0; n < survey->count; n++) {
        const ar_member *member = &survey->members[n];
        ar_buffer *buffer = member->node->buffer;
        if (!buffer)
            continue;
        int block = ar_buffer_block(storage, ar_bytes_of(member->node), buffer);
        storage->blocks[block].constant |=
            ar_outlives_flush(member) || buffer->refs > 1 || buffer->external;
        ar_put_member(storage, n, (ar_place){.block = block});
    }
    ar_drop_scratch(storage);
}

bool ar_list_commands(ar_survey *survey, ar_list *list, int most)
{
    ar_storage *storage = &list->storage;
    if (!ar_begin_storage(storage, survey->count))
        return false;
    list->count = 0;
    list->lines = list->points = 0;
    list->most = most;
    place_leaves(survey, storage);
    ar_translator translator = {survey, list, storage, NULL, false};
    for (int i = 0; i < survey->pending_count && !storage->failed; i++) {
        translator.member = &survey->members[survey->order[i]];
        translator.kept = ar_outlives_flush(translator.member);
        ar_place place = translate_member(&translator);
        ar_put_member(storage, survey->order[i],
                      translator.kept ? keep(&translator, place) : place);
        finish_member(&translator);
    }
    return !storage->failed;
}
