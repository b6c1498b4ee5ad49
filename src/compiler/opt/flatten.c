#include "compiler/opt/flatten.h"

#include "compiler/cfg/hoist.h"

enum { MOST_BLOCKS = 10 };

struct flattening {
    struct rh_unit *unit;
    const struct rh_cfg *cfg;
    const struct rh_node *nodes;
    LLVMValueRef *entered; /* by block: the condition under which it runs */
};

static struct rh_basic_blocks sides_of(const struct flattening *f, const struct rh_basic_block *top)
{
    return (struct rh_basic_blocks){.items = f->cfg->blocks.items + top->index + 1,
                                    .count = f->nodes[top->index].meeting->index - top->index - 1};
}

/* Whether nothing but the branch and its sides leads to a block. */
static bool is_enclosed(const struct rh_basic_block *top, const struct rh_basic_block *block)
{
    RH_EACH_OF (from, block->predecessors)
        if (from->index < top->index || from->index >= block->index)
            return false;
    return block->loop == top->loop;
}

static bool only_computes(const struct rh_basic_block *side)
{
    RH_EACH_INSTRUCTION (instruction, side->ref) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode != LLVMPHI && opcode != LLVMBr &&
            (!rh_is_speculatable(instruction) || rh_is_division(opcode) || opcode == LLVMFRem))
            return false;
    }
    return true;
}

static bool is_possible(const struct flattening *f, const struct rh_basic_block *top)
{
    const struct rh_node *node = &f->nodes[top->index];
    if (top->successors.count != 2 || node->enters || !node->meeting || sides_of(f, top).count > MOST_BLOCKS ||
        !is_enclosed(top, node->meeting))
        return false;
    RH_EACH_OF (side, sides_of(f, top))
        if (!is_enclosed(top, side) || !only_computes(side))
            return false;
    return true;
}

static LLVMValueRef is_taken(const struct flattening *f, const struct rh_basic_block *from,
                             const struct rh_basic_block *to)
{
    LLVMValueRef entered = f->entered[from->index];
    if (from->successors.count == 1 || from->successors.items[0] == from->successors.items[1])
        return entered;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(from->ref));
    if (from->successors.items[0] != to)
        condition = LLVMBuildNot(f->unit->builder, condition, "");
    return LLVMBuildSelect(f->unit->builder, entered, condition, LLVMConstNull(LLVMTypeOf(condition)), "");
}

/* Notes when a block runs, and makes selects of its phis. */
static void join(const struct flattening *f, const struct rh_basic_block *block)
{
    LLVMValueRef *taken = RH_NEW(&f->unit->arena, LLVMValueRef, block->predecessors.count);
    LLVMValueRef *entered = &f->entered[block->index];
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        taken[i] = is_taken(f, block->predecessors.items[i], block);
        *entered = i ? LLVMBuildOr(f->unit->builder, *entered, taken[i], "") : taken[i];
    }
    for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(block->ref));) {
        LLVMValueRef value = rh_incoming(phi, block->predecessors.items[0]->ref);
        for (unsigned i = 1; i < block->predecessors.count; i++)
            value = LLVMBuildSelect(f->unit->builder, taken[i], rh_incoming(phi, block->predecessors.items[i]->ref),
                                    value, "");
        rh_replace(phi, value);
    }
}

static void flatten(const struct flattening *f, const struct rh_basic_block *top)
{
    const struct rh_basic_block *meeting = f->nodes[top->index].meeting;
    struct rh_map late = {.arena = &f->unit->arena};
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(top->ref);
    rh_position_before(f->unit->builder, branch);
    f->entered[top->index] = LLVMConstAllOnes(LLVMTypeOf(LLVMGetCondition(branch)));
    RH_EACH_OF (side, sides_of(f, top)) {
        join(f, side);
        for (LLVMValueRef first; !LLVMIsATerminatorInst(first = LLVMGetFirstInstruction(side->ref));) {
            rh_map_at(&late, first)->number = RH_LATE;
            rh_hoist(f->unit->builder, &late, first);
        }
    }
    join(f, meeting);
    LLVMBuildBr(f->unit->builder, meeting->ref);
    LLVMInstructionEraseFromParent(branch);
}

bool rh_flatten(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_node *nodes, rh_flattening_pays *pays,
                void *context)
{
    struct rh_basic_blocks chosen = {0};
    struct flattening f = {unit, cfg, nodes, RH_NEW(&unit->arena, LLVMValueRef, cfg->blocks.count)};
    for (unsigned i = 0; i < cfg->blocks.count; i++) {
        struct rh_basic_block *top = cfg->blocks.items[i];
        if (is_possible(&f, top) && pays(context, top, sides_of(&f, top))) {
            rh_basic_blocks_add(&unit->arena, &chosen, top);
            i += sides_of(&f, top).count;
        }
    }
    RH_EACH_OF (top, chosen)
        flatten(&f, top);
    return chosen.count;
}
