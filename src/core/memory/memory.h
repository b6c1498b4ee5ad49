/* The table of all memory that HIP knows, and the plain ways to get some. */
#ifndef RH_CORE_MEMORY_MEMORY_H
#define RH_CORE_MEMORY_MEMORY_H

#include "core/base/range.h"
#include "core/device/device.h"

/* Where memory came from decides who may free it. */
enum rh_origin {
    RH_ORIGIN_MALLOC,     /* hipMalloc and its pinned and managed kin */
    RH_ORIGIN_RUNTIME,    /* variables, arrays, descriptors, the heap */
    RH_ORIGIN_REGISTERED, /* hipHostRegister */
    RH_ORIGIN_POOL,
    RH_ORIGIN_GRAPH,    /* an allocation node's */
    RH_ORIGIN_MAPPED,   /* hipMemMap */
    RH_ORIGIN_IMPORTED, /* from another process */
};

struct rh_allocation {
    struct rh_range range;
    enum rh_memory_kind kind;
    enum rh_origin origin;
    struct rh_device *device;   /* whose it is, to the program */
    struct rh_device *provider; /* whose back end made it: a GPU makes the pinned and managed memory of all devices */
    size_t held;                /* bytes taken from the back end */
    char *device_start;         /* where kernels see it; differs from the range only for registered memory */
    uint64_t id;
    unsigned flags;           /* as the program gave them */
    hipMemAccessFlags access; /* the most that any device may do */
    bool synchronous;         /* HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS */
    void *detail;             /* a pool's block, a mapping, or managed memory's advice (from malloc) */
    struct rh_allocation *link;
};

/* `size` is not 0. */
hipError_t rh_memory_allocate(struct rh_device *device, enum rh_memory_kind kind, enum rh_origin origin, size_t size,
                              unsigned flags, void **address);
hipError_t rh_memory_register(struct rh_device *device, void *host, size_t size, unsigned flags);
/* Undoes either, given its first address. False if there is none of that origin. The caller has waited for one device;
 * what was allocated outlasts the work that the others have. */
bool rh_memory_release(void *address, enum rh_origin origin);

/* For memory that the caller gets and returns itself. Fills in the id, and the provider and address if they are 0. */
hipError_t rh_memory_track(const struct rh_allocation *allocation);
/* Takes out the entry of that origin which starts at `address`. */
bool rh_memory_untrack(const void *address, enum rh_origin origin, struct rh_allocation *allocation);

/* Copies the entry that holds `address`. */
bool rh_memory_find(const void *address, struct rh_allocation *allocation);
/* Whether `size` bytes at an address in `first` are all there, and allow `access`. Mappings that touch count as one. */
bool rh_memory_spans(const struct rh_allocation *first, const void *address, size_t size, hipMemAccessFlags access);
/* Calls `change` on the entry that holds `address`, under the table's lock; hipErrorInvalidValue if there is none. */
hipError_t rh_memory_update(const void *address, hipError_t (*change)(struct rh_allocation *allocation, void *context),
                            void *context);
/* Differs after any entry has come or gone. */
uint64_t rh_memory_epoch(void);
/* Whether such device memory was asked for so that others see a kernel's writes while it runs. */
bool rh_memory_is_coherent(enum rh_origin origin, unsigned flags);

void rh_memory_reset(struct rh_device *device);

#endif
