/* The C++ forms of the runtime API, which take typed pointers, kernels and variables. Part of cuda_runtime.h. */
#ifndef ROSEHIP_CUDA_RUNTIME_OVERLOADS_H
#define ROSEHIP_CUDA_RUNTIME_OVERLOADS_H

#include "../../cuda_runtime_api.h"

#include <hip/hip_runtime_api.h>

extern "C++" {

template <class T> inline cudaError_t cudaMalloc(T **ptr, size_t size)
{
    return cudaMalloc((void **)ptr, size);
}

template <class T> inline cudaError_t cudaMallocPitch(T **ptr, size_t *pitch, size_t width, size_t height)
{
    return cudaMallocPitch((void **)ptr, pitch, width, height);
}

template <class T> inline cudaError_t cudaMallocManaged(T **ptr, size_t size, unsigned flags = cudaMemAttachGlobal)
{
    return cudaMallocManaged((void **)ptr, size, flags);
}

template <class T> inline cudaError_t cudaHostAlloc(T **ptr, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)ptr, size, flags);
}

template <class T> inline cudaError_t cudaMallocHost(T **ptr, size_t size, unsigned flags = cudaHostAllocDefault)
{
    return flags ? cudaHostAlloc((void **)ptr, size, flags) : cudaMallocHost((void **)ptr, size);
}

template <class T> inline cudaError_t cudaHostGetDevicePointer(T **ptr, void *hostPtr, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)ptr, hostPtr, flags);
}

template <class T> inline cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaStream_t stream)
{
    return cudaMallocAsync((void **)ptr, size, stream);
}

template <class T>
inline cudaError_t cudaMallocFromPoolAsync(T **ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return cudaMallocFromPoolAsync((void **)ptr, size, pool, stream);
}

template <class T> inline cudaError_t cudaMallocAsync(T **ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return cudaMallocFromPoolAsync(ptr, size, pool, stream);
}

inline cudaError_t cudaMemAdvise(const void *ptr, size_t size, cudaMemoryAdvise advice, cudaMemLocation location)
{
    return cudaMemAdvise_v2(ptr, size, advice, location);
}

inline cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t size, cudaMemLocation location, unsigned flags,
                                        cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync_v2(ptr, size, location, flags, stream);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

template <class T> inline cudaError_t cudaGetSymbolAddress(void **ptr, const T &symbol)
{
    return cudaGetSymbolAddress(ptr, (const void *)__builtin_addressof(symbol));
}

template <class T> inline cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol)
{
    return cudaGetSymbolSize(size, (const void *)__builtin_addressof(symbol));
}

template <class T>
inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *src, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol((const void *)__builtin_addressof(symbol), src, size, offset, kind);
}

template <class T>
inline cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *src, size_t size, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0)
{
    return cudaMemcpyToSymbolAsync((const void *)__builtin_addressof(symbol), src, size, offset, kind, stream);
}

template <class T>
inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                  const cudaGraphNode_t *before, size_t count, const T &symbol,
                                                  const void *src, size_t size, size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphAddMemcpyNodeToSymbol(node, graph, before, count, (const void *)__builtin_addressof(symbol), src,
                                          size, offset, kind);
}

template <class T>
inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol, const void *src,
                                                        size_t size, size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)__builtin_addressof(symbol), src, size, offset,
                                                kind);
}

template <class T>
inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, const T &symbol,
                                                            const void *src, size_t size, size_t offset,
                                                            cudaMemcpyKind kind)
{
    return cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)__builtin_addressof(symbol), src, size,
                                                    offset, kind);
}

template <class T>
inline cudaError_t cudaMemcpyFromSymbol(void *dst, const T &symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(dst, (const void *)__builtin_addressof(symbol), size, offset, kind);
}

template <class T>
inline cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const T &symbol, size_t size, size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0)
{
    return cudaMemcpyFromSymbolAsync(dst, (const void *)__builtin_addressof(symbol), size, offset, kind, stream);
}

template <class T>
inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                    const cudaGraphNode_t *before, size_t count, void *dst,
                                                    const T &symbol, size_t size, size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphAddMemcpyNodeFromSymbol(node, graph, before, count, dst, (const void *)__builtin_addressof(symbol),
                                            size, offset, kind);
}

template <class T>
inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst, const T &symbol, size_t size,
                                                          size_t offset, cudaMemcpyKind kind)
{
    return cudaGraphMemcpyNodeSetParamsFromSymbol(node, dst, (const void *)__builtin_addressof(symbol), size, offset,
                                                  kind);
}

template <class T>
inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void *dst,
                                                              const T &symbol, size_t size, size_t offset,
                                                              cudaMemcpyKind kind)
{
    return cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, (const void *)__builtin_addressof(symbol), size,
                                                      offset, kind);
}

template <class T> inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T> inline cudaError_t cudaFuncGetName(const char **name, T *kernel)
{
    return cudaFuncGetName(name, (const void *)kernel);
}

template <class T> inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config)
{
    return cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T> inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config)
{
    return cudaFuncSetSharedMemConfig((const void *)kernel, config);
}

template <class T> inline cudaError_t cudaGetKernel(cudaKernel_t *found, T *kernel)
{
    return cudaGetKernel(found, (const void *)kernel);
}

template <class T>
inline cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes = 0,
                                    cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class T>
inline cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes = 0,
                                               cudaStream_t stream = 0)
{
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, args, sharedBytes, stream);
}

template <class... Parameters, class... Arguments>
inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                                      Arguments &&...arguments)
{
    return [&](Parameters... converted) {
        void *pointers[] = {(void *)__builtin_addressof(converted)..., nullptr};
        return cudaLaunchKernelExC(config, (const void *)kernel, pointers);
    }(static_cast<Arguments &&>(arguments)...);
}

template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int blockSize,
                                                                 size_t sharedBytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize, sharedBytes);
}

template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                                          size_t sharedBytes, unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, blockSize, sharedBytes,
                                                                  flags);
}

template <class T>
inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, T *kernel, int blocks, int blockSize)
{
    return cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void *)kernel, blocks, blockSize);
}

template <class T>
inline cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, T *kernel, const cudaLaunchConfig_t *config)
{
    return cudaOccupancyMaxPotentialClusterSize(size, (const void *)kernel, config);
}

template <class T>
inline cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, T *kernel, const cudaLaunchConfig_t *config)
{
    return cudaOccupancyMaxActiveClusters(clusters, (const void *)kernel, config);
}

template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, T kernel, size_t sharedBytes = 0,
                                                      int limit = 0)
{
    return (cudaError_t)hipOccupancyMaxPotentialBlockSize(gridSize, blockSize, (const void *)kernel, sharedBytes,
                                                          limit);
}

template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, T kernel,
                                                               size_t sharedBytes = 0, int limit = 0, unsigned = 0)
{
    return cudaOccupancyMaxPotentialBlockSize(gridSize, blockSize, kernel, sharedBytes, limit);
}

template <class SharedBytes, class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize, T kernel,
                                                                  SharedBytes sharedBytesOf, int limit = 0)
{
    return (cudaError_t)hipOccupancyMaxPotentialBlockSizeVariableSMem(gridSize, blockSize, kernel, sharedBytesOf,
                                                                      limit);
}

template <class SharedBytes, class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize, int *blockSize, T kernel,
                                                                           SharedBytes sharedBytesOf, int limit = 0,
                                                                           unsigned = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(gridSize, blockSize, kernel, sharedBytesOf, limit);
}

template <class T>
inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned references, unsigned flags)
{
    return cudaUserObjectCreate(object, owned, [](void *held) { delete (T *)held; }, references, flags);
}

/* The forms of CUDA 11. */
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, cudaGraphNode_t *errorNode, char *log,
                                        size_t logSize)
{
    if (errorNode)
        *errorNode = nullptr;
    if (log && logSize)
        *log = 0;
    return cudaGraphInstantiate(exec, graph);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t *errorNode,
                                       cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo outcome = {};
    cudaError_t err = cudaGraphExecUpdate(exec, graph, &outcome);
    if (errorNode)
        *errorNode = outcome.errorNode;
    if (result)
        *result = outcome.result;
    return err;
}

/* The forms of CUDA 13. */
inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *before,
                                    const cudaGraphEdgeData *edges, size_t count, cudaGraphNodeParams *params)
{
    return cudaGraphAddNode_v2(node, graph, before, edges, count, params);
}

inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                            const cudaGraphEdgeData *edges, size_t count)
{
    return cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}
}

#endif
