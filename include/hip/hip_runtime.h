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

#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#endif

typedef int hipLaunchParm;

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

#ifdef __HIP__
#include <hip/detail/atomics.h>
#include <hip/detail/libc.h>
#include <hip/detail/thread.h>
#include <hip/detail/warp.h>
#ifndef __HIPCC_RTC__
#include <hip/detail/launch.h>
#endif
#endif

#endif
