// test-flags: -std=c++17 --offload-arch=gfx1100
/* The builtins that RDNA 3 adds. */
#include <numeric>

#include "builtins/matrices.h"

AGREEMENTS(builtins, whole_warps)
{
    AGREE(__builtin_amdgcn_sudot4(true, t.a, false, t.b, t.c, false), dot(t, 8, true, false, true, false));
    AGREE(__builtin_amdgcn_sudot4(false, t.a, true, t.b, t.c, true), dot(t, 8, false, true, true, true));
    AGREE(__builtin_amdgcn_sudot4(false, t.a, false, t.b, t.c, true), dot(t, 8, false, false, true, true));
    AGREE(__builtin_amdgcn_sudot8(true, t.a, false, t.b, t.c, true), dot(t, 4, true, false, true, true));
    AGREE(__builtin_amdgcn_sudot8(false, t.a, true, t.b, t.c, false), dot(t, 4, false, true, true, false));
    AGREE(__builtin_amdgcn_fdot2_f16_f16(halves(t.a), halves(t.b), small(t.c, 0)), small_dot(t));
    AGREE(__builtin_amdgcn_fdot2_f32_bf16(bfloats(t.a), bfloats(t.b), small(t.c, 0), false), small_dot(t));
    AGREE(__builtin_amdgcn_fdot2_bf16_bf16(bfloats(t.a), bfloats(t.b), bfloats(t.c).x),
          as<unsigned>(small_dot(t)) >> 16);
    [[maybe_unused]] u64 before = 0, during = 0;
    AGREE((before = wall_clock64(), during = __builtin_amdgcn_s_sendmsg_rtnl(0x83),
           before <= during && during <= (u64)wall_clock64()),
          true);
}

#define REDUCES(name, T, x, start, ...)                                                                                \
    AGREE(__builtin_amdgcn_wave_reduce_##name(t.x, 0),                                                                 \
          std::accumulate(t.warp, t.warp + LANES, (T)(start), [](T r, const inputs &in) {                              \
              T v = in.x;                                                                                              \
              return (T)(__VA_ARGS__);                                                                                 \
          }))

/* Those that builtins/lanes.h leaves out. */
__host__ __device__ inline void swap_halves(thread &t)
{
    AGREE(__builtin_amdgcn_permlane64(t.a), t.a);
}

TEST(a_narrow_warp_has_no_halves_to_swap)
{
    if (test_on_amd())
        SKIP("the instruction itself then writes no result");
    check_warps<swap_halves>(whole_warps());
}

AGREEMENTS(reductions, whole_warps)
{
    REDUCES(sub_u32, unsigned, a, 0, r - v), REDUCES(add_u64, u64, big, 0, r + v);
    REDUCES(min_u32, unsigned, a, -1, std::min(r, v)), REDUCES(min_u64, u64, big, -1, std::min(r, v));
    REDUCES(max_u32, unsigned, a, 0, std::max(r, v)), REDUCES(max_i32, int, a, INT_MIN, std::max(r, v));
    REDUCES(min_i64, long long, big, LLONG_MAX, std::min(r, v)),
        REDUCES(max_i64, long long, big, LLONG_MIN, std::max(r, v));
    REDUCES(xor_b64, u64, big, 0, r ^ v), REDUCES(fmin_f32, float, x, NAN, std::fmin(r, v));
    AGREE(__builtin_amdgcn_wave_reduce_and_b32(~t.lane, 0), ~31);
    AGREE(__builtin_amdgcn_wave_reduce_and_b64(~((u64)t.lane << 30), 0), ~(31ull << 30));
    AGREE(__builtin_amdgcn_wave_reduce_or_b32(t.lane + 1, 0), 63);
    AGREE(__builtin_amdgcn_wave_reduce_fadd_f32(t.lane, 0), 31 * 16);
}

TEST(matrices)
{
    MATRIX(wmma_f32_16x16x16_f16_w32, h16, f8, (a, b, c), GFX11, 16, 16, 1, F16, F16, F32);
    MATRIX(wmma_f16_16x16x16_f16_w32, h16, h16, (a, b, c, false), GFX11, 16, 16, 1, F16, F16, F16);
    MATRIX(wmma_bf16_16x16x16_bf16_tied_w32, s16, s16, (a, b, c, true), GFX11, 16, 16, 1, BF16, BF16, BF16, 0, 0, 0,
           true);
    MATRIX(wmma_i32_16x16x16_iu8_w32, i4, i8, (true, a, false, b, c, true), GFX11, 16, 16, 1, I8, U8, I32, 0, 0, 0,
           false, true);
    MATRIX(wmma_i32_16x16x16_iu4_w32, i2, i8, (false, a, true, b, c, false), GFX11, 16, 16, 1, U4, I4, I32);
}
