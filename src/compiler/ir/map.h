/* A hash table from pointers (values, blocks) to one word each, in an arena. */
#ifndef RH_COMPILER_IR_MAP_H
#define RH_COMPILER_IR_MAP_H

#include <stdint.h>

#include "compiler/ir/arena.h"

union rh_word {
    uint64_t number;
    void *pointer;
};

/* Starts as {.arena = arena}. */
struct rh_map {
    struct rh_arena *arena;
    struct rh_map_entry *entries;
    size_t count, capacity;
};

/* Zero where `key` has no entry. */
union rh_word rh_map_get(const struct rh_map *map, const void *key);
/* The entry's word, made zero if it is new. Valid until the next call of this function. */
union rh_word *rh_map_at(struct rh_map *map, const void *key);

#endif
