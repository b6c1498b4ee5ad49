/* Finds races. Each word has a cell for its last write and one for a read, as in FastTrack (Flanagan and Freund, 2009),
 * whose epochs are the ticks here. A cell is, from its top bit down:
 *
 *     tick (36)  location (12)  thread (10)  manner (2)  the bytes of the word (4)
 *
 * So cells compare as their ticks do, and most are seen to be harmless by one comparison.
 *
 * Of several reads that nothing orders, the first is kept. Warps and blocks run one after another, so a later write
 * comes from the last of them, and conflicts with the first if with any. The lanes of a warp do run together, so a
 * second reader from the same warp is kept too, without its tick. */
#include <sched.h>

#include "check/run.h"

enum { MANNER_SHIFT = 4, THREAD_SHIFT = 6, LOCATION_SHIFT = 16, TICK_SHIFT = 64 - RH_CHECK_TICK_BITS };
enum { BYTES = 0xf, THREAD_MASK = 0x3ff, LAST_LOCATION = 0xfff };

/* A manner that only cells have. In a write's: several threads stored this value. In a read's: there is a second. */
enum { SEVERAL = 3 };

enum { LOCKS = 1024, LOCK_SPAN = 4096, SPINS = 64 };

static struct {
    _Alignas(64) atomic_flag flag;
} locks[LOCKS];

/* How one access of one warp, or one command, sees a region's cells. Its bounds are cells with nothing but a tick. */
struct view {
    struct rh_check_cells cells; /* indexed by the address in words, less `first_word` */
    uintptr_t first_word;
    uint64_t horizon;                     /* all below comes before the command; in shared memory, before the block */
    uint64_t command_first, command_size; /* the command's ticks */
    uint64_t own_first, own_size;         /* the block's ticks */
    uint64_t barrier, now; /* the block's accesses come before if they are below the first; the warp's, the second */
    uint64_t cell;         /* this access's, but for the thread and the bytes */
    uint64_t warp_bits;    /* in which the cells of two warps differ */

    struct rh_check_run *run;
    struct rh_check_block *state; /* NULL for a transfer */
    const struct rh_check_warp *warp;
    const struct rh_check_site *site;
    const struct rh_check_region *region;
    enum rh_check_transfer transfer;
    uint64_t ordered_first, ordered_end; /* the ticks of the other command that was last found to come before */
};

static unsigned manner_of(uint64_t cell)
{
    return cell >> MANNER_SHIFT & 3;
}

static uint32_t thread_of(uint64_t cell)
{
    return cell >> THREAD_SHIFT & THREAD_MASK;
}

static bool is_flag(uint64_t cell)
{
    return manner_of(cell) == RH_MANNER_VOLATILE || manner_of(cell) == RH_MANNER_ATOMIC;
}

/* Other workers read and write cells at the same time. */
static uint64_t load(const uint64_t *cell)
{
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}

static void store(uint64_t *cell, uint64_t value)
{
    __atomic_store_n(cell, value, __ATOMIC_RELAXED);
}

static bool is_own_block(const struct view *view, uint64_t cell)
{
    return cell - view->own_first < view->own_size;
}

static bool is_own_warp(const struct view *view, uint64_t old, uint64_t cell)
{
    return is_own_block(view, old) && !((old ^ cell) & view->warp_bits);
}

/* By barriers, warp functions and the order of the program. */
static bool plainly_precedes(const struct view *view, uint64_t old, uint64_t cell)
{
    if (old < view->horizon)
        return true;
    return is_own_block(view, old) && (old < view->barrier || (is_own_warp(view, old, cell) &&
                                                               (old < view->now || thread_of(old) == thread_of(cell))));
}

static uint64_t tick_of(const struct view *view, uint64_t cell)
{
    return (cell >> TICK_SHIFT) + view->run->era;
}

static inline bool is_own_command(const struct view *view, uint64_t cell)
{
    return cell - view->command_first < view->command_size;
}

static bool has_acquired(const struct view *view)
{
    return view->warp && view->warp->has_acquired;
}

static bool command_precedes(struct view *view, uint64_t old)
{
    uint64_t tick = tick_of(view, old);
    struct rh_check_command command;
    if (tick - view->ordered_first < view->ordered_end - view->ordered_first)
        return true;
    if (!rh_check_find_command(tick, &command))
        return true;
    if (command.end > view->run->clock.ticks[command.hand] && !command.has_told_host)
        return has_acquired(view) && (command.has_released || is_flag(old));
    view->ordered_first = command.first;
    view->ordered_end = command.end;
    return true;
}

/* By streams and events, or by a flag. An atomic or volatile access needs no fence to be seen by who reads it. */
static bool otherwise_precedes(struct view *view, uint64_t old)
{
    const struct rh_check_run *run = view->run;
    if (!is_own_block(view, old) && !is_own_command(view, old))
        return command_precedes(view, old);
    if (!has_acquired(view))
        return !view->state;
    if (manner_of(old) == RH_MANNER_ATOMIC || (is_flag(old) && (run->has_flags || !view->region->is_shared)))
        return true;
    unsigned warp = thread_of(old) / run->warp_size;
    if (is_own_block(view, old))
        return (old - view->own_first) >> TICK_SHIFT < view->state->warps[warp].block_released;
    uint64_t offset = tick_of(view, old) - run->command.first, block = offset >> run->command.shift;
    return run->released && offset - (block << run->command.shift) <
                                atomic_load_explicit(&run->released[block * run->warps + warp], memory_order_acquire);
}

/* A volatile access stands for an atomic one, except between warps in the shared memory of a kernel that neither polls
 * nor has a fence: that is an exchange which counts on lockstep where there is none. */
static bool is_allowed(const struct view *view, uint64_t old, uint64_t cell)
{
    bool is_volatile = manner_of(old) == RH_MANNER_VOLATILE || manner_of(cell) == RH_MANNER_VOLATILE;
    if (is_volatile && is_own_warp(view, old, cell))
        return true;
    return is_flag(old) && is_flag(cell) && (!is_volatile || view->run->has_flags || !view->region->is_shared);
}

__attribute__((noinline)) static bool truly_conflicts(struct view *view, uint64_t old, uint64_t cell)
{
    return !is_allowed(view, old, cell) && !otherwise_precedes(view, old);
}

static inline bool conflicts(struct view *view, uint64_t old, uint64_t cell)
{
    return old >= view->horizon && old & cell & BYTES && !plainly_precedes(view, old, cell) &&
           truly_conflicts(view, old, cell);
}

static const char *problem_with(const struct view *view, uint64_t old, uint64_t cell, bool was_write)
{
    static const char *const problems[][2] = {
        {"that races with a read by another lane", "that races with a write by another lane"},
        {"that races with a read by another warp", "that races with a write by another warp"},
        {"that races with a read by another block", "that races with a write by another block"},
        {"that races with a read on another stream", "that races with a write on another stream"}};
    return problems[is_own_warp(view, old, cell) ? 0
                    : is_own_block(view, old)    ? 1
                    : is_own_command(view, old)  ? 2
                                                 : 3][was_write];
}

static struct rh_check_party party_of_cell(const struct view *view, uint64_t cell, bool is_write)
{
    struct rh_check_command command = view->run->command;
    uint64_t block = view->state ? view->state->number : 0;
    if (!is_own_block(view, cell)) {
        if (!rh_check_find_command(tick_of(view, cell), &command))
            return (struct rh_check_party){0};
        block = (tick_of(view, cell) - command.first) >> command.shift;
    }
    uint32_t location = cell >> LOCATION_SHIFT & LAST_LOCATION;
    const char *action = !is_write ? "read" : manner_of(cell) == RH_MANNER_ATOMIC ? "atomic update" : "write";
    return rh_check_party_of(&command, block, thread_of(cell), location < LAST_LOCATION ? location : UINT32_MAX,
                             action);
}

/* Returns true, for the callers that stop at an access's first conflict. */
__attribute__((noinline, cold)) static bool record(const struct view *view, size_t word, uint64_t old, bool was_write,
                                                   uint64_t cell)
{
    uintptr_t address = (view->first_word + word) * 4 + __builtin_ctz(old & cell & BYTES);
    struct rh_check_fault fault = {.kind = RH_CHECK_RACE,
                                   .problem = problem_with(view, old, cell, was_write),
                                   .size = view->site ? view->site->size : 0,
                                   .party = view->site ? rh_check_party_at(view->state, view->site, thread_of(cell))
                                                       : party_of_cell(view, cell, view->transfer != RH_TRANSFER_READ),
                                   .other = party_of_cell(view, old, was_write),
                                   .memory = rh_check_describe(view->region, address, address)};
    if (!view->site && view->transfer == RH_TRANSFER_FREE) {
        fault.party.action = "free";
        fault.kind = rh_check_kinds & RH_CHECKS(USE_AFTER_FREE) ? RH_CHECK_USE_AFTER_FREE : RH_CHECK_RACE;
    }
    rh_check_record(&fault);
    return true;
}

/* The same thread, at the same tick and in the same manner. */
static inline bool is_own(uint64_t old, uint64_t cell)
{
    return !((old ^ cell) & (~UINT64_C(0) << TICK_SHIFT | (uint64_t)THREAD_MASK << THREAD_SHIFT | 3 << MANNER_SHIFT));
}

/* One thread's accesses to different bytes of a word make one cell. */
static inline uint64_t merged(uint64_t old, uint64_t cell)
{
    return is_own(old, cell) ? cell | (old & BYTES) : cell;
}

/* Keeps the old read unless it comes before this one, or matters less. `whole` is the view that `view` may be a copy
 * of. */
static inline __attribute__((always_inline)) void note_read(const struct view *view, struct view *whole, size_t word,
                                                            uint64_t cell)
{
    uint64_t *place = &view->cells.reads[word], old = load(place);
    if (old < view->horizon) {
        store(place, cell);
    } else if (!is_own_block(view, old)) {
        if (is_own_command(view, old) ? is_flag(old) && !is_flag(cell) : command_precedes(whole, old))
            store(place, cell);
    } else if (old < view->barrier) {
        store(place, cell);
    } else if (!((old ^ cell) & view->warp_bits)) {
        if (old < view->now || (is_flag(old) && !is_flag(cell))) {
            store(place, cell);
        } else if (manner_of(old) == RH_MANNER_PLAIN && thread_of(old) == thread_of(cell)) {
            store(place, old | (cell & BYTES));
        } else if (manner_of(old) == RH_MANNER_PLAIN) {
            __atomic_store_n(&view->cells.seconds[word], (uint32_t)cell, __ATOMIC_RELAXED);
            store(place, old | SEVERAL << MANNER_SHIFT);
        }
    }
}

/* Both return whether they found a race. */

static inline bool read_word(struct view *view, size_t word, uint64_t cell)
{
    uint64_t written = load(&view->cells.writes[word]);
    note_read(view, view, word, cell);
    return conflicts(view, written, cell) && manner_of(written) != SEVERAL && record(view, word, written, true, cell);
}

static inline bool conflicts_with_reads(struct view *view, size_t word, uint64_t cell)
{
    uint64_t read = load(&view->cells.reads[word]);
    if (read < view->horizon)
        return false;
    if (conflicts(view, read, cell))
        return record(view, word, read, false, cell);
    if (manner_of(read) != SEVERAL || !is_own_warp(view, read, cell) || read < view->now)
        return false;
    /* Only this worker keeps a second reader for its own warp's cell, but another may have done so just before. */
    const uint64_t low_bits = (UINT64_C(1) << TICK_SHIFT) - 1;
    uint64_t second = (read & ~low_bits) | (__atomic_load_n(&view->cells.seconds[word], __ATOMIC_RELAXED) & low_bits);
    return is_own_warp(view, second, cell) && conflicts(view, second, cell) && record(view, word, second, false, cell);
}

/* Of atomics that nothing orders the first is kept, as of reads. So is a plain write that other threads' atomics may
 * yet race with. */
static bool outweighs_atomic(const struct view *view, uint64_t old, uint64_t cell)
{
    if (!is_own_block(view, old) && !is_own_command(view, old))
        return false;
    return is_flag(old) ? !plainly_precedes(view, old, cell) : !view->region->is_shared || old >= view->barrier;
}

/* `value` is what will be stored in `size` bytes of the word, from `address`; it may be NULL. */
static inline bool write_word(struct view *view, size_t word, uint64_t cell, uintptr_t address, const char *value,
                              size_t size)
{
    uint64_t *place = &view->cells.writes[word], old = load(place);
    if (old < view->horizon) {
        store(place, cell);
        return conflicts_with_reads(view, word, cell);
    }
    bool races = conflicts(view, old, cell);
    if ((races || manner_of(old) == SEVERAL) && manner_of(old) != RH_MANNER_ATOMIC && value &&
        !memcmp((const void *)address, value, size)) {
        store(place, races ? cell | SEVERAL << MANNER_SHIFT : old);
        return false;
    }
    if (races || manner_of(cell) != RH_MANNER_ATOMIC || !outweighs_atomic(view, old, cell))
        store(place, merged(old, cell));
    return races ? record(view, word, old, true, cell) : conflicts_with_reads(view, word, cell);
}

static void unlock(struct rh_check_block *state)
{
    if (state->held)
        atomic_flag_clear_explicit(state->held, memory_order_release);
    state->held = NULL;
}

static void lock(struct rh_check_block *state, uintptr_t address)
{
    atomic_flag *flag = &locks[address / LOCK_SPAN % LOCKS].flag;
    if (flag == state->held)
        return;
    unlock(state);
    for (unsigned spins = 0; atomic_flag_test_and_set_explicit(flag, memory_order_acquire); spins++)
        if (spins >= SPINS)
            sched_yield();
    state->held = flag;
}

/* Threads that store one value do not race, so each must find in memory what the last one's cell speaks of. A plain
 * store is therefore done here already, with its cell and under a lock; the kernel then does it again. */
static inline bool write_part(struct view *view, size_t word, uint64_t cell, uintptr_t address, const char *value,
                              size_t size)
{
    bool stores = value && view->state && manner_of(cell) == RH_MANNER_PLAIN;
    if (stores && !view->region->is_shared)
        lock(view->state, address);
    bool races = write_word(view, word, cell, address, value, size);
    if (stores)
        memcpy((void *)address, value, size);
    return races;
}

static void access_bytes(struct view *view, bool writes, uint64_t cell, uintptr_t address, size_t size,
                         const char *value)
{
    for (size_t done = 0, part; done < size; done += part) {
        uintptr_t at = address + done;
        part = RH_MIN(4 - at % 4, size - done);
        uint64_t bytes = ((1u << part) - 1) << at % 4;
        size_t word = at / 4 - view->first_word;
        if (writes ? write_part(view, word, cell | bytes, at, value ? value + done : NULL, part)
                   : read_word(view, word, cell | bytes))
            return;
    }
}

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

/* The usual cases of access_bytes(), for an aligned access of at most a word. Returns false, having done nothing, for
 * any other. `view` is a copy of `whole` that can stay in registers. */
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

static const char *value_of(const struct rh_check_sweep *sweep, unsigned lane)
{
    return sweep->values ? sweep->values + lane * sizeof(uint64_t) : NULL;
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
            lock(view.state, locked = address & -(uintptr_t)LOCK_SPAN);
        if (!size || address % size || !access_quickly(&view, whole, writes, cell, address, RH_MIN(size, 4)) ||
            (size == 8 && !access_quickly(&view, whole, writes, cell, address + 4, 4))) {
            access_bytes(whole, writes, cell, address, sweep.size, value_of(&sweep, i));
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
    unlock(view->state);
    view->state->ordered_first = view->ordered_first;
    view->state->ordered_end = view->ordered_end;
}

void rh_check_race_lanes(struct rh_check_block *state, const struct rh_check_site *site,
                         const struct rh_check_sweep *sweep, const uintptr_t *addresses, uint64_t lanes)
{
    struct view view;
    open_view(&view, state, site, sweep);
    if (site->action == RH_ACTION_READ)
        access_by_size(&view, false, sweep, addresses, lanes);
    else
        access_by_size(&view, true, sweep, addresses, lanes);
    close_view(&view);
}

void rh_check_race(struct rh_check_block *state, const struct rh_check_site *site, const struct rh_check_sweep *sweep)
{
    /* Two lanes are all that is kept of those that read one address. */
    uint32_t count = sweep->stride || site->action != RH_ACTION_READ ? sweep->count : RH_MIN(sweep->count, 2);
    rh_check_race_lanes(state, site, sweep, NULL, UINT64_MAX >> (64 - count));
}

/* Whatever comes after a command that the host waits for is ordered with it, so that one leaves no cells. Nor does it
 * look at any, unless something earlier is unordered. */
void rh_check_race_transfer(struct rh_check_run *run, enum rh_check_transfer transfer,
                            const struct rh_check_sweep *sweep)
{
    if ((run->work->awaited || transfer == RH_TRANSFER_FREE) && run->horizon == run->command.first)
        return;
    uint64_t own = (run->command.first - run->era) << TICK_SHIFT;
    struct view view = {.cells = sweep->region->cells,
                        .first_word = sweep->region->start / 4,
                        .horizon = (run->horizon - run->era) << TICK_SHIFT,
                        .command_first = own,
                        .command_size = UINT64_C(1) << TICK_SHIFT,
                        .own_first = own,
                        .own_size = UINT64_C(1) << TICK_SHIFT,
                        .barrier = own + (UINT64_C(1) << TICK_SHIFT),
                        .run = run,
                        .region = sweep->region,
                        .transfer = transfer};
    for (size_t done = 0, part; done < sweep->size; done += part) {
        part = RH_MIN(4 - (sweep->address + done) % 4, sweep->size - done);
        access_bytes(&view, transfer != RH_TRANSFER_READ, own, sweep->address + done, part,
                     sweep->values ? sweep->values + done : NULL);
    }
}
