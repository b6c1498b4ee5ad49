/* The steps of sweep.c, which quick.c takes too. */
#ifndef RH_CHECK_SWEEP_H
#define RH_CHECK_SWEEP_H

#include "check/cells.h"

enum mode { READS, WRITES, UPDATES };

/* A copy, so that the original can stay in registers. */
#define COPY(entry) ((const struct rh_check_entry[]){{(entry)->cell, (entry)->bytes, .map = (entry)->map}})

INLINE bool is_clear(struct rh_check_view *view, struct rh_check_record *record, bool of_reads,
                     const struct rh_check_entry *access, unsigned size)
{
    const struct rh_check_entry *old = &record->only;
    if (old->cell < view->horizon || !(old->bytes & access->bytes))
        return true;
    if (manner_of(old->cell) != SEVERAL &&
        (old->cell < view->past ||
         (manner_of(access->cell) != SEVERAL && is_own_block(view, old->cell) && continues(old, access, size))))
        return true;
    return rh_check_is_harmless(view, record, of_reads, COPY(access));
}

INLINE bool is_needless(const struct rh_check_view *view, enum mode mode, const struct rh_check_line *line,
                        uint64_t bytes)
{
    return mode != WRITES && is_settled(view, mode == READS ? &line->reads : &line->writes, bytes) &&
           latest_of(mode == READS ? &line->writes : &line->reads) < view->past;
}

/* Needs the lock. Returns false, having done nothing, if some lane needs a closer look. Nothing can race with cells
 * below `dead`, but for those in shared memory that let threads store their value again. */
INLINE bool access_line(struct rh_check_view *view, enum mode mode, struct rh_check_line *line,
                        const struct rh_check_entry *access, unsigned size, uint64_t dead)
{
    if (!is_clear(view, &line->writes, false, access, size) ||
        (mode != READS && !is_clear(view, &line->reads, true, access, size)))
        return false;
    struct rh_check_record *record = mode == READS ? &line->reads : &line->writes;
    const struct rh_check_entry *old = &record->only;
    uint64_t settled = mode == READS && view->probe->only_reads ? access->bytes : 0;
    if ((old->cell < dead && (mode == READS || manner_of(old->cell) != SEVERAL || old->cell < view->horizon)) ||
        (!(old->bytes & ~access->bytes) &&
         (mode == WRITES || (old->cell < view->past && !outlasts(old->cell, access->cell))))) {
        set_record(record, access, settled);
    } else if (differ_in_thread_alone(old->cell, access->cell) && continues(old, access, size)) {
        record->only.bytes |= access->bytes;
        if (settled)
            __atomic_store_n(&record->settled, record->settled | settled, __ATOMIC_RELAXED);
    } else if (!(old->bytes & access->bytes)) {
        rh_check_append(view, record, access->cell, access->bytes, access->map, size);
    } else if (mode == WRITES) {
        rh_check_overwrite(view, record, COPY(access), size, 0);
    } else {
        rh_check_note(view, record, COPY(access), size);
    }
    return true;
}

/* Returns the cell of the thread's access. A block that has run out of ticks stays at its last, where its own accesses
 * all seem to come before. */
INLINE uint64_t aim_view(struct rh_check_view *view, const struct rh_check_probe *probe, uint32_t thread)
{
    view->probe = probe;
    view->warp = &view->state->warps[thread >> view->warp_shift];
    uint64_t time = view->warp->now << TICK_SHIFT;
    view->now = view->own_first + RH_MIN(time, view->own_size);
    return (view->own_first + RH_MIN(time, view->own_size - (UINT64_C(1) << TICK_SHIFT))) | probe->cell |
           (uint64_t)thread << THREAD_SHIFT;
}

enum shape {
    DENSE,   /* every byte from the first to the last */
    STRIDED, /* every lane from the first to the last */
    PATCHY,
};

/* For each stride, a bit at each of its multiples. */
extern const uint64_t rh_check_combs[RH_CHECK_LINE + 1];
/* The bytes that lanes have in each line. The lowest has them from `offset` in the first. */
void rh_check_find_bytes(const struct rh_check_sweep *sweep, unsigned offset, unsigned lines, uint64_t *bytes);

/* The accesses lie in `span` bytes from `low`, and `access` has their cell, stride and step. May keep a lock. */
INLINE bool access_lines(struct rh_check_view *view, enum mode mode, enum shape shape,
                         const struct rh_check_sweep *sweep, struct rh_check_entry access, uintptr_t low, unsigned span)
{
    const struct rh_check_probe *probe = view->probe;
    size_t start = low - probe->cells->base;
    struct rh_check_line *line = probe->cells->lines + start / RH_CHECK_LINE;
    struct rh_check_line *last = probe->cells->lines + (start + span - 1) / RH_CHECK_LINE;
    unsigned size = sweep->size, stride = stride_of(&access), offset = start % RH_CHECK_LINE;
    uint64_t head = UINT64_MAX << offset, tail = UINT64_MAX >> -(offset + span) % RH_CHECK_LINE;
    uint64_t dead = RH_MIN(view->past, probe->floor), comb = 0, patches[RH_CHECK_LINE + 2], *patch = patches;
    unsigned phase = 0, drift = 0; /* where the line's first stride starts, and how much earlier the next line's does */
    if (shape == STRIDED) {
        comb = rh_check_combs[stride] * below((int)size);
        phase = offset % stride;
        drift = RH_CHECK_LINE % stride;
    } else if (shape == PATCHY) {
        rh_check_find_bytes(sweep, offset, last - line + 1, patches);
    }
    bool needs_lock = !view->is_shared;
    for (access.map += offset << OFFSET_SHIFT;;
         line++, access.map -= RH_CHECK_LINE << OFFSET_SHIFT, head = UINT64_MAX) {
        access.bytes = shape == PATCHY ? *patch++ : line == last ? head & tail : head;
        if (shape == STRIDED) {
            access.bytes &= comb << phase | below((int)(phase + size - stride));
            phase += (phase < drift ? stride : 0) - drift;
        }
        if ((shape == DENSE || access.bytes) && !is_needless(view, mode, line, access.bytes)) {
            if (needs_lock)
                rh_check_lock(&view->hold, line, last);
            needs_lock = false;
            if (!access_line(view, mode, line, &access, size, dead))
                return false;
        }
        if (line == last)
            return true;
    }
}

#endif
