/* A dot product of bytes is one instruction. There is none for two pairs of shorts. */
#include "devlib/devlib.h"

RH_CONST uint32_t dot_ss(uint32_t a, uint32_t b, uint32_t sum) __asm("llvm.nvvm.idp4a.s.s");
RH_CONST uint32_t dot_su(uint32_t a, uint32_t b, uint32_t sum) __asm("llvm.nvvm.idp4a.s.u");
RH_CONST uint32_t dot_us(uint32_t a, uint32_t b, uint32_t sum) __asm("llvm.nvvm.idp4a.u.s");
RH_CONST uint32_t dot_uu(uint32_t a, uint32_t b, uint32_t sum) __asm("llvm.nvvm.idp4a.u.u");

uint32_t __rh_dot4(uint32_t a, uint32_t b, uint32_t sum, bool a_is_signed, bool b_is_signed)
{
    if (a_is_signed)
        return b_is_signed ? dot_ss(a, b, sum) : dot_su(a, b, sum);
    return b_is_signed ? dot_us(a, b, sum) : dot_uu(a, b, sum);
}

uint32_t __rh_dot2(uint32_t a, uint32_t b, uint32_t sum)
{
    return sum + (int16_t)a * (int16_t)b + (int16_t)(a >> 16) * (int16_t)(b >> 16);
}
