/* A launch wants the variant for its block and its pointers, and later one in which the arguments that have held still
 * are constants. It runs the best that is ready, and waits only if none is. Then it waits for the first tier, which
 * suits every launch. What it wanted is compiled meanwhile, if the time that it takes makes that worth while. */
#include "core/module/variant.h"

#include "abi/ptx.h"
#include "core/jit/key.h"
#include "core/module/variant_set.h"
#include "util/clock.h"

/* For one kernel on one device, so it is compiled at most 8 + 4 + 3 times. */
enum { MAX_SHAPED = 6, MAX_PLAIN = 8, MAX_CONSTANT = 4 };

/* How many launches may pass, with better code at hand, before one waits for a busy device to load it. */
enum { MAX_PUT_OFF = 256 };

/* A launch of fewer threads is likely to be over before a compilation is. */
enum { MANY_THREADS = 1 << 14 };

/* The best variants for the latest launch. */
struct fit {
    struct rh_slot *ready;
    struct rh_slot *wanted; /* specialised here, and perhaps not ready */
};

static int strength(const struct rh_facts *facts)
{
    return (facts->block[0] ? 1 << 16 : 0) + (__builtin_popcount(facts->constant) << 8) + (int)facts->small_grid +
           __builtin_popcount(facts->long_axes) + (int)(facts->long_rows << 15) + __builtin_popcount(facts->aligned) +
           __builtin_popcount(facts->distinct) + __builtin_popcount(facts->huge) - (int)facts->quick;
}

static bool is_stronger(const struct rh_slot *slot, const struct rh_slot *other)
{
    return !other || 2 * strength(&slot->variant.facts) - slot->is_shipped >
                         2 * strength(&other->variant.facts) - other->is_shipped;
}

static bool is_specialised(const struct rh_slot *slot)
{
    return strength(&slot->variant.facts) > 0;
}

static struct fit best_fit(const struct rh_variants *set)
{
    struct fit fit = {NULL, NULL};
    for (struct rh_slot *slot = set->slots; slot; slot = slot->next) {
        bool may_run = slot->is_ready && is_stronger(slot, fit.ready);
        bool may_want = !slot->is_shipped && is_specialised(slot) && is_stronger(slot, fit.wanted);
        if ((!may_run && !may_want) || slot->variant.facts.flat || rh_slot_has_failed(slot) ||
            !rh_observer_confirms(&set->observer, &slot->variant.facts))
            continue;
        fit.ready = may_run ? slot : fit.ready;
        fit.wanted = may_want ? slot : fit.wanted;
    }
    return fit;
}

/* A variant that fails leaves the launch to the general kernel, unless the compiler itself has gone. */
static hipError_t if_compiler_lost(hipError_t err)
{
    return err == hipErrorSharedObjectInitFailed ? err : hipSuccess;
}

/* Waits for the variant, which it adds if need be. */
static hipError_t obtain(struct rh_variants *set, const struct rh_facts *facts, struct rh_slot **slot)
{
    *slot = rh_slot_with(set, facts);
    for (struct rh_offer *offer = set->offers; !*slot && offer < set->offers + set->shipped.count; offer++)
        if (!memcmp(&offer->facts, facts, sizeof *facts))
            return rh_slot_from_offer(set, offer, slot);
    if (!*slot && !(*slot = rh_slot_from_cache(set, facts)))
        *slot = rh_slot_add(set, facts);
    return *slot ? rh_slot_complete(*slot) : hipErrorOutOfMemory;
}

/* The rounding of a delicate kernel must depend on its launches alone, and not on what happens to be ready. */
static bool waits_for_constants(const struct rh_variants *set)
{
    return set->mode == RH_JIT_WAIT || set->is_delicate;
}

/* Gives `base` constants for the arguments in `mask`, and the facts about members: at once from the cache, or else, if
 * allowed, later. */
static void add_constants(struct rh_variants *set, struct rh_slot *base, uint32_t mask, bool may_compile)
{
    if (set->constant_count == MAX_CONSTANT)
        return;
    struct rh_facts facts = base->variant.facts;
    rh_observer_fix(&set->observer, mask, &facts);
    if (rh_slot_with(set, &facts))
        return;
    bool waits = waits_for_constants(set);
    bool may_load = rh_device_activity(set->device) <= (may_compile && !waits ? RH_ACTIVITY_NONE : RH_ACTIVITY_FINITE);
    struct rh_slot *slot = may_load ? rh_slot_from_cache(set, &facts) : NULL;
    if (!slot && (!may_compile || !(slot = rh_slot_add(set, &facts))))
        return;
    slot->lesser = base;
    base->job.must_earn = true; /* few more launches are likely to want it */
    slot->prospect.lesser = &base->prospect;
    if (may_load && waits)
        rh_slot_complete(slot);
    else if (set->mode != RH_JIT_TIERED && !slot->is_ready)
        rh_job_charge(&slot->job, slot->job.cost);
    set->constant_count++;
    set->observer.trusted |= facts.constant;
}

/* Returns false if the kernel has had its share of variants, or these facts would add nothing. */
static bool find_plain_facts(const struct rh_variants *set, struct rh_facts *facts)
{
    *facts = rh_observer_lasting(&set->observer);
    if (set->plain_count >= MAX_SHAPED)
        memset(facts->block, 0, sizeof facts->block);
    return set->plain_count < MAX_PLAIN && strength(facts) && !rh_slot_with(set, facts);
}

/* Where the first tier is the general kernel, it costs as much as a better variant. So it is compiled only once
 * launches have turned out to differ. */
static hipError_t get_first_tier(struct rh_variants *set, struct rh_slot **slot)
{
    struct rh_facts facts = rh_first_tier(&set->recipe.target);
    hipError_t err = hipSuccess;
    if (facts.quick || set->plain_count)
        err = obtain(set, &facts, slot);
    else
        *slot = rh_slot_from_cache(set, &facts);
    if (err)
        *slot = NULL;
    return if_compiler_lost(err);
}

/* Facts number the members of structs as one compiler lists them, and shipped code may be another release's. So where
 * there is a compiler, only its list counts. */
static bool learn_members(struct rh_variants *set, const struct rh_slot *slot, const struct rh_launch *launch)
{
    return (!slot->is_shipped || set->mode == RH_JIT_NONE) &&
           rh_observer_learn(&set->observer, &slot->variant.code, launch);
}

static bool is_usable(const struct rh_variants *set, const struct rh_offer *offer)
{
    uint32_t members =
        (offer->facts.aligned | offer->facts.distinct | offer->facts.huge) & set->observer.member_pointers;
    return !offer->was_taken && !offer->facts.flat && (!members || set->mode == RH_JIT_NONE);
}

/* Most arguments never change, so one compilation with constants can spare the one without. That is tried only once,
 * since a program that is run on inputs of many sizes needs the other. */
static bool presumes_constants(const struct rh_variants *set, const struct rh_slot *plain)
{
    return set->quick && !plain->is_ready && set->mode == RH_JIT_TIERED && set->observer.launches == 1 &&
           set->observer.threads >= MANY_THREADS && set->specialisable && rh_note_once(RH_ENTRY_PRESUMED, &set->recipe);
}

static hipError_t add_plain(struct rh_variants *set, const struct rh_launch *launch, struct rh_slot *ready)
{
    struct rh_facts facts;
    if (!find_plain_facts(set, &facts) || (set->general && rh_slot_has_failed(set->general)) ||
        (ready && rh_device_activity(set->device) == RH_ACTIVITY_WAITING))
        return hipSuccess;
    struct rh_slot *slot = rh_slot_from_cache(set, &facts);
    hipError_t err = slot || ready || set->mode != RH_JIT_TIERED ? hipSuccess : get_first_tier(set, &ready);
    if (!slot && ready && learn_members(set, ready, launch)) {
        if (!find_plain_facts(set, &facts))
            return hipSuccess;
        slot = rh_slot_from_cache(set, &facts);
    }
    if (err || (!slot && !(slot = rh_slot_add(set, &facts))))
        return err;
    set->plain_count++;
    if (!ready && (err = rh_slot_complete(slot)))
        return if_compiler_lost(err);
    if (slot->is_ready)
        rh_observer_learn(&set->observer, &slot->variant.code, launch);
    /* If the cache has it with these very values, an earlier run found them steady. */
    if (!set->is_delicate)
        add_constants(set, slot, set->specialisable, presumes_constants(set, slot));
    return hipSuccess;
}

/* Loads the strongest shipped variant that fits the launch, unless `ready` is as strong. Says whether it did. */
static bool add_shipped(struct rh_variants *set, const struct rh_launch *launch, const struct rh_slot *ready)
{
    struct rh_offer *chosen = NULL;
    int least = ready ? strength(&ready->variant.facts) : -1;
    for (struct rh_offer *offer = set->offers; offer < set->offers + set->shipped.count; offer++)
        if (is_usable(set, offer) && rh_observer_confirms(&set->observer, &offer->facts) &&
            strength(&offer->facts) > least)
            least = strength(&(chosen = offer)->facts);
    struct rh_slot *slot;
    if (!chosen || rh_slot_from_offer(set, chosen, &slot))
        return false;
    learn_members(set, slot, launch);
    return true;
}

/* For a back end that takes no prospects: loads what has been compiled, unless that would hold the launch up. */
static void collect(struct rh_variants *set, struct rh_slot *slot)
{
    while (slot && (slot->is_ready || slot->job.state != RH_JOB_DONE || slot->job.status))
        slot = slot->lesser;
    if (!slot)
        return;
    /* Asking costs about a third of a launch, so while the answer stays the same it is asked less and less. */
    int put_off = set->put_off++;
    if (put_off > 8 && put_off % 32)
        return;
    if (rh_device_activity(set->device) > (put_off < MAX_PUT_OFF ? RH_ACTIVITY_NONE : RH_ACTIVITY_FINITE)) {
        set->put_off = RH_MIN(set->put_off, MAX_PUT_OFF + 1);
        return;
    }
    set->put_off = 0;
    rh_slot_complete(slot);
}

/* Such a back end does not time launches either. A kernel that keeps being launched is taken to be what its program
 * spends its time on. */
static void charge_untimed(const struct rh_variants *set, struct rh_slot *slot)
{
    if (slot->job.state == RH_JOB_DONE || set->observer.threads < MANY_THREADS)
        return;
    uint64_t now = rh_clock_now(), loss = slot->charged_at ? (now - slot->charged_at) / 8 : 0;
    slot->charged_at = now;
    rh_job_charge(&slot->job, slot->job.loss ? loss : RH_NOTICEABLE_LOSS);
}

static bool is_makeshift(const struct rh_variants *set, const struct rh_slot *slot)
{
    return !is_specialised(slot) || slot->variant.facts.long_rows < set->observer.latest.long_rows;
}

/* Whether a launch had better not start on makeshift code, since nothing could relieve it later. */
static bool is_stuck_with(const struct rh_variants *set, const struct rh_slot *ready, const struct rh_launch *launch,
                          bool is_kept)
{
    if (!set->device->backend->takes_prospects)
        return is_kept && rh_device_activity(set->device) != RH_ACTIVITY_WAITING;
    return ready->variant.facts.quick && launch->cooperative && set->observer.latest_threads >= MANY_THREADS;
}

/* Has the launch wait for its variant without constants, if it must. */
static hipError_t wait_for_plain(struct rh_variants *set, const struct rh_launch *launch, struct fit fit, bool is_kept)
{
    while (fit.wanted->lesser)
        fit.wanted = fit.wanted->lesser;
    if (fit.ready && set->mode == RH_JIT_TIERED && !set->is_delicate &&
        !(is_makeshift(set, fit.ready) && is_stuck_with(set, fit.ready, launch, is_kept)))
        return hipSuccess;
    hipError_t err = rh_slot_complete(fit.wanted);
    return if_compiler_lost(err);
}

/* A program that has asked how many blocks are resident at once may have them wait for one another. It was told of the
 * general kernel, and another can need more registers. */
static bool holds_as_many(const struct rh_variants *set, const struct rh_variant *variant,
                          const struct rh_launch *launch)
{
    const struct rh_device *device = set->device;
    if (!variant->code.may_wait || !set->general || !set->general->is_ready)
        return true;
    const struct rh_variant *general = &set->general->variant;
    if (variant->info.registers <= general->info.registers &&
        variant->code.static_shared <= general->code.static_shared)
        return true;
    int threads = (int)(launch->block[0] * launch->block[1] * launch->block[2]), own, promised;
    if (device->backend->occupancy(device->hardware, variant->program, threads, launch->dynamic_shared, &own))
        return false;
    uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    return blocks <= (uint64_t)own * (uint64_t)device->info.properties.multiProcessorCount ||
           (!device->backend->occupancy(device->hardware, general->program, threads, launch->dynamic_shared,
                                        &promised) &&
            (own >= promised || blocks > (uint64_t)promised * (uint64_t)device->info.properties.multiProcessorCount));
}

/* A kernel that can have no more variants still gets the general one, in place of quick code. */
static struct rh_slot *want_general(struct rh_variants *set, const struct rh_slot *ready)
{
    const struct rh_facts none = {0};
    if (!ready || !ready->variant.facts.quick)
        return NULL;
    if (!set->general && !rh_slot_from_cache(set, &none))
        rh_slot_add(set, &none);
    return set->general && !rh_slot_has_failed(set->general) ? set->general : NULL;
}

static hipError_t find_fit(struct rh_variants *set, const struct rh_launch *launch, bool is_kept, struct fit *fit)
{
    hipError_t err = hipSuccess;
    *fit = best_fit(set);
    if ((!fit->ready || fit->ready->is_shipped) && add_shipped(set, launch, fit->ready))
        *fit = best_fit(set);
    if (set->mode == RH_JIT_NONE)
        return hipSuccess;
    if (set->shipped.count && fit->ready)
        learn_members(set, fit->ready, launch);
    if (!fit->wanted || is_makeshift(set, fit->wanted)) {
        err = add_plain(set, launch, fit->ready);
        *fit = best_fit(set);
    }
    if (err || (!fit->wanted && !(fit->wanted = want_general(set, fit->ready))))
        return err;
    if (fit->wanted != fit->ready) {
        unsigned before = set->completions;
        if (!set->device->backend->takes_prospects)
            collect(set, fit->wanted);
        err = wait_for_plain(set, launch, *fit, is_kept);
        if (set->completions != before)
            fit->ready = best_fit(set).ready;
    }
    const struct rh_facts *facts = &fit->wanted->variant.facts;
    uint32_t steady = rh_observer_steady(&set->observer, set->specialisable & ~facts->constant);
    if (!err && is_specialised(fit->wanted) && (steady || rh_observer_knows_more(&set->observer, facts)))
        add_constants(set, fit->wanted, steady | facts->constant, true);
    return err;
}

/* Leaves *chosen NULL for the general kernel. */
static hipError_t specialise(struct rh_variants *set, struct rh_launch *launch, bool is_kept, struct rh_slot **chosen)
{
    struct fit fit;
    rh_observer_see(&set->observer, launch);
    hipError_t err = find_fit(set, launch, is_kept, &fit);
    if (err || !fit.ready || !holds_as_many(set, &fit.ready->variant, launch))
        return err;
    *chosen = fit.ready;
    if (!fit.wanted || !is_stronger(fit.wanted, fit.ready))
        return hipSuccess;
    if (set->device->backend->takes_prospects && !set->recipe.target.checks) {
        launch->prospect = &fit.wanted->prospect;
        atomic_store_explicit(&fit.wanted->job.must_earn, false, memory_order_relaxed);
        launch->is_makeshift = is_makeshift(set, fit.ready);
    } else {
        charge_untimed(set, fit.wanted);
    }
    return hipSuccess;
}

static hipError_t first_failure(const struct rh_variants *set)
{
    const struct rh_slot *slot = set->slots;
    while (slot && !rh_slot_has_failed(slot))
        slot = slot->next;
    return slot ? slot->job.status : hipSuccess;
}

/* Unless it fails, the caller unlocks the set. */
static hipError_t enter(struct rh_variants *set)
{
    pthread_mutex_lock(&set->lock);
    hipError_t err = rh_variants_open(set);
    if (err)
        pthread_mutex_unlock(&set->lock);
    return err;
}

static hipError_t leave(struct rh_variants *set, hipError_t err, const struct rh_slot *slot,
                        const struct rh_variant **variant)
{
    pthread_mutex_unlock(&set->lock);
    *variant = err ? NULL : &slot->variant;
    return err;
}

/* Falls back on the general kernel, which is the one that says why it cannot be compiled. */
static hipError_t obtain_first_tier(struct rh_variants *set, struct rh_slot **slot)
{
    struct rh_facts facts = rh_first_tier(&set->recipe.target);
    hipError_t err = obtain(set, &facts, slot);
    return err == hipErrorNoBinaryForGpu ? obtain(set, &(struct rh_facts){0}, slot) : err;
}

hipError_t rh_variant_choose(struct rh_launch *launch, struct rh_device *device, bool is_kept,
                             const struct rh_variant **variant)
{
    struct rh_variants *set;
    struct rh_slot *slot = NULL;
    hipError_t err = rh_variants_of(launch->function, device, &set);
    if (err || (err = enter(set)))
        return err;
    bool flat = device->info.target.kind == RH_TARGET_NVIDIA && rh_ptx_must_flatten(launch->grid, launch->block);
    if (!flat && set->mode != RH_JIT_GENERAL)
        err = set->mode == RH_JIT_FIRST_TIER ? obtain_first_tier(set, &slot) : specialise(set, launch, is_kept, &slot);
    if (!err && !slot)
        err = obtain(set, &(struct rh_facts){.flat = flat}, &slot);
    if (!err && set->is_strict)
        err = first_failure(set);
    return leave(set, err, slot, variant);
}

hipError_t rh_variant_general(struct rh_function *function, struct rh_device *device, const struct rh_variant **variant)
{
    struct rh_variants *set;
    struct rh_slot *slot;
    hipError_t err = rh_variants_of(function, device, &set);
    if (err || (err = enter(set)))
        return err;
    err = obtain(set, &(struct rh_facts){0}, &slot);
    return leave(set, err, slot, variant);
}

hipError_t rh_variant_for_query(struct rh_function *function, struct rh_device *device,
                                const struct rh_variant **variant)
{
    struct rh_variants *set;
    struct rh_slot *slot;
    hipError_t err = rh_variants_for_query(function, device, &set);
    if (err || (err = enter(set)))
        return err;
    bool is_general = set->mode == RH_JIT_GENERAL || set->shipped.count || set->recipe.target.debugging;
    err = is_general ? obtain(set, &(struct rh_facts){0}, &slot) : obtain_first_tier(set, &slot);
    return leave(set, err, slot, variant);
}
