/* IEEE half-precision numbers, alone and in pairs. In C they are only their bits. */
#ifndef HIP_INCLUDE_HIP_HIP_FP16_H
#define HIP_INCLUDE_HIP_HIP_FP16_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H

#ifndef __cplusplus
typedef struct __half_raw {
    unsigned short x;
} __half_raw;

typedef struct __attribute__((aligned(4))) __half2_raw {
    unsigned short x, y;
} __half2_raw;
#else

#include <hip/detail/float16.h>

#ifdef __clang__
typedef _Float16 _Float16_2 __attribute__((ext_vector_type(2)));
#endif

#if defined(__clang__) && !defined(__ROSEHIP_CUDA)
struct __half_raw {
    union {
        _Float16 data;
        unsigned short x;
    };
};

struct __half2_raw {
    union {
        __extension__ struct {
            __half_raw x, y;
        };
        _Float16_2 data;
    };
};
#else
struct __half_raw {
    unsigned short x;
};

struct alignas(4) __half2_raw {
    unsigned short x, y;
};
#endif

struct __half {
    __ROSEHIP_F16_MEMBERS(__half, __half_raw, __rosehip::half_format)
#if !defined(__HIP_NO_HALF_CONVERSIONS__) && !(defined(__ROSEHIP_CUDA) && defined(__CUDA_NO_HALF_CONVERSIONS__))
    __ROSEHIP_F16_IMPLICIT(__half, __rosehip::half_format)
#endif
#if !defined(__HIP_NO_HALF_OPERATORS__) && !(defined(__ROSEHIP_CUDA) && defined(__CUDA_NO_HALF_OPERATORS__))
    __ROSEHIP_ONE_OPERATORS(__half)
#endif
};

struct alignas(4) __half2 {
    __half x, y;

    __half2() = default;
    __ROSEHIP_HD constexpr __half2(const __half &low, const __half &high) : x(low), y(high) {}
    __ROSEHIP_HD __half2(const __half2_raw &raw) : __half2(__rosehip::bit_cast<__half2>(raw)) {}
    __ROSEHIP_HD operator __half2_raw() const { return __rosehip::bit_cast<__half2_raw>(*this); }
#if defined(__clang__) && !defined(__ROSEHIP_CUDA)
    __ROSEHIP_HD __half2(_Float16_2 pair) : __half2(__rosehip::bit_cast<__half2>(pair)) {}
    __ROSEHIP_HD operator _Float16_2() const { return __rosehip::bit_cast<_Float16_2>(*this); }
#endif
#if defined(__HIP__) && !defined(__ROSEHIP_CUDA)
    /* Both halves as a vector, which ROCm has in a union with them. */
    typedef _Float16_2 __attribute__((may_alias)) __vector_view;
    __declspec(property(get = __get_data, put = __put_data)) _Float16_2 data;
    __ROSEHIP_HD __vector_view &__get_data() { return *reinterpret_cast<__vector_view *>(this); }
    __ROSEHIP_HD _Float16_2 __get_data() const { return *this; }
    __ROSEHIP_HD void __put_data(_Float16_2 pair) { *this = pair; }
#endif
#if !defined(__HIP_NO_HALF_OPERATORS__) && !(defined(__ROSEHIP_CUDA) && defined(__CUDA_NO_HALF2_OPERATORS__))
    __ROSEHIP_PAIR_OPERATORS(__half, __half2, __rosehip::half_format)
#endif
};

/* Programs may have a type or a macro of either name. */
#if !defined(HIP_NO_HALF) && !defined(__ROSEHIP_HIDDEN_half)
typedef __half half;
#endif
#if !defined(HIP_NO_HALF) && !defined(__ROSEHIP_HIDDEN_half2)
typedef __half2 half2;
#endif

__ROSEHIP_FLOAT16(__half, __half2, __rosehip::half_format, half, )

#if defined(__HIP__) && !defined(__ROSEHIP_CUDA)
/* Hints for a cache, which are plain loads here. */
#define __ROSEHIP_HINTED_LOADS(name)                                                                                   \
    __ROSEHIP_RETURNS(__half, name, (const __half *address), *address)                                                 \
    __ROSEHIP_RETURNS(__half2, name, (const __half2 *address), *address)
__ROSEHIP_HINTED_LOADS(__ldca)
__ROSEHIP_HINTED_LOADS(__ldcg)
__ROSEHIP_HINTED_LOADS(__ldcs)
#undef __ROSEHIP_HINTED_LOADS

__ROSEHIP_D float amd_mixed_dot(__half2 a, __half2 b, float sum, bool saturates)
{
    sum = __builtin_fmaf(__high2float(a), __high2float(b), __builtin_fmaf(__low2float(a), __low2float(b), sum));
    return saturates ? __rosehip::unit_clamp(sum) : sum;
}
#endif

#define HIPRT_INF_FP16 __ushort_as_half(0x7c00)
#define HIPRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define HIPRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define HIPRT_NAN_FP16 __ushort_as_half(0x7fff)
#define HIPRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define HIPRT_ONE_FP16 __ushort_as_half(0x3c00)
#define HIPRT_ZERO_FP16 __ushort_as_half(0x0000)
#endif

#endif
