/* A kernel's malloc and free. A GPU runs this as device code; a kernel on the CPU calls the host's build of it, which
 * spares compiling its loops for every lane.
 *
 * Every free and most mallocs take no lock (blocks.h). A malloc that finds nothing takes a *turn* with the lock, in
 * which it joins free blocks (joining.h). The lock's upper half counts the starts and ends of turns, so it is odd
 * during one. Its lower half is the size that the last turn had to refuse, or zero. */
#ifndef RH_DEVLIB_HEAP_HEAP_H
#define RH_DEVLIB_HEAP_HEAP_H

#include "devlib/heap/joining.h"

#define REFUSED UINT32_MAX

/* The includer's. `tries` is how often this malloc has found the lock taken. */
static void wait_for_heap(uint32_t tries);

/* Returns a place, REFUSED, or zero if the lock is no longer `seen`. Out of line, so that the lock is given up before
 * the caller's warp goes round its loop. */
OUT_OF_LINE uint32_t take_turn(struct heap *heap, uint64_t seen, uint32_t end, uint32_t units)
{
    uint64_t count = seen >> 32;
    if (!SWAP_IF(&heap->lock, &seen, (count + 1) << 32, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return 0;
    uint32_t place = make_room(heap, end, units);
    ATOMIC(store_n, &heap->lock, (count + 2) << 32 | (place ? 0 : units), __ATOMIC_RELEASE);
    return place ? place : REFUSED;
}

/* Returns a place, or zero. */
static inline uint32_t take_unlocked(struct heap *heap, uint32_t units, uint32_t thread)
{
    uint32_t place = take_stacked(heap, rounded(units), thread);
    return place ? place : take_from_span(heap, rounded(units), thread);
}

/* Returns a place, or REFUSED. */
static inline uint32_t wait_for_block(struct heap *heap, uint32_t end, uint32_t units, uint32_t thread)
{
    uint32_t first_count = LOAD(&heap->lock, __ATOMIC_RELAXED) >> 32;
    for (uint32_t tries = 0;; tries++) {
        /* Read first, so that no thread takes a turn for what the last one has provided. */
        uint64_t lock = LOAD(&heap->lock, __ATOMIC_ACQUIRE);
        uint32_t count = lock >> 32, refused = lock, place = take_unlocked(heap, units, thread);
        /* A refusal in a turn that began during this call holds for it too, so a full heap's callers do not queue. */
        if (!place && refused && refused <= units && count - first_count >= 2)
            place = REFUSED;
        if (!place && count % 2 == 0)
            place = take_turn(heap, lock, end, units);
        if (place)
            return place;
        wait_for_heap(tries);
    }
}

static inline uint64_t heap_allocate(const struct rh_services *services, uint64_t size, uint32_t thread)
{
    struct heap *heap = services->heap;
    uint32_t end = services->heap_size / UNIT < INT32_MAX ? services->heap_size / UNIT : INT32_MAX;
    if (!heap || !size || size > (uint64_t)(end - FIRST_PLACE - 1) * UNIT)
        return 0;
    uint32_t units = (size + UNIT - 1) / UNIT + 1, place = take_unlocked(heap, units, thread);
    if (!place)
        place = wait_for_block(heap, end, units, thread);
    return place == REFUSED ? 0 : (uint64_t)header_at(heap, place + 1);
}

static inline void heap_free(const struct rh_services *services, uint64_t address, uint32_t thread)
{
    if (!address)
        return;
    struct heap *heap = services->heap;
    uint32_t place = (address - (uint64_t)heap) / UNIT - 1;
    push(heap, place, GET(heap, place, units), thread);
}

#endif
