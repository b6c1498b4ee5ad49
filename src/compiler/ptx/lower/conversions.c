/* The GPU's conversions to integers saturate by themselves, which LLVM does not know. Only those from 32 bits to 32
 * also give zero for NaN. */
#include <stdio.h>

#include "compiler/ptx/lower/lower.h"

static void lower(struct rh_unit *unit, LLVMValueRef call)
{
    bool is_signed;
    LLVMValueRef real = rh_converted_real(call, &is_signed);
    if (!real)
        return;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(real));
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(call));
    if ((kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) || (bits != 32 && bits != 64))
        return;
    char name[32];
    snprintf(name, sizeof name, "llvm.nvvm.%c2%s%s.rz", kind == LLVMFloatTypeKind ? 'f' : 'd', is_signed ? "" : "u",
             bits == 32 ? "i" : "ll");
    LLVMValueRef result = rh_build_intrinsic(unit->builder, name, NULL, 0, RH_VALUES(real));
    if (kind == LLVMDoubleTypeKind || bits == 64)
        result = LLVMBuildSelect(unit->builder, LLVMBuildFCmp(unit->builder, LLVMRealORD, real, real, ""), result,
                                 LLVMConstNull(LLVMTypeOf(call)), "");
    rh_replace(call, result);
}

void rh_ptx_lower_conversions(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
