/* The slow mode: each thread runs the scalar code on a stack of its own.
 *
 * Lanes stay in step by meeting. The engine lets the lanes that are deepest in calls, and of those the ones at the
 * lowest site, go on first. Sites are numbered in topological order, and lanes meet at the end of each trip round
 * a loop, before each call, and before an access that may depend on another lane's. So those that lag always catch up
 * before the others move.
 *
 * In a CUDA kernel, lanes also stand aside for those ahead of them: at a call with a mask, until all that it names have
 * come to one like it, and after each trip round a loop that may be waiting. */
#include "compiler/cpu/fibers/fibers.h"
#include "compiler/analysis/effects.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/prepare/prepare.h"

#define WAITS "rh.waits"

struct pass {
    struct rh_unit *unit;
    struct rh_map interactions;
    LLVMTypeRef i32;
    unsigned site;
};

static const char *obstacle(const struct rh_unit *unit, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    LLVMValueRef function = rh_function_of(instruction), callee = rh_callee(instruction);
    if (function != unit->kernel && (op == RH_OP_BARRIER || op == RH_OP_CPU_POLL))
        return op == RH_OP_BARRIER ? "a barrier in a recursive function" : "a poll in a recursive function";
    if (LLVMIsAAllocaInst(instruction) && (!LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) ||
                                           LLVMGetInstructionParent(instruction) != LLVMGetEntryBasicBlock(function)))
        return "a variable whose size is not constant";
    if (!callee || LLVMIsDeclaration(callee))
        return NULL;
    return LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)) ? "a variadic function" : NULL;
}

const char *rh_needs_fibers(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (obstacle(unit, instruction))
                    return obstacle(unit, instruction);
    return NULL;
}

static LLVMValueRef meet(struct pass *pass, enum rh_cpu_meeting kind, LLVMValueRef value, LLVMValueRef lane)
{
    struct rh_unit *unit = pass->unit;
    LLVMValueRef zero = LLVMConstNull(pass->i32);
    value = value ? LLVMBuildZExt(unit->builder, value, pass->i32, "") : zero;
    pass->site++;
    return rh_build_call(
        unit->builder, "rh_lane_meet", LLVMInt64TypeInContext(unit->context),
        RH_VALUES(rh_integer(pass->i32, kind), rh_integer(pass->i32, pass->site), value, lane ? lane : zero));
}

static LLVMValueRef gather(struct pass *pass, enum rh_cpu_meeting kind, LLVMValueRef mask, LLVMValueRef value,
                           LLVMValueRef lane)
{
    LLVMBuilderRef builder = pass->unit->builder;
    if (pass->unit->is_cuda && !LLVMIsNull(mask))
        rh_build_call(builder, "rh_lane_name", LLVMVoidTypeInContext(pass->unit->context),
                      RH_VALUES(LLVMBuildTrunc(builder, mask, pass->i32, "")));
    return meet(pass, kind, value, lane);
}

static void descend(struct pass *pass, int levels)
{
    rh_build_call(pass->unit->builder, "rh_lane_descend", LLVMVoidTypeInContext(pass->unit->context),
                  RH_VALUES(rh_integer(pass->i32, levels)));
}

static LLVMValueRef meet_for(struct pass *pass, LLVMValueRef call, enum rh_op op)
{
    switch (op) {
    case RH_OP_BARRIER:
        return meet(pass, RH_MEET_BARRIER, NULL, NULL);
    case RH_OP_CPU_POLL:
        return meet(pass, RH_MEET_POLL, NULL, NULL);
    case RH_OP_YIELD:
        return meet(pass, RH_MEET_YIELD, NULL, NULL);
    case RH_OP_WARP_SYNC:
        return gather(pass, RH_MEET_STEP, LLVMGetOperand(call, 0), NULL, NULL);
    case RH_OP_ACTIVE_MASK:
        return meet(pass, RH_MEET_BALLOT, rh_integer(pass->i32, 1), NULL);
    case RH_OP_BALLOT:
        return gather(pass, RH_MEET_BALLOT, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), NULL);
    case RH_OP_SHUFFLE:
        return gather(pass, RH_MEET_SHUFFLE, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2));
    default:
        return NULL;
    }
}

/* A lane runs alone between meetings, so each tells the checker of itself. */
static void lower_check(struct pass *pass, LLVMValueRef call, enum rh_op op)
{
    struct rh_unit *unit = pass->unit;
    LLVMValueRef block = rh_build_op(unit->builder, RH_OP_CPU_BLOCK, LLVMPointerTypeInContext(unit->context, 0));
    LLVMValueRef thread = rh_build_op(unit->builder, RH_OP_CPU_THREAD, pass->i32), site = LLVMGetOperand(call, 0);
    if (op == RH_OP_CPU_CHECK_SYNC)
        rh_build_call(unit->builder, "rh_check_lane_sync", LLVMTypeOf(call),
                      RH_VALUES(block, site, thread, meet(pass, RH_MEET_BALLOT, rh_integer(pass->i32, 1), NULL)));
    else
        rh_build_call(
            unit->builder, "rh_check_lane_access", LLVMTypeOf(call),
            RH_VALUES(block, site, thread, LLVMGetOperand(call, 1), LLVMGetOperand(call, 2), LLVMGetOperand(call, 3)));
    LLVMInstructionEraseFromParent(call);
}

static void lower(struct pass *pass, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = pass->unit->builder;
    LLVMValueRef callee = rh_callee(instruction);
    rh_position_before(builder, instruction);
    enum rh_op op = rh_op_of_call(instruction);
    LLVMValueRef result = meet_for(pass, instruction, op);
    if (op == RH_OP_CPU_CHECK_ACCESS || op == RH_OP_CPU_CHECK_SYNC) {
        lower_check(pass, instruction, op);
    } else if (result) {
        if (LLVMGetFirstUse(instruction))
            LLVMReplaceAllUsesWith(instruction, LLVMBuildTrunc(builder, result, LLVMTypeOf(instruction), ""));
        LLVMInstructionEraseFromParent(instruction);
    } else if (callee && rh_map_get(&pass->interactions, callee).number) {
        meet(pass, RH_MEET_STEP, NULL, NULL);
        descend(pass, 1);
        rh_position_before(builder, LLVMGetNextInstruction(instruction));
        descend(pass, -1);
    } else if (rh_interactions(instruction)) {
        meet(pass, RH_MEET_STEP, NULL, NULL);
    }
}

static void lower_function(struct pass *pass, LLVMValueRef function)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &pass->unit->arena, function);
    unsigned *first_site = RH_NEW(&pass->unit->arena, unsigned, cfg.blocks.count);
    RH_EACH_OF (block, cfg.blocks) {
        first_site[block->index] = pass->site;
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (!LLVMIsAPHINode(instruction))
                lower(pass, instruction);
        const struct rh_loop *loop = block->loop;
        if (loop && block->index + 1 == loop->end && pass->site != first_site[loop->header->index]) {
            rh_position_before(pass->unit->builder, LLVMGetBasicBlockTerminator(block->ref));
            meet(pass, RH_MEET_STEP, NULL, NULL);
        }
    }
}

static void add_entry(struct rh_unit *unit)
{
    LLVMValueRef entry = LLVMAddFunction(unit->module, RH_CPU_ENTRY,
                                         LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false));
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, entry, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMValueRef block = rh_build_op(unit->builder, RH_OP_CPU_BLOCK, LLVMPointerTypeInContext(unit->context, 0));
    LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(unit->kernel), unit->kernel, rh_build_arguments(unit, block),
                   LLVMCountParams(unit->kernel), "");
    LLVMBuildRetVoid(unit->builder);
    LLVMSetLinkage(unit->kernel, LLVMInternalLinkage);
}

void rh_note_lane_waits(struct rh_unit *unit)
{
    struct rh_exchanges exchanges = rh_find_exchanges(unit);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (access, block)
                if (rh_map_get(&exchanges.roles, access).number & RH_EXCHANGE_LATER)
                    rh_set_metadata(access, WAITS, LLVMMDNodeInContext2(unit->context, NULL, 0));
}

/* The mask names nobody, so the lanes that are together go on. */
static void wait_if_noted(struct rh_unit *unit, LLVMValueRef access)
{
    if (rh_metadata(access, WAITS) && !rh_interactions(access))
        rh_build_lanes_op(unit->builder, RH_OP_WARP_SYNC, LLVMVoidTypeInContext(unit->context),
                          RH_VALUES(LLVMConstNull(LLVMInt64TypeInContext(unit->context))));
}

void rh_compile_for_fibers(struct rh_unit *unit, struct rh_cpu_header *header)
{
    rh_lower_each(unit, wait_if_noted);
    struct pass pass = {unit, rh_find_interactions(unit), LLVMInt32TypeInContext(unit->context), 0};
    header->private_size = rh_private_bytes(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            lower_function(&pass, function);
    add_entry(unit);
    header->flags |= RH_CPU_FIBERS;
    header->width = unit->request->target.warp_size;
}
