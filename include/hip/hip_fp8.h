/* Eight-bit floating point: the Open Compute Project's E4M3 and E5M2, and the FNUZ forms of AMD's MI300, which have
 * no infinity, no -0, and one NaN where -0 would be. All four work on the host and on every device. */
#ifndef HIP_INCLUDE_HIP_HIP_FP8_H
#define HIP_INCLUDE_HIP_HIP_FP8_H
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP8_H_

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

/* Which forms the chip that is compiled for has instructions for. Programs choose their type by these. */
#if defined(__HIP_DEVICE_COMPILE__) && defined(__gfx942__)
#define HIP_FP8_TYPE_OCP 0
#define HIP_FP8_TYPE_FNUZ 1
#elif defined(__HIP_DEVICE_COMPILE__) && (defined(__gfx950__) || defined(__gfx1200__) || defined(__gfx1201__))
#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 0
#else
#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1
#endif
#define HIP_FP8_CVT_FAST_PATH (HIP_FP8_TYPE_OCP != HIP_FP8_TYPE_FNUZ)

enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };

typedef unsigned char __hip_fp8_storage_t;
typedef unsigned short __hip_fp8x2_storage_t;
typedef unsigned __hip_fp8x4_storage_t;

#ifdef __cplusplus
namespace __rosehip
{
/* Saturation applies to finite numbers: an infinity stays one, or becomes the NaN of a format that has none. */
template <class Real>
__ROSEHIP_HD unsigned encode_fp8(Real x, __hip_saturation_t saturation, __hip_fp8_interpretation_t kind)
{
    unsigned magnitude = kind == __HIP_E4M3        ? encode<3, 7>(x)
                         : kind == __HIP_E5M2      ? encode<2, 15>(x)
                         : kind == __HIP_E4M3_FNUZ ? encode<3, 8>(x)
                                                   : encode<2, 16>(x);
    unsigned largest = kind == __HIP_E4M3 ? 0x7e : kind == __HIP_E5M2 ? 0x7b : 0x7f, sign = sign_of(x) << 7;
    if (magnitude > largest)
        magnitude = largest + !(saturation == __HIP_SATFINITE && __builtin_isfinite(x));
    if (kind == __HIP_E4M3 || kind == __HIP_E5M2)
        return sign | (is_nan(x) ? 0x7f : magnitude);
    return magnitude ? sign | magnitude : 0;
}

template <class Real>
__ROSEHIP_HD unsigned to_fp8(Real x, __hip_saturation_t saturation, __hip_fp8_interpretation_t kind)
{
#ifdef __HIP_DEVICE_COMPILE__
    if (__rh_has_native(__RH_FLOAT_TO_E4M3) && sizeof x == 4 && saturation == __HIP_SATFINITE) {
        if (kind == __HIP_E4M3)
            return native<unsigned char>(__RH_FLOAT_TO_E4M3, x, 0, 0);
        if (kind == __HIP_E5M2)
            return native<unsigned char>(__RH_FLOAT_TO_E5M2, x, 0, 0);
    }
#endif
    return encode_fp8(x, saturation, kind);
}

__ROSEHIP_HD float from_fp8(unsigned bits, __hip_fp8_interpretation_t kind)
{
    unsigned magnitude = bits & 0x7f, sign = bits >> 7 & 1;
    if (kind == __HIP_E5M2)
        return half_format::widen((unsigned short)(bits << 8));
#ifdef __HIP_DEVICE_COMPILE__
    if (__rh_has_native(__RH_E4M3_TO_HALF) && kind == __HIP_E4M3)
        return half_format::widen(native<unsigned short>(__RH_E4M3_TO_HALF, bits, 0, 0));
#endif
    if (kind == __HIP_E4M3 ? magnitude == 0x7f : sign && !magnitude)
        return bit_cast<float>(0x7fc00000);
    return kind == __HIP_E4M3        ? decode<3, 7>(magnitude, sign)
           : kind == __HIP_E4M3_FNUZ ? decode<3, 8>(magnitude, sign)
                                     : decode<2, 16>(magnitude, sign);
}
} // namespace __rosehip

#define __ROSEHIP_TO_FP8(one, two, One, Two, value, values)                                                            \
    __ROSEHIP_HD __hip_fp8_storage_t __hip_cvt_##one##_to_fp8(One x, __hip_saturation_t saturation,                    \
                                                              __hip_fp8_interpretation_t kind)                         \
    {                                                                                                                  \
        return (__hip_fp8_storage_t)__rosehip::to_fp8(value(x), saturation, kind);                                     \
    }                                                                                                                  \
    __ROSEHIP_HD __hip_fp8x2_storage_t __hip_cvt_##two##_to_fp8x2(Two x, __hip_saturation_t saturation,                \
                                                                  __hip_fp8_interpretation_t kind)                     \
    {                                                                                                                  \
        return (__hip_fp8x2_storage_t)(__rosehip::to_fp8(values(x).x, saturation, kind) |                              \
                                       __rosehip::to_fp8(values(x).y, saturation, kind) << 8);                         \
    }
__ROSEHIP_TO_FP8(float, float2, float, float2, , )
__ROSEHIP_TO_FP8(double, double2, double, double2, , )
__ROSEHIP_TO_FP8(halfraw, halfraw2, __half_raw, __half2_raw, __half2float, __half22float2)
__ROSEHIP_TO_FP8(bfloat16raw, bfloat16raw2, __hip_bfloat16_raw, __hip_bfloat162_raw, __bfloat162float,
                 __bfloat1622float2)
#undef __ROSEHIP_TO_FP8

__ROSEHIP_HD __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t x, __hip_fp8_interpretation_t kind)
{
    return __float2half(__rosehip::from_fp8(x, kind));
}

__ROSEHIP_HD __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t x, __hip_fp8_interpretation_t kind)
{
    return __floats2half2_rn(__rosehip::from_fp8(x, kind), __rosehip::from_fp8(x >> 8u, kind));
}

#define __ROSEHIP_FP8_DEFAULTS(kind)                                                                                   \
    static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;                                        \
    static constexpr __hip_fp8_interpretation_t __default_interpret = kind;

#define __ROSEHIP_FP8(One, Two, Four, kind)                                                                            \
    struct One {                                                                                                       \
        __hip_fp8_storage_t __x;                                                                                       \
        __ROSEHIP_FP8_DEFAULTS(kind)                                                                                   \
        One() = default;                                                                                               \
        __ROSEHIP_HD One(double x) : __x(__hip_cvt_double_to_fp8(x, __HIP_SATFINITE, kind)) {}                         \
        template <class T, __rosehip::if_converts<float, T> = 0>                                                       \
        __ROSEHIP_HD One(T x) : __x(__hip_cvt_float_to_fp8(float(x), __HIP_SATFINITE, kind))                           \
        {                                                                                                              \
        }                                                                                                              \
        __ROSEHIP_HD operator float() const { return __rosehip::from_fp8(__x, kind); }                                 \
        template <class T, __rosehip::enable_if<sizeof(T::__round(0)) == 2> = 0> __ROSEHIP_HD operator T() const       \
        {                                                                                                              \
            return T::__round(*this);                                                                                  \
        }                                                                                                              \
    };                                                                                                                 \
    struct Two {                                                                                                       \
        __hip_fp8x2_storage_t __x;                                                                                     \
        __ROSEHIP_FP8_DEFAULTS(kind)                                                                                   \
        Two() = default;                                                                                               \
        __ROSEHIP_HD Two(double2 x) : __x(__hip_cvt_double2_to_fp8x2(x, __HIP_SATFINITE, kind)) {}                     \
        __ROSEHIP_HD Two(float2 x) : __x(__hip_cvt_float2_to_fp8x2(x, __HIP_SATFINITE, kind)) {}                       \
        __ROSEHIP_HD Two(__half2 x) : Two(__half22float2(x)) {}                                                        \
        __ROSEHIP_HD Two(__hip_bfloat162 x) : Two(__bfloat1622float2(x)) {}                                            \
        __ROSEHIP_HD operator float2() const                                                                           \
        {                                                                                                              \
            return make_float2(__rosehip::from_fp8(__x, kind), __rosehip::from_fp8(__x >> 8u, kind));                  \
        }                                                                                                              \
        __ROSEHIP_HD operator __half2() const { return __hip_cvt_fp8x2_to_halfraw2(__x, kind); }                       \
    };                                                                                                                 \
    struct Four {                                                                                                      \
        __hip_fp8x4_storage_t __x;                                                                                     \
        __ROSEHIP_FP8_DEFAULTS(kind)                                                                                   \
        Four() = default;                                                                                              \
        __ROSEHIP_HD Four(Two low, Two high) : __x(low.__x | (unsigned)high.__x << 16) {}                              \
        __ROSEHIP_HD Four(double4 x) : Four(make_double2(x.x, x.y), make_double2(x.z, x.w)) {}                         \
        __ROSEHIP_HD Four(float4 x) : Four(make_float2(x.x, x.y), make_float2(x.z, x.w)) {}                            \
        __ROSEHIP_HD operator float4() const                                                                           \
        {                                                                                                              \
            return make_float4(__rosehip::from_fp8(__x, kind), __rosehip::from_fp8(__x >> 8, kind),                    \
                               __rosehip::from_fp8(__x >> 16, kind), __rosehip::from_fp8(__x >> 24, kind));            \
        }                                                                                                              \
    };
__ROSEHIP_FP8(__hip_fp8_e4m3, __hip_fp8x2_e4m3, __hip_fp8x4_e4m3, __HIP_E4M3)
__ROSEHIP_FP8(__hip_fp8_e5m2, __hip_fp8x2_e5m2, __hip_fp8x4_e5m2, __HIP_E5M2)
__ROSEHIP_FP8(__hip_fp8_e4m3_fnuz, __hip_fp8x2_e4m3_fnuz, __hip_fp8x4_e4m3_fnuz, __HIP_E4M3_FNUZ)
__ROSEHIP_FP8(__hip_fp8_e5m2_fnuz, __hip_fp8x2_e5m2_fnuz, __hip_fp8x4_e5m2_fnuz, __HIP_E5M2_FNUZ)
#undef __ROSEHIP_FP8
#undef __ROSEHIP_FP8_DEFAULTS
#endif

#endif
