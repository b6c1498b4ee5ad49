#include "compiler/cfg/hub.h"

#include "compiler/ir/ir.h"

static bool has_edge(const struct rh_edges *edges, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    for (size_t i = 0; i < edges->count; i++)
        if (edges->items[i].from == from && edges->items[i].to == to)
            return true;
    return false;
}

void rh_edges_add(struct rh_arena *arena, struct rh_edges *edges, const struct rh_basic_block *from,
                  const struct rh_basic_block *to)
{
    if (!has_edge(edges, from->ref, to->ref))
        RH_PUSH(arena, edges->items, edges->count, (struct rh_edge){from->ref, to->ref});
}

struct hub {
    struct rh_unit *unit;
    const struct rh_edges *edges;
    LLVMBasicBlockRef block, *approaches; /* one for each edge, since two may leave the same block */
};

/* LLVM-C cannot take a predecessor from a phi, so that is built anew. */
static void mend_phi(const struct hub *hub, LLVMValueRef phi)
{
    LLVMBuilderRef builder = hub->unit->builder;
    LLVMBasicBlockRef to = LLVMGetInstructionParent(phi);
    LLVMPositionBuilderAtEnd(builder, hub->block);
    LLVMValueRef merged = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    for (size_t i = 0; i < hub->edges->count; i++) {
        struct rh_edge edge = hub->edges->items[i];
        LLVMValueRef value = edge.to == to ? rh_incoming(phi, edge.from) : LLVMGetPoison(LLVMTypeOf(phi));
        LLVMAddIncoming(merged, &value, &hub->approaches[i], 1);
    }
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef rest = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        if (!has_edge(hub->edges, from, to))
            LLVMAddIncoming(rest, &(LLVMValueRef){LLVMGetIncomingValue(phi, i)}, &from, 1);
    }
    LLVMAddIncoming(rest, &merged, &(LLVMBasicBlockRef){hub->block}, 1);
    rh_replace(phi, rest);
}

/* Returns the pragmas of the branch. */
static LLVMValueRef divert(const struct hub *hub, size_t index)
{
    struct rh_edge edge = hub->edges->items[index];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(edge.from), pragmas = rh_metadata(branch, "llvm.loop");
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == edge.to)
            LLVMSetSuccessor(branch, i, hub->approaches[index]);
    rh_set_metadata(branch, "llvm.loop", NULL);
    LLVMPositionBuilderAtEnd(hub->unit->builder, hub->approaches[index]);
    LLVMBuildBr(hub->unit->builder, hub->block);
    return pragmas;
}

LLVMBasicBlockRef rh_route_through_hub(struct rh_unit *unit, const struct rh_edges *edges)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMBasicBlockRef last = edges->items[edges->count - 1].from, *targets = NULL;
    struct hub hub = {unit, edges, LLVMAppendBasicBlockInContext(unit->context, LLVMGetBasicBlockParent(last), ""),
                      RH_NEW(&unit->arena, LLVMBasicBlockRef, edges->count)};
    LLVMMoveBasicBlockAfter(hub.block, last);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderAtEnd(unit->builder, hub.block);
    LLVMValueRef choice = LLVMBuildPhi(unit->builder, i32, ""), pragmas = NULL;
    unsigned count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        unsigned target = 0;
        while (target < count && targets[target] != edges->items[i].to)
            target++;
        if (target == count)
            RH_PUSH(&unit->arena, targets, count, edges->items[i].to);
        hub.approaches[i] = LLVMInsertBasicBlockInContext(unit->context, hub.block, "");
        LLVMAddIncoming(choice, &(LLVMValueRef){rh_integer(i32, target)}, &hub.approaches[i], 1);
        LLVMValueRef own = divert(&hub, i);
        pragmas = own ? own : pragmas;
    }
    for (unsigned i = 0; i < count; i++)
        RH_EACH_INSTRUCTION (phi, targets[i])
            if (LLVMIsAPHINode(phi))
                mend_phi(&hub, phi);

    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderAtEnd(unit->builder, hub.block);
    LLVMValueRef branch =
        count == 1 ? LLVMBuildBr(unit->builder, *targets) : LLVMBuildSwitch(unit->builder, choice, *targets, count);
    for (unsigned i = 1; i < count; i++)
        LLVMAddCase(branch, rh_integer(i32, i), targets[i]);
    if (pragmas)
        rh_set_metadata(branch, "llvm.loop", LLVMValueAsMetadata(pragmas));
    return hub.block;
}

static LLVMValueRef keep_in_variable(struct rh_unit *unit, LLVMValueRef value)
{
    rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(rh_function_of(value))));
    LLVMValueRef variable = LLVMBuildAlloca(unit->builder, LLVMTypeOf(value), "");
    rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(value)));
    LLVMBuildStore(unit->builder, value, variable);
    return variable;
}

static void mend_uses(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_basic_block *home,
                      LLVMValueRef value)
{
    LLVMValueRef variable = NULL;
    struct rh_map loads = {.arena = &unit->arena}; /* one in a block, for a phi that names it twice */
    RH_EACH_USE (use, value) {
        const struct rh_basic_block *block = rh_cfg_block(cfg, rh_block_of_use(use));
        if (!block || rh_dominates(home, block))
            continue;
        variable = variable ? variable : keep_in_variable(unit, value);
        union rh_word *load = rh_map_at(&loads, block);
        rh_position_before(unit->builder, rh_first_after_phis(block->ref));
        load->pointer = load->pointer ? load->pointer : LLVMBuildLoad2(unit->builder, LLVMTypeOf(value), variable, "");
        LLVMSetOperand(LLVMGetUser(use), rh_operand_number(use), load->pointer);
    }
}

void rh_mend_dominance(struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, function);
    RH_EACH_OF (block, cfg.blocks)
        RH_EACH_INSTRUCTION (value, block->ref)
            mend_uses(unit, &cfg, block, value);
}
