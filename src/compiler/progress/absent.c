/* Follows the lanes that are absent from a block. They took another way at a branch on the way to it, or have left a
 * loop that it is in. Those of the first kind join the others if they come to a dominator of the block on the same
 * trip. */
#include "compiler/analysis/effects.h"
#include "compiler/progress/survey.h"

enum trip { UNSEEN, SAME_TRIP, ANY_TRIP };

struct walk {
    struct rh_survey *survey;
    const struct rh_basic_block *subject;
    enum trip *seen; /* by block */
    struct rh_basic_blocks work;
    struct rh_prospects prospects;
};

/* Where lanes go that enter a loop, if its header does nothing but a test that the first trip is sure to pass. */
static struct rh_basic_block *first_step(const struct rh_survey *survey, const struct rh_basic_block *from,
                                         struct rh_basic_block *header)
{
    LLVMValueRef test = rh_first_after_phis(header->ref), branch = LLVMGetNextInstruction(test);
    if (!LLVMIsAICmpInst(test) || !LLVMIsABranchInst(branch) || LLVMGetOperand(branch, 0) != test)
        return header;
    LLVMValueRef counter = LLVMGetOperand(test, 0), limit = LLVMGetOperand(test, 1);
    if (!LLVMIsAPHINode(counter) || LLVMGetInstructionParent(counter) != header->ref ||
        !LLVMIsAConstantInt(rh_incoming(counter, from->ref)) || !LLVMIsAConstantInt(limit))
        return header;
    LLVMValueRef outcome =
        LLVMBuildICmp(survey->unit->builder, LLVMGetICmpPredicate(test), rh_incoming(counter, from->ref), limit, "");
    struct rh_basic_block *next = rh_cfg_block(&survey->lanes.cfg, LLVMGetSuccessor(branch, LLVMIsNull(outcome)));
    return rh_loop_has(header->loop, next) ? next : header;
}

static void go(struct walk *walk, const struct rh_basic_block *from, struct rh_basic_block *to, enum trip trip)
{
    if (rh_is_header(to) && to->dominator == from && !rh_dominates(to, walk->subject))
        to = first_step(walk->survey, from, to);
    if (to->index <= from->index && rh_loop_has(to->loop, walk->subject))
        trip = ANY_TRIP;
    if (walk->seen[to->index] >= trip || (trip == SAME_TRIP && rh_dominates(to, walk->subject)))
        return;
    walk->seen[to->index] = trip;
    walk->prospects.are_absent = true;
    rh_basic_blocks_add(&walk->survey->unit->arena, &walk->work, to);
}

/* The blocks from which lanes can come to the subject without going round a loop that it is in. */
static bool *find_approaches(const struct walk *walk)
{
    const struct rh_uniformity *lanes = &walk->survey->lanes;
    bool *leads = RH_NEW(&walk->survey->unit->arena, bool, lanes->cfg.blocks.count);
    leads[walk->subject->index] = true;
    for (unsigned i = walk->subject->index; i--;) {
        const struct rh_loop *entered = lanes->nodes[i].enters;
        RH_EACH_OF (next, lanes->cfg.blocks.items[i]->successors)
            leads[i] |= leads[next->index];
        if (entered)
            RH_EACH_OF (exit, entered->exits)
                leads[i] |= leads[exit->index];
    }
    return leads;
}

static void start_at_branches(struct walk *walk, LLVMValueRef mask)
{
    const struct rh_uniformity *lanes = &walk->survey->lanes;
    const bool *leads = find_approaches(walk);
    for (unsigned i = 0; i < walk->subject->index; i++) {
        const struct rh_basic_block *split = lanes->cfg.blocks.items[i];
        const struct rh_node *node = &lanes->nodes[i];
        if (!leads[i] || !node->splits || (node->meeting && leads[node->meeting->index]) ||
            (split->loop && !rh_loop_has(split->loop, walk->subject)) ||
            (node->enters && rh_loop_has(node->enters, walk->subject)) ||
            !rh_parts_named_lanes(walk->survey, mask, split))
            continue;
        struct rh_basic_blocks ways = node->enters ? node->enters->exits : split->successors;
        unsigned leading = 0;
        RH_EACH_OF (way, ways)
            leading += way->index > i && leads[way->index];
        RH_EACH_OF (way, ways)
            if (leading > (way->index > i && leads[way->index]))
                go(walk, split, way, SAME_TRIP);
    }
}

struct rh_prospects rh_prospects_of_absent(struct rh_survey *survey, const struct rh_basic_block *block,
                                           LLVMValueRef mask)
{
    struct rh_arena *arena = &survey->unit->arena;
    if (!survey->lanes.nodes[block->index].masked)
        return (struct rh_prospects){0};
    struct walk walk = {survey, block, .seen = RH_NEW(arena, enum trip, survey->lanes.cfg.blocks.count)};
    start_at_branches(&walk, mask);
    for (const struct rh_loop *loop = block->loop; loop; loop = loop->parent)
        if (rh_loses_named_lanes(survey, mask, loop))
            RH_EACH_OF (exit, loop->exits)
                go(&walk, loop->header, exit, ANY_TRIP);
    while (walk.work.count) {
        const struct rh_basic_block *at = walk.work.items[--walk.work.count];
        bool is_held = false;
        for (LLVMValueRef next = LLVMGetFirstInstruction(at->ref); next && !is_held;
             next = LLVMGetNextInstruction(next)) {
            if (LLVMIsACallInst(next) || (rh_accessed_pointer(next) && !LLVMIsALoadInst(next)))
                RH_PUSH(arena, walk.prospects.instructions, walk.prospects.count, next);
            is_held = rh_gathers_warp(next);
        }
        RH_EACH_OF (next, at->successors)
            if (!is_held)
                go(&walk, at, next, walk.seen[at->index]);
    }
    return walk.prospects;
}
