/* Tells the branches that only choose between values from those that decide what a kernel does. Code that has not been
 * optimised branches for `max(a, b)`, and libraries apply that to unwritten values whose results they then drop. */
#include "compiler/analysis/effects.h"
#include "compiler/instrument/locals.h"
#include "compiler/ir/ops.h"

enum { MOST_BLOCKS = 256 }; /* between a choice and its join */
enum { MOST_HOISTED = 12 }; /* instructions of a second condition */
enum { HARMLESS = 1, HARMFUL };

LLVMValueRef rh_condition_of(LLVMValueRef instruction)
{
    if (LLVMIsASwitchInst(instruction))
        return LLVMGetOperand(instruction, 0);
    return LLVMIsATerminatorInst(instruction) && LLVMGetNumSuccessors(instruction) == 2 ? LLVMGetCondition(instruction)
                                                                                        : NULL;
}

static bool block_has_effects(struct rh_locals *locals, LLVMBasicBlockRef block);

static bool function_has_effects(struct rh_locals *locals, LLVMValueRef function)
{
    if (!rh_map_get(&locals->effects, function).number) {
        bool has = false;
        rh_map_at(&locals->effects, function)->number = HARMFUL; /* if it recurs, it may not end */
        RH_EACH_BLOCK (block, function)
            has = has || block_has_effects(locals, block);
        rh_map_at(&locals->effects, function)->number = has ? HARMFUL : HARMLESS;
    }
    return rh_map_get(&locals->effects, function).number == HARMFUL;
}

static bool has_effect(struct rh_locals *locals, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    if (LLVMIsAStoreInst(instruction) || LLVMIsAMemIntrinsic(instruction))
        return !rh_local_at(locals, LLVMGetOperand(instruction, !callee));
    if (!callee)
        return !LLVMIsALoadInst(instruction) && LLVMIsAtomic(instruction);
    if (!LLVMIsDeclaration(callee))
        return !rh_is_pure(callee) && function_has_effects(locals, callee);
    return !LLVMGetIntrinsicID(callee) && !rh_is_computation(locals, instruction);
}

static bool block_has_effects(struct rh_locals *locals, LLVMBasicBlockRef block)
{
    if (!rh_map_get(&locals->effects, block).number) {
        bool has = false;
        RH_EACH_INSTRUCTION (instruction, block)
            has = has || has_effect(locals, instruction);
        rh_map_at(&locals->effects, block)->number = has ? HARMFUL : HARMLESS;
    }
    return rh_map_get(&locals->effects, block).number == HARMFUL;
}

struct walk {
    struct rh_arena *arena;
    const struct rh_basic_block *start;
    struct rh_basic_blocks ahead;
};

/* Fails if a way ends, or leaves or goes round a loop that holds the branch. */
static bool pass(struct walk *walk, struct rh_basic_block *block)
{
    RH_EACH_OF (next, block->successors) {
        bool is_known = next->index <= block->index;
        if (next->index <= walk->start->index || (walk->start->loop && !rh_loop_has(walk->start->loop, next)))
            return false;
        if (LLVMIsAUnreachableInst(LLVMGetFirstInstruction(next->ref)))
            continue;
        RH_EACH_OF (other, walk->ahead)
            is_known |= other == next;
        if (!is_known)
            rh_basic_blocks_add(walk->arena, &walk->ahead, next);
    }
    return block->successors.count;
}

static struct rh_basic_block *take_earliest(struct walk *walk)
{
    struct rh_basic_block **items = walk->ahead.items, **earliest = items;
    for (unsigned i = 1; i < walk->ahead.count; i++)
        earliest = items[i]->index < (*earliest)->index ? &items[i] : earliest;
    struct rh_basic_block *block = *earliest;
    *earliest = items[--walk->ahead.count];
    return block;
}

/* In topological order, the sides have joined once a single block lies ahead. */
static struct rh_basic_block *find_join(struct rh_locals *locals, struct rh_choice *choice)
{
    struct walk walk = {&locals->unit->arena, choice->start, {0}};
    if (!pass(&walk, choice->start))
        return NULL;
    while (walk.ahead.count) {
        struct rh_basic_block *block = take_earliest(&walk);
        if (!walk.ahead.count && block->loop == choice->start->loop)
            return block;
        if (choice->inside.count == MOST_BLOCKS || block_has_effects(locals, block->ref) || !pass(&walk, block))
            return NULL;
        rh_basic_blocks_add(walk.arena, &choice->inside, block);
    }
    return NULL;
}

struct rh_choice *rh_choice_at(struct rh_locals *locals, struct rh_routine_facts *routine, LLVMValueRef branch)
{
    struct rh_choice *choice = rh_map_get(&locals->choices, branch).pointer;
    if (!choice) {
        choice = rh_map_at(&locals->choices, branch)->pointer = RH_NEW(&locals->unit->arena, struct rh_choice, 1);
        choice->branch = branch;
        choice->start = rh_cfg_block_of(&routine->cfg, branch);
        choice->join = find_join(locals, choice);
    }
    return choice->join ? choice : NULL;
}

/* Every division has a result by now. */
static bool only_computes(LLVMBasicBlockRef block)
{
    unsigned count = 0;
    RH_EACH_INSTRUCTION (instruction, block) {
        enum rh_op op = rh_op_of_call(instruction);
        bool is_safe = LLVMIsACmpInst(instruction) || LLVMIsACastInst(instruction) || LLVMIsASelectInst(instruction) ||
                       LLVMIsABinaryOperator(instruction) || (op && rh_op_effect(op) == RH_EFFECT_NONE) ||
                       LLVMIsATerminatorInst(instruction);
        if (!is_safe || count++ == MOST_HOISTED)
            return false;
    }
    return true;
}

static bool is_two_way(LLVMValueRef branch)
{
    return rh_condition_of(branch) && !LLVMIsASwitchInst(branch) &&
           LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1);
}

int rh_second_test_of(LLVMValueRef branch)
{
    for (int side = 0; side < 2 && is_two_way(branch); side++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, side), other = LLVMGetSuccessor(branch, !side);
        LLVMValueRef second = LLVMGetBasicBlockTerminator(next);
        bool fits =
            second != branch && is_two_way(second) && !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next))) &&
            (LLVMGetSuccessor(second, 0) == other || LLVMGetSuccessor(second, 1) == other) && only_computes(next);
        RH_EACH_PHI (phi, other)
            fits = fits && rh_incoming(phi, next) == rh_incoming(phi, LLVMGetInstructionParent(branch));
        if (fits)
            return side;
    }
    return -1;
}

bool rh_join_tests(struct rh_locals *locals, LLVMValueRef branch)
{
    LLVMBuilderRef builder = locals->unit->builder;
    int side = rh_second_test_of(branch);
    if (side < 0 || rh_map_at(&locals->joined, branch)->number++)
        return false;
    LLVMBasicBlockRef next = LLVMGetSuccessor(branch, side);
    LLVMValueRef second = LLVMGetBasicBlockTerminator(next);
    rh_join_tests(locals, second);
    while (LLVMGetFirstInstruction(next) != second) {
        rh_position_before(builder, branch);
        rh_move_to_builder(builder, LLVMGetFirstInstruction(next));
    }
    rh_position_before(builder, branch);
    LLVMValueRef first = LLVMGetCondition(branch), then = LLVMGetCondition(second);
    if (LLVMGetSuccessor(second, !side) != LLVMGetSuccessor(branch, !side))
        then = LLVMBuildNot(builder, then, "");
    LLVMValueRef decided = rh_integer(LLVMTypeOf(first), side);
    LLVMSetCondition(branch, LLVMBuildSelect(builder, first, side ? decided : then, side ? then : decided, ""));
    return true;
}
