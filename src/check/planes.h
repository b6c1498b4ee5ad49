/* Records a warp's reads in a plane, which planes.c explains. Workers that read the same elements must not fight over
 * their numbers, so one that the command has stored stays. */
#ifndef RH_CHECK_PLANES_H
#define RH_CHECK_PLANES_H

#include "check/cells.h"

typedef int16_t eight_numbers __attribute__((vector_size(16), aligned(2), may_alias));
typedef uint64_t two_halves __attribute__((vector_size(16)));

INLINE void stamp_one(int16_t *place, struct rh_check_seat seat)
{
    if (__atomic_load_n(place, __ATOMIC_RELAXED) < seat.first)
        __atomic_store_n(place, seat.number, __ATOMIC_RELAXED);
}

INLINE void stamp_eight(int16_t *place, struct rh_check_seat seat)
{
    two_halves are_old = (two_halves)(*(eight_numbers *)place < seat.first);
    if (are_old[0] | are_old[1])
        *(eight_numbers *)place = (eight_numbers){0} + seat.number;
}

INLINE void stamp_row(int16_t *place, size_t count, struct rh_check_seat seat)
{
    if (count < 8) {
        do
            stamp_one(place++, seat);
        while (--count);
        return;
    }
    int16_t *last = place + count - 8;
    for (; place < last; place += 8)
        stamp_eight(place, seat);
    stamp_eight(last, seat);
}

/* Whether the probe's plane serves addresses, strides and sizes with these bits. Another stream may have begun to
 * write. */
INLINE bool plane_serves(const struct rh_check_probe *probe, uintptr_t bits)
{
    return probe->plane.numbers && !(bits & ((1u << probe->plane.shift) - 1)) &&
           atomic_load_explicit(&probe->cells->writers, memory_order_relaxed) == probe->plane.writers;
}

/* `addresses` is NULL if the sweep gives them. */
INLINE void stamp_lanes(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep,
                        const uintptr_t *addresses)
{
    struct rh_check_seat seat = probe->plane;
    size_t count = sweep->size >> seat.shift;
    uintptr_t base = probe->cells->base, address = sweep->address;
    int64_t stride = sweep->stride;
    EACH_LANE (i, sweep->lanes) {
        int16_t *place = seat.numbers + (((addresses ? addresses[i] : address + i * stride) - base) >> seat.shift);
        if (count == 1)
            stamp_one(place, seat);
        else
            stamp_row(place, count, seat);
    }
}

/* The sweep lies in `span` bytes from `low`. */
INLINE void stamp_sweep(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep, uintptr_t low,
                        size_t span)
{
    struct rh_check_seat seat = probe->plane;
    if (rh_check_is_dense(sweep))
        stamp_row(seat.numbers + ((low - probe->cells->base) >> seat.shift), span >> seat.shift, seat);
    else
        stamp_lanes(probe, sweep, NULL);
}

#endif
