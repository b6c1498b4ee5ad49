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

#include "detail/kernel_language.h"

#endif
