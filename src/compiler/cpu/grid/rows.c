/* Where a block's threads have nothing to do with one another, blocks are only a way of numbering them. Such a kernel
 * runs along whole rows of the grid instead: a vector then spans several narrow blocks, and memory is swept in the
 * order that it lies in. CPU_THREAD becomes the position along the row, and CPU_ROW the row within the block. */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/grid/grid.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/cpu/shape/analysis.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"
#include "compiler/pass/pass.h"

enum {
    WHOLE_VECTORS = 64, /* a block this wide fills every vector by itself */
    LEAST_GROUP = 8,    /* a narrower block's own coordinates would differ in too many places across a vector */
    MOST_TERMS = 6,
};

struct survey {
    struct rh_unit *unit;
    uint32_t block_width;
    LLVMValueRef *sums; /* each is blockIdx.x * blockDim.x + threadIdx.x */
    size_t sum_count;
    bool uses_block, uses_parts; /* uses blockIdx.x at all; and it or threadIdx.x outside such a sum */
};

static bool threads_are_independent(struct rh_unit *unit)
{
    if (unit->request->target.checks) /* the checker follows blocks and warps */
        return false;
    if (unit->info.uses_services) /* lines are printed in the order of the blocks */
        return false;
    if (rh_has_shared(unit))
        return false;
    struct rh_map interactions = rh_find_interactions(unit);
    return !rh_map_get(&interactions, unit->kernel).number && !rh_first_call(unit->module, RH_OP_LANE_ID) &&
           !rh_first_call(unit->module, RH_OP_CLOCK) && !rh_first_call(unit->module, RH_OP_WALL_CLOCK);
}

/* Lanes that could tell if they were not in step must share a vector, which is then no narrower than a warp. */
static bool warps_stay_whole(const struct rh_unit *unit)
{
    uint32_t width = unit->request->facts.block[0], warp = unit->request->target.warp_size;
    return !unit->lockstep.exchanges || width % warp == 0 || (rh_block_threads(unit) == width && warp % width == 0);
}

static LLVMValueRef narrow(LLVMValueRef value)
{
    return LLVMIsAZExtInst(value) ? LLVMGetOperand(value, 0) : value;
}

static bool is_block_start(const struct survey *survey, LLVMValueRef value)
{
    value = narrow(value);
    if (!LLVMIsABinaryOperator(value) || rh_op_of_call(narrow(LLVMGetOperand(value, 0))) != RH_OP_BLOCK_ID_X ||
        !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        return false;
    uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(value, 1));
    return LLVMGetInstructionOpcode(value) == LLVMShl
               ? constant < 32 && 1u << constant == survey->block_width
               : LLVMGetInstructionOpcode(value) == LLVMMul && constant == survey->block_width;
}

static bool is_thread(LLVMValueRef value)
{
    return rh_op_of_call(narrow(value)) == RH_OP_THREAD_ID_X;
}

static bool is_sum(const struct survey *survey, LLVMValueRef value)
{
    if (rh_shape_opcode(value) != LLVMAdd)
        return false;
    for (unsigned side = 0; side < 2; side++)
        if (is_block_start(survey, LLVMGetOperand(value, side)) && is_thread(LLVMGetOperand(value, !side)))
            return true;
    return false;
}

/* The terms of a sum, as far as they are not needed for anything else. */
struct terms {
    LLVMValueRef all[MOST_TERMS], sums[MOST_TERMS];
    unsigned count, sum_count;
};

static void list_terms(struct terms *terms, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || rh_shape_opcode(value) != LLVMAdd || terms->sum_count + 1 == MOST_TERMS ||
        (terms->sum_count && LLVMGetNextUse(LLVMGetFirstUse(value)))) {
        terms->all[terms->count++] = value;
        return;
    }
    terms->sums[terms->sum_count++] = value;
    list_terms(terms, LLVMGetOperand(value, 0));
    list_terms(terms, LLVMGetOperand(value, 1));
}

/* In `base + blockIdx.x * blockDim.x + threadIdx.x`, adds the last two first. */
static void regroup(const struct survey *survey, LLVMValueRef sum)
{
    struct terms terms = {0};
    LLVMValueRef start = NULL, thread = NULL, rest = NULL;
    list_terms(&terms, sum);
    for (unsigned i = 0; i < terms.count; i++) {
        LLVMValueRef *part = is_block_start(survey, terms.all[i]) ? &start : is_thread(terms.all[i]) ? &thread : NULL;
        if (part && !*part) {
            *part = terms.all[i];
            terms.all[i] = NULL;
        }
    }
    bool is_exact = terms.count == 3; /* of more, two others might wrap */
    for (unsigned i = 0; i < terms.sum_count; i++) {
        is_exact &= rh_cannot_wrap(terms.sums[i], true);
        thread = is_sum(survey, terms.sums[i]) ? NULL : thread;
    }
    if (!start || !thread)
        return;
    LLVMBuilderRef builder = survey->unit->builder;
    rh_position_before(builder, sum);
    for (unsigned i = 0; i < terms.count; i++)
        if (terms.all[i])
            rest = rest ? LLVMBuildAdd(builder, rest, terms.all[i], "") : terms.all[i];
    LLVMValueRef position = LLVMBuildNSWAdd(builder, start, thread, "");
    rh_replace(sum, (is_exact ? LLVMBuildNSWAdd : LLVMBuildAdd)(builder, position, rest, ""));
    for (unsigned i = 1; i < terms.sum_count; i++)
        LLVMInstructionEraseFromParent(terms.sums[i]);
}

static void follow_uses(struct survey *survey, LLVMValueRef value, bool collects)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAZExtInst(user) || is_block_start(survey, user))
            follow_uses(survey, user, collects);
        else if (!is_sum(survey, user))
            survey->uses_parts = true;
        else if (collects)
            RH_PUSH(&survey->unit->arena, survey->sums, survey->sum_count, user);
    }
}

static bool rows_pay(const struct survey *survey)
{
    uint32_t width = survey->block_width;
    if (!survey->uses_block)
        return false;
    if (width == 1 || width % WHOLE_VECTORS == 0 || !survey->uses_parts)
        return true;
    return survey->sum_count && width >= LEAST_GROUP && !(width & (width - 1));
}

bool rh_run_in_rows(struct rh_unit *unit)
{
    const struct rh_facts *facts = &unit->request->facts;
    if (!facts->block[0] || !facts->small_grid || !facts->long_rows || !threads_are_independent(unit) ||
        !warps_stay_whole(unit) || !rh_pass_may_choose(unit, RH_PASS_ROWS))
        return false;
    struct survey survey = {.unit = unit, .block_width = facts->block[0]};
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (sum, block)
            regroup(&survey, sum);
    RH_EACH (LLVMUseRef, call, rh_first_call(unit->module, RH_OP_THREAD_ID_X), LLVMGetNextUse)
        follow_uses(&survey, LLVMGetUser(call), false);
    RH_EACH (LLVMUseRef, call, rh_first_call(unit->module, RH_OP_BLOCK_ID_X), LLVMGetNextUse) {
        survey.uses_block = true;
        follow_uses(&survey, LLVMGetUser(call), true);
    }
    /* A called function is told its threads' position, but not their row. */
    for (enum rh_op op = RH_OP_THREAD_ID_Y; op <= RH_OP_THREAD_ID_Z; op++)
        RH_EACH (LLVMUseRef, call, rh_first_call(unit->module, op), LLVMGetNextUse)
            if (rh_function_of(LLVMGetUser(call)) != unit->kernel)
                return false;
    if (!rows_pay(&survey) || !rh_pass_choose(unit, RH_PASS_ROWS))
        return false;

    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    for (size_t i = 0; i < survey.sum_count; i++) {
        rh_position_before(unit->builder, survey.sums[i]);
        LLVMValueRef position = rh_build_op(unit->builder, RH_OP_CPU_THREAD, i32);
        rh_set_range(position, 0, INT32_MAX);
        rh_replace(survey.sums[i], LLVMBuildZExt(unit->builder, position, LLVMTypeOf(survey.sums[i]), ""));
    }
    return true;
}
