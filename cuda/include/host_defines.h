/* The keywords of the kernel language, which mean nothing to a host compiler, and calling conventions. */
#ifndef ROSEHIP_CUDA_HOST_DEFINES_H
#define ROSEHIP_CUDA_HOST_DEFINES_H
#define __HOST_DEFINES_H__

#include <hip/detail/qualifiers.h>

#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((__noreturn__))
#define __thread__ __thread
#define __nv_pure__ __attribute__((__pure__))

/* These change no result. */
#define __device_builtin__
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)

#define CUDARTAPI
#define CUDART_CB

#endif
