#include "core/jit/key.h"

#include <stdlib.h>

#include "toolchain/cache.h"
#include "toolchain/identity.h"
#include "toolchain/passes.h"

bool rh_verifies_all(void)
{
    return rh_switch_is_on(RH_VERIFY, "all", RH_PASS_KIND_REQUIRED);
}

static void add_code(struct rh_hash *hash, const struct rh_recipe *recipe)
{
    const struct rh_hardware_info *info = &recipe->device->info;
    rh_hash_add_string(hash, info->identity);
    rh_hash_add_file_status(hash, info->libdevice);
    rh_hash_add(hash, &recipe->identity, sizeof recipe->identity);
    rh_hash_add_string(hash, rh_skipped_passes());
    rh_hash_add(hash, &(bool){rh_verifies_all()}, sizeof(bool));
}

struct rh_digest rh_key_of(enum rh_entry_kind kind, const struct rh_recipe *recipe)
{
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_compiler(&hash);
    rh_hash_add(&hash, &kind, sizeof kind);
    rh_hash_add(&hash, &recipe->target, sizeof recipe->target);
    rh_hash_add_string(&hash, recipe->kernel);
    if (kind == RH_ENTRY_CODE || kind == RH_ENTRY_DEBT)
        rh_hash_add(&hash, &recipe->facts, sizeof recipe->facts);
    if (kind == RH_ENTRY_CODE)
        add_code(&hash, recipe);
    else
        rh_hash_add(&hash, &recipe->object->digest, sizeof recipe->object->digest);
    return rh_hash_finish(&hash);
}

bool rh_note_load(enum rh_entry_kind kind, const struct rh_recipe *recipe, void *note, size_t size)
{
    struct rh_digest key = rh_key_of(kind, recipe);
    void *nothing;
    if (!rh_cache_load(&key, note, size, &nothing, &(size_t){0}))
        return false;
    free(nothing);
    return true;
}

void rh_note_store(enum rh_entry_kind kind, const struct rh_recipe *recipe, const void *note, size_t size)
{
    struct rh_digest key = rh_key_of(kind, recipe);
    rh_cache_store(&key, note, size, "", 0);
}

bool rh_note_once(enum rh_entry_kind kind, const struct rh_recipe *recipe)
{
    char nothing = 0;
    if (rh_note_load(kind, recipe, &nothing, 1))
        return false;
    rh_note_store(kind, recipe, &nothing, 1);
    return true;
}
