/* Clang allocates private variables in AMD's private address space. NVPTX takes every stack slot for a generic
 * pointer whatever its type says, so the slots become generic, and their old uses see a converted pointer. */
#include "compiler/ptx/lower/lower.h"

static void move_slot(struct rh_unit *unit, LLVMValueRef old)
{
    LLVMBuilderRef builder = unit->builder;
    rh_position_before(builder, old);
    LLVMValueRef slot = LLVMBuildArrayAlloca(builder, LLVMGetAllocatedType(old), LLVMGetOperand(old, 0), "");
    LLVMSetAlignment(slot, LLVMGetAlignment(old));
    LLVMValueRef converted = LLVMBuildAddrSpaceCast(builder, slot, LLVMTypeOf(old), "");
    RH_EACH_USE (use, old) {
        LLVMValueRef user = LLVMGetUser(use), callee = rh_callee(user);
        /* A lifetime marker must name the slot itself. */
        if (callee && rh_name_starts(callee, "llvm.lifetime.")) {
            const char *name =
                rh_name_starts(callee, "llvm.lifetime.start") ? "llvm.lifetime.start" : "llvm.lifetime.end";
            rh_position_before(builder, user);
            rh_replace(user, rh_build_intrinsic(builder, name, RH_TYPES(LLVMTypeOf(slot)), RH_VALUES(slot)));
        }
    }
    rh_replace(old, converted);
}

void rh_ptx_lower_private(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        LLVMValueRef *slots = NULL;
        size_t count = 0;
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAAllocaInst(instruction) && LLVMGetPointerAddressSpace(LLVMTypeOf(instruction)))
                    RH_PUSH(&unit->arena, slots, count, instruction);
        for (size_t i = 0; i < count; i++)
            move_slot(unit, slots[i]);
    }
}
