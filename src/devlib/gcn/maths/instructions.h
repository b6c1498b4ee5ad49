/* The GPU's instructions for maths, all of which gfx900 to gfx1201 have. The bounds are those of AMD's manuals. */
#ifndef RH_DEVLIB_GCN_MATHS_INSTRUCTIONS_H
#define RH_DEVLIB_GCN_MATHS_INSTRUCTIONS_H

#include "devlib/math/math.h"

/* Within 1 ULP. A denormal operand or result is zero. */
RH_CONST float v_exp_f32(float x) __asm("llvm.amdgcn.exp2.f32");
RH_CONST float v_log_f32(float x) __asm("llvm.amdgcn.log.f32");
RH_CONST float v_rcp_f32(float x) __asm("llvm.amdgcn.rcp.f32");
RH_CONST float v_rsq_f32(float x) __asm("llvm.amdgcn.rsq.f32");
RH_CONST float v_sqrt_f32(float x) __asm("llvm.amdgcn.sqrt.f32");

/* Within 2^29 ULP, which is a float's precision. */
RH_CONST double v_rcp_f64(double x) __asm("llvm.amdgcn.rcp.f64");
RH_CONST double v_rsq_f64(double x) __asm("llvm.amdgcn.rsq.f64");

/* Of an angle in turns. No bound is stated. */
RH_CONST float v_sin_f32(float x) __asm("llvm.amdgcn.sin.f32");
RH_CONST float v_cos_f32(float x) __asm("llvm.amdgcn.cos.f32");

/* As frexp. A zero, an infinity or a NaN is its own fraction, with an exponent of 0. */
RH_CONST float v_frexp_mant_f32(float x) __asm("llvm.amdgcn.frexp.mant.f32");
RH_CONST double v_frexp_mant_f64(double x) __asm("llvm.amdgcn.frexp.mant.f64");
RH_CONST int32_t v_frexp_exp_f32(float x) __asm("llvm.amdgcn.frexp.exp.i32.f32");
RH_CONST int32_t v_frexp_exp_f64(double x) __asm("llvm.amdgcn.frexp.exp.i32.f64");

RH_CONST float v_ldexp_f32(float x, int32_t n) __asm("llvm.ldexp.f32.i32");
RH_CONST double v_ldexp_f64(double x, int32_t n) __asm("llvm.ldexp.f64.i32");

/* 53 bits of 2/pi, in their place. Segment 0 starts after those whose product with any double of x's size is a multiple
 * of 4. From TRIG_PREOP_SCALES on, the result is 2^128 times too large. */
RH_CONST double v_trig_preop_f64(double x, int32_t segment) __asm("llvm.amdgcn.trig.preop.f64");
#define TRIG_PREOP_SCALES 0x1p945

/* The instruction for a `real`. */
#ifdef RH_DOUBLE
#define V(name) v_##name##_f64
#else
#define V(name) v_##name##_f32
#endif

#endif
