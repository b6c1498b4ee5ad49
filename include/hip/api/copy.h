/* Copies and fills. */
#ifndef ROSEHIP_API_COPY_H
#define ROSEHIP_API_COPY_H

#include <hip/api/error.h>
#include <hip/driver_types.h>

__ROSEHIP_API_BEGIN

hipError_t hipMemcpy(void *dst, const void *src, size_t size, hipMemcpyKind kind);
hipError_t hipMemcpyAsync(void *dst, const void *src, size_t size, hipMemcpyKind kind,
                          hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyBatchAsync(void **dsts, void **srcs, size_t *sizes, size_t count, hipMemcpyAttributes *attributes,
                               size_t *attributeStarts, size_t attributeCount, size_t *failedIndex,
                               hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyDtoD(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size);
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t dst, hipDeviceptr_t src, size_t size, hipStream_t stream);
hipError_t hipMemcpyDtoH(void *dst, hipDeviceptr_t src, size_t size);
hipError_t hipMemcpyDtoHAsync(void *dst, hipDeviceptr_t src, size_t size, hipStream_t stream);
hipError_t hipMemcpyHtoD(hipDeviceptr_t dst, const void *src, size_t size);
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t dst, const void *src, size_t size, hipStream_t stream);
hipError_t hipMemcpyWithStream(void *dst, const void *src, size_t size, hipMemcpyKind kind, hipStream_t stream);
hipError_t hipMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t size);
hipError_t hipMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice, size_t size,
                              hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

hipError_t hipGetSymbolAddress(void **ptr, const void *symbol);
hipError_t hipGetSymbolSize(size_t *size, const void *symbol);
hipError_t hipMemcpyFromSymbol(void *dst, const void *symbol, size_t size, size_t offset __ROSEHIP_DEFAULT(0),
                               hipMemcpyKind kind __ROSEHIP_DEFAULT(hipMemcpyDeviceToHost));
hipError_t hipMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyToSymbol(const void *symbol, const void *src, size_t size, size_t offset __ROSEHIP_DEFAULT(0),
                             hipMemcpyKind kind __ROSEHIP_DEFAULT(hipMemcpyHostToDevice));
hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *src, size_t size, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

hipError_t hipMemcpy2DArrayToArray(hipArray_t dst, size_t dstX, size_t dstY, hipArray_const_t src, size_t srcX,
                                   size_t srcY, size_t width, size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2DFromArray(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y, size_t width,
                                size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2DFromArrayAsync(void *dst, size_t dstPitch, hipArray_const_t src, size_t x, size_t y, size_t width,
                                     size_t height, hipMemcpyKind kind,
                                     hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy2DToArray(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch, size_t width,
                              size_t height, hipMemcpyKind kind);
hipError_t hipMemcpy2DToArrayAsync(hipArray_t dst, size_t x, size_t y, const void *src, size_t srcPitch, size_t width,
                                   size_t height, hipMemcpyKind kind,
                                   hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyAtoA(hipArray_t dst, size_t dstOffset, hipArray_t src, size_t srcOffset, size_t size);
hipError_t hipMemcpyAtoD(hipDeviceptr_t dst, hipArray_t src, size_t offset, size_t size);
hipError_t hipMemcpyAtoH(void *dst, hipArray_t src, size_t offset, size_t size);
hipError_t hipMemcpyAtoHAsync(void *dst, hipArray_t src, size_t offset, size_t size, hipStream_t stream);
hipError_t hipMemcpyDtoA(hipArray_t dst, size_t offset, hipDeviceptr_t src, size_t size);
hipError_t hipMemcpyFromArray(void *dst, hipArray_const_t src, size_t x, size_t y, size_t size, hipMemcpyKind kind);
hipError_t hipMemcpyHtoA(hipArray_t dst, size_t offset, const void *src, size_t size);
hipError_t hipMemcpyHtoAAsync(hipArray_t dst, size_t offset, const void *src, size_t size, hipStream_t stream);
hipError_t hipMemcpyToArray(hipArray_t dst, size_t x, size_t y, const void *src, size_t size, hipMemcpyKind kind);

hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D *copy);
hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream);
hipError_t hipMemcpy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                       hipMemcpyKind kind);
hipError_t hipMemcpy2DAsync(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy3DBatchAsync(size_t count, hipMemcpy3DBatchOp *copies, size_t *failedIndex,
                                 unsigned long long flags, hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy3DPeer(hipMemcpy3DPeerParms *copy);
hipError_t hipMemcpy3DPeerAsync(hipMemcpy3DPeerParms *copy, hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyParam2D(const hip_Memcpy2D *copy);
hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *copy, hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D *copy);

hipError_t hipMemset(void *dst, int value, size_t size);
hipError_t hipMemset2D(void *dst, size_t pitch, int value, size_t width, size_t height);
hipError_t hipMemset2DAsync(void *dst, size_t pitch, int value, size_t width, size_t height,
                            hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemset3D(hipPitchedPtr dst, int value, hipExtent extent);
hipError_t hipMemset3DAsync(hipPitchedPtr dst, int value, hipExtent extent,
                            hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetAsync(void *dst, int value, size_t size, hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD16(hipDeviceptr_t dst, unsigned short value, size_t count);
hipError_t hipMemsetD16Async(hipDeviceptr_t dst, unsigned short value, size_t count,
                             hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD2D16(hipDeviceptr_t dst, size_t pitch, unsigned short value, size_t width, size_t height);
hipError_t hipMemsetD2D16Async(hipDeviceptr_t dst, size_t pitch, unsigned short value, size_t width, size_t height,
                               hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD2D32(hipDeviceptr_t dst, size_t pitch, unsigned int value, size_t width, size_t height);
hipError_t hipMemsetD2D32Async(hipDeviceptr_t dst, size_t pitch, unsigned int value, size_t width, size_t height,
                               hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD2D8(hipDeviceptr_t dst, size_t pitch, unsigned char value, size_t width, size_t height);
hipError_t hipMemsetD2D8Async(hipDeviceptr_t dst, size_t pitch, unsigned char value, size_t width, size_t height,
                              hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD32(hipDeviceptr_t dst, int value, size_t count);
hipError_t hipMemsetD32Async(hipDeviceptr_t dst, int value, size_t count,
                             hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD8(hipDeviceptr_t dst, unsigned char value, size_t count);
hipError_t hipMemsetD8Async(hipDeviceptr_t dst, unsigned char value, size_t count,
                            hipStream_t stream __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

__ROSEHIP_API_END

#endif
