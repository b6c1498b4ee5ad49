/* Kernel, host, event, child graph and batch nodes: adding one, and setting and reading its parameters. */
#include "api/graph/work.h"

hipError_t hipGraphAddKernelNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                 size_t count, const hipKernelNodeParams *params)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_kernel(params, (struct rh_kernel_attributes){0}));
}

hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t node, const hipKernelNodeParams *params)
{
    return rh_set_node(node, rh_make_kernel(params, rh_kernel_attributes_of(node)));
}

hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const hipKernelNodeParams *params)
{
    return rh_set_exec_node(exec, node, rh_make_kernel(params, rh_kernel_attributes_of(node)));
}

hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t node, hipKernelNodeParams *params)
{
    return RH_READ_NODE(node, hipGraphNodeTypeKernel, params, params.kernel);
}

static hipError_t set_attributes(hipGraphNode_t node, struct rh_kernel_attributes attributes)
{
    RH_GRAPH_LOCK();
    const struct rh_work *work = rh_work_of_node(node, hipGraphNodeTypeKernel);
    return work ? rh_set_node(node, rh_remake_kernel(work, attributes)) : rh_result(hipErrorInvalidValue);
}

static bool is_window(const hipAccessPolicyWindow *window)
{
    return window->num_bytes <= (size_t)rh_window_limit() && window->hitRatio >= 0 && window->hitRatio <= 1 &&
           window->missProp != hipAccessPropertyPersisting;
}

hipError_t hipGraphKernelNodeSetAttribute(hipGraphNode_t node, hipLaunchAttributeID attribute,
                                          const hipLaunchAttributeValue *value)
{
    struct rh_kernel_attributes attributes = rh_kernel_attributes_of(node);
    if (value && attribute == hipLaunchAttributeAccessPolicyWindow && is_window(&value->accessPolicyWindow))
        attributes.window = value->accessPolicyWindow;
    else if (value && attribute == hipLaunchAttributeCooperative)
        attributes.cooperative = value->cooperative;
    else if (value && attribute == hipLaunchAttributePriority)
        attributes.priority = value->priority;
    else
        return rh_result(hipErrorInvalidValue);
    return set_attributes(node, attributes);
}

hipError_t hipGraphKernelNodeGetAttribute(hipGraphNode_t node, hipLaunchAttributeID attribute,
                                          hipLaunchAttributeValue *value)
{
    RH_GRAPH_LOCK();
    const struct rh_work *work = value ? rh_work_of_node(node, hipGraphNodeTypeKernel) : NULL;
    if (work && attribute == hipLaunchAttributeAccessPolicyWindow)
        value->accessPolicyWindow = work->window;
    else if (work && attribute == hipLaunchAttributeCooperative)
        value->cooperative = work->commands->launch.cooperative;
    else if (work && attribute == hipLaunchAttributePriority)
        value->priority = work->priority;
    else
        return rh_result(hipErrorInvalidValue);
    return rh_result(hipSuccess);
}

hipError_t hipGraphKernelNodeCopyAttributes(hipGraphNode_t from, hipGraphNode_t to)
{
    RH_GRAPH_LOCK();
    if (!rh_work_of_node(from, hipGraphNodeTypeKernel))
        return rh_result(hipErrorInvalidValue);
    return set_attributes(to, rh_kernel_attributes_of(from));
}

hipError_t hipGraphAddHostNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                               const hipHostNodeParams *params)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_host(params));
}

hipError_t hipGraphHostNodeSetParams(hipGraphNode_t node, const hipHostNodeParams *params)
{
    return rh_set_node(node, rh_make_host(params));
}

hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const hipHostNodeParams *params)
{
    return rh_set_exec_node(exec, node, rh_make_host(params));
}

hipError_t hipGraphHostNodeGetParams(hipGraphNode_t node, hipHostNodeParams *params)
{
    return RH_READ_NODE(node, hipGraphNodeTypeHost, params, params.host);
}

hipError_t hipGraphAddEventRecordNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                      size_t count, hipEvent_t event)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_event(hipGraphNodeTypeEventRecord, event));
}

hipError_t hipGraphEventRecordNodeSetEvent(hipGraphNode_t node, hipEvent_t event)
{
    return rh_set_node(node, rh_make_event(hipGraphNodeTypeEventRecord, event));
}

hipError_t hipGraphExecEventRecordNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node, hipEvent_t event)
{
    return rh_set_exec_node(exec, node, rh_make_event(hipGraphNodeTypeEventRecord, event));
}

hipError_t hipGraphEventRecordNodeGetEvent(hipGraphNode_t node, hipEvent_t *event)
{
    return RH_READ_NODE(node, hipGraphNodeTypeEventRecord, event, params.eventRecord.event);
}

hipError_t hipGraphAddEventWaitNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                    size_t count, hipEvent_t event)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_event(hipGraphNodeTypeWaitEvent, event));
}

hipError_t hipGraphEventWaitNodeSetEvent(hipGraphNode_t node, hipEvent_t event)
{
    return rh_set_node(node, rh_make_event(hipGraphNodeTypeWaitEvent, event));
}

hipError_t hipGraphExecEventWaitNodeSetEvent(hipGraphExec_t exec, hipGraphNode_t node, hipEvent_t event)
{
    return rh_set_exec_node(exec, node, rh_make_event(hipGraphNodeTypeWaitEvent, event));
}

hipError_t hipGraphEventWaitNodeGetEvent(hipGraphNode_t node, hipEvent_t *event)
{
    return RH_READ_NODE(node, hipGraphNodeTypeWaitEvent, event, params.eventWait.event);
}

hipError_t hipGraphAddBatchMemOpNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                     size_t count, const hipBatchMemOpNodeParams *params)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_batch(params));
}

hipError_t hipGraphBatchMemOpNodeSetParams(hipGraphNode_t node, hipBatchMemOpNodeParams *params)
{
    return rh_set_node(node, rh_make_batch(params));
}

hipError_t hipGraphExecBatchMemOpNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node,
                                               const hipBatchMemOpNodeParams *params)
{
    return rh_set_exec_node(exec, node, rh_make_batch(params));
}

hipError_t hipGraphBatchMemOpNodeGetParams(hipGraphNode_t node, hipBatchMemOpNodeParams *params)
{
    return RH_READ_NODE(node, hipGraphNodeTypeBatchMemOp, params, batch);
}

hipError_t hipGraphAddChildGraphNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                     size_t count, hipGraph_t child)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_child(child));
}

hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipGraph_t child)
{
    return rh_set_exec_node(exec, node, rh_make_child(child));
}

hipError_t hipGraphChildGraphNodeGetGraph(hipGraphNode_t node, hipGraph_t *child)
{
    RH_GRAPH_LOCK();
    const struct rh_node *found = rh_node_get(node);
    return RH_DELIVER(found && found->work->params.type == hipGraphNodeTypeGraph ? hipSuccess : hipErrorInvalidValue,
                      child, found->child->handle);
}

hipError_t hipGraphAddEmptyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                size_t count)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_empty());
}

hipError_t hipGraphAddNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                           hipGraphNodeParams *params)
{
    if (params && params->type == hipGraphNodeTypeMemAlloc)
        return hipGraphAddMemAllocNode(node, graph, dependencies, count, &params->alloc);
    if (params && params->type == hipGraphNodeTypeMemFree)
        return hipGraphAddMemFreeNode(node, graph, dependencies, count, params->free.dptr);
    return rh_add_node(node, graph, dependencies, count, rh_make_any(params, NULL));
}

hipError_t hipGraphNodeSetParams(hipGraphNode_t node, hipGraphNodeParams *params)
{
    return rh_set_node(node, rh_make_any(params, node));
}

hipError_t hipGraphExecNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipGraphNodeParams *params)
{
    return rh_set_exec_node(exec, node, rh_make_any(params, node));
}
