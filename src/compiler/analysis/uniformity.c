/* A divergence analysis (Coutinho et al., "Divergence Analysis and Optimizations"): values start as uniform and
 * spread until nothing changes. Calling a uniform value varying costs a vote or a wait, and nothing else. */
#include "compiler/analysis/uniformity.h"

#include "compiler/analysis/affine.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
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
    case LLVMSDiv: /* which rounds a negative number the other way */
        return uniformity->in_step && on_right && rh_integer_bits(other) <= 64 &&
                       has_low_bits_clear(uniformity, other) &&
                       rh_bounds_of(&uniformity->cfg, rh_cfg_block_of(&uniformity->cfg, instruction),
                                    LLVMGetOperand(instruction, 0))
                               .low >= 0
                   ? UNIFORM
                   : VARYING;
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

/* Each bit of the result comes from the same bit of the operands. */
static bool keeps_bits_in_place(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMPHI || opcode == LLVMFreeze || opcode == LLVMOr || opcode == LLVMXor;
}

static enum spread of_operands(const struct rh_uniformity *uniformity, LLVMValueRef instruction)
{
    if (uniformity->in_step && keeps_bits_in_place(instruction)) {
        enum spread most = UNIFORM;
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            most = RH_MAX(most, spread_of(uniformity, LLVMGetOperand(instruction, i)));
        return most;
    }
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

/* The least agreement that is enough for an instruction. */
static enum rh_agreement needed_for(const struct rh_uniformity *uniformity, const struct rh_basic_block *block,
                                    LLVMValueRef instruction)
{
    if (uniformity->in_step)
        return RH_AGREE_IN_A_VECTOR;
    /* If another lane could write between two lanes' reads, those accesses are an exchange themselves. */
    if (uniformity->over_time)
        return block->loop ? RH_AGREE_ALWAYS : RH_AGREE_UNLESS_WRITTEN;
    /* The halves of a pair read at different times, and must not hang over a race that the program can bear. */
    bool is_pair = uniformity->lanes > uniformity->unit->target->hardware_lanes;
    return is_pair && LLVMIsALoadInst(instruction) ? RH_AGREE_ALWAYS : RH_AGREE_IN_A_WARP;
}

/* In step, the address of a local variable counts as uniform, so that a loop over its elements does. What is there, and
 * the address as a number, do not. */
static bool may_expose_local(const struct rh_uniformity *uniformity, LLVMValueRef instruction)
{
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAPtrToIntInst(instruction))
        return false;
    struct rh_origins origins = rh_origins_of(&uniformity->unit->arena, LLVMGetOperand(instruction, 0));
    for (unsigned i = 0; i < origins.count; i++)
        if (LLVMIsAInstruction(origins.items[i]) && !LLVMIsALoadInst(origins.items[i]) &&
            !LLVMIsAIntToPtrInst(origins.items[i]))
            return true;
    return false;
}

static enum spread derive(const struct rh_uniformity *uniformity, const struct rh_basic_block *block,
                          LLVMValueRef instruction)
{
    if (uniformity->common && rh_map_get(uniformity->common, instruction).number)
        return UNIFORM;
    if (LLVMIsAPHINode(instruction))
        return uniformity->over_time || uniformity->nodes[block->index].joins ? VARYING
                                                                              : of_operands(uniformity, instruction);
    enum rh_op op = rh_op_of_call(instruction);
    if (op >= RH_OP_THREAD_ID_X && op <= RH_OP_THREAD_ID_Z && uniformity->along_x)
        return op == RH_OP_THREAD_ID_X ? LOW_BITS : UNIFORM;
    if (uniformity->in_step && (LLVMIsAAllocaInst(instruction) || may_expose_local(uniformity, instruction)))
        return LLVMIsAAllocaInst(instruction) ? UNIFORM : VARYING;
    if (uniformity->in_step && op == RH_OP_LANE_ID)
        return LOW_BITS;
    if (uniformity->in_step && (op == RH_OP_BALLOT || op == RH_OP_SHUFFLE))
        return spread_of(uniformity, LLVMGetOperand(instruction, op == RH_OP_BALLOT ? 0 : 2)) ? VARYING : UNIFORM;
    if (rh_agreement_of(instruction) < needed_for(uniformity, block, instruction))
        return VARYING;
    return op == RH_OP_BARRIER_COUNT ? UNIFORM : of_operands(uniformity, instruction);
}

static bool spread_through(struct rh_uniformity *uniformity, struct rh_basic_block *block)
{
    bool changed = false;
    RH_EACH_INSTRUCTION (instruction, block->ref) {
        enum spread spread = derive(uniformity, block, instruction);
        if (spread > spread_of(uniformity, instruction)) {
            rh_map_at(&uniformity->spreads, instruction)->number = spread;
            changed = true;
        }
    }
    if (!uniformity->over_time && rh_may_part(uniformity, block) && !uniformity->nodes[block->index].splits) {
        rh_mark_split(&uniformity->cfg, uniformity->nodes, block);
        changed = true;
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
    uniformity->nodes = uniformity->over_time ? NULL : rh_make_nodes(&unit->arena, &uniformity->cfg);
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

void rh_uniformity_init_in_step(struct rh_uniformity *uniformity, struct rh_unit *unit, LLVMValueRef function,
                                unsigned lanes, const struct rh_map *common)
{
    *uniformity = (struct rh_uniformity){.lanes = lanes, .in_step = true, .common = common};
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

bool rh_may_part(const struct rh_uniformity *uniformity, const struct rh_basic_block *block)
{
    return block->successors.count > 1 && spread_of(uniformity, LLVMGetBasicBlockTerminator(block->ref));
}

bool rh_has_whole_warps(const struct rh_unit *unit, unsigned lanes)
{
    const uint32_t *shape = unit->request->facts.block;
    uint32_t threads = shape[0] * shape[1] * shape[2];
    return threads && threads % lanes == 0;
}
