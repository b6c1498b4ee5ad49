#include "core/jit/key.h"

#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/passes.h"
#include "util/tree.h"

static struct rh_digest compiler_identity;

static void add_file_status(struct rh_hash *hash, const char *path)
{
    struct stat status = {0};
    if (path)
        stat(path, &status);
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    rh_hash_add(hash, facts, sizeof facts);
}

/* A program's notes hold its build id, which a copy keeps and any change alters. Reading them loads nothing. */
static bool add_notes(struct rh_hash *hash, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    char notes[512];
    bool found = false, ok = pread(descriptor, &header, sizeof header, 0) == sizeof header;
    for (size_t i = 0; ok && i < header.e_phnum; i++) {
        ok =
            pread(descriptor, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) == sizeof segment;
        if (!ok || segment.p_type != PT_NOTE)
            continue;
        ssize_t size = pread(descriptor, notes, RH_MIN(sizeof notes, segment.p_filesz), (off_t)segment.p_offset);
        if (size > 0)
            rh_hash_add(hash, notes, (size_t)size);
        found |= size > 0;
    }
    close(descriptor);
    return found;
}

static void identify_compiler(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", rh_tree_root(), RH_COMPILER_PROGRAM);
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, RH_VERSION);
    if (!add_notes(&hash, path))
        add_file_status(&hash, path);
    add_file_status(&hash, RH_LLVM_LIBRARY);
    compiler_identity = rh_hash_finish(&hash);
}

bool rh_verifies_all(void)
{
    return rh_switch_is_on(RH_VERIFY, "all", RH_PASS_KIND_REQUIRED);
}

static void add_code(struct rh_hash *hash, const struct rh_recipe *recipe)
{
    const struct rh_hardware_info *info = &recipe->device->info;
    rh_hash_add_string(hash, info->identity);
    add_file_status(hash, info->libdevice);
    rh_hash_add(hash, &recipe->identity, sizeof recipe->identity);
    rh_hash_add_string(hash, rh_skipped_passes());
    rh_hash_add(hash, &(bool){rh_verifies_all()}, sizeof(bool));
}

struct rh_digest rh_key_of(enum rh_entry_kind kind, const struct rh_recipe *recipe)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_compiler);
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add(&hash, &compiler_identity, sizeof compiler_identity);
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
