/* A divergent branch costs a vector its masks, a test for each side and a blend for each result. If the sides only
 * compute a few values, as in rounding to bfloat16, it is cheaper to compute them all and select. LLVM does that only
 * within a scalar processor's limits. */
#include "compiler/cfg/hoist.h"
#include "compiler/cpu/plan/plan.h"

enum { MOST_BLOCKS = 6, MOST_OPERATIONS = 10 /* simple ones on 32 bits, or what costs as much */ };

struct flattening {
    const struct rh_analysis *analysis;
    LLVMBuilderRef builder;
    LLVMValueRef *entered; /* by block: the condition under which it runs */
};

static struct rh_basic_blocks sides_of(const struct rh_analysis *analysis, const struct rh_basic_block *top)
{
    return (struct rh_basic_blocks){.items = analysis->cfg.blocks.items + top->index + 1,
                                    .count = rh_node(analysis, top)->meeting->index - top->index - 1};
}

/* Whether nothing but the branch and its sides leads to a block. */
static bool is_enclosed(const struct rh_basic_block *top, const struct rh_basic_block *block)
{
    RH_EACH_OF (from, block->predecessors)
        if (from->index < top->index || from->index >= block->index)
            return false;
    return block->loop == top->loop;
}

static bool is_cheap(const struct rh_function_plan *plan, const struct rh_basic_block *top)
{
    const struct rh_node *node = rh_node(plan->analysis, top);
    if (!node->splits || node->enters || !node->meeting || node->meeting->index - top->index - 1 > MOST_BLOCKS ||
        !is_enclosed(top, node->meeting))
        return false;
    uint64_t cost = 0;
    RH_EACH_OF (side, sides_of(plan->analysis, top)) {
        if (!is_enclosed(top, side) || !side->successors.count)
            return false;
        RH_EACH_INSTRUCTION (instruction, side->ref) {
            if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction))
                continue;
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            if (!rh_is_speculatable(instruction) || rh_is_division(opcode) || opcode == LLVMFRem)
                return false;
            cost += rh_vector_cost(plan, instruction);
        }
    }
    return cost <= MOST_OPERATIONS * rh_simple_cost(plan);
}

static LLVMValueRef is_taken(const struct flattening *f, const struct rh_basic_block *from,
                             const struct rh_basic_block *to)
{
    LLVMValueRef entered = f->entered[from->index];
    if (from->successors.count == 1 || from->successors.items[0] == from->successors.items[1])
        return entered;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(from->ref));
    if (from->successors.items[0] != to)
        condition = LLVMBuildNot(f->builder, condition, "");
    return LLVMBuildSelect(f->builder, entered, condition, LLVMConstNull(LLVMTypeOf(condition)), "");
}

/* Notes when a block runs, and makes selects of its phis. */
static void join(const struct flattening *f, const struct rh_basic_block *block)
{
    LLVMValueRef *taken = RH_NEW(f->analysis->arena, LLVMValueRef, block->predecessors.count);
    LLVMValueRef *entered = &f->entered[block->index];
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        taken[i] = is_taken(f, block->predecessors.items[i], block);
        *entered = i ? LLVMBuildOr(f->builder, *entered, taken[i], "") : taken[i];
    }
    for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(block->ref));) {
        LLVMValueRef value = rh_incoming(phi, block->predecessors.items[0]->ref);
        for (unsigned i = 1; i < block->predecessors.count; i++)
            value =
                LLVMBuildSelect(f->builder, taken[i], rh_incoming(phi, block->predecessors.items[i]->ref), value, "");
        rh_replace(phi, value);
    }
}

static void flatten(const struct flattening *f, const struct rh_basic_block *top)
{
    const struct rh_basic_block *meeting = rh_node(f->analysis, top)->meeting;
    struct rh_map late = {.arena = f->analysis->arena};
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(top->ref);
    rh_position_before(f->builder, branch);
    f->entered[top->index] = LLVMConstAllOnes(LLVMTypeOf(LLVMGetCondition(branch)));
    RH_EACH_OF (side, sides_of(f->analysis, top)) {
        join(f, side);
        for (LLVMValueRef first; !LLVMIsATerminatorInst(first = LLVMGetFirstInstruction(side->ref));) {
            rh_map_at(&late, first)->number = RH_LATE;
            rh_hoist(f->builder, &late, first);
        }
    }
    join(f, meeting);
    LLVMBuildBr(f->builder, meeting->ref);
    LLVMInstructionEraseFromParent(branch);
}

bool rh_flatten_branches(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    struct rh_basic_blocks blocks = analysis->cfg.blocks, chosen = {0};
    struct flattening f = {analysis, simd->unit->builder, RH_NEW(analysis->arena, LLVMValueRef, blocks.count)};
    for (unsigned i = 0; i < blocks.count; i++) {
        if (is_cheap(&(struct rh_function_plan){simd, analysis, NULL}, blocks.items[i])) {
            rh_basic_blocks_add(analysis->arena, &chosen, blocks.items[i]);
            i += sides_of(analysis, blocks.items[i]).count;
        }
    }
    RH_EACH_OF (top, chosen)
        flatten(&f, top);
    return chosen.count;
}
