/* LLVM computes a fused sum of bfloat16 as one of floats, and so rounds it twice. Doubles are slow on most chips, so
 * the float is rounded to odd instead, with its error from Knuth's two-sum. */
#include "compiler/gcn/gcn.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/odd.h"

/* The product alone may be out of a float's range. */
static LLVMValueRef add_product(struct rh_unit *unit, const LLVMValueRef factors[static 2], LLVMValueRef addend)
{
    return rh_build_intrinsic(unit->builder, "llvm.fma", RH_TYPES(LLVMTypeOf(addend)),
                              RH_VALUES(factors[0], factors[1], addend));
}

static void lower(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(call);
    if (!rh_callee(call) || !rh_name_starts(rh_callee(call), "llvm.fma.") ||
        type != rh_shaped_like(LLVMBFloatTypeInContext(unit->context), type))
        return;
    LLVMValueRef in[3];
    for (unsigned i = 0; i < RH_COUNT(in); i++)
        in[i] = LLVMBuildFPExt(builder, LLVMGetOperand(call, i),
                               rh_shaped_like(LLVMFloatTypeInContext(unit->context), type), "");
    LLVMValueRef sum = add_product(unit, in, in[2]);
    LLVMValueRef added = LLVMBuildFNeg(builder, add_product(unit, in, LLVMBuildFNeg(builder, sum, "")), "");
    LLVMValueRef lost = add_product(unit, in, LLVMBuildFSub(builder, added, sum, ""));
    LLVMValueRef error = LLVMBuildFAdd(builder, lost, LLVMBuildFSub(builder, in[2], added, ""), "");
    rh_replace(call, LLVMBuildFPTrunc(builder, rh_build_odd(unit, sum, error), type, ""));
}

void rh_gcn_lower_fused_bfloats(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
