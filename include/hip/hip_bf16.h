/* Brain floating point, the upper half of a float, alone and in pairs. In C they are only their bits. */
#ifndef HIP_INCLUDE_HIP_HIP_BF16_H
#define HIP_INCLUDE_HIP_HIP_BF16_H
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_

#ifdef __ROSEHIP_CUDA /* whose programs declare these structures, and link by their names */
#define __hip_bfloat16 __nv_bfloat16
#define __hip_bfloat162 __nv_bfloat162
#define __hip_bfloat16_raw __nv_bfloat16_raw
#define __hip_bfloat162_raw __nv_bfloat162_raw
#endif

typedef struct __hip_bfloat16_raw {
    unsigned short x;
} __hip_bfloat16_raw;

typedef struct __attribute__((aligned(4))) __hip_bfloat162_raw {
    unsigned short x, y;
} __hip_bfloat162_raw;

#ifdef __cplusplus
#include <hip/detail/float16.h>

struct __hip_bfloat16 {
    __ROSEHIP_F16_MEMBERS(__hip_bfloat16, __hip_bfloat16_raw, __rosehip::bfloat16_format)
#if !(defined(__ROSEHIP_CUDA) && defined(__CUDA_NO_BFLOAT16_CONVERSIONS__))
    __ROSEHIP_F16_IMPLICIT(__hip_bfloat16, __rosehip::bfloat16_format)
#endif
#if !(defined(__ROSEHIP_CUDA) && defined(__CUDA_NO_BFLOAT16_OPERATORS__))
    __ROSEHIP_ONE_OPERATORS(__hip_bfloat16)
#endif
};

#ifdef __HIP__
typedef __bf16 __bf16_2 __attribute__((ext_vector_type(2)));
#endif

struct alignas(4) __hip_bfloat162 {
    __hip_bfloat16 x, y;

    __hip_bfloat162() = default;
    __ROSEHIP_HD constexpr __hip_bfloat162(const __hip_bfloat16 &low, const __hip_bfloat16 &high) : x(low), y(high) {}
    __ROSEHIP_HD constexpr __hip_bfloat162(const __hip_bfloat162_raw &raw)
        : x(__hip_bfloat16_raw{raw.x}), y(__hip_bfloat16_raw{raw.y})
    {
    }
    __ROSEHIP_HD operator __hip_bfloat162_raw() const { return {x.__x, y.__x}; }
#ifndef __ROSEHIP_CUDA
    __ROSEHIP_HD operator float2() const { return float2(x.__value(), y.__value()); }
#endif
#if defined(__HIP__) && !defined(__ROSEHIP_CUDA)
    __ROSEHIP_HD __hip_bfloat162(__bf16_2 pair) : __hip_bfloat162(__rosehip::bit_cast<__hip_bfloat162>(pair)) {}
    __ROSEHIP_HD operator __bf16_2() const { return __rosehip::bit_cast<__bf16_2>(*this); }
#endif
#if !(defined(__ROSEHIP_CUDA) && defined(__CUDA_NO_BFLOAT162_OPERATORS__))
    __ROSEHIP_PAIR_OPERATORS(__hip_bfloat16, __hip_bfloat162, __rosehip::bfloat16_format)
#endif
};

__ROSEHIP_FLOAT16(__hip_bfloat16, __hip_bfloat162, __rosehip::bfloat16_format, bfloat16, __ROSEHIP_YIELDS)

#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#endif

#endif
