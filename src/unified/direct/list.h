/* A list of commands in the making, and the way from loops over any number of axes to commands. */
#ifndef AR_UNIFIED_DIRECT_LIST_H
#define AR_UNIFIED_DIRECT_LIST_H

#include "jit/ir/command.h"
#include "unified/direct/storage.h"

/* Loops have four walks: each is a way through memory, with a step for each axis. The first is the
 * output's. */
typedef struct {
    int64_t extent;
    int64_t step[4];
} ar_loop;

typedef struct {
    int rank;
    ar_loop axes[AR_MAX_RANK];
} ar_loops;

/* One part of each element of some place, as a command goes through them. */
typedef struct {
    ar_command_operand first;
    int walk;
    int pitch; /* parts in each step of the walk */
} ar_stream;

#define AR_NO_STREAM ((ar_stream){.first.buffer = AR_CONSTANT})

/* Its arrays are kept from one flush to the next. */
typedef struct {
    ar_storage storage; /* its `failed` stands for the list too */
    ar_command *commands;
    int count, capacity;
    int most; /* commands: the list fails beyond them */
    int64_t lines, points;
} ar_list;

/* Adds an inner axis, as a part of the one before where every walk allows. */
void ar_add_loop(ar_loops *loops, ar_loop loop);
/* Sets a walk's steps, in one axis for each of `rank`, to go through a place that broadcasts. */
void ar_set_walk(ar_loop *axes, int rank, int walk, const ar_node *node, const ar_place *place);
/* The loops over a node's elements, of which the first walk is row-major and the others go through
 * the places of up to three operands. */
void ar_loops_over(ar_loops *loops, const ar_node *node, ar_node *const operands[3],
                   const ar_place *places);

ar_stream ar_stream_of(const ar_list *list, const ar_place *place, ar_dtype dtype, int part,
                       int walk);

static inline ar_stream ar_constant_stream(ar_dtype type, uint64_t bits)
{
    return (ar_stream){.first = {.bits = bits, .buffer = AR_CONSTANT, .dtype = (uint8_t)type}};
}

/* What a command does. */
typedef struct {
    uint8_t kind, op, type, result;
} ar_action;

/* The last two loops are a command's rows and columns, and there is one for each point of the
 * others. `streams` are the output and the three inputs. */
void ar_add_commands(ar_list *list, ar_action action, const ar_loops *loops,
                     const ar_stream streams[4]);
/* From a place along some walk, to another along the first. */
void ar_list_copy(ar_list *list, const ar_loops *loops, ar_dtype dtype, const ar_place *to,
                  const ar_place *from, int walk);

#endif
