/* Six-bit floating point, E3M2 and E2M3. Each number is in the low six bits of its own byte. */
#ifndef HIP_INCLUDE_HIP_HIP_FP6_H
#define HIP_INCLUDE_HIP_HIP_FP6_H

#include <hip/detail/microscaling.h>

enum __hip_fp6_interpretation_t { __HIP_E3M2, __HIP_E2M3 };

typedef unsigned char __hip_fp6_storage_t;
typedef unsigned short __hip_fp6x2_storage_t;
typedef unsigned __hip_fp6x4_storage_t;

#ifdef __cplusplus
namespace __rosehip
{
template <class Real> __ROSEHIP_HD unsigned to_fp6(Real x, __hip_fp6_interpretation_t kind, hipRoundMode mode)
{
    return kind == __HIP_E3M2 ? microscaling<3, 2>::narrow(x, mode) : microscaling<2, 3>::narrow(x, mode);
}

__ROSEHIP_HD float from_fp6(unsigned bits, __hip_fp6_interpretation_t kind)
{
    return kind == __HIP_E3M2 ? microscaling<3, 2>::widen(bits) : microscaling<2, 3>::widen(bits);
}
} // namespace __rosehip

#ifdef __HIP_NO_FP6_CONVERSIONS__
#define __ROSEHIP_FROM(...)
#else
#define __ROSEHIP_FROM(...) __VA_ARGS__
#endif
#ifdef __HIP_NO_FP6_CONVERSION_OPERATORS__
#define __ROSEHIP_TO(...)
#else
#define __ROSEHIP_TO(...) __VA_ARGS__
#endif
__ROSEHIP_MICRO_CONVERSIONS(fp6, 8)
__ROSEHIP_MICRO_TYPES(fp6, e3m2, __HIP_E3M2, 8, __ROSEHIP_FROM, __ROSEHIP_TO)
__ROSEHIP_MICRO_TYPES(fp6, e2m3, __HIP_E2M3, 8, __ROSEHIP_FROM, __ROSEHIP_TO)
#undef __ROSEHIP_FROM
#undef __ROSEHIP_TO
#endif

#endif
