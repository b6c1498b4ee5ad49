/* Turns each of HIP's ways to describe a node into a work, and gives a work to a graph, a node or an executable
 * graph. Most entry points are one of each. */
#ifndef RH_API_GRAPH_WORK_H
#define RH_API_GRAPH_WORK_H

#include "api/api.h"
#include "core/graph/graph.h"

/* The work is NULL unless the status is hipSuccess. */
struct rh_made {
    hipError_t status;
    struct rh_work *work;
};

/* What describes a kernel node beside its parameters. */
struct rh_kernel_attributes {
    bool cooperative;
    int priority;
    hipAccessPolicyWindow window;
};

/* Needs no lock. All zero for what is no kernel node. */
struct rh_kernel_attributes rh_kernel_attributes_of(hipGraphNode_t node);

/* These take the current device, and no lock: a kernel may have to be compiled. */
struct rh_made rh_make_kernel(const hipKernelNodeParams *params, struct rh_kernel_attributes attributes);
struct rh_made rh_make_copy_3d(const hipMemcpy3DParms *params);
struct rh_made rh_make_copy_driver(const HIP_MEMCPY3D *params);
struct rh_made rh_make_copy_1d(void *dst, const void *src, size_t size, hipMemcpyKind kind);
struct rh_made rh_make_copy_to_symbol(const void *symbol, const void *src, size_t size, size_t offset,
                                      hipMemcpyKind kind);
struct rh_made rh_make_copy_from_symbol(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind);
struct rh_made rh_make_fill(const hipMemsetParams *params);
struct rh_made rh_make_host(const hipHostNodeParams *params);
struct rh_made rh_make_batch(const hipBatchMemOpNodeParams *params);
struct rh_made rh_make_event(hipGraphNodeType type, hipEvent_t event);
struct rh_made rh_make_child(hipGraph_t graph);
struct rh_made rh_make_empty(void);
/* Any type but the memory nodes', which depend on their place in a graph. `node` may be NULL. */
struct rh_made rh_make_any(const hipGraphNodeParams *params, hipGraphNode_t node);

/* The same kernel, on the device that it was made for. */
struct rh_made rh_remake_kernel(const struct rh_work *work, struct rh_kernel_attributes attributes);

/* These take over the work, and return through rh_result. */
hipError_t rh_add_node(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count,
                       struct rh_made made);
hipError_t rh_set_node(hipGraphNode_t node, struct rh_made made);
hipError_t rh_set_exec_node(hipGraphExec_t exec, hipGraphNode_t node, struct rh_made made);

/* Needs the graph lock. NULL unless the node is alive and of that type. */
struct rh_work *rh_work_of_node(hipGraphNode_t node, hipGraphNodeType type);

/* Stores a member of the work of a node that has the given type, and returns through rh_result. */
#define RH_READ_NODE(node, type, destination, member)                                                                  \
    __extension__({                                                                                                    \
        RH_GRAPH_LOCK();                                                                                               \
        const struct rh_work *read = rh_work_of_node(node, type);                                                      \
        RH_DELIVER(read ? hipSuccess : hipErrorInvalidValue, destination, read->member);                               \
    })

#endif
