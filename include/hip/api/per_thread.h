/* The forms in which a null stream means the calling thread's own. */
#ifndef ROSEHIP_API_PER_THREAD_H
#define ROSEHIP_API_PER_THREAD_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_PT_API_H

#include <hip/api/device.h>
#include <hip/api/graph_types.h>

__ROSEHIP_API_BEGIN

hipError_t hipEventRecord_spt(hipEvent_t event, hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipGetDriverEntryPoint_spt(const char *name, void **address, unsigned long long flags,
                                      hipDriverEntryPointQueryResult *result);
hipError_t hipGraphLaunch_spt(hipGraphExec_t, hipStream_t);
hipError_t hipLaunchCooperativeKernel_spt(const void *kernel, dim3 grid, dim3 block, void **args, uint32_t sharedBytes,
                                          hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipLaunchHostFunc_spt(hipStream_t stream, hipHostFn_t function, void *userData);
hipError_t hipLaunchKernel_spt(const void *kernel, dim3 grid, dim3 block, void **args, size_t sharedBytes,
                               hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DAsync_spt(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
                                size_t height, hipMemcpyKind kind,
                                hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DFromArrayAsync_spt(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y,
                                         size_t width, size_t height, hipMemcpyKind kind,
                                         hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DFromArray_spt(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y, size_t width,
                                    size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2DToArrayAsync_spt(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch,
                                       size_t width, size_t height, hipMemcpyKind kind,
                                       hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DToArray_spt(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch, size_t width,
                                  size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2D_spt(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                           hipMemcpyKind kind);
hipError_t hipMemcpy3DAsync_spt(const hipMemcpy3DParms *copy, hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy3D_spt(const hipMemcpy3DParms *copy);
hipError_t hipMemcpyAsync_spt(void *dst, const void *src, size_t size, hipMemcpyKind kind,
                              hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpyFromArray_spt(void *dst, hipArray_const_t src, size_t x, size_t y, size_t size, hipMemcpyKind kind);
hipError_t hipMemcpyFromSymbolAsync_spt(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                        hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpyFromSymbol_spt(void *dst, const void *symbol, size_t size, size_t offset __ROSEHIP_DEFAULT(0),
                                   hipMemcpyKind kind __ROSEHIP_DEFAULT(hipMemcpyDeviceToHost));
hipError_t hipMemcpyToSymbolAsync_spt(const void *symbol, const void *src, size_t size, size_t offset,
                                      hipMemcpyKind kind, hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpyToSymbol_spt(const void *symbol, const void *src, size_t size, size_t offset __ROSEHIP_DEFAULT(0),
                                 hipMemcpyKind kind __ROSEHIP_DEFAULT(hipMemcpyHostToDevice));
hipError_t hipMemcpy_spt(void *dst, const void *src, size_t size, hipMemcpyKind kind);
hipError_t hipMemset2DAsync_spt(void *dst, size_t pitch, int value, size_t width, size_t height,
                                hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemset2D_spt(void *dst, size_t pitch, int value, size_t width, size_t height);
hipError_t hipMemset3DAsync_spt(hipPitchedPtr dst, int value, hipExtent extent,
                                hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemset3D_spt(hipPitchedPtr dst, int value, hipExtent extent);
hipError_t hipMemsetAsync_spt(void *dst, int value, size_t size,
                              hipStream_t stream __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemset_spt(void *dst, int value, size_t size);
hipError_t hipStreamAddCallback_spt(hipStream_t stream, hipStreamCallback_t callback, void *userData,
                                    unsigned int flags);
hipError_t hipStreamBeginCapture_spt(hipStream_t, hipStreamCaptureMode);
hipError_t hipStreamEndCapture_spt(hipStream_t, hipGraph_t *);
hipError_t hipStreamGetCaptureInfo_spt(hipStream_t, hipStreamCaptureStatus *, unsigned long long *);
hipError_t hipStreamGetCaptureInfo_v2_spt(hipStream_t, hipStreamCaptureStatus *, unsigned long long *, hipGraph_t *,
                                          const hipGraphNode_t **, size_t *);
hipError_t hipStreamGetFlags_spt(hipStream_t stream, unsigned int *flags);
hipError_t hipStreamGetPriority_spt(hipStream_t stream, int *priority);
hipError_t hipStreamIsCapturing_spt(hipStream_t, hipStreamCaptureStatus *);
hipError_t hipStreamQuery_spt(hipStream_t stream);
hipError_t hipStreamSynchronize_spt(hipStream_t stream);
hipError_t hipStreamWaitEvent_spt(hipStream_t stream, hipEvent_t event, unsigned int flags __ROSEHIP_DEFAULT(0));

__ROSEHIP_API_END

#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
#define __HIP_STREAM_PER_THREAD
#define hipEventRecord hipEventRecord_spt
#define hipGetDriverEntryPoint hipGetDriverEntryPoint_spt
#define hipGraphLaunch hipGraphLaunch_spt
#define hipLaunchCooperativeKernel hipLaunchCooperativeKernel_spt
#define hipLaunchHostFunc hipLaunchHostFunc_spt
#define hipLaunchKernel hipLaunchKernel_spt
#define hipMemcpy2DAsync hipMemcpy2DAsync_spt
#define hipMemcpy2DFromArrayAsync hipMemcpy2DFromArrayAsync_spt
#define hipMemcpy2DFromArray hipMemcpy2DFromArray_spt
#define hipMemcpy2DToArrayAsync hipMemcpy2DToArrayAsync_spt
#define hipMemcpy2DToArray hipMemcpy2DToArray_spt
#define hipMemcpy2D hipMemcpy2D_spt
#define hipMemcpy3DAsync hipMemcpy3DAsync_spt
#define hipMemcpy3D hipMemcpy3D_spt
#define hipMemcpyAsync hipMemcpyAsync_spt
#define hipMemcpyFromArray hipMemcpyFromArray_spt
#define hipMemcpyFromSymbolAsync hipMemcpyFromSymbolAsync_spt
#define hipMemcpyFromSymbol hipMemcpyFromSymbol_spt
#define hipMemcpyToSymbolAsync hipMemcpyToSymbolAsync_spt
#define hipMemcpyToSymbol hipMemcpyToSymbol_spt
#define hipMemcpy hipMemcpy_spt
#define hipMemset2DAsync hipMemset2DAsync_spt
#define hipMemset2D hipMemset2D_spt
#define hipMemset3DAsync hipMemset3DAsync_spt
#define hipMemset3D hipMemset3D_spt
#define hipMemsetAsync hipMemsetAsync_spt
#define hipMemset hipMemset_spt
#define hipStreamAddCallback hipStreamAddCallback_spt
#define hipStreamBeginCapture hipStreamBeginCapture_spt
#define hipStreamEndCapture hipStreamEndCapture_spt
#define hipStreamGetCaptureInfo hipStreamGetCaptureInfo_spt
#define hipStreamGetCaptureInfo_v2 hipStreamGetCaptureInfo_v2_spt
#define hipStreamGetFlags hipStreamGetFlags_spt
#define hipStreamGetPriority hipStreamGetPriority_spt
#define hipStreamIsCapturing hipStreamIsCapturing_spt
#define hipStreamQuery hipStreamQuery_spt
#define hipStreamSynchronize hipStreamSynchronize_spt
#define hipStreamWaitEvent hipStreamWaitEvent_spt
#endif

#endif
