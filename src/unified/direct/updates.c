/* Updates as commands. They are made in place whenever no handle and no later member needs the old
 * array itself. Views of it that have yet to be read are copied out of the way. */
#include "base/shape.h"
#include "unified/direct/translator.h"

static bool may_overwrite(const ar_translator *translator, const ar_node *target,
                          const ar_place *place)
{
    if (place->bits || place->strides || ar_member_of(translator->survey, target)->uses > 1)
        return false;
    const ar_block *block = &translator->storage->blocks[place->block];
    return !block->constant && block->bytes == ar_bytes_of(target) &&
           (!translator->kept || block->buffer != AR_ARENA);
}

static void move_views_out(ar_translator *translator, const ar_node *target, int block)
{
    ar_storage *storage = translator->storage;
    for (int number = storage->blocks[block].newest, older; number >= 0; number = older) {
        const ar_member *view = &translator->survey->members[number];
        ar_place place = storage->places[number];
        older = place.older;
        if (view->node == target || !view->uses)
            continue;
        ar_place copy = ar_scratch_place(translator, view->node->size, view->node->dtype);
        ar_copy_elements(translator, view->node, &copy, &place);
        ar_put_member(storage, number, copy);
        ar_drop_block(storage, block);
    }
    storage->blocks[block].newest = -1;
}

/* A place that holds the target's elements, and may be written to. */
static ar_place take_over(ar_translator *translator, const ar_node *target)
{
    ar_storage *storage = translator->storage;
    ar_place place = ar_locate(translator, target);
    if (may_overwrite(translator, target, &place)) {
        move_views_out(translator, target, place.block);
        storage->table[storage->blocks[place.block].buffer].overwritten = true;
        return place;
    }
    ar_place copy = ar_room_for_member(translator);
    ar_copy_elements(translator, target, &copy, &place);
    return copy;
}

static bool is_same_operand(const ar_command_operand *a, const ar_command_operand *b)
{
    return a->buffer == b->buffer && a->offset == b->offset && a->bits == b->bits &&
           a->dtype == b->dtype;
}

/* Whether the command before a copy can store to where the copy does. */
static bool may_take_output(const ar_command *before, const ar_command *copy)
{
    if (!is_same_operand(&before->out, &copy->in[0]) || before->kind >= AR_COMMAND_GATHER)
        return false;
    if (copy->rows == 1 && copy->columns == 1)
        return before->rows == 1 && (before->columns == 1 || before->kind == AR_COMMAND_REDUCE);
    bool fits = before->rows == copy->rows && before->columns == copy->columns &&
                before->kind == AR_COMMAND_MAP;
    for (int i = 0; i < 3; i++)
        fits &=
            before->in[i].buffer != copy->out.buffer || is_same_operand(&before->in[i], &copy->out);
    return fits;
}

/* Values that were computed just now, and for this update alone, are computed into their place. */
static void set(ar_translator *translator, const ar_loops *loops, const ar_place *to,
                const ar_node *values, const ar_place *from)
{
    ar_list *list = translator->list;
    int first = list->count;
    ar_list_copy(list, loops, translator->member->node->dtype, to, from, 1);
    if (from->bits || first == 0 || list->count != first + 1)
        return;
    const ar_block *block = &list->storage.blocks[from->block];
    ar_command *copy = &list->commands[first];
    if (block->buffer != AR_ARENA || block->holds > 1 || block->newest != values->mark - 1 ||
        ar_member_of(translator->survey, values)->uses > 1 || !may_take_output(copy - 1, copy))
        return;
    copy[-1].out = copy->out;
    list->points -= (int64_t)copy->rows * copy->columns;
    list->count--;
}

ar_place ar_translate_update_slice(ar_translator *translator)
{
    const ar_node *node = translator->member->node, *update = node->input[1];
    ar_place whole = take_over(translator, node->input[0]), box = whole;
    ar_place from = ar_locate(translator, update);
    int64_t strides[AR_MAX_RANK];
    ar_shape_strides(node->rank, node->dims, strides);
    ar_loop axes[AR_MAX_RANK];
    for (int d = 0; d < node->rank; d++) {
        axes[d] = (ar_loop){update->dims[d], {strides[d]}};
        box.offset += ar_attributes(node)->update_slice.corner[d] * strides[d];
    }
    ar_set_walk(axes, node->rank, 1, update, &from);
    ar_loops loops;
    loops.rank = 0;
    for (int d = 0; d < node->rank; d++)
        ar_add_loop(&loops, axes[d]);
    set(translator, &loops, &box, update, &from);
    return whole;
}

static void scatter_by_indices(ar_translator *translator, const ar_loops *loops, const ar_place *to,
                               const ar_place *from)
{
    const ar_node *node = translator->member->node;
    const ar_scatter_problem *problem = ar_scatter_of(node);
    ar_place indices = ar_locate_in_order(translator, ar_scatter_operand(node, 1));
    ar_list *list = translator->list;
    uint8_t type = (uint8_t)ar_dtypes[node->dtype].compute;
    ar_action action = {problem->repeats || problem->add ? AR_COMMAND_SCATTER_IN_ORDER
                                                         : AR_COMMAND_SCATTER,
                        problem->add ? AR_OP_ADD : AR_OP_CAST, type, type};
    ar_stream scale = AR_NO_STREAM;
    scale.first.step[0] = (int32_t)(problem->scale * problem->parts);
    scale.first.step[1] = (int32_t)problem->wrap;
    for (int part = 0; part < problem->parts; part++)
        ar_add_commands(list, action, loops,
                        (ar_stream[]){ar_stream_of(list, to, node->dtype, part, 0),
                                      ar_stream_of(list, from, node->dtype, part, 1),
                                      ar_stream_of(list, &indices, problem->index_dtype, 0, 2),
                                      scale});
}

ar_place ar_translate_scatter(ar_translator *translator)
{
    const ar_node *node = translator->member->node;
    const ar_scatter_problem *problem = ar_scatter_of(node);
    int next = problem->index_dtype ? 2 : 1;
    const ar_node *offset = ar_scatter_operand(node, next + problem->has_values);
    const ar_node *values = ar_scatter_operand(node, next + !problem->has_values);
    ar_place whole = take_over(translator, ar_scatter_operand(node, 0)), to = whole;
    ar_place from = ar_locate_in_order(translator, values);
    to.offset += (int64_t)ar_attributes(offset)->scalar.bits[0];
    ar_loops loops;
    loops.rank = 0;
    for (int d = 0; d < problem->rank; d++) {
        const ar_scatter_axis *axis = &problem->axes[d];
        ar_add_loop(&loops, (ar_loop){axis->extent, {axis->target, axis->value, axis->index}});
    }
    if (problem->index_dtype)
        scatter_by_indices(translator, &loops, &to, &from);
    else
        set(translator, &loops, &to, values, &from);
    return whole;
}
