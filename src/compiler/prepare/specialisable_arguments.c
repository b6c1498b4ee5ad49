/* Finds the integer arguments whose value would change the code for the better: divisors, the bounds of counted
 * loops, the scales of indices, and switches that a loop tests. The length in `if (i < n)`, or in a loop that strides
 * over the grid, is not one: it varies from launch to launch, and knowing it gains nothing. */
#include "compiler/cfg/cfg.h"
#include "compiler/ir/map.h"
#include "compiler/ir/ops.h"
#include "compiler/prepare/passes.h"

/* What an integer is computed from. The low bits stand for the arguments. */
#define ARGUMENTS UINT64_C(0xffffffff)
#define FROM_THREAD (UINT64_C(1) << 32)
#define FROM_BLOCK (UINT64_C(1) << 33)
#define FROM_LOOP (UINT64_C(1) << 34)
#define FROM_MEMORY (UINT64_C(1) << 35)

static uint64_t sources_of(const struct rh_map *sources, LLVMValueRef instruction, unsigned operand)
{
    return rh_map_get(sources, LLVMGetOperand(instruction, operand)).number;
}

static uint64_t derive(const struct rh_map *sources, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op >= RH_OP_BLOCK_ID_X && op <= RH_OP_BLOCK_ID_Z)
        return FROM_BLOCK;
    if ((op >= RH_OP_THREAD_ID_X && op <= RH_OP_THREAD_ID_Z) || op == RH_OP_LANE_ID)
        return FROM_THREAD;
    if (LLVMIsALoadInst(instruction))
        return FROM_MEMORY;
    uint64_t result = LLVMIsAPHINode(instruction) ? FROM_LOOP : 0;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        result |= sources_of(sources, instruction, i);
    return result;
}

/* The arguments of a value that they alone decide. */
static uint64_t fixed_by(uint64_t sources)
{
    return sources & ~ARGUMENTS ? 0 : sources;
}

static uint64_t bounds_loop(uint64_t counter, uint64_t limit)
{
    if (!(counter & FROM_LOOP) || (counter | limit) & (FROM_BLOCK | FROM_MEMORY))
        return 0;
    return (counter | limit) & ARGUMENTS;
}

/* Of a counter that takes constant steps between two places that depend on the block, as over a window. */
static uint64_t bounds_window(const struct rh_map *sources, LLVMValueRef test, unsigned side)
{
    LLVMValueRef counter = LLVMGetOperand(test, side);
    uint64_t own = sources_of(sources, test, side), limit = sources_of(sources, test, !side);
    if (!LLVMIsAPHINode(counter) || !(own & limit & FROM_BLOCK) || (own | limit) & FROM_MEMORY)
        return 0;
    for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(counter, i);
        if (LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == counter &&
            LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
            return (own | limit) & ARGUMENTS;
    }
    return 0;
}

static uint64_t scales(uint64_t index, uint64_t scale)
{
    return index & ~ARGUMENTS && !(index & FROM_MEMORY) ? fixed_by(scale) : 0;
}

static uint64_t steered_by(const struct rh_map *sources, LLVMValueRef instruction)
{
    if (!LLVMIsABinaryOperator(instruction) && !LLVMIsAICmpInst(instruction))
        return 0;
    uint64_t left = sources_of(sources, instruction, 0), right = sources_of(sources, instruction, 1);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return fixed_by(right);
    case LLVMMul:
        return scales(left, right) | scales(right, left);
    case LLVMICmp:
        return bounds_loop(left, right) | bounds_loop(right, left) | bounds_window(sources, instruction, 0) |
               bounds_window(sources, instruction, 1);
    default:
        return 0;
    }
}

/* Of a branch or a choice on a flag, or on whether a mode has some value. */
static uint64_t switched_by(const struct rh_map *sources, LLVMValueRef instruction)
{
    bool branches = LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
    if (!branches && !LLVMIsASelectInst(instruction) && !LLVMIsASwitchInst(instruction))
        return 0;
    LLVMValueRef test = branches ? LLVMGetCondition(instruction) : LLVMGetOperand(instruction, 0);
    if (LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) != LLVMIntEQ && LLVMGetICmpPredicate(test) != LLVMIntNE)
        return 0;
    uint64_t arguments = fixed_by(rh_map_get(sources, test).number);
    return arguments & (arguments - 1) ? 0 : arguments;
}

static bool is_integer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

uint32_t rh_specialisable_arguments(struct rh_unit *unit)
{
    struct rh_map sources = {.arena = &unit->arena};
    for (unsigned i = 0; i < RH_MIN(LLVMCountParams(unit->kernel), RH_FACT_ARGUMENTS); i++)
        if (is_integer(LLVMGetParam(unit->kernel, i)))
            rh_map_at(&sources, LLVMGetParam(unit->kernel, i))->number = UINT64_C(1) << i;

    /* The second sweep sees what comes round a loop. This is a heuristic, so that is enough. */
    uint64_t specialisable = 0;
    for (int sweep = 0; sweep < 2; sweep++)
        RH_EACH_BLOCK (block, unit->kernel)
            RH_EACH_INSTRUCTION (instruction, block) {
                if (!is_integer(instruction))
                    continue;
                uint64_t derived = derive(&sources, instruction);
                rh_map_at(&sources, instruction)->number = derived;
                if (sweep)
                    specialisable |= steered_by(&sources, instruction);
            }
    struct rh_cfg cfg;
    rh_cfg_init_any(&cfg, &unit->arena, unit->kernel);
    RH_EACH_OF (block, cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            specialisable |= block->loop ? switched_by(&sources, instruction) : 0;
    return (uint32_t)specialisable;
}
