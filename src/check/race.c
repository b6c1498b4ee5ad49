/* The rules that say whether two accesses race, and the reports of those that do. */
#include "check/cells.h"

static bool is_own_warp(const struct rh_check_view *view, uint64_t old, uint64_t cell)
{
    return is_own_block(view, old) && (thread_of(old) ^ thread_of(cell)) <= view->last_lane;
}

/* By barriers, warp functions and the order of the program. */
static bool plainly_precedes(const struct rh_check_view *view, uint64_t old, uint64_t cell)
{
    if (old < view->horizon)
        return true;
    return is_own_block(view, old) && (old < view->barrier || (is_own_warp(view, old, cell) &&
                                                               (old < view->now || thread_of(old) == thread_of(cell))));
}

static uint64_t tick_of(const struct rh_check_view *view, uint64_t cell)
{
    return (cell >> TICK_SHIFT) + view->run->era;
}

static bool has_acquired(const struct rh_check_view *view)
{
    return view->warp && view->warp->has_acquired;
}

/* Between streams, a kernel that polls may be waiting for a copy or for a whole kernel, neither of which has a fence.
 */
static bool may_be_signalled(const struct rh_check_view *view, const struct rh_check_command *other, uint64_t old)
{
    if (is_flag(old) && (other->kernel->polls || (!view->state && manner_of(old) == RH_MANNER_VOLATILE)))
        return true;
    if (view->state && view->run->command.kernel->polls)
        return has_acquired(view) || view->probe->site->acquires;
    return has_acquired(view) && (other->has_released || is_flag(old));
}

static bool has_ended(const struct rh_check_view *view, const struct rh_check_command *other)
{
    return other->end <= view->run->clock.ticks[other->hand] || other->has_told_host;
}

/* NULL if it is too long ago. A kernel with a fence may set a flag at any time, so it is looked up anew. */
static const struct rh_check_command *command_of(struct rh_check_view *view, uint64_t cell)
{
    uint64_t tick = tick_of(view, cell);
    struct rh_check_command *other = view->others, *end = other + RH_COUNT(view->others);
    while (other < end && tick - other->first >= other->end - other->first)
        other++;
    if (other == end)
        other = &view->others[view->turn++ % RH_COUNT(view->others)];
    else if (has_ended(view, other) || !other->kernel || !rh_check_has_action(other->kernel, RH_ACTION_DEVICE_FENCE))
        return other;
    if (rh_check_find_command(tick, other))
        return other;
    *other = (struct rh_check_command){0};
    return NULL;
}

bool rh_check_has_ended(struct rh_check_view *view, uint64_t old)
{
    const struct rh_check_command *other = command_of(view, old);
    return other && other->end <= view->run->clock.ticks[other->hand];
}

bool rh_check_command_precedes(struct rh_check_view *view, uint64_t old)
{
    const struct rh_check_command *other = command_of(view, old);
    return !other || has_ended(view, other) || may_be_signalled(view, other, old);
}

/* By streams and events, or by a flag. An atomic or volatile access needs no fence to be seen by who reads it. */
static bool otherwise_precedes(struct rh_check_view *view, uint64_t old)
{
    const struct rh_check_run *run = view->run;
    if (!is_own_block(view, old) && !is_own_command(view, old))
        return rh_check_command_precedes(view, old);
    if (!has_acquired(view))
        return !view->state;
    if (manner_of(old) == RH_MANNER_ATOMIC || (is_flag(old) && (run->has_flags || !view->is_shared)))
        return true;
    struct rh_check_moment moment = {view->state->number, (old - view->own_first) >> TICK_SHIFT,
                                     thread_of(old) / run->warp_size};
    uint64_t released = view->state->warps[moment.warp].block_released;
    if (!is_own_block(view, old)) {
        uint64_t offset = tick_of(view, old) - run->command.first;
        moment.block = offset >> run->command.shift;
        moment.time = offset - (moment.block << run->command.shift);
        released = run->released ? atomic_load_explicit(&run->released[moment.block * run->warps + moment.warp],
                                                        memory_order_acquire)
                                 : 0;
    }
    return moment.time < released && rh_check_flags_lead_from(view->state, view->warp, moment);
}

/* A volatile access stands for an atomic one, except between warps in the shared memory of a kernel that neither polls
 * nor has a fence: that is an exchange which counts on lockstep where there is none. */
static bool is_allowed(const struct rh_check_view *view, uint64_t old, uint64_t cell)
{
    bool is_volatile = manner_of(old) == RH_MANNER_VOLATILE || manner_of(cell) == RH_MANNER_VOLATILE;
    if (is_volatile && is_own_warp(view, old, cell))
        return true;
    return is_flag(old) && is_flag(cell) && (!is_volatile || view->run->has_flags || !view->is_shared);
}

static bool conflicts(struct rh_check_view *view, uint64_t old, uint64_t cell)
{
    return !plainly_precedes(view, old, cell) && !is_allowed(view, old, cell) && !otherwise_precedes(view, old);
}

/* Only in the access's own warp does it matter which lane had which bytes. */
static bool is_harmless(struct rh_check_view *view, const struct rh_check_entry *old, bool has_second,
                        const struct rh_check_entry *access)
{
    for (uint64_t left = old->bytes & access->bytes, bytes; left; left &= ~bytes) {
        uint64_t cell = with_thread(old->cell, thread_at(old, __builtin_ctzll(left)));
        bytes = left & bytes_of_warp(view, old, thread_of(cell));
        if (!is_own_warp(view, cell, access->cell) || cell < view->now) {
            if (conflicts(view, cell, access->cell))
                return false;
        } else if (!is_allowed(view, cell, access->cell) &&
                   (has_second || bytes & ~rh_check_same_owners(old, access))) {
            return false;
        }
    }
    return true;
}

bool rh_check_is_harmless(struct rh_check_view *view, struct rh_check_record *record, bool of_reads,
                          const struct rh_check_entry *access)
{
    unsigned count;
    for (const struct rh_check_entry *old = rh_check_entries(record, &count); count--; old++) {
        bool is_several = manner_of(old->cell) == SEVERAL;
        if (!(old->bytes & access->bytes) || old->cell < view->horizon || (is_several && !view->probe->writes))
            continue;
        if ((is_several && !of_reads) ||
            (old->cell >= view->past &&
             !is_harmless(view, old, is_several || manner_of(access->cell) == SEVERAL, access)))
            return false;
    }
    return true;
}

static const char *problem_with(const struct rh_check_view *view, uint64_t old, uint64_t cell, bool was_write)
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

static struct rh_check_party party_in(const struct rh_check_command *command, uint64_t block, uint64_t cell,
                                      bool is_write)
{
    uint32_t location = cell >> LOCATION_SHIFT & LAST_LOCATION;
    const char *action = !is_write ? "read" : manner_of(cell) == RH_MANNER_ATOMIC ? "atomic update" : "write";
    return rh_check_party_of(command, block, thread_of(cell), location < LAST_LOCATION ? location : UINT32_MAX, action);
}

static struct rh_check_party party_of_cell(const struct rh_check_view *view, uint64_t cell, bool is_write)
{
    struct rh_check_command command;
    if (is_own_block(view, cell))
        return party_in(&view->run->command, view->state ? view->state->number : 0, cell, is_write);
    if (!rh_check_find_command(tick_of(view, cell), &command))
        return (struct rh_check_party){0};
    return party_in(&command, (tick_of(view, cell) - command.first) >> command.shift, cell, is_write);
}

__attribute__((noinline, cold)) static void report(const struct rh_check_view *view, uintptr_t address, uint64_t old,
                                                   bool was_write, struct rh_check_party other, uint64_t cell)
{
    struct rh_check_fault fault = {.kind = is_own_warp(view, old, cell) ? RH_CHECK_LANE_RACE : RH_CHECK_RACE,
                                   .problem = problem_with(view, old, cell, was_write),
                                   .size = view->probe->site ? view->probe->site->size : 0,
                                   .party = view->probe->site
                                                ? rh_check_party_at(view->state, view->probe->site, thread_of(cell))
                                                : party_of_cell(view, cell, view->probe->writes),
                                   .other = other,
                                   .memory = rh_check_describe(view->probe->region, address, address)};
    if (!view->probe->site && view->transfer == RH_TRANSFER_FREE) {
        fault.party.action = "free";
        fault.kind = rh_check_kinds & RH_CHECKS(USE_AFTER_FREE) ? RH_CHECK_USE_AFTER_FREE : RH_CHECK_RACE;
    }
    rh_check_record(&fault);
}

struct rh_check_party rh_check_some_reader(const struct rh_check_command *command, uint32_t location)
{
    struct rh_check_party party = rh_check_party_of(command, 0, 0, location, "read");
    party.has_no_thread = true;
    return party;
}

void rh_check_report_reader(const struct rh_check_view *view, uintptr_t address, uint64_t old, uint64_t cell)
{
    struct rh_check_party other = party_of_cell(view, old, false);
    other.has_no_thread = true;
    report(view, address, old, false, other, cell);
}

/* One thread's access, as it goes through its lines. It gets one report of each kind for a run of races with one
 * location. */
struct trial {
    struct rh_check_view *view;
    struct rh_check_entry access;
    uintptr_t line; /* its address */
    uintptr_t address;
    const char *value;    /* for that address */
    bool has_raced[2];    /* with another warp, and in its own */
    uint32_t reported[2]; /* the location that it last raced with */
    /* Bytes that get the value which they have: from a thread that this one races with, or from several before. */
    uint64_t agreed, unchanged;
    uint64_t spared; /* bytes whose plain write stays, since other warps' flags would race with that alone */
};

static bool keeps_value(const struct trial *trial, uint64_t bytes)
{
    for (; trial->value && bytes; bytes &= bytes - 1) {
        uintptr_t at = trial->line + __builtin_ctzll(bytes);
        if (*(const char *)at != trial->value[at - trial->address])
            return false;
    }
    return trial->value;
}

static void try_cell(struct trial *trial, uint64_t old, bool was_write, uint64_t bytes)
{
    struct rh_check_view *view = trial->view;
    uint64_t cell = trial->access.cell;
    bool is_several = manner_of(old) == SEVERAL;
    if (is_several && !view->probe->writes)
        return;
    if (is_several && !was_write && thread_of(old) == thread_of(cell))
        old = with_thread(old, thread_of(old) + 1);
    bool races = conflicts(view, old, cell), is_near = is_own_warp(view, old, cell);
    if (was_write && (races || is_several) && manner_of(old) != RH_MANNER_ATOMIC && keeps_value(trial, bytes)) {
        *(races ? &trial->agreed : &trial->unchanged) |= bytes;
        return;
    }
    if (!races)
        return;
    trial->spared |= was_write && is_near && is_flag(cell) && !is_flag(old) ? bytes : 0;
    uint32_t location = old >> LOCATION_SHIFT & LAST_LOCATION;
    bool is_another = trial->reported[is_near] != location; /* the one before may be suppressed */
    trial->reported[is_near] = location;
    if (!trial->has_raced[is_near] || is_another)
        report(view, trial->line + __builtin_ctzll(bytes), old, was_write, party_of_cell(view, old, was_write), cell);
    trial->has_raced[is_near] = true;
}

static void try_record(struct trial *trial, struct rh_check_record *record, bool of_writes, uint64_t bytes)
{
    unsigned count;
    for (const struct rh_check_entry *old = rh_check_entries(record, &count); count--; old++)
        for (uint64_t left = old->cell < trial->view->horizon ? 0 : old->bytes & bytes, own; left; left &= ~own) {
            int thread = thread_at(old, __builtin_ctzll(left));
            own = left & bytes_of(old, thread, thread);
            try_cell(trial, with_thread(old->cell, thread), of_writes, own);
        }
}

static void try_line(struct trial *trial, struct rh_check_line *line)
{
    struct rh_check_view *view = trial->view;
    struct rh_check_entry access = trial->access;
    trial->agreed = trial->unchanged = trial->spared = 0;
    try_record(trial, &line->writes, true, access.bytes);
    if (!view->probe->writes) {
        rh_check_note(view, &line->reads, &access, 0);
        return;
    }
    access.bytes &= ~(trial->agreed | trial->unchanged);
    try_record(trial, &line->reads, false, access.bytes);
    if (access.bytes && manner_of(access.cell) == RH_MANNER_ATOMIC)
        rh_check_note(view, &line->writes, &access, 0);
    else if (access.bytes)
        rh_check_overwrite(view, &line->writes, &access, 0, trial->spared);
    if (trial->agreed)
        rh_check_overwrite(view, &line->writes,
                           &(struct rh_check_entry){.cell = access.cell | SEVERAL, .bytes = trial->agreed}, 0, 0);
}

/* Threads that store one value do not race, so each must find in memory what the last one's cell speaks of. A plain
 * store is therefore done here already, with its cell and under the lock; the kernel then does it again. */
bool rh_check_judge(struct rh_check_view *view, uint64_t cell, uintptr_t address, size_t size, const char *value)
{
    struct trial trial = {.view = view, .access.cell = cell, .address = address, .value = value};
    for (uintptr_t at = address, part; at < address + size; at += part) {
        struct rh_check_line *line = line_at(view, at);
        unsigned offset = (at - view->probe->cells->base) % RH_CHECK_LINE;
        part = RH_MIN(RH_CHECK_LINE - offset, address + size - at);
        trial.line = at - offset;
        trial.access.bytes = below((int)part) << offset;
        if (!view->is_shared)
            rh_check_lock(&view->hold, line, line);
        try_line(&trial, line);
        if (value && view->state && manner_of(cell) == RH_MANNER_PLAIN)
            memcpy((void *)at, value + (at - address), part);
        rh_check_unlock(&view->hold);
    }
    return trial.has_raced[0] || trial.has_raced[1];
}

/* Looks at a copy, since a new era takes order.c's lock before those of lines. */
static bool has_unawaited(struct rh_check_line *line, bool of_writes, uint64_t bytes, struct rh_check_party *party)
{
    struct rh_check_entry entries[RH_CHECK_MOST_ENTRIES];
    struct rh_check_hold hold = {0};
    unsigned count;
    rh_check_lock(&hold, line, line);
    const struct rh_check_entry *kept = rh_check_entries(of_writes ? &line->writes : &line->reads, &count);
    memcpy(entries, kept, count * sizeof *kept);
    rh_check_unlock(&hold);
    for (const struct rh_check_entry *old = entries; count--; old++) {
        uint64_t tick = (old->cell >> TICK_SHIFT) + rh_check_era();
        struct rh_check_command command;
        if (!(old->bytes & bytes) || !(old->cell >> TICK_SHIFT) || is_flag(old->cell) ||
            !rh_check_find_unawaited_command(tick, &command))
            continue;
        *party = party_in(&command, (tick - command.first) >> command.shift,
                          with_thread(old->cell, thread_at(old, __builtin_ctzll(old->bytes & bytes))), of_writes);
        return true;
    }
    return false;
}

bool rh_check_find_unawaited(const struct rh_check_region *region, uintptr_t address, size_t size, bool host_writes,
                             struct rh_check_party *party)
{
    const struct rh_check_cells *cells = &region->cells;
    bool is_found = false;
    for (uintptr_t at = address, part; cells->lines && !is_found && at < address + size; at += part) {
        struct rh_check_line *line = &cells->lines[(at - cells->base) / RH_CHECK_LINE];
        unsigned offset = (at - cells->base) % RH_CHECK_LINE;
        part = RH_MIN(RH_CHECK_LINE - offset, address + size - at);
        is_found = has_unawaited(line, true, below((int)part) << offset, party) ||
                   (host_writes && has_unawaited(line, false, below((int)part) << offset, party));
    }
    return is_found || (host_writes && rh_check_find_unawaited_reader(cells, address, size, party));
}
