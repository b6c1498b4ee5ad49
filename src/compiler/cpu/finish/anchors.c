/* LLVM's code generator moves a value down to the block that uses it, on the view that one register is then free for
 * longer. But its operands are held instead: a sum of many loads, each behind a test, is all done after the last, and
 * every load spills. A use that makes no code keeps a value where it is. */
#include "compiler/cfg/cfg.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

static bool is_wide(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMGetElementType(type) != LLVMInt1TypeInContext(LLVMGetTypeContext(type));
}

static bool may_sink(LLVMValueRef instruction)
{
    bool works = LLVMIsABinaryOperator(instruction) || LLVMIsASelectInst(instruction) || LLVMIsALoadInst(instruction) ||
                 LLVMIsACallInst(instruction);
    if (!works || !is_wide(instruction))
        return false;
    bool used = false;
    RH_EACH_USE (use, instruction) {
        if (LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(instruction))
            return false;
        used |= !LLVMIsAPHINode(LLVMGetUser(use));
    }
    return used;
}

void rh_anchor_vectors(struct rh_unit *unit)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, true);
    LLVMValueRef use = LLVMAddFunction(unit->module, "llvm.fake.use", type);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (may_sink(instruction)) {
                    rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(block));
                    LLVMBuildCall2(unit->builder, type, use, &instruction, 1, "");
                }
    if (!LLVMGetFirstUse(use))
        LLVMDeleteFunction(use);
}
