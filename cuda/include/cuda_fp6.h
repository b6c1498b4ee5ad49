/* Six-bit floating point, E2M3 and E3M2. Each number has a byte to itself. */
#ifndef ROSEHIP_CUDA_FP6_H
#define ROSEHIP_CUDA_FP6_H
#define __CUDA_FP6_H__

#include "cuda_fp8.h"

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

namespace __rosehip
{
template <class Real> __ROSEHIP_HD unsigned to_cuda_fp6(Real x, __nv_fp6_interpretation_t kind, cudaRoundMode mode)
{
    return kind == __NV_E2M3 ? microscaling<2, 3>::narrow(x, (hipRoundMode)mode)
                             : microscaling<3, 2>::narrow(x, (hipRoundMode)mode);
}

__ROSEHIP_HD float from_cuda_fp6(unsigned bits, __nv_fp6_interpretation_t kind)
{
    return kind == __NV_E2M3 ? microscaling<2, 3>::widen(bits) : microscaling<3, 2>::widen(bits);
}
} // namespace __rosehip

__ROSEHIP_SMALL_CONVERSIONS(fp6, 8, (__nv_fp6_interpretation_t kind, cudaRoundMode mode), kind, mode)
__ROSEHIP_SMALL_FLOAT(fp6, e2m3, 8, __rosehip::to_cuda_fp6(x, __NV_E2M3, cudaRoundNearest),
                      __rosehip::from_cuda_fp6(bits, __NV_E2M3))
__ROSEHIP_SMALL_FLOAT(fp6, e3m2, 8, __rosehip::to_cuda_fp6(x, __NV_E3M2, cudaRoundNearest),
                      __rosehip::from_cuda_fp6(bits, __NV_E3M2))
#endif

#endif
