/* The handles and declaration macros that every part of the API uses. */
#ifndef ROSEHIP_API_BASE_H
#define ROSEHIP_API_BASE_H

#ifndef __HIPCC_RTC__
#include <stddef.h>
#include <stdint.h>
#endif

#include <hip/hip_common.h>
#ifdef __ROSEHIP_CUDA
#include <hip/hip_vector_types.h>
#endif

#ifdef __cplusplus
#define __ROSEHIP_API_BEGIN                                                                                            \
    _Pragma("GCC visibility push(default)") extern "C"                                                                 \
    {
#define __ROSEHIP_API_END                                                                                              \
    }                                                                                                                  \
    _Pragma("GCC visibility pop")
#define __ROSEHIP_DEFAULT(value) = value
#define __ROSEHIP_NULL nullptr
#else
#define __ROSEHIP_API_BEGIN _Pragma("GCC visibility push(default)")
#define __ROSEHIP_API_END _Pragma("GCC visibility pop")
#define __ROSEHIP_DEFAULT(value)
#endif

typedef int hipDevice_t;
typedef struct ihipCtx_t *hipCtx_t;
#ifdef __ROSEHIP_CUDA_HANDLES /* in a CUDA source, whose libraries are written in HIP */
typedef struct CUstream_st *hipStream_t;
typedef struct CUevent_st *hipEvent_t;
#else
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
#endif
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr __ROSEHIP_HOST_DEVICE dim3(unsigned _x = 1, unsigned _y = 1, unsigned _z = 1) : x(_x), y(_y), z(_z) {}
#ifdef __ROSEHIP_CUDA
    /* threadIdx converts to both types, and the copy constructor is preferred to a template. */
    __ROSEHIP_YIELDS constexpr __ROSEHIP_HOST_DEVICE dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr __ROSEHIP_HOST_DEVICE operator uint3() const { return uint3{x, y, z}; }
#endif
#endif
} dim3;

#endif
