/* Fuses a * b + c wherever the source allows it, as a GPU compiler does: even if the product has other uses, and,
 * of two products, the one with fewer. Left to a back end, the choice would depend on what became constant. */
#include "compiler/ir/flush.h"
#include "compiler/prepare/passes.h"

struct product {
    LLVMValueRef multiply; /* NULL if the operand is no product */
    bool negated;
    unsigned uses;
};

static bool may_contract(LLVMValueRef value, LLVMOpcode opcode)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode &&
           LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

static struct product product_in(LLVMValueRef sum, unsigned operand)
{
    struct product product = {.negated = operand == 1 && LLVMGetInstructionOpcode(sum) == LLVMFSub};
    LLVMValueRef value = rh_unflushed(LLVMGetOperand(sum, operand));
    for (; LLVMGetInstructionOpcode(value) == LLVMFNeg; value = rh_unflushed(LLVMGetOperand(value, 0)))
        product.negated = !product.negated;
    if (!may_contract(value, LLVMFMul))
        return product;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && product.uses < 8; use = LLVMGetNextUse(use))
        product.uses++;
    /* A shared product from elsewhere is computed anyway, and fusing it would keep both its factors alive. */
    if (product.uses == 1 || LLVMGetInstructionParent(value) == LLVMGetInstructionParent(sum))
        product.multiply = value;
    return product;
}

static void replace_with_fma(struct rh_unit *unit, LLVMValueRef instruction, LLVMValueRef a, LLVMValueRef b,
                             LLVMValueRef c)
{
    LLVMValueRef fma = rh_build_intrinsic(unit->builder, "llvm.fma", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, b, c));
    LLVMSetFastMathFlags(fma, LLVMGetFastMathFlags(instruction) & ~LLVMFastMathAllowContract);
    rh_replace(instruction, fma);
}

static void fuse(struct rh_unit *unit, LLVMValueRef sum)
{
    struct product left = product_in(sum, 0), right = product_in(sum, 1);
    /* With one product on both sides, fusing would turn an exact zero into a rounding error. */
    if (left.multiply == right.multiply)
        return;
    bool use_left = left.multiply && (!right.multiply || left.uses <= right.uses);
    struct product product = use_left ? left : right;

    rh_position_before(unit->builder, sum);
    LLVMValueRef factor = LLVMGetOperand(product.multiply, 0), addend = LLVMGetOperand(sum, use_left ? 1 : 0);
    if (product.negated)
        factor = LLVMBuildFNeg(unit->builder, factor, "");
    if (use_left && LLVMGetInstructionOpcode(sum) == LLVMFSub)
        addend = LLVMBuildFNeg(unit->builder, addend, "");
    replace_with_fma(unit, sum, factor, LLVMGetOperand(product.multiply, 1), addend);
}

/* LLVM-C can add flags to an instruction and cannot clear them. */
static void forbid_fusing(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if ((opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul && opcode != LLVMFDiv) ||
        !may_contract(instruction, opcode))
        return;
    rh_position_before(unit->builder, instruction);
    LLVMValueRef copy =
        LLVMBuildBinOp(unit->builder, opcode, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1), "");
    if (LLVMIsAInstruction(copy))
        LLVMSetFastMathFlags(copy, LLVMGetFastMathFlags(instruction) & ~LLVMFastMathAllowContract);
    rh_replace(instruction, copy);
}

static void contract_function(struct rh_unit *unit, LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = rh_callee(instruction);
            if (may_contract(instruction, LLVMFAdd) || may_contract(instruction, LLVMFSub)) {
                fuse(unit, instruction);
            } else if (callee && rh_name_starts(callee, "llvm.fmuladd.")) {
                rh_position_before(unit->builder, instruction);
                replace_with_fma(unit, instruction, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                                 LLVMGetOperand(instruction, 2));
            }
        }
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            forbid_fusing(unit, instruction);
}

void rh_contract(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        contract_function(unit, function);
}
