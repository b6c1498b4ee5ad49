/* Finds a kernel's uses of bytes that nothing has written. A read of them is only noted, unless its value is sure to be
 * used. The kernel's code follows the value from there (abi/shadows.h), and says if it comes to matter. */
#include <stdlib.h>

#include "check/run.h"

/* In a block. Any further reads are taken for the last of these. */
enum { MOST_READINGS = 1 << 20 };

_Static_assert(offsetof(struct rh_check_block, shadows.slots) == 0, "the code looks there");

void rh_check_shadows_clear(struct rh_check_shadows *shadows)
{
    if (shadows->has_shared_sources)
        memset(shadows->shared_sources, 0, shadows->shared_words * sizeof *shadows->shared_sources);
    if (shadows->has_frames)
        memset(shadows->stacks, 0, sizeof shadows->stacks);
    if (shadows->slots.in_use)
        memset(&shadows->slots, 0, sizeof shadows->slots);
    shadows->has_shared_sources = shadows->has_frames = false;
    shadows->reading_count = 0;
}

void rh_check_shadows_finish(struct rh_check_shadows *shadows)
{
    free(shadows->readings);
    free(shadows->shared_sources);
}

const char *rh_check_explain_unwritten(size_t unwritten, size_t size)
{
    return unwritten == size ? "that nothing has written" : "of which some have not been written";
}

bool rh_check_all_marked(const uint8_t *marks, size_t size)
{
    uint32_t word;
    if (size != sizeof word)
        return !memchr(marks, 0, size);
    memcpy(&word, marks, sizeof word);
    return word == 0x01010101;
}

static uint32_t site_count(const struct rh_check_block *state)
{
    return state->run->command.kernel->table->site_count;
}

static uint32_t *shared_source_at(const struct rh_check_block *state, uintptr_t address)
{
    size_t word = (address - state->whole.start) / sizeof(uint32_t);
    return word < state->shadows.shared_words ? &state->shadows.shared_sources[word] : NULL;
}

/* The source of an unwritten value that was stored where it reads, or 0. */
static uint32_t stored_source(const struct rh_check_block *state, const struct rh_check_reading *reading)
{
    for (size_t i = 0; state->shadows.has_shared_sources && reading->region->is_shared && i < reading->size; i++) {
        const uint32_t *stored = shared_source_at(state, reading->address + i);
        if (stored && *stored && !reading->region->marks[reading->address + i - reading->region->start])
            return *stored;
    }
    return 0;
}

/* Returns 0 only if memory ran out. */
static uint32_t source_of_reading(struct rh_check_block *state, struct rh_check_reading reading)
{
    struct rh_check_shadows *shadows = &state->shadows;
    uint32_t stored = stored_source(state, &reading);
    if (stored)
        return stored;
    if (shadows->reading_count == shadows->reading_room && shadows->reading_room < MOST_READINGS) {
        uint32_t room = RH_MAX(2 * shadows->reading_room, RH_MOST_THREADS);
        struct rh_check_reading *readings = realloc(shadows->readings, room * sizeof *readings);
        shadows->readings = readings ? readings : shadows->readings;
        shadows->reading_room = readings ? room : shadows->reading_room;
    }
    if (!shadows->reading_room)
        return 0;
    shadows->reading_count += shadows->reading_count < shadows->reading_room;
    shadows->readings[shadows->reading_count - 1] = reading;
    return (site_count(state) + shadows->reading_count) << RH_SOURCE_SHIFT;
}

static struct rh_check_fault fault_of_reading(const struct rh_check_block *state,
                                              const struct rh_check_reading *reading)
{
    return (struct rh_check_fault){
        .kind = RH_CHECK_UNINITIALIZED,
        .problem = rh_check_explain_unwritten(reading->is_partial ? 0 : reading->size, reading->size),
        .size = reading->size,
        .party = rh_check_party_at(state, &state->run->command.kernel->sites[reading->site], reading->thread),
        .memory = rh_check_describe(reading->region, reading->address, reading->address)};
}

static void record_local(const struct rh_check_block *state, const struct rh_check_site *variable,
                         struct rh_check_party use)
{
    bool has_ended = variable->need == RH_ROLE_END;
    struct rh_check_fault fault = {.kind = has_ended ? RH_CHECK_USE_AFTER_FREE : RH_CHECK_UNINITIALIZED,
                                   .problem = has_ended ? "that depends on a variable whose life has ended"
                                                        : "that depends on a variable which nothing has written",
                                   .party = use,
                                   .memory = rh_check_describe_local(state, variable, RH_CHECK_NO_OFFSET)};
    fault.memory.made = rh_check_party_at(state, variable, 0).place;
    rh_check_record(&fault);
}

static struct rh_check_reading *reading_of(const struct rh_check_block *state, uint32_t source)
{
    uint32_t number = (source >> RH_SOURCE_SHIFT) - 1 - site_count(state);
    return number < state->shadows.reading_count ? &state->shadows.readings[number] : NULL;
}

/* A read is reported for the first of its uses. */
static void record_use(struct rh_check_block *state, struct rh_check_party use, uint32_t source)
{
    uint32_t number = (source >> RH_SOURCE_SHIFT) - 1;
    struct rh_check_reading *reading = reading_of(state, source);
    if (number < site_count(state)) {
        record_local(state, &state->run->command.kernel->sites[number], use);
    } else if (reading) {
        struct rh_check_fault fault = fault_of_reading(state, reading);
        fault.other = use;
        if (!reading->is_reported)
            rh_check_record(&fault);
        reading->is_reported = true;
    }
}

static void judge_reading(struct rh_check_block *state, const struct rh_check_site *site,
                          const struct rh_check_region *region, uint32_t thread, uintptr_t address, size_t unwritten)
{
    struct rh_check_reading reading = {.region = region,
                                       .address = address,
                                       .site = site - state->run->command.kernel->sites,
                                       .size = site->size,
                                       .thread = thread,
                                       .is_partial = unwritten < site->size};
    if (site->need == RH_NEEDS_TELLING) {
        uint32_t source = source_of_reading(state, reading), bytes = (1u << site->size) - 1;
        for (size_t i = 0; reading.is_partial && i < site->size; i++)
            bytes ^= !rh_check_count_unwritten(region, address - region->start + i, 1) << i;
        rh_check_tell(&state->shadows, thread, source, bytes);
    } else if (!reading.is_partial || site->need == RH_NEEDS_ALL) {
        struct rh_check_fault fault = fault_of_reading(state, &reading);
        uint32_t stored = stored_source(state, &reading);
        if (stored)
            record_use(state, fault.party, stored);
        else
            rh_check_record(&fault);
    }
}

void rh_check_marks(const struct rh_check_block *state, const struct rh_check_site *site,
                    struct rh_check_region *region, uint32_t thread, uintptr_t address)
{
    size_t offset = address - region->start;
    if (rh_check_all_marked(region->marks + offset, site->size))
        return;
    size_t unwritten = site->need ? rh_check_count_unwritten(region, offset, site->size) : 0;
    if (unwritten)
        judge_reading(state->block->checker, site, region, thread, address, unwritten);
    if (site->action != RH_ACTION_READ)
        memset(region->marks + offset, 1, site->size);
}

static struct rh_check_region *region_holding(const struct rh_check_block *state, uintptr_t address, size_t size)
{
    for (uint32_t i = 0; i < state->run->command.kernel->table->variable_count; i++)
        if (rh_check_region_holds(&state->variables[i], address, size))
            return &state->variables[i];
    struct rh_check_region *region = rh_check_region_find(address);
    return region && region->is_live && rh_check_region_holds(region, address, size) ? region : NULL;
}

/* Only this block's sites have counted on what is written of its shared memory. */
static void reopen_shared(struct rh_check_block *state, struct rh_check_region *region, size_t offset)
{
    struct rh_check_shadows *shadows = &state->shadows;
    size_t words = rh_divide_up(state->whole.size, sizeof(uint32_t)), written = region->written;
    if (shadows->shared_words < words) {
        free(shadows->shared_sources);
        shadows->shared_sources = calloc(words, sizeof *shadows->shared_sources);
        shadows->shared_words = shadows->shared_sources ? words : 0;
    }
    shadows->has_shared_sources = shadows->shared_words;
    if (offset >= written)
        return;
    memset(region->marks + offset, 1, written - offset);
    region->written = offset;
    for (uint32_t i = 0; i < site_count(state); i++)
        if (state->probes[i].region == region)
            rh_check_close_window(state->probes[i].window);
}

/* Takes back the marks of the bytes that were stored wholly unwritten. Other blocks count on the written start of an
 * allocation, so that stays. */
static void unmark(struct rh_check_block *state, struct rh_check_region *region, uintptr_t address, const uint8_t *bits,
                   size_t size, uint32_t source)
{
    const uint8_t *first = region && region->marks ? memchr(bits, UINT8_MAX, size) : NULL;
    if (!first)
        return;
    size_t offset = address - region->start;
    if (region->is_shared)
        reopen_shared(state, region, offset + (first - bits));
    for (size_t i = first - bits; i < size; i++) {
        if (bits[i] != UINT8_MAX || offset + i < region->written)
            continue;
        region->marks[offset + i] = 0;
        uint32_t *stored = region->is_shared ? shared_source_at(state, address + i) : NULL;
        if (stored)
            *stored = source;
    }
}

static void store_in_shade(struct rh_check_shade shade, const uint8_t *bits, size_t size, uint32_t source)
{
    if (shade.bits) {
        memmove(shade.bits, bits, size);
        *shade.source = source ? source : *shade.source;
    }
}

static struct rh_check_party user_at(const struct rh_check_block *state, const struct rh_check_site *site,
                                     uint32_t thread)
{
    static const char *const actions[] = {
        [RH_ROLE_BRANCH] = "branch", [RH_ROLE_ADDRESS] = "access", [RH_ROLE_ATOMIC] = "atomic update",
        [RH_ROLE_CALL] = "call",     [RH_ROLE_RESULT] = "write",   [RH_ROLE_VALUE] = "write",
        [RH_ROLE_COPY] = "write"};
    struct rh_check_party user = rh_check_party_at(state, site, thread);
    user.action = actions[site->need];
    return user;
}

void rh_check_use(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint32_t source, uint64_t bits,
                  uintptr_t address)
{
    struct rh_check_block *state = block->checker;
    const struct rh_check_site *use = &state->run->command.kernel->sites[site];
    if (use->need < RH_ROLE_RESULT) {
        record_use(state, user_at(state, use, thread), source);
        return;
    }
    uint8_t bytes[2 * sizeof bits];
    size_t size = RH_MIN(use->size, sizeof bytes), whole = 0;
    for (size_t i = 0; i < size; i++)
        whole += (bytes[i] = bits >> i % sizeof bits * 8) == UINT8_MAX;
    struct rh_check_shade shade;
    if (rh_check_find_shade(state, thread, address, size, &shade)) {
        store_in_shade(shade, bytes, size, source);
        return;
    }
    struct rh_check_region *region = region_holding(state, address, size);
    const struct rh_check_reading *reading = reading_of(state, source);
    bool matters =
        region && !region->is_shared && (use->need == RH_ROLE_RESULT || (use->need != RH_ROLE_PIECE && whole == size));
    if (matters && use->need == RH_ROLE_COPY && reading && !reading->region->is_shared) {
        struct rh_check_fault fault = fault_of_reading(state, reading);
        fault.problem = "that nothing has written, which is only copied";
        fault.is_note = true;
        rh_check_record(&fault);
        matters = false;
    }
    if (matters)
        record_use(state, user_at(state, use, thread), source);
    else if (use->manner != RH_MANNER_ATOMIC)
        unmark(state, region, address, bytes, size, source);
}

static uint32_t copy_from_marks(struct rh_check_block *state, struct rh_check_reading reading, uint8_t *bits)
{
    const struct rh_check_region *region = reading.region;
    size_t offset = region ? reading.address - region->start : 0;
    size_t unwritten = region ? rh_check_count_unwritten(region, offset, reading.size) : 0;
    reading.is_partial = unwritten < reading.size;
    uint32_t source = unwritten ? source_of_reading(state, reading) : 0;
    memset(bits, 0, reading.size);
    for (size_t i = 0; source && i < reading.size; i++)
        bits[i] = rh_check_count_unwritten(region, offset + i, 1) ? UINT8_MAX : 0;
    return source;
}

/* Between two places that are not local, the checks of the copy have seen to the marks. */
uint32_t rh_check_copy_shadow(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t to,
                              uintptr_t from, uint64_t size, uint32_t shadows, uint32_t source)
{
    struct rh_check_block *state = block->checker;
    uint32_t unused = 0;
    struct rh_check_shade target = {(uint8_t *)to, &unused}, origin = {(uint8_t *)from, &source};
    bool to_local = shadows & 1 || rh_check_find_shade(state, thread, to, size, &target);
    bool from_local = shadows & 2 || rh_check_find_shade(state, thread, from, size, &origin);
    if (!size || (to_local ? !target.bits : !from_local))
        return 0;
    if (!from_local) {
        struct rh_check_reading reading = {region_holding(state, from, size), from, site, size, thread, false, false};
        source = copy_from_marks(state, reading, target.bits);
        *target.source = source ? source : *target.source;
        return source;
    }
    bool is_clean = true;
    for (size_t i = 0; origin.bits && i < size; i++)
        is_clean &= !origin.bits[i];
    source = is_clean ? 0 : *origin.source;
    if (to_local && is_clean)
        memset(target.bits, 0, size);
    else if (to_local)
        store_in_shade(target, origin.bits, size, source);
    else if (!is_clean)
        unmark(state, region_holding(state, to, size), to, origin.bits, size, source);
    return source;
}
