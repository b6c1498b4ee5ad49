#include "compiler/ir/flush.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

enum { MAX_SEARCHED = 32, EXPONENT = 0x7f800000 };

LLVMValueRef rh_build_flush(LLVMBuilderRef builder, LLVMValueRef value)
{
    char name[sizeof RH_FLUSH_PREFIX + 10];
    snprintf(name, sizeof name, RH_FLUSH_PREFIX "%u", rh_member_count(LLVMTypeOf(value)));
    LLVMValueRef flush = rh_build_call(builder, name, LLVMTypeOf(value), RH_VALUES(value));
    if (!rh_is_pure(rh_callee(flush)))
        rh_mark_pure(rh_callee(flush));
    return flush;
}

bool rh_is_flush(LLVMValueRef value)
{
    return rh_callee(value) && rh_name_starts(rh_callee(value), RH_FLUSH_PREFIX);
}

LLVMValueRef rh_unflushed(LLVMValueRef value)
{
    while (rh_is_flush(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

struct search {
    LLVMValueRef seen[MAX_SEARCHED];
    unsigned count;
};

/* A cycle of phis adds no value of its own, so one that is met again counts as flushed. */
static bool is_flushed(struct search *search, LLVMValueRef value)
{
    if (LLVMIsAConstantFP(value) && !rh_is_compound(LLVMTypeOf(value))) {
        double magnitude = fabs(LLVMConstRealGetDouble(value, &(LLVMBool){0}));
        return !(magnitude > 0 && magnitude < FLT_MIN);
    }
    if (rh_is_flush(value) || LLVMIsASIToFPInst(value) || LLVMIsAUIToFPInst(value))
        return true;
    if (!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value) && LLVMGetInstructionOpcode(value) != LLVMFNeg)
        return false;
    for (unsigned i = 0; i < search->count; i++)
        if (search->seen[i] == value)
            return true;
    if (search->count == MAX_SEARCHED)
        return false;
    search->seen[search->count++] = value;
    for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++)
        if (!is_flushed(search, LLVMGetOperand(value, i)))
            return false;
    return true;
}

bool rh_is_flushed(LLVMValueRef value)
{
    return is_flushed(&(struct search){0}, value);
}

/* Every flush stays until all are spelt, so that `spell` can tell which operands are flushed. */
void rh_spell_flushes(struct rh_unit *unit, LLVMValueRef (*spell)(struct rh_unit *unit, LLVMValueRef flush))
{
    LLVMValueRef *flushes = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_name_starts(function, RH_FLUSH_PREFIX))
            RH_EACH_USE (use, function) {
                LLVMValueRef flush = LLVMGetUser(use);
                if (rh_is_flushed(LLVMGetOperand(flush, 0)))
                    rh_replace(flush, LLVMGetOperand(flush, 0));
                else
                    RH_PUSH(&unit->arena, flushes, count, flush);
            }
    LLVMValueRef *values = RH_NEW(&unit->arena, LLVMValueRef, count);
    for (size_t i = 0; i < count; i++) {
        rh_position_before(unit->builder, flushes[i]);
        values[i] = spell(unit, flushes[i]);
    }
    for (size_t i = 0; i < count; i++)
        rh_replace(flushes[i], values[i]);
}

static LLVMValueRef words_like(LLVMBuilderRef builder, LLVMTypeRef model, int32_t number)
{
    LLVMValueRef word = rh_integer(LLVMInt32TypeInContext(LLVMGetTypeContext(model)), number);
    return rh_is_compound(model) ? rh_build_splat(builder, word, rh_member_count(model)) : word;
}

LLVMValueRef rh_flush_bits(struct rh_unit *unit, LLVMValueRef flush)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(flush);
    LLVMValueRef sign = words_like(b, type, INT32_MIN);
    LLVMValueRef bits = LLVMBuildBitCast(b, LLVMGetOperand(flush, 0), LLVMTypeOf(sign), "");
    LLVMValueRef is_tiny = LLVMBuildIsNull(b, LLVMBuildAnd(b, bits, words_like(b, type, EXPONENT), ""), "");
    return LLVMBuildBitCast(b, LLVMBuildSelect(b, is_tiny, LLVMBuildAnd(b, bits, sign, ""), bits, ""), type, "");
}
