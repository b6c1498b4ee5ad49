/* A collective is a library's code between the marks of libraries.c. Where lanes are not kept in step, it begins with a
 * vote among its members, and each of its warp functions gets the mask of those that lockstep would have brought there.
 * Masks also match calls at different places, so the members may come from both sides of a branch. */
#include "compiler/analysis/effects.h"
#include "compiler/lockstep/together.h"
#include "compiler/pass/pass.h"
#include "compiler/progress/progress.h"
#include "compiler/progress/survey.h"

struct collective {
    LLVMValueRef begin;
    struct collective *outer;
    LLVMValueRef *askers; /* for the lanes that are together */
    size_t count;
    struct rh_together together;
};

struct search {
    struct rh_unit *unit;
    struct rh_map interactions;
    struct collective **all;
    size_t count;
    bool is_complete;
};

/* Returns the collective that the next instruction is in. */
static struct collective *step(struct search *search, struct collective *within, LLVMValueRef instruction)
{
    struct rh_arena *arena = &search->unit->arena;
    if (rh_begins_collective(instruction)) {
        struct collective *inner = RH_NEW(arena, struct collective, 1);
        *inner = (struct collective){.begin = instruction, .outer = within};
        RH_PUSH(arena, search->all, search->count, inner);
        return inner;
    }
    if (!within || rh_ends_collective(instruction))
        return within ? within->outer : NULL;
    if (rh_op_of_call(instruction) == RH_OP_ACTIVE_MASK)
        RH_PUSH(arena, within->askers, within->count, instruction);
    else if (rh_callee(instruction) &&
             rh_map_get(&search->interactions, rh_callee(instruction)).number & RH_READS_LANES)
        search->is_complete = false;
    return within;
}

static void plan_function(struct search *search, LLVMValueRef function)
{
    struct rh_arena *arena = &search->unit->arena;
    struct rh_uniformity *lanes = RH_NEW(arena, struct rh_uniformity, 1);
    rh_uniformity_init(lanes, search->unit, function, search->unit->request->target.warp_size);
    struct collective **at_start = RH_NEW(arena, struct collective *, lanes->cfg.blocks.count);
    size_t first = search->count;
    RH_EACH_OF (block, lanes->cfg.blocks) {
        struct collective *within = at_start[block->index];
        RH_EACH_INSTRUCTION (instruction, block->ref)
            within = step(search, within, instruction);
        RH_EACH_OF (next, block->successors)
            at_start[next->index] = at_start[next->index] ? at_start[next->index] : within;
    }
    for (size_t i = first; i < search->count; i++) {
        struct collective *collective = search->all[i];
        struct rh_basic_blocks needed = {0};
        for (size_t j = 0; j < collective->count; j++)
            rh_basic_blocks_add(arena, &needed, rh_cfg_block_of(&lanes->cfg, collective->askers[j]));
        rh_together_plan(&collective->together, lanes, rh_cfg_block_of(&lanes->cfg, collective->begin), needed);
        search->is_complete &= !collective->count ||
                               (collective->together.is_complete && !LLVMIsNull(LLVMGetOperand(collective->begin, 0)));
    }
}

/* Returns those that have not ended. */
static LLVMValueRef gather(struct rh_unit *unit, LLVMValueRef begin)
{
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    rh_position_before(unit->builder, begin);
    return rh_build_lanes_op(unit->builder, RH_OP_BALLOT, i64,
                             RH_VALUES(LLVMBuildZExt(unit->builder, LLVMGetOperand(begin, 0), i64, ""),
                                       LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context))));
}

static void give_masks(struct rh_unit *unit, struct collective *collective)
{
    struct rh_together *together = &collective->together;
    together->masks[together->start->index] = gather(unit, collective->begin);
    rh_together_build(together, RH_OP_BALLOT);
    for (size_t i = 0; i < collective->count; i++) {
        LLVMValueRef asker = collective->askers[i];
        rh_replace(asker, together->masks[rh_cfg_block_of(&together->uniformity->cfg, asker)->index]);
    }
}

/* Does so for all or for none. */
static bool give_all_masks(struct rh_unit *unit, const char *trusted)
{
    rh_pass_require(unit, NULL, RH_FORM_CLOSED);
    struct search search = {unit, rh_find_interactions_without(unit, trusted), .is_complete = true};
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            plan_function(&search, function);
    for (size_t i = 0; search.is_complete && i < search.count; i++)
        if (search.all[i]->count)
            give_masks(unit, search.all[i]);
    return search.is_complete;
}

/* Under a debugger nothing is inlined, but lanes that have been gathered at one call stay in step within it. */
static void remove_mark(struct rh_unit *unit, LLVMValueRef instruction)
{
    if (rh_begins_collective(instruction) && unit->debugging && !LLVMIsNull(LLVMGetOperand(instruction, 0)))
        gather(unit, instruction);
    if (rh_begins_collective(instruction) || rh_ends_collective(instruction))
        LLVMInstructionEraseFromParent(instruction);
}

void rh_settle_collectives(struct rh_unit *unit, const char *trusted)
{
    bool is_left_to_hardware =
        unit->progress.may_wait_apart && !unit->target->shares_threads && !unit->target->knows_lanes;
    bool has_masks = (unit->progress.hazard || is_left_to_hardware) && give_all_masks(unit, trusted);
    rh_lower_each(unit, remove_mark);
    if (has_masks || unit->debugging)
        return;
    if (unit->progress.hazard)
        rh_unit_fail(unit, "it has %s, and also calls a function of hipCUB or rocPRIM whose lanes are not known",
                     unit->progress.hazard);
    unit->progress = (struct rh_progress){0};
    unit->is_cuda = false;
}
