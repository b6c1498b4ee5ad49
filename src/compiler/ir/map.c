#include "compiler/ir/map.h"

enum { FIRST_CAPACITY = 32 };

struct rh_map_entry {
    const void *key;
    union rh_word word;
};

/* The entry that holds `key`, or the empty one where it belongs. */
static struct rh_map_entry *probe(const struct rh_map *map, const void *key)
{
    size_t mask = map->capacity - 1;
    size_t i = ((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (map->entries[i].key && map->entries[i].key != key)
        i = (i + 1) & mask;
    return &map->entries[i];
}

static void grow(struct rh_map *map)
{
    struct rh_map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    map->entries = RH_NEW(map->arena, struct rh_map_entry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *probe(map, old.entries[i].key) = old.entries[i];
}

union rh_word rh_map_get(const struct rh_map *map, const void *key)
{
    return map->capacity ? probe(map, key)->word : (union rh_word){0};
}

union rh_word *rh_map_at(struct rh_map *map, const void *key)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct rh_map_entry *entry = probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return &entry->word;
}
