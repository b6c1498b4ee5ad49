#include "core/module/guess.h"

#include <stdlib.h>

#include "core/device/chip.h"
#include "core/jit/job.h"
#include "core/jit/key.h"
#include "core/jit/mode.h"
#include "core/module/registry.h"
#include "util/environment.h"

enum {
    NEIGHBOURS = 3, /* for each kernel that turns out to be wanted, which bounds the waste */
    FURTHEST_NEIGHBOUR = 6,
    /* A program of at most this many kernels and bytes has them all compiled as it starts. Reading the bytes takes
     * about a millisecond of every run. */
    FEW_KERNELS = 32,
    FEW_BYTES = 1 << 20,
    KEPT_GUESSES = 128,
};

static struct guess {
    struct rh_digest name;
    bool is_claimed;
    struct rh_job job;
} *guesses[KEPT_GUESSES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint guess_count;

/* The program's objects are read apart from its modules, since to open those would settle the chip too soon. */
static struct outlook {
    struct rh_code_object objects[FEW_KERNELS];
    size_t object_count, kernel_count, bytes;
    bool is_too_wide;
} *outlook;

static void discard(struct guess **slot)
{
    if (*slot)
        free((*slot)->job.code.bytes);
    free(*slot);
    *slot = NULL;
}

static void add_guess(const struct rh_recipe *recipe)
{
    struct guess *guess = rh_environment_keep() ? calloc(1, sizeof *guess) : NULL;
    if (!guess)
        return;
    *guess = (struct guess){.name = rh_key_of(RH_ENTRY_IDENTITY, recipe), .job = {.recipe = *recipe, .is_guess = true}};
    guess->job.recipe.facts = rh_first_tier(&recipe->target);
    pthread_mutex_lock(&lock);
    struct guess **slot = &guesses[guess_count++ % KEPT_GUESSES];
    if (*slot && ((*slot)->is_claimed || !rh_job_withdraw(&(*slot)->job))) {
        free(guess);
    } else {
        discard(slot);
        *slot = guess;
        rh_job_charge(&guess->job, RH_NOTICEABLE_LOSS);
    }
    pthread_mutex_unlock(&lock);
}

static struct guess **find_guess(const struct rh_recipe *recipe)
{
    struct rh_digest name = rh_key_of(RH_ENTRY_IDENTITY, recipe);
    for (struct guess **slot = guesses; slot < guesses + KEPT_GUESSES; slot++)
        if (*slot && !(*slot)->is_claimed && !memcmp(&(*slot)->name, &name, sizeof name) &&
            (*slot)->job.recipe.device == recipe->device)
            return slot;
    return NULL;
}

bool rh_guess_claim(struct rh_recipe *recipe, struct rh_code *code)
{
    if (!guess_count)
        return false;
    pthread_mutex_lock(&lock);
    struct guess **slot = find_guess(recipe);
    if (slot)
        (*slot)->is_claimed = true;
    pthread_mutex_unlock(&lock);
    if (!slot)
        return false;
    struct rh_job *job = &(*slot)->job;
    if (!rh_job_withdraw(job))
        rh_job_complete(job);
    bool is_done = job->state == RH_JOB_DONE && !job->status;
    if (is_done) {
        recipe->identity = job->recipe.identity;
        recipe->is_identified = true;
        *code = job->code;
        job->code.bytes = NULL;
    }
    pthread_mutex_lock(&lock);
    discard(slot);
    pthread_mutex_unlock(&lock);
    return is_done;
}

static bool is_guessed(const struct rh_recipe *recipe)
{
    pthread_mutex_lock(&lock);
    bool found = find_guess(recipe);
    pthread_mutex_unlock(&lock);
    return found;
}

struct neighbourhood {
    struct rh_module *module;
    const struct rh_device *device;
    struct rh_recipe recipes[NEIGHBOURS];
    size_t count, seen;
};

static bool see_neighbour(const char *name, void *context)
{
    struct neighbourhood *near = context;
    const struct rh_code_object *object = &near->module->object;
    const struct rh_object_kernel *kernel = rh_code_object_kernel(object, name);
    struct rh_function *function = kernel ? &near->module->functions[kernel - object->kernels] : NULL;
    if (!function || function->variants[near->device->ordinal])
        return true;
    struct rh_recipe *recipe = &near->recipes[near->count];
    *recipe = (struct rh_recipe){
        .device = near->device, .target = near->device->info.target, .object = object, .kernel = kernel->name};
    near->count += !atomic_exchange(&function->was_guessed, true) && !is_guessed(recipe);
    return near->count < NEIGHBOURS && ++near->seen < FURTHEST_NEIGHBOUR;
}

void rh_guess_neighbours(const struct rh_function *function, const struct rh_device *device)
{
    if (rh_jit_mode(&device->info.target) != RH_JIT_TIERED)
        return;
    struct neighbourhood near = {.module = function->module, .device = device};
    const struct rh_code_object *object = &near.module->object;
    size_t own = (size_t)(function->kernel - object->kernels);
    if (!rh_registry_follow(function, see_neighbour, &near))
        for (size_t i = 1;
             i < object->kernel_count && see_neighbour(object->kernels[(own + i) % object->kernel_count].name, &near);
             i++)
            continue;
    while (near.count) /* the latest guess runs first */
        add_guess(&near.recipes[--near.count]);
}

static void see_module(const struct rh_object_list *list, const void *image, void *context)
{
    struct outlook *seen = context;
    if (seen->is_too_wide || !list->count || !list->entries->has_kernels)
        return;
    struct rh_code_object *object = &seen->objects[seen->object_count];
    const char *reason;
    seen->is_too_wide = list->count > 1 || seen->object_count == FEW_KERNELS ||
                        (seen->bytes += list->entries->size) > FEW_BYTES ||
                        rh_code_object_parse((const char *)image + list->entries->offset, RH_OBJECT_SIZE_UNKNOWN,
                                             object, &reason) != RH_OBJECT_OK;
    if (seen->is_too_wide)
        return;
    seen->object_count++;
    seen->is_too_wide = (seen->kernel_count += object->kernel_count) > FEW_KERNELS || object->shipped.target_count;
}

static struct rh_recipe recipe_in(const struct rh_code_object *object, size_t kernel, const struct rh_device *device)
{
    struct rh_recipe recipe = {
        .device = device, .target = device->info.target, .object = object, .kernel = object->kernels[kernel].name};
    recipe.target.warp_size = object->wavefront_size;
    return recipe;
}

/* Only once for each build of a program, or one that is over in a moment would start the compiler in every run. */
static bool guess_all_of(const struct rh_code_object *object, const struct rh_device *device)
{
    struct rh_recipe first = recipe_in(object, 0, device);
    if (!rh_note_once(RH_ENTRY_GUESSED, &first))
        return false;
    for (size_t i = object->kernel_count; i--;) {
        struct rh_recipe recipe = recipe_in(object, i, device);
        add_guess(&recipe);
    }
    return true;
}

void rh_modules_guess(const struct rh_device *device)
{
    if (rh_jit_mode(&device->info.target) != RH_JIT_TIERED || !(outlook = calloc(1, sizeof *outlook)))
        return;
    rh_modules_survey(see_module, outlook);
    bool is_in_use = false;
    for (size_t i = 0; i < outlook->object_count && !outlook->is_too_wide; i++)
        is_in_use |= guess_all_of(&outlook->objects[i], device);
    if (is_in_use)
        return;
    while (outlook->object_count)
        rh_code_object_finish(&outlook->objects[--outlook->object_count]);
    free(outlook);
    outlook = NULL;
}
