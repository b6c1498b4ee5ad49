/* LLVM's code generator moves a struct or an array of 128 bytes or more in a loop, a byte at a time. A shorter one it
 * moves piece by piece, each load waiting for the last store, and not through the cache for data that never changes.
 * Here the pieces are as wide as the alignment allows, and a batch of them is read before any is written. */
#include "compiler/opt/expand_copies.h"
#include "compiler/ptx/opt/opt.h"

enum { WIDEST = 16, BATCH = 16 /* pieces */, MOST_BATCHES = 4 /* without a loop */ };

static void build_loop(struct rh_unit *unit, LLVMValueRef call, unsigned step, uint64_t bytes)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call), before = rh_split_before(builder, call);
    LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(unit->context, after, "");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, body);
    LLVMPositionBuilderAtEnd(builder, body);
    LLVMValueRef offset = LLVMBuildPhi(builder, i64, "");
    rh_build_copy(unit, call, offset, step, BATCH);
    LLVMValueRef next = LLVMBuildNUWAdd(builder, offset, rh_integer(i64, (int64_t)BATCH * step), "");
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntULT, next, rh_integer(i64, (int64_t)bytes), "");
    rh_forbid_unrolling(LLVMBuildCondBr(builder, more, body, after));
    LLVMAddIncoming(offset, (LLVMValueRef[]){LLVMConstNull(i64), next}, (LLVMBasicBlockRef[]){before, body}, 2);
    rh_position_before(builder, call);
}

static void expand(struct rh_unit *unit, LLVMValueRef call)
{
    uint64_t size = LLVMIsAMemIntrinsic(call) ? rh_constant_length(call) : 0, at = 0;
    unsigned step = size ? RH_MIN(rh_copy_alignment(call), WIDEST) : 0;
    /* The ends of a move may overlap, so it must fit one batch. */
    if (!size || (LLVMIsAMemMoveInst(call) && (size % step || size / step > BATCH)))
        return;
    if (size / step > (uint64_t)MOST_BATCHES * BATCH)
        build_loop(unit, call, step, at = size - size % ((uint64_t)BATCH * step));
    while (at < size) {
        while (step > size - at)
            step /= 2;
        unsigned count = (unsigned)RH_MIN((size - at) / step, BATCH);
        rh_build_copy(unit, call, rh_integer(LLVMInt64TypeInContext(unit->context), (int64_t)at), step, count);
        at += (uint64_t)count * step;
    }
    LLVMInstructionEraseFromParent(call);
}

void rh_ptx_expand_copies(struct rh_unit *unit)
{
    rh_lower_each(unit, expand);
}
