#include "compiler/ptx/opt/interior.h"

#include "compiler/analysis/effects.h"
#include "compiler/cfg/clone.h"
#include "compiler/cfg/hoist.h"

enum { MAX_DEPTH = 8 };

bool rh_interior_allows(LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    return !rh_interactions(instruction) && !LLVMIsAAllocaInst(instruction) &&
           (!LLVMIsACallInst(instruction) || (callee && (LLVMGetIntrinsicID(callee) || rh_is_pure(callee))));
}

/* Whether a condition with that outcome is `a && b`, or `!a && !b`. If so, it gives the two parts. Of a phi it gives
 * only the second, since the first is an earlier branch. */
static bool has_parts(const struct rh_interior *interior, LLVMValueRef condition, bool outcome,
                      LLVMValueRef parts[static 2])
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    LLVMValueRef failure = rh_integer(LLVMTypeOf(condition), !outcome);
    if (opcode == LLVMPHI && rh_map_get(&interior->late, condition).number && LLVMCountIncoming(condition) == 2) {
        bool second = LLVMGetOperand(condition, 0) == failure;
        parts[0] = parts[1] = LLVMGetOperand(condition, second);
        return LLVMGetOperand(condition, !second) == failure;
    }
    if (opcode == LLVMSelect ? LLVMGetOperand(condition, 1 + outcome) != failure
                             : opcode != (outcome ? LLVMAnd : LLVMOr))
        return false;
    parts[0] = LLVMGetOperand(condition, 0);
    parts[1] = LLVMGetOperand(condition, opcode == LLVMSelect && !outcome ? 2 : 1);
    return true;
}

/* An equality is more likely to pick out an edge than to exclude it. */
static bool tests_bounds(const struct rh_interior *interior, LLVMValueRef condition, bool outcome, int depth)
{
    LLVMValueRef parts[2];
    if (depth < MAX_DEPTH && has_parts(interior, condition, outcome, parts))
        return tests_bounds(interior, parts[0], outcome, depth + 1) &&
               tests_bounds(interior, parts[1], outcome, depth + 1);
    return LLVMIsAICmpInst(condition) && LLVMGetICmpPredicate(condition) != (outcome ? LLVMIntEQ : LLVMIntNE) &&
           LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(condition, 0))) == LLVMIntegerTypeKind &&
           rh_can_hoist(&interior->late, condition);
}

/* A guard leads either into code of its own, which loads, or past it. */
static bool is_guard(const struct rh_interior *interior, const struct rh_basic_block *block, bool *outcome)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
    if (!LLVMIsABranchInst(branch) || block->successors.count != 2)
        return false;
    bool second = block->successors.items[1]->index < block->successors.items[0]->index;
    const struct rh_basic_block *inside = block->successors.items[second], *past = block->successors.items[!second];
    if (inside->predecessors.count != 1 || past->predecessors.count == 1 || inside->loop != block->loop ||
        past->loop != block->loop)
        return false;
    bool loads = false;
    RH_EACH_OF (other, interior->between)
        if (other->index >= inside->index && other->index < past->index)
            RH_EACH_INSTRUCTION (instruction, other->ref)
                loads |= LLVMIsALoadInst(instruction) != NULL;
    *outcome = LLVMGetSuccessor(branch, 0) == inside->ref;
    return loads && tests_bounds(interior, LLVMGetCondition(branch), *outcome, 0);
}

static void note_guard(struct rh_interior *interior, const struct rh_basic_block *block)
{
    bool outcome;
    if (is_guard(interior, block, &outcome))
        RH_PUSH(&interior->unit->arena, interior->guards, interior->guard_count,
                (struct rh_guard){LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)), outcome});
}

void rh_interior_init(struct rh_interior *interior, struct rh_unit *unit, struct rh_basic_block *first,
                      struct rh_basic_blocks between, struct rh_basic_block *last)
{
    *interior =
        (struct rh_interior){unit, first, last, between, {.arena = &unit->arena}, {.arena = &unit->arena}, NULL, 0};
    RH_EACH_OF (block, between)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            rh_map_at(&interior->late, instruction)->number = RH_LATE;
    note_guard(interior, first);
    RH_EACH_OF (block, between)
        note_guard(interior, block);
}

/* Adds the parts of a guard to `all`, each once, and makes them constants in the copy. One that the program would not
 * reach may be poison. */
static LLVMValueRef require(struct rh_interior *interior, LLVMValueRef all, LLVMValueRef condition, bool outcome,
                            int depth)
{
    LLVMBuilderRef builder = interior->unit->builder;
    LLVMValueRef parts[2];
    if (depth < MAX_DEPTH && has_parts(interior, condition, outcome, parts))
        return require(interior, require(interior, all, parts[0], outcome, depth + 1), parts[1], outcome, depth + 1);
    LLVMValueRef known = rh_integer(LLVMTypeOf(condition), outcome);
    if (rh_clone_of(&interior->clones, condition) == known)
        return all;
    rh_map_at(&interior->clones, condition)->pointer = known;
    rh_hoist(builder, &interior->late, condition);
    condition = LLVMBuildFreeze(builder, condition, "");
    return LLVMBuildAnd(builder, all, outcome ? condition : LLVMBuildNot(builder, condition, ""), "");
}

/* What follows the region takes each of its values from whichever path was run. */
static void merge_values(struct rh_interior *interior, LLVMBasicBlockRef block, LLVMBasicBlockRef end)
{
    LLVMBuilderRef builder = interior->unit->builder;
    RH_EACH_INSTRUCTION (value, block) {
        LLVMValueRef *users = NULL;
        size_t count = 0;
        RH_EACH_USE (use, value)
            if (!rh_map_get(&interior->clones, LLVMGetUser(use)).pointer)
                RH_PUSH(&interior->unit->arena, users, count, LLVMGetUser(use));
        if (!count)
            continue;
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(interior->last->ref));
        LLVMValueRef either = LLVMBuildPhi(builder, LLVMTypeOf(value), "");
        while (count--)
            rh_replace_operand(users[count], value, either);
        LLVMAddIncoming(either, (LLVMValueRef[]){value, rh_clone_of(&interior->clones, value)},
                        (LLVMBasicBlockRef[]){end, rh_clone_of(&interior->clones, end)}, 2);
    }
}

void rh_interior_split(struct rh_interior *interior)
{
    struct rh_unit *unit = interior->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef first = interior->first->ref;
    LLVMValueRef condition = LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context));
    rh_position_before(builder, LLVMGetBasicBlockTerminator(first));
    for (size_t i = 0; i < interior->guard_count; i++)
        condition = require(interior, condition, interior->guards[i].condition, interior->guards[i].outcome, 0);
    /* A warp that parted would run both paths. Whichever lanes happen to be together will do for the vote. */
    LLVMValueRef lanes = rh_build_intrinsic(builder, "llvm.nvvm.activemask", NULL, 0, NULL, 0);
    condition = rh_build_intrinsic(builder, "llvm.nvvm.vote.all.sync", NULL, 0, RH_VALUES(lanes, condition));

    LLVMValueRef after = LLVMGetFirstInstruction(interior->last->ref);
    while (LLVMIsAPHINode(after))
        after = LLVMGetNextInstruction(after);
    LLVMBasicBlockRef front = rh_split_before(builder, LLVMGetBasicBlockTerminator(first));
    LLVMBasicBlockRef end = rh_split_before(builder, after), *blocks = NULL;
    size_t count = 0;
    RH_PUSH(&unit->arena, blocks, count, first);
    RH_EACH_OF (block, interior->between)
        RH_PUSH(&unit->arena, blocks, count, block->ref);
    RH_PUSH(&unit->arena, blocks, count, end);
    rh_clone_blocks(builder, &interior->clones, blocks, count, first);
    for (size_t i = 0; i < count; i++)
        merge_values(interior, blocks[i], end);

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(front));
    LLVMPositionBuilderAtEnd(builder, front);
    LLVMBuildCondBr(builder, condition, rh_clone_of(&interior->clones, first), first);
}
