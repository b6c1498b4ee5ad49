/* A divergence analysis (Coutinho et al., "Divergence Analysis and Optimizations"): values start as uniform and
 * spread until nothing changes. Calling a uniform value varying costs a vote or a wait, and nothing else. */
#include "compiler/analysis/uniformity.h"

#include "compiler/analysis/affine.h"
#include "compiler/analysis/effects.h"
#include "compiler/cfg/hoist.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

enum spread {
    UNIFORM,
    LOW_BITS, /* lanes differ in the bits of their own number alone, as in threadIdx.x when warps lie along x */
    VARYING,
};

static enum spread spread_of(const struct rh_uniformity *uniformity, LLVMValueRef value)
{
    if (LLVMIsAArgument(value))
        return uniformity->cfg.function == uniformity->unit->kernel ? UNIFORM : VARYING;
    if (uniformity->over_time && LLVMIsUndef(value))
        return VARYING;
    return (enum spread)rh_map_get(&uniformity->spreads, value).number;
}

static uint64_t constant_of(LLVMValueRef value, uint64_t otherwise)
{
    bool known = LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
    return known ? LLVMConstIntGetZExtValue(value) : otherwise;
}

static bool shifts_past_lanes(LLVMValueRef count, unsigned lanes)
{
    return constant_of(count, 0) >= (unsigned)__builtin_ctz(lanes);
}

static bool has_low_bits_clear(const struct rh_uniformity *uniformity, LLVMValueRef value)
{
    struct rh_affine sum;
    rh_affine_integer(&(struct rh_affine_rules){.unit = uniformity->unit, .is_modular = true}, value, true, &sum);
    int64_t factors = sum.constant;
    for (unsigned i = 0; i < sum.count; i++)
        factors |= sum.addends[i].factor;
    return !sum.overflows && factors % uniformity->lanes == 0;
}

/* Takes an operation on one LOW_BITS value, and on `other`, which is uniform. */
static enum spread combine_low_bits(const struct rh_uniformity *uniformity, LLVMValueRef instruction,
                                    LLVMValueRef other)
{
    unsigned lanes = uniformity->lanes;
    bool on_right = other == LLVMGetOperand(instruction, 1);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMOr:
    case LLVMXor:
        return LOW_BITS;
    case LLVMAnd:
        return has_low_bits_clear(uniformity, other) ? UNIFORM : LOW_BITS;
    case LLVMSub:
        return on_right && has_low_bits_clear(uniformity, other) ? LOW_BITS : VARYING;
    case LLVMAdd:
        return has_low_bits_clear(uniformity, other) ? LOW_BITS : VARYING;
    case LLVMLShr:
    case LLVMAShr:
        return on_right && shifts_past_lanes(other, lanes) ? UNIFORM : VARYING;
    case LLVMUDiv:
        return on_right && has_low_bits_clear(uniformity, other) ? UNIFORM : VARYING;
    case LLVMICmp: {
        LLVMIntPredicate test = LLVMGetICmpPredicate(instruction);
        bool below = test == LLVMIntULT || test == LLVMIntSLT, above = test == LLVMIntUGT || test == LLVMIntSGT;
        bool between_warps =
            (below && has_low_bits_clear(uniformity, other)) || (above && constant_of(other, 0) % lanes == lanes - 1);
        return on_right && between_warps ? UNIFORM : VARYING;
    }
    default:
        return VARYING;
    }
}

static enum spread of_operands(const struct rh_uniformity *uniformity, LLVMValueRef instruction)
{
    if (LLVMIsAZExtInst(instruction) || LLVMIsASExtInst(instruction) ||
        (LLVMIsATruncInst(instruction) && rh_integer_bits(instruction) >= 32))
        return spread_of(uniformity, LLVMGetOperand(instruction, 0));
    if (LLVMIsABinaryOperator(instruction) || LLVMIsAICmpInst(instruction))
        for (unsigned i = 0; i < 2; i++)
            if (spread_of(uniformity, LLVMGetOperand(instruction, i)) == LOW_BITS &&
                spread_of(uniformity, LLVMGetOperand(instruction, !i)) == UNIFORM)
                return combine_low_bits(uniformity, instruction, LLVMGetOperand(instruction, !i));
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (spread_of(uniformity, LLVMGetOperand(instruction, i)))
            return VARYING;
    return UNIFORM;
}

static enum spread of_call(const struct rh_uniformity *uniformity, LLVMValueRef call)
{
    enum rh_op op = rh_op_of_call(call);
    if (op == RH_OP_THREAD_ID_X)
        return uniformity->along_x ? LOW_BITS : VARYING;
    if (op == RH_OP_THREAD_ID_Y || op == RH_OP_THREAD_ID_Z)
        return uniformity->along_x ? UNIFORM : VARYING;
    if (op == RH_OP_ACTIVE_MASK || op == RH_OP_PAIR_MASK || op == RH_OP_BARRIER_COUNT)
        return UNIFORM;
    LLVMValueRef callee = rh_callee(call);
    bool is_arithmetic = callee && LLVMGetIntrinsicID(callee) && !rh_name_starts(callee, "llvm.nvvm.") &&
                         rh_attribute(callee, LLVMAttributeFunctionIndex, "speculatable");
    bool is_constant = op && op != RH_OP_LANE_ID && rh_op_effect(op) == RH_EFFECT_NONE;
    return is_arithmetic || is_constant || op == RH_OP_BALLOT || op == RH_OP_PAIR_BALLOT ? of_operands(uniformity, call)
                                                                                         : VARYING;
}

/* Lanes may read at different times, and so see different values of what others write. The halves of a pair always
 * do, and must not hang over a race that the program can bear. */
static bool is_read_alike(const struct rh_uniformity *uniformity, LLVMValueRef load)
{
    LLVMValueRef root = rh_root_of(LLVMGetOperand(load, 0));
    return !rh_interactions(load) &&
           (uniformity->lanes <= uniformity->unit->target->hardware_lanes || rh_metadata(load, "invariant.load") ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == RH_SPACE_CONSTANT);
}

/* Whether an instruction gives the same for the same operands, whenever a lane comes to it. */
static bool is_timeless(const struct rh_uniformity *uniformity, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op)
        return op >= RH_OP_THREAD_ID_X && op <= RH_OP_GRID_DIM_Z;
    /* If another lane could write between two lanes' reads, those accesses are an exchange themselves. */
    if (LLVMIsALoadInst(instruction))
        return rh_is_plain_access(instruction) &&
               (!rh_cfg_block_of(&uniformity->cfg, instruction)->loop || rh_metadata(instruction, "invariant.load"));
    return LLVMIsABinaryOperator(instruction) || rh_is_speculatable(instruction);
}

static enum spread derive(const struct rh_uniformity *uniformity, LLVMValueRef instruction)
{
    if (uniformity->over_time && !is_timeless(uniformity, instruction))
        return VARYING;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMVAArg:
        return VARYING;
    case LLVMLoad:
        return uniformity->over_time || is_read_alike(uniformity, instruction) ? of_operands(uniformity, instruction)
                                                                               : VARYING;
    case LLVMCall:
        return of_call(uniformity, instruction);
    default:
        return of_operands(uniformity, instruction);
    }
}

static bool spread_through(struct rh_uniformity *uniformity, struct rh_basic_block *block)
{
    bool changed = false;
    bool parted = !uniformity->over_time && LLVMIsAPHINode(LLVMGetFirstInstruction(block->ref)) &&
                  !rh_is_header(block) && rh_may_have_parted(uniformity, block);
    RH_EACH_INSTRUCTION (instruction, block->ref) {
        enum spread spread = parted && LLVMIsAPHINode(instruction) ? VARYING : derive(uniformity, instruction);
        if (spread > spread_of(uniformity, instruction)) {
            rh_map_at(&uniformity->spreads, instruction)->number = spread;
            changed = true;
        }
    }
    return changed;
}

static void analyse(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function)
{
    const uint32_t *block = unit->request->facts.block;
    uniformity->unit = unit;
    uniformity->spreads.arena = &unit->arena;
    uniformity->along_x = block[0] && (block[0] % uniformity->lanes == 0 || block[1] * block[2] == 1);
    rh_cfg_init(&uniformity->cfg, &unit->arena, function);
    uniformity->seen = RH_NEW(&unit->arena, unsigned, uniformity->cfg.blocks.count);
    uniformity->stack = RH_NEW(&unit->arena, struct rh_basic_block *, uniformity->cfg.blocks.count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, uniformity->cfg.blocks)
            changed |= spread_through(uniformity, block);
    }
}

void rh_uniformity_init(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function, unsigned lanes)
{
    *uniformity = (struct rh_uniformity){.lanes = lanes};
    analyse(uniformity, unit, function);
}

void rh_uniformity_init_over_time(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function)
{
    *uniformity = (struct rh_uniformity){.lanes = unit->request->target.warp_size, .over_time = true};
    analyse(uniformity, unit, function);
}

bool rh_is_uniform_value(const struct rh_uniformity *uniformity, LLVMValueRef value)
{
    return spread_of(uniformity, value) == UNIFORM;
}

struct rh_basic_block *rh_anchor_of(const struct rh_basic_block *block)
{
    struct rh_basic_block *anchor = block->dominator;
    while (anchor->loop && !rh_loop_has(anchor->loop, block))
        anchor = anchor->loop->header->dominator;
    return anchor;
}

bool rh_may_part(const struct rh_uniformity *uniformity, const struct rh_basic_block *block)
{
    return block->successors.count > 1 && spread_of(uniformity, LLVMGetBasicBlockTerminator(block->ref));
}

static void visit(struct rh_uniformity *uniformity, const struct rh_basic_blocks *blocks, unsigned *depth)
{
    RH_EACH_OF (block, *blocks)
        if (uniformity->seen[block->index] != uniformity->walk) {
            uniformity->seen[block->index] = uniformity->walk;
            uniformity->stack[(*depth)++] = block;
        }
}

bool rh_may_have_parted(struct rh_uniformity *uniformity, struct rh_basic_block *block)
{
    struct rh_basic_block *anchor = rh_anchor_of(block);
    unsigned depth = 0;
    uniformity->walk++;
    for (visit(uniformity, &block->predecessors, &depth); depth;) {
        struct rh_basic_block *earlier = uniformity->stack[--depth];
        if (rh_may_part(uniformity, earlier))
            return true;
        if (earlier != anchor)
            visit(uniformity, &earlier->predecessors, &depth);
    }
    return false;
}

/* Whether every lane that runs the block's anchor goes on to run the block, unless it ends the launch. */
static bool all_arrive(struct rh_uniformity *uniformity, struct rh_basic_block *block)
{
    struct rh_basic_block *anchor = rh_anchor_of(block);
    unsigned depth = 0;
    uniformity->seen[block->index] = ++uniformity->walk;
    for (visit(uniformity, &anchor->successors, &depth); depth;) {
        struct rh_basic_block *later = uniformity->stack[--depth];
        bool next_iteration = later->index <= anchor->index;
        if (next_iteration || LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(later->ref)))
            return false;
        visit(uniformity, &later->successors, &depth);
    }
    return true;
}

bool rh_has_anchor_lanes(struct rh_uniformity *uniformity, struct rh_basic_block *block)
{
    return !rh_may_have_parted(uniformity, block) || all_arrive(uniformity, block);
}

bool rh_has_whole_warps(const struct rh_unit *unit, unsigned lanes)
{
    const uint32_t *shape = unit->request->facts.block;
    uint32_t threads = shape[0] * shape[1] * shape[2];
    return threads && threads % lanes == 0;
}
