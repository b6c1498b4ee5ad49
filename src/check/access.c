/* Checks a kernel's accesses. Each site remembers the region that it last touched, and a run of lanes that lies inside
 * it is judged by its two ends. Anything else is judged lane by lane. */
#include <sys/mman.h>
#include <unistd.h>

#include "check/planes.h"
#include "check/watch.h"
#include "devlib/grid.h"

enum { FILL_BYTES = 256 };

const char *rh_check_explain_misaligned(const struct rh_check_site *site)
{
    static const char *const problems[] = {"at an odd address", "at an address that is not a multiple of 4",
                                           "at an address that is not a multiple of 8",
                                           "at an address that is not a multiple of 16"};
    return problems[__builtin_ctz(site->alignment) - 1];
}

/* Memory that the engine and the compiler gave the kernel. A pointer into a local variable has lost its bounds. */
static bool is_engines(const struct rh_check_block *state, uintptr_t address, size_t size)
{
    const struct rh_cpu_block *block = state->block;
    const struct rh_check_kernel *kernel = state->run->command.kernel;
    const struct rh_grid_state *grid = block->grid_state;
    return rh_check_lies_in(address, size, block->state, block->state_size) ||
           rh_check_lies_in(address, size, block->stack, block->stack_size) ||
           rh_check_lies_in(address, size, (uintptr_t)block->arguments, state->run->work->launch.argument_size) ||
           rh_check_lies_in(address, size, kernel->code, kernel->code_size) ||
           (grid && rh_check_lies_in(address, size, (uintptr_t)grid, sizeof *grid)) ||
           (grid && grid->multi_grid &&
            rh_check_lies_in(address, size, (uintptr_t)grid->multi_grid, sizeof *grid->multi_grid));
}

/* The variable that holds the address or is nearest to it, if it is anywhere near the block's shared memory. */
static struct rh_check_region *shared_near(const struct rh_check_block *state, uintptr_t address)
{
    struct rh_check_region *nearest = NULL;
    uintptr_t least = (uintptr_t)(state->shared - state->mapping);
    for (uint32_t i = 0; i < state->run->command.kernel->table->variable_count; i++) {
        struct rh_check_region *region = &state->variables[i];
        uintptr_t end = region->start + region->size;
        uintptr_t distance = address < region->start ? region->start - address : address < end ? 0 : address - end + 1;
        if (distance < least) {
            least = distance;
            nearest = region;
        }
    }
    return nearest;
}

static struct rh_check_region *region_near(const struct rh_check_block *state, uintptr_t address)
{
    struct rh_check_region *region = shared_near(state, address);
    if (region && rh_check_region_holds(region, address, 1))
        return region;
    struct rh_check_region *allocation = rh_check_region_find(address);
    return allocation ? allocation : region;
}

static bool can_race(const struct rh_check_run *run, const struct rh_check_site *site,
                     const struct rh_check_region *region)
{
    if (!region->cells.lines || region->is_shared)
        return region->cells.lines && !site->cannot_race;
    return run->command.end && (site->action != RH_ACTION_READ || rh_check_reads_can_race(run, region));
}

/* Aims the probe at what the site may access around this address. */
static void aim(struct rh_check_block *state, struct rh_check_probe *probe, uintptr_t address, uintptr_t origin)
{
    const struct rh_check_site *site = probe->site;
    struct rh_check_region *region = site->base == RH_BASE_SHARED     ? &state->variables[site->variable]
                                     : site->base == RH_BASE_VARIABLE ? rh_check_region_find(origin)
                                                                      : region_near(state, address);
    *probe = (struct rh_check_probe){.start = region ? region->start : 0,
                                     .size = region ? region->size : 0,
                                     .region = region,
                                     .can_race = region && can_race(state->run, site, region),
                                     .claimed = probe->claimed,
                                     .window = probe->window,
                                     .site = site};
    const struct rh_check_symbol *symbol = region ? rh_check_symbol_at(region, origin) : NULL;
    if (symbol && site->base == RH_BASE_ARGUMENT && origin == symbol->start && address < origin)
        symbol = NULL; /* the argument may be the end of the variable before */
    if (region && (symbol || site->base == RH_BASE_VARIABLE)) {
        probe->start = symbol ? symbol->start : origin;
        probe->size = symbol ? symbol->size : site->extent;
    }
    if (probe->can_race)
        rh_check_view_probe(state, probe);
    rh_check_close_window(probe->window);
    if (region && region->is_live)
        rh_check_advance(region);
}

static bool is_mapped(uintptr_t address)
{
    return !msync((void *)(address & -(uintptr_t)getpagesize()), 1, MS_ASYNC);
}

/* Mappings that touch make one allocation. */
static bool runs_into_next(const struct rh_check_region *region, uintptr_t address, size_t size)
{
    const struct rh_check_region *next =
        region->area || region->is_shared ? NULL : rh_check_region_find(address + size - 1);
    return next && next->start == region->start + region->size;
}

void rh_check_explain_stray(struct rh_check_fault *fault, const struct rh_check_region *region, uintptr_t start)
{
    bool is_freed = region && !region->is_live && region->sort;
    fault->kind = is_freed ? RH_CHECK_USE_AFTER_FREE : RH_CHECK_OUT_OF_BOUNDS;
    if (is_freed)
        fault->problem = "of freed memory";
    else if (region)
        fault->problem = fault->address < start ? "before the start" : "past the end";
    else if (is_mapped(fault->address) && !rh_check_is_closed(fault->address))
        fault->problem = "of plain host memory";
    else
        fault->problem = "of unallocated memory";
}

static void record_stray(const struct rh_check_block *state, const struct rh_check_probe *probe, uint32_t thread,
                         uintptr_t address, size_t size, uintptr_t origin)
{
    const struct rh_check_region *region = probe->region;
    struct rh_check_fault fault = {.size = size, .address = address};
    const struct rh_check_region *meant = probe->site->base == RH_BASE_ARGUMENT ? rh_check_region_find(origin) : NULL;
    /* Far out of bounds, an address may fall in the slot of an allocation that has nothing to do with it. */
    if (meant && (!region || meant->is_live || !rh_check_region_holds(region, address, size)))
        region = meant;
    rh_check_explain_stray(&fault, region, !region || region == probe->region ? probe->start : region->start);
    if (region)
        fault.memory = rh_check_describe(region, origin, address);
    if (region && probe->site->base == RH_BASE_VARIABLE) {
        fault.memory.size = probe->site->extent;
        fault.memory.offset = (int64_t)(address - origin);
    }
    rh_check_record_at(state, probe->site, thread, fault);
}

INLINE bool is_inside(const struct rh_check_probe *probe, uintptr_t address, size_t size)
{
    return rh_check_lies_in(address, size, probe->start, probe->size) &&
           atomic_load_explicit(&probe->region->is_live, memory_order_relaxed);
}

/* Reports what is wrong with the address. Returns whether it lies inside the probe's region. */
static bool check_address(struct rh_check_block *state, struct rh_check_probe *probe, uint32_t thread,
                          uintptr_t address, size_t size, uintptr_t origin)
{
    bool inside = is_inside(probe, address, size);
    bool is_free = probe->site->base <= RH_BASE_ARGUMENT;
    if (!inside && !(is_free && is_engines(state, address, size))) {
        aim(state, probe, address, origin);
        if (!(inside = is_inside(probe, address, size)) &&
            !(is_free && probe->region && runs_into_next(probe->region, address, size))) {
            record_stray(state, probe, thread, address, size, origin);
            return false;
        }
        if (inside && probe->region->device)
            rh_check_peer(state, probe->site, thread, probe->region, address);
    }
    if (address & (probe->site->alignment - 1)) {
        struct rh_check_fault fault = {
            .kind = RH_CHECK_MISALIGNED, .problem = rh_check_explain_misaligned(probe->site), .size = size};
        if (inside)
            fault.memory = rh_check_describe(probe->region, address, address);
        rh_check_record_at(state, probe->site, thread, fault);
    }
    return inside;
}

/* Returns how far from the region's start the site has no need of its marks. Stores leave `written` alone, or the
 * workers that fill an array would fight over it. */
static size_t settled_bytes(struct rh_check_probe *probe)
{
    struct rh_check_region *region = probe->region;
    const struct rh_check_site *site = probe->site;
    size_t settled = site->action == RH_ACTION_READ && !site->need           ? region->size
                     : site->action == RH_ACTION_WRITE && !region->is_shared ? region->written
                                                                             : rh_check_advance(region);
    size_t length = settled == region->size ? probe->size : probe->start == region->start ? settled : 0;
    bool may_be_flag = site->manner != RH_MANNER_PLAIN && rh_check_kinds & RH_CHECKS_RACES;
    if (!probe->can_race && !may_be_flag && !region->is_heap) /* that may be freed while the kernel runs */
        *probe->window =
            (struct rh_check_window){(intptr_t)probe->start, (intptr_t)(probe->start + length - site->size)};
    return settled;
}

static inline bool is_marked(const uint8_t *marks, size_t size)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    return size == 4   ? !memcmp(marks, &ones, 4)
           : size == 8 ? !memcmp(marks, &ones, 8)
                       : rh_check_all_marked(marks, size);
}

/* All of it is inside the region, from `low` for `span` bytes. */
static void check_marks(struct rh_check_block *state, struct rh_check_probe *probe, const struct rh_check_sweep *sweep,
                        uintptr_t low, size_t span)
{
    const struct rh_check_site *site = probe->site;
    struct rh_check_region *region = probe->region;
    size_t offset = low - region->start;
    if (offset + span <= settled_bytes(probe))
        return;
    bool is_dense = rh_check_is_dense(sweep);
    if (is_dense && site->action == RH_ACTION_WRITE) {
        memset(region->marks + offset, 1, span);
    } else if (!is_dense || !rh_check_all_marked(region->marks + offset, span)) {
        EACH_LANE (i, sweep->lanes) {
            uintptr_t address = sweep->address + i * sweep->stride;
            if (!is_marked(region->marks + (address - region->start), sweep->size))
                rh_check_marks(state, site, region, sweep->thread + i, address);
        }
    }
}

INLINE void check_written(struct rh_check_block *state, struct rh_check_probe *probe,
                          const struct rh_check_sweep *sweep, uintptr_t low, size_t span)
{
    const struct rh_check_region *region = probe->region;
    if (!probe->can_race || low - region->start + span > atomic_load_explicit(&region->written, memory_order_relaxed))
        check_marks(state, probe, (struct rh_check_sweep[]){*sweep}, low, span);
}

/* `addresses` is NULL if the sweep gives them. */
INLINE void trace(const struct rh_check_block *state, const struct rh_check_probe *probe,
                  const struct rh_check_sweep *sweep, const uintptr_t *addresses)
{
    if (probe->region->is_watched && probe->can_race)
        rh_check_trace_lanes(state, probe, (struct rh_check_sweep[]){*sweep}, addresses);
}

INLINE void check_races(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep, uintptr_t low,
                        size_t span)
{
    if (plane_serves(probe, sweep->address | sweep->stride | sweep->size))
        stamp_sweep(probe, sweep, low, span);
    else if (probe->can_race)
        rh_check_race(probe, (struct rh_check_sweep[]){*sweep});
}

/* Judges all of a bundle at once, if nothing is wrong with it. The lock of a write is kept until the last member has
 * stored its value, and so serves one sweep. */
static bool claim_bundle(const struct rh_check_probe *probe, struct rh_check_sweep sweep, uintptr_t low, size_t span,
                         bool is_whole_warp)
{
    const struct rh_check_site *site = probe->site;
    low -= site->bundle_offset;
    span += site->bundle_size - sweep.size;
    sweep.address -= site->bundle_offset;
    sweep.size = site->bundle_size;
    sweep.values = NULL;
    if (!is_inside(probe, low, span) || (probe->writes && !is_whole_warp && !probe->region->is_shared))
        return false;
    if (!plane_serves(probe, sweep.address | sweep.stride | sweep.size))
        return rh_check_claim(probe, &sweep);
    stamp_sweep(probe, &sweep, low, span);
    return true;
}

/* `lanes` are the sweep's, as bits of its warp. */
__attribute__((noinline)) static void check_member(struct rh_check_block *state, struct rh_check_probe *probe,
                                                   const struct rh_check_sweep *sweep, uintptr_t low, size_t span,
                                                   uint64_t lanes, bool is_whole_warp)
{
    struct rh_check_probe *leader = &state->probes[probe->site->leader];
    if (probe == leader && claim_bundle(probe, *sweep, low, span, is_whole_warp))
        leader->claimed |= lanes;
    if (lanes & ~leader->claimed)
        check_races(probe, sweep, low, span);
    else if (sweep->values)
        rh_check_store(sweep);
}

static const char *values_from(const char *values, size_t size, unsigned lane)
{
    return values ? values + lane * rh_check_value_size(size) : NULL;
}

/* `addresses` is NULL if the sweep gives them. */
__attribute__((noinline)) static void check_each(struct rh_check_block *state, struct rh_check_probe *probe,
                                                 const struct rh_check_sweep *sweep, const uintptr_t *addresses,
                                                 uintptr_t origin)
{
    EACH_LANE (i, sweep->lanes) {
        struct rh_check_sweep own = {.address = addresses ? addresses[i] : sweep->address + i * sweep->stride,
                                     .lanes = 1,
                                     .thread = sweep->thread + i,
                                     .size = sweep->size,
                                     .values = values_from(sweep->values, sweep->size, i)};
        if (check_address(state, probe, own.thread, own.address, own.size, origin)) {
            check_written(state, probe, &own, own.address, own.size);
            trace(state, probe, &own, NULL);
            check_races(probe, &own, own.address, own.size);
        }
    }
}

INLINE void note_flag(struct rh_check_block *state, const struct rh_check_probe *probe,
                      const struct rh_check_sweep *sweep, const uintptr_t *addresses)
{
    if (probe->site->manner != RH_MANNER_PLAIN && rh_check_kinds & RH_CHECKS_RACES)
        rh_check_note_flag(state, probe, (struct rh_check_sweep[]){*sweep}, addresses);
}

/* `lanes` are the sweep's as bits of its warp, if it may be judged as part of a bundle; and else 0. */
INLINE void check_sweep(struct rh_check_block *state, struct rh_check_probe *probe, const struct rh_check_sweep *sweep,
                        uintptr_t origin, uint64_t lanes, bool is_whole_warp)
{
    int64_t reach = sweep->stride * (rh_check_lane_count(sweep->lanes) - 1);
    uintptr_t low = sweep->address + RH_MIN(reach, 0);
    size_t span = (reach < 0 ? -reach : reach) + sweep->size;
    if (!is_inside(probe, low, span) || (sweep->address | sweep->stride) & (probe->site->alignment - 1)) {
        check_each(state, probe, (struct rh_check_sweep[]){*sweep}, NULL, origin);
    } else {
        check_written(state, probe, sweep, low, span);
        trace(state, probe, sweep, NULL);
        if (probe->site->bundle_size && lanes && probe->can_race)
            check_member(state, probe, (struct rh_check_sweep[]){*sweep}, low, span, lanes, is_whole_warp);
        else
            check_races(probe, sweep, low, span);
    }
    note_flag(state, probe, sweep, NULL);
}

/* Whether the active lanes all lie inside the probe's bounds, and are aligned. */
static bool all_are_inside(const struct rh_check_probe *probe, const uintptr_t *addresses, uint64_t lanes)
{
    uintptr_t furthest = 0, bits = 0;
    EACH_LANE (i, lanes) {
        furthest = RH_MAX(furthest, addresses[i] - probe->start);
        bits |= addresses[i];
    }
    return rh_check_lies_in(furthest, probe->site->size, 0, probe->size) && !(bits & (probe->site->alignment - 1));
}

__attribute__((noinline)) static void check_scattered(struct rh_check_block *state, struct rh_check_probe *probe,
                                                      const struct rh_check_sweep *sweep, const uintptr_t *addresses,
                                                      uintptr_t origin)
{
    struct rh_check_region *region = probe->region;
    if (all_are_inside(probe, addresses, sweep->lanes) && region->is_live) {
        size_t settled = settled_bytes(probe);
        EACH_LANE (i, settled < region->size ? sweep->lanes : 0) {
            size_t offset = addresses[i] - region->start;
            if (offset + sweep->size > settled && !is_marked(region->marks + offset, sweep->size))
                rh_check_marks(state, probe->site, region, sweep->thread + i, addresses[i]);
        }
        trace(state, probe, sweep, addresses);
        if (plane_serves(probe, 0))
            stamp_lanes(probe, sweep, addresses);
        else if (probe->can_race)
            rh_check_race_lanes(probe, sweep, addresses);
    } else {
        check_each(state, probe, sweep, addresses, origin);
    }
    note_flag(state, probe, sweep, addresses);
}

__attribute__((noinline)) static void check_warp(struct rh_check_block *state, struct rh_check_probe *probe,
                                                 uint32_t thread, uint64_t lanes, const uintptr_t *starts,
                                                 int64_t pattern, uintptr_t origin, const char *values)
{
    size_t size = probe->site->size;
    unsigned group = pattern & 0xff;
    int64_t stride = pattern >> 8;
    probe->claimed = 0;
    if (pattern == 1)
        check_scattered(state, probe, &(struct rh_check_sweep){0, 0, lanes, thread, size, values}, starts, origin);
    for (uint64_t left = pattern == 1 ? 0 : lanes; left;) {
        unsigned first = __builtin_ctzll(left), within = first & (group - 1);
        uint64_t own = left >> first & UINT64_MAX >> (64 - group + within);
        left ^= own << first;
        check_sweep(state, probe,
                    &(struct rh_check_sweep){starts[first >> __builtin_ctz(group)] + within * stride, stride, own,
                                             thread + first, size, values_from(values, size, first)},
                    origin, own << first, own << first == lanes);
    }
    if (probe->site->ends_bundle)
        rh_check_unlock(&state->views[false].hold);
    if (probe->can_race && probe->pattern != pattern && !probe->site->bundle_size)
        rh_check_quicken(probe, pattern);
}

void rh_check_access(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t lanes,
                     const uintptr_t *starts, int64_t pattern, uintptr_t origin, const char *values)
{
    struct rh_check_probe *probe = &block->checker->probes[site];
    if (probe->pattern != pattern || !probe->quick(probe, thread, lanes, starts, values))
        check_warp(block->checker, probe, thread, lanes, starts, pattern, origin, values);
}

void rh_check_lane_access(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                          uintptr_t origin, uint64_t value)
{
    struct rh_check_block *state = block->checker;
    struct rh_check_probe *probe = &state->probes[site];
    const char *values = probe->site->has_value ? (const char *)&value : NULL;
    check_sweep(state, probe, &(struct rh_check_sweep){address, 0, 1, thread, probe->site->size, values}, origin, 0,
                false);
}

static void check_fill(const struct rh_check_probe *probe, struct rh_check_sweep sweep, int byte)
{
    char bytes[FILL_BYTES];
    sweep.values = memset(bytes, byte, RH_MIN(sweep.size, sizeof bytes));
    for (size_t left = sweep.size; left; left -= sweep.size, sweep.address += sweep.size) {
        sweep.size = RH_MIN(left, sizeof bytes);
        rh_check_race(probe, &sweep);
    }
}

/* A copy hands on what is unwritten, and is no use of it. Its source was checked at the site before. */
void rh_check_range(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                    uintptr_t origin, uint64_t size, uintptr_t source)
{
    struct rh_check_block *state = block->checker;
    struct rh_check_probe *probe = &state->probes[site];
    if (!size || !check_address(state, probe, thread, address, size, origin))
        return;
    struct rh_check_region *region = probe->region;
    bool writes = probe->site->action == RH_ACTION_WRITE, fills = probe->site->has_value && source <= UINT8_MAX;
    const struct rh_check_probe *from =
        probe->site->has_value && !fills && is_inside(probe - 1, source, size) ? probe - 1 : NULL;
    if (from)
        rh_check_copy_marks(region, address - region->start, from->region, source - from->region->start, size);
    else if (writes)
        rh_check_mark(region, address - region->start, size);
    if (!probe->can_race)
        return;
    bool is_apart = from && (source >= address + size || address >= source + size);
    struct rh_check_sweep sweep = {address, 0, 1, thread, size, is_apart ? (const char *)source : NULL};
    trace(state, probe, &sweep, NULL);
    if (fills)
        check_fill(probe, sweep, (int)source);
    else
        check_races(probe, &sweep, address, size);
}
