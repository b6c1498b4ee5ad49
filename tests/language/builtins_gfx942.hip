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
    MFMA(f32_16x16x1f32, float, f16, 16, 1, 4, F32, F32, F32, 2, 2, 2);
    MFMA(i32_16x16x4i8, int, i16, 16, 4, 4, I8, I8, I32, 2, 3, 6);
    MFMA(f32_4x4x4f16, h4, f4, 4, 4, 16, F16, F16, F32, 0, 0, 0);
    MFMA(f32_4x4x1f32, float, f4, 4, 1, 16, F32, F32, F32, 4, 9, 5);
    MFMA(i32_4x4x4i8, int, i4, 4, 4, 16, I8, I8, I32, 4, 1, 7);
    MFMA(f64_4x4x4f64, double, double, 4, 4, 4, F64, F64, F64, 0, 0, 2);
}

/* As AMD's matrix instruction calculator has it. The formula in the manual gives groups of lanes instead. */
TEST(a_block_is_broadcast_to_its_neighbours)
{
    MFMA(f32_16x16x1f32, float, f16, 16, 1, 4, F32, F32, F32, 1, 0, 2);
    MFMA(i32_4x4x4i8, int, i4, 4, 4, 16, I8, I8, I32, 2, 1, 7);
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

/* Older libraries name the intrinsic, and fill in the words for themselves. */
__device__ f2 load_floats(i4 buffer, int offset, int start, int policy) __asm("llvm.amdgcn.raw.buffer.load.v2f32");

#ifdef __HIP_DEVICE_COMPILE__
struct window {
    char tag;
    __amdgpu_buffer_rsrc_t buffer;
    int size;
};

__device__ __attribute__((noinline)) window open_window(void *start, int size)
{
    return {'w', __builtin_amdgcn_make_buffer_rsrc(start, 0, size, 0x20000), size};
}
#endif

/* `in` holds the numbers from 1, and each window ends in the middle of a thread's 16 bytes. */
__global__ void use_buffers([[maybe_unused]] unsigned *in, [[maybe_unused]] unsigned *out, [[maybe_unused]] totals *all)
{
#ifdef __HIP_DEVICE_COMPILE__
    unsigned i = threadIdx.x;
    window windows[] = {open_window(in, 168), open_window(out, 164), open_window(all, offsetof(totals, bfloats))};
    auto from = windows[opaque(0)].buffer, to = i < 64 ? windows[1].buffer : from, sums = windows[2].buffer;
    EXPECT(windows[opaque(1)].size == 164 && windows[opaque(2)].tag == 'w');
    auto words = __builtin_amdgcn_raw_buffer_load_b128(from, 16 * i, 0, 0);
    for (unsigned k = 0; k < 4; k++)
        EXPECT(words[k] == (4 * i + k < 42 ? 4 * i + k + 1 : 0));
    EXPECT(__builtin_amdgcn_raw_buffer_load_b8(from, 4 * i, 400, 1) == (i < 42 ? i + 101 : 0));
    EXPECT(__builtin_amdgcn_raw_buffer_load_b16(from, 4 * i, 0, 2) == (i < 42 ? i + 1 : 0));
    EXPECT(__builtin_amdgcn_raw_buffer_load_b96(from, -4, 0, 0)[0] == 0);
    u64 address = (u64)in;
    EXPECT(as<unsigned>((float)load_floats(i4{(int)address, (int)(address >> 32), 168, 0x20000}, 4 * i, 0, 0).y) ==
           (i < 41 ? i + 2 : 0));
    __builtin_amdgcn_raw_buffer_store_b128(words + 1000, to, 16 * i, 0, 0);
    __builtin_amdgcn_raw_buffer_store_b8(7, to, 4 * i, 800, 1);
    __builtin_amdgcn_raw_ptr_buffer_atomic_add_i32(1, to, i % 2 * 400, 400, 0);
    __builtin_amdgcn_raw_ptr_buffer_atomic_fmin_f64(5.0 - i, sums, offsetof(totals, least), 0, 0);
    __builtin_amdgcn_raw_ptr_buffer_atomic_fmax_f64(i, sums, offsetof(totals, most), 0, 0);
    __builtin_amdgcn_raw_ptr_buffer_atomic_fadd_f32(2, sums, offsetof(totals, single), 0, 0);
    __builtin_amdgcn_raw_ptr_buffer_atomic_fadd_v2f16(vec<_Float16, 2>{1, 2}, sums, offsetof(totals, pair) + i % 2 * 4,
                                                      0, 0);
#endif
}

TEST(buffers)
{
    unsigned *in = shared_array<unsigned>(256), *out = shared_array<unsigned>(256);
    totals *all = shared_array<totals>(1);
    for (unsigned i = 0; i < 256; i++)
        in[i] = i + 1;
    use_buffers<<<1, 64>>>(in, out, all);
    finish_launch(__FILE__, __LINE__);
    for (unsigned i = 0; i < 256; i++)
        CHECK_EQ(out[i], i < 41 ? i + 1001 : i == 100 ? 32 : i >= 200 && i < 241 ? 7 : 0);
    CHECK(all->least == -58 && all->most == 63 && all->single == 128);
    CHECK(as<unsigned>(all->pair) == 0x54005000 && as<unsigned>(all->bfloats) == 0);
}
