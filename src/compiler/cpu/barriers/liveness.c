/* A warp that stops at a barrier loses its registers. What is cheap to compute again is computed where it is used;
 * the rest is stored in the warp's state once, where it is made, and loaded where it is used. */
#include "compiler/cpu/barriers/schedule.h"

enum {
    VECTOR_COST = 4,
    MAX_COST = 40, /* of computing a value from nothing but the block's constants and the warp's position */
    NEVER = 1000,
};

struct pass {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    const struct rh_map *boundaries;
    struct rh_map costs;
    LLVMValueRef *visited; /* by block: the last value that was searched for there */
    struct rh_basic_blocks work;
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

static void find_cost(struct pass *pass, LLVMValueRef instruction)
{
    uint64_t cost = own_cost(instruction);
    for (unsigned i = 0; cost < NEVER && i < rh_input_count(instruction); i++)
        cost += rh_map_get(&pass->costs, LLVMGetOperand(instruction, i)).number;
    rh_map_at(&pass->costs, instruction)->number = RH_MIN(cost, NEVER);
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

struct use {
    LLVMValueRef user;
    unsigned operand;
    LLVMBasicBlockRef block;
};

/* All its uses but those in the block `home`. */
static struct use *find_uses(struct rh_arena *arena, LLVMValueRef value, LLVMBasicBlockRef home, size_t *count)
{
    struct use *uses = NULL;
    *count = 0;
    RH_EACH_USE (use, value)
        if (rh_block_of_use(use) != home)
            RH_PUSH(arena, uses, *count, (struct use){LLVMGetUser(use), rh_operand_number(use), rh_block_of_use(use)});
    return uses;
}

static void visit(struct pass *pass, struct rh_basic_block *block, LLVMValueRef value)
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
        visit(pass, rh_cfg_block(&pass->cfg, uses[i].block), value);
    while (pass->work.count) {
        struct rh_basic_block *block = pass->work.items[--pass->work.count];
        if (rh_map_get(pass->boundaries, block->ref).number)
            return true;
        RH_EACH_OF (predecessor, block->predecessors)
            visit(pass, predecessor, value);
    }
    return false;
}

static void recompute(struct pass *pass, LLVMValueRef value, const struct use *uses, size_t count)
{
    struct rh_map copies = {.arena = &pass->unit->arena};
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef block = uses[i].block;
        union rh_word *copy = rh_map_at(&copies, block);
        if (!copy->pointer) {
            rh_position_before(pass->unit->builder, rh_first_after_phis(block));
            LLVMInsertIntoBuilder(pass->unit->builder, copy->pointer = LLVMInstructionClone(value));
        }
        LLVMSetOperand(uses[i].user, uses[i].operand, copy->pointer);
    }
}

static void reload(struct rh_schedule *s, LLVMTypeRef type, uint64_t slot, const struct use *uses, size_t count)
{
    /* A phi that names one predecessor twice must get the same value both times. */
    struct rh_map loads = {.arena = &s->unit->arena};
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef block = uses[i].block;
        LLVMValueRef before = LLVMIsAPHINode(uses[i].user) ? LLVMGetBasicBlockTerminator(block) : uses[i].user;
        union rh_word *load = rh_map_at(&loads, before);
        if (!load->pointer) {
            rh_position_before(s->builder, before);
            load->pointer = rh_load_slot(s, slot, type);
        }
        LLVMSetOperand(uses[i].user, uses[i].operand, load->pointer);
    }
}

void rh_load_at_uses(struct rh_schedule *s, LLVMValueRef value, uint64_t slot)
{
    size_t count;
    struct use *uses = find_uses(&s->unit->arena, value, NULL, &count);
    reload(s, LLVMTypeOf(value), slot, uses, count);
}

void rh_store_when_made(const struct rh_schedule *s, uint64_t slot, LLVMValueRef value)
{
    rh_position_before(s->builder, LLVMIsAPHINode(value) ? rh_first_after_phis(LLVMGetInstructionParent(value))
                                                         : LLVMGetNextInstruction(value));
    rh_store_slot(s, slot, value);
}

static void save(struct rh_schedule *s, LLVMValueRef value, const struct use *uses, size_t count)
{
    uint64_t stored = rh_map_get(&s->slots, value).number,
             slot = stored ? stored - 1 : rh_add_slot(s, LLVMTypeOf(value));
    reload(s, LLVMTypeOf(value), slot, uses, count);
    if (!stored)
        rh_store_when_made(s, slot, value);
}

static bool is_same_in_all(const struct rh_analysis *same, LLVMValueRef value)
{
    const struct rh_traits *traits = same ? rh_map_get(&same->traits, value).pointer : NULL;
    return traits && rh_surely_uniform(traits);
}

void rh_save_live_values(struct rh_schedule *s, const struct rh_map *boundaries, const struct rh_analysis *same)
{
    struct rh_arena *arena = &s->unit->arena;
    struct pass pass = {.unit = s->unit, .boundaries = boundaries, .costs = {.arena = arena}};
    rh_cfg_init(&pass.cfg, arena, s->entry);
    pass.visited = RH_NEW(arena, LLVMValueRef, pass.cfg.blocks.count);
    pass.work.items = RH_NEW(arena, struct rh_basic_block *, pass.cfg.blocks.count);

    LLVMValueRef *values = NULL;
    size_t value_count = 0, count;
    RH_EACH_OF (block, pass.cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (!LLVMIsAAllocaInst(instruction) && !is_same_in_all(same, instruction)) {
                RH_PUSH(arena, values, value_count, instruction);
                find_cost(&pass, instruction);
            }

    /* Users come first, so that what a copy needs is seen to live across too. */
    while (value_count--) {
        LLVMValueRef value = values[value_count];
        struct use *uses = find_uses(arena, value, LLVMGetInstructionParent(value), &count);
        if (!lives_across(&pass, value, uses, count))
            continue;
        if (rh_map_get(&pass.costs, value).number <= MAX_COST || is_spread(value, 6))
            recompute(&pass, value, uses, count);
        else
            save(s, value, uses, count);
    }
}
