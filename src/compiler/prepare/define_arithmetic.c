/* Gives integer arithmetic the result that AMD's GPUs give where C++ gives none. To LLVM such a result is poison, so
 * an operand that later became a constant, by inlining or by a fact, would change it or delete the code around. */
#include "compiler/ir/compound.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"

/* Rounds, and then converts. */
static const struct {
    const char *prefix, *rounding;
} roundings[] = {
    {"llvm.lround.", "llvm.round"},
    {"llvm.llround.", "llvm.round"},
    {"llvm.lrint.", "llvm.rint"},
    {"llvm.llrint.", "llvm.rint"},
};

/* Their second operand says whether zero, or the least integer, is poison. */
static const char *const partial[] = {"llvm.ctlz.", "llvm.cttz.", "llvm.abs."};

static LLVMTypeRef element_of(LLVMTypeRef type)
{
    return rh_member_count(type) ? LLVMGetElementType(type) : type;
}

static LLVMValueRef constant(LLVMBuilderRef builder, LLVMTypeRef type, int64_t value)
{
    LLVMValueRef scalar = rh_integer(element_of(type), value);
    return rh_member_count(type) ? rh_build_splat(builder, scalar, rh_member_count(type)) : scalar;
}

/* The count is taken modulo the width. */
static void define_shift(LLVMBuilderRef builder, LLVMValueRef shift)
{
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    LLVMTypeRef type = LLVMTypeOf(shift);
    unsigned bits = LLVMGetIntTypeWidth(element_of(type));
    LLVMSetOperand(shift, 1,
                   bits & (bits - 1) ? LLVMBuildURem(builder, count, constant(builder, type, bits), "")
                                     : LLVMBuildAnd(builder, count, constant(builder, type, bits - 1), ""));
}

LLVMValueRef rh_guard_division(LLVMBuilderRef builder, LLVMValueRef division)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMValueRef one = constant(builder, LLVMTypeOf(divisor), 1), minus_one = LLVMConstAllOnes(LLVMTypeOf(divisor));
    if (LLVMIsAConstantInt(divisor) && !LLVMIsNull(divisor) && divisor != minus_one)
        return division;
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
    return result;
}

/* Out of range saturates, and NaN gives zero. A GPU converts to 32 bits, and truncates for narrower types. */
static LLVMValueRef convert(struct rh_unit *unit, LLVMValueRef real, LLVMTypeRef type, bool is_signed)
{
    LLVMTypeKind kind = LLVMGetTypeKind(element_of(LLVMTypeOf(real)));
    if (kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind)
        real = LLVMBuildFPExt(unit->builder, real, rh_shaped_like(LLVMFloatTypeInContext(unit->context), type), "");
    unsigned bits = RH_MAX(LLVMGetIntTypeWidth(element_of(type)), 32);
    LLVMValueRef wide = rh_build_intrinsic(
        unit->builder, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
        RH_TYPES(rh_shaped_like(LLVMIntTypeInContext(unit->context, bits), type), LLVMTypeOf(real)), RH_VALUES(real));
    return LLVMBuildTrunc(unit->builder, wide, type, "");
}

static void define_call(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef callee)
{
    for (size_t i = 0; i < RH_COUNT(partial); i++)
        if (rh_name_starts(callee, partial[i]))
            LLVMSetOperand(call, 1, LLVMConstNull(LLVMInt1TypeInContext(unit->context)));
    for (size_t i = 0; i < RH_COUNT(roundings); i++)
        if (rh_name_starts(callee, roundings[i].prefix)) {
            LLVMValueRef real = LLVMGetOperand(call, 0);
            real = rh_build_intrinsic(unit->builder, roundings[i].rounding, RH_TYPES(LLVMTypeOf(real)), &real, 1);
            rh_replace(call, convert(unit, real, LLVMTypeOf(call), true));
        }
}

static void define(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef callee = rh_callee(instruction);
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
        define_shift(unit->builder, instruction);
    else if (rh_is_division(opcode))
        rh_guard_division(unit->builder, instruction);
    else if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        rh_replace(instruction,
                   convert(unit, LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction), opcode == LLVMFPToSI));
    else if (callee && LLVMGetIntrinsicID(callee))
        define_call(unit, instruction, callee);
}

void rh_define_arithmetic(struct rh_unit *unit)
{
    rh_lower_each(unit, define);
}
