/* Casts, conversions and arithmetic with a named rounding. */
#ifndef ROSEHIP_DETAIL_ROUNDING_H
#define ROSEHIP_DETAIL_ROUNDING_H

#include <hip/detail/convert.h>

#define __ROSEHIP_FUNCTION(Result, name, parameters, expression)                                                       \
    __ROSEHIP_D Result name parameters                                                                                 \
    {                                                                                                                  \
        return expression;                                                                                             \
    }

__ROSEHIP_FUNCTION(int, __float_as_int, (float x), __builtin_bit_cast(int, x))
__ROSEHIP_FUNCTION(unsigned, __float_as_uint, (float x), __builtin_bit_cast(unsigned, x))
__ROSEHIP_FUNCTION(float, __int_as_float, (int x), __builtin_bit_cast(float, x))
__ROSEHIP_FUNCTION(float, __uint_as_float, (unsigned x), __builtin_bit_cast(float, x))
__ROSEHIP_FUNCTION(long long, __double_as_longlong, (double x), __builtin_bit_cast(long long, x))
__ROSEHIP_FUNCTION(double, __longlong_as_double, (long long x), __builtin_bit_cast(double, x))
__ROSEHIP_FUNCTION(int, __double2hiint, (double x), int(__double_as_longlong(x) >> 32))
__ROSEHIP_FUNCTION(int, __double2loint, (double x), int(__double_as_longlong(x)))
__ROSEHIP_FUNCTION(double, __hiloint2double, (int high, int low),
                   __builtin_bit_cast(double, (unsigned long long)high << 32 | (unsigned)low))

#define __ROSEHIP_TO_INTEGER(name, Integer, mode)                                                                      \
    __ROSEHIP_FUNCTION(Integer, __float2##name##_##mode, (float x),                                                    \
                       __rosehip::to_integer<Integer>(x, __rosehip::rounding::mode))                                   \
    __ROSEHIP_FUNCTION(Integer, __double2##name##_##mode, (double x),                                                  \
                       __rosehip::to_integer<Integer>(x, __rosehip::rounding::mode))
#define __ROSEHIP_TO_INTEGERS(mode)                                                                                    \
    __ROSEHIP_TO_INTEGER(int, int, mode)                                                                               \
    __ROSEHIP_TO_INTEGER(uint, unsigned, mode)                                                                         \
    __ROSEHIP_TO_INTEGER(ll, long long, mode)                                                                          \
    __ROSEHIP_TO_INTEGER(ull, unsigned long long, mode)
__ROSEHIP_TO_INTEGERS(rn)
__ROSEHIP_TO_INTEGERS(rd)
__ROSEHIP_TO_INTEGERS(ru)
__ROSEHIP_TO_INTEGERS(rz)

__ROSEHIP_FUNCTION(float, __double2float_rn, (double x), float(x))
__ROSEHIP_FUNCTION(float, __int2float_rn, (int x), float(x))
__ROSEHIP_FUNCTION(float, __uint2float_rn, (unsigned x), float(x))
__ROSEHIP_FUNCTION(float, __ll2float_rn, (long long x), float(x))
__ROSEHIP_FUNCTION(float, __ull2float_rn, (unsigned long long x), float(x))
__ROSEHIP_FUNCTION(double, __int2double_rn, (int x), double(x))
__ROSEHIP_FUNCTION(double, __uint2double_rn, (unsigned x), double(x))
__ROSEHIP_FUNCTION(double, __ll2double_rn, (long long x), double(x))
__ROSEHIP_FUNCTION(double, __ull2double_rn, (unsigned long long x), double(x))

#define __ROSEHIP_CONVERSION(To, name, From, function)                                                                 \
    extern "C" __device__ To function(From);                                                                           \
    __ROSEHIP_FUNCTION(To, name, (From x), function(x))
#define __ROSEHIP_CONVERSIONS(mode, ocml)                                                                              \
    __ROSEHIP_CONVERSION(float, __double2float_##mode, double, __ocml_cvt##ocml##_f32_f64)                             \
    __ROSEHIP_CONVERSION(float, __ll2float_##mode, long long, __ocml_cvt##ocml##_f32_s64)                              \
    __ROSEHIP_CONVERSION(float, __ull2float_##mode, unsigned long long, __ocml_cvt##ocml##_f32_u64)                    \
    __ROSEHIP_CONVERSION(double, __ll2double_##mode, long long, __ocml_cvt##ocml##_f64_s64)                            \
    __ROSEHIP_CONVERSION(double, __ull2double_##mode, unsigned long long, __ocml_cvt##ocml##_f64_u64)                  \
    __ROSEHIP_FUNCTION(float, __int2float_##mode, (int x), __double2float_##mode(x))                                   \
    __ROSEHIP_FUNCTION(float, __uint2float_##mode, (unsigned x), __double2float_##mode(x))
__ROSEHIP_CONVERSIONS(rd, rtn)
__ROSEHIP_CONVERSIONS(ru, rtp)
__ROSEHIP_CONVERSIONS(rz, rtz)

/* With this macro, clang's header has defined them. */
#ifndef OCML_BASIC_ROUNDED_OPERATIONS
#define __ROSEHIP_ARITHMETIC(T, prefix, fma, mode, ocml)                                                               \
    __ROSEHIP_FUNCTION(T, prefix##add_##mode, (T x, T y), __ocml_add_##ocml(x, y))                                     \
    __ROSEHIP_FUNCTION(T, prefix##sub_##mode, (T x, T y), __ocml_sub_##ocml(x, y))                                     \
    __ROSEHIP_FUNCTION(T, prefix##mul_##mode, (T x, T y), __ocml_mul_##ocml(x, y))                                     \
    __ROSEHIP_FUNCTION(T, prefix##div_##mode, (T x, T y), __ocml_div_##ocml(x, y))                                     \
    __ROSEHIP_FUNCTION(T, prefix##rcp_##mode, (T x), __ocml_div_##ocml(1, x))                                          \
    __ROSEHIP_FUNCTION(T, prefix##sqrt_##mode, (T x), __ocml_sqrt_##ocml(x))                                           \
    __ROSEHIP_FUNCTION(T, fma##_##mode, (T x, T y, T z), __ocml_fma_##ocml(x, y, z))
__ROSEHIP_ARITHMETIC(float, __f, __fmaf, rd, rtn_f32)
__ROSEHIP_ARITHMETIC(float, __f, __fmaf, ru, rtp_f32)
__ROSEHIP_ARITHMETIC(float, __f, __fmaf, rz, rtz_f32)
__ROSEHIP_ARITHMETIC(double, __d, __fma, rd, rtn_f64)
__ROSEHIP_ARITHMETIC(double, __d, __fma, ru, rtp_f64)
__ROSEHIP_ARITHMETIC(double, __d, __fma, rz, rtz_f64)
#undef __ROSEHIP_ARITHMETIC
#endif

#undef __ROSEHIP_CONVERSIONS
#undef __ROSEHIP_CONVERSION
#undef __ROSEHIP_TO_INTEGERS
#undef __ROSEHIP_TO_INTEGER
#undef __ROSEHIP_FUNCTION

#endif
