/* The rest of a divergent loop as scalar code, for one lane after another. A trip costs a vector the same however few
 * lanes are left in it, and a lane alone needs no gathers and no masks. */
#include "compiler/cfg/clone.h"
#include "compiler/cpu/arith/arith.h"
#include "compiler/cpu/emit/emit.h"

struct tail {
    struct rh_emitter *e;
    const struct rh_loop *loop;
    struct rh_basic_blocks blocks;
    struct rh_map copies; /* of the loop's blocks and instructions, and of its inputs in the running lane */
    struct rh_map ends;   /* the block that each one's copy ends with, since an atomic's may branch */
    struct rh_map spills; /* of its inputs, its header's phis and its exits' phis */
    LLVMValueRef *inputs;
    unsigned input_count;
    LLVMValueRef lane;
    LLVMBasicBlockRef lane_done;
};

static const struct rh_spilled *spill_of(const struct tail *tail, LLVMValueRef value)
{
    return rh_map_get(&tail->spills, value).pointer;
}

static void keep_spill(struct tail *tail, LLVMValueRef value, struct rh_spilled spilled)
{
    struct rh_spilled *kept = RH_NEW(tail->e->analysis->arena, struct rh_spilled, 1);
    *kept = spilled;
    rh_map_at(&tail->spills, value)->pointer = kept;
}

static void note_input(struct tail *tail, LLVMValueRef value)
{
    const struct rh_analysis *analysis = tail->e->analysis;
    bool outside = LLVMIsAInstruction(value) ? !rh_loop_has(tail->loop, rh_cfg_block_of(&analysis->cfg, value))
                                             : LLVMIsAArgument(value) != NULL;
    if (!outside || spill_of(tail, value))
        return;
    keep_spill(tail, value, rh_spill(tail->e, value));
    RH_PUSH(analysis->arena, tail->inputs, tail->input_count, value);
}

static void note_edge(struct tail *tail, const struct rh_basic_block *from, const struct rh_basic_block *to)
{
    RH_EACH_PHI (phi, to->ref)
        note_input(tail, rh_incoming(phi, from->ref));
}

static void spill_inputs(struct tail *tail)
{
    RH_EACH_PHI (phi, tail->loop->header->ref)
        keep_spill(tail, phi, rh_spill(tail->e, phi));
    RH_EACH_OF (block, tail->blocks) {
        RH_EACH_INSTRUCTION (instruction, block->ref)
            for (int i = 0; !LLVMIsAPHINode(instruction) && i < LLVMGetNumOperands(instruction); i++)
                note_input(tail, LLVMGetOperand(instruction, i));
        RH_EACH_OF (next, block->successors)
            note_edge(tail, block, next);
    }
    RH_EACH_OF (exit, tail->loop->exits)
        RH_EACH_PHI (phi, exit->ref)
            keep_spill(tail, phi, rh_reserve(tail->e, LLVMTypeOf(phi)));
}

/* A way out of the loop notes the lane in that exit's mask, with the values that it takes there. */
static LLVMBasicBlockRef copy_edge(struct tail *tail, const struct rh_basic_block *from,
                                   const struct rh_basic_block *to, const LLVMValueRef *masks)
{
    struct rh_emitter *e = tail->e;
    if (rh_loop_has(tail->loop, to))
        return rh_clone_of(&tail->copies, to->ref);
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder), edge = rh_new_block(e);
    rh_enter(e, edge);
    RH_EACH_PHI (phi, to->ref)
        rh_put(e, spill_of(tail, phi), tail->lane, rh_clone_of(&tail->copies, rh_incoming(phi, from->ref)));
    unsigned exit = 0;
    while (tail->loop->exits.items[exit] != to)
        exit++;
    LLVMValueRef bit = LLVMBuildShl(e->builder, rh_integer(e->mask_type, 1),
                                    LLVMBuildIntCast2(e->builder, tail->lane, e->mask_type, false, ""), "");
    LLVMBuildStore(e->builder, LLVMBuildOr(e->builder, rh_read(e, masks[exit]), bit, ""), masks[exit]);
    LLVMBuildBr(e->builder, tail->lane_done);
    rh_enter(e, current);
    return edge;
}

static void copy_terminator(struct tail *tail, const struct rh_basic_block *block, const LLVMValueRef *masks)
{
    LLVMBuilderRef builder = tail->e->builder;
    LLVMBasicBlockRef first = copy_edge(tail, block, block->successors.items[0], masks);
    if (block->successors.count == 1)
        LLVMBuildBr(builder, first);
    else
        LLVMBuildCondBr(builder, rh_clone_of(&tail->copies, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref))),
                        first, copy_edge(tail, block, block->successors.items[1], masks));
}

static LLVMValueRef copy_instruction(struct tail *tail, LLVMValueRef instruction)
{
    struct rh_emitter *e = tail->e;
    if (LLVMIsAPHINode(instruction))
        return LLVMBuildPhi(e->builder, LLVMTypeOf(instruction), "");
    LLVMValueRef *inputs = RH_NEW(e->analysis->arena, LLVMValueRef, rh_input_count(instruction));
    for (unsigned i = 0; i < rh_input_count(instruction); i++)
        inputs[i] = rh_clone_of(&tail->copies, LLVMGetOperand(instruction, i));
    LLVMValueRef maths = rh_scalar_maths(e, instruction, inputs);
    return maths ? maths : rh_copy_in_lane(e, instruction, inputs);
}

/* The builder is in the block that enters the copy. */
static void link_phis(struct tail *tail, const struct rh_basic_block *block)
{
    RH_EACH_PHI (phi, block->ref)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = rh_map_get(&tail->ends, LLVMGetIncomingBlock(phi, i)).pointer;
            LLVMValueRef value = from ? rh_clone_of(&tail->copies, LLVMGetIncomingValue(phi, i))
                                      : rh_fetch(tail->e, spill_of(tail, phi), tail->lane);
            from = from ? from : LLVMGetInsertBlock(tail->e->builder);
            LLVMAddIncoming(rh_clone_of(&tail->copies, phi), &value, &from, 1);
        }
}

static void copy_loop(struct tail *tail, const LLVMValueRef *masks)
{
    struct rh_emitter *e = tail->e;
    LLVMBasicBlockRef start = LLVMGetInsertBlock(e->builder);
    for (unsigned i = 0; i < tail->input_count; i++)
        rh_map_at(&tail->copies, tail->inputs[i])->pointer = rh_fetch(e, spill_of(tail, tail->inputs[i]), tail->lane);
    RH_EACH_OF (block, tail->blocks)
        rh_map_at(&tail->copies, block->ref)->pointer = rh_new_block(e);
    RH_EACH_OF (block, tail->blocks) {
        rh_enter(e, rh_clone_of(&tail->copies, block->ref));
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (!LLVMIsATerminatorInst(instruction)) {
                LLVMValueRef copy = copy_instruction(tail, instruction);
                rh_map_at(&tail->copies, instruction)->pointer = copy;
            }
        rh_map_at(&tail->ends, block->ref)->pointer = LLVMGetInsertBlock(e->builder);
        copy_terminator(tail, block, masks);
    }
    rh_enter(e, start);
    RH_EACH_OF (block, tail->blocks)
        link_phis(tail, block);
    LLVMBuildBr(e->builder, rh_clone_of(&tail->copies, tail->loop->header->ref));
}

LLVMValueRef *rh_emit_scalar_tail(struct rh_emitter *e, const struct rh_loop *loop)
{
    struct rh_arena *arena = e->analysis->arena;
    struct tail tail = {.e = e,
                        .loop = loop,
                        .blocks = rh_loop_blocks(&e->analysis->cfg, loop),
                        .copies = {.arena = arena},
                        .ends = {.arena = arena},
                        .spills = {.arena = arena}};
    LLVMValueRef *masks = RH_NEW(arena, LLVMValueRef, loop->exits.count);
    for (unsigned i = 0; i < loop->exits.count; i++)
        LLVMBuildStore(e->builder, LLVMConstNull(e->mask_type), masks[i] = rh_variable(e, e->mask_type));
    e->scratch_used = 0;
    spill_inputs(&tail);

    struct rh_lane_loop lanes = rh_begin_lanes(e, false);
    tail.lane = lanes.lane;
    tail.lane_done = rh_new_block(e);
    copy_loop(&tail, masks);
    rh_enter(e, tail.lane_done);
    rh_end_lanes(e, &lanes);

    for (unsigned i = 0; i < loop->exits.count; i++) {
        masks[i] = rh_read(e, masks[i]);
        RH_EACH_PHI (phi, loop->exits.items[i]->ref)
            rh_define_vector(e, phi, rh_fetch(e, spill_of(&tail, phi), NULL));
    }
    return masks;
}
