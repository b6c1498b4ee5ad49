/* Arithmetic on the two halves of a word. Both get the same operation, so the lanes' words are one long vector of
 * halves, and need not be taken apart and put together again. */
#include <string.h>

#include "compiler/cpu/arith/arith.h"
#include "compiler/cpu/lower/lower.h"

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

LLVMValueRef rh_widen_half_pair(struct rh_emitter *e, LLVMValueRef call)
{
    LLVMValueRef in[3] = {0};
    for (unsigned i = 0; i < rh_input_count(call); i++)
        in[i] = rh_vector(e, LLVMGetOperand(call, i));
    return spell(e->simd->unit, call, in);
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
