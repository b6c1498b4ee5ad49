/* A warp's accesses, a line at a time. Nearly all are harmless for a reason that takes a comparison or two. Where that
 * is in doubt race.c judges them lane by lane, which may repeat what has been done here: that changes nothing. */
#include "check/cells.h"
#include "check/watch.h"

enum mode { READS, WRITES, UPDATES };

INLINE bool is_clear(struct rh_check_view *view, struct rh_check_record *record, bool of_reads,
                     const struct rh_check_entry *access, unsigned size)
{
    const struct rh_check_entry *old = &record->only;
    if (old->cell < view->horizon || !(old->bytes & access->bytes))
        return true;
    if (manner_of(old->cell) != SEVERAL &&
        (old->cell < view->past || (is_own_block(view, old->cell) && continues(old, access, size))))
        return true;
    return rh_check_is_harmless(view, record, of_reads, &(struct rh_check_entry[]){*access}[0]);
}

/* Whether the record has nothing that the access does not take the place of, if all of it comes before. */
INLINE bool is_covered(const struct rh_check_view *view, const struct rh_check_entry *old,
                       const struct rh_check_entry *access)
{
    return !(old->bytes & ~access->bytes) ||
           (view->is_shared && old->cell < (manner_of(old->cell) == SEVERAL ? view->horizon : view->past));
}

INLINE bool extends(const struct rh_check_entry *old, const struct rh_check_entry *access, unsigned size)
{
    return differ_in_thread_alone(old->cell, access->cell) && continues(old, access, size);
}

INLINE bool is_needless(const struct rh_check_view *view, enum mode mode, const struct rh_check_line *line,
                        uint64_t bytes)
{
    return mode != WRITES && is_settled(view, mode == READS ? &line->reads : &line->writes, bytes) &&
           latest_of(mode == READS ? &line->writes : &line->reads) < view->past;
}

/* Needs the lock. Returns false, having done nothing, if some lane needs a closer look. */
INLINE bool access_line(struct rh_check_view *view, enum mode mode, struct rh_check_line *line,
                        const struct rh_check_entry *access, unsigned size)
{
    if (!is_clear(view, &line->writes, false, access, size) ||
        (mode != READS && !is_clear(view, &line->reads, true, access, size)))
        return false;
    struct rh_check_record *record = mode == READS ? &line->reads : &line->writes;
    uint64_t settled = mode == READS && view->only_reads ? access->bytes : 0;
    if ((mode == WRITES || record->only.cell < view->past) && is_covered(view, &record->only, access)) {
        set_record(record, access, settled);
    } else if (extends(&record->only, access, size)) {
        record->only.bytes |= access->bytes;
        __atomic_store_n(&record->settled, record->settled | settled, __ATOMIC_RELAXED);
    } else if (mode == WRITES) {
        rh_check_overwrite(view, record, &(struct rh_check_entry[]){*access}[0], size, 0);
    } else {
        rh_check_note(view, record, &(struct rh_check_entry[]){*access}[0], size);
    }
    return true;
}

static const char *value_of(const struct rh_check_sweep *sweep, unsigned lane)
{
    return sweep->values ? sweep->values + lane * rh_check_value_size(sweep->size) : NULL;
}

INLINE void store_lanes(const struct rh_check_sweep *sweep, size_t size)
{
    EACH_LANE (i, sweep->lanes)
        memcpy((char *)sweep->address + i * sweep->stride, sweep->values + i * rh_check_value_size(size), size);
}

/* rh_check_judge() says why. */
INLINE void store(const struct rh_check_sweep *sweep)
{
    if (sweep->stride == (int64_t)rh_check_value_size(sweep->size) && sweep->stride == (int64_t)sweep->size &&
        !(sweep->lanes & (sweep->lanes + 1)))
        memcpy((void *)sweep->address, sweep->values, rh_check_lane_count(sweep->lanes) * sweep->size);
    else if (sweep->size == 4)
        store_lanes(sweep, 4);
    else if (sweep->size == 8)
        store_lanes(sweep, 8);
    else
        store_lanes(sweep, sweep->size);
}

/* For each stride, a bit at each of its multiples. */
#define COMB(n) ((n) == 64 ? 1 : UINT64_MAX / (UINT64_MAX >> (64 - (n))) << ((n) - 64 % (n)) % (n) | 1)
#define COMBS(n) COMB(n + 1), COMB(n + 2), COMB(n + 3), COMB(n + 4), COMB(n + 5), COMB(n + 6), COMB(n + 7), COMB(n + 8)
static const uint64_t combs[] = {0,         COMBS(0),  COMBS(8),  COMBS(16), COMBS(24),
                                 COMBS(32), COMBS(40), COMBS(48), COMBS(56)};

enum shape {
    DENSE,   /* every byte from the first to the last */
    STRIDED, /* every lane from the first to the last */
    PATCHY,
};

/* The bytes that lanes have in each line, counting from the lane with the lowest address. */
static void find_bytes(const struct rh_check_sweep *sweep, const struct rh_check_entry *first, unsigned lines,
                       uint64_t *bytes)
{
    unsigned last = rh_check_lane_count(sweep->lanes) - 1;
    uint64_t own = below((int)sweep->size);
    for (unsigned i = 0; i <= lines; i++)
        bytes[i] = 0;
    EACH_LANE (i, sweep->lanes) {
        unsigned offset = first->offset + (first->step < 0 ? last - i : i) * first->stride;
        bytes[offset / RH_CHECK_LINE] |= own << offset % RH_CHECK_LINE;
        if (offset % RH_CHECK_LINE + sweep->size > RH_CHECK_LINE)
            bytes[offset / RH_CHECK_LINE + 1] |= own >> -offset % RH_CHECK_LINE;
    }
}

/* The accesses lie in `span` bytes from `low`, and `access` has their cell, stride and step. */
INLINE bool access_lines(struct rh_check_view *view, enum mode mode, enum shape shape,
                         const struct rh_check_sweep *sweep, struct rh_check_entry access, uintptr_t low, unsigned span)
{
    struct rh_check_line *line = line_at(view, low), *last = line_at(view, low + span - 1);
    unsigned size = sweep->size, stride = access.stride;
    access.offset = (int16_t)((low - view->cells->base) % RH_CHECK_LINE);
    uint64_t head = UINT64_MAX << access.offset, tail = UINT64_MAX >> -(access.offset + span) % RH_CHECK_LINE;
    uint64_t comb = 0, patches[RH_CHECK_LINE + 2], *patch = patches;
    unsigned phase = 0, drift = 0; /* where the line's first stride starts, and how much earlier the next line's does */
    if (shape == STRIDED) {
        comb = combs[stride] * below((int)size);
        phase = access.offset % stride;
        drift = RH_CHECK_LINE % stride;
    } else if (shape == PATCHY) {
        find_bytes(sweep, (struct rh_check_entry[]){access}, last - line + 1, patches);
    }
    bool is_fine = true, needs_lock = !view->is_shared;
    for (; is_fine && line <= last; line++, access.offset -= RH_CHECK_LINE, head = UINT64_MAX) {
        access.bytes = shape == PATCHY ? *patch++ : line == last ? head & tail : head;
        if (shape == STRIDED) {
            access.bytes &= comb << phase | below((int)(phase + size - stride));
            phase += (phase < drift ? stride : 0) - drift;
        }
        if ((shape != DENSE && !access.bytes) || is_needless(view, mode, line, access.bytes))
            continue;
        if (needs_lock)
            rh_check_lock(&view->hold, line, last);
        needs_lock = false;
        is_fine = access_line(view, mode, line, &access, size);
    }
    if (mode == WRITES && is_fine && sweep->values && manner_of(access.cell) == RH_MANNER_PLAIN)
        store(sweep);
    rh_check_unlock(&view->hold);
    return is_fine;
}

/* Returns whether it races. */
INLINE bool access_lane(struct rh_check_view *view, enum mode mode, uint64_t cell, uintptr_t address, size_t size,
                        const char *value)
{
    struct rh_check_sweep sweep = {.address = address, .lanes = 1, .size = size, .values = value};
    return (size > RH_CHECK_LINE ||
            !access_lines(view, mode, DENSE, &sweep, (struct rh_check_entry){.cell = cell}, address, size)) &&
           rh_check_judge(view, cell, address, size, value);
}

INLINE bool repeats_value(const struct rh_check_sweep *sweep, unsigned lane, unsigned earlier)
{
    return sweep->values && !memcmp(value_of(sweep, lane), value_of(sweep, earlier), sweep->size);
}

/* Two lanes that did the same at one address, and raced with nobody, stand for the rest. */
INLINE void access_lanes(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep, uint64_t cell)
{
    unsigned alike = 0, earlier = 0;
    EACH_LANE (i, sweep->lanes) {
        if (sweep->stride || (mode == WRITES && !repeats_value(sweep, i, earlier)))
            alike = 0;
        if (alike == 2)
            continue;
        uint64_t own = cell + ((uint64_t)i << THREAD_SHIFT);
        uintptr_t address = sweep->address + i * sweep->stride;
        bool races = access_lane(view, mode, own, address, sweep->size, value_of(sweep, i));
        alike = races && mode != READS ? 0 : alike + 1;
        earlier = i;
    }
}

INLINE bool access_together(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep,
                            uint64_t cell)
{
    uint64_t lanes = sweep->lanes, size = sweep->size, stride = sweep->stride < 0 ? -sweep->stride : sweep->stride;
    unsigned last = rh_check_lane_count(lanes) - 1;
    bool is_whole = !(lanes & (lanes + 1));
    struct rh_check_entry access = {.cell = cell, .stride = stride, .step = 1};
    uintptr_t low = sweep->address;
    if (size > RH_CHECK_LINE || stride > RH_CHECK_LINE)
        return false;
    if (!last || (!stride && mode == READS && lanes & 2 && manner_of(cell) == RH_MANNER_PLAIN))
        access = (struct rh_check_entry){.cell = last ? cell | SEVERAL : cell};
    else if (stride < size)
        return false;
    if (access.stride && sweep->stride < 0) {
        access.cell += (uint64_t)last << THREAD_SHIFT;
        access.step = -1;
        low -= last * stride;
    }
    unsigned span = last * stride + size;
    if (!access.stride || (is_whole && stride == size))
        return access_lines(view, mode, DENSE, sweep, access, low, span);
    return is_whole ? access_lines(view, mode, STRIDED, sweep, access, low, span)
                    : access_lines(view, mode, PATCHY, sweep, access, low, span);
}

INLINE void access_sweep(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep, uint64_t cell)
{
    if (!access_together(view, mode, sweep, cell))
        access_lanes(view, mode, sweep, cell);
}

/* Returns the cell of the thread's access. A block that has run out of ticks stays at its last, where its own accesses
 * all seem to come before. */
INLINE uint64_t aim_view(struct rh_check_view *view, const struct rh_check_probe *probe, uint32_t thread)
{
    view->site = probe->site;
    view->region = probe->region;
    view->cells = probe->cells;
    view->writes = probe->site->action != RH_ACTION_READ;
    view->only_reads = probe->only_reads;
    view->warp = &view->state->warps[thread >> view->warp_shift];
    uint64_t time = view->warp->now << TICK_SHIFT;
    view->now = view->own_first + RH_MIN(time, view->own_size);
    return (view->own_first + RH_MIN(time, view->own_size - (UINT64_C(1) << TICK_SHIFT))) | probe->cell |
           (uint64_t)thread << THREAD_SHIFT;
}

void rh_check_race(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep)
{
    struct rh_check_view *view = probe->view;
    uint64_t cell = aim_view(view, probe, sweep->thread);
    if (probe->region->is_watched)
        rh_check_trace_lanes(view->state, probe, sweep, NULL);
    if (!view->writes)
        access_sweep(view, READS, sweep, cell);
    else if (manner_of(cell) != RH_MANNER_ATOMIC)
        access_sweep(view, WRITES, sweep, cell);
    else
        access_sweep(view, UPDATES, sweep, cell);
}

/* Lanes often turn out to lie in a row, or at one address. */
INLINE void access_scattered(const struct rh_check_probe *probe, enum mode mode, const struct rh_check_sweep *all,
                             const uintptr_t *addresses, uint64_t cell)
{
    struct rh_check_view *view = probe->view;
    size_t size = all->size;
    for (uint64_t left = all->lanes; left;) {
        unsigned first = __builtin_ctzll(left), offset = (addresses[first] - view->cells->base) % RH_CHECK_LINE;
        uintptr_t address = addresses[first];
        left &= left - 1;
        if (offset + size <= RH_CHECK_LINE &&
            is_needless(view, mode, line_at(view, address), below((int)size) << offset))
            continue;
        int64_t stride = left && addresses[__builtin_ctzll(left)] == address ? 0 : (int64_t)size;
        uint64_t lanes = 1;
        for (unsigned i; left && (i = __builtin_ctzll(left), addresses[i] == address + (i - first) * stride);
             left &= left - 1)
            lanes |= UINT64_C(1) << (i - first);
        if (lanes == 1) {
            access_lane(view, mode, cell + ((uint64_t)first << THREAD_SHIFT), address, size, value_of(all, first));
        } else {
            rh_check_race(probe, &(struct rh_check_sweep){address, stride, lanes, all->thread + first, size,
                                                          value_of(all, first)});
        }
    }
}

void rh_check_race_lanes(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep,
                         const uintptr_t *addresses)
{
    uint64_t cell = aim_view(probe->view, probe, sweep->thread);
    if (probe->region->is_watched)
        rh_check_trace_lanes(probe->view->state, probe, sweep, addresses);
    if (!probe->view->writes)
        access_scattered(probe, READS, sweep, addresses, cell);
    else if (manner_of(cell) != RH_MANNER_ATOMIC)
        access_scattered(probe, WRITES, sweep, addresses, cell);
    else
        access_scattered(probe, UPDATES, sweep, addresses, cell);
}

/* Whatever comes after a command that the host waits for is ordered with it, so that one leaves no cells. Nor does it
 * look at any, unless something earlier is unordered. Each word that races counts. */
void rh_check_race_transfer(struct rh_check_run *run, enum rh_check_transfer transfer, struct rh_check_region *region,
                            uintptr_t address, size_t size, const char *values)
{
    if ((run->work->awaited || transfer == RH_TRANSFER_FREE) && run->horizon == run->command.first)
        return;
    struct rh_check_view *view = &run->view;
    if (!view->run)
        rh_check_view_transfer(run);
    view->region = region;
    view->cells = &region->cells;
    view->transfer = transfer;
    view->writes = transfer != RH_TRANSFER_READ;
    struct rh_check_entry access = {.cell = view->own_first};
    for (uintptr_t at = address, end; at < address + size; at = end) {
        end = RH_MIN(at + RH_CHECK_LINE - (at - view->cells->base) % RH_CHECK_LINE, address + size);
        struct rh_check_sweep sweep = {.address = at, .lanes = 1, .size = end - at};
        if (view->writes ? access_lines(view, WRITES, DENSE, &sweep, access, at, end - at)
                         : access_lines(view, READS, DENSE, &sweep, access, at, end - at))
            continue;
        for (size_t part; at < end; at += part) {
            part = RH_MIN(4 - at % 4, end - at);
            rh_check_judge(view, access.cell, at, part, values ? values + (at - address) : NULL);
        }
    }
}
