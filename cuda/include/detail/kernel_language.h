/* All that nvcc gives a source with no #include. A host compiler gets the types, and keywords that mean nothing. */
#ifndef ROSEHIP_CUDA_DETAIL_KERNEL_LANGUAGE_H
#define ROSEHIP_CUDA_DETAIL_KERNEL_LANGUAGE_H

#include "../vector_types.h"

#ifdef __ROSEHIP_NVCC__
#ifndef __HIPCC_RTC__
#include <ctype.h>
#include <string.h>
#endif

#include <hip/hip_runtime.h>

#include "maths.h"
#include "memory.h"
#include "simd.h"
#include "warp.h"

__ROSEHIP_D __attribute__((noreturn)) void __trap()
{
    __builtin_trap();
}

/* As with no debugger attached. */
__ROSEHIP_D void __brkpt(int = 0)
{
    __builtin_trap();
}

/* A sleep may be as short as no time at all. It lets other threads run. */
__ROSEHIP_YIELDS __ROSEHIP_D void __nanosleep(unsigned)
{
    __builtin_amdgcn_s_sleep(1);
}

/* The counters are only a profiler's to read. */
__ROSEHIP_D void __prof_trigger(int) {}

/* A kernel starts when the one before it has ended, so there is nothing to wait for or to let start. */
__ROSEHIP_D void cudaGridDependencySynchronize() {}
__ROSEHIP_D void cudaTriggerProgrammaticLaunchCompletion() {}

#undef __cluster_dims__
#define __cluster_dims__(...) _Pragma("GCC error \"__cluster_dims__: clusters of blocks are not supported\"")
#endif

#endif
