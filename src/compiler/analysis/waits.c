/* A backward slice from the branches that decide whether a loop goes round. It follows operands, the branches that
 * choose a phi's value, and the loop's own stores to what it loads. polling.c asks less: whether a read steers any
 * branch at all. */
#include "compiler/analysis/waits.h"

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/retries.h"
#include "compiler/ir/ir.h"

struct slice {
    struct rh_unit *unit;
    const struct rh_map *interactions;
    const struct rh_cfg *cfg;
    const struct rh_node *nodes;
    const struct rh_loop *loop;
    struct rh_map seen;
    LLVMValueRef *items;
    size_t count;
};

static void add(struct slice *slice, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value) && rh_loop_has(slice->loop, rh_cfg_block_of(slice->cfg, value)) &&
        !rh_map_at(&slice->seen, value)->number++)
        RH_PUSH(&slice->unit->arena, slice->items, slice->count, value);
}

/* Adds the branches among a loop's blocks, from the index `first` on, whose ways have not met before the index `end`.
 * A loop within it counts as one branch, made of those that decide how it is left. */
static void add_branches(struct slice *slice, const struct rh_loop *loop, unsigned first, unsigned end)
{
    for (unsigned i = first; i < RH_MIN(end, loop->end); i++) {
        const struct rh_basic_block *block = slice->cfg->blocks.items[i];
        const struct rh_node *node = &slice->nodes[i];
        if (block->loop != loop || (node->meeting && node->meeting->index < end))
            continue;
        add(slice, LLVMGetBasicBlockTerminator(block->ref));
        if (node->enters)
            add_branches(slice, node->enters, node->enters->header->index, node->enters->end);
    }
}

static void add_ways_to(struct slice *slice, const struct rh_basic_block *block)
{
    for (const struct rh_loop *loop = block->loop; loop != slice->loop->parent; loop = loop->parent)
        add_branches(slice, loop, loop->header->index, block->index + 1);
}

static void add_writers(struct slice *slice, LLVMValueRef load)
{
    struct rh_arena *arena = &slice->unit->arena;
    LLVMValueRef base = rh_base_of(arena, rh_accessed_pointer(load));
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, slice->loop))
        RH_EACH_INSTRUCTION (writer, block->ref) {
            bool writes = false;
            if (LLVMIsAStoreInst(writer) || LLVMIsAMemIntrinsic(writer))
                writes = rh_base_of(arena, LLVMGetOperand(writer, LLVMIsAStoreInst(writer) != NULL)) == base;
            else if (rh_callee(writer) && !LLVMIsDeclaration(rh_callee(writer)))
                writes = rh_all_interactions(slice->interactions, writer) & RH_POLLS;
            if (writes) {
                add(slice, writer);
                add_ways_to(slice, block);
            }
        }
}

static unsigned interactions_of_loop(const struct slice *slice)
{
    unsigned all = 0;
    RH_EACH_OF (block, rh_loop_blocks(slice->cfg, slice->loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            all |= rh_all_interactions(slice->interactions, instruction);
            all |= rh_callee(instruction) && rh_interactions(instruction) & RH_POLLS ? RH_FENCES : 0; /* a sleep */
        }
    return all;
}

/* A plain load reads memory anew only in a loop that has a fence, a barrier or a sleep. */
static bool sees_others(const struct slice *slice, LLVMValueRef instruction, unsigned of_loop)
{
    if (rh_all_interactions(slice->interactions, instruction) & RH_POLLS)
        return true;
    if (!(of_loop & (RH_FENCES | RH_WAITS)))
        return false;
    if (rh_callee(instruction))
        return !LLVMIsDeclaration(rh_callee(instruction));
    return LLVMIsALoadInst(instruction) && rh_agreement_of(instruction) != RH_AGREE_ALWAYS &&
           !LLVMIsAAllocaInst(rh_root_of(rh_accessed_pointer(instruction)));
}

struct rh_awaited rh_find_awaited(struct rh_unit *unit, const struct rh_map *interactions, const struct rh_cfg *cfg,
                                  const struct rh_node *nodes, const struct rh_loop *loop)
{
    struct slice slice = {unit, interactions, cfg, nodes, loop, .seen = {.arena = &unit->arena}};
    struct rh_awaited awaited = {0};
    unsigned of_loop = interactions_of_loop(&slice);
    if (!(of_loop & RH_ORDERS) || rh_is_retry_loop(cfg, loop))
        return awaited;
    add_branches(&slice, loop, loop->header->index, loop->end);
    for (size_t i = 0; i < slice.count; i++) {
        LLVMValueRef instruction = slice.items[i];
        const struct rh_basic_block *block = rh_cfg_block_of(cfg, instruction);
        if (sees_others(&slice, instruction, of_loop))
            RH_PUSH(&unit->arena, awaited.reads, awaited.count, instruction);
        for (int j = 0; j < LLVMGetNumOperands(instruction); j++)
            add(&slice, LLVMGetOperand(instruction, j));
        if (LLVMIsAPHINode(instruction) && !rh_is_header(block))
            add_branches(&slice, block->loop, nodes[block->index].anchor->index, block->index);
        else if (LLVMIsALoadInst(instruction) && rh_is_plain_access(instruction))
            add_writers(&slice, instruction);
    }
    return awaited;
}

static bool is_called_from(struct rh_map *seen, LLVMValueRef function, LLVMValueRef caller)
{
    RH_EACH_USE (use, function) {
        LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use)) ? rh_function_of(LLVMGetUser(use)) : NULL;
        if (user && (user == caller || (!rh_map_at(seen, user)->number++ && is_called_from(seen, user, caller))))
            return true;
    }
    return false;
}

bool rh_may_wait_by_recursion(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function)
{
    return rh_map_get(interactions, function).number & (RH_POLLS | RH_FENCES) &&
           is_called_from(&(struct rh_map){.arena = &unit->arena}, function, function);
}

bool rh_may_wait_within(struct rh_unit *unit, const struct rh_map *interactions, LLVMValueRef function)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, function);
    const struct rh_node *nodes = rh_make_nodes(&unit->arena, &cfg);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        if (rh_find_awaited(unit, interactions, &cfg, nodes, cfg.loops[i]).count)
            return true;
    return rh_may_wait_by_recursion(unit, interactions, function);
}
