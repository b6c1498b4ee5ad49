/* The GPU's own additions to 16-bit floats, which compiler/ptx/lower/atomics.c spells out. */
#include "devlib/devlib.h"

uint16_t __rh_ptx_add_f16(void *address, uint16_t bits), __rh_ptx_add_bf16(void *address, uint16_t bits);
uint32_t __rh_ptx_add_f16x2(void *address, uint32_t bits), __rh_ptx_add_bf16x2(void *address, uint32_t bits);

bool __rh_try_atomic_add_16(void *address, uint32_t *bits, bool is_pair, bool is_bfloat)
{
    if (is_bfloat && __rh_compute_capability() < 90)
        return false;
    if (is_pair)
        *bits = is_bfloat ? __rh_ptx_add_bf16x2(address, *bits) : __rh_ptx_add_f16x2(address, *bits);
    else
        *bits = is_bfloat ? __rh_ptx_add_bf16(address, (uint16_t)*bits) : __rh_ptx_add_f16(address, (uint16_t)*bits);
    return true;
}
