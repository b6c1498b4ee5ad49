/* The builtins that work across lanes, for every chip. */
#ifndef RH_TESTS_LANGUAGE_BUILTINS_LANES_H
#define RH_TESTS_LANGUAGE_BUILTINS_LANES_H

#include "agree.h"

/* Negative, or beyond the warp, if there is none. */
inline int dpp_lane(int n, int control)
{
    int row = n / 16 * 16, place = n % 16, count = control % 16;
    switch (control) {
    case 0x000 ... 0x0ff:
        return n / 4 * 4 + (control >> n % 4 * 2) % 4;
    case 0x101 ... 0x10f:
        return place < 16 - count ? n + count : -1;
    case 0x111 ... 0x11f:
        return place >= count ? n - count : -1;
    case 0x121 ... 0x12f:
        return place >= count ? n - count : n + 16 - count;
    case 0x130:
        return n + 1;
    case 0x134:
        return n < 63 ? n + 1 : 0;
    case 0x138:
        return n - 1;
    case 0x13c:
        return n > 0 ? n - 1 : 63;
    case 0x140:
        return row + 15 - place;
    case 0x141:
        return n / 8 * 8 + 7 - n % 8;
    case 0x142:
        return n > 15 ? row - 1 : -1;
    case 0x143:
        return n > 31 ? 31 : -1;
    case 0x150 ... 0x15f:
        return row + count;
    default:
        return row + (place ^ count);
    }
}

template <class T> T dpp(const thread &t, T old, T inputs::*value, int control, int rows, int banks, bool zeroes)
{
    int source = dpp_lane(t.lane, control);
    if (!(rows >> t.lane / 16 & 1) || !(banks >> t.lane % 16 / 4 & 1))
        return old;
    return t.has(source) ? t.warp[source].*value : zeroes ? 0 : old;
}

inline unsigned word_of(const thread &t, int lane, unsigned otherwise)
{
    return t.has(lane) ? t.warp[lane].a : otherwise;
}

#define DPP(control, rows, banks, zeroes)                                                                              \
    AGREE(__builtin_amdgcn_update_dpp(t.b, t.a, control, rows, banks, zeroes),                                         \
          dpp(t, t.b, &inputs::a, control, rows, banks, zeroes))
#define DPP_FORMS(control) (DPP(control, 15, 15, true), DPP(control, 15, 15, false), DPP(control, 0xa, 0xd, true))

AGREEMENTS(dpp_controls, any_warps)
{
    DPP_FORMS(0xb1), DPP_FORMS(0x1e), DPP_FORMS(0x101), DPP_FORMS(0x10b), DPP_FORMS(0x112), DPP_FORMS(0x11f);
    DPP_FORMS(0x121), DPP_FORMS(0x12c), DPP_FORMS(0x140), DPP_FORMS(0x141), DPP_FORMS(0x150), DPP_FORMS(0x15d);
    DPP(0x114, 0x5, 0x6, false);
    if constexpr (LANES == 64)
        DPP_FORMS(0x130), DPP_FORMS(0x134), DPP_FORMS(0x138), DPP_FORMS(0x13c), DPP_FORMS(0x142), DPP_FORMS(0x143);
    else
        DPP_FORMS(0x161), DPP_FORMS(0x16e);
}

/* Clang has no builtins for these, so programs name the intrinsics. */
__device__ double read_real(double, int) __asm("llvm.amdgcn.readlane.f64");
__device__ short read_short(short, int) __asm("llvm.amdgcn.readlane.i16");
__device__ const inputs *first_pointer(const inputs *) __asm("llvm.amdgcn.readfirstlane.p0");
__device__ vec<short, 3> first_shorts(vec<short, 3>) __asm("llvm.amdgcn.readfirstlane.v3i16");
__device__ unsigned write_word(unsigned, int, unsigned) __asm("llvm.amdgcn.writelane");
__device__ u64 write_big(u64, int, u64) __asm("llvm.amdgcn.writelane.i64");
__device__ unsigned old_mov_dpp(unsigned, int, int, int, bool) __asm("llvm.amdgcn.mov.dpp.i32");

/* To clang, DPP gives an int until its result is converted to the operand's type. */
AGREEMENTS(moves_of_each_type, any_warps)
{
    int first = __builtin_ctzll(t.active), last = 63 - __builtin_clzll(t.active);
    AGREE((float)__builtin_amdgcn_update_dpp(t.y, t.x, 0x111, 15, 15, false),
          dpp(t, t.y, &inputs::x, 0x111, 15, 15, false));
    AGREE((double)__builtin_amdgcn_update_dpp(2.5, t.real, 0x102, 7, 15, false),
          dpp(t, 2.5, &inputs::real, 0x102, 7, 15, false));
    AGREE((u64)__builtin_amdgcn_update_dpp(~t.big, t.big, 0x4e, 15, 3, true),
          dpp(t, ~t.big, &inputs::big, 0x4e, 15, 3, true));
    AGREE((short)__builtin_amdgcn_update_dpp((short)t.b, (short)t.a, 0x141, 15, 15, false),
          dpp(t, t.b, &inputs::a, 0x141, 15, 15, false));
    AGREE(as<unsigned short>((_Float16)__builtin_amdgcn_mov_dpp(as<_Float16>(t.a), 0x140, 15, 15, true)),
          word_of(t, t.lane ^ 15, 0));
    AGREE((u64)__builtin_amdgcn_mov_dpp(t.big, 0x118, 15, 15, true), dpp(t, 0ull, &inputs::big, 0x118, 15, 15, true));
    AGREE(__hip_move_dpp(t.a, 0xb1, 15, 15, true), word_of(t, t.lane ^ 1, 0));
    AGREE(old_mov_dpp(t.a, 0xb1, 15, 15, true), word_of(t, t.lane ^ 1, 0));
    AGREE(read_real(t.real, last), t.warp[last].real);
    AGREE(read_short((short)t.a, last), t.warp[last].a);
    AGREE(first_pointer(t.warp + t.lane)->big, t.warp[first].big);
    AGREE(first_shorts(as<vec<short, 3>>(t.big)).z, t.warp[first].big >> 32);
    AGREE(write_word(77, last, t.a), t.lane == last ? 77 : t.a);
    AGREE(write_big(77ull << 40, first, t.big), t.lane == first ? 77ull << 40 : t.big);
    AGREE(__builtin_amdgcn_ds_swizzle(t.a, 0x401f), word_of(t, t.lane ^ 16, 0));
}

template <class Test> u64 votes(const thread &t, Test test)
{
    u64 lanes = 0;
    for (int lane = 0; lane < LANES; lane++)
        lanes |= (u64)(t.has(lane) && test(t.warp[lane])) << lane;
    return lanes;
}
#define VOTES(...) votes(t, [](const inputs &in) { return __VA_ARGS__; })

extern "C" __device__ bool __ockl_wfsame_i32(int);
extern "C" __device__ u64 __ockl_wfbcast_u64(u64, unsigned);

AGREEMENTS(votes_and_comparisons, any_warps)
{
    AGREE(__builtin_amdgcn_uicmp(t.a, t.b, 36), VOTES(in.a < in.b));
    AGREE(__builtin_amdgcn_sicmp(t.a, t.b, 39), VOTES((int)in.a >= (int)in.b));
    AGREE(__builtin_amdgcn_uicmpl(t.big, t.a, 34), VOTES(in.big > in.a));
    AGREE(__builtin_amdgcn_sicmpl(t.big, t.a, 41), VOTES((long long)in.big <= in.a));
    AGREE(__builtin_amdgcn_fcmpf(t.x, t.y, 4), VOTES(in.x < in.y));
    AGREE(__builtin_amdgcn_fcmp(t.real, t.y, 11), VOTES(!(in.real < in.y)));
    AGREE(__builtin_amdgcn_read_exec(), t.active);
    AGREE(__builtin_amdgcn_read_exec_hi(), t.active >> 32);
#if __AMDGCN_WAVEFRONT_SIZE__ == 64
    AGREE(__builtin_amdgcn_inverse_ballot_w64(t.warp->big), t.warp->big >> t.lane & 1);
#else
    AGREE(__builtin_amdgcn_inverse_ballot_w32(t.warp->a), t.warp->a >> t.lane & 1);
#endif
    AGREE(__ockl_wfany_i32(t.a % 16 == 3), VOTES(in.a % 16 == 3) != 0);
    AGREE(__ockl_wfall_i32(t.a & 0xff), VOTES(in.a & 0xff) == t.active);
    AGREE(__ockl_wfsame_i32(t.lane > 16), t.active >> 17 == 0 || t.active % (1 << 17) == 0);
    AGREE(__ockl_activelane_u32(), __builtin_popcountll(t.active << (63 - t.lane)) - 1);
    AGREE(__ockl_lane_u32(), t.lane);
    AGREE(__ockl_wfbcast_u64(t.big, __builtin_ctzll(t.active)), t.warp[__builtin_ctzll(t.active)].big);
}

/* Over the lanes below `end` that take part. */
#define FOLD(T, start, end, ...)                                                                                       \
    [&] {                                                                                                              \
        T r = start;                                                                                                   \
        for (int lane = 0; lane < (end); lane++)                                                                       \
            if (const inputs &in = t.warp[lane]; t.has(lane))                                                          \
                r = (T)(__VA_ARGS__);                                                                                  \
        return r;                                                                                                      \
    }()

extern "C" {
__device__ unsigned __ockl_wfscan_add_u32(unsigned, bool), __ockl_wfscan_and_u32(unsigned, bool);
__device__ long long __ockl_wfscan_max_i64(long long, bool);
__device__ float __ockl_wfscan_min_f32(float, bool);
__device__ double __ockl_wfscan_add_f64(double, bool);
__device__ _Float16 __ockl_wfred_add_f16(_Float16);
}

AGREEMENTS(reductions, any_warps)
{
    AGREE(__builtin_amdgcn_wave_reduce_add_u32(t.a, 0), FOLD(unsigned, 0, LANES, r + in.a));
    AGREE(__builtin_amdgcn_wave_reduce_sub_u64(t.big, 1), FOLD(u64, 0, LANES, r - in.big));
    AGREE(__builtin_amdgcn_wave_reduce_min_i32(t.a, 2), FOLD(int, INT_MAX, LANES, std::min(r, (int)in.a)));
    AGREE(__builtin_amdgcn_wave_reduce_max_u64(t.big, 0), FOLD(u64, 0, LANES, std::max(r, in.big)));
    AGREE(__builtin_amdgcn_wave_reduce_xor_b32(t.a, 0), FOLD(unsigned, 0, LANES, r ^ in.a));
    AGREE(__builtin_amdgcn_wave_reduce_or_b64(1ull << t.a % 64, 0), FOLD(u64, 0, LANES, r | 1ull << in.a % 64));
    AGREE(__builtin_amdgcn_wave_reduce_fsub_f32(t.a % 999, 0), FOLD(float, 0, LANES, r - in.a % 999));
    AGREE(__builtin_amdgcn_wave_reduce_fmax_f32(t.x, 0), FOLD(float, NAN, LANES, std::fmax(r, in.x)));
    AGREE(__ockl_wfred_min_u32(t.a | 8), FOLD(unsigned, ~0u, LANES, std::min(r, in.a | 8)));
    AGREE(__ockl_wfred_add_f16(t.a % 16), FOLD(float, 0, LANES, r + in.a % 16));
    AGREE(__ockl_wfscan_add_u32(t.a, true), FOLD(unsigned, 0, t.lane + 1, r + in.a));
    AGREE(__ockl_wfscan_and_u32(t.a | t.b, false), FOLD(unsigned, ~0u, t.lane, r &(in.a | in.b)));
    AGREE(__ockl_wfscan_max_i64(t.big, false), FOLD(long long, LLONG_MIN, t.lane, std::max(r, (long long)in.big)));
    AGREE(__ockl_wfscan_min_f32(t.a, false), FOLD(float, INFINITY, t.lane, std::fmin(r, (float)in.a)));
    AGREE(__ockl_wfscan_add_f64(t.a, true), FOLD(double, 0, t.lane + 1, r + in.a));
}

#endif
