#include "unified/direct/storage.h"

#include "base/util.h"
#include "jit/ir/command.h"

#include <string.h>

/* The size and the alignment of the widest element. */
#define LEAST_BLOCK 16
/* A small part of what a lazy program may take beyond its arrays. */
#define MOST_ARENA_BYTES ((size_t)8 << 20)

static int fail(ar_storage *storage)
{
    storage->failed = true;
    return 0;
}

bool ar_begin_storage(ar_storage *storage, int members)
{
    if (!AR_RESERVE(storage->places, storage->place_capacity, members) ||
        !AR_RESERVE(storage->blocks, storage->block_capacity, 1) ||
        !AR_RESERVE(storage->table, storage->table_capacity, 1))
        return false;
    storage->blocks[0] = (ar_block){.holds = 1, .newest = -1, .constant = true};
    storage->table[AR_ARENA] = (ar_table_entry){0};
    storage->block_count = storage->table_count = 1;
    memset(storage->free, -1, sizeof storage->free);
    storage->scratch = -1;
    storage->failed = false;
    return true;
}

static int class_of(size_t bytes)
{
    return __builtin_ctzll((uint64_t)ar_ceil_pow2(ar_max64((int64_t)bytes, LEAST_BLOCK)));
}

static int hand_out(ar_storage *storage, int block, int buffer, size_t start, size_t bytes)
{
    storage->blocks[block] = (ar_block){buffer, 1, -1, storage->scratch, start, bytes, false};
    return storage->scratch = block;
}

static bool has_room_for_block(ar_storage *storage)
{
    return AR_RESERVE(storage->blocks, storage->block_capacity, storage->block_count + 1);
}

int ar_arena_block(ar_storage *storage, size_t bytes)
{
    if (bytes > MOST_ARENA_BYTES)
        return fail(storage);
    int size_class = class_of(bytes), block = storage->free[size_class];
    if (block >= 0) {
        storage->free[size_class] = storage->blocks[block].next;
        return hand_out(storage, block, AR_ARENA, storage->blocks[block].start, bytes);
    }
    size_t start = storage->table[AR_ARENA].bytes, end = start + ar_bit(size_class);
    if (end > MOST_ARENA_BYTES || !has_room_for_block(storage))
        return fail(storage);
    storage->table[AR_ARENA].bytes = end;
    return hand_out(storage, storage->block_count++, AR_ARENA, start, bytes);
}

int ar_buffer_block(ar_storage *storage, size_t bytes, ar_buffer *buffer)
{
    if (storage->table_count == AR_CONSTANT || !has_room_for_block(storage) ||
        !AR_RESERVE(storage->table, storage->table_capacity, storage->table_count + 1))
        return fail(storage);
    storage->table[storage->table_count] =
        (ar_table_entry){.buffer = buffer, .bytes = bytes, .borrowed = buffer};
    return hand_out(storage, storage->block_count++, storage->table_count++, 0, bytes);
}

void ar_put_member(ar_storage *storage, int member, ar_place place)
{
    if (!place.bits) {
        ar_block *block = &storage->blocks[place.block];
        place.older = block->newest;
        block->newest = member;
        block->holds++;
    }
    storage->places[member] = place;
}

void ar_drop_block(ar_storage *storage, int number)
{
    ar_block *block = &storage->blocks[number];
    if (--block->holds || block->buffer != AR_ARENA)
        return;
    int32_t *list = &storage->free[class_of(block->bytes)];
    block->next = *list;
    *list = number;
}

void ar_drop_scratch(ar_storage *storage)
{
    while (storage->scratch >= 0) {
        int block = storage->scratch;
        storage->scratch = storage->blocks[block].next;
        ar_drop_block(storage, block);
    }
}
