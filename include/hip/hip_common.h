/* What a program can ask about the platform that it is being compiled for. */
#ifndef HIP_INCLUDE_HIP_HIP_COMMON_H
#define HIP_INCLUDE_HIP_HIP_COMMON_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COMMON_H

/* Libraries refuse any platform but AMD's and NVIDIA's, and this is the dialect of AMD's. */
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif
#ifndef __ROSEHIP__
#define __ROSEHIP__ 1
#endif

#ifdef __HIP__
#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#define __HIP_CLANG_ONLY__ 1
#define __ROSEHIP_HOST_DEVICE __attribute__((host, device))
#else
#define __HIP_CLANG_ONLY__ 0
#define __ROSEHIP_HOST_DEVICE
#endif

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

#define HIP_PUBLIC_API __attribute__((visibility("default")))
#define HIP_INTERNAL_EXPORTED_API __attribute__((visibility("default")))

#endif
