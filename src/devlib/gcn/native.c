/* The GPU's instructions for the operations of hip/detail/native_ops.h. */
#include <hip/detail/native_ops.h>

#include "devlib/amd/amd.h"

RH_CONST uint32_t permute(uint32_t high, uint32_t low, uint32_t selectors) __asm("llvm.amdgcn.perm");

bool __rh_has_native(uint32_t op)
{
    return (op >= __RH_PAIR_ADD && op <= __RH_PAIR_FMA) || op == __RH_PERMUTE_BYTES;
}

uint32_t __rh_native(uint32_t op, uint32_t a, uint32_t b, uint32_t c)
{
    half2 x = __builtin_bit_cast(half2, a), y = __builtin_bit_cast(half2, b);
    switch (op) {
    case __RH_PAIR_ADD:
        return WORD(x + y);
    case __RH_PAIR_SUB:
        return WORD(x - y);
    case __RH_PAIR_MUL:
        return WORD((x * y));
    case __RH_PAIR_FMA:
        return WORD(FMA(x, y, __builtin_bit_cast(half2, c)));
    default: /* the selectors are nibbles, and the instruction's are bytes */
        c = (c & 0x77) | (c & 0x7700) << 8;
        return permute(b, a, (c | c << 4) & 0x07070707);
    }
}

uint32_t __rh_pick_bytes(uint32_t high, uint32_t low, uint32_t selectors)
{
    return permute(high, low, selectors);
}

uint32_t __rh_amdgcn_perm(uint32_t high, uint32_t low, uint32_t selectors)
{
    return permute(high, low, selectors);
}
