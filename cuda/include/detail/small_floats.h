/* What the floats of eight bits and fewer have in common. A format has `narrow` and `widen`. Neighbours in a pair or a
 * quadruple lie `step` bits apart. */
#ifndef ROSEHIP_CUDA_DETAIL_SMALL_FLOATS_H
#define ROSEHIP_CUDA_DETAIL_SMALL_FLOATS_H

#include "../cuda_bf16.h"
#include "../device_types.h"

#include <hip/detail/microscaling.h>

#ifdef __cplusplus
namespace __rosehip
{
/* A number as a float, or as a double where that could lose digits. */
template <class T, enable_if<!__is_class(T)> = 0> __ROSEHIP_HD auto exactly(T x) -> decltype(x + 0.0)
{
    return x;
}

__ROSEHIP_RETURNS(float, exactly, (float x), x)
__ROSEHIP_RETURNS(float, exactly, (__half x), x.__value())
__ROSEHIP_RETURNS(float, exactly, (__nv_bfloat16 x), x.__value())
__ROSEHIP_RETURNS(float2, exactly, (float2 x), x)
__ROSEHIP_RETURNS(double2, exactly, (double2 x), x)
__ROSEHIP_RETURNS(float2, exactly, (__half2 x), __half22float2(x))
__ROSEHIP_RETURNS(float2, exactly, (__nv_bfloat162 x), __bfloat1622float2(x))

/* A NaN has every bit set but the sign. */
template <class H> __ROSEHIP_HD H round_to(float x)
{
    return is_nan(x) ? H::__of(0x7fff) : H::__round(x);
}
} // namespace __rosehip

#define __ROSEHIP_BARE_LIST(...) __VA_ARGS__

/* __nv_cvt_*_to_NAME, whose last parameters go to __rosehip::to_cuda_NAME. */
#define __ROSEHIP_NARROWS(fp, name, step, one, two, One, Two, parameters, ...)                                         \
    __ROSEHIP_HD __nv_##fp##_storage_t __nv_cvt_##one##_to_##name(One x, __ROSEHIP_BARE_LIST parameters)               \
    {                                                                                                                  \
        return (__nv_##fp##_storage_t)__rosehip::to_cuda_##name(__rosehip::exactly(x), __VA_ARGS__);                   \
    }                                                                                                                  \
    __ROSEHIP_HD __nv_##fp##x2_storage_t __nv_cvt_##two##_to_##name##x2(Two x, __ROSEHIP_BARE_LIST parameters)         \
    {                                                                                                                  \
        return (__nv_##fp##x2_storage_t)(__rosehip::to_cuda_##name(__rosehip::exactly(x).x, __VA_ARGS__) |             \
                                         __rosehip::to_cuda_##name(__rosehip::exactly(x).y, __VA_ARGS__) << (step));   \
    }

#define __ROSEHIP_SMALL_CONVERSIONS(fp, step, ...)                                                                     \
    __ROSEHIP_NARROWS(fp, fp, step, float, float2, float, float2, __VA_ARGS__)                                         \
    __ROSEHIP_NARROWS(fp, fp, step, double, double2, double, double2, __VA_ARGS__)                                     \
    __ROSEHIP_NARROWS(fp, fp, step, halfraw, halfraw2, __half_raw, __half2_raw, __VA_ARGS__)                           \
    __ROSEHIP_NARROWS(fp, fp, step, bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw, __VA_ARGS__)     \
    __ROSEHIP_HD __half_raw __nv_cvt_##fp##_to_halfraw(__nv_##fp##_storage_t x, __nv_##fp##_interpretation_t kind)     \
    {                                                                                                                  \
        return __rosehip::round_to<__half>(__rosehip::from_cuda_##fp(x, kind));                                        \
    }                                                                                                                  \
    __ROSEHIP_HD __half2_raw __nv_cvt_##fp##x2_to_halfraw2(__nv_##fp##x2_storage_t x,                                  \
                                                           __nv_##fp##_interpretation_t kind)                          \
    {                                                                                                                  \
        return __half2(__nv_cvt_##fp##_to_halfraw((__nv_##fp##_storage_t)x, kind),                                     \
                       __nv_cvt_##fp##_to_halfraw((__nv_##fp##_storage_t)(x >> (step)), kind));                        \
    }

#define __ROSEHIP_SMALL_TO(T, ...)                                                                                     \
    __ROSEHIP_HD explicit operator T() const                                                                           \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }
#define __ROSEHIP_SMALL_TO_INTEGERS(T)                                                                                 \
    __ROSEHIP_SMALL_TO(signed T, __rosehip::saturate<signed T>(__widen(__x)))                                          \
    __ROSEHIP_SMALL_TO(unsigned T, __rosehip::saturate<unsigned T>(__widen(__x)))

/* The classes. `narrowed` is an expression of a float or a double `x`, and `widened` one of `bits`. */
#define __ROSEHIP_SMALL_FLOAT(fp, name, step, narrowed, widened)                                                       \
    struct __nv_##fp##_##name {                                                                                        \
        __nv_##fp##_storage_t __x;                                                                                     \
        template <class Real> static __ROSEHIP_HD unsigned __narrow(Real x) { return narrowed; }                       \
        static __ROSEHIP_HD float __widen(unsigned bits) { return bits &= (1u << (step)) - 1, widened; }               \
        __nv_##fp##_##name() = default;                                                                                \
        template <class T, __rosehip::if_converts<double, decltype(__rosehip::exactly(__rosehip::value_of<T>()))> = 0> \
        __ROSEHIP_HD explicit __nv_##fp##_##name(T x) : __x((__nv_##fp##_storage_t)__narrow(__rosehip::exactly(x)))    \
        {                                                                                                              \
        }                                                                                                              \
        __ROSEHIP_SMALL_TO(float, __widen(__x))                                                                        \
        __ROSEHIP_SMALL_TO(double, __widen(__x))                                                                       \
        __ROSEHIP_SMALL_TO(__half, __rosehip::round_to<__half>(__widen(__x)))                                          \
        __ROSEHIP_SMALL_TO(__nv_bfloat16, __rosehip::round_to<__nv_bfloat16>(__widen(__x)))                            \
        __ROSEHIP_SMALL_TO(bool, __widen(__x) != 0)                                                                    \
        __ROSEHIP_SMALL_TO(char, __rosehip::saturate<char>(__widen(__x)))                                              \
        __ROSEHIP_SMALL_TO_INTEGERS(char)                                                                              \
        __ROSEHIP_SMALL_TO_INTEGERS(short)                                                                             \
        __ROSEHIP_SMALL_TO_INTEGERS(int)                                                                               \
        __ROSEHIP_SMALL_TO_INTEGERS(long)                                                                              \
        __ROSEHIP_SMALL_TO_INTEGERS(long long)                                                                         \
    };                                                                                                                 \
    struct __nv_##fp##x2_##name {                                                                                      \
        __nv_##fp##x2_storage_t __x;                                                                                   \
        typedef __nv_##fp##_##name __one;                                                                              \
        template <class Real> static __ROSEHIP_HD unsigned __narrow(Real x, Real y)                                    \
        {                                                                                                              \
            return __one::__narrow(x) | __one::__narrow(y) << (step);                                                  \
        }                                                                                                              \
        __nv_##fp##x2_##name() = default;                                                                              \
        template <class T, class = decltype(__rosehip::exactly(__rosehip::value_of<T>()).y)>                           \
        __ROSEHIP_HD explicit __nv_##fp##x2_##name(T pair)                                                             \
            : __x((__nv_##fp##x2_storage_t)__narrow(__rosehip::exactly(pair).x, __rosehip::exactly(pair).y))           \
        {                                                                                                              \
        }                                                                                                              \
        __ROSEHIP_SMALL_TO(float2, {__one::__widen(__x), __one::__widen(__x >> (step))})                               \
        __ROSEHIP_SMALL_TO(__half2, {__rosehip::round_to<__half>(__one::__widen(__x)),                                 \
                                     __rosehip::round_to<__half>(__one::__widen(__x >> (step)))})                      \
        __ROSEHIP_SMALL_TO(__nv_bfloat162, {__rosehip::round_to<__nv_bfloat16>(__one::__widen(__x)),                   \
                                            __rosehip::round_to<__nv_bfloat16>(__one::__widen(__x >> (step)))})        \
    };                                                                                                                 \
    struct __nv_##fp##x4_##name {                                                                                      \
        __nv_##fp##x4_storage_t __x;                                                                                   \
        typedef __nv_##fp##_##name __one;                                                                              \
        typedef __nv_##fp##x2_##name __two;                                                                            \
        __nv_##fp##x4_##name() = default;                                                                              \
        template <class T>                                                                                             \
        __ROSEHIP_HD explicit __nv_##fp##x4_##name(T low, T high)                                                      \
            : __x((__nv_##fp##x4_storage_t)(__two(low).__x | (unsigned)__two(high).__x << 2 * (step)))                 \
        {                                                                                                              \
        }                                                                                                              \
        __ROSEHIP_HD explicit __nv_##fp##x4_##name(float4 v)                                                           \
            : __nv_##fp##x4_##name(float2{v.x, v.y}, float2{v.z, v.w})                                                 \
        {                                                                                                              \
        }                                                                                                              \
        __ROSEHIP_HD explicit __nv_##fp##x4_##name(double4 v)                                                          \
            : __nv_##fp##x4_##name(double2{v.x, v.y}, double2{v.z, v.w})                                               \
        {                                                                                                              \
        }                                                                                                              \
        __ROSEHIP_SMALL_TO(float4, {__one::__widen(__x), __one::__widen(__x >> (step)),                                \
                                    __one::__widen(__x >> 2 * (step)), __one::__widen(__x >> 3 * (step))})             \
    };
#endif

#endif
