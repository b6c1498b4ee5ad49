/* A hash table with linear probing, at most half full. */
#include <stdlib.h>

#include "check/hangs/state.h"

enum { WORD = 4, LEAST_CAPACITY = 16 };

static uintptr_t *slot_of(const struct rh_addresses *words, uintptr_t word)
{
    size_t index = (size_t)(word * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (words->slots[index &= words->capacity - 1] && words->slots[index] != word)
        index++;
    return &words->slots[index];
}

static bool grow(struct rh_addresses *words)
{
    struct rh_addresses old = *words;
    size_t capacity = RH_MAX(2 * old.capacity, LEAST_CAPACITY);
    uintptr_t *slots = calloc(capacity, sizeof *slots);
    if (!slots)
        return false;
    words->slots = slots;
    words->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_of(words, old.slots[i]) = old.slots[i];
    free(old.slots);
    return true;
}

void rh_addresses_add(struct rh_addresses *words, uintptr_t address, size_t size)
{
    for (uintptr_t word = address & -(uintptr_t)WORD; word < address + size; word += WORD) {
        if (2 * words->count >= words->capacity && !grow(words)) {
            words->is_partial = true;
            return;
        }
        uintptr_t *slot = slot_of(words, word);
        words->count += !*slot;
        *slot = word;
    }
}

bool rh_addresses_may_meet(const struct rh_addresses *a, const struct rh_addresses *b)
{
    if (!(a->count || a->is_partial) || !(b->count || b->is_partial))
        return false;
    bool meet = a->is_partial || b->is_partial;
    for (size_t i = 0; i < a->capacity && !meet; i++)
        meet = a->slots[i] && *slot_of(b, a->slots[i]);
    return meet;
}

void rh_addresses_clear(struct rh_addresses *words)
{
    if (words->count)
        memset(words->slots, 0, words->capacity * sizeof *words->slots);
    words->count = 0;
    words->is_partial = false;
}

void rh_addresses_finish(struct rh_addresses *words)
{
    free(words->slots);
    *words = (struct rh_addresses){0};
}
