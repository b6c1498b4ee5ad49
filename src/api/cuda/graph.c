/* The nodes of graphs, where CUDA's descriptions differ from HIP's. */
#include "api/cuda/adapters.h"
#include "core/graph/condition.h"

#define SAME(member) .member = (__typeof__(to->member))from->member
#define KERNEL SAME(func), SAME(sharedMemBytes), SAME(kernelParams)
#define FILL {SAME(dst), SAME(pitch), SAME(value), SAME(elementSize), SAME(width), SAME(height)}

/* Programs leave `extra` unset beside kernelParams. */
void rh_read_cudaKernelNodeParams(const cudaKernelNodeParams *from, hipKernelNodeParams *to)
{
    *to = (hipKernelNodeParams){KERNEL, .gridDim = from->gridDim, .blockDim = from->blockDim,
                                .extra = from->kernelParams ? NULL : rh_cuda_extra(from->extra)};
}

void rh_write_cudaKernelNodeParams(const hipKernelNodeParams *from, cudaKernelNodeParams *to)
{
    *to = (cudaKernelNodeParams){KERNEL, .gridDim = from->gridDim, .blockDim = from->blockDim};
}

void rh_read_CUDA_KERNEL_NODE_PARAMS(const CUDA_KERNEL_NODE_PARAMS *from, hipKernelNodeParams *to)
{
    *to = (hipKernelNodeParams){KERNEL, .gridDim = {from->gridDimX, from->gridDimY, from->gridDimZ},
                                .blockDim = {from->blockDimX, from->blockDimY, from->blockDimZ},
                                .extra = from->kernelParams ? NULL : rh_cuda_extra(from->extra)};
    if (!to->func)
        to->func = from->kern;
}

void rh_write_CUDA_KERNEL_NODE_PARAMS(const hipKernelNodeParams *from, CUDA_KERNEL_NODE_PARAMS *to)
{
    *to = (CUDA_KERNEL_NODE_PARAMS){KERNEL,
                                    .gridDimX = from->gridDim.x,
                                    .gridDimY = from->gridDim.y,
                                    .gridDimZ = from->gridDim.z,
                                    .blockDimX = from->blockDim.x,
                                    .blockDimY = from->blockDim.y,
                                    .blockDimZ = from->blockDim.z};
}

void rh_read_cudaMemsetParams(const cudaMemsetParams *from, hipMemsetParams *to)
{
    *to = (hipMemsetParams)FILL;
}

void rh_write_cudaMemsetParams(const hipMemsetParams *from, cudaMemsetParams *to)
{
    *to = (cudaMemsetParams)FILL;
}

void rh_read_CUDA_MEMSET_NODE_PARAMS(const CUDA_MEMSET_NODE_PARAMS *from, hipMemsetParams *to)
{
    *to = (hipMemsetParams)FILL;
}

void rh_write_CUDA_MEMSET_NODE_PARAMS(const hipMemsetParams *from, CUDA_MEMSET_NODE_PARAMS *to)
{
    *to = (CUDA_MEMSET_NODE_PARAMS)FILL;
}

void rh_write_CUgraphNodeType(const hipGraphNodeType *from, CUgraphNodeType *to)
{
    if (*from == hipGraphNodeTypeMemcpyFromSymbol || *from == hipGraphNodeTypeMemcpyToSymbol)
        *to = CU_GRAPH_NODE_TYPE_MEMCPY;
    else if (*from == RH_NODE_CONDITIONAL)
        *to = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    else
        *to = *from == hipGraphNodeTypeBatchMemOp ? CU_GRAPH_NODE_TYPE_BATCH_MEM_OP : (CUgraphNodeType)*from;
}

void rh_write_cudaGraphNodeType(const hipGraphNodeType *from, cudaGraphNodeType *to)
{
    CUgraphNodeType type;
    rh_write_CUgraphNodeType(from, &type);
    *to = (cudaGraphNodeType)type;
}

hipError_t rh_cuda_plain_edges(hipError_t status, cudaGraphEdgeData *edges, const size_t *count)
{
    if (!status && edges)
        memset(edges, 0, *count * sizeof *edges);
    return status;
}

hipError_t rh_cuda_instantiate(hipGraphExec_t *exec, hipGraph_t graph, cudaGraphInstantiateParams *params)
{
    if (!params)
        return rh_result(hipErrorInvalidValue);
    hipGraphInstantiateParams own = {.flags = params->flags, .uploadStream = (hipStream_t)params->uploadStream};
    hipError_t err = hipGraphInstantiateWithParams(exec, graph, &own);
    params->errNode_out = (cudaGraphNode_t)own.errNode_out;
    params->result_out = (cudaGraphInstantiateResult)own.result_out;
    return err;
}

hipError_t rh_cuda_exec_update(hipGraphExec_t exec, hipGraph_t graph, cudaGraphExecUpdateResultInfo *outcome)
{
    if (!outcome)
        return rh_result(hipErrorInvalidValue);
    hipGraphNode_t culprit = NULL;
    hipGraphExecUpdateResult result = hipGraphExecUpdateError;
    hipError_t err = hipGraphExecUpdate(exec, graph, &culprit, &result);
    *outcome = (cudaGraphExecUpdateResultInfo){(cudaGraphExecUpdateResult)result, (cudaGraphNode_t)culprit, NULL};
    return err;
}

static hipError_t read_node(const cudaGraphNodeParams *from, hipGraphNodeParams *to)
{
    _Static_assert(sizeof *to == sizeof *from, "the layouts differ");
    if (!from)
        return rh_result(hipErrorInvalidValue);
    if (from->type == cudaGraphNodeTypeConditional)
        return rh_cuda_lacks("setting the parameters of a conditional node");
    memcpy(to, from, sizeof *to);
    /* The forms in the union begin as the older ones do. */
    if (from->type == cudaGraphNodeTypeKernel)
        rh_read_cudaKernelNodeParams((const cudaKernelNodeParams *)&from->kernel, &to->kernel);
    else if (from->type == cudaGraphNodeTypeMemset)
        rh_read_cudaMemsetParams((const cudaMemsetParams *)&from->memset, &to->memset);
    return from->type > cudaGraphNodeTypeMemFree ? rh_result(hipErrorInvalidValue) : hipSuccess;
}

hipError_t rh_cuda_condition_create(cudaGraphConditionalHandle *handle, hipGraph_t graph, unsigned initial,
                                    unsigned flags)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    uint64_t made = 0;
    if (!handle || !found || flags > cudaGraphCondAssignDefault)
        return rh_result(hipErrorInvalidValue);
    return RH_DELIVER(rh_condition_create(found, flags ? &initial : NULL, &made), handle, made);
}

static hipError_t add_conditional(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count,
                                  cudaConditionalNodeParams *params)
{
    RH_GRAPH_LOCK();
    struct rh_graph *found = rh_graph_get(graph);
    if (!node || !found)
        return rh_result(hipErrorInvalidValue);
    return rh_result(rh_condition_add_node(found, before, count, params->handle, (enum rh_condition_kind)params->type,
                                           params->size, node, (hipGraph_t **)&params->phGraph_out));
}

hipError_t rh_cuda_node_add(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count,
                            cudaGraphNodeParams *params)
{
    if (params && params->type == cudaGraphNodeTypeConditional)
        return add_conditional(node, graph, before, count, &params->conditional);
    hipGraphNodeParams own;
    hipError_t err = read_node(params, &own);
    if (!err && !(err = hipGraphAddNode(node, graph, before, count, &own)) && own.type == hipGraphNodeTypeMemAlloc)
        params->alloc.dptr = own.alloc.dptr;
    return err;
}

hipError_t rh_cuda_node_set(hipGraphNode_t node, const cudaGraphNodeParams *params)
{
    hipGraphNodeParams own;
    hipError_t err = read_node(params, &own);
    return err ? err : hipGraphNodeSetParams(node, &own);
}

hipError_t rh_cuda_exec_node_set(hipGraphExec_t exec, hipGraphNode_t node, const cudaGraphNodeParams *params)
{
    hipGraphNodeParams own;
    hipError_t err = read_node(params, &own);
    return err ? err : hipGraphExecNodeSetParams(exec, node, &own);
}
