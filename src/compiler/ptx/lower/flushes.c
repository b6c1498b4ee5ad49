/* The GPU's additions and multiplications can flush their operands and their result at no cost. Any other flush is
 * such an addition of -0. */
#include "compiler/ir/compound.h"
#include "compiler/ir/flush.h"
#include "compiler/ptx/lower/lower.h"

enum { MAX_OPERANDS = 3 };

struct operation {
    const char *intrinsic;
    LLVMValueRef operands[MAX_OPERANDS];
    unsigned count;
};

/* The one that gives `value` flushed, or one of no operands. */
static struct operation flushing_form(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    struct operation operation = {0};
    if (opcode == LLVMFAdd || opcode == LLVMFSub)
        operation = (struct operation){"llvm.nvvm.add.rn.ftz.f", .count = 2};
    else if (opcode == LLVMFMul)
        operation = (struct operation){"llvm.nvvm.mul.rn.ftz.f", .count = 2};
    else if (rh_callee(value) && rh_name_starts(rh_callee(value), "llvm.fma."))
        operation = (struct operation){"llvm.nvvm.fma.rn.ftz.f", .count = 3};
    for (unsigned i = 0; i < operation.count; i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (!rh_is_flushed(operand))
            return (struct operation){0};
        /* The flush of a result is that operation's flushing form, and costs nothing. */
        operation.operands[i] = operand;
        if (rh_is_flush(operand) && !LLVMIsABinaryOperator(rh_unflushed(operand)) && !rh_callee(rh_unflushed(operand)))
            operation.operands[i] = rh_unflushed(operand);
    }
    if (opcode == LLVMFSub)
        operation.operands[1] = LLVMBuildFNeg(builder, operation.operands[1], "");
    return operation;
}

static LLVMValueRef spell(struct rh_unit *unit, LLVMValueRef flush)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(flush);
    struct operation operation = flushing_form(builder, LLVMGetOperand(flush, 0));
    if (!operation.count) {
        LLVMValueRef zero = LLVMBuildFNeg(builder, LLVMConstNull(type), "");
        operation = (struct operation){"llvm.nvvm.add.rn.ftz.f", {LLVMGetOperand(flush, 0), zero}, 2};
    }
    if (!rh_is_compound(type))
        return rh_build_intrinsic(builder, operation.intrinsic, NULL, 0, operation.operands, operation.count);
    LLVMValueRef result = LLVMGetPoison(type), elements[MAX_OPERANDS];
    for (unsigned at = 0; at < rh_member_count(type); at++) {
        for (unsigned i = 0; i < operation.count; i++)
            elements[i] = rh_build_member(builder, operation.operands[i], at);
        result = rh_build_with_member(
            builder, result, at, rh_build_intrinsic(builder, operation.intrinsic, NULL, 0, elements, operation.count));
    }
    return result;
}

void rh_ptx_spell_flushes(struct rh_unit *unit)
{
    rh_spell_flushes(unit, spell);
}
