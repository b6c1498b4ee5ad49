/* LLVM 22's code generator folds arithmetic into a choice between constants, even through a cast that makes one number
 * of a vector whose elements are chosen one by one. So such a choice is made with a mask. */
#include "compiler/gcn/gcn.h"
#include "compiler/ir/compound.h"

static void guard(struct rh_unit *unit, LLVMValueRef cast)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef select = LLVMIsABitCastInst(cast) ? LLVMIsASelectInst(LLVMGetOperand(cast, 0)) : NULL;
    unsigned count = select ? rh_member_count(LLVMTypeOf(LLVMGetOperand(select, 0))) : 0;
    if (!count || !LLVMIsAConstant(LLVMGetOperand(select, 1)) || !LLVMIsAConstant(LLVMGetOperand(select, 2)))
        return;
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), LLVMTypeOf(select));
    LLVMTypeRef type = LLVMVectorType(LLVMIntTypeInContext(unit->context, (unsigned)(bits / count)), count);
    LLVMValueRef mask = LLVMBuildSExtOrBitCast(builder, LLVMGetOperand(select, 0), type, ""), parts[2];
    for (unsigned i = 0; i < RH_COUNT(parts); i++) {
        LLVMValueRef arm =
            LLVMBuildFreeze(builder, LLVMBuildBitCast(builder, LLVMGetOperand(select, 1 + i), type, ""), "");
        parts[i] = LLVMBuildAnd(builder, i ? LLVMBuildNot(builder, mask, "") : mask, arm, "");
    }
    rh_replace(cast, LLVMBuildBitCast(builder, LLVMBuildOr(builder, parts[0], parts[1], ""), LLVMTypeOf(cast), ""));
}

void rh_gcn_guard_selects(struct rh_unit *unit)
{
    rh_lower_each(unit, guard);
}
