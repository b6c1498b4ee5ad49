// test-flags: -std=c++17 --offload-arch=gfx908
/* The matrix builtins that the MI300 no longer has. */
#include "builtins/matrices.h"

TEST(matrices)
{
    MFMA(f32_16x16x8bf16, s2, f4, 16, 8, 1, BF16, BF16, F32, 0, 0, 4);
    MFMA(f32_16x16x2bf16, s2, f16, 16, 2, 4, BF16, BF16, F32, 0, 0, 0);
    MFMA(i32_16x16x16i8, int, i4, 16, 16, 1, I8, I8, I32, 0, 0, 0);
    MFMA(i32_32x32x8i8, int, i16, 32, 8, 1, I8, I8, I32, 0, 0, 0);
}
