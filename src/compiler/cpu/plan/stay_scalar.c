/* Some kernels only move data about: they gather, scatter, or update a few members of large structs. A vector must take
 * such data apart lane by lane, and has too little arithmetic to pay for that. Others sum or map a run of memory in
 * each thread. Both kinds stay scalar, one thread after another, and LLVM vectorises what it can within a thread. */
#include <llvm-c/DebugInfo.h>

#include "compiler/analysis/effects.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/ops.h"

enum {
    MOST_THREADS = 16, /* between two notes of the position, which a fault's report needs */
    /* Instructions. The processor overlaps such short threads, which hides their latency as a vector would. */
    SHORT_KERNEL = 100,
};

/* A vector folds atomics on one address, and takes no lock for a block's own. SLEEF's scalars may round otherwise. */
static bool needs_vectors(const struct rh_analysis *analysis, LLVMValueRef instruction)
{
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
        struct rh_traits address = rh_traits_of(analysis, LLVMGetOperand(instruction, 0));
        return address.place != RH_PLACE_ANY || rh_is_flat(&address.shape) || rh_is_private_counter(instruction);
    }
    enum rh_op op = rh_op_of_call(instruction);
    return op ? rh_op_effect(op) != RH_EFFECT_NONE
              : LLVMIsACallInst(instruction) && !LLVMGetIntrinsicID(rh_callee(instruction));
}

bool rh_stays_scalar(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    if (!(simd->header->flags & RH_CPU_ROWS) || simd->unit->lockstep.exchanges ||
        analysis->instruction_count > SHORT_KERNEL)
        return false;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            if (needs_vectors(analysis, instruction) || LLVMIsAAllocaInst(instruction))
                return false;
    return analysis->cfg.loop_count ? rh_row_loops_are_vectors(simd, analysis) : rh_scalar_is_cheaper(simd, analysis);
}

unsigned rh_scalar_width(const struct rh_simd *simd)
{
    uint32_t block_width = simd->unit->request->facts.block[0];
    return RH_MIN(block_width & -block_width, MOST_THREADS);
}

static void move_block(struct rh_unit *unit, LLVMBasicBlockRef block, LLVMValueRef thread, LLVMBasicBlockRef next)
{
    LLVMValueRef entry = LLVMGetBasicBlockParent(next);
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(entry, block);
    RH_EACH_INSTRUCTION (instruction, block) {
        enum rh_op op = rh_op_of_call(instruction);
        if (op == RH_OP_CPU_BLOCK || op == RH_OP_CPU_THREAD) {
            rh_replace(instruction, op == RH_OP_CPU_BLOCK ? LLVMGetParam(entry, 0) : thread);
        } else if (rh_prefetch_distance(instruction)) {
            LLVMPositionBuilderBefore(unit->builder, instruction);
            rh_build_prefetch(unit, rh_accessed_pointer(instruction), rh_prefetch_distance(instruction));
        } else if (LLVMIsAReturnInst(instruction)) {
            LLVMPositionBuilderBefore(unit->builder, instruction);
            LLVMBuildBr(unit->builder, next);
            LLVMInstructionEraseFromParent(instruction);
        }
    }
}

void rh_emit_scalar(struct rh_simd *simd)
{
    struct rh_unit *unit = simd->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef entry = rh_map_get(&simd->vector_functions, unit->kernel).pointer;
    enum { START, HEAD, NEXT, DONE, PARTS };
    LLVMBasicBlockRef parts[PARTS];
    for (int i = 0; i < PARTS; i++)
        parts[i] = LLVMAppendBasicBlockInContext(unit->context, entry, "");

    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, parts[START]);
    LLVMValueRef *arguments = rh_build_arguments(unit, LLVMGetParam(entry, 0));
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(unit->kernel, i), arguments[i]);
    LLVMValueRef first = rh_build_op(builder, RH_OP_CPU_THREAD, i32);
    LLVMBuildBr(builder, parts[HEAD]);

    LLVMPositionBuilderAtEnd(builder, parts[HEAD]);
    LLVMValueRef lane = LLVMBuildPhi(builder, i32, ""), thread = LLVMBuildNSWAdd(builder, first, lane, "");
    LLVMBuildBr(builder, LLVMGetEntryBasicBlock(unit->kernel));

    LLVMPositionBuilderAtEnd(builder, parts[NEXT]);
    LLVMValueRef lanes[] = {LLVMConstNull(i32), LLVMBuildNSWAdd(builder, lane, rh_integer(i32, 1), "")};
    LLVMAddIncoming(lane, lanes, (LLVMBasicBlockRef[]){parts[START], parts[NEXT]}, 2);
    LLVMValueRef ends = LLVMBuildICmp(builder, LLVMIntEQ, lanes[1], rh_integer(i32, simd->width), "");
    rh_keep_scalar(LLVMBuildCondBr(builder, ends, parts[DONE], parts[HEAD]));
    LLVMPositionBuilderAtEnd(builder, parts[DONE]);
    LLVMBuildRet(builder, LLVMConstNull(i32));

    RH_EACH_BLOCK (block, unit->kernel)
        move_block(unit, block, thread, parts[NEXT]);
}
