/* The memory of allocation nodes. A buffer has its address from the making of its node, and gets physical memory at
 * the first launch, which it keeps until it is trimmed. All functions need the graph lock. */
#ifndef RH_CORE_GRAPH_BUFFER_H
#define RH_CORE_GRAPH_BUFFER_H

#include "core/graph/graph.h"

struct rh_stream;

struct rh_graph_buffer {
    int references; /* of works, and one more while it is live */
    struct rh_device *device;
    void *address;     /* NULL after the device's reset */
    size_t size;       /* a multiple of the page size */
    uint32_t readers;  /* devices that may use it */
    uint64_t mapping;  /* differs each time that it gets memory; 0 while it has none */
    bool live;         /* the launches so far leave it allocated */
    hipGraph_t graph;  /* that allocates it */
    const void *freer; /* the work that frees it, until another allocation takes it over */
    uint64_t mark;     /* for whoever walks a plan */
    struct rh_graph_buffer *previous, *next;
};

/* `before` is what the new node will depend on: memory that is freed by then can serve again. Sets params->dptr. */
hipError_t rh_work_of_allocation(hipMemAllocNodeParams *params, const struct rh_graph *graph,
                                 const hipGraphNode_t *before, size_t count, struct rh_work **result);
hipError_t rh_work_of_free(void *address, struct rh_work **work);

void rh_graph_buffer_release(struct rh_graph_buffer *buffer);
/* Gives it physical memory, if it has none. */
hipError_t rh_graph_buffer_map(struct rh_graph_buffer *buffer);
void rh_graph_buffer_set_live(struct rh_graph_buffer *buffer, bool live);

/* These take the lock themselves. The first is hipFree's part: it fails if no live buffer starts at the address.
 * `stream` is NULL if the caller has waited for the device. */
hipError_t rh_graph_memory_free(void *address, struct rh_stream *stream);
hipError_t rh_graph_memory_trim(struct rh_device *device);
void rh_graph_memory_usage(const struct rh_device *device, size_t *current, size_t *peak);
void rh_graph_memory_forget_peak(const struct rh_device *device);
void rh_graph_memory_reset(const struct rh_device *device);

#endif
