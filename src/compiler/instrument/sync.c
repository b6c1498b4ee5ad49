/* Instruments what orders threads: barriers, fences and warp functions. */
#include "compiler/analysis/effects.h"
#include "compiler/instrument/steps.h"
#include "compiler/ir/ops.h"

/* Blocks between a `return` statement and the function's end: one for each scope that it leaves. */
enum { MOST_SCOPES = 32 };

static void build_sync(struct rh_checks *checks, LLVMValueRef instruction, enum rh_check_action action)
{
    rh_build_call(checks->unit->builder, rh_op_name(RH_OP_CPU_CHECK_SYNC), checks->nothing,
                  RH_VALUES(rh_add_site(checks, instruction, (struct rh_check_site){.action = action})));
}

static void build_sync_after(struct rh_checks *checks, LLVMValueRef instruction, enum rh_check_action action)
{
    LLVMPositionBuilderBefore(checks->unit->builder, LLVMGetNextInstruction(instruction));
    build_sync(checks, instruction, action);
}

static enum rh_check_action fence_of(const struct rh_checks *checks, LLVMValueRef atomic)
{
    static const struct {
        const char *scope;
        enum rh_check_action action;
    } narrow[] = {{"singlethread", RH_ACTION_WARP_SYNC}, {"singlethread-one-as", RH_ACTION_WARP_SYNC},
                  {"wavefront", RH_ACTION_WARP_SYNC},    {"wavefront-one-as", RH_ACTION_WARP_SYNC},
                  {"workgroup", RH_ACTION_BLOCK_FENCE},  {"workgroup-one-as", RH_ACTION_BLOCK_FENCE}};
    for (size_t i = 0; i < RH_COUNT(narrow); i++)
        if (LLVMGetAtomicSyncScopeID(atomic) ==
            LLVMGetSyncScopeID(checks->unit->context, narrow[i].scope, strlen(narrow[i].scope)))
            return narrow[i].action;
    return RH_ACTION_DEVICE_FENCE;
}

static bool releases(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || !LLVMIsAtomic(instruction))
        return false;
    return (LLVMIsAAtomicCmpXchgInst(instruction) ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                                  : LLVMGetOrdering(instruction)) > LLVMAtomicOrderingAcquire;
}

static void test_mask(struct rh_checks *checks, LLVMValueRef call)
{
    LLVMBuilderRef builder = checks->unit->builder;
    LLVMValueRef mask = LLVMGetOperand(call, 0);
    if (rh_op_of_call(mask) == RH_OP_ACTIVE_MASK && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(call))
        return;
    /* CUDA's lanes may come from elsewhere, and a vote waits for them. */
    LLVMValueRef yes = LLVMConstAllOnes(LLVMInt1TypeInContext(checks->unit->context));
    LLVMValueRef active = checks->unit->is_cuda
                              ? rh_build_lanes_op(builder, RH_OP_BALLOT, checks->i64, RH_VALUES(mask, yes))
                              : rh_build_lanes_op(builder, RH_OP_ACTIVE_MASK, checks->i64, NULL, 0);
    uint64_t whole = UINT64_MAX >> (64 - checks->unit->request->target.warp_size);
    LLVMValueRef idle = LLVMBuildXor(builder, active, LLVMConstInt(checks->i64, whole, false), "");
    LLVMValueRef absent = LLVMBuildAnd(builder, mask, idle, "");
    LLVMValueRef site = rh_add_site(checks, call, (struct rh_check_site){.action = RH_ACTION_NAME_LANES});
    rh_build_fault_if(checks, LLVMBuildIsNotNull(builder, absent, ""), site, absent);
}

void rh_instrument_sync(struct rh_checks *checks, LLVMValueRef instruction)
{
    bool races = checks->kinds & RH_CHECKS_RACES, divergence = checks->kinds & RH_CHECKS(BARRIER_DIVERGENCE);
    enum rh_op op = rh_op_of_call(instruction);
    if ((op == RH_OP_BARRIER || op == RH_OP_BARRIER_COUNT) && (races || divergence)) {
        build_sync(checks, instruction, RH_ACTION_ARRIVE);
        build_sync_after(checks, instruction, RH_ACTION_DEPART);
    } else if (op == RH_OP_WARP_SYNC || op == RH_OP_SHUFFLE || op == RH_OP_BALLOT) {
        if (divergence)
            test_mask(checks, instruction);
        if (races)
            build_sync_after(checks, instruction, RH_ACTION_WARP_SYNC);
    } else if (races && releases(instruction)) {
        build_sync(checks, instruction, fence_of(checks, instruction));
    }
}

static bool does_nothing(LLVMBasicBlockRef block)
{
    RH_EACH_INSTRUCTION (instruction, block) {
        LLVMValueRef callee = rh_callee(instruction);
        if (rh_accessed_pointer(instruction) || (callee && !rh_is_lifetime_mark(instruction)))
            return false;
    }
    return true;
}

/* Clang leaves scopes through a switch on where it came from. NULL if the way on is not certain. */
static LLVMBasicBlockRef way_on(LLVMBasicBlockRef block, LLVMBasicBlockRef from, struct rh_map *chosen)
{
    RH_EACH_PHI (phi, block) {
        LLVMValueRef value = rh_incoming(phi, from);
        value = LLVMIsAConstantInt(value) ? value : rh_map_get(chosen, value).pointer;
        rh_map_at(chosen, phi)->pointer = value;
    }
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsASwitchInst(jump))
        return LLVMGetNumSuccessors(jump) == 1 ? LLVMGetSuccessor(jump, 0) : NULL;
    LLVMValueRef value = LLVMGetOperand(jump, 0);
    value = LLVMIsAConstantInt(value) ? value : rh_map_get(chosen, value).pointer;
    for (unsigned i = 1; i < LLVMGetNumSuccessors(jump); i++)
        if (LLVMGetSwitchCaseValue(jump, i) == value)
            return LLVMGetSuccessor(jump, i);
    return value ? LLVMGetSwitchDefaultDest(jump) : NULL;
}

/* `if (...) return;` leaves an empty block of its own, which lanes that merely skip to the end do not pass. */
static bool is_return_statement(struct rh_arena *arena, LLVMBasicBlockRef block)
{
    LLVMUseRef entry = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    if (!entry || LLVMGetNextUse(entry) || LLVMGetNumSuccessors(jump) != 1 || !does_nothing(block))
        return false;
    struct rh_map chosen = {.arena = arena};
    LLVMBasicBlockRef next = LLVMGetSuccessor(jump, 0);
    for (int steps = 0; next && steps < MOST_SCOPES && does_nothing(next); steps++) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(next)))
            return true;
        LLVMBasicBlockRef from = block;
        block = next;
        next = way_on(block, from, &chosen);
    }
    return false;
}

void rh_instrument_returns(struct rh_checks *checks, LLVMValueRef function)
{
    if (checks->unit->is_cuda || !(checks->table.actions >> RH_ACTION_NAME_LANES & 1))
        return;
    LLVMValueRef *jumps = NULL;
    size_t count = 0;
    RH_EACH_BLOCK (block, function)
        if (is_return_statement(&checks->unit->arena, block))
            RH_PUSH(&checks->unit->arena, jumps, count, LLVMGetBasicBlockTerminator(block));
    for (size_t i = 0; i < count; i++) {
        rh_position_before(checks->unit->builder, jumps[i]);
        build_sync(checks, jumps[i], RH_ACTION_RETURN);
    }
}
