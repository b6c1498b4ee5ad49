/* AMD's dot products. `clamps` makes an integer sum saturate, and keeps a float within [0, 1]. */
#include "devlib/amd/amd.h"

float __ockl_fdot2(half2 a, half2 b, float c, bool saturates);

int32_t __rh_amdgcn_sdot2(short2 a, short2 b, int32_t sum, bool clamps)
{
    if (!clamps)
        return __rh_dot2(WORD(a), WORD(b), sum);
    return MIN(MAX(sum + (int64_t)a.x * b.x + (int64_t)a.y * b.y, (int64_t)INT32_MIN), (int64_t)INT32_MAX);
}

uint32_t __rh_amdgcn_udot2(ushort2 a, ushort2 b, uint32_t sum, bool clamps)
{
    uint32_t low = (uint32_t)a.x * b.x, high = (uint32_t)a.y * b.y;
    return clamps ? __builtin_elementwise_add_sat(__builtin_elementwise_add_sat(sum, low), high) : sum + low + high;
}

int32_t __rh_amdgcn_sudot4(bool a_is_signed, uint32_t a, bool b_is_signed, uint32_t b, int32_t sum, bool clamps)
{
    int32_t dot = __rh_dot4(a, b, clamps ? 0 : sum, a_is_signed, b_is_signed);
    return clamps ? __builtin_elementwise_add_sat(sum, dot) : dot;
}

int32_t __rh_amdgcn_sdot4(uint32_t a, uint32_t b, int32_t sum, bool clamps)
{
    return __rh_amdgcn_sudot4(true, a, true, b, sum, clamps);
}

uint32_t __rh_amdgcn_udot4(uint32_t a, uint32_t b, uint32_t sum, bool clamps)
{
    uint32_t dot = __rh_dot4(a, b, clamps ? 0 : sum, false, false);
    return clamps ? __builtin_elementwise_add_sat(sum, dot) : dot;
}

/* A nibble at the top of a byte has its own sign, and 16 times its value. */
RH_INLINE int32_t dot8(bool a_is_signed, uint32_t a, bool b_is_signed, uint32_t b)
{
    uint32_t tops = 0xf0f0f0f0, odd = __rh_dot4(a & tops, b & tops, 0, a_is_signed, b_is_signed);
    return (int32_t)__rh_dot4(a << 4 & tops, b << 4 & tops, odd, a_is_signed, b_is_signed) >> 8;
}

int32_t __rh_amdgcn_sudot8(bool a_is_signed, uint32_t a, bool b_is_signed, uint32_t b, int32_t sum, bool clamps)
{
    int32_t dot = dot8(a_is_signed, a, b_is_signed, b);
    return clamps ? __builtin_elementwise_add_sat(sum, dot) : (int32_t)((uint32_t)sum + dot);
}

int32_t __rh_amdgcn_sdot8(uint32_t a, uint32_t b, int32_t sum, bool clamps)
{
    return __rh_amdgcn_sudot8(true, a, true, b, sum, clamps);
}

uint32_t __rh_amdgcn_udot8(uint32_t a, uint32_t b, uint32_t sum, bool clamps)
{
    uint32_t dot = dot8(false, a, false, b);
    return clamps ? __builtin_elementwise_add_sat(sum, dot) : sum + dot;
}

float __rh_amdgcn_fdot2(half2 a, half2 b, float sum, bool clamps)
{
    return __ockl_fdot2(a, b, sum, clamps);
}

_Float16 __rh_amdgcn_fdot2_f16_f16(half2 a, half2 b, _Float16 sum)
{
    return (_Float16)__ockl_fdot2(a, b, sum, false);
}

float __rh_amdgcn_fdot2_f32_bf16(bfloat2 a, bfloat2 b, float sum, bool clamps)
{
    sum = FMA(float_of_bits(WORD(a) << 16), float_of_bits(WORD(b) << 16), sum);
    sum = FMA(float_of_bits(WORD(a) & 0xffff0000), float_of_bits(WORD(b) & 0xffff0000), sum);
    return clamps ? unit_clamp(sum) : sum;
}

float __rh_amdgcn_fdot2c_f32_bf16(bfloat2 a, bfloat2 b, float sum, bool clamps)
{
    return __rh_amdgcn_fdot2_f32_bf16(a, b, sum, clamps);
}

__bf16 __rh_amdgcn_fdot2_bf16_bf16(bfloat2 a, bfloat2 b, __bf16 sum)
{
    return (__bf16)__rh_amdgcn_fdot2_f32_bf16(a, b, sum, false);
}

#define LIBRARY(Sum, name, T, Operand)                                                                                 \
    Sum __ockl_##name(T a, T b, Sum sum, bool clamps)                                                                  \
    {                                                                                                                  \
        return __rh_amdgcn_##name(__builtin_bit_cast(Operand, a), __builtin_bit_cast(Operand, b), sum, clamps);        \
    }
LIBRARY(int32_t, sdot2, short2, short2)
LIBRARY(uint32_t, udot2, ushort2, ushort2)
LIBRARY(int32_t, sdot4, char4, uint32_t)
LIBRARY(uint32_t, udot4, char4, uint32_t)
LIBRARY(int32_t, sdot8, uint32_t, uint32_t)
LIBRARY(uint32_t, udot8, uint32_t, uint32_t)
