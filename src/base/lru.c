#include "base/lru.h"

#include "base/util.h"

#include <string.h>

static void unlink_entry(ar_lru *table, ar_lru_entry *entry)
{
    *(entry->newer ? &entry->newer->older : &table->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &table->oldest) = entry->newer;
}

static void link_newest(ar_lru *table, ar_lru_entry *entry)
{
    entry->newer = NULL;
    entry->older = table->newest;
    *(table->newest ? &table->newest->newer : &table->oldest) = entry;
    table->newest = entry;
}

static bool has_key(const ar_lru_entry *entry, const void *key, size_t key_bytes)
{
    return entry->key_bytes == key_bytes && memcmp(entry->key, key, key_bytes) == 0;
}

ar_lru_entry *ar_lru_find(ar_lru *table, const void *key, size_t key_bytes)
{
    if (table->newest && has_key(table->newest, key, key_bytes))
        return table->newest;
    uint64_t hash = ar_hash(key, key_bytes, 0);
    ar_lru_entry *entry = table->buckets[hash % AR_LRU_BUCKETS];
    while (entry && !(entry->hash == hash && has_key(entry, key, key_bytes)))
        entry = entry->chain;
    if (entry) {
        unlink_entry(table, entry);
        link_newest(table, entry);
    }
    return entry;
}

void ar_lru_insert(ar_lru *table, ar_lru_entry *entry, const void *key, size_t key_bytes)
{
    entry->key = key;
    entry->key_bytes = key_bytes;
    entry->hash = ar_hash(key, key_bytes, 0);
    ar_lru_entry **bucket = &table->buckets[entry->hash % AR_LRU_BUCKETS];
    entry->chain = *bucket;
    *bucket = entry;
    link_newest(table, entry);
    table->count++;
}

void ar_lru_remove(ar_lru *table, ar_lru_entry *entry)
{
    ar_lru_entry **link = &table->buckets[entry->hash % AR_LRU_BUCKETS];
    while (*link != entry)
        link = &(*link)->chain;
    *link = entry->chain;
    unlink_entry(table, entry);
    table->count--;
}
