/* Proves that the lanes which a mask names take a branch alike. They all pass the same mask, so it is uniform among
 * them, and so is more if they lie in one aligned run. A vote names only lanes that agree on its condition, and none
 * that had gone another way before it. */
#include <string.h>

#include "compiler/analysis/bits.h"
#include "compiler/analysis/counters.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/pins.h"
#include "compiler/analysis/ranges.h"
#include "compiler/progress/survey.h"

enum { LANES = 32, MAX_DEPTH = 10 };

static bool is_nvidias(LLVMValueRef call, const char *prefix)
{
    return rh_callee(call) && rh_name_starts(rh_callee(call), prefix) && strstr(rh_name(rh_callee(call)), ".sync");
}

enum rh_op rh_kind_of_gathering(LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op == RH_OP_BARRIER || op == RH_OP_BALLOT || op == RH_OP_SHUFFLE || op == RH_OP_WARP_SYNC)
        return op;
    if (rh_begins_collective(instruction))
        return LLVMIsNull(LLVMGetOperand(instruction, 0)) ? RH_OP_NONE : RH_OP_BALLOT;
    return op == RH_OP_BARRIER_COUNT ? RH_OP_BARRIER : is_nvidias(instruction, "llvm.nvvm.") ? RH_OP_SHUFFLE : 0;
}

static bool is_whole(LLVMValueRef mask)
{
    return LLVMIsAConstantInt(mask) && rh_integer_bits(mask) <= 64 &&
           (uint32_t)LLVMConstIntGetZExtValue(mask) == UINT32_MAX;
}

/* Without what leaves its low 32 bits alone. */
static LLVMValueRef bare(LLVMValueRef value)
{
    while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value) || LLVMIsAFreezeInst(value) ||
           (LLVMIsATruncInst(value) && rh_integer_bits(value) >= LANES) ||
           (rh_opcode_of(value) == LLVMAnd && is_whole(LLVMGetOperand(value, 1))) ||
           (LLVMIsAPHINode(value) && LLVMCountIncoming(value) == 1))
        value = LLVMGetOperand(value, 0);
    return value;
}

static LLVMValueRef mask_operand(LLVMValueRef call)
{
    enum rh_op op = rh_op_of_call(call);
    bool has_one = op == RH_OP_BALLOT || op == RH_OP_SHUFFLE || op == RH_OP_WARP_SYNC || rh_begins_collective(call) ||
                   is_nvidias(call, "llvm.nvvm.shfl.") || is_nvidias(call, "llvm.nvvm.match.");
    return has_one ? bare(LLVMGetOperand(call, 0)) : NULL;
}

LLVMValueRef rh_mask_of(LLVMValueRef gathering)
{
    LLVMValueRef mask = mask_operand(gathering);
    return mask && !is_whole(mask) ? mask : NULL;
}

bool rh_waits_for_lanes(LLVMValueRef instruction)
{
    LLVMValueRef mask = mask_operand(instruction);
    return rh_kind_of_gathering(instruction) &&
           (rh_op_of_call(mask) != RH_OP_ACTIVE_MASK ||
            LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(instruction));
}

LLVMValueRef rh_best_mask_of(const struct rh_survey *survey, LLVMValueRef gathering)
{
    const struct rh_basic_block *block = rh_cfg_block_of(&survey->lanes.cfg, gathering);
    LLVMValueRef mask = mask_operand(gathering);
    for (const struct rh_basic_block *at = block->dominator; mask && at; at = at->dominator) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(at->ref);
        LLVMValueRef test = LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
        for (unsigned side = 0; LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) <= LLVMIntNE && side < 2; side++) {
            LLVMValueRef same = bare(LLVMGetOperand(test, side)), vote = bare(LLVMGetOperand(test, !side));
            if ((rh_op_of_call(vote) == RH_OP_BALLOT || rh_op_of_call(vote) == RH_OP_ACTIVE_MASK) &&
                (same == mask || (is_whole(same) && is_whole(mask))) &&
                rh_is_known_on_edge(&survey->lanes.cfg, block, NULL, test, LLVMGetICmpPredicate(test) == LLVMIntEQ))
                return vote;
        }
    }
    return rh_mask_of(gathering);
}

bool rh_gathers_warp(LLVMValueRef instruction)
{
    return rh_kind_of_gathering(instruction) == RH_OP_BARRIER || is_whole(mask_operand(instruction));
}

/* The length of an aligned run that holds all of a mask's lanes. */
static unsigned run_of(LLVMValueRef mask, int depth)
{
    mask = bare(mask);
    uint32_t bits = (uint32_t)rh_possible_bits(mask);
    unsigned run = 2;
    while (bits && run < LANES && (uint64_t)bits >> (__builtin_ctz(bits) & -run) >> run)
        run *= 2;
    LLVMOpcode opcode = depth ? rh_opcode_of(mask) : 0;
    if (opcode == LLVMShl) {
        uint64_t unmoved = rh_possible_bits(LLVMGetOperand(mask, 0));
        for (unsigned less = 2; less < run; less *= 2)
            if (!(unmoved >> less) && !(rh_possible_bits(LLVMGetOperand(mask, 1)) & (less - 1)))
                return less;
    }
    if (opcode == LLVMSelect || opcode == LLVMAnd) {
        unsigned first = run_of(LLVMGetOperand(mask, opcode == LLVMSelect), depth - 1);
        unsigned second = run_of(LLVMGetOperand(mask, 1 + (opcode == LLVMSelect)), depth - 1);
        return RH_MIN(run, opcode == LLVMAnd ? RH_MIN(first, second) : RH_MAX(first, second));
    }
    return depth && rh_op_of_call(mask) == RH_OP_BALLOT ? run_of(LLVMGetOperand(mask, 0), depth - 1) : run;
}

static const struct rh_uniformity *among(struct rh_survey *survey, LLVMValueRef mask)
{
    struct rh_uniformity *lanes = rh_map_get(&survey->by_mask, mask).pointer;
    if (lanes)
        return lanes;
    struct rh_map *common = RH_NEW(&survey->unit->arena, struct rh_map, 1);
    common->arena = &survey->unit->arena;
    for (LLVMValueRef wider = mask; wider; wider = rh_op_of_call(wider) == RH_OP_BALLOT ? mask_operand(wider) : NULL)
        rh_map_at(common, wider)->number = true;
    lanes = RH_NEW(&survey->unit->arena, struct rh_uniformity, 1);
    rh_uniformity_init_in_step(lanes, survey->unit, survey->unit->kernel, run_of(mask, MAX_DEPTH), common);
    return rh_map_at(&survey->by_mask, mask)->pointer = lanes;
}

/* A question about a mask, on the way back to where it was made. */
struct question {
    const struct rh_cfg *cfg;
    const struct rh_basic_block *block; /* whose branch it is about; or NULL, and it is about those who left `loop` */
    const struct rh_loop *loop;
    const struct rh_basic_block *from; /* if not NULL, the mask came to the header of `loop` from there */
};

/* Whether `later` has the value that `earlier` had when the mask was made. */
static bool are_alike(const struct question *question, LLVMValueRef earlier, LLVMValueRef later, int depth)
{
    bool has_changed = question->from && !rh_is_invariant(question->cfg, question->loop, later);
    if (has_changed && LLVMIsAPHINode(later) && LLVMGetInstructionParent(later) == question->loop->header->ref)
        return are_alike(&(struct question){0}, earlier, rh_incoming(later, question->from->ref), depth);
    if (earlier == later && !has_changed)
        return true;
    bool alike = depth && (LLVMIsABinaryOperator(later) || LLVMIsACastInst(later) || LLVMIsAICmpInst(later)) &&
                 rh_opcode_of(earlier) == rh_opcode_of(later) && LLVMTypeOf(earlier) == LLVMTypeOf(later) &&
                 LLVMGetICmpPredicate(earlier) == LLVMGetICmpPredicate(later);
    for (int i = 0; alike && i < LLVMGetNumOperands(later); i++)
        alike = are_alike(question, LLVMGetOperand(earlier, i), LLVMGetOperand(later, i), depth - 1);
    return alike;
}

static bool are_opposite(LLVMIntPredicate a, LLVMIntPredicate b)
{
    return a + b == LLVMIntEQ + LLVMIntNE || (a >= LLVMIntUGT && a <= LLVMIntULE && a + b == LLVMIntUGT + LLVMIntULE) ||
           (a >= LLVMIntSGT && a + b == LLVMIntSGT + LLVMIntSLE);
}

/* Whether the lanes in which `vote` is true agree on a condition. */
static bool settles(const struct question *question, LLVMValueRef vote, LLVMValueRef condition, int depth)
{
    if (are_alike(question, vote, condition, MAX_DEPTH))
        return true;
    if (LLVMIsAICmpInst(vote) && LLVMIsAICmpInst(condition) &&
        are_opposite(LLVMGetICmpPredicate(vote), LLVMGetICmpPredicate(condition)))
        return are_alike(question, LLVMGetOperand(vote, 0), LLVMGetOperand(condition, 0), MAX_DEPTH) &&
               are_alike(question, LLVMGetOperand(vote, 1), LLVMGetOperand(condition, 1), MAX_DEPTH);
    if (rh_opcode_of(vote) == LLVMXor && LLVMIsAConstantInt(LLVMGetOperand(vote, 1)))
        return are_alike(question, LLVMGetOperand(vote, 0), condition, MAX_DEPTH);
    bool needs_both = rh_opcode_of(vote) == LLVMAnd || (LLVMIsASelectInst(vote) && LLVMIsNull(LLVMGetOperand(vote, 2)));
    return needs_both && depth &&
           (settles(question, LLVMGetOperand(vote, 0), condition, depth - 1) ||
            settles(question, LLVMGetOperand(vote, 1), condition, depth - 1));
}

static bool is_made_after(const struct question *question, LLVMValueRef mask)
{
    const struct rh_basic_block *made = rh_cfg_block_of(question->cfg, mask);
    return !question->from &&
           (question->block ? made->index > question->block->index : rh_loop_has(question->loop, made));
}

/* The choices that a search is inside. One that leads back to itself adds no lanes. */
struct path {
    LLVMValueRef choice;
    const struct path *before;
};

static bool names_one_side(const struct question *question, LLVMValueRef mask, const struct path *path, int depth);

static bool choices_name_one_side(const struct question *question, LLVMValueRef phi, const struct path *path, int depth)
{
    for (const struct path *at = path; at; at = at->before)
        if (at->choice == phi)
            return !question->from;
    const struct rh_basic_block *block = rh_cfg_block_of(question->cfg, phi);
    bool is_carried = rh_is_header(block) && (question->block ? rh_loop_has(block->loop, question->block)
                                                              : rh_loop_has(block->loop, question->loop->header));
    if (is_carried && (question->from || !question->block))
        return false;
    RH_EACH_OF (from, block->predecessors)
        if (!names_one_side(is_carried ? &(struct question){question->cfg, question->block, block->loop, from}
                                       : question,
                            rh_incoming(phi, from->ref), &(struct path){phi, path}, depth - 1))
            return false;
    return true;
}

static bool names_one_side(const struct question *question, LLVMValueRef mask, const struct path *path, int depth)
{
    mask = bare(mask);
    enum rh_op op = rh_op_of_call(mask);
    LLVMOpcode opcode = rh_opcode_of(mask);
    if (LLVMIsNull(mask) || !depth)
        return LLVMIsNull(mask);
    if (op == RH_OP_ACTIVE_MASK || op == RH_OP_BALLOT || is_nvidias(mask, "llvm.nvvm.match.")) {
        LLVMValueRef branch = question->block ? LLVMGetBasicBlockTerminator(question->block->ref) : NULL;
        return is_made_after(question, mask) ||
               (op == RH_OP_BALLOT && LLVMIsABranchInst(branch) && LLVMIsConditional(branch) &&
                settles(question, LLVMGetOperand(mask, 1), LLVMGetCondition(branch), MAX_DEPTH)) ||
               (op != RH_OP_ACTIVE_MASK && names_one_side(question, LLVMGetOperand(mask, 0), path, depth - 1));
    }
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMSelect)
        return opcode == LLVMPHI && choices_name_one_side(question, mask, path, depth);
    bool first = names_one_side(question, LLVMGetOperand(mask, opcode == LLVMSelect), path, depth - 1);
    if (first == (opcode == LLVMAnd))
        return first;
    return opcode != LLVMOr &&
           names_one_side(question, LLVMGetOperand(mask, 1 + (opcode == LLVMSelect)), path, depth - 1);
}

static bool differs_in_each_lane(const struct rh_uniformity *lanes, LLVMValueRef value)
{
    value = bare(value);
    enum rh_op op = rh_op_of_call(value);
    LLVMOpcode opcode = rh_opcode_of(value);
    if (op)
        return op == RH_OP_LANE_ID || (op == RH_OP_THREAD_ID_X && lanes->along_x);
    if (opcode == LLVMAnd)
        return (rh_small_constant(LLVMGetOperand(value, 1)) & (LANES - 1)) == LANES - 1 &&
               differs_in_each_lane(lanes, LLVMGetOperand(value, 0));
    bool adds =
        opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor || (opcode == LLVMOr && LLVMGetIsDisjoint(value));
    for (unsigned side = 0; adds && side < 2; side++)
        if (rh_is_uniform_value(lanes, LLVMGetOperand(value, side)))
            return differs_in_each_lane(lanes, LLVMGetOperand(value, !side));
    return false;
}

static bool has_one_lane(const struct rh_uniformity *lanes, const struct rh_basic_block *block)
{
    const uint32_t *shape = lanes->unit->request->facts.block;
    struct rh_pins pins = rh_find_pins(lanes, block);
    bool is_pinned[3] = {shape[0] == 1, shape[1] == 1, shape[2] == 1};
    for (unsigned i = 0; i < pins.count; i++) {
        enum rh_op op = rh_op_of_call(pins.items[i].value);
        if (differs_in_each_lane(lanes, pins.items[i].value))
            return true;
        if (op >= RH_OP_THREAD_ID_X && op <= RH_OP_THREAD_ID_Z)
            is_pinned[op - RH_OP_THREAD_ID_X] = true;
    }
    return is_pinned[0] && is_pinned[1] && is_pinned[2];
}

static bool leave_apart(struct rh_survey *survey, LLVMValueRef mask, const struct rh_loop *loop)
{
    RH_EACH_OF (block, rh_loop_blocks(&survey->lanes.cfg, loop))
        if (block->loop == loop && !survey->lanes.nodes[block->index].meeting &&
            rh_parts_named_lanes(survey, mask, block))
            return true;
    return false;
}

bool rh_parts_named_lanes(struct rh_survey *survey, LLVMValueRef mask, const struct rh_basic_block *block)
{
    const struct rh_node *node = &survey->lanes.nodes[block->index];
    if (!node->splits || has_one_lane(&survey->lanes, block))
        return false;
    if (node->enters)
        return leave_apart(survey, mask, node->enters);
    return !mask ||
           (!names_one_side(&(struct question){&survey->lanes.cfg, block, NULL, NULL}, mask, NULL, MAX_DEPTH) &&
            among(survey, mask)->nodes[block->index].splits);
}

bool rh_loses_named_lanes(struct rh_survey *survey, LLVMValueRef mask, const struct rh_loop *loop)
{
    return !(mask && names_one_side(&(struct question){&survey->lanes.cfg, NULL, loop, NULL}, mask, NULL, MAX_DEPTH)) &&
           rh_parts_named_lanes(survey, mask, loop->header->dominator);
}
