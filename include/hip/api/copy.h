/* Copies and fills. */
#ifndef ROSEHIP_API_COPY_H
#define ROSEHIP_API_COPY_H

#include <hip/api/error.h>
#include <hip/driver_types.h>

__ROSEHIP_API_BEGIN

hipError_t hipMemcpy(void *, const void *, size_t, hipMemcpyKind);
hipError_t hipMemcpyAsync(void *, const void *, size_t, hipMemcpyKind, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyBatchAsync(void **, void **, size_t *, size_t, hipMemcpyAttributes *, size_t *, size_t, size_t *,
                               hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyDtoD(hipDeviceptr_t, hipDeviceptr_t, size_t);
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t, hipDeviceptr_t, size_t, hipStream_t);
hipError_t hipMemcpyDtoH(void *, hipDeviceptr_t, size_t);
hipError_t hipMemcpyDtoHAsync(void *, hipDeviceptr_t, size_t, hipStream_t);
hipError_t hipMemcpyHtoD(hipDeviceptr_t, const void *, size_t);
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t, const void *, size_t, hipStream_t);
hipError_t hipMemcpyWithStream(void *, const void *, size_t, hipMemcpyKind, hipStream_t);
hipError_t hipMemcpyPeer(void *, int, const void *, int, size_t);
hipError_t hipMemcpyPeerAsync(void *, int, const void *, int, size_t, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

hipError_t hipGetSymbolAddress(void **, const void *);
hipError_t hipGetSymbolSize(size_t *, const void *);
hipError_t hipMemcpyFromSymbol(void *, const void *, size_t, size_t __ROSEHIP_DEFAULT(0),
                               hipMemcpyKind __ROSEHIP_DEFAULT(hipMemcpyDeviceToHost));
hipError_t hipMemcpyFromSymbolAsync(void *, const void *, size_t, size_t, hipMemcpyKind,
                                    hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyToSymbol(const void *, const void *, size_t, size_t __ROSEHIP_DEFAULT(0),
                             hipMemcpyKind __ROSEHIP_DEFAULT(hipMemcpyHostToDevice));
hipError_t hipMemcpyToSymbolAsync(const void *, const void *, size_t, size_t, hipMemcpyKind,
                                  hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

hipError_t hipMemcpy2DArrayToArray(hipArray_t, size_t, size_t, hipArray_const_t, size_t, size_t, size_t, size_t,
                                   hipMemcpyKind);
hipError_t hipMemcpy2DFromArray(void *, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpy2DFromArrayAsync(void *, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind,
                                     hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy2DToArray(hipArray_t, size_t, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpy2DToArrayAsync(hipArray_t, size_t, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind,
                                   hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyAtoA(hipArray_t, size_t, hipArray_t, size_t, size_t);
hipError_t hipMemcpyAtoD(hipDeviceptr_t, hipArray_t, size_t, size_t);
hipError_t hipMemcpyAtoH(void *, hipArray_t, size_t, size_t);
hipError_t hipMemcpyAtoHAsync(void *, hipArray_t, size_t, size_t, hipStream_t);
hipError_t hipMemcpyDtoA(hipArray_t, size_t, hipDeviceptr_t, size_t);
hipError_t hipMemcpyFromArray(void *, hipArray_const_t, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpyHtoA(hipArray_t, size_t, const void *, size_t);
hipError_t hipMemcpyHtoAAsync(hipArray_t, size_t, const void *, size_t, hipStream_t);
hipError_t hipMemcpyToArray(hipArray_t, size_t, size_t, const void *, size_t, hipMemcpyKind);

hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D *);
hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *, hipStream_t);
hipError_t hipMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind);
hipError_t hipMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind,
                            hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy3D(const hipMemcpy3DParms *);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy3DBatchAsync(size_t, hipMemcpy3DBatchOp *, size_t *, unsigned long long,
                                 hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpy3DPeer(hipMemcpy3DPeerParms *);
hipError_t hipMemcpy3DPeerAsync(hipMemcpy3DPeerParms *, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemcpyParam2D(const hip_Memcpy2D *);
hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D *);

hipError_t hipMemset(void *, int, size_t);
hipError_t hipMemset2D(void *, size_t, int, size_t, size_t);
hipError_t hipMemset2DAsync(void *, size_t, int, size_t, size_t, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemset3D(hipPitchedPtr, int, hipExtent);
hipError_t hipMemset3DAsync(hipPitchedPtr, int, hipExtent, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetAsync(void *, int, size_t, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD16(hipDeviceptr_t, unsigned short, size_t);
hipError_t hipMemsetD16Async(hipDeviceptr_t, unsigned short, size_t, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD2D16(hipDeviceptr_t, size_t, unsigned short, size_t, size_t);
hipError_t hipMemsetD2D16Async(hipDeviceptr_t, size_t, unsigned short, size_t, size_t,
                               hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD2D32(hipDeviceptr_t, size_t, unsigned int, size_t, size_t);
hipError_t hipMemsetD2D32Async(hipDeviceptr_t, size_t, unsigned int, size_t, size_t,
                               hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD2D8(hipDeviceptr_t, size_t, unsigned char, size_t, size_t);
hipError_t hipMemsetD2D8Async(hipDeviceptr_t, size_t, unsigned char, size_t, size_t,
                              hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD32(hipDeviceptr_t, int, size_t);
hipError_t hipMemsetD32Async(hipDeviceptr_t, int, size_t, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));
hipError_t hipMemsetD8(hipDeviceptr_t, unsigned char, size_t);
hipError_t hipMemsetD8Async(hipDeviceptr_t, unsigned char, size_t, hipStream_t __ROSEHIP_DEFAULT(__ROSEHIP_NULL));

__ROSEHIP_API_END

#endif
