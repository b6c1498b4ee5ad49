// test-flags: -std=c++17 --offload-arch=gfx950
/* The builtins that the MI350 adds. */
#include "builtins/matrices.h"

/* Its run of lanes in the first register changes places with the run before in the second. */
inline unsigned swapped(const thread &t, int run, bool is_second)
{
    bool is_odd = t.lane / run % 2;
    if (is_second)
        return is_odd ? t.b : t.warp[t.lane + run].a;
    return is_odd ? t.warp[t.lane - run].b : t.a;
}

inline unsigned by_table(const thread &t, unsigned table)
{
    unsigned result = 0;
    for (int i = 0; i < 32; i++)
        result |= field(table, 4 * field(t.a, i, 1) + 2 * field(t.b, i, 1) + field(t.c, i, 1), 1) << i;
    return result;
}

inline unsigned narrowed(const thread &t, int least)
{
    return (unsigned char)std::clamp((int)t.a >> t.c % 32, least, least + 255) +
           256 * std::clamp((int)t.b >> t.c % 32, least, least + 255);
}

AGREEMENTS(builtins, whole_warps)
{
    AGREE(__builtin_amdgcn_permlane16_swap(t.a, t.b, false, false)[0], swapped(t, 16, false));
    AGREE(__builtin_amdgcn_permlane16_swap(t.a, t.b, false, false)[1], swapped(t, 16, true));
    AGREE(__builtin_amdgcn_permlane32_swap(t.a, t.b, false, true)[0], swapped(t, 32, false));
    AGREE(__builtin_amdgcn_permlane32_swap(t.a, t.b, false, true)[1], swapped(t, 32, true));
    AGREE(__builtin_amdgcn_bitop3_b32(t.a, t.b, t.c, 0xf0 & (0xcc | 0xaa)), t.a & (t.b | t.c));
    AGREE(__builtin_amdgcn_bitop3_b16(t.a, t.b, t.c, 0x4d), by_table(t, 0x4d));
    AGREE(__builtin_amdgcn_ashr_pk_i8_i32(t.a, t.b, t.c), narrowed(t, -128));
    AGREE(__builtin_amdgcn_ashr_pk_u8_i32(t.a, t.b, t.c), narrowed(t, 0));
    AGREE(__builtin_amdgcn_prng_b32(t.a), t.a * 2 ^ t.a / 0x80000000 * 197);
    AGREE(__builtin_amdgcn_fdot2c_f32_bf16(as<vec<__bf16, 2>>(bfloats(t.a)), as<vec<__bf16, 2>>(bfloats(t.b)),
                                           small(t.c, 0), false),
          small_dot(t));
    EIGHT_BIT_AGREEMENTS(fp8, E4M3);
}

TEST(matrices)
{
    MFMA(f32_16x16x32_f16, h8, f4, 16, 32, 1, F16, F16, F32, 0, 0, 0);
    MFMA(f32_16x16x32_bf16, decltype(vec<__bf16, 8>()), f4, 16, 32, 1, BF16, BF16, F32, 0, 0, 0);
    MFMA(i32_16x16x64_i8, i4, i4, 16, 64, 1, I8, I8, I32, 0, 0, 0);
    MFMA(f32_16x16x32_bf8_fp8, long, f4, 16, 32, 1, BF8, FP8, F32, 0, 0, 0);
}
