/* A long copy is made for one lane after another. Where a lane may write what another is to read, as when a warp
 * permutes structs in place, all lanes read a piece into a buffer of their own before any writes it. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/lockstep/lockstep.h"

enum { PIECE = 512 };

static void stage(struct rh_unit *unit, LLVMValueRef copy)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef i8 = LLVMInt8TypeInContext(unit->context), i64 = LLVMInt64TypeInContext(unit->context);
    rh_position_before(b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(rh_function_of(copy))));
    LLVMValueRef buffer = LLVMBuildAlloca(b, LLVMArrayType2(i8, PIECE), "");
    rh_position_before(b, copy);
    LLVMValueRef length = LLVMBuildZExt(b, LLVMGetOperand(copy, 2), i64, "");

    LLVMBasicBlockRef after = LLVMGetInstructionParent(copy), before = rh_split_before(b, copy);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(unit->context, after, "");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, loop);
    LLVMPositionBuilderAtEnd(b, loop);
    LLVMValueRef done = LLVMBuildPhi(b, i64, "");
    LLVMValueRef size = rh_build_intrinsic(b, "llvm.umin", RH_TYPES(i64),
                                           RH_VALUES(LLVMBuildSub(b, length, done, ""), rh_integer(i64, PIECE)));
    LLVMBuildMemCpy(b, buffer, 1, LLVMBuildGEP2(b, i8, LLVMGetOperand(copy, 1), &done, 1, ""), 1, size);
    LLVMBuildMemCpy(b, LLVMBuildGEP2(b, i8, LLVMGetOperand(copy, 0), &done, 1, ""), 1, buffer, 1, size);
    LLVMValueRef next = LLVMBuildAdd(b, done, rh_integer(i64, PIECE), "");
    LLVMAddIncoming(done, (LLVMValueRef[]){LLVMConstNull(i64), next}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, next, length, ""), loop, after);
    LLVMInstructionEraseFromParent(copy);
}

void rh_stage_copies(struct rh_unit *unit)
{
    LLVMValueRef *copies = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAMemCpyInst(instruction))
                    RH_PUSH(&unit->arena, copies, count, instruction);
    if (!count)
        return;
    struct rh_exchanges exchanges = rh_find_exchanges(unit);
    for (size_t i = 0; i < count; i++)
        if (rh_map_get(&exchanges.roles, copies[i]).number & RH_EXCHANGE_BOTH_ENDS)
            stage(unit, copies[i]);
}
