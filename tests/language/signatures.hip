/* The types of intrinsics, which are ROCm 7's, and the values that depend on them. */
// test-flags: -DHIP_NO_HALF
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_fp8.h>

#include "kernels.h"

namespace cg = cooperative_groups;
typedef unsigned long long Wide;
struct half;

#define GIVES(T, ...) static_assert(__is_same(decltype(__VA_ARGS__), T), #__VA_ARGS__ " gives " #T)
/* There is an overload of just this type. */
#define HAS(name, ...) static_assert(sizeof(static_cast<__rosehip::same_as<__VA_ARGS__> *>(&name)), #name)

[[maybe_unused]] __device__ static void integers()
{
    HAS(__ffs, int(int));
    HAS(__ffs, int(unsigned));
    HAS(__ffsll, int(long long));
    HAS(__ffsll, int(Wide));
    HAS(__clz, int(int));
    HAS(__clzll, int(long long));
    HAS(__popc, unsigned(unsigned));
    HAS(__popcll, unsigned(Wide));
    HAS(__brev, unsigned(unsigned));
    HAS(__brevll, Wide(Wide));
    HAS(__fns, int(unsigned, unsigned, int));
    HAS(__fns32, int(Wide, unsigned, int));
    HAS(__fns64, int(Wide, unsigned, int));
    HAS(__lastbit_u32_u64, unsigned(Wide));
    HAS(__bitextract_u64, Wide(Wide, unsigned, unsigned));
    HAS(__byte_perm, unsigned(unsigned, unsigned, unsigned));
    HAS(__funnelshift_l, unsigned(unsigned, unsigned, unsigned));
    HAS(__hadd, int(int, int));
    HAS(__uhadd, unsigned(unsigned, unsigned));
    HAS(__mul24, int(int, int));
    HAS(__umul24, int(unsigned, unsigned));
    HAS(__mulhi, int(int, int));
    HAS(__umulhi, unsigned(unsigned, unsigned));
    HAS(__mul64hi, long long(long long, long long));
    HAS(__umul64hi, Wide(Wide, Wide));
    HAS(__sad, unsigned(int, int, unsigned));
    HAS(make_char2, char2(signed char, signed char));
}

[[maybe_unused]] __device__ static void conversions(__half h, __hip_bfloat16 b)
{
    HAS(__float2uint_rn, unsigned(float));
    HAS(__double2ll_rd, long long(double));
    HAS(__ull2float_rz, float(Wide));
    HAS(__double2hiint, int(double));
    HAS(__double_as_longlong, long long(double));
    HAS(__half_as_short, short(__half));
    HAS(__half2ushort_rn, unsigned short(__half));
    GIVES(bool, __hisinf(h));
    GIVES(int, __hisinf(b));
    GIVES(bool, __hisnan(b));
    GIVES(bool, __hbeq2(__half2(h, h), __half2(h, h)));
    GIVES(__half2, __heq2(__half2(h, h), __half2(h, h)));
    GIVES(unsigned char, __hip_cvt_float_to_fp8(1, __HIP_NOSAT, __HIP_E4M3));
}

[[maybe_unused]] __device__ static void threads(short narrow, unsigned *word, long long *wide)
{
    GIVES(unsigned, +threadIdx.x);
    GIVES(unsigned, +gridDim.z);
    GIVES(int, +warpSize);
    GIVES(unsigned, __lane_id());
    GIVES(long long, clock64());
    GIVES(long long, wall_clock64());
    GIVES(int, __syncthreads_count(1));
    GIVES(unsigned, atomicInc(word, 1));
    GIVES(long long, atomicMin(wide, 1));

    GIVES(Wide, __activemask());
    GIVES(Wide, __lanemask_lt());
    GIVES(Wide, __ballot(1));
    GIVES(Wide, __ballot_sync<Wide>(1, 1));
    GIVES(int, __any_sync<Wide>(1, 1));
    GIVES(int, __all_sync<Wide>(1, 1));
    GIVES(void, __syncwarp<Wide>(1));
    GIVES(Wide, __match_any(narrow));
    GIVES(int, __shfl(narrow, 0));
    GIVES(short, __shfl_sync(1ull, narrow, 0));
    GIVES(int, __reduce_add_sync(1ull, narrow));
    GIVES(int, __reduce_max_sync(1ull, true));
    GIVES(unsigned, __reduce_min_sync(1ull, 1u));
    GIVES(unsigned, __reduce_or_sync(1ull, 1));
    GIVES(unsigned, __reduce_and_sync(1ull, narrow));
    GIVES(Wide, __reduce_xor_sync(1ull, 1ull));
    GIVES(float, __reduce_add_sync(1ull, 1.0f));
    GIVES(__half, __reduce_add_sync(1ull, __half()));
}

[[maybe_unused]] __device__ static void groups(cg::thread_block block, cg::thread_block_tile<4> tile)
{
    GIVES(cg::thread_group, cg::this_thread());
    GIVES(cg::thread_group, cg::tiled_partition(block, 4));
    GIVES(cg::tiled_group, cg::tiled_partition(tile, 2));
    GIVES(cg::coalesced_group, cg::tiled_partition(cg::coalesced_threads(), 2));
    GIVES(unsigned, cg::this_grid().size());
    GIVES(unsigned, cg::this_grid().thread_rank());
    GIVES(unsigned, block.block_rank());
    GIVES(Wide, tile.ballot(1));
    GIVES(int, tile.any(1));
}

TEST(the_first_set_bit_is_signed)
{
    run(1, 64, [] __device__(unsigned i) {
        unsigned none = opaque(0u);
        Wide bit = 1ull << i;
        enum { THIRD = 4 };
        struct {
            unsigned field : 5;
        } packed = {opaque(8u)};
        EXPECT(__ffs(none) - 1 < 0 && (long long)(__ffsll(none) - 1) == -1 && float(__ffs(4 + none) - 8) == -5);
        EXPECT(max(__ffsll(bit & none) - 1, 0) == 0 && __lastbit_u32_u64(none) == ~0u);
        EXPECT(__ffsll(bit) == int(i + 1) && __ffsll((long long)bit) == int(i + 1));
        EXPECT(__ffsll(uint64_t(bit)) == int(i + 1) && __ffsll(int64_t(bit)) == int(i + 1));
        EXPECT(__ffs(bit) == (i < 32 ? int(i + 1) : 0) && __ffsll(opaque(INT_MIN)) == 32);
        EXPECT(__ffs(THIRD) == 3 && __ffs(packed.field) == 4 && __ffs(opaque<short>(-2)) == 2);
        EXPECT((long long)__umul24(opaque(0xffffffu), 256) == -256);
    });
}

TEST(reductions_promote_narrow_values)
{
    run(1, host_warp_size(), [] __device__(unsigned i) {
        EXPECT(__reduce_add_sync(~0ull, opaque<unsigned char>(200)) == 200 * warpSize);
        EXPECT(__reduce_add_sync(~0ull, opaque<short>(-30000)) == -30000 * warpSize);
        EXPECT(__reduce_add_sync(~0ull, i % 2 == 1) == warpSize / 2);
        EXPECT((long long)__reduce_or_sync(~0ull, -int(i)) == 0xffffffff);
    });
}

TEST(bfloat16_converts_to_the_compilers_own_type)
{
    run(1, 32, [] __device__(unsigned i) {
        __hip_bfloat16 one = (__bf16)float(i);
        __bf16_2 vector = __hip_bfloat162(one, -1.5f);
        __hip_bfloat162 pair = vector + vector;
        EXPECT(float((__bf16)one) == i && float(pair.x) == 2 * i && float(pair.y) == -3);
    });
}

TEST(a_partition_can_be_assigned_any_group)
{
    run(2, 42, [] __device__(unsigned) {
        auto group = cg::this_thread();
        EXPECT(group.size() == 1 && group.thread_rank() == 0);
        group = cg::this_thread_block();
        EXPECT(group.size() == 42 && cg::this_thread_block().block_rank() == blockIdx.x);
        group = cg::tiled_partition(cg::this_thread_block(), 16);
        EXPECT(group.size() == (threadIdx.x < 32 ? 16 : 10));
        group = cg::tiled_partition(group, 4);
        EXPECT(group.size() == (threadIdx.x < 40 ? 4 : 2) && group.thread_rank() == threadIdx.x % 4);
    });
}
