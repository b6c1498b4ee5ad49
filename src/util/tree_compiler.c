/* Loads the compiler library. It shares the process's libraries if it can. Where it cannot, it gets a namespace of its
 * own, with another copy of LLVM and of the C library. */
#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/compiler.h"
#include "util/tree.h"

struct isolated {
    const struct rh_compiler *compiler;
    void (*free)(void *bytes);
};

static _Atomic(const struct rh_compiler *) loaded;
static const struct isolated *_Atomic isolated;

/* Moves a result from the other C library's heap to ours. NULL if there is none, or no memory. */
static void *bring_over(const struct isolated *other, const void *bytes, size_t size)
{
    void *copy = bytes ? malloc(size) : NULL;
    if (copy)
        memcpy(copy, bytes, size);
    other->free((void *)bytes);
    return copy;
}

static bool fail_apart(const struct isolated *other, char **error)
{
    *error = bring_over(other, *error, *error ? strlen(*error) + 1 : 0);
    return false;
}

static bool pack_apart(const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object, char **error)
{
    const struct isolated *other = isolated;
    if (!other->compiler->pack(inputs, count, object, error))
        return fail_apart(other, error);
    return (object->bytes = bring_over(other, object->bytes, object->size)) != NULL;
}

static bool compile_apart(const struct rh_compile_request *request, struct rh_code *code, char **error)
{
    const struct isolated *other = isolated;
    if (!other->compiler->compile(request, code, error))
        return fail_apart(other, error);
    return (code->bytes = bring_over(other, code->bytes, code->size)) != NULL;
}

static bool has_ended_apart(void)
{
    return isolated->compiler->has_ended();
}

/* No lock is held here, since the caller may be a library's constructor, which holds the loader's. If threads race,
 * each copy stays usable. */
static const struct rh_compiler *load_apart(const char *path)
{
    static const struct rh_compiler forwarder = {pack_apart, compile_apart, has_ended_apart};
    void *library = dlmopen(LM_ID_NEWLM, path, RTLD_LAZY | RTLD_NODELETE);
    const struct rh_compiler *compiler = library ? dlsym(library, "rh_compiler_interface") : NULL;
    struct isolated *other = compiler ? malloc(sizeof *other) : NULL;
    if (!other)
        return NULL;
    *other = (struct isolated){compiler, (void (*)(void *))dlsym(library, "free")};
    isolated = other;
    return &forwarder;
}

/* Each release of libLLVM keeps to itself by its symbols' version. One that is linked into a program, or into some
 * other library, has no version, and would take our calls. */
static bool has_foreign_llvm(void)
{
    Dl_info info;
    void *function = dlsym(RTLD_DEFAULT, "LLVMContextCreate");
    return function && dladdr(function, &info) && strncmp(basename(info.dli_fname), "libLLVM", strlen("libLLVM")) != 0;
}

static const struct rh_compiler *load_shared(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    return library ? dlsym(library, "rh_compiler_interface") : NULL;
}

const struct rh_compiler *rh_tree_compiler(const char **reason)
{
    static _Thread_local char message[512];
    const struct rh_compiler *compiler = loaded;
    if (compiler && !compiler->has_ended())
        return compiler;
    char path[PATH_MAX + sizeof RH_COMPILER_LIBRARY];
    snprintf(path, sizeof path, "%s/" RH_COMPILER_LIBRARY, rh_tree_root());
    if ((compiler = compiler || has_foreign_llvm() ? load_apart(path) : load_shared(path)))
        return loaded = compiler;
    const char *cause = dlerror();
    snprintf(message, sizeof message, "cannot load the kernel compiler, which needs LLVM %d: %s", RH_LLVM_MAJOR,
             cause ? cause : "out of memory");
    *reason = message;
    return NULL;
}
