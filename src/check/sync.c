/* Keeps a block's time as its threads synchronise, and finds those that do so wrongly.
 *
 * An access is *released* once a fence and then an atomic or volatile write have come after it, in its own warp or
 * across barriers. A warp has *acquired* once it has used an atomic or volatile read, or met one that has at a barrier.
 * What was released comes before what an acquirer does. That is so only if flags.c finds a way between them. */
#include "check/run.h"

static struct rh_check_warp *warp_of(struct rh_check_block *state, uint32_t thread)
{
    return &state->warps[thread >> __builtin_ctz(state->run->warp_size)];
}

static uint64_t existing_lanes(const struct rh_check_block *state, unsigned warp)
{
    unsigned size = state->run->warp_size;
    return UINT64_MAX >> (64 - RH_MIN(size, state->block->threads - warp * size));
}

static void step(struct rh_check_block *state, struct rh_check_warp *warp)
{
    warp->now++;
    state->latest_time = RH_MAX(state->latest_time, warp->now);
}

static bool is_cuda(const struct rh_check_block *state)
{
    return state->run->command.kernel->table->is_cuda;
}

/* CUDA's barriers count threads, wherever they are. */
static void record_divergence(struct rh_check_block *state, uint32_t site, uint32_t thread, uint32_t other_site,
                              uint32_t other_thread)
{
    if (is_cuda(state))
        return;
    const struct rh_check_site *sites = state->run->command.kernel->sites;
    rh_check_record(&(struct rh_check_fault){.kind = RH_CHECK_BARRIER_DIVERGENCE,
                                             .problem = site == other_site
                                                            ? "at a barrier that other threads passed without this one"
                                                            : "at a barrier while other threads wait at another",
                                             .party = rh_check_party_at(state, &sites[site], thread),
                                             .other = rh_check_party_at(state, &sites[other_site], other_thread)});
}

static uint32_t first_thread(const struct rh_check_block *state, const struct rh_check_warp *warp, uint64_t lanes)
{
    return (warp - state->warps) * state->run->warp_size + __builtin_ctzll(lanes);
}

/* A warp runs the sides of a branch in turn, so its lanes cannot wait at two barriers at once. Lanes that missed a
 * barrier and come to a later one show that they had not returned. */
static void arrive(struct rh_check_block *state, struct rh_check_warp *warp, uint32_t site, uint64_t lanes)
{
    if (lanes & warp->missed)
        record_divergence(state, site, first_thread(state, warp, lanes & warp->missed), warp->missed_barrier,
                          warp->missed_by);
    else if (warp->arrived && warp->barrier != site)
        record_divergence(state, site, first_thread(state, warp, lanes), warp->barrier,
                          first_thread(state, warp, warp->arrived));
    warp->missed &= ~lanes;
    warp->barrier = warp->arrived ? warp->barrier : site;
    warp->arrived |= lanes;
}

/* Tells of the warps that the code has let arrive by themselves. */
static void gather_arrivals(struct rh_check_block *state)
{
    for (const uint32_t *site = state->barriers; *site != UINT32_MAX; site++) {
        EACH_LANE (warp, (uint64_t)state->windows[*site].first)
            arrive(state, &state->warps[warp], *site, UINT64_MAX >> (64 - state->run->warp_size));
        state->windows[*site] = (struct rh_check_window){0};
    }
}

static void judge_barrier(struct rh_check_block *state)
{
    struct rh_check_warp *end = state->warps + state->run->warps, *leader = state->warps;
    while (!leader->arrived)
        leader++;
    uint32_t site = leader->barrier, thread = first_thread(state, leader, leader->arrived);
    bool was_split = false;
    if (is_cuda(state))
        rh_check_record_absences(state);
    state->has_missed = false;
    for (struct rh_check_warp *warp = state->warps; warp < end; warp++)
        was_split |= warp->missed != 0;
    for (struct rh_check_warp *warp = state->warps; warp < end; warp++) {
        if (warp->arrived && warp->barrier != site && !was_split)
            record_divergence(state, warp->barrier, first_thread(state, warp, warp->arrived), site, thread);
        uint64_t missed = existing_lanes(state, warp - state->warps) & ~warp->arrived;
        if (missed && !warp->missed) {
            warp->missed_barrier = warp->arrived ? warp->barrier : site;
            warp->missed_by = warp->arrived ? first_thread(state, warp, warp->arrived) : thread;
        }
        warp->missed = missed;
        warp->arrived = 0;
        state->has_missed |= missed != 0;
    }
}

/* Nothing is wrong if all the warps came whole to this site, and to the last. */
static void open_barrier(struct rh_check_block *state, uint32_t site)
{
    unsigned count = state->run->warps;
    if ((uint64_t)state->windows[site].first == (UINT64_C(1) << count) - 1 && !state->has_missed &&
        !state->absence_count) {
        state->windows[site].first = 0;
    } else {
        gather_arrivals(state);
        judge_barrier(state);
    }
    uint64_t time = state->barrier_time = ++state->latest_time;
    bool has_acquired = state->has_acquired;
    rh_check_view_barrier(state);
    for (struct rh_check_warp *warp = state->warps; warp < state->warps + count; warp++) {
        warp->now = time;
        warp->has_acquired = has_acquired;
    }
}

static void fence(struct rh_check_block *state, struct rh_check_warp *own, bool whole_device)
{
    step(state, own);
    state->has_fenced = true;
    for (struct rh_check_warp *warp = state->warps; warp < state->warps + state->run->warps; warp++) {
        uint64_t seen =
            warp == own ? own->now : RH_MAX(state->barrier_time, own->has_acquired ? warp->block_released : 0);
        warp->block_fenced = RH_MAX(warp->block_fenced, seen);
        warp->device_fenced = RH_MAX(warp->device_fenced, whole_device ? seen : 0);
    }
}

void rh_check_sync(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t lanes)
{
    struct rh_check_block *state = block->checker;
    struct rh_check_warp *warp = warp_of(state, thread);
    enum rh_check_action action = state->probes[site].site->action;
    intptr_t bit = (intptr_t)1 << (thread >> __builtin_ctz(state->run->warp_size));
    if (action == RH_ACTION_ARRIVE) {
        state->windows[site].last |= bit;
        arrive(state, warp, site, lanes);
    } else if (action == RH_ACTION_DEPART && (state->windows[site - 1].first & bit || warp->arrived & lanes)) {
        open_barrier(state, site - 1); /* the first to leave */
    } else if (action == RH_ACTION_WARP_SYNC) {
        step(state, warp);
    } else if (action == RH_ACTION_BLOCK_FENCE || action == RH_ACTION_DEVICE_FENCE) {
        fence(state, warp, action == RH_ACTION_DEVICE_FENCE);
    } else if (action == RH_ACTION_RETURN) {
        warp->returned |= lanes;
    }
}

void rh_check_lane_sync(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t lanes)
{
    unsigned lane = thread & (block->checker->run->warp_size - 1);
    if (lane == (unsigned)__builtin_ctzll(lanes))
        rh_check_sync(block, site, thread - lane, lanes);
}

static void release(struct rh_check_block *state, const struct rh_check_region *region)
{
    const struct rh_check_run *run = state->run;
    bool reaches_device = false;
    for (unsigned i = 0; i < run->warps; i++) {
        struct rh_check_warp *warp = &state->warps[i];
        warp->block_released = warp->block_fenced;
        if (!warp->device_fenced || !run->released || (region && region->is_shared))
            continue;
        atomic_store_explicit(&run->released[state->number * run->warps + i], RH_MIN(warp->device_fenced, UINT32_MAX),
                              memory_order_release);
        reaches_device = true;
    }
    if (reaches_device)
        rh_check_note_release(run, region && region->is_host_visible);
}

void rh_check_note_flag(struct rh_check_block *state, const struct rh_check_probe *probe,
                        const struct rh_check_sweep *sweep, const uintptr_t *addresses)
{
    struct rh_check_warp *warp = warp_of(state, sweep->thread);
    rh_check_link_flags(state, warp, probe, sweep, addresses);
    if (probe->site->acquires)
        state->has_acquired = warp->has_acquired = true;
    if (probe->site->action != RH_ACTION_READ && state->has_fenced)
        release(state, probe->region);
}

void rh_check_note_absence(struct rh_check_block *state, uint32_t site, uint32_t thread, uint64_t lanes)
{
    struct rh_check_warp *warp = warp_of(state, thread);
    if (!(lanes &= existing_lanes(state, warp - state->warps) & ~warp->returned))
        return;
    struct rh_check_absence *absence = state->absences, *end = absence + state->absence_count;
    while (absence < end && (absence->site != site || warp_of(state, absence->thread) != warp))
        absence++;
    if (absence == state->absences + RH_CHECK_ABSENCES)
        return;
    if (absence == end) {
        *absence = (struct rh_check_absence){.site = site, .thread = thread};
        state->absence_count++;
    }
    absence->lanes |= lanes;
    absence->count++;
}

/* In CUDA a mask may name lanes that are on their way to the kernel's end, but not to a barrier. */
static uint64_t expected_lanes(struct rh_check_block *state, uint32_t thread)
{
    return is_cuda(state) ? warp_of(state, thread)->arrived : ~warp_of(state, thread)->returned;
}

void rh_check_record_absences(struct rh_check_block *state)
{
    for (const struct rh_check_absence *absence = state->absences; absence < state->absences + state->absence_count;
         absence++) {
        struct rh_check_fault fault = {
            .kind = RH_CHECK_BARRIER_DIVERGENCE,
            .problem = "whose mask names lanes that do not take part",
            .lanes = absence->lanes & expected_lanes(state, absence->thread),
            .party = rh_check_party_at(state, state->probes[absence->site].site, absence->thread)};
        for (uint64_t i = 0; fault.lanes && i < absence->count; i++)
            rh_check_record(&fault);
    }
    state->absence_count = 0;
}
