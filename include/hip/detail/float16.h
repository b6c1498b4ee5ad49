/* What __half and __hip_bfloat16 have in common: operators and functions, for one number and for a pair. Sums,
 * products and quotients are taken as floats, which have more than twice the digits, so rounding twice is harmless.
 *
 * __ROSEHIP_FLOAT16(H, H2, Format, name, LATE) defines them for a class H with `__x` (its bits) and `__of(bits)`, and a
 * pair H2 with `x` and `y`. `name` is the format as functions spell it. LATE stands before the conversions that ROCm
 * has for half alone, and is either empty or __ROSEHIP_YIELDS. */
#ifndef ROSEHIP_DETAIL_FLOAT16_H
#define ROSEHIP_DETAIL_FLOAT16_H

#include <hip/detail/convert.h>
#include <hip/hip_vector_types.h>

#ifdef __HIP__
#include <hip/detail/atomics.h>
#include <hip/detail/warp.h>
#endif

namespace __rosehip
{
/* A NaN gives 0. */
__ROSEHIP_HD float unit_clamp(float x)
{
    return x > 1 ? 1 : x > 0 ? x : 0;
}

/* The other operand where one is a NaN, and -0 below +0. */
__ROSEHIP_HD bool is_larger(float a, float b)
{
    return is_nan(b) || a > b || (a == b && sign_of(b));
}

__ROSEHIP_HD bool is_smaller(float a, float b)
{
    return is_nan(b) || a < b || (a == b && sign_of(a));
}

/* These are never fused with their neighbours. */
#ifdef __clang__
#define __ROSEHIP_UNFUSED _Pragma("clang fp contract(off)")
#else
#define __ROSEHIP_UNFUSED
#endif
__ROSEHIP_HD float unfused_sum(float a, float b)
{
    __ROSEHIP_UNFUSED
    return a + b;
}

__ROSEHIP_HD float unfused_product(float a, float b)
{
    __ROSEHIP_UNFUSED
    return a * b;
}

#ifdef __HIP__
template <class Format, class Bits, class T> __ROSEHIP_D T atomic_add(T *address, T value, T (&add)(T, T))
{
    unsigned operand = bit_cast<Bits>(value);
    if (__rh_try_atomic_add_16(address, &operand, sizeof(T) == 4, __is_same(Format, bfloat16_format)))
        return bit_cast<T>(Bits(operand));
    Bits *bits = reinterpret_cast<Bits *>(address);
    Bits before = __hip_atomic_load(bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    while (!__hip_atomic_compare_exchange_strong(bits, &before, bit_cast<Bits>(add(bit_cast<T>(before), value)),
                                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT))
        continue;
    return bit_cast<T>(before);
}
#endif
} // namespace __rosehip

#define __ROSEHIP_RETURNS(Result, name, parameters, ...)                                                               \
    __ROSEHIP_HD Result name parameters                                                                                \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }

/* In the expressions, `p` and `q` are the operands as floats. `op` does the same to a pair. It serves one number too,
 * unless the compiler finds the instruction by itself, which lets it pair neighbours. */
#define __ROSEHIP_F16_BINARY(H, H2, Format, LATE, one, two, op, expression)                                            \
    LATE __ROSEHIP_HD H one(H a, H b)                                                                                  \
    {                                                                                                                  \
        float p = Format::widen(a.__x), q = Format::widen(b.__x);                                                      \
        __attribute__((unused)) constexpr bool is_found = !Format::native && op <= __RH_PAIR_MUL;                      \
        return __ROSEHIP_NATIVE(H, is_found ? 0 : Format::native + op, a, b, 0, H::__of(Format::narrow(expression)));  \
    }                                                                                                                  \
    LATE __ROSEHIP_RETURNS(H2, two, (H2 a, H2 b),                                                                      \
                           __ROSEHIP_NATIVE(H2, Format::native + op, a, b, 0, H2(one(a.x, b.x), one(a.y, b.y))))

#define __ROSEHIP_F16_TEST(H, H2, Format, name, expression)                                                            \
    __ROSEHIP_HD bool __h##name(H a, H b)                                                                              \
    {                                                                                                                  \
        float p = Format::widen(a.__x), q = Format::widen(b.__x);                                                      \
        return expression;                                                                                             \
    }                                                                                                                  \
    __ROSEHIP_RETURNS(bool, __hb##name##2, (H2 a, H2 b), __h##name(a.x, b.x) && __h##name(a.y, b.y))                   \
    __ROSEHIP_RETURNS(                                                                                                 \
        H2, __h##name##2, (H2 a, H2 b),                                                                                \
        H2(H::__of(Format::narrow(float(__h##name(a.x, b.x)))), H::__of(Format::narrow(float(__h##name(a.y, b.y))))))

#define __ROSEHIP_F16_CLASS(H, H2, Format, Result, name, relation, sign)                                               \
    __ROSEHIP_RETURNS(Result, name, (H a), ((a.__x & 0x7fff) relation Format::infinity) * (sign))                      \
    __ROSEHIP_RETURNS(H2, name##2, (H2 a),                                                                             \
                      H2(H::__of(Format::narrow(float(name(a.x)))), H::__of(Format::narrow(float(name(a.y))))))

#define __ROSEHIP_F16_TERNARY(H, H2, Format, LATE, suffix, op, ...)                                                    \
    LATE __ROSEHIP_HD H __hfma##suffix(H a, H b, H c)                                                                  \
    {                                                                                                                  \
        unsigned short bits = Format::fma(a.__x, b.__x, c.__x);                                                        \
        return H::__of(__VA_ARGS__);                                                                                   \
    }                                                                                                                  \
    LATE __ROSEHIP_RETURNS(H2, __hfma2##suffix, (H2 a, H2 b, H2 c),                                                    \
                           __ROSEHIP_NATIVE(H2, Format::native + op, a, b, c,                                          \
                                            H2(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y))))

#define __ROSEHIP_F16_ARITHMETIC(H, H2, Format)                                                                        \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hadd, __hadd2, __RH_PAIR_ADD, p + q)                                       \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hsub, __hsub2, __RH_PAIR_SUB, p - q)                                       \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hmul, __hmul2, __RH_PAIR_MUL, (p * q))                                     \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hdiv, __h2div, __RH_NOT_NATIVE, p / q)                                     \
    __ROSEHIP_F16_BINARY(H, H2, Format, __ROSEHIP_YIELDS, __hadd_rn, __hadd2_rn, __RH_PAIR_ADD,                        \
                         __rosehip::unfused_sum(p, q))                                                                 \
    __ROSEHIP_F16_BINARY(H, H2, Format, __ROSEHIP_YIELDS, __hsub_rn, __hsub2_rn, __RH_PAIR_SUB,                        \
                         __rosehip::unfused_sum(p, -q))                                                                \
    __ROSEHIP_F16_BINARY(H, H2, Format, __ROSEHIP_YIELDS, __hmul_rn, __hmul2_rn, __RH_PAIR_MUL,                        \
                         __rosehip::unfused_product(p, q))                                                             \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hadd_sat, __hadd2_sat, __RH_NOT_NATIVE, __rosehip::unit_clamp(p + q))      \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hsub_sat, __hsub2_sat, __RH_NOT_NATIVE, __rosehip::unit_clamp(p - q))      \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hmul_sat, __hmul2_sat, __RH_NOT_NATIVE, __rosehip::unit_clamp((p * q)))    \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hmax, __hmax2, __RH_PAIR_MAX, __rosehip::is_larger(p, q) ? p : q)          \
    __ROSEHIP_F16_BINARY(H, H2, Format, , __hmin, __hmin2, __RH_PAIR_MIN, __rosehip::is_smaller(p, q) ? p : q)         \
    __ROSEHIP_F16_BINARY(H, H2, Format, __ROSEHIP_YIELDS, __hmax_nan, __hmax2_nan, __RH_NOT_NATIVE,                    \
                         __rosehip::is_smaller(q, p) ? p : q)                                                          \
    __ROSEHIP_F16_BINARY(H, H2, Format, __ROSEHIP_YIELDS, __hmin_nan, __hmin2_nan, __RH_NOT_NATIVE,                    \
                         __rosehip::is_larger(q, p) ? p : q)                                                           \
    __ROSEHIP_F16_TERNARY(H, H2, Format, , , __RH_PAIR_FMA, bits)                                                      \
    __ROSEHIP_F16_TERNARY(H, H2, Format, , _sat, __RH_NOT_NATIVE,                                                      \
                          Format::narrow(__rosehip::unit_clamp(Format::widen(bits))))                                  \
    __ROSEHIP_F16_TERNARY(H, H2, Format, __ROSEHIP_YIELDS, _relu, __RH_NOT_NATIVE, Format::widen(bits) < 0 ? 0 : bits) \
    __ROSEHIP_RETURNS(H, __hneg, (H a), H::__of(a.__x ^ 0x8000))                                                       \
    __ROSEHIP_RETURNS(H, __habs, (H a), H::__of(a.__x & 0x7fff))                                                       \
    __ROSEHIP_RETURNS(H2, __hneg2, (H2 a), H2(__hneg(a.x), __hneg(a.y)))                                               \
    __ROSEHIP_RETURNS(H2, __habs2, (H2 a), H2(__habs(a.x), __habs(a.y)))                                               \
    __ROSEHIP_F16_CLASS(H, H2, Format, bool, __hisnan, >, 1)                                                           \
    __ROSEHIP_F16_CLASS(H, H2, Format, __ROSEHIP_HIP_OR_CUDA(Format::is_infinite, int), __hisinf, ==,                  \
                        __ROSEHIP_HIP_OR_CUDA(1, a.__x >> 15 ? -1 : 1))                                                \
    __ROSEHIP_F16_TEST(H, H2, Format, eq, p == q)                                                                      \
    __ROSEHIP_F16_TEST(H, H2, Format, ne, (p < q) || (p > q))                                                          \
    __ROSEHIP_F16_TEST(H, H2, Format, lt, p < q)                                                                       \
    __ROSEHIP_F16_TEST(H, H2, Format, le, p <= q)                                                                      \
    __ROSEHIP_F16_TEST(H, H2, Format, gt, p > q)                                                                       \
    __ROSEHIP_F16_TEST(H, H2, Format, ge, p >= q)                                                                      \
    __ROSEHIP_F16_TEST(H, H2, Format, equ, !(p < q) && !(p > q))                                                       \
    __ROSEHIP_F16_TEST(H, H2, Format, neu, p != q)                                                                     \
    __ROSEHIP_F16_TEST(H, H2, Format, ltu, !(p >= q))                                                                  \
    __ROSEHIP_F16_TEST(H, H2, Format, leu, !(p > q))                                                                   \
    __ROSEHIP_F16_TEST(H, H2, Format, gtu, !(p <= q))                                                                  \
    __ROSEHIP_F16_TEST(H, H2, Format, geu, !(p < q))

#define __ROSEHIP_F16_INTEGER(H, Format, name, LATE, integer, Integer, mode)                                           \
    LATE __ROSEHIP_RETURNS(Integer, __##name##2##integer##_##mode, (H a),                                              \
                           __rosehip::to_integer<Integer>(Format::widen(a.__x), __rosehip::rounding::mode))            \
        LATE __ROSEHIP_RETURNS(H, __##integer##2##name##_##mode, (Integer a),                                          \
                               H::__of(__rosehip::narrow<Format>(Format::exact(a), __rosehip::rounding::mode)))

#define __ROSEHIP_F16_ROUNDING(H, Format, name, LATE, mode)                                                            \
    LATE __ROSEHIP_RETURNS(H, __float2##name##_##mode, (float a),                                                      \
                           H::__of(__rosehip::narrow<Format>(a, __rosehip::rounding::mode)))                           \
        __ROSEHIP_F16_INTEGER(H, Format, name, LATE, short, short, mode)                                               \
            __ROSEHIP_F16_INTEGER(H, Format, name, LATE, ushort, unsigned short, mode)                                 \
                __ROSEHIP_F16_INTEGER(H, Format, name, LATE, int, int, mode)                                           \
                    __ROSEHIP_F16_INTEGER(H, Format, name, LATE, uint, unsigned, mode)                                 \
                        __ROSEHIP_F16_INTEGER(H, Format, name, LATE, ll, long long, mode)                              \
                            __ROSEHIP_F16_INTEGER(H, Format, name, LATE, ull, unsigned long long, mode)

#define __ROSEHIP_F16_CONVERSIONS(H, H2, Format, name, LATE)                                                           \
    __ROSEHIP_RETURNS(float, __##name##2float, (H a), Format::widen(a.__x))                                            \
    __ROSEHIP_RETURNS(H, __float2##name, (float a), H::__of(Format::narrow(a)))                                        \
    __ROSEHIP_YIELDS __ROSEHIP_RETURNS(H, __double2##name, (double a), H::__of(Format::narrow(a))) __ROSEHIP_RETURNS(  \
        short, __##name##_as_short, (H a), (short)a.__x) __ROSEHIP_RETURNS(unsigned short, __##name##_as_ushort,       \
                                                                           (H a), a.__x)                               \
        __ROSEHIP_RETURNS(H, __short_as_##name, (short a), H::__of((unsigned short)a)) __ROSEHIP_RETURNS(              \
            H, __ushort_as_##name, (unsigned short a),                                                                 \
            H::__of(a)) LATE __ROSEHIP_RETURNS(H2, __floats2##name##2_rn, (float a, float b),                          \
                                               __ROSEHIP_NATIVE(H2, Format::native + __RH_PAIR_OF_FLOATS, a, b, 0,     \
                                                                H2(__float2##name(a), __float2##name(b))))             \
            LATE __ROSEHIP_RETURNS(H2, __float2##name##2_rn, (float a), __floats2##name##2_rn(a, a))                   \
                __ROSEHIP_RETURNS(H2, __float22##name##2_rn, (float2 a), __floats2##name##2_rn(a.x, a.y))              \
                    __ROSEHIP_RETURNS(float, __low2float, (H2 a), Format::widen(a.x.__x))                              \
                        __ROSEHIP_RETURNS(float, __high2float, (H2 a), Format::widen(a.y.__x)) __ROSEHIP_RETURNS(      \
                            float2, __##name##22float2, (H2 a), make_float2(__low2float(a), __high2float(a)))          \
                            __ROSEHIP_RETURNS(H, __low2##name, (H2 a), a.x) __ROSEHIP_RETURNS(H, __high2##name,        \
                                                                                              (H2 a), a.y)             \
                                __ROSEHIP_RETURNS(H2, __##name##2##name##2, (H a), H2(a, a)) __ROSEHIP_RETURNS(        \
                                    H2, __halves2##name##2,                                                            \
                                    (H a, H b),                                                                        \
                                    H2(a, b)) LATE __ROSEHIP_RETURNS(H2, make_##name##2, (H a, H b), H2(a, b))         \
                                    __ROSEHIP_RETURNS(H2, __low2##name##2, (H2 a), H2(a.x, a.x))                       \
                                        __ROSEHIP_RETURNS(H2, __high2##name##2, (H2 a), H2(a.y, a.y))                  \
                                            __ROSEHIP_RETURNS(H2, __lows2##name##2, (H2 a, H2 b), H2(a.x, b.x))        \
                                                __ROSEHIP_RETURNS(H2, __highs2##name##2, (H2 a, H2 b), H2(a.y, b.y))   \
                                                    __ROSEHIP_RETURNS(H2, __lowhigh2highlow, (H2 a), H2(a.y, a.x))     \
                                                        __ROSEHIP_F16_ROUNDING(H, Format, name, LATE, rn)              \
                                                            __ROSEHIP_F16_ROUNDING(H, Format, name, LATE, rd)          \
                                                                __ROSEHIP_F16_ROUNDING(H, Format, name, LATE, ru)      \
                                                                    __ROSEHIP_F16_ROUNDING(H, Format, name, LATE, rz)

#ifdef __HIP__
#define __ROSEHIP_F16_MATH(H, H2, Format, name, function)                                                              \
    __ROSEHIP_D H h##name(H a)                                                                                         \
    {                                                                                                                  \
        return H::__of(Format::narrow(function(Format::widen(a.__x))));                                                \
    }                                                                                                                  \
    __ROSEHIP_D H2 h2##name(H2 a)                                                                                      \
    {                                                                                                                  \
        return H2(h##name(a.x), h##name(a.y));                                                                         \
    }

#define __ROSEHIP_F16_ATOMIC(T, Format, Bits, name, function)                                                          \
    __ROSEHIP_YIELDS __ROSEHIP_D T name(T *address, T value)                                                           \
    {                                                                                                                  \
        return __rosehip::atomic_add<Format, Bits, T>(address, value, function);                                       \
    }

#define __ROSEHIP_F16_DEVICE(H, H2, Format)                                                                            \
    __ROSEHIP_F16_MATH(H, H2, Format, ceil, __builtin_ceilf)                                                           \
    __ROSEHIP_F16_MATH(H, H2, Format, floor, __builtin_floorf)                                                         \
    __ROSEHIP_F16_MATH(H, H2, Format, rint, __builtin_rintf)                                                           \
    __ROSEHIP_F16_MATH(H, H2, Format, trunc, __builtin_truncf)                                                         \
    __ROSEHIP_F16_MATH(H, H2, Format, sqrt, __builtin_sqrtf)                                                           \
    __ROSEHIP_F16_MATH(H, H2, Format, rcp, __frcp_rn)                                                                  \
    __ROSEHIP_F16_MATH(H, H2, Format, rsqrt, __ocml_rsqrt_f32)                                                         \
    __ROSEHIP_F16_MATH(H, H2, Format, sin, __ocml_sin_f32)                                                             \
    __ROSEHIP_F16_MATH(H, H2, Format, cos, __ocml_cos_f32)                                                             \
    __ROSEHIP_F16_MATH(H, H2, Format, exp, __ocml_exp_f32)                                                             \
    __ROSEHIP_F16_MATH(H, H2, Format, exp2, __ocml_exp2_f32)                                                           \
    __ROSEHIP_F16_MATH(H, H2, Format, exp10, __ocml_exp10_f32)                                                         \
    __ROSEHIP_F16_MATH(H, H2, Format, log, __ocml_log_f32)                                                             \
    __ROSEHIP_F16_MATH(H, H2, Format, log2, __ocml_log2_f32)                                                           \
    __ROSEHIP_F16_MATH(H, H2, Format, log10, __ocml_log10_f32)                                                         \
    __ROSEHIP_F16_ATOMIC(H, Format, unsigned short, atomicAdd, __hadd)                                                 \
    __ROSEHIP_F16_ATOMIC(H, Format, unsigned short, unsafeAtomicAdd, __hadd)                                           \
    __ROSEHIP_F16_ATOMIC(H2, Format, unsigned, atomicAdd, __hadd2)                                                     \
    __ROSEHIP_F16_ATOMIC(H2, Format, unsigned, unsafeAtomicAdd, __hadd2)                                               \
    __ROSEHIP_PLAIN_SHUFFLES(H)                                                                                        \
    __ROSEHIP_PLAIN_SHUFFLES(H2)
#else
#define __ROSEHIP_F16_DEVICE(H, H2, Format)
#endif

#define __ROSEHIP_FLOAT16(H, H2, Format, name, LATE)                                                                   \
    __ROSEHIP_F16_CONVERSIONS(H, H2, Format, name, LATE)                                                               \
    __ROSEHIP_F16_ARITHMETIC(H, H2, Format)                                                                            \
    __ROSEHIP_F16_DEVICE(H, H2, Format)

/* Operators go inside a class, as friends, so that they are found only for that class. */
#define __ROSEHIP_F16_OPERATOR(T, op, assign, ...)                                                                     \
    friend __ROSEHIP_RETURNS(T, operator op, (const T &a, const T &b), __VA_ARGS__)                                    \
        __ROSEHIP_RETURNS(T &, operator assign, (const T &b), *this = *this op b)

#define __ROSEHIP_F16_STEP(T, op, assign, one)                                                                         \
    __ROSEHIP_RETURNS(T &, operator op, (), *this assign one)                                                          \
    __ROSEHIP_HD T operator op(int)                                                                                    \
    {                                                                                                                  \
        T before = *this;                                                                                              \
        *this assign one;                                                                                              \
        return before;                                                                                                 \
    }

#define __ROSEHIP_F16_FRIEND(Result, op, parameters, ...)                                                              \
    friend __ROSEHIP_RETURNS(Result, operator op, parameters, __VA_ARGS__)
#define __ROSEHIP_F16_COMPARISON(T, op, ...) __ROSEHIP_F16_FRIEND(bool, op, (const T &a, const T &b), __VA_ARGS__)

#define __ROSEHIP_F16_OPERATORS(T, ARITHMETIC, COMPARISON, one)                                                        \
    __ROSEHIP_F16_OPERATOR(T, +, +=, ARITHMETIC(T, +, __RH_PAIR_ADD))                                                  \
    __ROSEHIP_F16_OPERATOR(T, -, -=, ARITHMETIC(T, -, __RH_PAIR_SUB))                                                  \
    __ROSEHIP_F16_OPERATOR(T, *, *=, ARITHMETIC(T, *, __RH_PAIR_MUL))                                                  \
    __ROSEHIP_F16_OPERATOR(T, /, /=, ARITHMETIC(T, /, __RH_NOT_NATIVE))                                                \
    __ROSEHIP_F16_STEP(T, ++, +=, one)                                                                                 \
    __ROSEHIP_F16_STEP(T, --, -=, one)                                                                                 \
    __ROSEHIP_F16_FRIEND(T, +, (const T &a), a)                                                                        \
    __ROSEHIP_F16_COMPARISON(T, ==, COMPARISON(T, ==))                                                                 \
    __ROSEHIP_F16_COMPARISON(T, !=, !(a == b))                                                                         \
    __ROSEHIP_F16_COMPARISON(T, <, COMPARISON(T, <))                                                                   \
    __ROSEHIP_F16_COMPARISON(T, <=, COMPARISON(T, <=))                                                                 \
    __ROSEHIP_F16_COMPARISON(T, >, COMPARISON(T, >))                                                                   \
    __ROSEHIP_F16_COMPARISON(T, >=, COMPARISON(T, >=))

#define __ROSEHIP_ONE_ARITHMETIC(T, op, native) T::__round(a.__value() op b.__value())
#define __ROSEHIP_ONE_COMPARISON(T, op) a.__value() op b.__value()
#define __ROSEHIP_PART(part, op) decltype(part)::__round(a.part.__value() op b.part.__value())
#define __ROSEHIP_PAIR_ARITHMETIC(T, op, native)                                                                       \
    __ROSEHIP_NATIVE(T, __native + native, a, b, 0, T(__ROSEHIP_PART(x, op), __ROSEHIP_PART(y, op)))
#define __ROSEHIP_PAIR_COMPARISON(T, op) (a.x.__value() op b.x.__value()) && (a.y.__value() op b.y.__value())

/* Needs `__value()` and `__round(float)`. */
#define __ROSEHIP_ONE_OPERATORS(H)                                                                                     \
    __ROSEHIP_F16_OPERATORS(H, __ROSEHIP_ONE_ARITHMETIC, __ROSEHIP_ONE_COMPARISON, __round(1.0f))                      \
    friend __ROSEHIP_RETURNS(H, operator-, (const H &a), __round(-a.__value()))
#define __ROSEHIP_PAIR_OPERATORS(H, H2, Format)                                                                        \
    static constexpr unsigned __native = Format::native;                                                               \
    __ROSEHIP_F16_OPERATORS(H2, __ROSEHIP_PAIR_ARITHMETIC, __ROSEHIP_PAIR_COMPARISON,                                  \
                            H2(H::__round(1.0f), H::__round(1.0f)))                                                    \
    friend __ROSEHIP_RETURNS(H2, operator-, (const H2 &a), H2(H::__round(-a.x.__value()), H::__round(-a.y.__value())))

/* CUDA's can be copied out of volatile memory. Templates leave the class trivial. */
#define __ROSEHIP_F16_FROM_VOLATILE(H)                                                                                 \
    __ROSEHIP_YIELDS __ROSEHIP_HD H(const volatile H &other) : __x(other.__x) {}                                       \
    __ROSEHIP_YIELDS __ROSEHIP_RETURNS(H &, operator=, (const volatile H &other), __x = other.__x, *this)              \
        __ROSEHIP_YIELDS __ROSEHIP_RETURNS(void, operator=, (const volatile H &other) volatile, void(__x = other.__x))

/* The members of H that do not depend on its format. A single conversion, to float, keeps mixed expressions and
 * overloaded functions from being ambiguous. */
#define __ROSEHIP_F16_MEMBERS(H, Raw, Format)                                                                          \
    unsigned short __x;                                                                                                \
    H() = default;                                                                                                     \
    __ROSEHIP_HIP_OR_CUDA(, __ROSEHIP_F16_FROM_VOLATILE(H))                                                            \
    __ROSEHIP_HD constexpr H(const Raw &raw) : __x(raw.x) {}                                                           \
    __ROSEHIP_HD H(const volatile Raw &raw) : __x(raw.x) {}                                                            \
    template <class R, __rosehip::enable_if<__is_base_of(Raw, R)> = 0>                                                 \
    __ROSEHIP_RETURNS(H &, operator=, (const volatile R &&raw), *this = H(raw))                                        \
    template <int = 0>                                                                                                 \
    __ROSEHIP_HD void operator=(const H &other) volatile                                                               \
    {                                                                                                                  \
        __x = other.__x;                                                                                               \
    }                                                                                                                  \
    __ROSEHIP_HD operator Raw() const volatile                                                                         \
    {                                                                                                                  \
        return __rosehip::bit_cast<Raw>((unsigned short)__x);                                                          \
    }                                                                                                                  \
    __ROSEHIP_HD operator Raw() const                                                                                  \
    {                                                                                                                  \
        return __rosehip::bit_cast<Raw>(__x);                                                                          \
    }                                                                                                                  \
    static __ROSEHIP_RETURNS(H, __of, (unsigned short bits), __rosehip::bit_cast<H>(bits)) static __ROSEHIP_RETURNS(   \
        H, __round, (float value), __of(Format::narrow(value)))                                                        \
        __ROSEHIP_RETURNS(float, __value, () const, Format::widen(__x))

/* CUDA's casts to integers stop at their limits, on the host too. */
#define __ROSEHIP_F16_CASTS(Format)                                                                                    \
    template <class T, __rosehip::enable_if<__hip_internal::is_integral<T>::value && !__is_same(T, bool)> = 0>         \
    __ROSEHIP_HD explicit operator T() const                                                                           \
    {                                                                                                                  \
        return __rosehip::saturate<T>(Format::widen(__x));                                                             \
    }

#define __ROSEHIP_F16_IMPLICIT(H, Format)                                                                              \
    __ROSEHIP_HIP_OR_CUDA(, __ROSEHIP_F16_CASTS(Format))                                                               \
    __ROSEHIP_HD H(float value) : __x(Format::narrow(value)) {}                                                        \
    __ROSEHIP_HD H(double value) : __x(Format::narrow(value)) {}                                                       \
    template <class T, __rosehip::enable_if<!__is_class(T)> = 0, __rosehip::if_converts<double, T> = 0>                \
    __ROSEHIP_HD H(T value) : __x(Format::narrow(Format::exact(value)))                                                \
    {                                                                                                                  \
    }                                                                                                                  \
    __ROSEHIP_HD operator float() const                                                                                \
    {                                                                                                                  \
        return Format::widen(__x);                                                                                     \
    }                                                                                                                  \
    __ROSEHIP_HD operator float() const volatile                                                                       \
    {                                                                                                                  \
        return Format::widen(__x);                                                                                     \
    }

#endif
