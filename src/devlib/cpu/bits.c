/* A choice of bytes stays whole until compiler/cpu/arith/byte_picks.c chooses its instructions. */
#include "devlib/devlib.h"

RH_CONST uint32_t pick_bytes(uint32_t high, uint32_t low, uint32_t selectors) __asm("rh.parts.pick");

uint32_t __rh_pick_bytes(uint32_t high, uint32_t low, uint32_t selectors)
{
    return pick_bytes(high, low, selectors);
}
