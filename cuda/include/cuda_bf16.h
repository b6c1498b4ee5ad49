/* Brain floating point, the upper half of a float, alone and in pairs. In C they are only their bits. */
#ifndef ROSEHIP_CUDA_BF16_H
#define ROSEHIP_CUDA_BF16_H
#define __CUDA_BF16_H__

#include <hip/hip_bf16.h>

#include "cuda_fp16.h"

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__ROSEHIP_CUDA_FLOAT16(__nv_bfloat16, __nv_bfloat162, __rosehip::bfloat16_format, bfloat16)

#define CUDART_INF_BF16 HIPRT_INF_BF16
#define CUDART_MAX_NORMAL_BF16 HIPRT_MAX_NORMAL_BF16
#define CUDART_MIN_DENORM_BF16 HIPRT_MIN_DENORM_BF16
#define CUDART_NAN_BF16 HIPRT_NAN_BF16
#define CUDART_NEG_ZERO_BF16 HIPRT_NEG_ZERO_BF16
#define CUDART_ONE_BF16 HIPRT_ONE_BF16
#define CUDART_ZERO_BF16 HIPRT_ZERO_BF16
#endif

#endif
