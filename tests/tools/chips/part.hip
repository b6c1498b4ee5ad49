// NAME() gives the chip that device code saw, as a hexadecimal number, and below that the lanes of its warps.
#include "../light.h"

#ifndef EXTRA
#define EXTRA 0
#endif

static __global__ void look(int *out)
{
    int chip = 0;
#if defined(__gfx906__) && defined(__GFX9__)
    chip = 0x906;
#elif defined(__gfx90a__) && defined(__GFX9__)
    chip = 0x90a;
#elif defined(__gfx942__) && defined(__GFX9__)
    chip = 0x942;
#elif defined(__gfx950__) && defined(__GFX9__)
    chip = 0x950;
#elif defined(__gfx1030__) && defined(__GFX10__) && defined(__AMDGCN__)
    chip = 0x1030;
#elif defined(__gfx1100__) && defined(__GFX11__)
    chip = 0x1100;
#elif defined(__gfx1201__) && defined(__GFX12__)
    chip = 0x1201;
#endif
    *out = chip << 8 | (__builtin_amdgcn_wavefrontsize() + EXTRA);
}

extern "C" int NAME()
{
    return run(look);
}
