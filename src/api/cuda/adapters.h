/* What src/api/cuda_entry_points.table calls, beside HIP's entry points. A status is HIP's, and goes through rh_result.
 */
#ifndef RH_API_CUDA_ADAPTERS_H
#define RH_API_CUDA_ADAPTERS_H

/* First, so that HIP's types keep their own tags. */
#include "api/api.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "util/macros.h"

/* errors.c */
cudaError_t rh_cuda_status(hipError_t status);
/* The driver has no last error, so this puts back the runtime's. */
CUresult rh_cuda_driver_status(hipError_t status, hipError_t last);
/* Says that something is not supported. */
hipError_t rh_cuda_lacks(const char *what);
const char *rh_cuda_error_name(cudaError_t error);
const char *rh_cuda_error_text(cudaError_t error);
hipError_t rh_cuda_driver_error_name(CUresult error, const char **name);
hipError_t rh_cuda_driver_error_text(CUresult error, const char **text);

/* functions.c */
hipError_t rh_cuda_driver_function(const char *name, void **address, int version, unsigned long long flags,
                                   hipDriverProcAddressQueryResult *result);

/* device.c */
/* What the devices answer as, once the chip is settled. */
unsigned rh_cuda_architecture(void);
void rh_read_cudaDeviceProp(const cudaDeviceProp *from, hipDeviceProp_t *to);
void rh_write_cudaDeviceProp(const hipDeviceProp_t *from, cudaDeviceProp *to);
hipError_t rh_cuda_device_attribute(int *value, cudaDeviceAttr attribute, int ordinal);
hipError_t rh_cuda_capability(int *major, int *minor, int ordinal);
hipError_t rh_cuda_device_init(int ordinal, unsigned device_flags, unsigned flags);
hipError_t rh_cuda_version(int *version);
hipError_t rh_cuda_limit_get(size_t *value, hipLimit_t limit);
hipError_t rh_cuda_limit_set(hipLimit_t limit, size_t value);
hipError_t rh_cuda_stream_context(hipStream_t stream, hipCtx_t *context);

/* memory.c */
void rh_write_cudaPointerAttributes(const hipPointerAttribute_t *from, cudaPointerAttributes *to);
void rh_read_cudaTextureDesc(const cudaTextureDesc *from, hipTextureDesc *to);
void rh_write_cudaTextureDesc(const hipTextureDesc *from, cudaTextureDesc *to);
void rh_read_CUDA_MEMCPY2D(const CUDA_MEMCPY2D *from, hip_Memcpy2D *to);
void rh_read_CUDA_MEMCPY3D(const CUDA_MEMCPY3D *from, HIP_MEMCPY3D *to);
void rh_write_CUDA_MEMCPY3D(const HIP_MEMCPY3D *from, CUDA_MEMCPY3D *to);
void rh_read_CUDA_MEMCPY3D_PEER(const CUDA_MEMCPY3D_PEER *from, HIP_MEMCPY3D *to);
hipError_t rh_cuda_pointer_attribute(void *data, hipPointer_attribute attribute, void *ptr);
hipError_t rh_cuda_pointer_attributes(unsigned count, const hipPointer_attribute *attributes, void **data, void *ptr);
hipError_t rh_cuda_surface_create(hipSurfaceObject_t *surface, const HIP_RESOURCE_DESC *resource);

/* launch.c */
void rh_write_cudaFuncAttributes(const hipFuncAttributes *from, cudaFuncAttributes *to);
hipError_t rh_cuda_function_attribute(int *value, hipFunction_attribute attribute, hipFunction_t function);
hipError_t rh_cuda_function_name(const char **name, const void *kernel);
hipError_t rh_cuda_function_parameter(const void *kernel, size_t index, size_t *offset, size_t *size);
hipError_t rh_cuda_best_block(int *grid, int *block, hipFunction_t function, CUoccupancyB2DSize shared_of,
                              size_t shared, int limit);
/* The list with HIP's end mark, which lasts until the thread's next call. */
void **rh_cuda_extra(void **extra);
hipError_t rh_cuda_launch(const cudaLaunchConfig_t *config, const void *kernel, void **args, hipStream_t usual);
hipError_t rh_cuda_driver_launch(const CUlaunchConfig *config, hipFunction_t function, void **args, void **extra,
                                 hipStream_t usual);
hipError_t rh_cuda_stream_attribute_get(hipStream_t stream, hipLaunchAttributeID id, cudaLaunchAttributeValue *value);
hipError_t rh_cuda_stream_attribute_set(hipStream_t stream, hipLaunchAttributeID id,
                                        const cudaLaunchAttributeValue *value);
hipError_t rh_cuda_node_attribute_get(hipGraphNode_t node, hipLaunchAttributeID id, cudaLaunchAttributeValue *value);
hipError_t rh_cuda_node_attribute_set(hipGraphNode_t node, hipLaunchAttributeID id,
                                      const cudaLaunchAttributeValue *value);

/* link.c. The first passes a status on, and leaves the logs that the options ask for empty. */
hipError_t rh_cuda_empty_logs(hipError_t status, unsigned count, const hipJitOption *options, void **values);
hipError_t rh_cuda_link_create(unsigned count, const hipJitOption *options, void **values, hipLinkState_t *link);
hipError_t rh_cuda_link_data(hipLinkState_t link, void *data, size_t size, const char *name);
hipError_t rh_cuda_link_file(hipLinkState_t link, const char *path);

/* graph.c */
void rh_read_cudaKernelNodeParams(const cudaKernelNodeParams *from, hipKernelNodeParams *to);
void rh_write_cudaKernelNodeParams(const hipKernelNodeParams *from, cudaKernelNodeParams *to);
void rh_read_CUDA_KERNEL_NODE_PARAMS(const CUDA_KERNEL_NODE_PARAMS *from, hipKernelNodeParams *to);
void rh_write_CUDA_KERNEL_NODE_PARAMS(const hipKernelNodeParams *from, CUDA_KERNEL_NODE_PARAMS *to);
void rh_read_cudaMemsetParams(const cudaMemsetParams *from, hipMemsetParams *to);
void rh_write_cudaMemsetParams(const hipMemsetParams *from, cudaMemsetParams *to);
void rh_read_CUDA_MEMSET_NODE_PARAMS(const CUDA_MEMSET_NODE_PARAMS *from, hipMemsetParams *to);
void rh_write_CUDA_MEMSET_NODE_PARAMS(const hipMemsetParams *from, CUDA_MEMSET_NODE_PARAMS *to);
void rh_write_cudaGraphNodeType(const hipGraphNodeType *from, cudaGraphNodeType *to);
void rh_write_CUgraphNodeType(const hipGraphNodeType *from, CUgraphNodeType *to);
/* Passes a status on. Every edge is a full dependency, which is what zeros say. */
hipError_t rh_cuda_plain_edges(hipError_t status, cudaGraphEdgeData *edges, const size_t *count);
hipError_t rh_cuda_instantiate(hipGraphExec_t *exec, hipGraph_t graph, cudaGraphInstantiateParams *params);
hipError_t rh_cuda_exec_update(hipGraphExec_t exec, hipGraph_t graph, cudaGraphExecUpdateResultInfo *outcome);
hipError_t rh_cuda_condition_create(cudaGraphConditionalHandle *handle, hipGraph_t graph, unsigned initial,
                                    unsigned flags);
hipError_t rh_cuda_node_add(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *before, size_t count,
                            cudaGraphNodeParams *params);
hipError_t rh_cuda_node_set(hipGraphNode_t node, const cudaGraphNodeParams *params);
hipError_t rh_cuda_exec_node_set(hipGraphExec_t exec, hipGraphNode_t node, const cudaGraphNodeParams *params);

#endif
