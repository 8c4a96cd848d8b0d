#include "unified/direct/list.h"

#include "base/util.h"

void ar_add_loop(ar_loops *loops, ar_loop loop)
{
    if (loop.extent == 1)
        return;
    ar_loop *last = loops->rank ? &loops->axes[loops->rank - 1] : NULL;
    bool continues = last;
    for (int walk = 0; continues && walk < 4; walk++)
        continues = last->step[walk] == loop.step[walk] * loop.extent;
    if (continues) {
        loop.extent *= last->extent;
        loops->rank--;
    }
    loops->axes[loops->rank++] = loop;
}

void ar_set_walk(ar_loop *axes, int rank, int walk, const ar_node *node, const ar_place *place)
{
    int64_t step = 1;
    for (int own = node->rank - 1, d = rank - 1; own >= 0 && !place->bits; own--, d--) {
        if (node->dims[own] > 1)
            axes[d].step[walk] = place->strides ? place->strides[own] : step;
        step *= node->dims[own];
    }
}

void ar_loops_over(ar_loops *loops, const ar_node *node, ar_node *const operands[3],
                   const ar_place *places)
{
    loops->rank = 0;
    if (node->size == 1)
        return;
    ar_loop axes[AR_MAX_RANK];
    int64_t step = 1;
    for (int d = node->rank - 1; d >= 0; step *= node->dims[d--])
        axes[d] = (ar_loop){node->dims[d], {step}};
    for (int i = 0; i < 3 && operands[i]; i++)
        ar_set_walk(axes, node->rank, i + 1, operands[i], &places[i]);
    for (int d = 0; d < node->rank; d++)
        ar_add_loop(loops, axes[d]);
}

ar_stream ar_stream_of(const ar_list *list, const ar_place *place, ar_dtype dtype, int part,
                       int walk)
{
    const ar_dtype_row *type = &ar_dtypes[dtype];
    if (place->bits)
        return ar_constant_stream(type->compute, place->bits[part]);
    const ar_block *block = &list->storage.blocks[place->block];
    int pitch = ar_dtype_parts(dtype);
    int64_t start = (int64_t)block->start >> __builtin_ctz((unsigned)type->size);
    return (ar_stream){{.offset = (int32_t)((start + place->offset) * pitch + part),
                        .buffer = (uint16_t)block->buffer,
                        .dtype = (uint8_t)type->part},
                       walk,
                       pitch};
}

static void set_operand(ar_command_operand *operand, const ar_stream *stream, const ar_loop *rows,
                        const ar_loop *columns)
{
    *operand = stream->first;
    if (operand->buffer == AR_CONSTANT)
        return;
    operand->step[0] = (int32_t)(rows->step[stream->walk] * stream->pitch);
    operand->step[1] = (int32_t)(columns->step[stream->walk] * stream->pitch);
}

/* Repeats the commands from `first` on, for each further point of an outer loop. */
static void repeat(ar_list *list, int first, const ar_loop *loop, const ar_stream streams[4])
{
    int64_t length = list->count - first, end = first + length * loop->extent;
    if (end > list->most || !AR_RESERVE(list->commands, list->capacity, end)) {
        list->storage.failed = true;
        return;
    }
    for (; list->count < end; list->count++) {
        ar_command *command = &list->commands[list->count];
        *command = command[-length];
        for (int i = 0; i < 4; i++)
            (i ? &command->in[i - 1] : &command->out)->offset +=
                (int32_t)(loop->step[streams[i].walk] * streams[i].pitch);
    }
}

void ar_add_commands(ar_list *list, ar_action action, const ar_loops *loops,
                     const ar_stream streams[4])
{
    static const ar_loop once = {.extent = 1};
    int first = list->count, rank = loops->rank;
    if (first >= list->most || !AR_RESERVE(list->commands, list->capacity, first + 1)) {
        list->storage.failed = true;
        return;
    }
    const ar_loop *rows = rank > 1 ? &loops->axes[rank - 2] : &once;
    const ar_loop *columns = rank > 0 ? &loops->axes[rank - 1] : &once;
    ar_command *command = &list->commands[list->count++];
    command->kind = action.kind;
    command->op = action.op;
    command->type = action.type;
    command->result = action.result;
    command->rows = (int32_t)rows->extent;
    command->columns = (int32_t)columns->extent;
    set_operand(&command->out, &streams[0], rows, columns);
    for (int i = 0; i < 3; i++)
        set_operand(&command->in[i], &streams[i + 1], rows, columns);
    for (int d = rank - 3; d >= 0; d--)
        repeat(list, first, &loops->axes[d], streams);
    list->lines += (ar_min64(rows->extent, columns->extent) - 1) * (list->count - first);
    list->points += rows->extent * columns->extent * (list->count - first);
}

void ar_list_copy(ar_list *list, const ar_loops *loops, ar_dtype dtype, const ar_place *to,
                  const ar_place *from, int walk)
{
    uint8_t type = (uint8_t)ar_dtypes[dtype].compute;
    for (int part = 0; part < ar_dtype_parts(dtype); part++)
        ar_add_commands(list, (ar_action){AR_COMMAND_MAP, AR_OP_CAST, type, type}, loops,
                        (ar_stream[]){ar_stream_of(list, to, dtype, part, 0),
                                      ar_stream_of(list, from, dtype, part, walk), AR_NO_STREAM,
                                      AR_NO_STREAM});
}
