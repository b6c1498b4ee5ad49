/* The instructions that ptx.cu runs on every triple of some hard values, each with what it must give of a, b and c. */
#ifndef RH_TESTS_CUDA_PTX_CASES_H
#define RH_TESTS_CUDA_PTX_CASES_H

// clang-format off
#define WORD_CASES(X) \
    X("mov.u32 %0, (0xf0 & 0xcc | 0b1 << 8) + 010 - -WARP_SZ * 2U;", 0x1c0 + 8 + 64) \
    X("{ .reg .b8 t<4>; mov.b32 {t0, t1, _, t3}, %1; mov.b32 %0, {t3, t0, t1, t1}; }", a >> 24 | (a & 0xffff) << 8 | a >> 8 << 24) \
    X("add.sat.s32 %0, %1, %2;", clamp(S(a) + S(b), INT_MIN, INT_MAX)) \
    X("sub.sat.s32 %0, %1, %2;", clamp(S(a) - S(b), INT_MIN, INT_MAX)) \
    X("{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, %3, 0; addc.u32 %0, t, 7; }", \
      c + (a + b < a) + 7 + (a + b < a && c == ~0u)) \
    X("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, 0; subc.u32 %0, t, 7; }", c - (a < b) - 7 - (a < b && !c)) \
    X("{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }", a >= b) \
    X("{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0; }", (U(a) * b + c) >> 32) \
    X("mul.hi.s32 %0, %1, %2;", S(a) * S(b) >> 32) \
    X("mad.hi.sat.s32 %0, %1, %2, %3;", clamp((S(a) * S(b) >> 32) + S(c), INT_MIN, INT_MAX)) \
    X("mul24.lo.s32 %0, %1, %2;", field(a, 0, 24, true) * field(b, 0, 24, true)) \
    X("mad24.hi.u32 %0, %1, %2, %3;", (field(a, 0, 24) * field(b, 0, 24) >> 16) + c) \
    X("{ .reg .s16 x, y; cvt.s16.s32 x, %1; cvt.s16.s32 y, %2; mad.wide.s16 %0, x, y, %3; }", short(a) * short(b) + c) \
    X("{ .reg .pred p; mov.u32 %0, 5; setp.gt.s32 p, %2, 0; @p div.s32 %0, %1, %2; }", S(b) > 0 ? S(a) / S(b) : 5) \
    X("{ .reg .pred %p; mov.u32 %0, 5; setp.eq.u32 %p, %2, 0; @!%p rem.u32 %0, %1, %2; }", b ? a % b : 5) \
    X("abs.s32 %0, %1;", llabs(S(a))) \
    X("neg.s32 %0, %1;", -a) \
    X("min.s32 %0, %1, %2;", S(a) < S(b) ? a : b) \
    X("max.u32 %0, %1, %2;", a > b ? a : b) \
    X("sad.s32 %0, %1, %2, %3;", llabs(S(a) - S(b)) + c) \
    X("dp4a.u32.s32 %0, %1, %2, %3;", c + SUM(4, field(a, 8 * i, 8) * field(b, 8 * i, 8, true))) \
    X("dp2a.hi.s32.u32 %0, %1, %2, %3;", c + SUM(2, field(a, 16 * i, 16, true) * field(b, 16 + 8 * i, 8))) \
    X("cnot.b32 %0, %1;", !a) \
    X("lop3.b32 %0, %1, %2, %3, 0xb8;", (a & ~b) | (c & b)) \
    X("lop3.b32 %0, %1, %2, %3, (0xf0 ^ 0xcc) & ~0xaa & 0xff;", (a ^ b) & ~c) \
    X("shl.b32 %0, %1, %2;", b < 32 ? a << b : 0) \
    X("shr.u32 %0, %1, %2;", b < 32 ? a >> b : 0) \
    X("shr.s32 %0, %1, %2;", S(a) >> (b < 32 ? b : 32)) \
    X("shf.l.clamp.b32 %0, %1, %2, %3;", (U(b) << 32 | a) << (c < 32 ? c : 32) >> 32) \
    X("shf.r.clamp.b32 %0, %1, %2, %3;", (U(b) << 32 | a) >> (c < 32 ? c : 32)) \
    X("shf.r.wrap.b32 %0, %1, %2, %3;", (U(b) << 32 | a) >> c % 32) \
    X("popc.b32 %0, %1;", SUM(32, a >> i & 1)) \
    X("clz.b32 %0, %1;", SUM(32, !(a >> i))) \
    X("brev.b32 %0, %1;", SUM(32, (a >> i & 1) << (31 - i))) \
    X("bfind.s32 %0, %1;", SUM(32, (S(a) < 0 ? ~a : a) >> i != 0) - 1) \
    X("bfind.shiftamt.u32 %0, %1;", a ? SUM(32, !(a >> i)) : -1) \
    X("bfe.u32 %0, %1, %2, %3;", SUM(32, U(i < c % 256 && b % 256 + i < 32 && a >> (b % 256 + i) & 1) << i)) \
    X("bfe.s32 %0, %1, %2, %3;", c % 256 ? SUM(32, (a >> clamp(b % 256 + clamp(i, 0, c % 256 - 1), 0, 31) & 1) << i) : 0) \
    X("bfi.b32 %0, %1, %2, %3, 12;", SUM(32, (i - c % 256 < 12 ? a >> (i - c % 256) & 1 : b >> i & 1) << i)) \
    X("bmsk.clamp.b32 %0, %1, %2;", SUM(32, U(i >= a && i - a < b) << i)) \
    X("szext.wrap.s32 %0, %1, %2;", b % 32 ? field(a, 0, b % 32, true) : 0) \
    X("prmt.b32 %0, %1, %2, %3;", BYTES(byte_of(a, b, c >> 4 * i & 7) >> (c >> 4 * i & 8))) \
    X("prmt.b32.f4e %0, %1, %2, %3;", BYTES(byte_of(a, b, c % 4 + i))) \
    X("prmt.b32.b4e %0, %1, %2, %3;", BYTES(byte_of(a, b, (c % 4 - i) % 8))) \
    X("prmt.b32.ecl %0, %1, %2, %3;", BYTES(byte_of(a, b, clamp(i, c % 4, 3)))) \
    X("prmt.b32.ecr %0, %1, %2, %3;", BYTES(byte_of(a, b, clamp(i, 0, c % 4)))) \
    X("prmt.b32.rc16 %0, %1, %2, %3;", BYTES(byte_of(a, b, c % 2 * 2 + i % 2))) \
    X("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;", c + SUM(4, llabs(field(a, 8 * i, 8) - field(b, 8 * i, 8)))) \
    X("vsub4.s32.s32.s32.sat %0, %1, %2, %3;", BYTES(clamp(byte_of(a, b, i) - byte_of(a, b, 4 + i), -128, 127))) \
    X("vmax4.u32.u32.u32 %0.b20, %1.b0123, %2.b4440, %3;", \
      (c & 0xff00ff00) | clamp(a >> 24, a % 256, 255) | clamp(a >> 8 & 255, b % 256, 255) << 16) \
    X("vavrg2.u32.u32.u32 %0, %1, %2, %3;", SUM(2, (field(a, 16 * i, 16) + field(b, 16 * i, 16) + 1) / 2 << 16 * i)) \
    X("vset4.s32.s32.lt %0, %1, %2, %3;", BYTES(byte_of(a, b, i) < byte_of(a, b, 4 + i))) \
    X("vadd.s32.u32.s32.sat %0, %1, %2.h1;", clamp(a + field(b, 16, 16, true), INT_MIN, INT_MAX)) \
    X("vmin.s32.s32.s32.max %0, %1, %2, %3;", clamp(S(a) < S(b) ? S(a) : S(b), S(c), INT_MAX)) \
    X("vsub.u32.u32.u32.sat %0.b1, %1.b2, %2.b0, %3;", (c & ~0xff00) | clamp(field(a, 16, 8) - b % 256, 0, 255) << 8) \
    X("vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;", (b < 32 ? a << b : 0) + c) \
    X("vshr.u32.u32.u32.wrap.add %0, %1, %2, %3;", (a >> b % 32) + c) \
    X("vmad.u32.u32.u32.shr7 %0, %1.b1, %2.h0, %3;", (field(a, 8, 8) * field(b, 0, 16) + c) >> 7) \
    X("set.lo.u32.u32 %0, %1, %2;", -(a < b)) \
    X("{ .reg .pred p, q; setp.ne.b32 p, %3, 0; setp.le.and.s32 p|q, %1, %2, !p; selp.u32 %0, 1, 0, p; @q mov.u32 %0, 2; }", \
      c ? 0 : S(a) <= S(b) ? 1 : 2) \
    X("slct.u32.s32 %0, %1, %2, %3;", S(c) >= 0 ? a : b) \
    X("cvt.s32.s8 %0, %1;", field(a, 0, 8, true)) \
    X("cvt.sat.u8.s32 %0, %1;", clamp(S(a), 0, 255)) \
    X("cvt.sat.s16.u32 %0, %1;", clamp(a, 0, 32767)) \
    X("cvt.sat.u32.s32 %0, %1;", clamp(S(a), 0, INT_MAX)) \
    X("{ .reg .f32 t; cvt.rp.f32.s32 t, %1; mov.b32 %0, t; }", encode(S(a), SINGLE, UP)) \
    X("{ .reg .b16 t; cvt.rz.f16.u32 t, %1; mov.b32 %0, {t, 0}; }", encode(a, HALF, ZERO)) \
    X("{ .reg .u32 n; .reg .pred p; mov.u32 %0, 0; and.b32 n, %1, 7; again: setp.eq.u32 p, n, 0; @p bra done; \n" \
      "add.u32 %0, %0, %2; /* once; more */ sub.u32 n, n, 1; bra.uni again; // so; \n done: }", a % 8 * b) \
    X("{ .reg .u32 t; mov.u32 t, %1; { .reg .u32 t; mov.u32 t, %2; } mov.u32 %0, t; }", a)

#define LONG_CASES(X) \
    X("{ .reg .b32 x, y; mov.b64 {x, y}, %1; mad.wide.s32 %0, x, y, %2; }", S(a) * S(a >> 32) + b) \
    X("mul.hi.u64 %0, %1, %2;", (unsigned __int128)a * b >> 64) \
    X("{ .reg .u64 t; add.cc.u64 t, %1, %2; madc.lo.u64 %0, %3, 3, -1; }", c * 3 - 1 + (a + b < a)) \
    X("{ .reg .u32 n; cvt.u32.u64 n, %2; shl.b64 %0, %1, n; }", unsigned(b) < 64 ? a << unsigned(b) : 0) \
    X("bfe.s64 %0, %1, 28, 9;", field(a >> 28, 0, 9, true)) \
    X("{ .reg .u32 m, n; cvt.u32.u64 m, %2; cvt.u32.u64 n, %3; bfe.u64 %0, %1, m, n; }", \
      SUM(64, U(unsigned(i) < unsigned(c) && U(unsigned(b)) + i < 64 && a >> (unsigned(b) + i) & 1) << i)) \
    X("{ .reg .u32 n; cvt.u32.u64 n, %3; bfi.b64 %0, %1, %2, n, 9; }", \
      SUM(64, (U(i) - unsigned(c) < 9 ? a >> (i - unsigned(c)) & 1 : b >> i & 1) << i)) \
    X("{ .reg .b64 t; or.b64 t, %1, 0x7fe0000000000000; and.b64 t, t, 0xffe0000000000000; rcp.rn.ftz.f64 %0, t; }", \
      a >> 63 << 63 | 1ull << 51) \
    X("{ .reg .u32 n; bfind.u64 n, %1; cvt.s64.s32 %0, n; }", SUM(64, a >> i != 0) - 1) \
    X("cvt.sat.s64.u64 %0, %1;", a >> 63 ? LLONG_MAX : a) \
    X("{ .reg .b32 t; cvt.rm.f32.u64 t, %1; mov.b64 %0, {t, 0}; }", encode(a, SINGLE, DOWN))

/* On floats, with a float as the result. */
#define FLOAT_CASES(X) \
    X("add.rz.f32 %0, %1, %2;", IN(FE_TOWARDZERO, x + y)) \
    X("sub.rm.f32 %0, %1, %2;", IN(FE_DOWNWARD, x - y)) \
    X("mul.ftz.f32 %0, %1, %2;", flush(flush(x) * flush(y))) \
    X("add.sat.f32 %0, %1, 0f3F000000;", x + 0.5f > 0 ? fminf(x + 0.5f, 1) : 0) \
    X("fma.rn.f32 %0, %1, %2, -1.5;", fmaf(x, y, -1.5f)) \
    X("fma.rp.f32 %0, %1, %2, %3;", IN(FE_UPWARD, fmaf(x, y, z))) \
    X("div.rn.f32 %0, %1, %2;", x / y) \
    X("rcp.rz.f32 %0, %1;", IN(FE_TOWARDZERO, 1 / x)) \
    X("sqrt.rp.f32 %0, %1;", IN(FE_UPWARD, sqrtf(x))) \
    X("min.f32 %0, %1, %2;", x == y && signbit(y) ? y : x == y ? x : fminf(x, y)) \
    X("max.NaN.f32 %0, %1, %2;", x != x || y != y ? NAN : x == y && signbit(y) ? x : x == y ? y : fmaxf(x, y)) \
    X("copysign.f32 %0, %1, %2;", copysignf(y, x)) \
    X("neg.ftz.f32 %0, %1;", -flush(x)) \
    X("set.ltu.f32.f32 %0, %1, %2;", !(x >= y)) \
    X("{ .reg .pred p; testp.subnormal.f32 p, %1; selp.f32 %0, %2, 2.0, p; }", fpclassify(x) == FP_SUBNORMAL ? y : 2) \
    X("slct.ftz.f32.f32 %0, %1, %2, %3;", flush(z) >= 0 ? x : y) \
    X("cvt.rni.f32.f32 %0, %1;", rintf(x)) \
    X("{ .reg .f64 s, t; cvt.f64.f32 s, %1; cvt.f64.f32 t, %2; mul.f64 t, s, t; cvt.rm.f32.f64 %0, t; }", \
      IN(FE_DOWNWARD, x * y))

/* These may be off by a thousandth. */
#define ESTIMATES(X) \
    X("ex2.approx.ftz.f32 %0, %1;", flush(exp2f(x))) \
    X("lg2.approx.ftz.f32 %0, %1;", log2f(flush(x))) \
    X("lg2.approx.f32 %0, %1;", log2f(x)) \
    X("rcp.approx.ftz.f32 %0, %1;", flush(1 / flush(x))) \
    X("rsqrt.approx.ftz.f32 %0, %1;", 1 / sqrtf(flush(x))) \
    X("sqrt.approx.f32 %0, %1;", sqrtf(x)) \
    X("tanh.approx.f32 %0, %1;", tanhf(x)) \
    X("{ .reg .f32 t; cvt.sat.f32.f32 t, %1; cos.approx.f32 %0, t; }", cosf(x > 0 ? fminf(x, 1) : 0))

/* On floats, with a word as the result. */
#define CONVERSIONS(X) \
    X("cvt.rni.s32.f32 %0, %1;", whole(rintf(x), INT_MIN, INT_MAX)) \
    X("cvt.rpi.ftz.u32.f32 %0, %1;", whole(ceilf(flush(x)), 0, UINT_MAX)) \
    X("cvt.rmi.sat.s8.f32 %0, %1;", whole(floorf(x), -128, 127)) \
    X("{ .reg .f64 t; cvt.f64.f32 t, %1; cvt.rzi.s32.f64 %0, t; }", x != x ? INT_MIN : whole(x, INT_MIN, INT_MAX)) \
    X("cvt.rn.f16x2.f32 %0, %1, %2;", encode(x, HALF) << 16 | encode(y, HALF)) \
    X("cvt.rz.relu.bf16x2.f32 %0, %1, %2;", encode(x <= 0 ? 0 : x, BFLOAT, ZERO) << 16 | encode(y <= 0 ? 0 : y, BFLOAT, ZERO)) \
    X("{ .reg .b16 s, t; cvt.rm.f16.f32 s, %1; cvt.rn.bf16.f32 t, %2; mov.b32 %0, {s, t}; }", \
      encode(x, HALF, DOWN) | encode(y, BFLOAT) << 16) \
    X("{ .reg .b16 s, t; cvt.rm.ftz.f16.f32 s, %1; cvt.rp.ftz.f16.f32 t, %2; mov.b32 %0, {s, t}; }", \
      encode(x, HALF, DOWN) | encode(y, HALF, UP) << 16) \
    X("{ .reg .f32 t; max.f32 t, %1, 0.0; cvt.rna.tf32.f32 %0, t; }", (word_of(x > 0 ? x : 0) + 0x1000) & ~0x1fff)

/* On pairs of 16-bit reals, with what each of the two must be. */
#define HALF_CASES(X) \
    X("sub.f16x2 %0, %1, %2;", HALF, x - y) \
    X("fma.rn.f16x2 %0, %1, %2, %3;", HALF, x * y + z) \
    X("mul.sat.f16x2 %0, %1, %2;", HALF, x * y > 0 ? fminl(x * y, 1) : 0) \
    X("abs.f16x2 %0, %1;", HALF, fabsl(x)) \
    X("set.gt.f16x2.f16x2 %0, %1, %2;", HALF, x > y) \
    X("fma.rn.bf16x2 %0, %1, %2, %3;", BFLOAT, x * y + z) \
    X("neg.bf16x2 %0, %1;", BFLOAT, -x)
// clang-format on

#endif
