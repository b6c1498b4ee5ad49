/* A warp's accesses, a line at a time. Nearly all are harmless for a reason that takes a comparison or two. Where that
 * is in doubt race.c judges them lane by lane, which may repeat what has been done here: that changes nothing. */
#include "check/sweep.h"

static const char *value_of(const struct rh_check_sweep *sweep, unsigned lane)
{
    return sweep->values ? sweep->values + lane * rh_check_value_size(sweep->size) : NULL;
}

INLINE void store_lanes(const struct rh_check_sweep *sweep, size_t size)
{
    char *address = (char *)sweep->address;
    const char *values = sweep->values;
    int64_t stride = sweep->stride;
    EACH_LANE (i, sweep->lanes)
        memcpy(address + i * stride, values + i * rh_check_value_size(size), size);
}

void rh_check_store(const struct rh_check_sweep *sweep)
{
    if (sweep->stride == (int64_t)rh_check_value_size(sweep->size) && rh_check_is_dense(sweep))
        memcpy((void *)sweep->address, sweep->values, rh_check_lane_count(sweep->lanes) * sweep->size);
    else if (sweep->size == 4)
        store_lanes(sweep, 4);
    else if (sweep->size == 8)
        store_lanes(sweep, 8);
    else
        store_lanes(sweep, sweep->size);
}

#define COMB(n) ((n) == 64 ? 1 : UINT64_MAX / (UINT64_MAX >> (64 - (n))) << ((n) - 64 % (n)) % (n) | 1)
#define COMBS(n) COMB(n + 1), COMB(n + 2), COMB(n + 3), COMB(n + 4), COMB(n + 5), COMB(n + 6), COMB(n + 7), COMB(n + 8)
const uint64_t rh_check_combs[] = {0,         COMBS(0),  COMBS(8),  COMBS(16), COMBS(24),
                                   COMBS(32), COMBS(40), COMBS(48), COMBS(56)};

void rh_check_find_bytes(const struct rh_check_sweep *sweep, unsigned offset, unsigned lines, uint64_t *bytes)
{
    int stride = (int)sweep->stride, size = (int)sweep->size;
    uint64_t own = below(size);
    offset -= stride < 0 ? stride * (rh_check_lane_count(sweep->lanes) - 1) : 0;
    for (unsigned i = 0; i < lines; i++)
        bytes[i] = 0;
    EACH_LANE (i, sweep->lanes) {
        unsigned at = offset + (int)i * stride;
        bytes[at / RH_CHECK_LINE] |= own << at % RH_CHECK_LINE;
        if (at % RH_CHECK_LINE + size > RH_CHECK_LINE)
            bytes[at / RH_CHECK_LINE + 1] |= own >> -at % RH_CHECK_LINE;
    }
}

/* Returns whether it races. May keep a lock. */
INLINE bool access_lane(struct rh_check_view *view, enum mode mode, uint64_t cell, uintptr_t address, size_t size,
                        const char *value)
{
    const struct rh_check_probe *probe = view->probe;
    size_t start = address - probe->cells->base;
    struct rh_check_line *line = probe->cells->lines + start / RH_CHECK_LINE;
    if (start % RH_CHECK_LINE + size <= RH_CHECK_LINE) {
        struct rh_check_entry access = {.cell = cell,
                                        .bytes = UINT64_MAX >> (RH_CHECK_LINE - size) << start % RH_CHECK_LINE};
        if (is_needless(view, mode, line, access.bytes))
            return false;
        if (!view->is_shared)
            rh_check_lock(&view->hold, line, line);
        if (!access_line(view, mode, line, &access, size, RH_MIN(view->past, probe->floor)))
            return rh_check_judge(view, cell, address, size, value);
        if (mode == WRITES && value && manner_of(cell) == RH_MANNER_PLAIN && view->state) {
            if (size == 4)
                memcpy((void *)address, value, 4);
            else
                memcpy((void *)address, value, size);
        }
        return false;
    }
    return rh_check_judge(view, cell, address, size, value);
}

INLINE bool repeats_value(const struct rh_check_sweep *sweep, unsigned lane, unsigned earlier)
{
    return sweep->values && !memcmp(value_of(sweep, lane), value_of(sweep, earlier), sweep->size);
}

/* Taking a lock waits for every miss in the caches, so lanes that lie far apart have theirs all at once beforehand.
 * `addresses` is NULL if the sweep gives them. */
INLINE void prefetch(const struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep,
                     const uintptr_t *addresses)
{
    for (int round = 0; round < 2 && !view->is_shared; round++)
        EACH_LANE (i, sweep->lanes) {
            uintptr_t address = addresses ? addresses[i] : sweep->address + i * sweep->stride;
            const struct rh_check_line *line = line_at(view, address);
            if (!round) {
                __builtin_prefetch(line);
                if (mode == WRITES)
                    __builtin_prefetch((const void *)address);
                continue;
            }
            /* Another worker may be changing it, which at worst wastes a fetch. */
            const struct rh_check_record *record = mode == READS ? &line->reads : &line->writes;
            if (!record->only.list)
                continue;
            const char *list = (const char *)rh_check_list_of(record);
            const char *end = list + (rh_check_listed(record) + 1) * sizeof record->only;
            bool is_searched = record->only.bytes >> (address - view->probe->cells->base) % RH_CHECK_LINE & 1;
            for (const char *at = is_searched ? list : end - sizeof record->only; at < end; at += RH_CACHE_LINE)
                __builtin_prefetch(at);
            __builtin_prefetch(end - 1);
        }
}

/* Two lanes that did the same at one address, and raced with nobody, stand for the rest. */
INLINE void access_lanes(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *whole, uint64_t cell)
{
    const struct rh_check_sweep sweep = *whole;
    unsigned alike = 0, earlier = 0;
    if (sweep.stride)
        prefetch(view, mode, &sweep, NULL);
    EACH_LANE (i, sweep.lanes) {
        if (sweep.stride || (mode == WRITES && !repeats_value(&sweep, i, earlier)))
            alike = 0;
        if (alike == 2)
            continue;
        bool races = access_lane(view, mode, cell + (i << THREAD_SHIFT), sweep.address + i * sweep.stride, sweep.size,
                                 mode == WRITES ? value_of(&sweep, i) : NULL);
        alike = races && mode != READS ? 0 : alike + 1;
        earlier = i;
    }
}

/* Returns false if the lanes must go one by one. */
INLINE bool access_together(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep,
                            uint64_t cell)
{
    uint64_t lanes = sweep->lanes, size = sweep->size, stride = sweep->stride < 0 ? -sweep->stride : sweep->stride;
    unsigned last = rh_check_lane_count(lanes) - 1, span = last * stride + size;
    struct rh_check_entry access = {.cell = cell, .map = map_of(0, (int)stride, 1)};
    uintptr_t low = sweep->address;
    if (size > RH_CHECK_LINE || stride > RH_CHECK_LINE)
        return false;
    if (!last || (!stride && mode == READS && lanes & 2 && manner_of(cell) == RH_MANNER_PLAIN)) {
        access = (struct rh_check_entry){.cell = last ? cell | SEVERAL : cell};
    } else if (stride < size) {
        return false;
    } else if (sweep->stride < 0) {
        access =
            (struct rh_check_entry){.cell = cell + ((uint64_t)last << THREAD_SHIFT), .map = map_of(0, (int)stride, -1)};
        low -= last * stride;
    }
    if (!access.map || rh_check_is_dense(sweep))
        return access_lines(view, mode, DENSE, sweep, access, low, span);
    return lanes & (lanes + 1) ? access_lines(view, mode, PATCHY, sweep, access, low, span)
                               : access_lines(view, mode, STRIDED, sweep, access, low, span);
}

__attribute__((noinline)) static void look_at_planes(struct rh_check_view *view, const struct rh_check_sweep *sweep,
                                                     const uintptr_t *addresses, uint64_t cell)
{
    EACH_LANE (i, sweep->lanes)
        rh_check_look_at_planes(view, cell + (i << THREAD_SHIFT),
                                addresses ? addresses[i] : sweep->address + i * sweep->stride, sweep->size);
}

INLINE void finish_sweep(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep, uint64_t cell,
                         bool is_done)
{
    if (!is_done)
        access_lanes(view, mode, sweep, cell);
    else if (mode == WRITES && sweep->values && manner_of(cell) == RH_MANNER_PLAIN)
        rh_check_store(sweep);
    rh_check_unlock(&view->hold);
}

static enum mode mode_of(const struct rh_check_probe *probe)
{
    return !probe->writes ? READS : manner_of(probe->cell) != RH_MANNER_ATOMIC ? WRITES : UPDATES;
}

__attribute__((noinline)) static void access_any(struct rh_check_view *view, const struct rh_check_sweep *sweep,
                                                 uint64_t cell)
{
    enum mode mode = mode_of(view->probe);
    if (mode == READS)
        finish_sweep(view, READS, sweep, cell, access_together(view, READS, sweep, cell));
    else if (mode == WRITES)
        finish_sweep(view, WRITES, sweep, cell, access_together(view, WRITES, sweep, cell));
    else
        finish_sweep(view, UPDATES, sweep, cell, access_together(view, UPDATES, sweep, cell));
}

/* The usual case of all: consecutive lanes at consecutive addresses. */
INLINE bool is_row(const struct rh_check_sweep *sweep)
{
    return sweep->stride == (int64_t)sweep->size && sweep->size <= RH_CHECK_LINE && sweep->lanes > 1 &&
           !(sweep->lanes & (sweep->lanes + 1));
}

INLINE bool access_row(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *sweep, uint64_t cell)
{
    return access_lines(view, mode, DENSE, sweep,
                        (struct rh_check_entry){.cell = cell, .map = map_of(0, (int)sweep->size, 1)}, sweep->address,
                        rh_check_lane_count(sweep->lanes) * sweep->size);
}

__attribute__((noinline)) static bool read_row(struct rh_check_view *view, const struct rh_check_sweep *sweep,
                                               uint64_t cell)
{
    return access_row(view, READS, sweep, cell);
}

__attribute__((noinline)) static bool write_row(struct rh_check_view *view, const struct rh_check_sweep *sweep,
                                                uint64_t cell)
{
    return access_row(view, WRITES, sweep, cell);
}

INLINE void access_sweep(struct rh_check_view *view, const struct rh_check_sweep *sweep, uint64_t cell)
{
    if (manner_of(cell) != RH_MANNER_PLAIN || !is_row(sweep) ||
        !(view->probe->writes ? write_row : read_row)(view, sweep, cell)) {
        access_any(view, sweep, cell);
        return;
    }
    if (sweep->values)
        rh_check_store(sweep);
    rh_check_unlock(&view->hold);
}

void rh_check_race(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep)
{
    uint64_t cell = aim_view(probe->view, probe, sweep->thread);
    if (probe->has_readers)
        look_at_planes(probe->view, sweep, NULL, cell);
    access_sweep(probe->view, sweep, cell);
}

bool rh_check_claim(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep)
{
    struct rh_check_view *view = probe->view;
    uint64_t cell = aim_view(view, probe, sweep->thread);
    bool is_done = !probe->has_readers && (is_row(sweep)   ? (probe->writes ? write_row : read_row)(view, sweep, cell)
                                           : probe->writes ? access_together(view, WRITES, sweep, cell)
                                                           : access_together(view, READS, sweep, cell));
    if (!is_done || !probe->writes)
        rh_check_unlock(&view->hold);
    return is_done;
}

/* Lanes often turn out to lie in a row, or at one address. */
INLINE void access_scattered(struct rh_check_view *view, enum mode mode, const struct rh_check_sweep *whole,
                             const uintptr_t *addresses, uint64_t cell)
{
    const struct rh_check_sweep all = *whole;
    prefetch(view, mode, &all, addresses);
    for (uint64_t left = all.lanes; left;) {
        unsigned first = __builtin_ctzll(left);
        uintptr_t address = addresses[first];
        left &= left - 1;
        int64_t stride = left && addresses[__builtin_ctzll(left)] == address ? 0 : (int64_t)all.size;
        uint64_t lanes = 1, own = cell + ((uint64_t)first << THREAD_SHIFT);
        for (unsigned i; left && (i = __builtin_ctzll(left), addresses[i] == address + (i - first) * stride);
             left &= left - 1)
            lanes |= UINT64_C(1) << (i - first);
        const char *values = mode == WRITES ? value_of(&all, first) : NULL;
        if (lanes == 1)
            access_lane(view, mode, own, address, all.size, values);
        else
            access_sweep(view, &(struct rh_check_sweep){address, stride, lanes, all.thread + first, all.size, values},
                         own);
    }
    rh_check_unlock(&view->hold);
}

void rh_check_race_lanes(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep,
                         const uintptr_t *addresses)
{
    struct rh_check_view *view = probe->view;
    uint64_t cell = aim_view(view, probe, sweep->thread);
    if (probe->has_readers)
        look_at_planes(view, sweep, addresses, cell);
    if (mode_of(probe) == READS)
        access_scattered(view, READS, sweep, addresses, cell);
    else if (mode_of(probe) == WRITES)
        access_scattered(view, WRITES, sweep, addresses, cell);
    else
        access_scattered(view, UPDATES, sweep, addresses, cell);
}

static bool transfer_line(struct rh_check_view *view, uintptr_t address, size_t size)
{
    struct rh_check_sweep sweep = {.address = address, .lanes = 1, .size = size};
    struct rh_check_entry access = {.cell = view->own_first};
    return view->probe->writes ? access_lines(view, WRITES, DENSE, &sweep, access, address, size)
                               : access_lines(view, READS, DENSE, &sweep, access, address, size);
}

/* Whatever comes after a command that the host waits for is ordered with it, so that one leaves no cells. Nor does it
 * look at any, unless something earlier is unordered. Each word that races counts. */
void rh_check_race_transfer(struct rh_check_run *run, enum rh_check_transfer transfer, struct rh_check_region *region,
                            uintptr_t address, size_t size, const char *values)
{
    if ((run->work->awaited || transfer == RH_TRANSFER_FREE) && run->horizon == run->command.first)
        return;
    struct rh_check_view *view = rh_check_view_transfer(run, transfer, region);
    for (uintptr_t at = address, end; at < address + size; at = end) {
        end = RH_MIN(at + RH_CHECK_LINE - (at - region->cells.base) % RH_CHECK_LINE, address + size);
        bool is_done = transfer_line(view, at, end - at);
        if (view->probe->has_readers)
            rh_check_unlock(&view->hold);
        for (size_t part; (!is_done || view->probe->has_readers) && at < end; at += part) {
            part = RH_MIN(4 - at % 4, end - at);
            if (view->probe->has_readers)
                rh_check_look_at_planes(view, view->own_first, at, part);
            if (!is_done)
                rh_check_judge(view, view->own_first, at, part, values ? values + (at - address) : NULL);
        }
    }
    rh_check_unlock(&view->hold);
}
