/* A kernel's first launch compiles it for that launch's block and pointers. A launch that no variant fits compiles a
 * weaker one, and past a bound takes the general kernel. Arguments that steer loops become constants once they have
 * held still: that variant is compiled on another thread, so that no launch waits for what it does not need. It also
 * has the facts about the members of structs, which only the first compilation names. */
#include "core/module/variant.h"

#include <stdlib.h>

#include "abi/ptx.h"
#include "core/base/lifetime.h"
#include "core/jit/code.h"
#include "core/jit/shipped.h"
#include "core/module/observer.h"
#include "core/stream/stream.h"
#include "toolchain/passes.h"
#include "util/demangle.h"
#include "util/log.h"

/* For one kernel on one device, so it is compiled at most 8 + 4 + 3 times. */
enum { MAX_SHAPED = 6, MAX_PLAIN = 8, MAX_CONSTANT = 4 };

/* How many launches may pass, with better code at hand, before one waits for a busy device to load it. */
enum { MAX_PUT_OFF = 256 };

struct rh_variants {
    struct rh_function *function;
    struct rh_device *device;
    pthread_mutex_t lock; /* held while compiling, so that threads do not compile the same thing */
    struct rh_variant *specialised, *general, *outline, *flat;
    int plain_count, constant_count, put_off;
    uint32_t specialisable; /* from every variant so far */
    struct rh_observer observer;
    struct rh_job *job;
    struct rh_shipped shipped;
    struct rh_offer {
        struct rh_facts facts;
        bool was_taken;
    } offers[]; /* one for each that is shipped */
};

static bool enabled, waits, strict;

static void read_switch(void)
{
    const char *value = getenv("ROSEHIP_SPECIALIZE");
    enabled = !value || strcmp(value, "0") != 0;
    waits = value && !strcmp(value, "wait");
    strict = rh_switch_is_used(RH_VERIFY);
}

/* A virtual machine or a container sees all of a server's last cache, which the other cores fill too. */
static size_t share_of_cache(const hipDeviceProp_t *cpu)
{
    enum { CORE_SHARE = 4 << 20, LEAST_SHARE = 32 << 20 };
    return RH_MIN((size_t)cpu->l2CacheSize, RH_MAX((size_t)cpu->multiProcessorCount * CORE_SHARE, LEAST_SHARE));
}

static hipError_t variants_of(struct rh_function *function, struct rh_device *device, struct rh_variants **result)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if ((*result = function->variants[device->ordinal]))
        return hipSuccess;
    pthread_once(&once, read_switch);
    if (function->module->object.wavefront_size > device->info.target.warp_size) {
        rh_log_error("kernel %s was compiled for 64-lane warps, but ROSEHIP_WARP_SIZE asks for 32: unset it",
                     function->kernel->name);
        return hipErrorNoBinaryForGpu;
    }
    const struct rh_module *module = function->module;
    struct rh_shipped shipped = rh_shipped_find(device, &module->object, function->kernel, module->is_portable);
    struct rh_variants *variants = malloc(sizeof *variants + shipped.count * sizeof *variants->offers);
    if (!variants)
        return hipErrorOutOfMemory;
    *variants = (struct rh_variants){.function = function, .device = device, .lock = PTHREAD_MUTEX_INITIALIZER};
    variants->shipped = shipped;
    for (size_t i = 0; i < shipped.count; i++)
        variants->offers[i] = (struct rh_offer){rh_shipped_facts(&shipped, i), false};
    variants->observer.on_cpu = device->info.target.kind == RH_TARGET_CPU && !device->info.target.checks;
    variants->observer.cpu_cache = variants->observer.on_cpu ? share_of_cache(&device->info.properties) : 0;
    if (device->info.target.kind == RH_TARGET_NVIDIA)
        variants->observer.gpu_processors = (uint32_t)device->info.properties.multiProcessorCount;
    if (atomic_compare_exchange_strong(&function->variants[device->ordinal], result, variants))
        *result = variants;
    else
        free(variants);
    return hipSuccess;
}

static void free_list(const struct rh_device *device, struct rh_variant *variant)
{
    for (struct rh_variant *next; variant; variant = next) {
        next = variant->next;
        if (!variant->status)
            device->backend->program_unload(device->hardware, variant->program);
        free(variant);
    }
}

void rh_variants_destroy(struct rh_variants *variants)
{
    if (!variants)
        return;
    struct rh_facts facts;
    struct rh_code code;
    if (variants->job && !rh_job_finish(variants->job, &facts, &code))
        free(code.bytes);
    free_list(variants->device, variants->specialised);
    free_list(variants->device, variants->general);
    free_list(variants->device, variants->outline);
    free_list(variants->device, variants->flat);
    pthread_mutex_destroy(&variants->lock);
    free(variants);
}

static struct rh_recipe recipe_for(const struct rh_variants *variants, const struct rh_facts *facts)
{
    const struct rh_function *function = variants->function;
    return (struct rh_recipe){variants->device, &function->module->object, function->kernel->name, *facts};
}

/* Once, since a library that assumes it does so in many kernels. */
static void warn_of_warp_size(const struct rh_function *function)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_warned))
        return;
    char *name = rh_demangle(function->kernel->name);
    rh_log_error(
        "kernel %.200s shuffles across 32 lanes or more, as if warps had 64, but they have 32, so its results are "
        "probably wrong. Compile the program with --offload-arch=gfx90a, or set its own option for the size of "
        "a warp to 32",
        name ? name : function->kernel->name);
    free(name);
}

static hipError_t load(const struct rh_variants *variants, const struct rh_code *code, struct rh_variant *variant)
{
    struct rh_device *device = variants->device;
    struct rh_program_source source = {.code = code, .name = variants->function->kernel->name};
    variant->code = code->info;
    if (code->info.assumes_64_lanes)
        warn_of_warp_size(variants->function);
    hipError_t err = rh_module_data(variants->function->module, device, &source.data);
    if (!err)
        err = device->backend->program_load(device->hardware, &source, &variant->info, &variant->program);
    if (device->backend->assemble) /* which may have added handlers of its own */
        rh_stream_hooks.guard_exit();
    return err;
}

/* Adds the outcome of a compilation to `list`, and frees the code. What may pass another time is not kept. */
static hipError_t adopt(struct rh_variants *variants, const struct rh_facts *facts, hipError_t status,
                        struct rh_code *code, struct rh_variant **list)
{
    struct rh_variant *variant = calloc(1, sizeof *variant);
    hipError_t err = !variant ? hipErrorOutOfMemory : status ? status : load(variants, code, variant);
    if (!status)
        free(code->bytes);
    if (!variant || (err && status != hipErrorNoBinaryForGpu)) {
        free(variant);
        return err;
    }
    variant->facts = *facts;
    variant->status = err;
    variant->next = *list;
    *list = variant;
    variants->specialisable |= variant->code.specialisable;
    return err;
}

static hipError_t build(struct rh_variants *variants, const struct rh_facts *facts, struct rh_variant **list)
{
    struct rh_recipe recipe = recipe_for(variants, facts);
    struct rh_code code;
    hipError_t status = !rh_jit_is_available()         ? rh_shipped_refuse(&variants->shipped)
                        : rh_code_find(&recipe, &code) ? hipSuccess
                                                       : rh_code_compile(&recipe, &code);
    return adopt(variants, facts, status, &code, list);
}

static hipError_t take_offer(struct rh_variants *variants, size_t index, struct rh_variant **list)
{
    struct rh_code code;
    hipError_t status = rh_shipped_get(&variants->shipped, index, &code);
    hipError_t err = adopt(variants, &variants->offers[index].facts, status, &code, list);
    variants->offers[index].was_taken = true;
    if (!err)
        (*list)->is_shipped = true;
    return err;
}

static hipError_t add_general(struct rh_variants *variants, bool flat, struct rh_variant **list)
{
    struct rh_facts facts = {.flat = flat};
    for (size_t i = 0; i < variants->shipped.count; i++)
        if (!memcmp(&variants->offers[i].facts, &facts, sizeof facts))
            return take_offer(variants, i, list);
    return build(variants, &facts, list);
}

static hipError_t general_locked(struct rh_variants *variants, bool flat, const struct rh_variant **variant)
{
    struct rh_variant **list = flat ? &variants->flat : &variants->general;
    hipError_t err = *list ? (*list)->status : add_general(variants, flat, list);
    *variant = *list;
    return err;
}

static int strength(const struct rh_facts *facts)
{
    return (facts->block[0] ? 1 << 16 : 0) + (__builtin_popcount(facts->constant) << 8) + (int)facts->small_grid +
           __builtin_popcount(facts->long_axes) + (int)(facts->long_rows << 15) + __builtin_popcount(facts->aligned) +
           __builtin_popcount(facts->distinct) + __builtin_popcount(facts->huge);
}

static const struct rh_variant *best_fit(const struct rh_variants *variants)
{
    const struct rh_variant *best = NULL;
    for (const struct rh_variant *variant = variants->specialised; variant; variant = variant->next)
        if (!variant->status && rh_observer_confirms(&variants->observer, &variant->facts) &&
            (!best || strength(&variant->facts) > strength(&best->facts)))
            best = variant;
    return best;
}

static bool was_tried(const struct rh_variants *variants, const struct rh_facts *facts)
{
    for (const struct rh_variant *variant = variants->specialised; variant; variant = variant->next)
        if (!variant->is_shipped && !memcmp(&variant->facts, facts, sizeof *facts))
            return true;
    return false;
}

/* Gives `base` constants for the arguments in `mask`, and the facts about members: at once from the cache, or else, if
 * allowed, later. */
static void add_constants(struct rh_variants *variants, const struct rh_variant *base, uint32_t mask, bool may_compile)
{
    if (variants->constant_count == MAX_CONSTANT)
        return;
    struct rh_recipe recipe = recipe_for(variants, &base->facts);
    rh_observer_fix(&variants->observer, mask, &recipe.facts);
    struct rh_code code;
    if (was_tried(variants, &recipe.facts))
        return;
    enum rh_activity activity = rh_device_activity(variants->device);
    bool may_load = activity <= (may_compile && !waits ? RH_ACTIVITY_NONE : RH_ACTIVITY_FINITE);
    if (may_load && rh_code_find(&recipe, &code))
        adopt(variants, &recipe.facts, hipSuccess, &code, &variants->specialised);
    else if (may_load && may_compile && waits)
        build(variants, &recipe.facts, &variants->specialised);
    else if (!may_compile || !(variants->job = rh_job_start(&recipe)))
        return;
    variants->constant_count++;
    variants->observer.trusted |= recipe.facts.constant;
}

static hipError_t add_plain(struct rh_variants *variants, const struct rh_launch *launch)
{
    struct rh_facts facts = rh_observer_lasting(&variants->observer);
    if (variants->plain_count >= MAX_SHAPED)
        memset(facts.block, 0, sizeof facts.block);
    if (variants->plain_count == MAX_PLAIN || !strength(&facts) || was_tried(variants, &facts) ||
        (variants->general &&
         (variants->general->status || rh_device_activity(variants->device) == RH_ACTIVITY_WAITING)))
        return hipSuccess;
    hipError_t err = build(variants, &facts, &variants->specialised);
    if (err == hipErrorSharedObjectInitFailed)
        return err;
    variants->plain_count++;
    if (err) /* the general kernel may still do */
        return hipSuccess;
    rh_observer_learn(&variants->observer, &variants->specialised->code, launch);
    /* If the cache has it with these very values, an earlier run found them steady. */
    add_constants(variants, variants->specialised, variants->specialisable, false);
    return hipSuccess;
}

/* Loads the strongest shipped variant that fits the launch, unless `best` is as strong. */
static const struct rh_variant *add_shipped(struct rh_variants *variants, const struct rh_launch *launch,
                                            const struct rh_variant *best)
{
    const struct rh_offer *chosen = NULL;
    int least = best ? strength(&best->facts) : 0;
    for (const struct rh_offer *offer = variants->offers; offer < variants->offers + variants->shipped.count; offer++)
        if (!offer->was_taken && rh_observer_confirms(&variants->observer, &offer->facts) &&
            strength(&offer->facts) > least) {
            chosen = offer;
            least = strength(&offer->facts);
        }
    if (!chosen || take_offer(variants, (size_t)(chosen - variants->offers), &variants->specialised))
        return best;
    rh_observer_learn(&variants->observer, &variants->specialised->code, launch);
    return best_fit(variants);
}

/* No launch waits for this, since it has shipped code. */
static void start_plain(struct rh_variants *variants)
{
    struct rh_facts facts = rh_observer_lasting(&variants->observer);
    if (variants->plain_count >= MAX_SHAPED)
        memset(facts.block, 0, sizeof facts.block);
    if (variants->job || variants->plain_count == MAX_PLAIN || !rh_job_possible() || was_tried(variants, &facts))
        return;
    struct rh_recipe recipe = recipe_for(variants, &facts);
    variants->plain_count += (variants->job = rh_job_start(&recipe)) != NULL;
}

static void collect_job(struct rh_variants *variants)
{
    if (!variants->job || !rh_job_done(variants->job))
        return;
    /* Asking costs about a third of a launch, so while the answer stays the same it is asked less and less. */
    int put_off = variants->put_off++;
    if (put_off > 8 && put_off % 32)
        return;
    if (rh_device_activity(variants->device) > (put_off < MAX_PUT_OFF ? RH_ACTIVITY_NONE : RH_ACTIVITY_FINITE)) {
        variants->put_off = RH_MIN(variants->put_off, MAX_PUT_OFF + 1);
        return;
    }
    struct rh_facts facts;
    struct rh_code code;
    hipError_t status = rh_job_finish(variants->job, &facts, &code);
    variants->job = NULL;
    variants->put_off = 0;
    adopt(variants, &facts, status, &code, &variants->specialised);
}

/* A program that has asked how many blocks are resident at once may have them wait for one another. It was told of the
 * general kernel, and another can need more registers. */
static bool holds_as_many(const struct rh_variants *variants, const struct rh_variant *variant,
                          const struct rh_launch *launch)
{
    const struct rh_variant *general = variants->general;
    const struct rh_device *device = variants->device;
    if (!variant->code.may_wait || !general || general->status ||
        (variant->info.registers <= general->info.registers &&
         variant->code.static_shared <= general->code.static_shared))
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

/* Leaves *chosen NULL for the general kernel. */
static hipError_t specialise(struct rh_variants *variants, const struct rh_launch *launch,
                             const struct rh_variant **chosen)
{
    rh_observer_see(&variants->observer, launch);
    collect_job(variants);
    const struct rh_variant *best = best_fit(variants);
    bool wants_plain = !best || best->is_shipped || best->facts.long_rows < variants->observer.latest.long_rows;
    if (wants_plain && (!rh_jit_is_available() || (variants->shipped.count && !waits))) {
        best = add_shipped(variants, launch, best);
        if (rh_jit_is_available())
            start_plain(variants);
        *chosen = best && holds_as_many(variants, best, launch) ? best : NULL;
        return hipSuccess;
    }
    if (wants_plain) {
        hipError_t err = add_plain(variants, launch);
        if (err || !(best = best_fit(variants)))
            return err;
    }
    uint32_t steady = rh_observer_steady(&variants->observer, variants->specialisable & ~best->facts.constant);
    bool gains = steady || rh_observer_knows_more(&variants->observer, &best->facts);
    if (gains && !variants->job && (waits || rh_job_possible()))
        add_constants(variants, best, steady | best->facts.constant, true);
    *chosen = holds_as_many(variants, best, launch) ? best : NULL;
    return hipSuccess;
}

static hipError_t first_failure(const struct rh_variants *variants)
{
    const struct rh_variant *variant = variants->specialised;
    while (variant && !variant->status)
        variant = variant->next;
    return variant ? variant->status : hipSuccess;
}

hipError_t rh_variant_choose(const struct rh_launch *launch, struct rh_device *device,
                             const struct rh_variant **variant)
{
    struct rh_variants *variants;
    hipError_t err = variants_of(launch->function, device, &variants);
    if (err)
        return err;
    bool flat = device->info.target.kind == RH_TARGET_NVIDIA && rh_ptx_must_flatten(launch->grid, launch->block);
    *variant = NULL;
    pthread_mutex_lock(&variants->lock);
    if (enabled && !flat)
        err = specialise(variants, launch, variant);
    if (!err && !*variant)
        err = general_locked(variants, flat, variant);
    if (strict && !err)
        err = first_failure(variants);
    pthread_mutex_unlock(&variants->lock);
    return err;
}

hipError_t rh_variant_general(struct rh_function *function, struct rh_device *device, const struct rh_variant **variant)
{
    struct rh_variants *variants;
    hipError_t err = variants_of(function, device, &variants);
    if (err)
        return err;
    pthread_mutex_lock(&variants->lock);
    err = general_locked(variants, false, variant);
    pthread_mutex_unlock(&variants->lock);
    return err;
}

hipError_t rh_variant_outline(struct rh_function *function, struct rh_device *device, const struct rh_variant **variant)
{
    struct rh_variants *variants;
    hipError_t err = variants_of(function, device, &variants);
    if (err)
        return err;
    pthread_mutex_lock(&variants->lock);
    if (enabled && variants->observer.on_cpu && !variants->outline && !variants->shipped.count && rh_jit_is_available())
        build(variants, &(struct rh_facts){.outline = true}, &variants->outline);
    if (!(*variant = variants->outline) || variants->outline->status)
        err = general_locked(variants, false, variant);
    pthread_mutex_unlock(&variants->lock);
    return err;
}
