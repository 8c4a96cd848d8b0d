/* Where values lie while commands are being listed. Nothing is allocated on the device yet: a value
 * that outlives the flush is promised a buffer, and any other a block of one arena, which is used
 * again once the last value in it has been read. */
#ifndef AR_UNIFIED_DIRECT_STORAGE_H
#define AR_UNIFIED_DIRECT_STORAGE_H

#include "unified/graph/node.h"

/* The first in the table of buffers. */
#define AR_ARENA 0
#define AR_BLOCK_CLASSES 32

/* One of the table of buffers that commands name by number. */
typedef struct {
    ar_buffer *buffer; /* null if it is to be allocated */
    size_t bytes;
    ar_node *result;  /* whose value it holds at the end; or null */
    bool borrowed;    /* from an array that is in memory already */
    bool overwritten; /* that array is updated in place */
} ar_table_entry;

/* A run of memory that one array fills, and its views share. */
typedef struct {
    int32_t buffer;
    int32_t holds;
    int32_t newest; /* of the members that were put in it, or -1 */
    int32_t next;   /* in a list of free blocks or of scratch ones, or -1 */
    size_t start, bytes;
    bool constant; /* its contents outlive the flush */
} ar_block;

/* The elements of a node: a constant if `bits` is not null, and else in a block. */
typedef struct {
    const uint64_t *bits;
    int32_t block;
    int32_t older;          /* the member that was put in the block before this one, or -1 */
    int64_t offset;         /* in elements */
    const int64_t *strides; /* for each of the node's axes; null if they are row-major */
} ar_place;

/* Its arrays are kept from one flush to the next. */
typedef struct {
    ar_place *places; /* of each member */
    ar_block *blocks;
    ar_table_entry *table;
    int block_count, table_count;
    int place_capacity, block_capacity, table_capacity;
    int32_t free[AR_BLOCK_CLASSES], scratch;
    bool failed; /* memory or a limit ran out, and block 0 is given for any other */
} ar_storage;

/* False if memory ran out. */
bool ar_begin_storage(ar_storage *storage, int members);

/* These give a block with one hold, which lasts until ar_drop_scratch. */
int ar_arena_block(ar_storage *storage, size_t bytes);
/* It has a buffer to itself: this one, or a new one if that is null. */
int ar_buffer_block(ar_storage *storage, size_t bytes, ar_buffer *buffer);
void ar_drop_scratch(ar_storage *storage);

/* A member holds its place's block from the first of these to the second. */
void ar_put_member(ar_storage *storage, int member, ar_place place);
void ar_drop_block(ar_storage *storage, int number);

#endif
