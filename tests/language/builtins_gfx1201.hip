// test-flags: -std=c++17 --offload-arch=gfx1201
/* The builtins that RDNA 4 adds. */
#include "builtins/matrices.h"

/* These codes keep every product and sum exact. */
constexpr unsigned KEPT = 0x87878787, SET = 0x38383838;

inline double eight_bit_dot(const thread &t, format a, format b)
{
    double sum = small(t.c, 0);
    for (int i = 0; i < 4; i++)
        sum += decode(a, ((t.a & KEPT) | SET) >> 8 * i) * decode(b, ((t.b & KEPT) | SET) >> 8 * i);
    return sum;
}

#define DOT(name, A, B)                                                                                                \
    AGREE(__builtin_amdgcn_dot4_f32_##name((t.a & KEPT) | SET, (t.b & KEPT) | SET, small(t.c, 0)),                     \
          eight_bit_dot(t, A, B))

AGREEMENTS(builtins, whole_warps)
{
    EIGHT_BIT_AGREEMENTS(fp8, E4M3);
    EIGHT_BIT_AGREEMENTS(bf8, E5M2);
    DOT(fp8_fp8, E4M3, E4M3), DOT(fp8_bf8, E4M3, E5M2), DOT(bf8_fp8, E5M2, E4M3), DOT(bf8_bf8, E5M2, E5M2);
    AGREE(__builtin_amdgcn_permlane16_var(t.b, t.a, t.c, false, false), t.warp[t.lane / 16 * 16 + t.c % 16].a);
    AGREE(__builtin_amdgcn_permlanex16_var(t.b, t.a, t.c, false, false), t.warp[16 - t.lane / 16 * 16 + t.c % 16].a);
    AGREE(__builtin_amdgcn_ds_bpermute_fi_b32(t.c, t.a), t.warp[t.c / 4 % 32].a);
}

TEST(matrices)
{
    MATRIX(wmma_f32_16x16x16_f16_w32_gfx12, h8, f8, (a, b, c), GFX12, 16, 16, 1, F16, F16, F32);
    MATRIX(wmma_bf16_16x16x16_bf16_w32_gfx12, s8, s8, (a, b, c), GFX12, 16, 16, 1, BF16, BF16, BF16);
    MATRIX(wmma_f32_16x16x16_fp8_bf8_w32_gfx12, i2, f8, (a, b, c), GFX12, 16, 16, 1, FP8, BF8, F32);
    MATRIX(wmma_i32_16x16x16_iu8_w32_gfx12, i2, i8, (true, a, true, b, c, true), GFX12, 16, 16, 1, I8, I8, I32, 0, 0, 0,
           false, true);
    MATRIX(wmma_i32_16x16x32_iu4_w32_gfx12, i2, i8, (true, a, false, b, c, false), GFX12, 16, 32, 1, I4, U4, I32);
}

__global__ void meet_in_two_steps()
{
#ifdef __HIP_DEVICE_COMPILE__
    __shared__ unsigned tile[128];
    tile[threadIdx.x] = threadIdx.x;
    __builtin_amdgcn_s_barrier_signal(-1);
    __builtin_amdgcn_s_prefetch_data(&failed_line, 1);
    __builtin_amdgcn_s_sleep_var(threadIdx.x / 32);
    __builtin_amdgcn_s_barrier_wait(-1);
    EXPECT(tile[127 - threadIdx.x] == 127 - threadIdx.x);
    bool is_first = __builtin_amdgcn_s_barrier_signal_isfirst(-1);
    __builtin_amdgcn_s_barrier_wait(-1);
    EXPECT(__syncthreads_count(is_first) == 32 && __any(is_first) == __all(is_first));
#endif
}

TEST(split_barriers)
{
    meet_in_two_steps<<<2, 128>>>();
    finish_launch(__FILE__, __LINE__);
}
