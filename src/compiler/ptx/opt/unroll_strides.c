/* Unrolls a loop whose step is no constant, as one that strides over the grid. LLVM cannot count its trips without a
 * division, so it keeps the test after each copy, and each load waits for the last. Here a new loop goes first, and
 * runs several trips at a time, with no tests, for as long as more than that many are left. */
#include "compiler/analysis/counters.h"
#include "compiler/cfg/clone.h"
#include "compiler/ptx/opt/opt.h"

struct copier {
    struct rh_unit *unit;
    struct rh_basic_blocks blocks;
    struct rh_map copies; /* of blocks and instructions, in the trip being written */
};

/* The test by which the loop goes on while the next value is below a limit; NULL if it has another kind. */
static LLVMValueRef find_test(const struct rh_loop *loop, const struct rh_counter *counter, bool *is_signed)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(counter->latch->ref), test = LLVMGetCondition(branch);
    bool goes_on = LLVMGetSuccessor(branch, 0) == loop->header->ref;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    *is_signed = predicate == (goes_on ? LLVMIntSLT : LLVMIntSGE);
    bool is_unsigned = predicate == (goes_on ? LLVMIntULT : LLVMIntUGE);
    return (*is_signed || is_unsigned) && LLVMGetOperand(test, 0) == counter->next ? test : NULL;
}

/* What an inlined function promised of its `restrict` pointers holds within one trip, and not between copies. */
static bool declares_scopes(struct rh_basic_blocks blocks)
{
    RH_EACH_OF (block, blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_callee(instruction) &&
                rh_name_starts(rh_callee(instruction), "llvm.experimental.noalias.scope.decl"))
                return true;
    return false;
}

/* Takes the header's phis from `values`, and leaves there what they are in the next trip. Begins in the builder's
 * block, and leaves the builder at the end of the latch's copy. */
static void copy_trip(struct copier *c, LLVMValueRef *values)
{
    LLVMBasicBlockRef header = c->blocks.items[0]->ref, latch = c->blocks.items[c->blocks.count - 1]->ref;
    unsigned count = 0;
    RH_EACH_PHI (phi, header)
        rh_map_at(&c->copies, phi)->pointer = values[count++];
    RH_EACH_OF (block, c->blocks)
        rh_map_at(&c->copies, block->ref)->pointer = block->ref == header
                                                         ? LLVMGetInsertBlock(c->unit->builder)
                                                         : LLVMInsertBasicBlockInContext(c->unit->context, header, "");
    RH_EACH_OF (block, c->blocks) {
        LLVMPositionBuilderAtEnd(c->unit->builder, rh_clone_of(&c->copies, block->ref));
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (!(block->ref == header && LLVMIsAPHINode(instruction)) &&
                instruction != LLVMGetBasicBlockTerminator(latch)) {
                rh_clone_instruction(c->unit->builder, &c->copies, instruction);
                rh_bind_clone(&c->copies, instruction);
            }
    }
    count = 0;
    RH_EACH_PHI (phi, header)
        values[count++] = rh_clone_of(&c->copies, rh_incoming(phi, latch));
}

/* No sum is formed, since one could wrap. A negative step counts as a huge one. */
static LLVMValueRef has_room(LLVMBuilderRef builder, LLVMValueRef at, LLVMValueRef step, LLVMValueRef limit,
                             bool is_signed, unsigned copies)
{
    LLVMValueRef below = LLVMBuildICmp(builder, is_signed ? LLVMIntSLT : LLVMIntULT, at, limit, "");
    LLVMValueRef share =
        LLVMBuildUDiv(builder, LLVMBuildSub(builder, limit, at, ""), rh_integer(LLVMTypeOf(at), copies), "");
    return LLVMBuildAnd(builder, below, LLVMBuildICmp(builder, LLVMIntUGT, share, step, ""), "");
}

bool rh_ptx_unroll_strides(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop,
                           const struct rh_counter *counter, unsigned copies)
{
    bool is_signed;
    LLVMValueRef test = find_test(loop, counter, &is_signed);
    if (!test || declares_scopes(rh_loop_blocks(cfg, loop)) || !rh_pass_choose(unit, RH_PASS_UNROLL_STRIDES))
        return false;
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef header = loop->header->ref, preheader = counter->preheader->ref;
    /* The old preheader stays the old loop's, and the new loop goes in front of it. */
    LLVMBasicBlockRef front = rh_split_before(builder, LLVMGetBasicBlockTerminator(preheader));
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, preheader, "");
    LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(unit->context, preheader, "");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(front), 0, head);

    LLVMValueRef *values = NULL, at = NULL;
    unsigned count = 0;
    LLVMPositionBuilderAtEnd(builder, head);
    RH_EACH_PHI (phi, header) {
        unsigned outside = LLVMGetIncomingBlock(phi, 0) != preheader;
        LLVMValueRef start = LLVMGetIncomingValue(phi, outside), twin = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
        LLVMAddIncoming(twin, &start, &front, 1);
        LLVMSetOperand(phi, outside, twin);
        RH_PUSH(&unit->arena, values, count, twin);
        at = phi == counter->phi ? twin : at;
    }
    LLVMBuildCondBr(builder, has_room(builder, at, counter->step, LLVMGetOperand(test, 1), is_signed, copies), body,
                    preheader);

    struct copier copier = {unit, rh_loop_blocks(cfg, loop), {.arena = &unit->arena}};
    LLVMPositionBuilderAtEnd(builder, body);
    for (unsigned i = 0; i < copies; i++)
        copy_trip(&copier, values);
    LLVMBasicBlockRef last = LLVMGetInsertBlock(builder);
    rh_request_unrolling(unit, LLVMBuildBr(builder, head), 1, 1);
    rh_request_unrolling(unit, rh_latch_branch(cfg, loop), 1, 1);
    RH_EACH_PHI (twin, head)
        LLVMAddIncoming(twin, values++, &last, 1);
    return true;
}
