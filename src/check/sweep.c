/* A warp's accesses, seen from their cells. Nearly all are harmless for a reason that takes a comparison or two, and
 * race.c judges the rest. */
#include "check/cells.h"

/* By the order of streams or by a barrier. */
static inline bool is_long_past(const struct view *view, uint64_t old)
{
    return old < view->horizon || old - view->own_first < view->barrier - view->own_first;
}

/* Whether a write may replace a cell, or pass over a read's, with no more thought. */
static inline bool is_harmless(const struct view *view, uint64_t old, uint64_t cell)
{
    return old < view->horizon || is_own(old, cell) ||
           (manner_of(old) != SEVERAL && (is_long_past(view, old) || !(old & cell & BYTES)));
}

/* The usual cases of rh_check_access_bytes(), for an aligned access of at most a word. Returns false, having done
 * nothing, for any other. `view` is a copy of `whole` that can stay in registers. */
static inline __attribute__((always_inline)) bool
access_quickly(const struct view *view, struct view *whole, bool writes, uint64_t cell, uintptr_t address, size_t size)
{
    size_t word = address / 4 - view->first_word;
    uint64_t written = load(&view->cells.writes[word]);
    cell |= size == 4 ? BYTES : ((1u << size) - 1) << address % 4;
    if (!writes) {
        if (!is_long_past(view, written) && !is_own(written, cell) && written & cell & BYTES)
            return false;
        note_read(view, whole, word, cell);
        return true;
    }
    uint64_t read = load(&view->cells.reads[word]);
    if (!is_long_past(view, read) && !is_harmless(view, read, cell))
        return false;
    if (manner_of(cell) == RH_MANNER_ATOMIC && written >= view->horizon)
        return manner_of(written) == RH_MANNER_ATOMIC && !is_long_past(view, written) &&
               (is_own_block(view, written) || is_own_command(view, written));
    if (!is_harmless(view, written, cell))
        return false;
    store(&view->cells.writes[word], size == 4 ? cell : merged(written, cell));
    return true;
}

/* `size` is a constant of 1, 2, 4 or 8, or else 0 for the sweep's. Without `addresses`, the sweep gives them. */
static inline __attribute__((always_inline)) void access_lanes(struct view *whole, bool writes, size_t size,
                                                               struct rh_check_sweep sweep, const uintptr_t *addresses,
                                                               uint64_t lanes)
{
    const struct view view = *whole;
    bool stores = writes && sweep.values && manner_of(view.cell) == RH_MANNER_PLAIN;
    uintptr_t locked = stores && !view.region->is_shared ? 1 : 0; /* the start of that span, once there is one */
    for (; lanes; lanes &= lanes - 1) {
        unsigned i = __builtin_ctzll(lanes);
        uintptr_t address = addresses ? addresses[i] : sweep.address + i * sweep.stride;
        uint64_t cell = view.cell | (uint64_t)(sweep.thread + i) << THREAD_SHIFT;
        if (locked && (address & -(uintptr_t)LOCK_SPAN) != locked)
            rh_check_lock(view.state, locked = address & -(uintptr_t)LOCK_SPAN);
        if (!size || address % size || !access_quickly(&view, whole, writes, cell, address, RH_MIN(size, 4)) ||
            (size == 8 && !access_quickly(&view, whole, writes, cell, address + 4, 4))) {
            rh_check_access_bytes(whole, writes, cell, address, sweep.size, value_of(&sweep, i));
            locked = locked != 0;
        } else if (stores) {
            memcpy((void *)address, value_of(&sweep, i), size);
        }
    }
}

static inline __attribute__((always_inline)) void access_by_size(struct view *view, bool writes,
                                                                 const struct rh_check_sweep *sweep,
                                                                 const uintptr_t *addresses, uint64_t lanes)
{
    if (sweep->size == 4)
        access_lanes(view, writes, 4, *sweep, addresses, lanes);
    else if (sweep->size == 8)
        access_lanes(view, writes, 8, *sweep, addresses, lanes);
    else if (sweep->size == 2)
        access_lanes(view, writes, 2, *sweep, addresses, lanes);
    else if (sweep->size == 1)
        access_lanes(view, writes, 1, *sweep, addresses, lanes);
    else
        access_lanes(view, writes, 0, *sweep, addresses, lanes);
}

/* A block that has run out of ticks stays at its last, where its own accesses all seem to come before. */
static inline void open_view(struct view *view, struct rh_check_block *state, const struct rh_check_site *site,
                             const struct rh_check_sweep *sweep)
{
    struct rh_check_run *run = state->run;
    const struct rh_check_region *region = sweep->region;
    const struct rh_check_warp *warp = &state->warps[sweep->thread >> __builtin_ctz(run->warp_size)];
    uint64_t first =
        region->is_shared ? state->shared_tick : run->command.first - run->era + (state->number << run->command.shift);
    uint64_t count =
        region->is_shared ? (UINT64_C(1) << (RH_CHECK_TICK_BITS - 1)) - 1 : UINT64_C(1) << run->command.shift;
    *view = (struct view){.cells = region->cells,
                          .first_word = region->start / 4,
                          .horizon = (region->is_shared ? first : run->horizon - run->era) << TICK_SHIFT,
                          .command_first = (run->command.first - run->era) << TICK_SHIFT,
                          .command_size = (run->command.end - run->command.first) << TICK_SHIFT,
                          .own_first = first << TICK_SHIFT,
                          .own_size = count << TICK_SHIFT,
                          .barrier = (first + RH_MIN(state->barrier_time, count)) << TICK_SHIFT,
                          .now = (first + RH_MIN(warp->now, count)) << TICK_SHIFT,
                          .cell = (first + RH_MIN(warp->now, count - 1)) << TICK_SHIFT |
                                  (uint64_t)RH_MIN(site->location, LAST_LOCATION) << LOCATION_SHIFT |
                                  site->manner << MANNER_SHIFT,
                          .warp_bits = (uint64_t)(THREAD_MASK & -run->warp_size) << THREAD_SHIFT,
                          .run = run,
                          .state = state,
                          .warp = warp,
                          .site = site,
                          .region = region,
                          .ordered_first = state->ordered_first,
                          .ordered_end = state->ordered_end};
}

static void close_view(const struct view *view)
{
    rh_check_unlock(view->state);
    view->state->ordered_first = view->ordered_first;
    view->state->ordered_end = view->ordered_end;
}

/* All lanes read one word, which has not been written lately, and another read stands for theirs. */
static inline bool broadcasts_again(const struct view *view, const struct rh_check_sweep *sweep)
{
    size_t word = sweep->address / 4 - view->first_word;
    return !sweep->stride && view->site->action == RH_ACTION_READ && sweep->address % 4 + sweep->size <= 4 &&
           is_long_past(view, load(&view->cells.writes[word])) &&
           read_stands(view, load(&view->cells.reads[word]), view->cell | (uint64_t)sweep->thread << THREAD_SHIFT);
}

void rh_check_race_lanes(struct rh_check_block *state, const struct rh_check_site *site,
                         const struct rh_check_sweep *sweep, const uintptr_t *addresses, uint64_t lanes)
{
    struct view view;
    open_view(&view, state, site, sweep);
    if (!addresses && broadcasts_again(&view, sweep))
        return;
    bool is_done = !addresses && rh_check_access_densely(&view, sweep);
    if (!is_done && site->action == RH_ACTION_READ)
        access_by_size(&view, false, sweep, addresses, lanes);
    else if (!is_done)
        access_by_size(&view, true, sweep, addresses, lanes);
    close_view(&view);
}

void rh_check_race(struct rh_check_block *state, const struct rh_check_site *site, const struct rh_check_sweep *sweep)
{
    /* Two lanes are all that is kept of those that read one address. */
    uint32_t count = sweep->stride || site->action != RH_ACTION_READ ? sweep->count : RH_MIN(sweep->count, 2);
    rh_check_race_lanes(state, site, sweep, NULL, UINT64_MAX >> (64 - count));
}
