#include "compiler/ir/arena.h"

#include <stdlib.h>
#include <string.h>

#include "util/macros.h"

enum { CHUNK_SIZE = 64 << 10, FIRST_CAPACITY = 4 };

struct rh_arena_chunk {
    struct rh_arena_chunk *next;
    max_align_t bytes[];
};

void *rh_arena_alloc(struct rh_arena *arena, size_t size)
{
    size = rh_align_up(RH_MAX(size, 1), _Alignof(max_align_t));
    if (size > (size_t)(arena->end - arena->next)) {
        size_t capacity = RH_MAX(size, (size_t)CHUNK_SIZE);
        struct rh_arena_chunk *chunk = calloc(1, sizeof *chunk + capacity);
        if (!chunk)
            longjmp(arena->out_of_memory, 1);
        chunk->next = arena->chunks;
        arena->chunks = chunk;
        arena->next = (char *)chunk->bytes;
        arena->end = arena->next + capacity;
    }
    void *result = arena->next;
    arena->next += size;
    return result;
}

void *rh_arena_grow(struct rh_arena *arena, void *array, size_t count, size_t element_size)
{
    /* Capacities are powers of two, so the count tells when the array is full. */
    if (array && (count < FIRST_CAPACITY || (count & (count - 1))))
        return array;
    void *larger = rh_arena_alloc(arena, RH_MAX(2 * count, (size_t)FIRST_CAPACITY) * element_size);
    return array ? memcpy(larger, array, count * element_size) : larger;
}

void rh_arena_finish(struct rh_arena *arena)
{
    while (arena->chunks) {
        struct rh_arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    arena->next = arena->end = NULL;
}
