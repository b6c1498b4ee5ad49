/* Arithmetic on the two halves of a word. Both get the same operation, so the lanes' words are one long vector of
 * halves, and need not be taken apart and put together again. */
#include <string.h>

#include "compiler/cpu/arith/arith.h"
#include "compiler/cpu/lower/lower.h"

enum { TIE = 1 << 12, LEAST_NORMAL = (127 - 14) << 23 }; /* for halves, in the bits of a float */

enum { MOST_FUSED = 64 };

/* Takes words, or vectors of them. */
static LLVMValueRef spell(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef in[static 3])
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef words = LLVMTypeOf(in[0]);
    LLVMTypeRef halves = LLVMVectorType(LLVMHalfTypeInContext(unit->context), 2 * RH_MAX(rh_member_count(words), 1));
    for (unsigned i = 0; i < rh_input_count(call); i++)
        in[i] = LLVMBuildBitCast(b, in[i], halves, "");
    const char *op = rh_name(rh_callee(call)) + strlen(RH_HALVES_PREFIX);
    LLVMOpcode opcode = !strcmp(op, "add") ? LLVMFAdd : !strcmp(op, "sub") ? LLVMFSub : LLVMFMul;
    LLVMValueRef result =
        !strcmp(op, "fma") ? rh_build_fused_halves(unit, in) : LLVMBuildBinOp(b, opcode, in[0], in[1], "");
    return LLVMBuildBitCast(b, result, words, "");
}

/* Whether any of some floats may lie half way between two halves. */
static LLVMValueRef may_have_tie(struct rh_emitter *e, LLVMValueRef floats)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef bits = LLVMBuildFreeze(b, rh_as_parts(e, floats, 32), "");
    LLVMValueRef dropped = LLVMBuildAnd(b, bits, rh_build_constant_like(b, bits, 2 * TIE - 1), "");
    LLVMValueRef is_tie = LLVMBuildICmp(b, LLVMIntEQ, dropped, rh_build_constant_like(b, bits, TIE), "");
    LLVMValueRef size = LLVMBuildAnd(b, bits, rh_build_constant_like(b, bits, INT32_MAX), "");
    size = LLVMBuildAdd(b, size, rh_build_constant_like(b, bits, INT32_MAX), ""); /* zero becomes the largest */
    LLVMValueRef is_denormal =
        LLVMBuildICmp(b, LLVMIntSLT, size, rh_build_constant_like(b, bits, (int64_t)INT32_MIN + LEAST_NORMAL - 1), "");
    LLVMValueRef either = LLVMBuildOr(b, is_tie, is_denormal, "");
    return rh_build_intrinsic(b, "llvm.vector.reduce.or", RH_TYPES(LLVMTypeOf(either)), RH_VALUES(either));
}

/* Rounding first to a float does harm only if that gives a tie, and testing for one costs half as much as the cure. */
static LLVMValueRef fuse_vectors(struct rh_emitter *e, const LLVMValueRef words[static 3])
{
    LLVMBuilderRef b = e->builder;
    LLVMContextRef context = e->simd->unit->context;
    LLVMTypeRef halves = LLVMVectorType(LLVMHalfTypeInContext(context), 2 * e->width),
                floats = rh_shaped_like(LLVMFloatTypeInContext(context), halves);
    LLVMValueRef in[3], wide[3];
    for (unsigned i = 0; i < RH_COUNT(in); i++)
        wide[i] = LLVMBuildFPExt(b, in[i] = LLVMBuildBitCast(b, words[i], halves, ""), floats, "");
    LLVMValueRef sum = rh_build_intrinsic(b, "llvm.fmuladd", RH_TYPES(floats), wide, 3);
    struct rh_if tie = rh_begin_if(e, may_have_tie(e, sum), RH_UNLIKELY);
    LLVMValueRef exact = LLVMBuildBitCast(b, rh_build_fused_halves(e->simd->unit, in), LLVMTypeOf(words[0]), "");
    rh_else(e, &tie);
    LLVMValueRef rounded = LLVMBuildBitCast(b, LLVMBuildFPTrunc(b, sum, halves, ""), LLVMTypeOf(words[0]), "");
    rh_end_if(e, &tie);
    return rh_either(e, &tie, exact, rounded);
}

LLVMValueRef rh_widen_half_pair(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef in[3] = {0};
    for (unsigned i = 0; i < rh_input_count(call); i++)
        in[i] = rh_vector(e, LLVMGetOperand(call, i));
    return in[2] && !e->cold ? fuse_vectors(e, in) : spell(e->simd->unit, call, in);
}

void rh_spell_half_pairs(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (!rh_name_starts(function, RH_HALVES_PREFIX))
            continue;
        RH_EACH_USE (use, function) {
            LLVMValueRef call = LLVMGetUser(use), in[3] = {0};
            for (unsigned i = 0; i < rh_input_count(call); i++)
                in[i] = LLVMGetOperand(call, i);
            rh_position_before(unit->builder, call);
            rh_replace(call, spell(unit, call, in));
        }
    }
}

/* Each looks like one instruction to the passes that decide how much code to copy, but becomes dozens. */
void rh_spell_many_half_pairs(struct rh_unit *unit)
{
    LLVMValueRef fused = LLVMGetNamedFunction(unit->module, RH_HALVES_PREFIX "fma");
    unsigned count = 0;
    RH_EACH (LLVMUseRef, use, fused ? LLVMGetFirstUse(fused) : NULL, LLVMGetNextUse)
        count++;
    if (count > MOST_FUSED)
        rh_spell_half_pairs(unit);
}
