#include "core/graph/user_object.h"

#include <stdlib.h>

#include "core/base/handle.h"
#include "util/macros.h"

struct user_object {
    void *pointer;
    hipHostFn_t destroy;
    uint64_t references;
};

/* By handle, since a program can release the graph's references as if they were its own. */
struct rh_holding {
    hipUserObject_t handle;
    uint64_t count;
};

static struct user_object *get(hipUserObject_t handle)
{
    return rh_handle_get(RH_HANDLE_USER_OBJECT, handle);
}

hipError_t rh_user_object_create(void *pointer, hipHostFn_t destroy, unsigned count, hipUserObject_t *handle)
{
    struct user_object *object = malloc(sizeof *object);
    hipUserObject_t made = object ? rh_handle_create(RH_HANDLE_USER_OBJECT, object) : NULL;
    if (!made) {
        free(object);
        return hipErrorOutOfMemory;
    }
    *object = (struct user_object){pointer, destroy, count};
    *handle = made;
    return hipSuccess;
}

hipError_t rh_user_object_retain(hipUserObject_t handle, uint64_t count)
{
    struct user_object *object = get(handle);
    if (object)
        object->references += count;
    return object ? hipSuccess : hipErrorInvalidValue;
}

hipError_t rh_user_object_release(hipUserObject_t handle, uint64_t count)
{
    struct user_object *object = get(handle);
    if (!object)
        return hipErrorInvalidValue;
    if (count > object->references || (object->references -= count))
        return hipSuccess;
    rh_handle_take(RH_HANDLE_USER_OBJECT, handle);
    object->destroy(object->pointer);
    free(object);
    return hipSuccess;
}

static struct rh_holding *find(const struct rh_holdings *holdings, hipUserObject_t handle)
{
    for (size_t i = 0; i < holdings->count; i++)
        if (holdings->items[i].handle == handle)
            return &holdings->items[i];
    return NULL;
}

hipError_t rh_holdings_add(struct rh_holdings *holdings, hipUserObject_t handle, uint64_t count, bool move)
{
    struct user_object *object = get(handle);
    if (!object)
        return hipErrorInvalidValue;
    struct rh_holding *holding = find(holdings, handle);
    if (!holding) {
        struct rh_holding *items = realloc(holdings->items, (holdings->count + 1) * sizeof *items);
        if (!items)
            return hipErrorOutOfMemory;
        holdings->items = items;
        holding = &items[holdings->count++];
        *holding = (struct rh_holding){.handle = handle};
    }
    holding->count += count;
    object->references = move ? RH_MAX(object->references, holding->count) : object->references + count;
    return hipSuccess;
}

hipError_t rh_holdings_remove(struct rh_holdings *holdings, hipUserObject_t handle, uint64_t count)
{
    struct rh_holding *holding = find(holdings, handle);
    if (!holding || count > holding->count)
        return get(handle) ? hipSuccess : hipErrorInvalidValue;
    holding->count -= count;
    return rh_user_object_release(handle, count);
}

hipError_t rh_holdings_share(struct rh_holdings *holdings, const struct rh_holdings *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (from->items[i].count &&
            rh_holdings_add(holdings, from->items[i].handle, from->items[i].count, false) == hipErrorOutOfMemory)
            return hipErrorOutOfMemory;
    return hipSuccess;
}

void rh_holdings_finish(struct rh_holdings *holdings)
{
    for (size_t i = 0; i < holdings->count; i++) {
        const struct user_object *object = get(holdings->items[i].handle);
        if (object)
            rh_user_object_release(holdings->items[i].handle, RH_MIN(holdings->items[i].count, object->references));
    }
    free(holdings->items);
    *holdings = (struct rh_holdings){0};
}
