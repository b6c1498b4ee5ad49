// test-flags: -std=c++17 --offload-arch=gfx1201 -mwavefrontsize64
/* RDNA 4's matrix builtins with 64 lanes. */
#include "builtins/matrices.h"

TEST(matrices)
{
    MATRIX(wmma_f16_16x16x16_f16_w64_gfx12, h4, h4, (a, b, c), GFX12, 16, 16, 1, F16, F16, F16);
    MATRIX(wmma_f32_16x16x16_bf8_bf8_w64_gfx12, int, f4, (a, b, c), GFX12, 16, 16, 1, BF8, BF8, F32);
    MATRIX(wmma_i32_16x16x16_iu8_w64_gfx12, int, i4, (false, a, true, b, c, false), GFX12, 16, 16, 1, U8, I8, I32);
    MATRIX(wmma_i32_16x16x16_iu4_w64_gfx12, int, i4, (true, a, true, b, c, false), GFX12, 16, 16, 1, I4, I4, I32);
}
