/* Converts between floating point and integers of more than 64 bits, for which LLVM would call a library that a GPU
 * does not have. Out of range saturates and NaN gives zero, as for narrower integers. */
#include <math.h>

#include "compiler/ir/compound.h"
#include "compiler/prepare/passes.h"

enum { FRACTION_BITS = 52, BIAS = 1023 };

static LLVMValueRef with_constant(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef value, int64_t constant)
{
    return LLVMBuildBinOp(builder, opcode, value, rh_integer(LLVMTypeOf(value), constant), "");
}

static LLVMValueRef clamp(LLVMBuilderRef builder, LLVMValueRef value, int64_t least, int64_t most)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    value = rh_build_intrinsic(builder, "llvm.smax", RH_TYPES(type), RH_VALUES(value, rh_integer(type, least)));
    return rh_build_intrinsic(builder, "llvm.smin", RH_TYPES(type), RH_VALUES(value, rh_integer(type, most)));
}

/* The leading digits, the last of them set if any after it is, round as the whole number does. For a type narrower
 * than double they must be exact in one, so that they are rounded only once. */
static LLVMValueRef to_real(struct rh_unit *unit, LLVMValueRef value, LLVMTypeRef result, bool is_signed)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef wide = LLVMTypeOf(value), word = LLVMInt64TypeInContext(unit->context);
    LLVMTypeRef real = LLVMDoubleTypeInContext(unit->context);
    LLVMValueRef no = LLVMConstNull(LLVMInt1TypeInContext(unit->context));
    int64_t bits = LLVMGetIntTypeWidth(wide), digits = result == real ? 63 : FRACTION_BITS + 1;
    value = LLVMBuildFreeze(b, value, "");
    LLVMValueRef negative = is_signed ? LLVMBuildICmp(b, LLVMIntSLT, value, LLVMConstNull(wide), "") : no;
    value = LLVMBuildSelect(b, negative, LLVMBuildNeg(b, value, ""), value, "");

    LLVMValueRef zeros = rh_build_intrinsic(b, "llvm.ctlz", RH_TYPES(wide), RH_VALUES(value, no));
    LLVMValueRef dropped =
        clamp(b, LLVMBuildSub(b, rh_integer(word, bits - digits), LLVMBuildTrunc(b, zeros, word, ""), ""), 0, bits - 1);
    LLVMValueRef shift = LLVMBuildZExt(b, dropped, wide, ""), kept = LLVMBuildLShr(b, value, shift, "");
    LLVMValueRef inexact = LLVMBuildICmp(b, LLVMIntNE, LLVMBuildShl(b, kept, shift, ""), value, "");
    kept = LLVMBuildOr(b, LLVMBuildTrunc(b, kept, word, ""), LLVMBuildZExt(b, inexact, word, ""), "");

    LLVMValueRef exponent = with_constant(b, LLVMAdd, clamp(b, dropped, 0, BIAS), BIAS);
    LLVMValueRef scale = LLVMBuildBitCast(b, with_constant(b, LLVMShl, exponent, FRACTION_BITS), real, "");
    value = LLVMBuildFMul(b, LLVMBuildSIToFP(b, kept, real, ""), scale, "");
    return LLVMBuildFPCast(b, LLVMBuildSelect(b, negative, LLVMBuildFNeg(b, value, ""), value, ""), result, "");
}

static LLVMValueRef to_integer(struct rh_unit *unit, LLVMValueRef value, LLVMTypeRef wide, bool is_signed)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context), real = LLVMDoubleTypeInContext(unit->context);
    int64_t bits = LLVMGetIntTypeWidth(wide), one = INT64_C(1) << FRACTION_BITS;
    value = LLVMBuildFreeze(b, LLVMBuildFPCast(b, value, real, ""), "");
    LLVMValueRef pattern = LLVMBuildBitCast(b, value, word, ""), zero = LLVMConstNull(wide);
    LLVMValueRef fraction = with_constant(b, LLVMOr, with_constant(b, LLVMAnd, pattern, one - 1), one);
    LLVMValueRef exponent = with_constant(b, LLVMAnd, with_constant(b, LLVMLShr, pattern, FRACTION_BITS), 2 * BIAS + 1);
    exponent = with_constant(b, LLVMSub, exponent, BIAS + FRACTION_BITS);

    fraction = LLVMBuildLShr(b, fraction, clamp(b, LLVMBuildNeg(b, exponent, ""), 0, 63), "");
    LLVMValueRef magnitude = LLVMBuildShl(b, LLVMBuildZExt(b, fraction, wide, ""),
                                          LLVMBuildZExt(b, clamp(b, exponent, 0, bits - 1), wide, ""), "");
    LLVMValueRef negative = LLVMBuildICmp(b, LLVMIntSLT, pattern, LLVMConstNull(word), "");
    LLVMValueRef result =
        LLVMBuildSelect(b, negative, is_signed ? LLVMBuildNeg(b, magnitude, "") : zero, magnitude, "");

    double limit = ldexp(1, (int)bits - is_signed);
    LLVMValueRef most = with_constant(b, LLVMLShr, LLVMConstAllOnes(wide), is_signed);
    result = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOGE, value, LLVMConstReal(real, limit), ""), most, result, "");
    result = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealOLE, value, LLVMConstReal(real, -limit), ""),
                             LLVMBuildNot(b, most, ""), result, "");
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealUNO, value, value, ""), zero, result, "");
}

static LLVMValueRef convert(struct rh_unit *unit, LLVMValueRef value, LLVMTypeRef type, bool is_signed)
{
    if (!rh_is_compound(type))
        return (LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? to_integer : to_real)(unit, value, type, is_signed);
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < rh_member_count(type); i++) {
        LLVMValueRef element = rh_build_member(unit->builder, value, i);
        result =
            rh_build_with_member(unit->builder, result, i, convert(unit, element, LLVMGetElementType(type), is_signed));
    }
    return result;
}

static bool is_wide(LLVMValueRef value)
{
    LLVMTypeRef type = rh_is_compound(LLVMTypeOf(value)) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64;
}

static void lower(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef callee = rh_callee(instruction);
    bool is_signed =
        opcode == LLVMFPToSI || opcode == LLVMSIToFP || (callee && rh_name_starts(callee, "llvm.fptosi.sat."));
    bool is_unsigned =
        opcode == LLVMFPToUI || opcode == LLVMUIToFP || (callee && rh_name_starts(callee, "llvm.fptoui.sat."));
    if ((!is_signed && !is_unsigned) || (!is_wide(instruction) && !is_wide(LLVMGetOperand(instruction, 0))))
        return;
    rh_position_before(unit->builder, instruction);
    rh_replace(instruction, convert(unit, LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction), is_signed));
}

void rh_expand_wide_conversions(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                lower(unit, instruction);
}
