/* A GPU starts blocks at a limited rate, and a short kernel spends most of its time waiting for that. So such a
 * kernel is wrapped in a loop over blockIdx.x, and a large grid is launched folded: each real block runs several of
 * the program's in turn. HIP promises no order among blocks, and a kernel without loops cannot wait for another. */
#include "abi/ptx.h"
#include "compiler/analysis/effects.h"
#include "compiler/ptx/opt/opt.h"

/* Measured on an H100 over bench/. A longer kernel hides the start of the next block. One with shared memory needs a
 * barrier between blocks, and loses by folding further. */
enum { MAX_INSTRUCTIONS = 128, FOLDS = 8, FOLDS_WITH_SHARED_MEMORY = 2 };

static struct rh_basic_block *only_return(const struct rh_cfg *cfg)
{
    struct rh_basic_block *last = NULL;
    RH_EACH_OF (block, cfg->blocks) {
        if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block->ref)))
            continue;
        if (last)
            return NULL;
        last = block;
    }
    return last;
}

/* A thread that skipped a barrier or a shuffle would meet it again in the next block, while the others wait there. */
static bool can_repeat(const struct rh_cfg *cfg, const struct rh_basic_block *last)
{
    size_t size = 0;
    RH_EACH_OF (block, cfg->blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            LLVMValueRef callee = rh_callee(instruction);
            unsigned interactions = rh_interactions(instruction);
            if ((callee && !LLVMIsDeclaration(callee)) || interactions & (RH_POLLS | RH_FENCES) ||
                (interactions && !rh_dominates(block, last)) || ++size > MAX_INSTRUCTIONS)
                return false;
        }
    return true;
}

static bool has_shared_memory(LLVMModuleRef module)
{
    RH_EACH_GLOBAL (variable, module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_SHARED)
            return true;
    return false;
}

static void replace_register(struct rh_unit *unit, const char *intrinsic, LLVMValueRef value)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, intrinsic);
    if (function)
        RH_EACH_USE (use, function)
            rh_replace(LLVMGetUser(use), value);
}

static void wrap_in_loop(struct rh_unit *unit, LLVMBasicBlockRef last)
{
    static const char block_id[] = "llvm.nvvm.read.ptx.sreg.ctaid.x", grid_size[] = "llvm.nvvm.read.ptx.sreg.nctaid.x";
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(unit->kernel);
    LLVMBasicBlockRef entry = LLVMInsertBasicBlockInContext(unit->context, body, "");
    LLVMBasicBlockRef exit = LLVMAppendBasicBlockInContext(unit->context, unit->kernel, "");

    LLVMPositionBuilderAtEnd(builder, entry);
    RH_EACH_INSTRUCTION (instruction, body)
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 0))) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder, instruction);
        }
    LLVMValueRef count = LLVMBuildTrunc(builder, rh_ptx_hidden_parameter(unit, RH_PTX_GRID_WIDTH), i32, "");
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(body));
    LLVMValueRef block = LLVMBuildPhi(builder, i32, "");
    replace_register(unit, block_id, block);
    replace_register(unit, grid_size, count);

    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef first = rh_build_intrinsic(builder, block_id, NULL, 0, NULL, 0);
    LLVMValueRef stride = rh_build_intrinsic(builder, grid_size, NULL, 0, NULL, 0);
    LLVMBuildBr(builder, body);

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(last));
    LLVMPositionBuilderAtEnd(builder, last);
    if (has_shared_memory(unit->module))
        rh_build_intrinsic(builder, "llvm.nvvm.barrier.cta.sync.aligned.all", NULL, 0, RH_VALUES(LLVMConstNull(i32)));
    LLVMValueRef next = LLVMBuildAdd(builder, block, stride, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, count, ""), body, exit);
    LLVMAddIncoming(block, (LLVMValueRef[]){first, next}, (LLVMBasicBlockRef[]){entry, last}, 2);
    LLVMPositionBuilderAtEnd(builder, exit);
    LLVMBuildRetVoid(builder);
}

void rh_ptx_fold_grid(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    struct rh_basic_block *last = cfg.loop_count ? NULL : only_return(&cfg);
    LLVMValueRef block_id = LLVMGetNamedFunction(unit->module, "llvm.nvvm.read.ptx.sreg.ctaid.x");
    if (!last || unit->request->facts.flat || !block_id || !LLVMGetFirstUse(block_id) || !can_repeat(&cfg, last))
        return;
    unit->info.folds = has_shared_memory(unit->module) ? FOLDS_WITH_SHARED_MEMORY : FOLDS;
    wrap_in_loop(unit, last->ref);
}
