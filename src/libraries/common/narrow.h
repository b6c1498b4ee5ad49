/* Halves and bfloat16 on the host, without branches, so that loops over them become vector code. */
#ifndef RH_LIBRARIES_COMMON_NARROW_H
#define RH_LIBRARIES_COMMON_NARROW_H

#include <stdint.h>
#include <string.h>

/* The sanitizers' run-time libraries are not ready when the loader picks among the copies. */
#if defined(__x86_64__) && !defined(RH_SANITIZED)
#define RH_FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define RH_FOR_EACH_PROCESSOR
#endif

static inline float rh_float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t rh_bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint32_t rh_pick(int condition, uint32_t yes, uint32_t no)
{
    return (yes & -(uint32_t)condition) | (no & ((uint32_t)condition - 1));
}

/* A denormal is read as 2^-14 more than it is, which makes it normal. */
static inline float rh_half_to_float(uint16_t half)
{
    int32_t size = half & 0x7fff;
    uint32_t normal = (size << 13) + rh_pick(size >= 0x7c00, 224 << 23, 112 << 23);
    uint32_t denormal = rh_bits_of_float(rh_float_of_bits(normal + (1 << 23)) - 0x1p-14f);
    return rh_float_of_bits(rh_pick(size < 0x400, denormal, normal) | (uint32_t)(half & 0x8000) << 16);
}

/* Adding a half rounds a denormal to its place. */
static inline uint16_t rh_float_to_half(float value)
{
    uint32_t bits = rh_bits_of_float(value);
    int32_t size = bits & 0x7fffffff;
    uint32_t normal = ((uint32_t)size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uint32_t denormal = rh_bits_of_float(rh_float_of_bits(size) + 0.5f) - rh_bits_of_float(0.5f);
    uint32_t finite = rh_pick(size < 113 << 23, denormal, normal), other = rh_pick(size > 0x7f800000, 0x7e00, 0x7c00);
    return rh_pick(size < 143 << 23, finite, other) | (bits >> 16 & 0x8000);
}

static inline float rh_bfloat16_to_float(uint16_t narrow)
{
    return rh_float_of_bits((uint32_t)narrow << 16);
}

static inline uint16_t rh_float_to_bfloat16(float value)
{
    uint32_t bits = rh_bits_of_float(value);
    return rh_pick((int32_t)(bits & 0x7fffffff) > 0x7f800000, bits | 0x400000, bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#endif
