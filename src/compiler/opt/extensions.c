/* LLVM goes on to move sums, and the size of an element, between the shifts: `p[(int)x - 1]` is left with
 * `((x << 32) - (1 << 32)) >> 30`. */
#include "compiler/opt/extensions.h"

#include "compiler/ir/ir.h"
#include "compiler/pass/pass.h"

enum { HALF = 32, MAX_DEPTH = 4 };

static bool lies_in_upper_half(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAConstantInt(value))
        return !(uint32_t)LLVMConstIntGetZExtValue(value);
    if (!depth || !LLVMIsAInstruction(value) || !rh_is_linear(value))
        return false;
    LLVMValueRef first = LLVMGetOperand(value, 0), second = LLVMGetOperand(value, 1);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMShl:
        return rh_small_constant(second) >= HALF && rh_small_constant(second) < 2 * HALF;
    case LLVMMul:
        return LLVMIsAConstantInt(second) && lies_in_upper_half(second, 0);
    default:
        return lies_in_upper_half(first, depth - 1) && lies_in_upper_half(second, depth - 1);
    }
}

static LLVMValueRef upper_half(struct rh_unit *unit, LLVMValueRef value)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef half = LLVMIntTypeInContext(unit->context, HALF);
    if (LLVMIsAConstantInt(value))
        return rh_integer(half, LLVMConstIntGetSExtValue(value) >> HALF);
    LLVMValueRef first = LLVMGetOperand(value, 0), second = LLVMGetOperand(value, 1);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode != LLVMShl && opcode != LLVMMul) {
        first = upper_half(unit, first);
        return LLVMBuildBinOp(b, opcode == LLVMSub ? LLVMSub : LLVMAdd, first, upper_half(unit, second), "");
    }
    first = LLVMBuildTrunc(b, first, half, "");
    second = opcode == LLVMMul ? upper_half(unit, second)
                               : rh_integer(half, INT64_C(1) << (rh_small_constant(second) - HALF));
    return rh_small_constant(second) == 1 ? first : LLVMBuildMul(b, first, second, "");
}

static bool restore(struct rh_unit *unit, LLVMValueRef shift)
{
    if (LLVMGetInstructionOpcode(shift) != LLVMAShr || rh_integer_bits(shift) != 2 * HALF)
        return false;
    int64_t distance = rh_small_constant(LLVMGetOperand(shift, 1));
    if (distance <= 0 || distance > HALF || !lies_in_upper_half(LLVMGetOperand(shift, 0), MAX_DEPTH))
        return false;
    rh_position_before(unit->builder, shift);
    LLVMValueRef wide = LLVMBuildSExt(unit->builder, upper_half(unit, LLVMGetOperand(shift, 0)), LLVMTypeOf(shift), "");
    if (distance < HALF)
        wide = LLVMBuildNSWMul(unit->builder, wide, rh_integer(LLVMTypeOf(shift), INT64_C(1) << (HALF - distance)), "");
    rh_replace(shift, wide);
    return true;
}

void rh_restore_extensions(struct rh_unit *unit)
{
    bool restored = false;
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                restored |= restore(unit, instruction);
    if (restored)
        rh_pass_tidy(unit);
}
