/* A CUDA program must not see HIP's macros, or it would take its paths for HIP. Headers that are written in HIP need
 * them, and so come between this file and leave_hip.h. Rosehip's own headers do that by themselves. */
#pragma push_macro("__HIP_PLATFORM_AMD__")
#pragma push_macro("__HIP__")
#pragma push_macro("__HIPCC__")
#pragma push_macro("__HIPCC_RTC__")
#pragma push_macro("__HIP_DEVICE_COMPILE__")
#pragma push_macro("__AMDGCN__")
#pragma push_macro("__AMDGPU__")
#pragma push_macro("__AMDGCN_WAVEFRONT_SIZE")
#pragma push_macro("__AMDGCN_WAVEFRONT_SIZE__")
#pragma push_macro("__gfx1030__")
#pragma push_macro("__GFX10__")

/* This one stays. It gives CUDA's meaning to the names that both languages have, under a host compiler too. */
#define __ROSEHIP_CUDA 1

#undef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#if defined(__ROSEHIP_NVCC__) && !defined(__HIP__)
#undef __HIPCC__
#define __HIP__ 1
#define __HIPCC__ 1
#define __AMDGCN__ 1
#define __AMDGPU__ 1
#define __AMDGCN_WAVEFRONT_SIZE 32
#define __AMDGCN_WAVEFRONT_SIZE__ 32
#ifdef __CUDACC_RTC__
#define __HIPCC_RTC__ 1
#endif
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#define __gfx1030__ 1
#define __GFX10__ 1
#endif
#endif
