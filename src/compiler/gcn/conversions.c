/* The GPU's conversions to 32-bit integers saturate, and give zero for NaN, which LLVM does not know. To LLVM the plain
 * conversion has no result out of range, so it is kept from seeing what goes in and what comes out. The instruction
 * itself cannot be inline assembly, for which LLVM does not add the pauses that some chips need. */
#include <string.h>

#include "compiler/gcn/gcn.h"

static void lower(struct rh_unit *unit, LLVMValueRef call)
{
    bool is_signed;
    LLVMValueRef real = rh_converted_real(call, &is_signed);
    if (!real || rh_integer_bits(call) != 32)
        return;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(real));
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return;
    static const char in_place[] = "=v,0";
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(real), RH_TYPES(LLVMTypeOf(real)), false);
    LLVMValueRef nothing =
        LLVMGetInlineAsm(type, "", 0, in_place, strlen(in_place), false, false, LLVMInlineAsmDialectATT, false);
    real = LLVMBuildCall2(unit->builder, type, nothing, RH_VALUES(real), "");
    LLVMValueRef whole = LLVMBuildCast(unit->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real, LLVMTypeOf(call), "");
    rh_replace(call, LLVMBuildFreeze(unit->builder, whole, ""));
}

void rh_gcn_lower_conversions(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
