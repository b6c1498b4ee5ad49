/* The opaque handles that programs hold. A handle is a slot's number and generation, not an address, so that one
 * which is stale or made up is refused rather than followed. Looking one up takes no lock. */
#ifndef RH_CORE_BASE_HANDLE_H
#define RH_CORE_BASE_HANDLE_H

enum rh_handle_kind {
    RH_HANDLE_STREAM = 1,
    RH_HANDLE_EVENT,
    RH_HANDLE_MODULE,
    RH_HANDLE_FUNCTION,
    RH_HANDLE_ARRAY,
    RH_HANDLE_POOL,
    RH_HANDLE_PAGES,
    RH_HANDLE_LINK,
    RH_HANDLE_GRAPH,
    RH_HANDLE_NODE,
    RH_HANDLE_EXEC,
    RH_HANDLE_USER_OBJECT,
    RH_HANDLE_RTC_PROGRAM,
};

/* NULL if memory ran out. */
void *rh_handle_create(enum rh_handle_kind kind, void *object);
/* NULL unless `handle` is alive and of that kind. */
void *rh_handle_get(enum rh_handle_kind kind, const void *handle);
/* The same, and ends the handle: of two threads, one gets the object. */
void *rh_handle_take(enum rh_handle_kind kind, const void *handle);
/* `visit` may end handles. */
void rh_handle_each(enum rh_handle_kind kind, void (*visit)(void *object, void *context), void *context);

#endif
