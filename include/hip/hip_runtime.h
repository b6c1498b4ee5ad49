/* HIP: the kernel language and the host interface. A host compiler gets the interface and the types. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_RUNTIME_H

#include <hip/detail/qualifiers.h>
#include <hip/hip_vector_types.h>
#include <hip/hip_version.h>

#ifndef __HIPCC_RTC__
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#if defined(__cplusplus) && __cplusplus >= 201103L
/* ROCm's header includes these, and libraries count on that: on <thread> for std::chrono. */
extern "C++" {
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#ifndef __ROSEHIP_CUDA
#include <thread>
#include <tuple>
#endif
}
#endif

#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#endif

typedef int hipLaunchParm;

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

#if defined(__HIP__) && !defined(__ROSEHIP_CUDA)
/* A program that has a macro of one of these names has no use for the type, and may have its own. */
#ifndef __ROSEHIP_HIDDEN_uchar
typedef unsigned char uchar;
#endif
#ifndef __ROSEHIP_HIDDEN_ushort
typedef unsigned short ushort;
#endif
#ifndef __ROSEHIP_HIDDEN_uint
typedef unsigned uint;
#endif
#ifndef __ROSEHIP_HIDDEN_ulong
typedef unsigned long ulong;
#endif
#ifndef __ROSEHIP_HIDDEN_ullong
typedef unsigned long long ullong;
#endif

#if !defined(CUDA_SUCCESS) && !defined(__ROSEHIP_NVCC__) && !defined(ROSEHIP_CUDA_COMMON_TYPES_H)
#define CUDA_SUCCESS hipSuccess
#endif
#endif

#ifdef __HIP__
#include <hip/detail/atomics.h>
#include <hip/detail/bessel.h>
#include <hip/detail/integer.h>
#include <hip/detail/libc.h>
#include <hip/detail/ockl.h>
#include <hip/detail/rounding.h>
#include <hip/detail/texture.h>
#include <hip/detail/thread.h>
#include <hip/detail/warp.h>
#if !defined(HIP_DISABLE_WARP_SYNC_BUILTINS) && !defined(__ROSEHIP_CUDA)
#include <hip/detail/warp_sync.h>
#endif
#ifndef __HIPCC_RTC__
#include <hip/detail/launch.h>
#endif
#endif

#endif
