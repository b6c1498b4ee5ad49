/* Lanes meet where paths join, at the end of each trip round a loop, and after the loop. If a condition is known on the
 * way into such a block and tested again in it, LLVM copies the block into each path, and the lanes stay apart. It
 * never copies a convergent call, so one in the block keeps the meeting.
 *
 * A mark also keeps LLVM from tidying, so a meeting has none if all its lanes come to another before anything could
 * show that they had not met. */
#include "compiler/analysis/effects.h"
#include "compiler/cfg/hub.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/pass/pass.h"

struct survey {
    struct rh_unit *unit;
    struct rh_map interactions;
    const struct rh_exchanges *exchanges; /* NULL while any access may be part of one */
    struct rh_cfg cfg;
    bool *observes, *meets, *loop_observes;
    const struct rh_basic_block **wanted_by; /* by block: the last meeting whose lanes were found to reach it */
    unsigned ahead;                          /* how many such blocks are still to be looked at */
};

/* A barrier does not: it is not copied either, so lanes meet there. */
static bool observes_lanes(const struct survey *survey, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    LLVMValueRef callee = rh_callee(instruction);
    if (rh_all_interactions(&survey->interactions, instruction))
        return op != RH_OP_BARRIER && op != RH_OP_BARRIER_COUNT;
    if (survey->exchanges)
        return rh_map_get(&survey->exchanges->roles, instruction).number;
    return (callee && !LLVMIsDeclaration(callee)) || rh_touches_common_memory(survey->unit, instruction);
}

static void survey_function(struct survey *survey, LLVMValueRef function)
{
    struct rh_arena *arena = &survey->unit->arena;
    rh_cfg_init(&survey->cfg, arena, function);
    survey->observes = RH_NEW(arena, bool, survey->cfg.blocks.count);
    survey->meets = RH_NEW(arena, bool, survey->cfg.blocks.count);
    survey->loop_observes = RH_NEW(arena, bool, survey->cfg.loop_count);
    survey->wanted_by = RH_NEW(arena, const struct rh_basic_block *, survey->cfg.blocks.count);
    RH_EACH_OF (block, survey->cfg.blocks) {
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            survey->observes[block->index] = survey->observes[block->index] || observes_lanes(survey, instruction);
            survey->meets[block->index] |= rh_is_meeting_mark(instruction);
        }
        for (const struct rh_loop *loop = block->loop; loop; loop = loop->parent)
            survey->loop_observes[loop->index] |= survey->observes[block->index];
    }
}

/* Notes that a meeting's lanes go on to a block. Returns true if that takes them round a loop that observes them. */
static bool goes_round(struct survey *survey, const struct rh_basic_block *meeting, const struct rh_basic_block *next)
{
    if (survey->wanted_by[next->index] == meeting)
        return false;
    survey->wanted_by[next->index] = meeting;
    survey->ahead += next->index > meeting->index;
    if (next->index > meeting->index)
        return false;
    bool observes = survey->loop_observes[next->loop->index];
    RH_EACH_OF (exit, next->loop->exits)
        observes = observes || goes_round(survey, meeting, exit);
    return observes;
}

static bool matters(struct survey *survey, const struct rh_basic_block *meeting)
{
    survey->ahead = 1;
    for (unsigned i = meeting->index; survey->ahead; i++) {
        const struct rh_basic_block *block = survey->cfg.blocks.items[i];
        if (block != meeting && survey->wanted_by[i] != meeting)
            continue;
        if (!--survey->ahead && block != meeting && survey->meets[i] &&
            (!block->loop || rh_loop_has(block->loop, meeting)))
            return false;
        if (survey->observes[i])
            return true;
        RH_EACH_OF (next, block->successors)
            if (goes_round(survey, meeting, next))
                return true;
    }
    return false;
}

/* A mark in a header would keep its loop from being rotated. So the ways in, and the ways round, join before it. */
static void join_ways_to_headers(struct survey *survey, LLVMValueRef function)
{
    struct rh_arena *arena = &survey->unit->arena;
    bool changed = false;
    for (unsigned i = 0; i < survey->cfg.loop_count; i++) {
        const struct rh_loop *loop = survey->cfg.loops[i];
        struct rh_edges ways[2] = {0};
        RH_EACH_OF (from, loop->header->predecessors)
            rh_edges_add(arena, &ways[rh_loop_has(loop, from)], from, loop->header);
        for (size_t side = 0; side < RH_COUNT(ways) && survey->loop_observes[loop->index]; side++)
            changed |= ways[side].count > 1 && rh_route_through_hub(survey->unit, &ways[side]);
    }
    if (changed)
        survey_function(survey, function);
}

static void mark(struct rh_unit *unit, LLVMBasicBlockRef block)
{
    rh_position_before(unit->builder, rh_first_after_phis(block));
    LLVMValueRef function =
        rh_callee(rh_build_call(unit->builder, RH_MEETING_MARK, LLVMVoidTypeInContext(unit->context), NULL, 0));
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "memory", RH_MEMORY_INACCESSIBLE);
}

void rh_mark_meetings(struct rh_unit *unit)
{
    struct survey survey = {.unit = unit, .interactions = rh_find_interactions(unit)};
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        survey_function(&survey, function);
        join_ways_to_headers(&survey, function);
        RH_EACH_OF (block, survey.cfg.blocks)
            survey.meets[block->index] =
                !rh_is_header(block) &&
                (block->predecessors.count > 1 || (block->dominator && block->dominator->loop != block->loop));
        RH_EACH_OF (block, survey.cfg.blocks)
            if (survey.meets[block->index] && matters(&survey, block))
                mark(unit, block->ref);
    }
}

/* Keeps one mark if `is_kept`. Returns whether any went. */
static bool erase_marks(LLVMBasicBlockRef block, bool is_kept)
{
    unsigned count = 0;
    RH_EACH_INSTRUCTION (instruction, block)
        if (rh_is_meeting_mark(instruction) && count++ >= is_kept)
            LLVMInstructionEraseFromParent(instruction);
    return count > is_kept;
}

void rh_trim_meetings(struct rh_unit *unit, const struct rh_exchanges *exchanges)
{
    struct survey survey = {.unit = unit, .interactions = rh_find_interactions(unit), .exchanges = exchanges};
    bool changed = false;
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        survey_function(&survey, function);
        RH_EACH_OF (block, survey.cfg.blocks)
            if (survey.meets[block->index])
                changed |= erase_marks(block->ref, matters(&survey, block));
    }
    if (changed)
        rh_pass_tidy(unit);
}

void rh_unmark_meetings(struct rh_unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, RH_MEETING_MARK);
    if (!function)
        return;
    RH_EACH_USE (use, function)
        LLVMInstructionEraseFromParent(LLVMGetUser(use));
    LLVMDeleteFunction(function);
}
