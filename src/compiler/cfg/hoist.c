#include "compiler/cfg/hoist.h"

enum { MOST_STEPS = 64 };

bool rh_is_speculatable(LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    if (callee)
        return rh_attribute(callee, LLVMAttributeFunctionIndex, "speculatable");
    if (rh_is_division(LLVMGetInstructionOpcode(instruction))) {
        LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
        return LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) && divisor != LLVMConstAllOnes(LLVMTypeOf(divisor));
    }
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsASelectInst(instruction) || LLVMIsAGetElementPtrInst(instruction) || LLVMIsAFreezeInst(instruction);
}

static bool can_hoist(const struct rh_map *late, LLVMValueRef value, int *steps)
{
    if (!rh_map_get(late, value).number)
        return true;
    bool can = ++*steps <= MOST_STEPS && rh_map_get(late, value).number == RH_LATE && rh_is_speculatable(value);
    for (int i = 0; can && i < LLVMGetNumOperands(value); i++)
        can = can_hoist(late, LLVMGetOperand(value, i), steps);
    return can;
}

bool rh_can_hoist(const struct rh_map *late, LLVMValueRef value)
{
    return can_hoist(late, value, &(int){0});
}

/* A call may promise a result that is not poison, which holds only where the program makes it. */
static void drop_promises(LLVMValueRef call)
{
    unsigned noundef = LLVMGetEnumAttributeKindForName("noundef", sizeof "noundef" - 1);
    for (unsigned i = LLVMAttributeReturnIndex; i <= LLVMGetNumArgOperands(call); i++)
        LLVMRemoveCallSiteEnumAttribute(call, i, noundef);
}

void rh_hoist(LLVMBuilderRef builder, struct rh_map *late, LLVMValueRef value)
{
    if (!rh_map_get(late, value).number)
        return;
    rh_map_at(late, value)->number = RH_EARLY;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        rh_hoist(builder, late, LLVMGetOperand(value, i));
    if (LLVMIsACallInst(value))
        drop_promises(value);
    rh_move_to_builder(builder, value);
}
