/* LLVM's schedulers compare each store of a basic block with each other access, and its selection of instructions each
 * load with each other, which takes seconds in an unrolled kernel. Such a block is therefore cut, by branches that are
 * never taken but that LLVM cannot remove. */
#include <llvm-c/Target.h>

#include "compiler/analysis/effects.h"
#include "compiler/cfg/cfg.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

enum { MOST_PAIRS = 10000, MOST_ACCESSES = 256 };

/* How many machine instructions a load or store becomes; 0 for any other. */
static unsigned count_accesses(LLVMValueRef instruction, LLVMTargetDataRef layout, unsigned vector_bytes)
{
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
        return 0;
    return rh_divide_up(LLVMStoreSizeOfType(layout, rh_accessed_type(instruction)), vector_bytes);
}

static void cut_before(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef function = rh_function_of(instruction);
    LLVMBasicBlockRef front = rh_split_before(unit->builder, instruction);
    LLVMBasicBlockRef never = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(front));
    LLVMPositionBuilderAtEnd(unit->builder, front);
    LLVMValueRef field = rh_build_field_address(unit, LLVMGetParam(function, 0), RH_BLOCK_FIELD(threads));
    LLVMValueRef threads = LLVMBuildLoad2(unit->builder, LLVMInt32TypeInContext(unit->context), field, "");
    LLVMSetVolatile(threads, true);
    LLVMBuildCondBr(unit->builder, LLVMBuildIsNull(unit->builder, threads, ""), never,
                    LLVMGetInstructionParent(instruction));
    LLVMPositionBuilderAtEnd(unit->builder, never);
    rh_build_intrinsic(unit->builder, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(unit->builder);
}

void rh_cut_long_blocks(struct rh_unit *unit, unsigned vector_bytes)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function) {
            uint64_t stores = 0, accesses = 0;
            RH_EACH_INSTRUCTION (instruction, block) {
                unsigned count = count_accesses(instruction, layout, vector_bytes);
                if (count && (stores * accesses > MOST_PAIRS || accesses > MOST_ACCESSES)) {
                    cut_before(unit, instruction);
                    stores = accesses = 0;
                }
                accesses += count;
                stores += LLVMIsAStoreInst(instruction) ? count : 0;
            }
        }
}
