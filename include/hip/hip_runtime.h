/* HIP: the kernel language and the host interface. A host compiler gets the interface and the types. */
#ifndef ROSEHIP_HIP_RUNTIME_H
#define ROSEHIP_HIP_RUNTIME_H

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
#include <thread> /* ROCm's header includes it, and libraries count on that for std::chrono */
#endif

#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#endif

typedef int hipLaunchParm;

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

/* What a kernel may use; in the host's pass, nothing. */
#ifdef __HIP_DEVICE_COMPILE__
#define __ROSEHIP_ON_DEVICE 1
#else
#define __ROSEHIP_ON_DEVICE 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_DOUBLES__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_VOTE__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_BALLOT__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_3DGRID__ __ROSEHIP_ON_DEVICE
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ 0

#ifdef __HIP__
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef unsigned long long ullong;

#include <hip/detail/atomics.h>
#include <hip/detail/bessel.h>
#include <hip/detail/integer.h>
#include <hip/detail/libc.h>
#include <hip/detail/rounding.h>
#include <hip/detail/texture.h>
#include <hip/detail/thread.h>
#include <hip/detail/warp.h>
#ifndef __HIPCC_RTC__
#include <hip/detail/launch.h>
#endif
#endif

#endif
