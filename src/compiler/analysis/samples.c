#include "compiler/analysis/samples.h"

#include "compiler/ir/ir.h"

enum { LARGE = 1 << 20, RANGES = 5, MOST_VALUES = 256 };

static const struct {
    const char *prefix;
    LLVMIntPredicate picks_first;
} extremes[] = {
    {"llvm.smin.", LLVMIntSLT},
    {"llvm.smax.", LLVMIntSGT},
    {"llvm.umin.", LLVMIntULT},
    {"llvm.umax.", LLVMIntUGT},
};

struct rh_sample rh_make_sample(struct rh_unit *unit, unsigned number)
{
    return (struct rh_sample){unit->builder, {.arena = &unit->arena}, number, 2u << number % RANGES};
}

static LLVMValueRef choose(LLVMBuilderRef builder, LLVMIntPredicate picks_first, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMIsNull(LLVMBuildICmp(builder, picks_first, a, b, "")) ? b : a;
}

static LLVMValueRef work_out_call(LLVMBuilderRef builder, LLVMValueRef callee, LLVMValueRef a, LLVMValueRef b)
{
    if (rh_name_starts(callee, "llvm.usub.sat."))
        return LLVMBuildSub(builder, choose(builder, LLVMIntUGT, a, b), b, "");
    for (size_t i = 0; i < RH_COUNT(extremes); i++)
        if (rh_name_starts(callee, extremes[i].prefix))
            return choose(builder, extremes[i].picks_first, a, b);
    return NULL;
}

static LLVMValueRef work_out(struct rh_sample *sample, LLVMValueRef value)
{
    LLVMValueRef inputs[3], callee = rh_callee(value);
    int count = LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) ? LLVMGetNumOperands(value) - (callee != NULL) : 0;
    if (!count || count > (int)RH_COUNT(inputs) || sample->values.count > MOST_VALUES)
        return NULL;
    for (int i = 0; i < count; i++) {
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(value, i))) != LLVMIntegerTypeKind)
            return NULL;
        inputs[i] = rh_sample_value(sample, LLVMGetOperand(value, i));
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (count == 1)
        return opcode == LLVMFreeze || LLVMIsACastInst(value)
                   ? LLVMBuildIntCast2(sample->builder, inputs[0], LLVMTypeOf(value), opcode == LLVMSExt, "")
                   : NULL;
    if (count == 3)
        return opcode == LLVMSelect ? inputs[LLVMIsNull(inputs[0]) ? 2 : 1] : NULL;
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(sample->builder, LLVMGetICmpPredicate(value), inputs[0], inputs[1], "");
    return callee ? work_out_call(sample->builder, callee, inputs[0], inputs[1])
                  : LLVMBuildBinOp(sample->builder, opcode, inputs[0], inputs[1], "");
}

LLVMValueRef rh_sample_value(struct rh_sample *sample, LLVMValueRef value)
{
    LLVMValueRef result = LLVMIsAConstantInt(value) ? value : rh_map_get(&sample->values, value).pointer;
    if (result)
        return result;
    rh_map_at(&sample->values, value); /* so that the count bounds the depth too */
    result = work_out(sample, value);
    if (!result || !LLVMIsAConstantInt(result)) {
        sample->random = (sample->random + 1) * 2654435761u;
        result =
            rh_integer(LLVMTypeOf(value), LLVMIsAArgument(value) ? LARGE : 1 + (sample->random >> 16) % sample->range);
    }
    return rh_map_at(&sample->values, value)->pointer = result;
}
