#include "toolchain/identity.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "toolchain/compiler.h"
#include "util/macros.h"
#include "util/tree.h"

static struct rh_digest compiler_identity;

void rh_hash_add_file_status(struct rh_hash *hash, const char *path)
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
        rh_hash_add_file_status(&hash, path);
    rh_hash_add_file_status(&hash, RH_LLVM_LIBRARY);
    compiler_identity = rh_hash_finish(&hash);
}

void rh_hash_add_compiler(struct rh_hash *hash)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_compiler);
    rh_hash_add(hash, &compiler_identity, sizeof compiler_identity);
}
