/* In a loop that strides over the grid, a warp that ran all its trips would take a few bytes from each of many pages,
 * and leave the rest of them for the other warps to fetch again. Barriers have the warps take each trip together. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/grid_strides.h"
#include "compiler/analysis/uniformity.h"
#include "compiler/cfg/clone.h"
#include "compiler/cfg/hoist.h"
#include "compiler/cpu/grid/grid.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"

enum {
    LEAST_THREADS = 128,
    FEW_TRIPS = 4,
    MANY_ACCESSES = 6,
    MOST_THREADS = 1024,
    LARGEST_COPY = 1000 /* instructions */
};

void rh_interleave_grid_strides(struct rh_unit *unit)
{
    struct rh_latches latches = rh_find_grid_strides(unit);
    for (size_t i = 0; i < latches.count; i++) {
        rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(latches.items[i]));
        rh_build_op(unit->builder, RH_OP_BARRIER, LLVMVoidTypeInContext(unit->context));
    }
}

/* Whether only the header leaves the loop, and may run once more than it would have. */
static bool tests_first(const struct rh_loop *loop)
{
    RH_EACH_INSTRUCTION (instruction, loop->header->ref)
        if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) && !rh_is_speculatable(instruction) &&
            !(LLVMIsALoadInst(instruction) && rh_is_plain_access(instruction)) && !rh_is_meeting_mark(instruction))
            return false;
    return loop->exits.count == 1 && loop->exits.items[0]->predecessors.count == 1 &&
           loop->exits.items[0]->predecessors.items[0] == loop->header;
}

/* The barriers slow a short trip by a third where its data is in the caches. */
static bool is_worth_a_copy(const struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    unsigned size = 0, accesses = 0;
    RH_EACH_OF (block, rh_loop_blocks(cfg, loop))
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            size++;
            accesses += rh_is_plain_access(instruction);
        }
    return accesses >= (unit->request->facts.huge ? 1 : MANY_ACCESSES) && size <= LARGEST_COPY;
}

/* No thread may wait for another while some stand at a new barrier: all waiting must come after the loop, or be done
 * before it by every thread that reaches it. */
static bool may_have_barrier(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    struct rh_map functions = rh_find_interactions(unit);
    RH_EACH_OF (block, cfg->blocks) {
        unsigned allowed = rh_loop_has(loop, block)            ? 0
                           : rh_dominates(loop->header, block) ? RH_ORDERS
                           : rh_dominates(block, loop->header) ? RH_WAITS | RH_FENCES
                                                               : RH_FENCES;
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (rh_all_interactions(&functions, instruction) & RH_ORDERS & ~allowed)
                return false;
    }
    return true;
}

/* Builds a guess, ahead of the loop, at whether it has enough trips to repay the barriers; or returns NULL. */
static LLVMValueRef is_long(const struct rh_uniformity *whole_block, const struct rh_loop *loop)
{
    struct rh_unit *unit = whole_block->unit;
    LLVMBuilderRef b = unit->builder;
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(loop->header->ref)));
    LLVMValueRef limit = test ? LLVMGetOperand(test, rh_is_uniform_value(whole_block, LLVMGetOperand(test, 1))) : NULL;
    struct rh_map late = {.arena = &unit->arena};
    RH_EACH_INSTRUCTION (instruction, loop->header->ref)
        rh_map_at(&late, instruction)->number = RH_LATE;
    if (!limit || !rh_integer_bits(limit) || !rh_is_uniform_value(whole_block, limit) || !rh_can_hoist(&late, limit))
        return NULL;
    rh_position_before(b, LLVMGetBasicBlockTerminator(loop->header->dominator->ref));
    rh_hoist(b, &late, limit);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef grid =
        LLVMBuildZExt(b, rh_build_op(b, RH_OP_GRID_DIM_X, LLVMInt32TypeInContext(unit->context)), i64, "");
    LLVMValueRef few = LLVMBuildMul(b, grid, rh_integer(i64, (int64_t)FEW_TRIPS * rh_block_threads(unit)), "");
    return LLVMBuildICmp(b, LLVMIntSGT, LLVMBuildIntCast2(b, limit, i64, true, ""), few, "");
}

/* Has the branch that is all of `test` go to `out` in all threads, if any would take the side `exit`. A counting
 * barrier would do, but this branch is seldom taken, and so is tested for a whole warp at once. */
static void agree(struct rh_unit *unit, LLVMBasicBlockRef before, LLVMBasicBlockRef test, unsigned exit,
                  LLVMBasicBlockRef out)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(test);
    LLVMBasicBlockRef leaving = LLVMInsertBasicBlockInContext(unit->context, test, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b, before);
    LLVMValueRef block = rh_build_op(b, RH_OP_CPU_BLOCK, LLVMPointerTypeInContext(unit->context, 0));
    LLVMBuildCondBr(b, LLVMGetCondition(branch), exit ? test : leaving, exit ? leaving : test);
    LLVMPositionBuilderAtEnd(b, leaving);
    LLVMBuildStore(b, rh_integer(i32, 1), rh_build_field_address(unit, block, RH_BLOCK_FIELD(arriving)));
    LLVMBuildBr(b, test);

    rh_position_before(b, branch);
    rh_build_op(b, RH_OP_BARRIER, LLVMVoidTypeInContext(unit->context));
    LLVMValueRef any = LLVMBuildLoad2(b, i32, rh_build_field_address(unit, block, RH_BLOCK_FIELD(counted)), "");
    LLVMBuildCondBr(b, LLVMBuildIsNull(b, any, ""), LLVMGetSuccessor(branch, !exit), out);
    LLVMInstructionEraseFromParent(branch);
}

/* Puts a copy ahead of the loop, which runs for as long as no thread would leave it. */
static void copy_for_whole_block(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop,
                                 LLVMValueRef pays)
{
    LLVMBuilderRef b = unit->builder;
    LLVMBasicBlockRef header = loop->header->ref, before = loop->header->dominator->ref, *blocks = NULL;
    struct rh_map clones = {.arena = &unit->arena};
    size_t count = 0;
    RH_EACH_OF (block, rh_loop_blocks(cfg, loop))
        RH_PUSH(&unit->arena, blocks, count, block->ref);
    rh_clone_blocks(b, &clones, blocks, count, header);

    LLVMBasicBlockRef agreed = rh_clone_of(&clones, header),
                      first = rh_split_before(b, LLVMGetBasicBlockTerminator(agreed));
    agree(unit, first, agreed, !rh_loop_has(loop, loop->header->successors.items[1]), header);
    RH_EACH_PHI (phi, header)
        LLVMAddIncoming(phi, (LLVMValueRef[]){rh_clone_of(&clones, phi)}, &agreed, 1);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b, before);
    LLVMBuildCondBr(b, pays, first, header);
}

void rh_share_grid_strides(struct rh_unit *unit)
{
    struct rh_latches latches = rh_find_grid_strides(unit);
    if (unit->request->target.checks || rh_block_threads(unit) < LEAST_THREADS || !latches.count)
        return;
    struct rh_uniformity whole_block;
    rh_uniformity_init(&whole_block, unit, unit->kernel, MOST_THREADS);
    const struct rh_cfg *cfg = &whole_block.cfg;
    for (size_t i = 0; i < latches.count; i++) {
        const struct rh_basic_block *latch = rh_cfg_block(cfg, latches.items[i]);
        const struct rh_loop *loop = latch ? latch->loop : NULL;
        if (!loop || loop->parent || whole_block.nodes[loop->header->dominator->index].masked || !tests_first(loop) ||
            !is_worth_a_copy(unit, cfg, loop) || !may_have_barrier(unit, cfg, loop))
            continue;
        LLVMValueRef pays = is_long(&whole_block, loop);
        if (pays) {
            copy_for_whole_block(unit, cfg, loop, pays);
            return;
        }
    }
}
