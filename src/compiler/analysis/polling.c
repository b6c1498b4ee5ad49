/* A loop may be waiting if it has a way to see another thread's writes, and something that it reads steers one of its
 * branches. Recursion can wait as a loop can. */
#include "compiler/analysis/polling.h"

#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/retries.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

struct search {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    const struct rh_map *interactions;
};

static bool looks_outside(const struct search *search, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    return rh_all_interactions(search->interactions, instruction) & RH_POLLS || op == RH_OP_CLOCK ||
           op == RH_OP_WALL_CLOCK;
}

/* After these a plain load reads memory anew. */
static bool refreshes(const struct search *search, LLVMValueRef instruction)
{
    return rh_all_interactions(search->interactions, instruction) & RH_FENCES ||
           rh_op_of_call(instruction) == RH_OP_WARP_SYNC;
}

static bool reads(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return !rh_metadata(instruction, "invariant.load");
    if (!LLVMIsACallInst(instruction))
        return rh_accessed_pointer(instruction);
    enum rh_op op = rh_op_of_call(instruction);
    if (op)
        return rh_op_effect(op) == RH_EFFECT_OTHER;
    return !rh_callee(instruction) || !LLVMIsDeclaration(rh_callee(instruction)) ||
           rh_interactions(instruction) & RH_POLLS;
}

/* Whether a block is in a loop that is sure to end, and that leaves no sign of how it did. */
static bool only_retries(const struct search *search, const struct rh_basic_block *block)
{
    const struct rh_basic_blocks *exits = &block->loop->exits;
    if (exits->count != 1 || !rh_is_retry_loop(&search->cfg, block->loop))
        return false;
    return exits->items[0]->predecessors.count == 1 || !LLVMIsAPHINode(LLVMGetFirstInstruction(exits->items[0]->ref));
}

/* Follows the operands of `work` within a loop. With `counts_choices`, a value that a branch chose may be a read's. */
static bool comes_from_a_read(const struct search *search, const struct rh_loop *loop, LLVMValueRef *work, size_t count,
                              bool counts_choices)
{
    struct rh_arena *arena = &search->unit->arena;
    struct rh_map seen = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        if (reads(work[i]) ||
            (counts_choices && LLVMIsAPHINode(work[i]) && LLVMGetInstructionParent(work[i]) != loop->header->ref))
            return true;
        for (int j = 0; j < LLVMGetNumOperands(work[i]); j++) {
            LLVMValueRef operand = LLVMIsAInstruction(LLVMGetOperand(work[i], j));
            if (operand && rh_loop_has(loop, rh_cfg_block_of(&search->cfg, operand)) &&
                !rh_map_at(&seen, operand)->number++)
                RH_PUSH(arena, work, count, operand);
        }
    }
    return false;
}

static bool steered_by_a_read(const struct search *search, const struct rh_loop *loop)
{
    LLVMValueRef *branches = NULL;
    size_t count = 0;
    RH_EACH_OF (block, rh_loop_blocks(&search->cfg, loop))
        if (!only_retries(search, block))
            RH_PUSH(&search->unit->arena, branches, count, LLVMGetBasicBlockTerminator(block->ref));
    return comes_from_a_read(search, loop, branches, count, false);
}

/* Whether each trip passes each way out, and nothing that the loop reads decides there. */
static bool ends_by_itself(const struct search *search, const struct rh_loop *loop)
{
    const struct rh_basic_block *latch = rh_cfg_block_of(&search->cfg, rh_latch_branch(&search->cfg, loop));
    LLVMValueRef *branches = NULL;
    size_t count = 0;
    RH_EACH_OF (block, rh_loop_blocks(&search->cfg, loop))
        RH_EACH_OF (next, block->successors) {
            if (rh_loop_has(loop, next) || LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(next->ref)))
                continue;
            if (block->loop != loop || !rh_dominates(block, latch))
                return false;
            RH_PUSH(&search->unit->arena, branches, count, LLVMGetBasicBlockTerminator(block->ref));
        }
    return count && !comes_from_a_read(search, loop, branches, count, true);
}

static bool is_called_to_poll(const struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function)
{
    return function != unit->kernel && rh_map_get(interactions, function).number & (RH_POLLS | RH_FENCES);
}

static bool polls(const struct search *search, const struct rh_loop *loop)
{
    bool is_counted = rh_find_trips(&search->cfg, loop, &(struct rh_counter){0}, &(struct rh_trips){0});
    for (unsigned i = loop->header->index; i < loop->end; i++)
        RH_EACH_INSTRUCTION (instruction, search->cfg.blocks.items[i]->ref)
            if (looks_outside(search, instruction) || (!is_counted && refreshes(search, instruction)))
                return !rh_is_retry_loop(&search->cfg, loop) && steered_by_a_read(search, loop);
    return false;
}

bool rh_find_polls(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function,
                   void (*visit)(struct rh_unit *unit, LLVMValueRef place))
{
    struct search search = {.unit = unit, .interactions = interactions};
    bool found = is_called_to_poll(unit, interactions, function);
    if (found && visit)
        visit(unit, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
    rh_cfg_init(&search.cfg, &unit->arena, function);
    for (unsigned i = 0; i < search.cfg.loop_count; i++) {
        if (!polls(&search, search.cfg.loops[i]))
            continue;
        found = true;
        if (visit)
            visit(unit, rh_latch_branch(&search.cfg, search.cfg.loops[i]));
    }
    return found;
}

bool rh_may_poll_for_ever(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function)
{
    struct search search = {.unit = unit, .interactions = interactions};
    bool found = is_called_to_poll(unit, interactions, function);
    rh_cfg_init(&search.cfg, &unit->arena, function);
    for (unsigned i = 0; i < search.cfg.loop_count && !found; i++)
        found = polls(&search, search.cfg.loops[i]) && !ends_by_itself(&search, search.cfg.loops[i]);
    return found;
}
