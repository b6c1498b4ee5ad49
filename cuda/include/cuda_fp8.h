/* Eight-bit floating point: the Open Compute Project's E4M3 and E5M2, and E8M0, which is a power of two. */
#ifndef ROSEHIP_CUDA_FP8_H
#define ROSEHIP_CUDA_FP8_H
#define __CUDA_FP8_H__

#include "detail/small_floats.h"

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

namespace __rosehip
{
/* Unlike in HIP, an infinity saturates too, and a NaN has no sign. */
template <class Real>
__ROSEHIP_HD unsigned to_cuda_fp8(Real x, __nv_saturation_t saturation, __nv_fp8_interpretation_t kind)
{
    Real most = 65536, bounded = saturation == __NV_NOSAT ? x : x > most ? most : x < -most ? -most : x;
    unsigned bits = to_fp8(bounded, (__hip_saturation_t)saturation, (__hip_fp8_interpretation_t)kind);
    return is_nan(x) ? 0x7f : bits;
}

__ROSEHIP_RETURNS(float, from_cuda_fp8, (unsigned bits, __nv_fp8_interpretation_t kind),
                  from_fp8(bits, (__hip_fp8_interpretation_t)kind))

/* The exponent of |x|, rounded up if that is asked for, and otherwise down. */
template <class Real> __ROSEHIP_HD unsigned to_cuda_e8m0(Real x, __nv_saturation_t saturation, cudaRoundMode mode)
{
    typedef typename format<Real>::bits bits;
    constexpr int fraction = format<Real>::fraction, offset = format<Real>::bias - 127;
    bits magnitude = bits(bit_cast<bits>(x) << 1) >> 1, rest = mode == cudaRoundPosInf ? (bits(1) << fraction) - 1 : 0;
    int exponent = magnitude <= bit_cast<bits>(Real(5.877471754111438e-39)) /* 2^-127 */
                       ? 0
                       : int((magnitude + rest) >> fraction) - offset;
    bool stops = saturation == __NV_SATFINITE || (mode != cudaRoundPosInf && __builtin_isfinite(x));
    return is_nan(x) ? 0xff : exponent < 0xff ? (unsigned)exponent : 0xff - stops;
}

__ROSEHIP_RETURNS(float, from_cuda_e8m0, (unsigned bits),
                  bit_cast<float>(bits == 0xff ? 0x7fffffff
                                  : bits       ? bits << 23
                                               : 0x400000))
} // namespace __rosehip

__ROSEHIP_SMALL_CONVERSIONS(fp8, 8, (__nv_saturation_t saturation, __nv_fp8_interpretation_t kind), saturation, kind)

#define __ROSEHIP_TO_E8M0(...)                                                                                         \
    __ROSEHIP_NARROWS(fp8, e8m0, 8, __VA_ARGS__, (__nv_saturation_t saturation, cudaRoundMode mode), saturation, mode)
__ROSEHIP_TO_E8M0(float, float2, float, float2)
__ROSEHIP_TO_E8M0(double, double2, double, double2)
__ROSEHIP_TO_E8M0(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw)
#undef __ROSEHIP_TO_E8M0

__ROSEHIP_HD __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x)
{
    return {(unsigned short)(__rosehip::bit_cast<unsigned>(__rosehip::from_cuda_e8m0(x)) >> 16)};
}

__ROSEHIP_HD __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x)
{
    return {__nv_cvt_e8m0_to_bf16raw((__nv_fp8_storage_t)x).x, __nv_cvt_e8m0_to_bf16raw(x >> 8).x};
}

__ROSEHIP_SMALL_FLOAT(fp8, e4m3, 8, __rosehip::to_cuda_fp8(x, __NV_SATFINITE, __NV_E4M3),
                      __rosehip::from_cuda_fp8(bits, __NV_E4M3))
__ROSEHIP_SMALL_FLOAT(fp8, e5m2, 8, __rosehip::to_cuda_fp8(x, __NV_SATFINITE, __NV_E5M2),
                      __rosehip::from_cuda_fp8(bits, __NV_E5M2))
__ROSEHIP_SMALL_FLOAT(fp8, e8m0, 8, __rosehip::to_cuda_e8m0(x, __NV_SATFINITE, cudaRoundPosInf),
                      __rosehip::from_cuda_e8m0(bits))
#endif

#endif
