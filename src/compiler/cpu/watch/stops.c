/* Tells the checker where threads stop, which locks they hold, and which lanes they have left waiting. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/retries.h"
#include "compiler/cpu/watch/build.h"
#include "compiler/ir/ops.h"

static bool has_mask(enum rh_op op)
{
    return op == RH_OP_BALLOT || op == RH_OP_SHUFFLE || op == RH_OP_WARP_SYNC;
}

void rh_watch_stops(struct rh_watcher *watcher, LLVMValueRef function, bool is_independent)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block) {
            enum rh_op op = rh_op_of_call(instruction);
            rh_position_before(watcher->builder, instruction);
            if (op == RH_OP_BARRIER) {
                rh_build_mark(watcher, instruction, RH_STOP_BARRIER);
                LLVMPositionBuilderBefore(watcher->builder, LLVMGetNextInstruction(instruction));
                rh_build_mark(watcher, NULL, RH_STOP_NONE);
            } else if ((op == RH_OP_CPU_POLL || op == RH_OP_YIELD) && block == LLVMGetEntryBasicBlock(function)) {
                rh_build_mark(watcher, instruction, RH_STOP_LOOP); /* by recursion */
            } else if (has_mask(op) && is_independent) {
                rh_build_mark(watcher, instruction, RH_STOP_CALL);
            } else if (LLVMIsAReturnInst(instruction) && function == watcher->unit->kernel) {
                rh_build_mark(watcher, NULL, RH_STOP_END);
            }
        }
}

static bool may_take_lock(LLVMValueRef instruction)
{
    if (!LLVMGetFirstUse(instruction) || !LLVMIsAAtomicRMWInst(instruction))
        return LLVMGetFirstUse(instruction) && LLVMIsAAtomicCmpXchgInst(instruction);
    LLVMAtomicRMWBinOp kind = LLVMGetAtomicRMWBinOp(instruction);
    return kind == LLVMAtomicRMWBinOpXchg || kind == LLVMAtomicRMWBinOpOr || kind == LLVMAtomicRMWBinOpAnd;
}

/* Outside loops too, since LLVM may have copied a first attempt to ahead of its loop. */
void rh_watch_locks(struct rh_watcher *watcher, const struct rh_cfg *cfg)
{
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_INSTRUCTION (atomic, block->ref) {
            if (!may_take_lock(atomic) || (block->loop && rh_is_retry_loop(cfg, block->loop)))
                continue;
            LLVMValueRef changes = rh_build_changes(watcher, atomic);
            rh_build_call_if(watcher, changes, "rh_hang_take", atomic,
                             RH_VALUES(rh_build_address(watcher, atomic), rh_size_of_access(watcher, atomic)));
        }
}

static void watch_mask(struct rh_watcher *watcher, LLVMValueRef call)
{
    LLVMBuilderRef b = watcher->builder;
    LLVMValueRef mask = LLVMGetOperand(call, 0);
    if (rh_op_of_call(mask) == RH_OP_ACTIVE_MASK && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(call))
        return;
    rh_position_before(b, call);
    LLVMValueRef idle = LLVMBuildNot(b, rh_build_lanes_op(b, RH_OP_ACTIVE_MASK, watcher->i64, NULL, 0), "");
    LLVMValueRef absent = LLVMBuildTrunc(b, LLVMBuildAnd(b, mask, idle, ""), watcher->i32, "");
    LLVMValueRef earlier = rh_build_watch_field(watcher, offsetof(struct rh_watch, has_absences));
    LLVMValueRef matters = LLVMBuildIsNotNull(b, LLVMBuildOr(b, absent, earlier, ""), "");
    LLVMValueRef kind = rh_integer(watcher->i32, rh_op_of_call(call));
    rh_build_call_if(watcher, matters, "rh_hang_gather", call,
                     RH_VALUES(kind, LLVMBuildTrunc(b, mask, watcher->i32, ""), absent));
}

/* Lanes that are named and come to a barrier are a matter of barrier divergence. */
static void forget_masks(struct rh_watcher *watcher, LLVMValueRef barrier)
{
    LLVMValueRef zero = LLVMConstNull(watcher->i32);
    rh_position_before(watcher->builder, barrier);
    LLVMValueRef earlier = rh_build_watch_field(watcher, offsetof(struct rh_watch, has_absences));
    rh_build_call_if(watcher, LLVMBuildIsNotNull(watcher->builder, earlier, ""), "rh_hang_gather", barrier,
                     RH_VALUES(zero, zero, zero));
}

void rh_watch_masks(struct rh_unit *unit)
{
    struct rh_watcher watcher;
    rh_watcher_init(&watcher, unit);
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (instruction, block)
            if (has_mask(rh_op_of_call(instruction)))
                watch_mask(&watcher, instruction);
            else if (rh_op_of_call(instruction) == RH_OP_BARRIER || rh_op_of_call(instruction) == RH_OP_BARRIER_COUNT)
                forget_masks(&watcher, instruction);
    rh_watcher_finish(&watcher);
}
