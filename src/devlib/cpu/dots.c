/* Dot products stay whole until compiler/cpu/arith/dot_products.c chooses their instructions. */
#include "devlib/devlib.h"

RH_CONST uint32_t dot_ss(uint32_t a, uint32_t b, uint32_t sum) __asm("rh.parts.dot.ss8");
RH_CONST uint32_t dot_us(uint32_t a, uint32_t b, uint32_t sum) __asm("rh.parts.dot.us8");
RH_CONST uint32_t dot_uu(uint32_t a, uint32_t b, uint32_t sum) __asm("rh.parts.dot.uu8");
RH_CONST uint32_t dot_shorts(uint32_t a, uint32_t b, uint32_t sum) __asm("rh.parts.dot.ss16");

uint32_t __rh_dot4(uint32_t a, uint32_t b, uint32_t sum, bool a_is_signed, bool b_is_signed)
{
    if (a_is_signed)
        return b_is_signed ? dot_ss(a, b, sum) : dot_us(b, a, sum);
    return b_is_signed ? dot_us(a, b, sum) : dot_uu(a, b, sum);
}

uint32_t __rh_dot2(uint32_t a, uint32_t b, uint32_t sum)
{
    return dot_shorts(a, b, sum);
}
