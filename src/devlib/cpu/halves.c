/* Arithmetic on a pair of halves stays whole until compiler/cpu/arith/half_pairs.c spells it. */
#include <hip/detail/native_ops.h>

#include "devlib/devlib.h"

RH_CONST uint32_t sums(uint32_t a, uint32_t b) __asm("rh.parts.halves.add");
RH_CONST uint32_t differences(uint32_t a, uint32_t b) __asm("rh.parts.halves.sub");
RH_CONST uint32_t products(uint32_t a, uint32_t b) __asm("rh.parts.halves.mul");
RH_CONST uint32_t fused(uint32_t a, uint32_t b, uint32_t c) __asm("rh.parts.halves.fma");

bool __rh_has_native(uint32_t op)
{
    return op >= __RH_PAIR_ADD && op <= __RH_PAIR_FMA;
}

uint32_t __rh_native(uint32_t op, uint32_t a, uint32_t b, uint32_t c)
{
    switch (op) {
    case __RH_PAIR_ADD:
        return sums(a, b);
    case __RH_PAIR_SUB:
        return differences(a, b);
    case __RH_PAIR_MUL:
        return products(a, b);
    default:
        return fused(a, b, c);
    }
}
