/* A warp that stops at a barrier loses its registers. What is cheap to compute again is computed where it is used;
 * the rest is stored in the warp's state once, where it is made, and loaded where it is used. */
#include "compiler/cpu/lower.h"
#include "compiler/ir/ops.h"
#include "compiler/simd/simd.h"

enum {
    VECTOR_COST = 4,
    MAX_COST = 40, /* of computing a value from nothing but the block's constants and the warp's position */
    NEVER = 1000,
};

struct pass {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    const struct rh_map *resumptions;
    struct rh_map costs;
    LLVMValueRef *visited; /* by block: the last value that was searched for there */
    struct rh_blocks work;
    uint64_t offset;
};

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static unsigned own_cost(LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (op || opcode == LLVMAlloca || opcode == LLVMAddrSpaceCast)
        return op && rh_op_effect(op) != RH_EFFECT_NONE ? NEVER : 0;
    if (opcode == LLVMLoad)
        return rh_metadata(instruction, "invariant.load") ? 1 : NEVER;
    if (opcode == LLVMCall ? !rh_is_pure_call(instruction) || !LLVMGetIntrinsicID(rh_callee(instruction))
                           : opcode == LLVMPHI || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg)
        return NEVER;
    if (opcode == LLVMFDiv || (rh_is_division(opcode) && !LLVMIsAConstant(LLVMGetOperand(instruction, 1))))
        return NEVER;
    return is_vector(instruction) && opcode != LLVMInsertElement && opcode != LLVMShuffleVector ? VECTOR_COST : 1;
}

static void find_costs(struct pass *pass)
{
    RH_EACH_OF (block, pass->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            uint64_t cost = own_cost(instruction);
            for (unsigned i = 0; cost < NEVER && i < rh_input_count(instruction); i++)
                cost += rh_map_get(&pass->costs, LLVMGetOperand(instruction, i)).number;
            rh_map_at(&pass->costs, instruction)->number = RH_MIN(cost, NEVER);
        }
}

/* A vector that is spread from a few scalars: saving those is cheaper. */
static bool is_spread(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAConstant(value))
        return true;
    if (!LLVMIsAInstruction(value) || !is_vector(value) || !depth)
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMInsertElement)
        return LLVMIsAConstant(LLVMGetOperand(value, 0));
    return (opcode == LLVMShuffleVector || opcode == LLVMAdd) && is_spread(LLVMGetOperand(value, 0), depth - 1) &&
           is_spread(LLVMGetOperand(value, 1), depth - 1);
}

/* The block in which a use needs its value: a phi needs it at the end of a predecessor. */
static LLVMBasicBlockRef place_of_use(LLVMValueRef user, unsigned operand)
{
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand) : LLVMGetInstructionParent(user);
}

struct use {
    LLVMValueRef user;
    unsigned operand;
};

static struct use *find_distant_uses(struct pass *pass, LLVMValueRef value, size_t *count)
{
    struct use *uses = NULL;
    *count = 0;
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned operand = 0;
        while (LLVMGetOperandUse(user, operand) != use)
            operand++;
        if (place_of_use(user, operand) != LLVMGetInstructionParent(value))
            RH_PUSH(&pass->unit->arena, uses, *count, (struct use){user, operand});
    }
    return uses;
}

static void visit(struct pass *pass, struct rh_block *block, LLVMValueRef value)
{
    if (block && block->ref != LLVMGetInstructionParent(value) && pass->visited[block->index] != value) {
        pass->visited[block->index] = value;
        pass->work.items[pass->work.count++] = block;
    }
}

static bool lives_across(struct pass *pass, LLVMValueRef value, const struct use *uses, size_t count)
{
    pass->work.count = 0;
    for (size_t i = 0; i < count; i++)
        visit(pass, rh_cfg_block(&pass->cfg, place_of_use(uses[i].user, uses[i].operand)), value);
    while (pass->work.count) {
        struct rh_block *block = pass->work.items[--pass->work.count];
        if (rh_map_get(pass->resumptions, block->ref).number)
            return true;
        RH_EACH_OF (predecessor, block->predecessors)
            visit(pass, predecessor, value);
    }
    return false;
}

static LLVMValueRef first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

static void recompute(struct pass *pass, LLVMValueRef value, const struct use *uses, size_t count)
{
    struct rh_map copies = {.arena = &pass->unit->arena};
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef block = place_of_use(uses[i].user, uses[i].operand);
        union rh_word *copy = rh_map_at(&copies, block);
        if (!copy->pointer) {
            rh_position_before(pass->unit->builder, first_after_phis(block));
            LLVMInsertIntoBuilder(pass->unit->builder, copy->pointer = LLVMInstructionClone(value));
        }
        LLVMSetOperand(uses[i].user, uses[i].operand, copy->pointer);
    }
}

static LLVMValueRef slot(struct rh_unit *unit, uint64_t offset)
{
    LLVMValueRef state = rh_build_op(unit->builder, RH_OP_CPU_FRAME, LLVMPointerTypeInContext(unit->context, 0));
    return rh_build_field_address(unit, state, offset);
}

static void save(struct pass *pass, LLVMValueRef value, const struct use *uses, size_t count)
{
    struct rh_unit *unit = pass->unit;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned alignment = RH_MIN(LLVMABIAlignmentOfType(layout, type), 64);
    uint64_t offset = rh_align_up(pass->offset, alignment);
    pass->offset = offset + LLVMStoreSizeOfType(layout, type);

    /* A phi that names one predecessor twice must get the same value both times. */
    struct rh_map at_end = {.arena = &unit->arena};
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef block = place_of_use(uses[i].user, uses[i].operand);
        LLVMValueRef before = LLVMIsAPHINode(uses[i].user) ? LLVMGetBasicBlockTerminator(block) : uses[i].user;
        union rh_word *load = rh_map_at(&at_end, before);
        if (!load->pointer) {
            rh_position_before(unit->builder, before);
            LLVMSetAlignment(load->pointer = LLVMBuildLoad2(unit->builder, type, slot(unit, offset), ""), alignment);
        }
        LLVMSetOperand(uses[i].user, uses[i].operand, load->pointer);
    }
    rh_position_before(unit->builder, LLVMIsAPHINode(value) ? first_after_phis(LLVMGetInstructionParent(value))
                                                            : LLVMGetNextInstruction(value));
    LLVMSetAlignment(LLVMBuildStore(unit->builder, value, slot(unit, offset)), alignment);
}

uint64_t rh_save_live_values(struct rh_unit *unit, LLVMValueRef entry, const struct rh_map *resumptions,
                             uint64_t offset)
{
    struct pass pass = {.unit = unit, .resumptions = resumptions, .costs = {.arena = &unit->arena}, .offset = offset};
    rh_cfg_init(&pass.cfg, &unit->arena, entry);
    pass.visited = RH_NEW(&unit->arena, LLVMValueRef, pass.cfg.blocks.count);
    pass.work.items = RH_NEW(&unit->arena, struct rh_block *, pass.cfg.blocks.count);
    find_costs(&pass);

    LLVMValueRef *values = NULL;
    size_t value_count = 0, count;
    RH_EACH_OF (block, pass.cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (!LLVMIsAAllocaInst(instruction))
                RH_PUSH(&unit->arena, values, value_count, instruction);

    /* Users come first, so that what a copy needs is seen to live across too. */
    while (value_count--) {
        LLVMValueRef value = values[value_count];
        struct use *uses = find_distant_uses(&pass, value, &count);
        if (!lives_across(&pass, value, uses, count))
            continue;
        if (rh_map_get(&pass.costs, value).number <= MAX_COST || is_spread(value, 6))
            recompute(&pass, value, uses, count);
        else
            save(&pass, value, uses, count);
    }
    return pass.offset;
}
