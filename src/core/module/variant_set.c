#include "core/module/variant_set.h"

#include <stdlib.h>

#include "core/base/checker.h"
#include "core/module/guess.h"
#include "core/stream/stream.h"
#include "toolchain/passes.h"
#include "util/environment.h"
#include "util/log.h"
#include "util/short_name.h"

/* Nanoseconds to compile a variant, as measured over the kernels of several large programs. */
enum { COST_OF_ANY = 20 * 1000 * 1000, COST_OF_INSTRUCTION = 300 * 1000 };

/* Of finished code, for each instruction that it was compiled from. */
enum { BYTES_OF_INSTRUCTION = 32 };

/* An assembler cannot be stopped, so a job that takes this long could hold up the exit. */
enum { LONG_ASSEMBLY = 500 * 1000 * 1000 };

/* A virtual machine or a container sees all of a server's last cache, which the other cores fill too. */
static size_t share_of_cache(const hipDeviceProp_t *cpu)
{
    enum { CORE_SHARE = 4 << 20, LEAST_SHARE = 32 << 20 };
    return RH_MIN((size_t)cpu->l2CacheSize, RH_MAX((size_t)cpu->multiProcessorCount * CORE_SHARE, LEAST_SHARE));
}

/* Unless another thread has put one in that place by then. */
static hipError_t create(struct rh_function *function, struct rh_device *device, const struct rh_target *target,
                         enum rh_jit_mode mode, struct rh_variants *_Atomic *place, struct rh_variants **result)
{
    const struct rh_code_object *object = &function->module->object;
    if (object->wavefront_size > target->warp_size) {
        rh_log_error("kernel %s was compiled for 64-lane warps, but ROSEHIP_WARP_SIZE asks for 32: unset it",
                     function->kernel->name);
        return hipErrorNoBinaryForGpu;
    }
    struct rh_shipped shipped = rh_shipped_find(device, object, function->kernel, function->module->is_portable);
    struct rh_variants *set = rh_environment_keep() ? malloc(sizeof *set + shipped.count * sizeof *set->offers) : NULL;
    if (!set)
        return hipErrorOutOfMemory;
    *set = (struct rh_variants){
        .function = function,
        .device = device,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .mode = mode,
        .is_strict = rh_switch_is_used(RH_VERIFY),
        .recipe = {.device = device, .target = *target, .object = object, .kernel = function->kernel->name}};
    set->shipped = shipped;
    for (size_t i = 0; i < shipped.count; i++)
        set->offers[i] = (struct rh_offer){rh_shipped_facts(&shipped, i), false};
    set->observer.on_cpu = target->kind == RH_TARGET_CPU && !target->checks;
    set->observer.cpu_cache = set->observer.on_cpu ? share_of_cache(&device->info.properties) : 0;
    if (target->kind == RH_TARGET_NVIDIA)
        set->observer.gpu_processors = (uint32_t)device->info.properties.multiProcessorCount;
    if (atomic_compare_exchange_strong(place, result, set))
        *result = set;
    else
        free(set);
    return hipSuccess;
}

hipError_t rh_variants_of(struct rh_function *function, struct rh_device *device, struct rh_variants **result)
{
    if ((*result = function->variants[device->ordinal]))
        return hipSuccess;
    struct rh_target target = device->info.target;
    if (rh_check_kinds && !rh_check_covers(function->kernel->name))
        target.checks &= ~RH_CHECKS_ALL;
    return create(function, device, &target, rh_jit_mode(&target), &function->variants[device->ordinal], result);
}

hipError_t rh_variants_for_query(struct rh_function *function, struct rh_device *device, struct rh_variants **result)
{
    hipError_t err = rh_variants_of(function, device, result);
    if (err || !(*result)->recipe.target.checks)
        return err;
    struct rh_variants *checked = *result;
    if ((*result = checked->unchecked))
        return hipSuccess;
    struct rh_target target = checked->recipe.target;
    target.checks = 0;
    return create(function, device, &target, RH_JIT_FIRST_TIER, &checked->unchecked, result);
}

void rh_variants_destroy(struct rh_variants *set)
{
    if (!set)
        return;
    rh_variants_destroy(set->unchecked);
    for (struct rh_slot *slot = set->slots, *next; slot; slot = next) {
        next = slot->next;
        if (slot->is_ready)
            set->device->backend->program_unload(set->device->hardware, slot->variant.program);
        free(slot->job.code.bytes);
        free(slot);
    }
    pthread_mutex_destroy(&set->lock);
    free(set);
}

/* Once, since a library that assumes it does so in many kernels. */
static void warn_of_warp_size(const struct rh_function *function)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_warned))
        return;
    char *name = rh_short_name(function->kernel->name);
    rh_log_error(
        "kernel %s shuffles across 32 lanes or more, as if warps had 64, but they have 32, so its results are "
        "probably wrong. Compile the program with --offload-arch=gfx90a, or set its own option for the size of "
        "a warp to 32",
        name ? name : function->kernel->name);
    free(name);
}

/* Takes the code from the slot's job. It changes nothing else of the set's, and so needs no lock. */
static hipError_t load(struct rh_job *job)
{
    struct rh_slot *slot = RH_CONTAINER_OF(job, struct rh_slot, job);
    struct rh_variant *variant = &slot->variant;
    struct rh_variants *set = slot->set;
    const struct rh_backend *backend = set->device->backend;
    struct rh_program_source source = {.code = &job->code, .name = set->recipe.kernel, .data = set->data};
    variant->code = job->code.info;
    if (variant->code.assumes_64_lanes)
        warn_of_warp_size(set->function);
    hipError_t err = backend->program_load(set->device->hardware, &source, &variant->info, &variant->program);
    if (backend->assemble) /* which may have added handlers of its own */
        rh_stream_hooks.guard_exit();
    free(job->code.bytes);
    job->code.bytes = NULL;
    if (err)
        return err;
    if (variant->facts.quick)
        set->quick = variant->program;
    slot->prospect.program = variant->program;
    slot->is_ready = true;
    return hipSuccess;
}

static void take_note(struct rh_variants *set, const struct rh_slot *slot)
{
    set->specialisable |= slot->variant.code.specialisable;
    set->instructions = RH_MAX(set->instructions, slot->variant.code.instructions);
    set->is_delicate |= slot->variant.code.is_delicate;
}

/* Of the time that other code takes, the share that the slot's would save, as measured over the benchmarks. */
static void charge(struct rh_prospect *prospect, const struct rh_program *instead, uint64_t nanoseconds)
{
    struct rh_slot *slot = RH_CONTAINER_OF(prospect, struct rh_slot, prospect);
    bool adds_little = slot->lesser && (slot->lesser->is_ready || slot->lesser->job.state == RH_JOB_RUNNING);
    rh_job_charge(&slot->job, nanoseconds / 8 * (adds_little ? 1 : instead == slot->set->quick ? 7 : 3));
}

static struct rh_slot *make_slot(struct rh_variants *set, const struct rh_facts *facts)
{
    struct rh_slot *slot = malloc(sizeof *slot);
    if (!slot)
        return NULL;
    *slot = (struct rh_slot){.variant.facts = *facts,
                             .set = set,
                             .prospect.charge = charge,
                             .job = {.recipe = set->recipe,
                                     .cost = COST_OF_ANY + (uint64_t)set->instructions * COST_OF_INSTRUCTION,
                                     .deliver = set->device->backend->takes_prospects ? load : NULL}};
    slot->job.recipe.facts = *facts;
    slot->job.must_earn = set->device->backend->assemble && slot->job.cost > LONG_ASSEMBLY;
    return slot;
}

static struct rh_slot *enlist(struct rh_variants *set, struct rh_slot *slot)
{
    slot->next = set->slots;
    if (rh_is_general(&slot->variant.facts) && !slot->variant.facts.flat)
        set->general = slot;
    return set->slots = slot;
}

struct rh_slot *rh_slot_add(struct rh_variants *set, const struct rh_facts *facts)
{
    struct rh_slot *slot = make_slot(set, facts);
    return slot ? enlist(set, slot) : NULL;
}

/* Takes the code over. */
static hipError_t adopt(struct rh_variants *set, const struct rh_facts *facts, const struct rh_code *code,
                        struct rh_slot **result)
{
    struct rh_slot *slot = make_slot(set, facts);
    *result = NULL;
    if (!slot) {
        free(code->bytes);
        return hipErrorOutOfMemory;
    }
    slot->job.code = *code;
    slot->job.state = RH_JOB_DONE;
    hipError_t err = load(&slot->job);
    if (err) {
        free(slot);
        return err;
    }
    take_note(set, *result = enlist(set, slot));
    return hipSuccess;
}

hipError_t rh_slot_from_offer(struct rh_variants *set, struct rh_offer *offer, struct rh_slot **slot)
{
    struct rh_code code;
    hipError_t err = rh_shipped_get(&set->shipped, (size_t)(offer - set->offers), &code);
    offer->was_taken = true;
    if (err)
        return err;
    code.info.instructions = (uint32_t)(code.size / BYTES_OF_INSTRUCTION);
    if (!(err = adopt(set, &offer->facts, &code, slot)))
        (*slot)->is_shipped = true;
    return err;
}

struct rh_slot *rh_slot_from_cache(struct rh_variants *set, const struct rh_facts *facts)
{
    struct rh_recipe recipe = set->recipe;
    struct rh_code code;
    recipe.facts = *facts;
    struct rh_slot *slot = NULL;
    if (recipe.is_identified && rh_code_find(&recipe, &code))
        adopt(set, facts, &code, &slot);
    return slot;
}

struct rh_slot *rh_slot_with(const struct rh_variants *set, const struct rh_facts *facts)
{
    struct rh_slot *slot = set->slots;
    while (slot &&
           (memcmp(&slot->variant.facts, facts, sizeof *facts) != 0 || (slot->is_shipped && !rh_is_general(facts))))
        slot = slot->next;
    return slot;
}

hipError_t rh_slot_complete(struct rh_slot *slot)
{
    hipError_t err = slot->is_ready ? hipSuccess : rh_job_complete(&slot->job);
    if (!err && !slot->is_ready && (err = load(&slot->job)))
        slot->job.state = RH_JOB_IDLE;
    if (!err)
        take_note(slot->set, slot);
    slot->set->completions++;
    return err;
}

static hipError_t identify(struct rh_variants *set)
{
    struct rh_code code;
    bool was_guessed = rh_guess_claim(&set->recipe, &code);
    if (!was_guessed && rh_code_recall(&set->recipe))
        return hipSuccess;
    rh_guess_neighbours(set->function, set->device);
    if (!was_guessed)
        return rh_job_identify(&set->recipe);
    struct rh_facts facts = rh_first_tier(&set->recipe.target);
    adopt(set, &facts, &code, &(struct rh_slot *){NULL});
    return hipSuccess;
}

hipError_t rh_variants_open(struct rh_variants *set)
{
    if (set->is_open)
        return hipSuccess;
    if (!set->shipped.count && !rh_jit_is_available())
        return rh_shipped_refuse(&set->shipped);
    hipError_t err = rh_module_data(set->function->module, set->device, &set->data);
    if (!err && !set->shipped.count)
        err = identify(set);
    else if (!err && rh_jit_is_available()) /* a job can ask the compiler, so no launch need wait for that */
        rh_code_recall(&set->recipe);
    set->is_open = !err;
    return err;
}
