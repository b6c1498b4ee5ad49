/* IEEE half-precision numbers, alone and in pairs. In C they are only their bits. */
#ifndef ROSEHIP_CUDA_FP16_H
#define ROSEHIP_CUDA_FP16_H
#define __CUDA_FP16_H__

#ifdef CUDA_NO_HALF
#define HIP_NO_HALF
#endif

#include <hip/hip_fp16.h>

#include "detail/float16.h"

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

__ROSEHIP_CUDA_FLOAT16(__half, __half2, __rosehip::half_format, half)

#define CUDART_INF_FP16 HIPRT_INF_FP16
#define CUDART_MAX_NORMAL_FP16 HIPRT_MAX_NORMAL_FP16
#define CUDART_MIN_DENORM_FP16 HIPRT_MIN_DENORM_FP16
#define CUDART_NAN_FP16 HIPRT_NAN_FP16
#define CUDART_NEG_ZERO_FP16 HIPRT_NEG_ZERO_FP16
#define CUDART_ONE_FP16 HIPRT_ONE_FP16
#define CUDART_ZERO_FP16 HIPRT_ZERO_FP16
#endif

#endif
