/* A kernel's malloc and free, without locks. A GPU runs this as device code; a kernel on the CPU calls the host's
 * build of it, which spares compiling its loops for every lane.
 *
 * Sizes are rounded up to classes, four for each doubling. A freed block goes on one of its class's stacks (Treiber's,
 * with a counter against ABA); there are several, so that the lanes of a warp do not all fight over one. Blocks are
 * never joined: when fresh memory runs out, a request takes a whole block of a larger class. */
#ifndef RH_DEVLIB_HEAP_H
#define RH_DEVLIB_HEAP_H

#include "devlib/services.h"

/* Sizes and places are counted in units, and a block's first unit is its header. */
#define UNIT 16
#define CLASSES 124
#define STACKS 64

struct heap {
    uint64_t used; /* units past this structure */
    /* Not zero while a class may have a free block, so that a heap that only grows never searches. */
    uint32_t free_count[CLASSES];
    /* The top block's place, and above it a count of pushes. */
    _Alignas(UNIT) uint64_t stacks[CLASSES][STACKS];
};
_Static_assert(sizeof(struct heap) <= RH_HEAP_HEADER_SIZE, "the runtime zeroes too little");

struct header {
    _Alignas(UNIT) uint32_t class;
    uint32_t next;
};

#ifdef __AMDGPU__
#define ATOMIC(operation, ...) __scoped_atomic_##operation(__VA_ARGS__, __MEMORY_SCOPE_DEVICE)
#else
#define ATOMIC(operation, ...) __atomic_##operation(__VA_ARGS__)
#endif
#define LOAD(address, order) ATOMIC(load_n, address, order)
#define ADD(address, value) ATOMIC(fetch_add, address, value, __ATOMIC_RELAXED)
#define SWAP_IF(address, expected, value, ...) ATOMIC(compare_exchange_n, address, expected, value, false, __VA_ARGS__)

static inline uint32_t class_of(uint32_t units)
{
    uint32_t shift = 29 - __builtin_clz((units - 1) | 4);
    return 4 * shift + ((units - 1) >> shift);
}

static inline uint64_t units_of(uint32_t class)
{
    return class < 4 ? class + 1 : (uint64_t)(5 + class % 4) << (class / 4 - 1);
}

static inline struct header *header_at(struct heap *heap, uint32_t place)
{
    return (struct header *)heap + place;
}

/* Returns a place, or zero. */
static inline uint32_t take_freed(struct heap *heap, uint32_t class, uint32_t thread)
{
    for (uint32_t i = 0; i < STACKS && LOAD(&heap->free_count[class], __ATOMIC_RELAXED); i++) {
        uint64_t *stack = &heap->stacks[class][(thread + i) % STACKS];
        for (uint64_t top = LOAD(stack, __ATOMIC_ACQUIRE); (uint32_t)top;) {
            uint32_t next = LOAD(&header_at(heap, top)->next, __ATOMIC_RELAXED);
            if (SWAP_IF(stack, &top, top >> 32 << 32 | next, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
                ADD(&heap->free_count[class], -1);
                return top;
            }
        }
    }
    return 0;
}

static inline uint32_t take_fresh(struct heap *heap, uint32_t class, uint64_t capacity)
{
    uint64_t units = units_of(class), first = RH_HEAP_HEADER_SIZE / UNIT;
    if (first + LOAD(&heap->used, __ATOMIC_RELAXED) + units > capacity)
        return 0;
    /* Losing the race for the last of the heap wastes less than this request, once. */
    uint64_t place = first + ADD(&heap->used, units);
    if (place + units > capacity)
        return 0;
    header_at(heap, place)->class = class;
    return place;
}

/* `thread` is any number that tends to differ between the callers of one moment. */
static inline uint64_t heap_allocate(const struct rh_services *services, uint64_t size, uint32_t thread)
{
    struct heap *heap = services->heap;
    uint64_t capacity = services->heap_size / UNIT < INT32_MAX ? services->heap_size / UNIT : INT32_MAX;
    if (!heap || !size || size / UNIT >= capacity)
        return 0;
    uint32_t wanted = class_of((size + UNIT - 1) / UNIT + 1), place = 0;
    for (uint32_t class = wanted; !place && class < CLASSES; class ++) {
        place = take_freed(heap, class, thread);
        if (!place && class == wanted)
            place = take_fresh(heap, class, capacity);
    }
    return place ? (uint64_t)header_at(heap, place + 1) : 0;
}

static inline void heap_free(const struct rh_services *services, uint64_t address, uint32_t thread)
{
    if (!address)
        return;
    struct heap *heap = services->heap;
    uint32_t place = (address - (uint64_t)heap) / UNIT - 1;
    struct header *header = header_at(heap, place);
    uint64_t *stack = &heap->stacks[header->class][thread % STACKS], top = LOAD(stack, __ATOMIC_RELAXED);
    ADD(&heap->free_count[header->class], 1);
    do
        ATOMIC(store_n, &header->next, (uint32_t)top, __ATOMIC_RELAXED);
    while (!SWAP_IF(stack, &top, ((top >> 32) + 1) << 32 | place, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
}

#endif
