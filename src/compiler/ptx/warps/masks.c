/* HIP promises that a warp runs in lockstep. NVIDIA's hardware lets lanes drift apart, and its `activemask` tells
 * only which happen to be together. So the lanes that would be together are computed (lockstep/together.h). Shuffles
 * and votes then wait for that mask, and so do the places that waits.c has chosen. A function whose control flow does
 * not allow that is first restructured, as it would be for AMD's own chips.
 *
 * A warp of 64 lanes has two kinds of mask, which are found in the same way: its own, and those of its halves. */
#include "compiler/lockstep/together.h"
#include "compiler/ptx/warps/warps.h"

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
    struct rh_together together;
    bool exits; /* lanes may end where the control flow does not show it, so that a mask still names them */
};

static bool asks_for_mask(const struct kind *kind, LLVMBasicBlockRef block)
{
    RH_EACH_INSTRUCTION (instruction, block)
        if (rh_op_of_call(instruction) == kind->mask)
            return true;
    return false;
}

static void plan(struct lockstep *lockstep, LLVMValueRef function)
{
    rh_pass_require(lockstep->unit, function, RH_FORM_CLOSED);
    rh_uniformity_init(&lockstep->uniformity, lockstep->unit, function, lockstep->kind->lanes);
    struct rh_basic_blocks blocks = lockstep->uniformity.cfg.blocks, needed = {0};
    RH_EACH_OF (block, blocks)
        if (asks_for_mask(lockstep->kind, block->ref))
            rh_basic_blocks_add(&lockstep->unit->arena, &needed, block);
    rh_together_plan(&lockstep->together, &lockstep->uniformity, blocks.items[0], needed);
}

static LLVMValueRef first_of_pair(struct rh_unit *unit, LLVMValueRef function)
{
    if (function != unit->kernel)
        return LLVMGetLastParam(function);
    return rh_has_whole_warps(unit, of_pair.lanes) ? LLVMConstAllOnes(LLVMInt64TypeInContext(unit->context))
                                                   : rh_ptx_build_whole_pair(unit);
}

/* Of a block whose mask comes from no other's. */
static LLVMValueRef first_mask(const struct lockstep *lockstep, const struct rh_basic_block *block)
{
    struct rh_unit *unit = lockstep->unit;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef all = LLVMConstInt(i64, UINT32_MAX, false);
    rh_position_before(unit->builder, rh_first_after_phis(block->ref));
    if (lockstep->kind == &of_pair)
        return first_of_pair(unit, lockstep->uniformity.cfg.function);
    if (block->dominator || lockstep->uniformity.cfg.function != unit->kernel)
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
    struct rh_together *together = &lockstep->together;
    struct rh_basic_blocks blocks = lockstep->uniformity.cfg.blocks;
    RH_EACH_OF (block, blocks)
        if (together->sources[block->index] >= RH_MASK_START)
            together->masks[block->index] = first_mask(lockstep, block);
    rh_together_build(together, lockstep->kind->ballot);
    RH_EACH_OF (block, blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_op_of_call(instruction) == lockstep->kind->mask)
                rh_replace(instruction, living_lanes(lockstep, together->masks[block->index], instruction));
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
            complete &= plans[count++].together.is_complete;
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
        if (plans[i].kind == &of_pair && !plans[i].together.is_complete)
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
