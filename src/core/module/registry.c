#include "core/module/registry.h"

#include <stdlib.h>

#include "core/base/fork.h"
#include "core/base/lifetime.h"
#include "core/base/range.h"
#include "core/stream/stream.h"

struct rh_symbol {
    struct rh_module *module;
    const char *name;
    struct rh_function *_Atomic function; /* once it has been looked up */
    struct address *address;
    struct rh_symbol *next_at_address, *next_in_module, *later_in_module;
};

/* Every file that instantiates a template registers the same address, and any of their copies will do. */
struct address {
    struct rh_range range;
    struct rh_symbol *symbols; /* the first registered comes first */
};

struct image {
    struct rh_range range;
    struct rh_module *module;
};

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static struct rh_range_set addresses, images;
RH_FORGET_AT_FORK(lock);
RH_FORGET_AT_FORK(addresses);
RH_FORGET_AT_FORK(images);

/* The member at `key`, which is added as `size` zero bytes if there is none. */
static void *find_or_add(struct rh_range_set *set, const void *key, size_t size)
{
    struct rh_range *member = rh_range_find(set, key, 1);
    if (member || !(member = calloc(1, size)))
        return member;
    *member = (struct rh_range){(char *)key, 1};
    if (!rh_range_insert(set, member))
        return member;
    free(member);
    return NULL;
}

static void discard(struct rh_range_set *set, struct rh_range *member)
{
    rh_range_remove(set, member);
    free(member);
}

struct rh_module *rh_registry_add_module(const void *bytes)
{
    pthread_rwlock_wrlock(&lock);
    struct image *image = find_or_add(&images, bytes, sizeof *image);
    if (image && !image->module)
        image->module = rh_module_create(bytes);
    struct rh_module *module = image ? image->module : NULL;
    if (module)
        module->registrations++;
    pthread_rwlock_unlock(&lock);
    return module;
}

/* Takes over `symbol`, which may be NULL. */
static hipError_t add_locked(struct rh_symbol *symbol, struct rh_module *module, const void *host, const char *name)
{
    struct address *address = symbol ? find_or_add(&addresses, host, sizeof *address) : NULL;
    if (!address) {
        free(symbol);
        return hipErrorOutOfMemory;
    }
    struct rh_symbol **link = address->symbols ? &address->symbols->next_at_address : &address->symbols;
    *symbol = (struct rh_symbol){module, name, NULL, address, *link, module->symbols, NULL};
    if (module->symbols)
        module->symbols->later_in_module = symbol;
    module->symbols = *link = symbol;
    return hipSuccess;
}

hipError_t rh_registry_add(struct rh_module *module, const void *host, const char *name)
{
    pthread_rwlock_wrlock(&lock);
    hipError_t err = add_locked(malloc(sizeof(struct rh_symbol)), module, host, name);
    pthread_rwlock_unlock(&lock);
    return err;
}

hipError_t rh_registry_texture(struct rh_module *module, const char *name, textureReference **reference)
{
    hipError_t err = hipSuccess;
    pthread_rwlock_wrlock(&lock);
    struct rh_symbol *symbol = module->symbols;
    while (symbol && strcmp(symbol->name, name) != 0)
        symbol = symbol->next_in_module;
    if (!symbol && (symbol = calloc(1, sizeof *symbol + sizeof **reference)))
        err = add_locked(symbol, module, symbol + 1, name);
    else if (!symbol)
        err = hipErrorOutOfMemory;
    if (!err)
        *reference = (textureReference *)symbol->address->range.start;
    pthread_rwlock_unlock(&lock);
    return err;
}

void rh_registry_forget(struct rh_module *module)
{
    pthread_rwlock_wrlock(&lock);
    for (struct rh_symbol *symbol; (symbol = module->symbols); free(symbol)) {
        module->symbols = symbol->next_in_module;
        struct rh_symbol **link = &symbol->address->symbols;
        while (*link != symbol)
            link = &(*link)->next_at_address;
        *link = symbol->next_at_address;
        if (!symbol->address->symbols)
            discard(&addresses, &symbol->address->range);
    }
    pthread_rwlock_unlock(&lock);
}

/* At exit the module stays, for destructors that run later and still launch kernels. */
void rh_registry_remove_module(struct rh_module *module)
{
    if (rh_process_ending())
        return;
    pthread_rwlock_wrlock(&lock);
    bool last = !--module->registrations;
    if (last)
        discard(&images, rh_range_find(&images, module->image, 1));
    pthread_rwlock_unlock(&lock);
    if (!last)
        return;
    rh_registry_forget(module);
    if (!module->opened || rh_module_wait(module) != hipErrorIllegalState)
        rh_module_destroy(module);
}

static struct rh_symbol *find_symbol(const void *host)
{
    pthread_rwlock_rdlock(&lock);
    const struct address *address = rh_range_find(&addresses, host, 1);
    struct rh_symbol *symbol = address ? address->symbols : NULL;
    pthread_rwlock_unlock(&lock);
    return symbol;
}

hipError_t rh_registry_function(const void *host, struct rh_function **function)
{
    struct rh_symbol *symbol = find_symbol(host);
    if (!symbol)
        return hipErrorInvalidDeviceFunction;
    if ((*function = symbol->function))
        return hipSuccess;
    hipError_t err = rh_module_function(symbol->module, symbol->name, function);
    if (!err) {
        (*function)->host = host;
        symbol->function = *function;
    }
    return err == hipErrorNotFound ? hipErrorInvalidDeviceFunction : err;
}

bool rh_registry_follow(const struct rh_function *function, bool (*see)(const char *name, void *context), void *context)
{
    pthread_rwlock_rdlock(&lock);
    const struct rh_symbol *own = function->module->symbols;
    while (own && own->function != function)
        own = own->next_in_module;
    for (const struct rh_symbol *symbol = own;
         symbol && (symbol = symbol->later_in_module) && see(symbol->name, context);)
        continue;
    pthread_rwlock_unlock(&lock);
    return own;
}

hipError_t rh_registry_variable(const void *host, struct rh_device *device, void **address, size_t *size)
{
    const struct rh_symbol *symbol = find_symbol(host);
    hipError_t err = symbol ? rh_module_global(symbol->module, device, symbol->name, address, size) : hipErrorNotFound;
    if (err == hipErrorNotFound && rh_modules_find_managed(host, address, size))
        return hipSuccess;
    return err == hipErrorNotFound ? hipErrorInvalidSymbol : err;
}
