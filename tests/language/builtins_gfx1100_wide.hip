// test-flags: -std=c++17 --offload-arch=gfx1100 -mwavefrontsize64
/* RDNA 3's builtins with 64 lanes. */
#include "builtins/matrices.h"

AGREEMENTS(permutations, whole_warps)
{
    AGREE(__builtin_amdgcn_permlane64(t.a), t.warp[(t.lane + 32) % 64].a);
    AGREE(__builtin_amdgcn_permlanex16(t.b, t.a, 0x89abcdef, 0x01234567, false, false), t.warp[t.lane ^ 31].a);
}

TEST(matrices)
{
    MATRIX(wmma_f32_16x16x16_bf16_w64, s16, f4, (a, b, c), GFX11, 16, 16, 1, BF16, BF16, F32);
    MATRIX(wmma_f16_16x16x16_f16_tied_w64, h16, h8, (a, b, c, true), GFX11, 16, 16, 1, F16, F16, F16, 0, 0, 0, true);
    MATRIX(wmma_i32_16x16x16_iu8_w64, i4, i4, (true, a, true, b, c, false), GFX11, 16, 16, 1, I8, I8, I32);
}
