// test-flags: -std=c++17
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx2
/* Inline assembly for AMD's chips. */
#include "builtins/reference.h"

#ifdef __HIP_DEVICE_COMPILE__
#define ASM(...) asm volatile(__VA_ARGS__)
#else
#define ASM(...) (void)0
#endif

/* The result of some text, in which %0 starts as `d` and %1 to %3 are the rest. */
#define RUN(text, d, a, b, c)                                                                                          \
    ({                                                                                                                 \
        auto result = d;                                                                                               \
        asm(text : "+v"(result) : "v"(a), "v"(b), "v"(c));                                                             \
        result;                                                                                                        \
    })
#define WORDS(text, ...) AGREE(RUN(text, ~t.a, t.a, t.b, t.c), __VA_ARGS__)
#define REALS(text, ...) CLOSE(RUN(text, 3.0f, t.x, t.y, t.z), 1e-30, __VA_ARGS__)
#define UNARY(name, ...) WORDS(#name " %0, %1", __VA_ARGS__)
#define BINARY(name, ...) WORDS(#name " %0, %1, %2", __VA_ARGS__)
#define TERNARY(name, ...) WORDS(#name " %0, %1, %2, %3", __VA_ARGS__)

AGREEMENTS(integers, whole_warps)
{
    [[maybe_unused]] unsigned a = t.a, b = t.b, c = t.c;
    UNARY(s_mov_b32, a), UNARY(v_mov_b32_e32, a), UNARY(v_not_b32, ~a), UNARY(v_readfirstlane_b32, t.warp->a);
    UNARY(v_bfrev_b32, __builtin_bitreverse32(a));
    WORDS("v_readlane_b32 %0, %1, 7", t.warp[7].a);
    WORDS("v_mbcnt_lo_u32_b32 %0, -1, 0\n v_mbcnt_hi_u32_b32 %0, -1, %0", t.lane);
    BINARY(v_and_b32, a & b), BINARY(v_or_b32, a | b), BINARY(v_xor_b32, a ^ b);
    TERNARY(v_or3_b32, a | b | c), TERNARY(v_xor3_b32, a ^ b ^ c), TERNARY(v_and_or_b32, (a & b) | c);
    TERNARY(v_bfi_b32, c ^ (a & (b ^ c)));
    BINARY(v_lshlrev_b32, b << a % 32), BINARY(v_lshrrev_b32, b >> a % 32), BINARY(v_ashrrev_i32, (int)b >> a % 32);
    TERNARY(v_lshl_or_b32, a << b % 32 | c), TERNARY(v_lshl_add_u32, (a << b % 32) + c),
        TERNARY(v_add_lshl_u32, (a + b) << c % 32);
    WORDS("v_bfe_u32 %0, %1, 10, 5", field(a, 2, 5)), WORDS("v_bfe_i32 %0, %1, 0xa, 5", field(a, 2, 5, true));
    BINARY(v_bcnt_u32_b32, __builtin_popcount(a) + b);
    TERNARY(v_alignbit_b32, ((u64)a << 32 | b) >> c % 32), TERNARY(v_alignbyte_b32, ((u64)a << 32 | b) >> c % 4 * 8);
    WORDS("v_perm_b32 %0, %1, %2, 0x07060100", (a & 0xffff0000) | b % 65536);
    WORDS("v_lerp_u8 %0, %1, 0, 0", a >> 1 & 0x7f7f7f7f);
    WORDS("v_sad_u8 %0, %1, 0, %3", field(a, 0, 8) + field(a, 1, 8) + field(a, 2, 8) + field(a, 3, 8) + c);
    BINARY(v_add_u32, a + b), BINARY(v_add_nc_u32, a + b), BINARY(v_sub_u32, a - b), BINARY(v_sub_nc_u32, a - b);
    TERNARY(v_add3_u32, a + b + c), BINARY(v_mul_lo_u32, a * b), BINARY(v_mul_hi_u32, (u64)a * b >> 32);
    BINARY(v_mul_hi_i32, field(a, 0, 32, true) * (int)b >> 32);
    BINARY(v_mul_i32_i24, field(a, 0, 24, true) * field(b, 0, 24, true));
    BINARY(v_mul_u32_u24, field(a, 0, 24) * field(b, 0, 24));
    BINARY(v_mul_hi_i32_i24, field(a, 0, 24, true) * field(b, 0, 24, true) >> 32);
    BINARY(v_mul_hi_u32_u24, field(a, 0, 24) * field(b, 0, 24) >> 32);
    TERNARY(v_mad_i32_i24, field(a, 0, 24, true) * field(b, 0, 24, true) + c);
    TERNARY(v_mad_u32_u24, field(a, 0, 24) * field(b, 0, 24) + c);
    BINARY(v_min_i32, std::min<int>(a, b)), BINARY(v_max_i32, std::max<int>(a, b));
    BINARY(v_min_u32, std::min(a, b)), BINARY(v_max_u32, std::max(a, b));
    TERNARY(v_med3_i32, std::clamp<int>(a, std::min<int>(b, c), std::max<int>(b, c)));
    TERNARY(v_med3_u32, std::clamp(a, std::min(b, c), std::max(b, c)));
}

#define PAIRS(text, ...) CLOSE(RUN(text, halves(0), halves(t.a), halves(t.b), halves(t.c)).y, 1e-30, __VA_ARGS__)

AGREEMENTS(floats, whole_warps)
{
    [[maybe_unused]] float x = t.x, y = t.y, z = t.z, a = small(t.a, 1), b = small(t.b, 1);
    REALS("v_add_f32 %0, -%1, |%2|", std::fabs(y) - x), REALS("v_sub_f32 %0, -2.5, neg(abs(%2))", std::fabs(y) - 2.5f);
    REALS("v_mul_f32_e64 %0, 0x40400000, -|%1|", -3 * std::fabs(x));
    REALS("v_fma_f32 %0, %1, %2, %3", std::fma(x, y, z)), REALS("v_fmac_f32 %0, %1, %2", std::fma(x, y, 3.0f));
    REALS("v_min_f32 %0, %1, %2", std::fmin(x, y)), REALS("v_max_f32 %0, %1, %2", std::fmax(x, y));
    REALS("v_min3_f32 %0, %1, %2, %3", std::fmin(x, std::fmin(y, z)));
    REALS("v_max3_f32 %0, %1, %2, %3", std::fmax(x, std::fmax(y, z)));
    REALS("v_med3_f32 %0, %1, 0.5, 4.0", std::isnan(x) ? 0.5f : std::clamp(x, 0.5f, 4.0f));
    REALS("v_fract_f32 %0, |%1|", std::fmod(std::fabs(x), 1));
    CLOSE(RUN("v_rcp_f32 %0, %1", z, x, 0, 0), 2e-7, 1.0 / x);
    CLOSE(RUN("v_rsq_f32 %0, %1", z, x, 0, 0), 3e-7, 1 / std::sqrt((double)x));
    CLOSE(RUN("v_sqrt_f32 %0, %1", z, x, 0, 0), 2e-7, std::sqrt((double)x));
    CLOSE(RUN("v_exp_f32 %0, %1", z, a / 3, 0, 0), 5e-7, std::exp2(a / 3));
    CLOSE(RUN("v_log_f32 %0, %1", z, x, 0, 0), 5e-7, std::log2((double)x));
    AGREE(RUN("v_cvt_f32_i32 %0, %1", z, t.a, 0, 0), (float)(int)t.a);
    AGREE(RUN("v_cvt_f32_u32 %0, %1", z, t.a, 0, 0), (float)t.a);
    AGREE(RUN("v_cvt_f32_f16_sdwa %0, %1 src0_sel:WORD_1", z, t.a, 0, 0), decode(HALF, t.a >> 16));
    AGREE(RUN("v_cvt_pkrtz_f16_f32 %0, %1, %2", halves(0), x, 2049.9f + a, 0).y, rounded(HALF, 2049.9f + a, 0));
    PAIRS("v_pk_add_f16 %0, %1, %2", a + b), PAIRS("v_pk_mul_f16 %0, %1, %2", a * b);
    PAIRS("v_pk_fma_f16 %0, %1, %2, %3", a * b + small(t.c, 1));
    PAIRS("v_pk_min_f16 %0, %1, %2", std::min(a, b)), PAIRS("v_pk_max_f16 %0, %1, %2", std::max(a, b));
}

#define FLOAT_DOT(text, pairs, ...) AGREE(RUN(text, small(t.c, 0), pairs(t.a), pairs(t.b), 0), __VA_ARGS__)
#define INTEGER_DOT(text, ...) AGREE(RUN(text, t.c, t.a, t.b, 0), dot(t, __VA_ARGS__))

AGREEMENTS(dot_products, whole_warps)
{
    FLOAT_DOT("v_dot2_f32_f16 %0, %1, %2, %0", halves, small_dot(t));
    FLOAT_DOT("v_dot2_f32_f16 %0, %1, %2, %0 clamp", halves, std::clamp(small_dot(t), 0.0f, 1.0f));
    FLOAT_DOT("v_dot2c_f32_f16 %0, %1, %2", halves, small_dot(t));
    FLOAT_DOT("v_dot2acc_f32_f16 %0, %1, %2", halves, small_dot(t));
    FLOAT_DOT("v_dot2_f32_bf16 %0, %1, %2, %0", bfloats, small_dot(t));
    FLOAT_DOT("v_dot2c_f32_bf16 %0, %1, %2", bfloats, small_dot(t));
    INTEGER_DOT("v_dot2_i32_i16 %0, %1, %2, %0 clamp", 16, true, true, true, true);
    INTEGER_DOT("v_dot2c_i32_i16 %0, %1, %2", 16, true, true, true, false);
    INTEGER_DOT("v_dot2_u32_u16 %0, %1, %2, %0", 16, false, false, false, false);
    INTEGER_DOT("v_dot4_i32_i8 %0, %1, %2, %0", 8, true, true, true, false);
    INTEGER_DOT("v_dot4c_i32_i8 %0, %1, %2", 8, true, true, true, false);
    INTEGER_DOT("v_dot4_u32_u8 %0, %1, %2, %0 clamp", 8, false, false, false, true);
    INTEGER_DOT("v_dot8_i32_i4 %0, %1, %2, %0", 4, true, true, true, false);
    INTEGER_DOT("v_dot8c_i32_i4 %0, %1, %2", 4, true, true, true, false);
    INTEGER_DOT("v_dot8_u32_u4 %0, %1, %2, %0", 4, false, false, false, false);
}

AGREEMENTS(parts_lanes_and_sequences, any_warps)
{
    WORDS("v_mul_i32_i24 %0, sext(%1), %2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_2 src1_sel:WORD_0",
          field(t.a, 2, 8, true) * field(t.b, 0, 16));
    WORDS("v_mov_b32_sdwa %0, %2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:BYTE_3", t.b >> 24 << 8);
    WORDS("v_mov_b32_sdwa %0, %2 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT", field(t.b, 0, 8, true) * 65536);
    WORDS("v_mov_b32_sdwa %0, %2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", t.b << 16 | ~t.a % 65536);
    WORDS("v_add_u32_dpp %0, %1, %2 row_shr:3 bound_ctrl:0",
          t.b + (t.lane % 16 >= 3 && t.has(t.lane - 3) ? t.warp[t.lane - 3].a : 0));
    WORDS("v_sub_u32 %0, %1, %2 quad_perm:[1,0,3,2] row_mask:0x2 bank_mask:0xe",
          t.lane > 19 && t.has(t.lane ^ 1) ? t.warp[t.lane ^ 1].a - t.b : ~t.a);
    WORDS("v_mov_b32_dpp %0, %1 row_mirror", t.has(t.lane ^ 15) ? t.warp[t.lane ^ 15].a : ~t.a);
    WORDS("; only a comment", ~t.a);
    WORDS("s_nop 1 // waits\n\tV_ADD_U32 %0, %0, %1 ; adds\n /* and\n so */ s_setprio 2\n", ~0u);

    [[maybe_unused]] unsigned sum = t.c, first, second;
    ASM("v_mul_u32_u24 %1, %3, %4 src0_sel:BYTE_0 src1_sel:BYTE_1 \n"
        "v_lshlrev_b32 %[second], %5, %1 \n"
        "v_add3_u32 %0, %1, %2, %0" : "+v"(sum),
        "=&v"(first), [second] "=&v"(second) : "v"(t.a), "s"(t.b), "n"(4));
    AGREE(sum, t.c + 17 * field(t.a, 0, 8) * field(t.b, 1, 8));
    AGREE(first, field(t.a, 0, 8) * field(t.b, 1, 8));
}

typedef vec<unsigned, 4> words;

#define LOADED(T, text)                                                                                                \
    ({                                                                                                                 \
        T result;                                                                                                      \
        asm volatile(text                                                                                              \
                     : "=v"(result)                                                                                    \
                     : "v"(t.warp + t.lane), "I"(0), "v"(t.lane * (unsigned)sizeof(inputs)), "s"(t.warp));             \
        result;                                                                                                        \
    })

AGREEMENTS(loads, any_warps)
{
    AGREE(LOADED(short, "flat_load_sbyte %0, %1 glc\n\ts_waitcnt(%2)"), field(t.a, 0, 8, true));
    AGREE(LOADED(int, "flat_load_ubyte %0, %1 offset:3 glc slc\n\t\"s_waitcnt\"vmcnt(%2)"), t.a >> 24);
    AGREE(LOADED(int, "flat_load_sshort %0, %1 offset:6 sc0 nt\n\ts_waitcntvmcnt(%2)"), field(t.b, 1, 16, true));
    AGREE(LOADED(int, "global_load_u16 %0, %1, off offset:4 th:TH_DEFAULT scope:SCOPE_DEV\n\ts_wait_loadcnt_dscnt(%2)"),
          t.b % 65536);
    AGREE(LOADED(float, "global_load_dword %0, %3, %4 offset:12\n\t\"\"(%2)"), t.x);
    AGREE(LOADED(u64, "flat_load_dwordx2 %0, %1 offset:4 sc1"), (u64)t.c << 32 | t.b);
    AGREE(LOADED(double, "flat_load_b64 %0, %1 offset:32 glc dlc"), t.real);
    AGREE(LOADED(decltype(words().xyz), "flat_load_dwordx3 %0, %1").z, t.c);
    AGREE(as<float>(LOADED(words, "global_load_dwordx4 %0, %1, off").w), t.x);
    AGREE((u64)(LOADED(__uint128_t, "flat_load_dwordx4 %0, %1 offset:16 glc") >> 64), t.big);
}

TEST(stores)
{
    words *all = shared_array<words>(4 * 64);
    run(1, 64, [=] __device__(unsigned i) {
        [[maybe_unused]] words *own = all + 4 * i, value = {i, i + 100, i + 200, i + 300};
        ASM("flat_store_byte %0, %1 offset:1 glc\n\ts_waitcnt(%2)" : : "v"(own), "v"((short)(0x700 + i)), "I"(0));
        ASM("flat_store_short %0, %1 offset:%2" : : "v"(own), "v"(0x12345678), "n"(2));
        ASM("global_store_dword %0, %1, off offset:-12 sc0 sc1" : : "v"(own + 1), "v"(1.0f));
        ASM("flat_store_dwordx2 %0, %1 offset:8 glc" : : "v"(own), "v"(value.zw));
        ASM("global_store_b96 %0, %1, %2 offset:16" : : "v"(64 * i), "v"(value), "s"(all));
        ASM("flat_store_dwordx4 %0, %1 glc\n s_waitcnt vmcnt(0)" : : "v"(own + 2), "v"(value) : "memory");
        ASM("flat_store_b64 %0, %1 offset:4 scope:SCOPE_SYS" : : "v"((u64)(own + 3)), "v"(value.xy));
    });
    for (unsigned i = 0; i < 64; i++) {
        const unsigned wanted[] = {0x56780000 | i << 8,
                                   0x3f800000,
                                   i + 200,
                                   i + 300,
                                   i,
                                   i + 100,
                                   i + 200,
                                   0,
                                   i,
                                   i + 100,
                                   i + 200,
                                   i + 300,
                                   0,
                                   i,
                                   i + 100,
                                   0};
        CHECK(std::equal(wanted, wanted + 16, (const unsigned *)(all + 4 * i)));
    }
}

/* As a look-back scan does: a block waits for one access that holds both a flag and a value. */
TEST(sixteen_bytes_are_one_access)
{
    enum { BLOCKS = 32, ROUNDS = 500 };
    words *cells = shared_array<words>(BLOCKS + 1);
    unsigned *tickets = shared_array<unsigned>(1);
    run(BLOCKS, 1, [=] __device__(unsigned) {
        unsigned ticket = atomicAdd(tickets, 1);
        [[maybe_unused]] words seen = 0, *contended = cells + BLOCKS;
        for (unsigned round = 0; round < ROUNDS; round++) {
            ASM("flat_store_dwordx4 %0, %1 glc" : : "v"(contended), "v"((words)(ticket * ROUNDS + round)));
            ASM("flat_load_dwordx4 %0, %1 glc\n s_waitcnt 0" : "=v"(seen) : "v"(contended));
            EXPECT(seen.x == seen.y && seen.x == seen.z && seen.x == seen.w);
        }
        for (seen = 0; ticket && !seen.x;)
            ASM("global_load_dwordx4 %0, %1, off glc dlc\n s_waitcnt vmcnt(0)" : "=v"(seen) : "v"(cells + ticket - 1));
        ASM("global_store_dwordx4 %0, %1, off glc" : : "v"(cells + ticket), "v"(words{1, 0, 0, seen.w + ticket}));
    });
    CHECK_EQ((unsigned)cells[BLOCKS - 1].w, BLOCKS * (BLOCKS - 1) / 2);
}

TEST(waits_barriers_and_clocks)
{
    run(2, 128, [] __device__(unsigned) {
        __shared__ unsigned tile[128];
        unsigned i = threadIdx.x;
        tile[i] = i;
        ASM("s_waitcnt lgkmcnt(0)" :: : "memory");
        EXPECT(tile[i ^ 1] == (i ^ 1));
        ASM("s_waitcnt lgkmcnt(0)\n s_barrier" ::);
        unsigned far = tile[127 - i];
        ASM("s_wait_dscnt 0x0\n s_barrier_signal -1\n s_barrier_wait -1");
        tile[i] = 2 * far;
        ASM("s_sleep 1\n s_barrier");
        EXPECT(tile[127 - i] == 2 * i);
        u64 before = clock64(), earlier = wall_clock64(), ticks = 0, time = 0;
        ASM("s_memtime %0\n s_memrealtime %1\n s_waitcnt lgkmcnt(0)" : "=s"(ticks), "=s"(time));
        EXPECT(before <= ticks && ticks <= (u64)clock64() && earlier <= time && time <= (u64)wall_clock64());
    });
}
