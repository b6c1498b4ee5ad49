/* Dot products, with the instructions of whichever chip this is. */
#include "devlib/amd/amd.h"

RH_CONST uint32_t signed_dot(uint32_t a, uint32_t b, uint32_t sum, bool clamps) __asm("llvm.amdgcn.sdot4");
RH_CONST uint32_t unsigned_dot(uint32_t a, uint32_t b, uint32_t sum, bool clamps) __asm("llvm.amdgcn.udot4");
RH_CONST uint32_t dot_of_shorts(short2 a, short2 b, uint32_t sum, bool clamps) __asm("llvm.amdgcn.sdot2");

/* RDNA 3 and later keep those of bytes alone. */
RH_INLINE bool has_dots(void)
{
    uint32_t chip = __rh_compute_capability();
    return chip >= 0x906 && chip != 0x909 && chip != 0x90c && chip != 0x1010 && chip != 0x1013;
}

RH_INLINE int32_t byte_of(uint32_t word, int index, bool is_signed)
{
    return is_signed ? (int8_t)(word >> 8 * index) : (uint8_t)(word >> 8 * index);
}

uint32_t __rh_dot4(uint32_t a, uint32_t b, uint32_t sum, bool a_is_signed, bool b_is_signed)
{
    if (!has_dots()) {
        for (int i = 0; i < 4; i++)
            sum += byte_of(a, i, a_is_signed) * byte_of(b, i, b_is_signed);
        return sum;
    }
    if (a_is_signed == b_is_signed)
        return a_is_signed ? signed_dot(a, b, sum, false) : unsigned_dot(a, b, sum, false);
    /* A negative byte is 256 less than its bits say. */
    uint32_t negatives = (a_is_signed ? a : b) >> 7 & 0x01010101;
    return unsigned_dot(a, b, sum, false) - 256 * unsigned_dot(negatives, a_is_signed ? b : a, 0, false);
}

uint32_t __rh_dot2(uint32_t a, uint32_t b, uint32_t sum)
{
    if (has_dots() && __rh_compute_capability() < 0x1100)
        return dot_of_shorts(__builtin_bit_cast(short2, a), __builtin_bit_cast(short2, b), sum, false);
    return sum + (int16_t)a * (int16_t)b + (int16_t)(a >> 16) * (int16_t)(b >> 16);
}
