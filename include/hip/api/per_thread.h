/* The forms in which a null stream means the calling thread's own. */
#ifndef ROSEHIP_API_PER_THREAD_H
#define ROSEHIP_API_PER_THREAD_H

#include <hip/api/device.h>
#include <hip/api/graph_types.h>

__ROSEHIP_API_BEGIN

hipError_t hipEventRecord_spt(hipEvent_t, hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipGetDriverEntryPoint_spt(const char *, void **, unsigned long long, hipDriverEntryPointQueryResult *);
hipError_t hipGraphLaunch_spt(hipGraphExec_t, hipStream_t);
hipError_t hipLaunchCooperativeKernel_spt(const void *, dim3, dim3, void **, uint32_t,
                                          hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipLaunchHostFunc_spt(hipStream_t, hipHostFn_t, void *);
hipError_t hipLaunchKernel_spt(const void *, dim3, dim3, void **, size_t,
                               hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DAsync_spt(void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind,
                                hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DFromArrayAsync_spt(void *, size_t, hipArray_const_t, size_t, size_t, size_t, size_t,
                                         hipMemcpyKind, hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DFromArray_spt(void *, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpy2DToArrayAsync_spt(hipArray_t, size_t, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind,
                                       hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy2DToArray_spt(hipArray_t, size_t, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpy2D_spt(void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpy3DAsync_spt(const hipMemcpy3DParms *, hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpy3D_spt(const hipMemcpy3DParms *);
hipError_t hipMemcpyAsync_spt(void *, const void *, size_t, hipMemcpyKind,
                              hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpyFromArray_spt(void *, hipArray_const_t, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpyFromSymbolAsync_spt(void *, const void *, size_t, size_t, hipMemcpyKind,
                                        hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpyFromSymbol_spt(void *, const void *, size_t, size_t __ROSEHIP_DEFAULT(0),
                                   hipMemcpyKind __ROSEHIP_DEFAULT(hipMemcpyDeviceToHost));
hipError_t hipMemcpyToSymbolAsync_spt(const void *, const void *, size_t, size_t, hipMemcpyKind,
                                      hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemcpyToSymbol_spt(const void *, const void *, size_t, size_t __ROSEHIP_DEFAULT(0),
                                 hipMemcpyKind __ROSEHIP_DEFAULT(hipMemcpyHostToDevice));
hipError_t hipMemcpy_spt(void *, const void *, size_t, hipMemcpyKind);
hipError_t hipMemset2DAsync_spt(void *, size_t, int, size_t, size_t, hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemset2D_spt(void *, size_t, int, size_t, size_t);
hipError_t hipMemset3DAsync_spt(hipPitchedPtr, int, hipExtent, hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemset3D_spt(hipPitchedPtr, int, hipExtent);
hipError_t hipMemsetAsync_spt(void *, int, size_t, hipStream_t __ROSEHIP_DEFAULT(hipStreamPerThread));
hipError_t hipMemset_spt(void *, int, size_t);
hipError_t hipStreamAddCallback_spt(hipStream_t, hipStreamCallback_t, void *, unsigned int);
hipError_t hipStreamBeginCapture_spt(hipStream_t, hipStreamCaptureMode);
hipError_t hipStreamEndCapture_spt(hipStream_t, hipGraph_t *);
hipError_t hipStreamGetCaptureInfo_spt(hipStream_t, hipStreamCaptureStatus *, unsigned long long *);
hipError_t hipStreamGetCaptureInfo_v2_spt(hipStream_t, hipStreamCaptureStatus *, unsigned long long *, hipGraph_t *,
                                          const hipGraphNode_t **, size_t *);
hipError_t hipStreamGetFlags_spt(hipStream_t, unsigned int *);
hipError_t hipStreamGetPriority_spt(hipStream_t, int *);
hipError_t hipStreamIsCapturing_spt(hipStream_t, hipStreamCaptureStatus *);
hipError_t hipStreamQuery_spt(hipStream_t);
hipError_t hipStreamSynchronize_spt(hipStream_t);
hipError_t hipStreamWaitEvent_spt(hipStream_t, hipEvent_t, unsigned int __ROSEHIP_DEFAULT(0));

__ROSEHIP_API_END

#ifdef HIP_API_PER_THREAD_DEFAULT_STREAM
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
