/* A processor traps where a GPU goes on, and gives its own answer where a GPU saturates. This runs after the scalar
 * optimiser, which could otherwise remove a guard that only idle lanes need. */
#include <math.h>

#include "compiler/cpu/lower.h"

/* Zero and, where it could overflow, -1 divide as 1 does; the sign is then put right. */
static void lower_division(struct rh_unit *unit, LLVMValueRef division, LLVMOpcode opcode)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef one = rh_integer(type, 1), minus_one = LLVMConstAllOnes(type);
    if (LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) && divisor != minus_one)
        return;
    divisor = LLVMBuildFreeze(builder, divisor, "");
    LLVMValueRef unsafe = opcode == LLVMUDiv || opcode == LLVMURem
                              ? LLVMBuildIsNull(builder, divisor, "")
                              : LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildAdd(builder, divisor, one, ""), one, "");
    LLVMValueRef safe = LLVMBuildSelect(builder, unsafe, one, divisor, "");
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, LLVMGetOperand(division, 0), safe, "");
    if (opcode == LLVMSDiv) {
        LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, minus_one, "");
        result = LLVMBuildSelect(builder, negates, LLVMBuildNeg(builder, result, ""), result, "");
    }
    rh_replace(division, result);
}

/* Out of range saturates and NaN gives zero. A GPU converts to 32 bits and truncates for narrower types. */
static void lower_conversion(struct rh_unit *unit, LLVMValueRef conversion, LLVMOpcode opcode)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef value = LLVMGetOperand(conversion, 0);
    unsigned bits = RH_MAX(LLVMGetIntTypeWidth(LLVMTypeOf(conversion)), 32);
    if (bits > 64)
        return;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMDoubleTypeKind)
        value = LLVMBuildFPCast(builder, value, LLVMFloatTypeInContext(unit->context), "");
    LLVMTypeRef real = LLVMTypeOf(value), integer = LLVMIntTypeInContext(unit->context, bits);
    bool is_signed = opcode == LLVMFPToSI;
    double limit = ldexp(1, (int)bits - is_signed);

    LLVMValueRef floor = LLVMConstReal(real, is_signed ? -limit : 0);
    LLVMValueRef raised =
        LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, value, floor, ""), value, floor, "");
    LLVMValueRef result = LLVMBuildCast(builder, opcode, raised, integer, "");
    LLVMValueRef too_large = LLVMBuildFCmp(builder, LLVMRealOGE, value, LLVMConstReal(real, limit), "");
    result = LLVMBuildSelect(builder, too_large, LLVMConstInt(integer, UINT64_MAX >> (64 - bits + is_signed), false),
                             result, "");
    if (is_signed)
        result = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealORD, value, value, ""), result,
                                 LLVMConstNull(integer), "");
    rh_replace(conversion, LLVMBuildTrunc(builder, result, LLVMTypeOf(conversion), ""));
}

static void lower(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMIntegerTypeKind)
        return;
    if (rh_is_division(opcode))
        lower_division(unit, instruction, opcode);
    else if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        lower_conversion(unit, instruction, opcode);
}

void rh_make_arithmetic_total(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
