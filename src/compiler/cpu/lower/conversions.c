/* A processor gives its own answer to a conversion where a GPU saturates. */
#include <math.h>

#include "compiler/cpu/lower/lower.h"

/* Out of range saturates and NaN gives zero. LLVM would do that one lane at a time. */
static void lower_conversion(struct rh_unit *unit, LLVMValueRef conversion, bool is_signed)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef value = LLVMGetOperand(conversion, 0);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(conversion));
    if (bits > 64)
        return;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMDoubleTypeKind)
        value = LLVMBuildFPCast(builder, value, LLVMFloatTypeInContext(unit->context), "");
    LLVMTypeRef real = LLVMTypeOf(value), integer = LLVMTypeOf(conversion);
    double limit = ldexp(1, (int)bits - is_signed);

    LLVMValueRef floor = LLVMConstReal(real, is_signed ? -limit : 0);
    LLVMValueRef raised =
        LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, value, floor, ""), value, floor, "");
    LLVMValueRef result = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, integer, "");
    LLVMValueRef too_large = LLVMBuildFCmp(builder, LLVMRealOGE, value, LLVMConstReal(real, limit), "");
    result = LLVMBuildSelect(builder, too_large, LLVMConstInt(integer, UINT64_MAX >> (64 - bits + is_signed), false),
                             result, "");
    if (is_signed)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, value, value, ""), result,
                                 LLVMConstNull(integer), "");
    rh_replace(conversion, result);
}

static void lower(struct rh_unit *unit, LLVMValueRef instruction)
{
    bool is_signed;
    if (rh_converted_real(instruction, &is_signed))
        lower_conversion(unit, instruction, is_signed);
}

void rh_lower_conversions(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
