/* The heap's layout, and the two sources of blocks that need no lock.
 *
 * Sizes fall into classes, four for each doubling. A freed block goes on one of its class's *stacks* (Treiber's, with a
 * counter against ABA); there are several, so that the lanes of a warp do not all fight over one. New blocks are cut
 * from the *span*, a run of free memory, by one atomic addition. */
#ifndef RH_DEVLIB_HEAP_BLOCKS_H
#define RH_DEVLIB_HEAP_BLOCKS_H

#include "devlib/services.h"

/* Sizes and places are counted in units from the start of the heap, so no block has the place zero. */
#define UNIT 16
#define CLASSES 120
#define STACKS 64
/* The first header lies before the heap's nominal start, so that one block can have the whole size. */
#define FIRST_PLACE (RH_HEAP_HEADER_SIZE / UNIT - 1)
/* A larger block is not rounded up to its class, and not cut from the span, whose count could overflow if all of a
 * GPU's threads added that much. */
#define LARGEST_SMALL 8192

/* GPUs update a line at a time, so the busiest words have one each. */
struct heap {
    _Alignas(128) uint64_t span; /* its start, which may pass its end, shifted past that end's 31 bits */
    _Alignas(128) uint64_t lock; /* see heap.h */
    /* Never less than a class's stacks hold, so that a heap that only grows never searches them. */
    _Alignas(128) uint32_t stacked_units[CLASSES];
    /* The top block's place, and above it a count of pushes. */
    _Alignas(128) uint64_t stacks[CLASSES][STACKS];

    /* The rest is joining.h's, under the lock. */
    uint32_t end; /* zero before the first use */
    uint32_t binned_units;
    uint32_t bins[CLASSES];
};
_Static_assert(sizeof(struct heap) <= (size_t)FIRST_PLACE * UNIT, "the runtime zeroes too little");

/* A block's first unit. A thread that loses the race for a stack's top may read it at any time, so every access is
 * atomic. */
struct header {
    _Alignas(UNIT) uint32_t units;
    uint32_t next;
    uint32_t previous; /* in a bin */
    uint32_t total;    /* on a stack: the units of this block and all below it */
};

#ifdef __AMDGPU__
#define ATOMIC(operation, ...) __scoped_atomic_##operation(__VA_ARGS__, __MEMORY_SCOPE_DEVICE)
#else
#define ATOMIC(operation, ...) __atomic_##operation(__VA_ARGS__)
#endif
#define LOAD(address, order) ATOMIC(load_n, address, order)
#define ADD(address, value) ATOMIC(fetch_add, address, value, __ATOMIC_RELAXED)
#define SWAP_IF(address, expected, value, ...) ATOMIC(compare_exchange_n, address, expected, value, false, __VA_ARGS__)
#define GET(heap, place, field) LOAD(&header_at(heap, place)->field, __ATOMIC_RELAXED)
#define SET(heap, place, field, value) ATOMIC(store_n, &header_at(heap, place)->field, value, __ATOMIC_RELAXED)

static inline struct header *header_at(struct heap *heap, uint32_t place)
{
    return (struct header *)heap + place;
}

static inline uint32_t class_above(uint32_t units)
{
    uint32_t shift = 29 - __builtin_clz((units - 1) | 4);
    return 4 * shift + ((units - 1) >> shift);
}

/* Where a free block belongs: it is at least as large as its class. */
static inline uint32_t class_below(uint32_t units)
{
    return class_above(units + 1) - 1;
}

/* What a request for `units` is given, memory permitting. */
static inline uint32_t rounded(uint32_t units)
{
    uint32_t class = class_above(units);
    return class < 4 || units > LARGEST_SMALL ? units : (5 + class % 4) << (class / 4 - 1);
}

/* `thread` is any number that tends to differ between the callers of one moment. */
static inline void push(struct heap *heap, uint32_t place, uint32_t units, uint32_t thread)
{
    uint32_t class = class_below(units);
    uint64_t *stack = &heap->stacks[class][thread % STACKS], top = LOAD(stack, __ATOMIC_RELAXED);
    ADD(&heap->stacked_units[class], units);
    SET(heap, place, units, units);
    do {
        /* The top's address orders the read of its total. Acquiring would cost a GPU one more fence in each try. */
        SET(heap, place, next, (uint32_t)top);
        SET(heap, place, total, units + ((uint32_t)top ? GET(heap, top, total) : 0));
    } while (!SWAP_IF(stack, &top, ((top >> 32) + 1) << 32 | place, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
}

/* Takes a rounded size. Returns a place, or zero. */
static inline uint32_t take_stacked(struct heap *heap, uint32_t units, uint32_t thread)
{
    uint32_t class = class_below(units);
    for (uint32_t i = 0; i < STACKS && LOAD(&heap->stacked_units[class], __ATOMIC_RELAXED); i++) {
        uint64_t *stack = &heap->stacks[class][(thread + i) % STACKS];
        for (uint64_t top = LOAD(stack, __ATOMIC_ACQUIRE); (uint32_t)top;) {
            uint32_t next = GET(heap, top, next), found = GET(heap, top, units);
            if (units > LARGEST_SMALL && found != units)
                break;
            if (SWAP_IF(stack, &top, top >> 32 << 32 | next, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
                ADD(&heap->stacked_units[class], -found);
                return top;
            }
        }
    }
    return 0;
}

static inline uint64_t make_span(uint64_t start, uint32_t end)
{
    return start << 31 | end;
}

static inline uint64_t span_start(uint64_t span)
{
    return span >> 31;
}

static inline uint32_t span_units(uint64_t span)
{
    uint64_t end = span & INT32_MAX;
    return span_start(span) < end ? end - span_start(span) : 0;
}

/* The same. */
static inline uint32_t take_from_span(struct heap *heap, uint32_t units, uint32_t thread)
{
    if (units > LARGEST_SMALL || span_units(LOAD(&heap->span, __ATOMIC_RELAXED)) < units)
        return 0;
    uint64_t span = ATOMIC(fetch_add, &heap->span, make_span(units, 0), __ATOMIC_ACQUIRE);
    uint32_t place = span_start(span), left = span_units(span);
    if (left >= units) {
        SET(heap, place, units, units);
        return place;
    }
    if (left) /* the thread that runs over the end has taken the rest */
        push(heap, place, left, thread);
    return 0;
}

#endif
