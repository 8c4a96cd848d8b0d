/* A hash table that remembers the order of use. Entries live inside their owners, so it never
 * allocates. It does not lock. */
#ifndef AR_BASE_LRU_H
#define AR_BASE_LRU_H

#include <stddef.h>
#include <stdint.h>

#define AR_LRU_BUCKETS 1024

typedef struct ar_lru_entry {
    struct ar_lru_entry *chain, *newer, *older;
    uint64_t hash;
    const void *key; /* owned by whoever holds the entry */
    size_t key_bytes;
} ar_lru_entry;

/* All zeros is an empty table. */
typedef struct {
    ar_lru_entry *buckets[AR_LRU_BUCKETS];
    ar_lru_entry *newest, *oldest;
    int count;
} ar_lru;

/* A hit becomes the newest. */
ar_lru_entry *ar_lru_find(ar_lru *table, const void *key, size_t key_bytes);
void ar_lru_insert(ar_lru *table, ar_lru_entry *entry, const void *key, size_t key_bytes);
void ar_lru_remove(ar_lru *table, ar_lru_entry *entry);

#endif
