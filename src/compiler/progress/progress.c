/* In lockstep, a barrier or a function with a mask goes ahead with the lanes that are at it. In a program that does not
 * hang, those that it should have waited for either end or come to a call that matches it. Only the second could show,
 * or a write that they make before they end. */
#include "compiler/progress/progress.h"

#include "compiler/analysis/effects.h"
#include "compiler/analysis/waits.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/pass/pass.h"
#include "compiler/progress/survey.h"

static const char waiting_loop[] = "a loop that may wait for another lane of its warp";

static bool may_match(LLVMValueRef a, LLVMValueRef b)
{
    if (rh_kind_of_gathering(a) != rh_kind_of_gathering(b))
        return false;
    LLVMValueRef first = rh_mask_of(a), second = rh_mask_of(b);
    if ((!first || LLVMIsAConstantInt(first)) && (!second || LLVMIsAConstantInt(second)))
        return (first ? (uint32_t)LLVMConstIntGetZExtValue(first) : UINT32_MAX) ==
               (second ? (uint32_t)LLVMConstIntGetZExtValue(second) : UINT32_MAX);
    /* That one names only lanes that are at it. */
    return rh_op_of_call(second) != RH_OP_ACTIVE_MASK ||
           LLVMGetInstructionParent(second) != LLVMGetInstructionParent(b);
}

/* Whether absent lanes write, in code of their own, what is read from a block on. */
static bool leave_writes(struct rh_survey *survey, struct rh_basic_block *block, const struct rh_prospects *prospects)
{
    struct rh_arena *arena = &survey->unit->arena;
    bool *follows = RH_NEW(arena, bool, survey->lanes.cfg.blocks.count);
    struct rh_basic_blocks later = {0};
    rh_basic_blocks_add(arena, &later, block);
    for (unsigned i = 0; i < later.count; i++)
        RH_EACH_OF (next, later.items[i]->successors)
            if (!follows[next->index]) {
                follows[next->index] = true;
                rh_basic_blocks_add(arena, &later, next);
            }
    for (size_t i = 0; i < prospects->count; i++) {
        LLVMValueRef write = prospects->instructions[i];
        if (follows[rh_cfg_block_of(&survey->lanes.cfg, write)->index])
            continue;
        RH_EACH_OF (reader, later)
            RH_EACH_INSTRUCTION (read, reader->ref)
                if (LLVMIsALoadInst(read) && rh_writes_for(survey, write, read))
                    return true;
    }
    return false;
}

static bool misses_lanes(struct rh_survey *survey, struct rh_basic_block *block, LLVMValueRef gathering)
{
    struct rh_prospects prospects = rh_prospects_of_absent(survey, block, rh_best_mask_of(survey, gathering));
    survey->unit->progress.may_wait_apart |= prospects.are_absent && !rh_begins_collective(gathering);
    for (size_t i = 0; i < prospects.count; i++)
        if (may_match(gathering, prospects.instructions[i]))
            return true;
    return prospects.count && rh_interactions(gathering) & RH_WAITS && leave_writes(survey, block, &prospects);
}

/* Which lanes come into a function that stayed out of line is not known. It may wait by calling itself, too. */
static bool waits_out_of_line(const struct rh_survey *survey, LLVMValueRef function)
{
    if (function == survey->unit->kernel || rh_has_string_attribute(function, survey->trusted))
        return false;
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (rh_waits_for_lanes(instruction))
                return true;
    return rh_may_wait_within(survey->unit, &survey->interactions, function);
}

static bool any_misses_lanes(struct rh_survey *survey, bool of_barriers)
{
    RH_EACH_OF (block, survey->lanes.cfg.blocks) {
        LLVMValueRef last = NULL;
        RH_EACH_INSTRUCTION (call, block->ref) {
            enum rh_op kind = rh_kind_of_gathering(call);
            if (!kind || (kind == RH_OP_BARRIER) != of_barriers ||
                (last && kind == rh_kind_of_gathering(last) && rh_mask_of(call) == rh_mask_of(last)))
                continue;
            if (misses_lanes(survey, block, call))
                return true;
            last = call;
        }
    }
    return false;
}

static const char *find_hazard(struct rh_survey *survey)
{
    struct rh_unit *unit = survey->unit;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function) && waits_out_of_line(survey, function))
            return "a function that is not inlined, and in which lanes may wait for one another";
    rh_uniformity_init_in_step(&survey->lanes, unit, unit->kernel, unit->request->target.warp_size, NULL);
    if (any_misses_lanes(survey, true))
        return "a barrier that the lanes of a warp may come to apart";
    if (any_misses_lanes(survey, false))
        return "a warp function whose mask may name lanes that are elsewhere";
    return rh_awaits_absent_lanes(survey) ? waiting_loop : NULL;
}

/* The analyses need a form of the control flow that the kernel would not otherwise have yet. They get a copy, so that a
 * kernel that stays in lockstep has the very code that it would have in HIP. */
static void survey_copy(struct rh_unit *unit, const char *trusted, bool suspends)
{
    LLVMModuleRef module = unit->module;
    LLVMValueRef kernel = unit->kernel;
    unit->module = LLVMCloneModule(module);
    unit->kernel = LLVMGetNamedFunction(unit->module, rh_name(kernel));
    if (!suspends || rh_suspend_waits(unit, trusted)) {
        rh_pass_require(unit, NULL, RH_FORM_CLOSED);
        rh_unmark_meetings(unit);
        struct rh_survey survey = {unit, trusted, rh_find_interactions_without(unit, trusted),
                                   .by_mask = {.arena = &unit->arena}};
        unit->progress.hazard = unit->failed ? NULL : find_hazard(&survey);
        unit->progress.may_wait_apart |= unit->progress.hazard != NULL;
        /* The checker looks for a hang in blocks that seem to wait for others. */
        if (!suspends && survey.lanes.nodes && !unit->request->target.checks)
            unit->progress.waits_within_block = rh_waits_within_block(&survey);
    }
    LLVMDisposeModule(unit->module);
    unit->module = module;
    unit->kernel = kernel;
}

void rh_survey_progress(struct rh_unit *unit, const char *trusted)
{
    struct rh_map interactions = rh_find_interactions_without(unit, trusted);
    unit->progress = (struct rh_progress){0};
    if (rh_map_get(&interactions, unit->kernel).number)
        survey_copy(unit, trusted, false);
}

bool rh_may_wait_in_step(const struct rh_unit *unit)
{
    return unit->progress.hazard == waiting_loop && unit->target->shares_threads && !unit->checks &&
           !unit->request->target.lane_mode;
}

void rh_wait_in_step(struct rh_unit *unit, const char *trusted)
{
    struct rh_progress before = unit->progress;
    survey_copy(unit, trusted, true);
    if (unit->progress.hazard || !rh_suspend_waits(unit, trusted)) {
        unit->progress = before;
        rh_pass_idle(unit);
        return;
    }
    rh_mark_meetings(unit);
    struct rh_exchanges exchanges = rh_note_exchanges(unit);
    RH_RUN(unit, TRIM_MEETINGS, rh_trim_meetings(unit, &exchanges));
}
