#include "compiler/cfg/clone.h"

void *rh_clone_of(const struct rh_map *clones, void *original)
{
    void *clone = rh_map_get(clones, original).pointer;
    return clone ? clone : original;
}

/* LLVM-C cannot change the blocks of a phi, so its copy starts empty. */
void rh_clone_instruction(LLVMBuilderRef builder, struct rh_map *clones, LLVMValueRef original)
{
    LLVMValueRef clone;
    if (LLVMIsAPHINode(original))
        clone = LLVMBuildPhi(builder, LLVMTypeOf(original), "");
    else
        LLVMInsertIntoBuilder(builder, clone = LLVMInstructionClone(original));
    rh_map_at(clones, original)->pointer = clone;
}

void rh_bind_clone(const struct rh_map *clones, LLVMValueRef original)
{
    LLVMValueRef clone = rh_clone_of(clones, original);
    for (int i = 0; i < LLVMGetNumOperands(original); i++) {
        LLVMValueRef operand = rh_clone_of(clones, LLVMGetOperand(original, i));
        if (LLVMIsAPHINode(original))
            LLVMAddIncoming(clone, &operand,
                            &(LLVMBasicBlockRef){rh_clone_of(clones, LLVMGetIncomingBlock(original, i))}, 1);
        else
            LLVMSetOperand(clone, i, operand);
    }
}

void rh_clone_blocks(LLVMBuilderRef builder, struct rh_map *clones, const LLVMBasicBlockRef *blocks, size_t count,
                     LLVMBasicBlockRef place)
{
    LLVMContextRef context = LLVMGetValueContext(LLVMBasicBlockAsValue(place));
    for (size_t i = 0; i < count; i++) {
        LLVMBasicBlockRef clone = LLVMInsertBasicBlockInContext(context, place, "");
        rh_map_at(clones, blocks[i])->pointer = clone;
        LLVMPositionBuilderAtEnd(builder, clone);
        RH_EACH_INSTRUCTION (instruction, blocks[i])
            rh_clone_instruction(builder, clones, instruction);
    }
    for (size_t i = 0; i < count; i++)
        RH_EACH_INSTRUCTION (instruction, blocks[i])
            rh_bind_clone(clones, instruction);
}
