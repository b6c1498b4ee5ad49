// test-flags: -std=c++17 --offload-arch=gfx942
/* AMD's builtins with 64 lanes, and those of the MI300. */
#include "builtins/lanes.h"
#include "builtins/matrices.h"

AGREEMENTS(eight_bit_floats, whole_warps)
{
    EIGHT_BIT_AGREEMENTS(fp8, E4M3_FNUZ);
    EIGHT_BIT_AGREEMENTS(bf8, E5M2_FNUZ);
}

TEST(matrices_of_one_block)
{
    MFMA(f32_16x16x4f32, float, f4, 16, 4, 1, F32, F32, F32, 0, 0, 3);
    MFMA(f32_32x32x2f32, float, f16, 32, 2, 1, F32, F32, F32, 0, 0, 0);
    MFMA(f32_16x16x8_xf32, f2, f4, 16, 8, 1, F32, F32, F32, 0, 0, 0);
    MFMA(f32_16x16x16f16, h4, f4, 16, 16, 1, F16, F16, F32, 0, 0, 0);
    MFMA(f32_32x32x8bf16_1k, s4, f16, 32, 8, 1, BF16, BF16, F32, 0, 0, 0);
    MFMA(i32_16x16x32_i8, long, i4, 16, 32, 1, I8, I8, I32, 0, 0, 0);
    MFMA(i32_32x32x16_i8, long, i16, 32, 16, 1, I8, I8, I32, 0, 0, 0);
    MFMA(f32_16x16x32_fp8_bf8, long, f4, 16, 32, 1, FP8_FNUZ, BF8_FNUZ, F32, 0, 0, 0);
    MFMA(f64_16x16x4f64, double, decltype(vec<double, 4>()), 16, 4, 1, F64, F64, F64, 0, 0, 5);
}

TEST(matrices_of_several_blocks)
{
    MFMA(f32_32x32x1f32, float, f32, 32, 1, 2, F32, F32, F32, 1, 1, 1);
    MFMA(f32_16x16x1f32, float, f16, 16, 1, 4, F32, F32, F32, 1, 0, 2);
    MFMA(i32_16x16x4i8, int, i16, 16, 4, 4, I8, I8, I32, 2, 3, 6);
    MFMA(f32_4x4x4f16, h4, f4, 4, 4, 16, F16, F16, F32, 0, 0, 0);
    MFMA(f32_4x4x1f32, float, f4, 4, 1, 16, F32, F32, F32, 4, 9, 5);
    MFMA(i32_4x4x4i8, int, i4, 4, 4, 16, I8, I8, I32, 2, 1, 7);
    MFMA(f64_4x4x4f64, double, double, 4, 4, 4, F64, F64, F64, 0, 0, 2);
}

#define IN(space, pointer) ((__attribute__((address_space(space))) std::remove_pointer_t<decltype(pointer)> *)(pointer))

struct totals {
    double sum, least, most;
    float single;
    vec<_Float16, 2> pair;
    s2 bfloats;
};

__global__ void add_atomically([[maybe_unused]] totals *all)
{
#ifdef __HIP_DEVICE_COMPILE__
    __shared__ totals own;
    double x = threadIdx.x;
    vec<_Float16, 2> pair = {1, 2};
    s2 bfloats = {0x3f80, 0x4000};
    if (!threadIdx.x)
        own = {};
    __syncthreads();
    __builtin_amdgcn_global_atomic_fadd_f64(IN(1, &all->sum), x);
    __builtin_amdgcn_flat_atomic_fadd_f64(&all->sum, 1.0);
    __builtin_amdgcn_global_atomic_fmin_f64(IN(1, &all->least), 5 - x);
    __builtin_amdgcn_flat_atomic_fmax_f64(&all->most, x);
    __builtin_amdgcn_global_atomic_fadd_f32(IN(1, &all->single), 2.0f);
    __builtin_amdgcn_flat_atomic_fadd_f32(&all->single, 1.0f);
    __builtin_amdgcn_global_atomic_fadd_v2f16(IN(1, &all->pair), pair);
    __builtin_amdgcn_flat_atomic_fadd_v2f16(&all->pair, pair);
    __builtin_amdgcn_global_atomic_fadd_v2bf16(IN(1, &all->bfloats), bfloats);
    __builtin_amdgcn_flat_atomic_fadd_v2bf16(&all->bfloats, bfloats);
    __builtin_amdgcn_ds_atomic_fadd_f64(IN(3, &own.sum), x);
    __builtin_amdgcn_ds_atomic_fadd_f32(IN(3, &own.single), 2.0f);
    __builtin_amdgcn_ds_atomic_fadd_v2f16(IN(3, &own.pair), pair);
    __builtin_amdgcn_ds_atomic_fadd_v2bf16(IN(3, &own.bfloats), bfloats);
    __syncthreads();
    EXPECT(own.sum == 63 * 32 && own.single == 128 && own.pair.y == 128 && own.bfloats.x == 0x4280);
    EXPECT(__builtin_amdgcn_s_getreg(4 | 8 << 6 | 3 << 11) == __smid() % 16 &&
           __builtin_amdgcn_s_getreg(20 | 3 << 11) == __smid() / 64);
#endif
}

TEST(atomics)
{
    totals *all = shared_array<totals>(1);
    add_atomically<<<2, 64>>>(all);
    finish_launch(__FILE__, __LINE__);
    CHECK(all->sum == 64 * 65 && all->least == -58 && all->most == 63 && all->single == 384);
    CHECK(as<unsigned>(all->pair) == 0x60005c00 && as<unsigned>(all->bfloats) == 0x44004380);
}
