/* Finds room when neither the stacks nor the span have it. All of this runs under the heap's lock, and never waits.
 *
 * Free memory that is in neither place lies in *bins*, a doubly linked list for each class, with its neighbours joined.
 * The last unit of such a block repeats its size (Knuth's boundary tags), and a map of bits past the heap marks its
 * first and last units. The map spares reading the header of a live block, which its thread may not have written yet.
 * Blocks move from the stacks to the bins only on demand, and each once, so joining costs a constant for each free. */
#ifndef RH_DEVLIB_HEAP_JOINING_H
#define RH_DEVLIB_HEAP_JOINING_H

#include "devlib/heap/blocks.h"

/* So that few threads need the lock, a turn leaves a span of at least this size, or else that many stacked blocks. */
#define SHORTEST_SPAN LARGEST_SMALL
#define STOCK 256

#define OUT_OF_LINE __attribute__((noinline)) static

static inline uint64_t *map_word(struct heap *heap, uint32_t place)
{
    return (uint64_t *)header_at(heap, heap->end) + place / 64;
}

static inline bool is_marked(struct heap *heap, uint32_t place)
{
    return *map_word(heap, place) >> place % 64 & 1;
}

static inline void flip_marks(struct heap *heap, uint32_t first, uint32_t last)
{
    *map_word(heap, first) ^= 1ull << first % 64;
    *map_word(heap, last) ^= (uint64_t)(last != first) << last % 64;
}

/* Its neighbours must not be in a bin. */
static inline void add_to_bin(struct heap *heap, uint32_t place, uint32_t units)
{
    uint32_t *bin = &heap->bins[class_below(units)], next = *bin;
    SET(heap, place, units, units);
    SET(heap, place + units - 1, units, units);
    SET(heap, place, next, next);
    SET(heap, place, previous, 0);
    if (next)
        SET(heap, next, previous, place);
    *bin = place;
    heap->binned_units += units;
    flip_marks(heap, place, place + units - 1);
}

/* Returns its size. */
static inline uint32_t remove_from_bin(struct heap *heap, uint32_t place)
{
    uint32_t units = GET(heap, place, units), next = GET(heap, place, next), previous = GET(heap, place, previous);
    if (previous)
        SET(heap, previous, next, next);
    else
        heap->bins[class_below(units)] = next;
    if (next)
        SET(heap, next, previous, previous);
    heap->binned_units -= units;
    flip_marks(heap, place, place + units - 1);
    return units;
}

static inline void join(struct heap *heap, uint32_t place, uint32_t units)
{
    if (is_marked(heap, place + units))
        units += remove_from_bin(heap, place + units);
    if (is_marked(heap, place - 1)) {
        place -= GET(heap, place - 1, units);
        units += remove_from_bin(heap, place);
    }
    add_to_bin(heap, place, units);
}

/* For a heap that has no live block. */
static inline void make_whole(struct heap *heap)
{
    for (uint32_t class = 0; class < CLASSES; class ++)
        while (heap->bins[class])
            remove_from_bin(heap, heap->bins[class]);
    add_to_bin(heap, FIRST_PLACE, heap->end - FIRST_PLACE);
}

/* Empties the stacks of the classes from `least` up into the bins. */
OUT_OF_LINE void join_stacked(struct heap *heap, uint32_t least)
{
    uint32_t tops = 0, units = 0; /* a list through `previous`, and all that hangs from it */
    for (uint32_t class = least; class < CLASSES; class ++)
        for (uint32_t i = 0; i < STACKS && LOAD(&heap->stacked_units[class], __ATOMIC_RELAXED); i++) {
            uint32_t top = ATOMIC(fetch_and, &heap->stacks[class][i], ~0ull << 32, __ATOMIC_ACQUIRE);
            if (!top)
                continue;
            uint32_t total = GET(heap, top, total);
            ADD(&heap->stacked_units[class], -total);
            units += total;
            SET(heap, top, previous, tops);
            tops = top;
        }

    /* One thread of a GPU would take seconds to visit the blocks of a heap that was full. */
    if (tops && units + heap->binned_units == heap->end - FIRST_PLACE) {
        make_whole(heap);
        return;
    }
    while (tops) {
        uint32_t place = tops;
        tops = GET(heap, place, previous);
        for (uint32_t next; place; place = next) {
            next = GET(heap, place, next);
            join(heap, place, GET(heap, place, units));
        }
    }
}

/* A binned block of at least `units`, from the smallest class that has one; or zero. */
static inline uint32_t find_binned(struct heap *heap, uint32_t units)
{
    for (uint32_t class = class_below(units); class < CLASSES && units <= heap->binned_units; class ++)
        for (uint32_t place = heap->bins[class]; place; place = GET(heap, place, next))
            if (GET(heap, place, units) >= units)
                return place;
    return 0;
}

/* Large blocks come from the far end, which keeps small ones from lying between them. */
OUT_OF_LINE uint32_t take_binned(struct heap *heap, uint32_t units)
{
    uint32_t place = find_binned(heap, units);
    if (!place)
        return 0;
    uint32_t rest = remove_from_bin(heap, place) - units;
    bool is_large = units > LARGEST_SMALL;
    if (rest)
        add_to_bin(heap, is_large ? place : place + units, rest);
    place += is_large ? rest : 0;
    SET(heap, place, units, units);
    return place;
}

/* For the threads that want what this one did. */
static inline void restock(struct heap *heap, uint32_t units)
{
    uint32_t place = find_binned(heap, SHORTEST_SPAN);
    if (place) {
        ATOMIC(store_n, &heap->span, make_span(place, place + remove_from_bin(heap, place)), __ATOMIC_RELEASE);
        return;
    }
    for (uint32_t i = 0; i < STOCK && (place = take_binned(heap, units)); i++)
        push(heap, place, units, i);
}

static inline void begin_heap(struct heap *heap, uint32_t end)
{
    heap->end = end;
    uint64_t *map = map_word(heap, 0);
    for (uint32_t i = 0; i <= end / 64; i++)
        map[i] = 0;
    make_whole(heap);
}

/* Returns a place, or zero if no run of free memory has `units`. */
static inline uint32_t make_room(struct heap *heap, uint32_t end, uint32_t units)
{
    if (!heap->end)
        begin_heap(heap, end);
    uint64_t span = ATOMIC(exchange_n, &heap->span, 0, __ATOMIC_RELAXED);
    if (span_units(span))
        join(heap, span_start(span), span_units(span));
    /* Large blocks are few, and one that is left alone splits the free memory. */
    join_stacked(heap, class_below(LARGEST_SMALL) + 1);

    uint32_t place = take_binned(heap, rounded(units));
    if (!place) {
        join_stacked(heap, 0);
        place = take_binned(heap, rounded(units));
    }
    if (!place)
        return take_binned(heap, units);
    if (units <= LARGEST_SMALL)
        restock(heap, rounded(units));
    return place;
}

#endif
