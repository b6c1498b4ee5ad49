/* Copy and fill nodes: adding one, and setting and reading its parameters. A context argument adds nothing, since the
 * addresses tell whose memory is meant. */
#include "api/graph/work.h"

hipError_t hipGraphAddMemcpyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                 size_t count, const hipMemcpy3DParms *params)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_copy_3d(params));
}

hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t node, const hipMemcpy3DParms *params)
{
    return rh_set_node(node, rh_make_copy_3d(params));
}

hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipMemcpy3DParms *params)
{
    return rh_set_exec_node(exec, node, rh_make_copy_3d(params));
}

hipError_t hipGraphMemcpyNodeGetParams(hipGraphNode_t node, hipMemcpy3DParms *params)
{
    return RH_READ_NODE(node, hipGraphNodeTypeMemcpy, params, params.memcpy.copyParams);
}

hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                   size_t count, void *dst, const void *src, size_t size, hipMemcpyKind kind)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_copy_1d(dst, src, size, kind));
}

hipError_t hipGraphMemcpyNodeSetParams1D(hipGraphNode_t node, void *dst, const void *src, size_t size,
                                         hipMemcpyKind kind)
{
    return rh_set_node(node, rh_make_copy_1d(dst, src, size, kind));
}

hipError_t hipGraphExecMemcpyNodeSetParams1D(hipGraphExec_t exec, hipGraphNode_t node, void *dst, const void *src,
                                             size_t size, hipMemcpyKind kind)
{
    return rh_set_exec_node(exec, node, rh_make_copy_1d(dst, src, size, kind));
}

hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                         size_t count, const void *symbol, const void *src, size_t size, size_t offset,
                                         hipMemcpyKind kind)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_copy_to_symbol(symbol, src, size, offset, kind));
}

hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node, const void *symbol, const void *src, size_t size,
                                               size_t offset, hipMemcpyKind kind)
{
    return rh_set_node(node, rh_make_copy_to_symbol(symbol, src, size, offset, kind));
}

hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t exec, hipGraphNode_t node, const void *symbol,
                                                   const void *src, size_t size, size_t offset, hipMemcpyKind kind)
{
    return rh_set_exec_node(exec, node, rh_make_copy_to_symbol(symbol, src, size, offset, kind));
}

hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                           size_t count, void *dst, const void *symbol, size_t size, size_t offset,
                                           hipMemcpyKind kind)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_copy_from_symbol(dst, symbol, size, offset, kind));
}

hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node, void *dst, const void *symbol, size_t size,
                                                 size_t offset, hipMemcpyKind kind)
{
    return rh_set_node(node, rh_make_copy_from_symbol(dst, symbol, size, offset, kind));
}

hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t exec, hipGraphNode_t node, void *dst,
                                                     const void *symbol, size_t size, size_t offset, hipMemcpyKind kind)
{
    return rh_set_exec_node(exec, node, rh_make_copy_from_symbol(dst, symbol, size, offset, kind));
}

hipError_t hipDrvGraphAddMemcpyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                    size_t count, const HIP_MEMCPY3D *params, hipCtx_t context)
{
    (void)context;
    return rh_add_node(node, graph, dependencies, count, rh_make_copy_driver(params));
}

hipError_t hipDrvGraphMemcpyNodeSetParams(hipGraphNode_t node, const HIP_MEMCPY3D *params)
{
    return rh_set_node(node, rh_make_copy_driver(params));
}

hipError_t hipDrvGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const HIP_MEMCPY3D *params,
                                              hipCtx_t context)
{
    (void)context;
    return rh_set_exec_node(exec, node, rh_make_copy_driver(params));
}

static hipMemoryType type_of(hipArray_const_t array, const struct rh_region *region)
{
    return array ? hipMemoryTypeArray : region->kind >= RH_MEMORY_DEVICE ? hipMemoryTypeDevice : hipMemoryTypeHost;
}

static HIP_MEMCPY3D describe_for_driver(const struct rh_work *work)
{
    const hipMemcpy3DParms *params = &work->params.memcpy.copyParams;
    const struct rh_copy *copy = &work->commands->copy;
    size_t texel_size = params->extent.width ? copy->extent.width / params->extent.width : 1;
    hipMemoryType from = type_of(params->srcArray, &copy->from), to = type_of(params->dstArray, &copy->to);
    return (HIP_MEMCPY3D){
        .srcXInBytes = params->srcPos.x * (params->srcArray ? texel_size : 1),
        .srcY = params->srcPos.y,
        .srcZ = params->srcPos.z,
        .srcMemoryType = from,
        .srcHost = from == hipMemoryTypeHost ? params->srcPtr.ptr : NULL,
        .srcDevice = from == hipMemoryTypeDevice ? params->srcPtr.ptr : NULL,
        .srcArray = params->srcArray,
        .srcPitch = params->srcPtr.pitch,
        .srcHeight = params->srcPtr.ysize,
        .dstXInBytes = params->dstPos.x * (params->dstArray ? texel_size : 1),
        .dstY = params->dstPos.y,
        .dstZ = params->dstPos.z,
        .dstMemoryType = to,
        .dstHost = to == hipMemoryTypeHost ? params->dstPtr.ptr : NULL,
        .dstDevice = to == hipMemoryTypeDevice ? params->dstPtr.ptr : NULL,
        .dstArray = params->dstArray,
        .dstPitch = params->dstPtr.pitch,
        .dstHeight = params->dstPtr.ysize,
        .WidthInBytes = copy->extent.width,
        .Height = copy->extent.height,
        .Depth = copy->extent.depth,
    };
}

hipError_t hipDrvGraphMemcpyNodeGetParams(hipGraphNode_t node, HIP_MEMCPY3D *params)
{
    RH_GRAPH_LOCK();
    const struct rh_work *work = rh_work_of_node(node, hipGraphNodeTypeMemcpy);
    return RH_DELIVER(work ? hipSuccess : hipErrorInvalidValue, params, describe_for_driver(work));
}

hipError_t hipGraphAddMemsetNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                 size_t count, const hipMemsetParams *params)
{
    return rh_add_node(node, graph, dependencies, count, rh_make_fill(params));
}

hipError_t hipGraphMemsetNodeSetParams(hipGraphNode_t node, const hipMemsetParams *params)
{
    return rh_set_node(node, rh_make_fill(params));
}

hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const hipMemsetParams *params)
{
    return rh_set_exec_node(exec, node, rh_make_fill(params));
}

hipError_t hipGraphMemsetNodeGetParams(hipGraphNode_t node, hipMemsetParams *params)
{
    return RH_READ_NODE(node, hipGraphNodeTypeMemset, params, params.memset);
}

hipError_t hipDrvGraphAddMemsetNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies,
                                    size_t count, const hipMemsetParams *params, hipCtx_t context)
{
    (void)context;
    return rh_add_node(node, graph, dependencies, count, rh_make_fill(params));
}

hipError_t hipDrvGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const hipMemsetParams *params,
                                              hipCtx_t context)
{
    (void)context;
    return rh_set_exec_node(exec, node, rh_make_fill(params));
}
