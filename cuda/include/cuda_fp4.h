/* Four-bit floating point, E2M1. The first of a pair is in the low four bits of their byte. */
#ifndef ROSEHIP_CUDA_FP4_H
#define ROSEHIP_CUDA_FP4_H
#define __CUDA_FP4_H__

#include "cuda_fp6.h"

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

namespace __rosehip
{
template <class Real> __ROSEHIP_HD unsigned to_cuda_fp4(Real x, __nv_fp4_interpretation_t, cudaRoundMode mode)
{
    return microscaling<2, 1>::narrow(x, (hipRoundMode)mode);
}

__ROSEHIP_HD float from_cuda_fp4(unsigned bits, __nv_fp4_interpretation_t)
{
    return microscaling<2, 1>::widen(bits);
}
} // namespace __rosehip

__ROSEHIP_SMALL_CONVERSIONS(fp4, 4, (__nv_fp4_interpretation_t kind, cudaRoundMode mode), kind, mode)
__ROSEHIP_SMALL_FLOAT(fp4, e2m1, 4, __rosehip::to_cuda_fp4(x, __NV_E2M1, cudaRoundNearest),
                      __rosehip::from_cuda_fp4(bits, __NV_E2M1))
#endif

#endif
