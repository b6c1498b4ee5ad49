/* All that nvcc gives a source with no #include. A host compiler gets the types, and keywords that mean nothing. */
#ifndef ROSEHIP_CUDA_DETAIL_KERNEL_LANGUAGE_H
#define ROSEHIP_CUDA_DETAIL_KERNEL_LANGUAGE_H

#include "../vector_types.h"

#ifdef __ROSEHIP_NVCC__
#include <ctype.h>
#include <string.h>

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

/* The handle is the address of the value. */
__ROSEHIP_D void cudaGraphSetConditional(unsigned long long __handle, unsigned __value)
{
    *(unsigned *)__handle = __value;
}

#define __ROSEHIP_ALIAS(Result, name, Parameter, other)                                                                \
    __ROSEHIP_YIELDS __ROSEHIP_D Result name(Parameter x)                                                              \
    {                                                                                                                  \
        return (Result)other(x);                                                                                       \
    }
__ROSEHIP_ALIAS(int, syncthreads_count, bool, __syncthreads_count)
__ROSEHIP_ALIAS(bool, syncthreads_and, bool, __syncthreads_and)
__ROSEHIP_ALIAS(bool, syncthreads_or, bool, __syncthreads_or)
__ROSEHIP_ALIAS(unsigned, __isCtaShared, const void *, __isShared)
__ROSEHIP_ALIAS(unsigned, __nvvm_get_smem_pointer, void *, __cvta_generic_to_shared)
#undef __ROSEHIP_ALIAS

#define __nv_bswap16 __builtin_bswap16
#define __nv_bswap32 __builtin_bswap32
#define __nv_bswap64 __builtin_bswap64

__device__ void __barrier_sync(unsigned) __attribute__((unavailable("a block has only one barrier")));
__device__ void __barrier_sync_count(unsigned, unsigned) __attribute__((unavailable("a block has only one barrier")));

#undef __cluster_dims__
#define __cluster_dims__(...) _Pragma("GCC error \"__cluster_dims__: clusters of blocks are not supported\"")
#endif

#endif
