/* Clang's declarations of the device's maths and C++ library, as a CUDA source needs them. The functions that CUDA
 * defines otherwise or not at all get other names, and of the C++ library only what nvcc includes is read. */
#ifndef ROSEHIP_DETAIL_CUDA_PRELUDE_H
#define ROSEHIP_DETAIL_CUDA_PRELUDE_H

#define __host__ __attribute__((__host__))
#define __device__ __attribute__((__device__))
#define __constant__ __attribute__((__constant__))
#include <cmath>
#include <cstdlib>
#include <limits.h>
#include <limits>
#include <stdint.h>
#include <stdlib.h>
#include <type_traits>
#include <utility>

#define min __rh_clang_min
#define max __rh_clang_max
#define powi __rh_clang_powi
#define powif __rh_clang_powif
#define __saturatef __rh_clang_saturatef
#define __fadd_rn __rh_clang_fadd_rn
#define __fsub_rn __rh_clang_fsub_rn
#define __fmul_rn __rh_clang_fmul_rn
#define __fdiv_rn __rh_clang_fdiv_rn
#define __frcp_rn __rh_clang_frcp_rn
#define __fsqrt_rn __rh_clang_fsqrt_rn
#define __frsqrt_rn __rh_clang_frsqrt_rn
#define __dadd_rn __rh_clang_dadd_rn
#define __dsub_rn __rh_clang_dsub_rn
#define __dmul_rn __rh_clang_dmul_rn
#include <__clang_hip_libdevice_declares.h>
#include <__clang_hip_math.h>
#include <__clang_hip_stdlib.h>

#include <__clang_cuda_math_forward_declares.h>
#include <__clang_hip_cmath.h>
#undef min
#undef max
#undef __saturatef
#undef __fadd_rn
#undef __fsub_rn
#undef __fmul_rn
#undef __fdiv_rn
#undef __frcp_rn
#undef __fsqrt_rn
#undef __frsqrt_rn
#undef __dadd_rn
#undef __dsub_rn
#undef __dmul_rn

#undef __host__
#undef __device__
#undef __constant__
#define __CLANG_CUDA_WRAPPERS_ALGORITHM
#define __CLANG_CUDA_WRAPPERS_COMPLEX
#include <__clang_hip_runtime_wrapper.h>
#undef __CLANG_CUDA_WRAPPERS_ALGORITHM
#undef __CLANG_CUDA_WRAPPERS_COMPLEX
#undef powi
#undef powif

#endif
