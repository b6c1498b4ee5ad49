/* What hipcc and hiprtc include ahead of every HIP source. The macros of -D come earlier still. */
#ifndef ROSEHIP_DETAIL_PRELUDE_H
#define ROSEHIP_DETAIL_PRELUDE_H

#ifdef __ROSEHIP_CUDA
#include <hip/detail/cuda_prelude.h>
#else
#include <__clang_hip_runtime_wrapper.h>

#include <hip/detail/min_max.h>
#endif

#endif
