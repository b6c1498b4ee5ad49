/* Conversions between 64-bit integers and floating point, where LLVM would take each lane out for a scalar one. */
#include "compiler/analysis/ranges.h"
#include "compiler/cpu/arith/arith.h"

enum { FRACTION_BITS = 52, EXPONENT_BITS = 11, BIAS = 1023 };

static LLVMTypeRef doubles(const struct rh_emitter *e)
{
    return rh_wide(e, LLVMDoubleTypeInContext(e->simd->unit->context));
}

/* The double 2^power + word * 2^(power - 52). */
static LLVMValueRef as_fraction(struct rh_emitter *e, LLVMValueRef word, int64_t power)
{
    LLVMValueRef bits = LLVMBuildOr(e->builder, word, rh_integers(e, e->i64, (BIAS + power) << FRACTION_BITS), "");
    return LLVMBuildBitCast(e->builder, bits, doubles(e), "");
}

/* Each half becomes a double exactly, so only their sum rounds. A signed value is raised by 2^63 for the while. */
static LLVMValueRef to_double(struct rh_emitter *e, LLVMValueRef value, bool is_signed)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef low = LLVMBuildAnd(b, value, rh_integers(e, e->i64, UINT32_MAX), "");
    LLVMValueRef high = LLVMBuildLShr(b, LLVMBuildXor(b, value, rh_integers(e, e->i64, is_signed ? INT64_MIN : 0), ""),
                                      rh_integers(e, e->i64, 32), "");
    LLVMValueRef excess = LLVMConstReal(LLVMGetElementType(doubles(e)), 0x1p84 + 0x1p52 + (is_signed ? 0x1p63 : 0));
    high = LLVMBuildFSub(b, as_fraction(e, high, 84), rh_splat(e, excess, e->width), "");
    return LLVMBuildFAdd(b, high, as_fraction(e, low, 52), "");
}

/* Rounds to odd what a double cannot hold, so that going through one to a float does not round twice. */
static LLVMValueRef fit_to_double(struct rh_emitter *e, LLVMValueRef value, bool is_signed)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef spare = rh_integers(e, e->i64, (1 << EXPONENT_BITS) - 1);
    LLVMValueRef sticky = LLVMBuildAdd(b, LLVMBuildAnd(b, value, spare, ""), spare, "");
    LLVMValueRef odd = LLVMBuildAnd(b, LLVMBuildOr(b, value, sticky, ""), LLVMBuildNot(b, spare, ""), "");
    LLVMValueRef raised = LLVMBuildAdd(b, value, rh_integers(e, e->i64, (int64_t)is_signed << FRACTION_BITS), "");
    LLVMValueRef fits = LLVMBuildIsNull(b, LLVMBuildLShr(b, raised, rh_integers(e, e->i64, FRACTION_BITS + 1), ""), "");
    return LLVMBuildSelect(b, fits, value, odd, "");
}

/* Shifts the significand down from the top of a word. Out of range, as for LLVM's own, the result is any. */
static LLVMValueRef from_double(struct rh_emitter *e, LLVMValueRef value, bool is_signed)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef bits = LLVMBuildBitCast(b, value, rh_wide(e, e->i64), "");
    LLVMValueRef significand = LLVMBuildOr(b, LLVMBuildShl(b, bits, rh_integers(e, e->i64, EXPONENT_BITS), ""),
                                           rh_integers(e, e->i64, INT64_MIN), "");
    LLVMValueRef exponent = LLVMBuildLShr(b, LLVMBuildAnd(b, bits, rh_integers(e, e->i64, INT64_MAX), ""),
                                          rh_integers(e, e->i64, FRACTION_BITS), "");
    LLVMValueRef shift = LLVMBuildSub(b, rh_integers(e, e->i64, BIAS + 63), exponent, "");
    LLVMValueRef size = LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntULT, shift, rh_integers(e, e->i64, 64), ""),
                                        LLVMBuildLShr(b, significand, shift, ""), rh_integers(e, e->i64, 0), "");
    return is_signed ? rh_with_sign_of(b, size, bits) : size;
}

static bool is_real(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

LLVMValueRef rh_convert_longs(struct rh_emitter *e, LLVMValueRef cast)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(cast);
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    LLVMTypeRef from = LLVMTypeOf(source), to = LLVMTypeOf(cast);
    bool is_signed = opcode == LLVMSIToFP || opcode == LLVMFPToSI;
    bool is_long = is_real(from) ? to == e->i64 : from == e->i64 && is_real(to);
    if (!e->simd->processor->longs_by_parts || opcode == LLVMBitCast || !is_long ||
        !rh_pass_choose(e->simd->unit, RH_PASS_CONVERT_IN_PIECES))
        return NULL;
    if (is_real(from))
        return from_double(e, LLVMBuildFPCast(e->builder, rh_vector(e, source), doubles(e), ""), is_signed);
    LLVMValueRef value = rh_vector(e, source);
    struct rh_bounds bounds = rh_bounds_of(&e->analysis->cfg, rh_cfg_block_of(&e->analysis->cfg, cast), source);
    if (bounds.low >= (is_signed ? INT32_MIN : 0) && bounds.high <= INT32_MAX)
        return LLVMBuildSIToFP(e->builder, LLVMBuildTrunc(e->builder, value, rh_wide(e, e->i32), ""), rh_wide(e, to),
                               "");
    value = LLVMGetTypeKind(to) == LLVMFloatTypeKind ? fit_to_double(e, value, is_signed) : value;
    return LLVMBuildFPCast(e->builder, to_double(e, value, is_signed), rh_wide(e, to), "");
}
