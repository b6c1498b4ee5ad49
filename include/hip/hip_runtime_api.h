/* HIP's host interface, for any C or C++ compiler. Kernels need hip_runtime.h and hipcc. */
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#include <string.h>

#include <hip/api/copy.h>
#include <hip/api/device.h>
#include <hip/api/error.h>
#include <hip/api/graph.h>
#include <hip/api/interop.h>
#include <hip/api/launch.h>
#include <hip/api/memory.h>
#include <hip/api/pool.h>
#include <hip/api/stream.h>
#include <hip/api/texture.h>
#include <hip/hip_version.h>

/* After the plain forms, since it may rename them. */
#include <hip/api/per_thread.h>

#define HIP_SYMBOL(name) name

#ifdef __cplusplus
#include <hip/api/overloads.h>
#endif

#endif
