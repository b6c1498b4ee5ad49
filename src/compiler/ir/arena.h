/* Scratch memory that is dropped all at once. */
#ifndef RH_COMPILER_IR_ARENA_H
#define RH_COMPILER_IR_ARENA_H

#include <setjmp.h>
#include <stddef.h>

struct rh_arena {
    struct rh_arena_chunk *chunks;
    char *next, *end;
    jmp_buf out_of_memory; /* set by the owner before the first allocation */
};

/* Zeroed, and aligned for any type. Never NULL: it jumps to `out_of_memory` instead. */
void *rh_arena_alloc(struct rh_arena *arena, size_t size);
/* Returns `array`, or a larger copy of it, with room for one more element after the first `count`. It must have
 * grown from NULL by this function alone. */
void *rh_arena_grow(struct rh_arena *arena, void *array, size_t count, size_t element_size);
void rh_arena_finish(struct rh_arena *arena);

#define RH_NEW(arena, type, count) ((type *)rh_arena_alloc(arena, sizeof(type) * (count)))
#define RH_PUSH(arena, array, count, ...)                                                                              \
    ((array) = rh_arena_grow(arena, array, count, sizeof *(array)), (array)[count] = (__VA_ARGS__), (void)(count)++)

#endif
