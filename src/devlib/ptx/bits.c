/* For inline PTX: see compiler/inline_ptx. Code objects keep the names in this folder, so none may change. */
#include "devlib/devlib.h"

uint32_t __rh_pick_bytes(uint32_t high, uint32_t low, uint32_t selectors);

/* Three bits of each nibble choose a byte, and the fourth spreads its sign. */
uint32_t __rh_ptx_permute(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t pairs = (selector & 0xff) | (selector & 0xff00) << 8, spread = (pairs | pairs << 4) & 0x0f0f0f0f;
    uint32_t bytes = __rh_pick_bytes(high, low, spread & 0x07070707), signs = spread >> 3 & 0x01010101;
    return (bytes & ~(signs * 0xff)) | (bytes >> 7 & signs) * 0xff;
}
