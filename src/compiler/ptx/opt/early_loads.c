/* An exact division or square root, and a sine, branch to a slow path, and the assembler moves no load above a branch.
 * So the loads that follow one in its block move above it here, where they wait together. */
#include "compiler/analysis/effects.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ptx/opt/opt.h"

enum { MOST_BYTES = 64 }; /* held in registers across one such operation */

struct stretch {
    LLVMValueRef start; /* the operation; NULL if there has been none that a load could move above */
    struct rh_map late;
    uint64_t bytes;
    bool has_writes;
};

static bool branches(LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    if (!callee)
        return LLVMGetInstructionOpcode(instruction) == LLVMFDiv;
    return rh_name_starts(callee, "llvm.sqrt.") || rh_name_starts(callee, "llvm.nvvm.sqrt.rn") ||
           (!LLVMIsDeclaration(callee) && rh_is_pure(callee));
}

static bool is_never_written(const struct rh_unit *unit, LLVMValueRef pointer)
{
    LLVMValueRef root = rh_root_of(pointer);
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        if (LLVMGetParam(unit->kernel, i) == root)
            return rh_attribute(unit->kernel, i + 1, "noalias") && rh_attribute(unit->kernel, i + 1, "readonly");
    return false;
}

static bool move_up(struct rh_unit *unit, struct stretch *stretch, LLVMValueRef load)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != RH_SPACE_GLOBAL ||
        (stretch->has_writes && !is_never_written(unit, pointer)) || !rh_can_hoist(&stretch->late, pointer))
        return false;
    stretch->bytes += RH_MAX(LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), LLVMTypeOf(load)), 4);
    if (stretch->bytes > MOST_BYTES) {
        stretch->start = NULL;
        return false;
    }
    rh_position_before(unit->builder, stretch->start);
    rh_hoist(unit->builder, &stretch->late, pointer);
    rh_move_to_builder(unit->builder, load);
    return true;
}

static void visit(struct rh_unit *unit, struct stretch *stretch, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    bool accesses = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    if (rh_interactions(instruction) || (accesses && (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction))) ||
        (LLVMIsACallInst(instruction) && !(callee && rh_is_pure(callee))))
        stretch->start = NULL;
    else if (!stretch->start && branches(instruction))
        *stretch = (struct stretch){.start = instruction, .late = {.arena = &unit->arena}};
    if (!stretch->start || (LLVMIsALoadInst(instruction) && move_up(unit, stretch, instruction)))
        return;
    stretch->has_writes |= rh_accessed_pointer(instruction) && !LLVMIsALoadInst(instruction);
    rh_map_at(&stretch->late, instruction)->number = branches(instruction) ? RH_MUST_STAY : RH_LATE;
}

void rh_ptx_load_early(struct rh_unit *unit)
{
    RH_EACH_BLOCK (block, unit->kernel) {
        struct stretch stretch = {0};
        RH_EACH_INSTRUCTION (instruction, block)
            visit(unit, &stretch, instruction);
    }
}
