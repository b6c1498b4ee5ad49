/* Allocation and free nodes, and the memory behind them. */
#include "api/graph/work.h"
#include "core/graph/buffer.h"

hipError_t hipGraphAddMemAllocNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                   size_t count, hipMemAllocNodeParams *params)
{
    RH_GRAPH_LOCK();
    const struct rh_graph *found = rh_graph_get(graph);
    struct rh_made made = {hipErrorInvalidValue, NULL};
    if (node && found && params)
        made.status = rh_work_of_allocation(params, found, dependencies, count, &made.work);
    return rh_add_node(node, graph, dependencies, count, made);
}

hipError_t hipGraphAddMemFreeNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                  size_t count, void *ptr)
{
    RH_GRAPH_LOCK();
    struct rh_made made = {0};
    made.status = rh_work_of_free(ptr, &made.work);
    return rh_add_node(node, graph, dependencies, count, made);
}

hipError_t hipDrvGraphAddMemFreeNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                     size_t count, hipDeviceptr_t ptr)
{
    return hipGraphAddMemFreeNode(node, graph, dependencies, count, ptr);
}

hipError_t hipGraphMemAllocNodeGetParams(hipGraphNode_t node, hipMemAllocNodeParams *params)
{
    return RH_READ_NODE(node, hipGraphNodeTypeMemAlloc, params, params.alloc);
}

hipError_t hipGraphMemFreeNodeGetParams(hipGraphNode_t node, void *ptr)
{
    return RH_READ_NODE(node, hipGraphNodeTypeMemFree, (void **)ptr, params.free.dptr);
}

/* A buffer is reserved and used for the same time: from its first launch until it is trimmed. */
hipError_t hipDeviceGetGraphMemAttribute(int ordinal, hipGraphMemAttributeType attribute, void *value)
{
    struct rh_device *device;
    size_t current, peak;
    hipError_t err = rh_device_get(ordinal, &device);
    if (err || (unsigned)attribute > hipGraphMemAttrReservedMemHigh)
        return rh_result(err ? err : hipErrorInvalidValue);
    rh_graph_memory_usage(device, &current, &peak);
    bool high = attribute == hipGraphMemAttrUsedMemHigh || attribute == hipGraphMemAttrReservedMemHigh;
    return RH_DELIVER(hipSuccess, (size_t *)value, high ? peak : current);
}

hipError_t hipDeviceSetGraphMemAttribute(int ordinal, hipGraphMemAttributeType attribute, void *value)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    bool high = attribute == hipGraphMemAttrUsedMemHigh || attribute == hipGraphMemAttrReservedMemHigh;
    if (err || !high || !value || *(const size_t *)value)
        return rh_result(err ? err : hipErrorInvalidValue);
    rh_graph_memory_forget_peak(device);
    return rh_result(hipSuccess);
}

hipError_t hipDeviceGraphMemTrim(int ordinal)
{
    struct rh_device *device;
    hipError_t err = rh_device_get(ordinal, &device);
    return rh_result(err ? err : rh_graph_memory_trim(device));
}
