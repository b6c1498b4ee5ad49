/* The rules that say whether two accesses race, and the reports of those that do. */
#include <sched.h>

#include "check/cells.h"

enum { LOCKS = 1024, SPINS = 64 };

static struct {
    _Alignas(64) atomic_flag flag;
} locks[LOCKS];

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

static bool has_acquired(const struct view *view)
{
    return view->warp && view->warp->has_acquired;
}

/* Between streams, a kernel that polls may be waiting for a copy or for a whole kernel, neither of which has a fence.
 */
static bool may_be_signalled(const struct view *view, const struct rh_check_command *other, uint64_t old)
{
    if (is_flag(old) && (other->kernel->polls || (!view->state && manner_of(old) == RH_MANNER_VOLATILE)))
        return true;
    if (view->state && view->run->command.kernel->polls)
        return has_acquired(view) || view->site->acquires;
    return has_acquired(view) && (other->has_released || is_flag(old));
}

bool rh_check_command_precedes(struct view *view, uint64_t old)
{
    uint64_t tick = tick_of(view, old);
    struct rh_check_command command;
    if (tick - view->ordered_first < view->ordered_end - view->ordered_first)
        return true;
    if (!rh_check_find_command(tick, &command))
        return true;
    if (command.end > view->run->clock.ticks[command.hand] && !command.has_told_host)
        return may_be_signalled(view, &command, old);
    view->ordered_first = command.first;
    view->ordered_end = command.end;
    return true;
}

/* By streams and events, or by a flag. An atomic or volatile access needs no fence to be seen by who reads it. */
static bool otherwise_precedes(struct view *view, uint64_t old)
{
    const struct rh_check_run *run = view->run;
    if (!is_own_block(view, old) && !is_own_command(view, old))
        return rh_check_command_precedes(view, old);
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

/* Returns whether the access need be judged no further. A race between lanes may hide a worse one. */
__attribute__((noinline, cold)) static bool record(const struct view *view, size_t word, uint64_t old, bool was_write,
                                                   uint64_t cell)
{
    uintptr_t address = (view->first_word + word) * 4 + __builtin_ctz(old & cell & BYTES);
    struct rh_check_fault fault = {.kind = is_own_warp(view, old, cell) ? RH_CHECK_LANE_RACE : RH_CHECK_RACE,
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
    return fault.kind != RH_CHECK_LANE_RACE;
}

/* Both return whether they found a race with another warp. */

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
    /* Other warps' flags would race with the plain write alone. */
    bool is_kept = races ? is_own_warp(view, old, cell) && is_flag(cell) && !is_flag(old)
                         : manner_of(cell) == RH_MANNER_ATOMIC && outweighs_atomic(view, old, cell);
    if (!is_kept)
        store(place, merged(old, cell));
    return (races && record(view, word, old, true, cell)) || conflicts_with_reads(view, word, cell);
}

void rh_check_unlock(struct rh_check_block *state)
{
    if (state->held)
        atomic_flag_clear_explicit(state->held, memory_order_release);
    state->held = NULL;
}

void rh_check_lock(struct rh_check_block *state, uintptr_t address)
{
    atomic_flag *flag = &locks[address / LOCK_SPAN % LOCKS].flag;
    if (flag == state->held)
        return;
    rh_check_unlock(state);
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
        rh_check_lock(view->state, address);
    bool races = write_word(view, word, cell, address, value, size);
    if (stores)
        memcpy((void *)address, value, size);
    return races;
}

void rh_check_access_bytes(struct view *view, bool writes, uint64_t cell, uintptr_t address, size_t size,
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
        rh_check_access_bytes(&view, transfer != RH_TRANSFER_READ, own, sweep->address + done, part,
                              sweep->values ? sweep->values + done : NULL);
    }
}

static bool is_unawaited(uint64_t cell, uint64_t bytes, const char *action, struct rh_check_party *party)
{
    uint64_t tick = cell >> TICK_SHIFT;
    struct rh_check_command command;
    if (!(cell & bytes) || is_flag(cell) || !rh_check_find_unawaited_command(&tick, &command))
        return false;
    uint32_t location = cell >> LOCATION_SHIFT & LAST_LOCATION;
    *party = rh_check_party_of(&command, (tick - command.first) >> command.shift, thread_of(cell),
                               location < LAST_LOCATION ? location : UINT32_MAX, action);
    return true;
}

bool rh_check_find_unawaited(const struct rh_check_region *region, uintptr_t address, size_t size, bool host_writes,
                             struct rh_check_party *party)
{
    for (uintptr_t at = address, part; region->cells.writes && at < address + size; at += part) {
        part = RH_MIN(4 - at % 4, address + size - at);
        uint64_t bytes = ((1u << part) - 1) << at % 4;
        size_t word = at / 4 - region->start / 4;
        if (is_unawaited(load(&region->cells.writes[word]), bytes, "write", party) ||
            (host_writes && is_unawaited(load(&region->cells.reads[word]), bytes, "read", party)))
            return true;
    }
    return false;
}
