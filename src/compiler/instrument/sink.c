/* Libraries have every thread read a shared variable that only some go on to use, and let those overwrite it. The
 * others' reads cannot matter, so such a load moves into the branch that uses it. */
#include <llvm-c/DebugInfo.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/instrument/steps.h"

static bool is_plain_shared_load(struct rh_arena *arena, LLVMValueRef load)
{
    if (!LLVMIsALoadInst(load) || LLVMGetVolatile(load) || LLVMIsAtomic(load))
        return false;
    LLVMValueRef base = rh_base_of(arena, LLVMGetOperand(load, 0));
    return LLVMIsAGlobalVariable(base) && LLVMGetPointerAddressSpace(LLVMTypeOf(base)) == RH_SPACE_SHARED;
}

static bool may_pass(struct rh_arena *arena, LLVMValueRef instruction)
{
    LLVMValueRef pointer = rh_accessed_pointer(instruction), callee = rh_callee(instruction);
    if (!callee)
        return !rh_interactions(instruction) &&
               (!pointer || LLVMIsALoadInst(instruction) || LLVMIsAAllocaInst(rh_base_of(arena, pointer)));
    LLVMAttributeRef memory = rh_attribute(callee, LLVMAttributeFunctionIndex, "memory");
    return rh_name_starts(callee, "llvm.lifetime.") || (memory && LLVMGetEnumAttributeValue(memory) == RH_MEMORY_NONE);
}

/* Whether the load's uses can be reached only through `next`, which only its own block leads to. */
static bool leads_to_all_uses(struct rh_arena *arena, LLVMValueRef load, LLVMBasicBlockRef next)
{
    LLVMBasicBlockRef home = LLVMGetInstructionParent(load), *reached = NULL;
    struct rh_map seen = {.arena = arena};
    size_t count = 0;
    if (next == home || LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))) ||
        LLVMIsAPHINode(LLVMGetFirstInstruction(next)))
        return false;
    rh_map_at(&seen, home)->number = 1;
    RH_PUSH(arena, reached, count, home);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(reached[i]);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(jump); j++)
            if (LLVMGetSuccessor(jump, j) != next && !rh_map_at(&seen, LLVMGetSuccessor(jump, j))->number++)
                RH_PUSH(arena, reached, count, LLVMGetSuccessor(jump, j));
    }
    RH_EACH_USE (use, load)
        if (rh_map_get(&seen, LLVMGetInstructionParent(LLVMGetUser(use))).number)
            return false;
    return true;
}

static bool sink(struct rh_unit *unit, LLVMValueRef load)
{
    RH_EACH_USE (use, load)
        if (LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(load))
            return false;
    LLVMValueRef jump = LLVMGetNextInstruction(load);
    for (; !LLVMIsATerminatorInst(jump); jump = LLVMGetNextInstruction(jump))
        if (!may_pass(&unit->arena, jump))
            return false;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
        if (leads_to_all_uses(&unit->arena, load, LLVMGetSuccessor(jump, i))) {
            LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(LLVMGetSuccessor(jump, i)));
            LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(load));
            LLVMInstructionRemoveFromParent(load);
            LLVMInsertIntoBuilder(unit->builder, load);
            return true;
        }
    return false;
}

void rh_sink_shared_loads(struct rh_unit *unit, LLVMValueRef function)
{
    LLVMValueRef *loads = NULL;
    size_t count = 0;
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (LLVMGetFirstUse(instruction) && is_plain_shared_load(&unit->arena, instruction))
                RH_PUSH(&unit->arena, loads, count, instruction);
    for (size_t i = 0; i < count; i++)
        while (sink(unit, loads[i]))
            continue;
}
