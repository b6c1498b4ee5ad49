/* User objects: a program's destructor, called when neither it nor any graph holds a reference. All functions need
 * the graph lock. */
#ifndef RH_CORE_GRAPH_USER_OBJECT_H
#define RH_CORE_GRAPH_USER_OBJECT_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>

hipError_t rh_user_object_create(void *pointer, hipHostFn_t destroy, unsigned count, hipUserObject_t *handle);
hipError_t rh_user_object_retain(hipUserObject_t handle, uint64_t count);
/* As on AMD's platform, giving up more references than there are gives up none. */
hipError_t rh_user_object_release(hipUserObject_t handle, uint64_t count);

/* The references that one graph holds. Starts as {0}. */
struct rh_holdings {
    struct rh_holding *items;
    size_t count;
};

/* With `move`, takes over the caller's references rather than making new ones. */
hipError_t rh_holdings_add(struct rh_holdings *holdings, hipUserObject_t handle, uint64_t count, bool move);
hipError_t rh_holdings_remove(struct rh_holdings *holdings, hipUserObject_t handle, uint64_t count);
/* Adds new references to all that `from` holds. */
hipError_t rh_holdings_share(struct rh_holdings *holdings, const struct rh_holdings *from);
void rh_holdings_finish(struct rh_holdings *holdings);

#endif
