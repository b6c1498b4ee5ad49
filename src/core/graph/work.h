/* What a node does. A work never changes once it is shared, so nodes, clones and executable graphs hold the same one,
 * and setting a node's parameters gives it another. */
#ifndef RH_CORE_GRAPH_WORK_H
#define RH_CORE_GRAPH_WORK_H

#include "core/device/device.h"

/* A type of node that HIP has no name for. See condition.h. */
#define RH_NODE_CONDITIONAL hipGraphNodeTypeCount

enum rh_condition_kind { RH_CONDITION_IF, RH_CONDITION_WHILE, RH_CONDITION_SWITCH };

struct rh_condition {
    uint32_t *word;
    uint64_t allocation; /* the id of the word's */
    uint32_t initial;
    bool has_initial;
    enum rh_condition_kind kind;
};

struct rh_work {
    atomic_int references;
    hipGraphNodeParams params;     /* for the program to read back; what they point to is the work's own */
    hipBatchMemOpNodeParams batch; /* likewise: `params` has no room for these */
    hipAccessPolicyWindow window;  /* a kernel's hints, which no device acts on */
    int priority;
    struct rh_condition condition;
    bool names_direction; /* a copy whose kind the program gave, and capture did not deduce */

    struct rh_device *device;       /* where it runs; NULL if anywhere */
    uint64_t life;                  /* how often that device had been reset */
    struct rh_graph_buffer *buffer; /* what a memory node allocates or frees */
    void *storage;
    size_t command_count;
    struct rh_command commands[];
};

/* With `command_count` zeroed commands and `storage_size` bytes. NULL if memory ran out. */
struct rh_work *rh_work_create(hipGraphNodeType type, struct rh_device *device, size_t command_count,
                               size_t storage_size);
struct rh_work *rh_work_retain(struct rh_work *work);
/* Needs the graph lock if the work is a memory node's. Accepts NULL. */
void rh_work_release(struct rh_work *work);

/* Takes a launch, copy, fill, host call, routine, or a write of or wait for a value. Keeps nothing that it points to,
 * and derives the parameters from it. */
hipError_t rh_work_of_command(const struct rh_command *command, struct rh_device *device, struct rh_work **result);
hipError_t rh_work_of_event(hipGraphNodeType type, hipEvent_t handle, struct rh_work **work);
hipError_t rh_work_of_nothing(hipGraphNodeType type, struct rh_work **work);

/* Whether the work's device has been reset since it was made, taking its kernels and memory along. */
bool rh_work_is_stale(const struct rh_work *work);
/* Makes the device's works stale. */
void rh_works_reset(const struct rh_device *device);

/* The most bytes that a hint for the cache may cover. Only CUDA's later architectures take such hints. */
int rh_window_limit(void);

/* The direction that a copy really has. */
hipMemcpyKind rh_copy_direction(const struct rh_copy *copy);

#endif
