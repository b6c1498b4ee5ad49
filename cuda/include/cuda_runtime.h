/* CUDA: the kernel language and the host interface. nvcc includes this ahead of every source. */
#ifndef ROSEHIP_CUDA_RUNTIME_H
#define ROSEHIP_CUDA_RUNTIME_H
#define __CUDA_RUNTIME_H__

/* First, since it gives some of HIP's types CUDA's tags. */
#include "cuda_runtime_api.h"

#include "channel_descriptor.h"
#include "driver_functions.h"
#include "library_types.h"

#if defined(__cplusplus) && !defined(__CUDACC_RTC__)
#include "detail/runtime/overloads.h"
#endif

#include <hip/hip_runtime.h>

/* Clang turns <<<>>> into a call of HIP's. This makes it the call that a debugger or a trace expects. */
#if defined(__ROSEHIP_NVCC__) && !defined(__CUDA_ARCH__)
__asm__(".set hipLaunchKernel, cudaLaunchKernel\n.set hipLaunchKernel_spt, cudaLaunchKernel_ptsz");
#endif

#include "detail/kernel_language.h"
#include "detail/module.h"

#endif
