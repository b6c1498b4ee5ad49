/* What every file of the device library starts from. */
#ifndef RH_DEVLIB_DEVLIB_H
#define RH_DEVLIB_DEVLIB_H

#include <stddef.h>

#include "devlib/primitives.h"

#define RH_INLINE static inline __attribute__((always_inline))
#define RH_CONST __attribute__((const))
#define RH_PRIVATE __attribute__((address_space(5)))
#define RH_RARELY(condition) __builtin_expect(!!(condition), 0)

RH_INLINE uint32_t bits_of_float(float x)
{
    return __builtin_bit_cast(uint32_t, x);
}

RH_INLINE float float_of_bits(uint32_t bits)
{
    return __builtin_bit_cast(float, bits);
}

RH_INLINE uint64_t bits_of_double(double x)
{
    return __builtin_bit_cast(uint64_t, x);
}

RH_INLINE double double_of_bits(uint64_t bits)
{
    return __builtin_bit_cast(double, bits);
}

RH_INLINE int32_t clamp_int(int32_t x, int32_t low, int32_t high)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);
}

#endif
