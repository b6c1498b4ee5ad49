/* What clang's host code calls before main, and when a library is unloaded. None of it can report failure. */
#include "core/module/registry.h"
#include "util/log.h"
#include "util/macros.h"

struct wrapper {
    uint32_t magic, version;
    const void *image, *unused;
};

static void add(void **module, const void *host, const char *name)
{
    if (!module || rh_registry_add((struct rh_module *)module, host, name))
        rh_log_error("out of memory while registering %s", name);
}

RH_EXPORT void **__hipRegisterFatBinary(const void *wrapper)
{
    return (void **)rh_registry_add_module(((const struct wrapper *)wrapper)->image);
}

RH_EXPORT void __hipUnregisterFatBinary(void **module)
{
    if (module)
        rh_registry_remove_module((struct rh_module *)module);
}

/* Each of these is passed more, which the code object says too. */
RH_EXPORT void __hipRegisterFunction(void **module, const void *host, const char *name)
{
    add(module, host, name);
}

RH_EXPORT void __hipRegisterVar(void **module, const void *host, const char *name)
{
    add(module, host, name);
}

RH_EXPORT void __hipRegisterTexture(void **module, const void *host, const char *name)
{
    add(module, host, name);
}

RH_EXPORT void __hipRegisterSurface(void **module, const void *host, const char *name)
{
    add(module, host, name);
}

RH_EXPORT void __hipRegisterManagedVar(void **module, void **pointer, void *initial, const char *name, size_t size,
                                       unsigned alignment)
{
    struct rh_managed variable = {
        .name = name, .size = size, .alignment = alignment, .host_pointer = pointer, .initial = initial};
    add(module, pointer, name);
    if (module)
        rh_module_manage((struct rh_module *)module, &variable);
}
