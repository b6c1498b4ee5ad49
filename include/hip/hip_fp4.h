/* Four-bit floating point, E2M1. The first of a pair is in the low four bits of their byte. */
#ifndef HIP_INCLUDE_HIP_HIP_FP4_H
#define HIP_INCLUDE_HIP_HIP_FP4_H

#include <hip/detail/microscaling.h>

enum __hip_fp4_interpretation_t { __HIP_E2M1 };

typedef unsigned char __hip_fp4_storage_t;
typedef unsigned char __hip_fp4x2_storage_t;
typedef unsigned short __hip_fp4x4_storage_t;

#ifdef __cplusplus
namespace __rosehip
{
template <class Real> __ROSEHIP_HD unsigned to_fp4(Real x, __hip_fp4_interpretation_t, hipRoundMode mode)
{
    return microscaling<2, 1>::narrow(x, mode);
}

__ROSEHIP_HD float from_fp4(unsigned bits, __hip_fp4_interpretation_t)
{
    return microscaling<2, 1>::widen(bits);
}
} // namespace __rosehip

#ifdef __HIP_NO_FP4_CONVERSIONS__
#define __ROSEHIP_FROM(...)
#else
#define __ROSEHIP_FROM(...) __VA_ARGS__
#endif
#ifdef __HIP_NO_FP4_CONVERSION_OPERATORS__
#define __ROSEHIP_TO(...)
#else
#define __ROSEHIP_TO(...) __VA_ARGS__
#endif
__ROSEHIP_MICRO_CONVERSIONS(fp4, 4)
__ROSEHIP_MICRO_TYPES(fp4, e2m1, __HIP_E2M1, 4, __ROSEHIP_FROM, __ROSEHIP_TO)
#undef __ROSEHIP_FROM
#undef __ROSEHIP_TO
#endif

#endif
