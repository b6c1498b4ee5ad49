/* HIP promises that a warp runs in lockstep. NVIDIA's hardware lets lanes drift apart, and its `activemask` tells
 * only which happen to be together. So the lanes that would be together are computed: all of them at the entry, a
 * vote's outcome after a branch that may divide them, and the earlier mask again where they all meet. Shuffles and
 * votes then wait for that mask, and so do the places that waits.c has chosen.
 *
 * That covers any block of structured code. A function that needs a mask elsewhere, as under `a || b`, is first
 * restructured, as it would be for AMD's own chips.
 *
 * A warp of 64 lanes has two kinds of mask, which are found in the same way: its own, and those of its halves. */
#include "compiler/analysis/uniformity.h"
#include "compiler/ir/ops.h"
#include "compiler/ptx/warps/warps.h"

/* Where a block's mask comes from. */
enum source { UNNEEDED, ENTRY, HEADER, ANCHOR, VOTE, HARDWARE };

struct kind {
    unsigned lanes;
    enum rh_op mask, ballot;
};

static const struct kind of_warp = {RH_PTX_LANES, RH_OP_ACTIVE_MASK, RH_OP_BALLOT},
                         of_pair = {2 * RH_PTX_LANES, RH_OP_PAIR_MASK, RH_OP_PAIR_BALLOT};

struct lockstep {
    struct rh_unit *unit;
    const struct kind *kind;
    struct rh_uniformity uniformity;
    enum source *sources; /* by block */
    LLVMValueRef *masks;
    struct rh_basic_block **sought; /* by block: the goal of the last search that came to it */
    bool complete;                  /* no block has to ask the hardware */
    bool exits; /* lanes may end where the control flow does not show it, so that a mask still names them */
};

static bool asks_for_mask(const struct kind *kind, LLVMBasicBlockRef block)
{
    RH_EACH_INSTRUCTION (instruction, block)
        if (rh_op_of_call(instruction) == kind->mask)
            return true;
    return false;
}

static struct rh_basic_block *anchor_of(const struct lockstep *lockstep, const struct rh_basic_block *block)
{
    return lockstep->uniformity.nodes[block->index].anchor;
}

/* Whether every lane that runs the block's anchor goes on to run the block, unless it ends the launch. */
static bool all_arrive(struct lockstep *lockstep, struct rh_basic_block *block)
{
    struct rh_basic_block *anchor = anchor_of(lockstep, block);
    struct rh_basic_blocks work = {0};
    lockstep->sought[block->index] = block;
    for (rh_basic_blocks_add(&lockstep->unit->arena, &work, anchor); work.count;) {
        struct rh_basic_block *from = work.items[--work.count];
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(from->ref)))
            return false;
        RH_EACH_OF (next, from->successors) {
            if (next->index <= anchor->index) /* the next trip round a loop */
                return false;
            if (lockstep->sought[next->index] != block)
                rh_basic_blocks_add(&lockstep->unit->arena, &work, next);
            lockstep->sought[next->index] = block;
        }
    }
    return true;
}

static enum source find_source(struct lockstep *lockstep, struct rh_basic_block *block)
{
    if (!block->dominator)
        return ENTRY;
    if (rh_is_header(block))
        return HEADER;
    if (!lockstep->uniformity.nodes[block->index].narrows || all_arrive(lockstep, block))
        return ANCHOR;
    return block->predecessors.count == 1 && block->dominator == anchor_of(lockstep, block) ? VOTE : HARDWARE;
}

/* Finds the source of each mask that is asked for, and of those that they are computed from. */
static void plan(struct lockstep *lockstep, LLVMValueRef function)
{
    struct rh_arena *arena = &lockstep->unit->arena;
    rh_pass_require(lockstep->unit, function, RH_FORM_CLOSED);
    rh_uniformity_init(&lockstep->uniformity, lockstep->unit, function, lockstep->kind->lanes);
    struct rh_basic_blocks blocks = lockstep->uniformity.cfg.blocks, needed = {0};
    lockstep->sources = RH_NEW(arena, enum source, blocks.count);
    lockstep->masks = RH_NEW(arena, LLVMValueRef, blocks.count);
    lockstep->sought = RH_NEW(arena, struct rh_basic_block *, blocks.count);
    lockstep->complete = true;
    RH_EACH_OF (block, blocks)
        if (asks_for_mask(lockstep->kind, block->ref))
            rh_basic_blocks_add(arena, &needed, block);
    for (unsigned i = 0; i < needed.count; i++) {
        struct rh_basic_block *block = needed.items[i];
        if (lockstep->sources[block->index])
            continue;
        enum source source = lockstep->sources[block->index] = find_source(lockstep, block);
        lockstep->complete &= source != HARDWARE;
        if (source == ANCHOR || source == VOTE)
            rh_basic_blocks_add(arena, &needed, anchor_of(lockstep, block));
        if (source == HEADER)
            RH_EACH_OF (from, block->predecessors)
                rh_basic_blocks_add(arena, &needed, from);
    }
}

static LLVMValueRef mask_of_edge(struct lockstep *lockstep, struct rh_basic_block *from, struct rh_basic_block *to)
{
    struct rh_unit *unit = lockstep->unit;
    LLVMValueRef mask = lockstep->masks[from->index], branch = LLVMGetBasicBlockTerminator(from->ref);
    if (!rh_may_part(&lockstep->uniformity, from))
        return mask;
    rh_position_before(unit->builder, branch);
    LLVMValueRef taken = LLVMGetCondition(branch);
    if (LLVMGetSuccessor(branch, 0) != to->ref)
        taken = LLVMBuildNot(unit->builder, taken, "");
    return rh_build_lanes_op(unit->builder, lockstep->kind->ballot, LLVMTypeOf(mask), RH_VALUES(mask, taken));
}

static LLVMValueRef first_of_pair(struct rh_unit *unit, LLVMValueRef function)
{
    if (function != unit->kernel)
        return LLVMGetLastParam(function);
    return rh_has_whole_warps(unit, of_pair.lanes) ? LLVMConstAllOnes(LLVMInt64TypeInContext(unit->context))
                                                   : rh_ptx_build_whole_pair(unit);
}

static LLVMValueRef build_mask(struct lockstep *lockstep, struct rh_basic_block *block)
{
    struct rh_unit *unit = lockstep->unit;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef first = LLVMGetFirstInstruction(block->ref), all = LLVMConstInt(i64, UINT32_MAX, false);
    enum source source = lockstep->sources[block->index];
    if (source == ANCHOR)
        return lockstep->masks[anchor_of(lockstep, block)->index];
    if (source == VOTE)
        return mask_of_edge(lockstep, block->dominator, block);
    while (source != HEADER && LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    rh_position_before(unit->builder, first);
    if (source == HEADER)
        return LLVMBuildPhi(unit->builder, i64, "");
    if (lockstep->kind == &of_pair)
        return first_of_pair(unit, lockstep->uniformity.cfg.function);
    if (source == HARDWARE || lockstep->uniformity.cfg.function != unit->kernel)
        return LLVMBuildZExt(unit->builder, rh_build_intrinsic(unit->builder, "llvm.nvvm.activemask", NULL, 0, NULL, 0),
                             i64, "");

    /* Lanes past the end of the block count as having returned, so a vote leaves them out. */
    LLVMValueRef yes = LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context));
    return rh_has_whole_warps(unit, RH_PTX_LANES)
               ? all
               : rh_build_lanes_op(unit->builder, RH_OP_BALLOT, i64, RH_VALUES(all, yes));
}

static LLVMValueRef living_lanes(const struct lockstep *lockstep, LLVMValueRef mask, LLVMValueRef before)
{
    struct rh_unit *unit = lockstep->unit;
    if (!lockstep->exits)
        return mask;
    rh_position_before(unit->builder, before);
    LLVMValueRef yes = LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context));
    return rh_build_lanes_op(unit->builder, lockstep->kind->ballot, LLVMTypeOf(mask), RH_VALUES(mask, yes));
}

static void build_masks(struct lockstep *lockstep)
{
    struct rh_basic_blocks blocks = lockstep->uniformity.cfg.blocks;
    RH_EACH_OF (block, blocks)
        if (lockstep->sources[block->index])
            lockstep->masks[block->index] = build_mask(lockstep, block);
    RH_EACH_OF (block, blocks)
        if (lockstep->sources[block->index] == HEADER)
            RH_EACH_OF (from, block->predecessors) {
                LLVMValueRef mask = mask_of_edge(lockstep, from, block);
                LLVMAddIncoming(lockstep->masks[block->index], &mask, &from->ref, 1);
            }
    RH_EACH_OF (block, blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_op_of_call(instruction) == lockstep->kind->mask)
                rh_replace(instruction, living_lanes(lockstep, lockstep->masks[block->index], instruction));
}

/* Gives a loop that never ends, or only by the hardware's exit, a way out that no lane takes. */
static void open_loop(struct rh_unit *unit, LLVMValueRef function, const struct rh_loop *loop)
{
    LLVMBasicBlockRef rest = loop->header->ref, out = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMBasicBlockRef front = rh_split_before(unit->builder, LLVMGetBasicBlockTerminator(rest));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(front));
    LLVMPositionBuilderAtEnd(unit->builder, front);
    LLVMBuildCondBr(unit->builder, LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context)), rest, out);
    LLVMPositionBuilderAtEnd(unit->builder, out);
    LLVMBuildUnreachable(unit->builder);
}

/* The restructuring pass needs one exit. A trap still ends the launch before the return that takes its place. */
static void restructure(struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, function);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        if (!cfg.loops[i]->exits.count)
            open_loop(unit, function, cfg.loops[i]);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    RH_EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAUnreachableInst(last))
            continue;
        rh_position_before(unit->builder, last);
        LLVMBuildRet(unit->builder, LLVMGetTypeKind(type) == LLVMVoidTypeKind ? NULL : LLVMGetPoison(type));
        LLVMInstructionEraseFromParent(last);
    }
    rh_pass_tidy(unit);
}

static bool has_asker(const struct kind *kind, LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        if (asks_for_mask(kind, block))
            return true;
    return false;
}

static void lower_function(struct rh_unit *unit, LLVMValueRef function)
{
    static const struct kind *const kinds[] = {&of_pair, &of_warp};
    struct lockstep plans[RH_COUNT(kinds)];
    size_t count = 0;
    bool complete = true, exits = false;
    for (size_t i = 0; i < RH_COUNT(kinds); i++)
        if (has_asker(kinds[i], function)) {
            plans[count] = (struct lockstep){.unit = unit, .kind = kinds[i]};
            plan(&plans[count], function);
            complete &= plans[count++].complete;
        }
    if (!complete) {
        if (function == unit->kernel)
            RH_RUN_ON(unit, function, EXIT_EARLY, exits = rh_ptx_exit_early(unit, &plans->uniformity));
        RH_RUN_ON(unit, function, RESTRUCTURE, restructure(unit, function));
    }
    for (size_t i = 0; i < count; i++) {
        plans[i].exits = exits;
        if (!complete)
            plan(&plans[i], function);
        if (plans[i].kind == &of_pair && !plans[i].complete)
            rh_ptx_refuse_pairs(unit, "a warp function in control flow that cannot be nested");
        build_masks(&plans[i]);
    }
}

void rh_ptx_keep_lockstep(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        lower_function(unit, function);
    /* Lanes that have left keep their places in masks, and only the votes keep two sets from using one place at once.
     */
    rh_ptx_describe_pair_calls(unit, !rh_first_call(unit->module, RH_OP_PAIR_LEAVE));
}
