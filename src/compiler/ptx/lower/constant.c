/* AMD's constant address space is ordinary global memory, and NVIDIA's, which has the same number, is a bank of its
 * own. So a pointer of that type holds a generic address here, and is never read through or converted as it is. */
#include "compiler/analysis/pointers.h"
#include "compiler/ptx/lower/lower.h"

LLVMValueRef rh_ptx_reinterpret(struct rh_unit *unit, LLVMValueRef pointer, unsigned space)
{
    LLVMValueRef address = LLVMBuildPtrToInt(unit->builder, pointer, LLVMInt64TypeInContext(unit->context), "");
    return LLVMBuildIntToPtr(unit->builder, address, LLVMPointerTypeInContext(unit->context, space), "");
}

static bool is_constant_pointer(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == RH_SPACE_CONSTANT;
}

/* Takes a constant pointer that is not an offset from another. */
static void convert_root(struct rh_unit *unit, LLVMValueRef root, LLVMValueRef place)
{
    while (LLVMIsAPHINode(place))
        place = LLVMGetNextInstruction(place);
    rh_position_before(unit->builder, place);
    if (LLVMIsAAddrSpaceCastInst(root)) {
        LLVMValueRef source = LLVMGetOperand(root, 0), kept = rh_ptx_reinterpret(unit, source, RH_SPACE_CONSTANT);
        rh_redirect_reads(unit, root, source);
        LLVMReplaceAllUsesWith(root, kept);
    } else if (LLVMIsAIntToPtrInst(root) && LLVMIsAPtrToIntInst(LLVMGetOperand(root, 0)) &&
               !is_constant_pointer(LLVMGetOperand(LLVMGetOperand(root, 0), 0))) {
        rh_redirect_reads(unit, root, LLVMGetOperand(LLVMGetOperand(root, 0), 0));
    } else {
        rh_redirect_reads(unit, root, rh_ptx_reinterpret(unit, root, RH_SPACE_GENERIC));
    }
}

void rh_ptx_leave_constant_bank(struct rh_unit *unit, LLVMValueRef function)
{
    LLVMValueRef *roots = NULL;
    size_t count = 0;
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (is_constant_pointer(instruction) && !LLVMIsAGetElementPtrInst(instruction))
                RH_PUSH(&unit->arena, roots, count, instruction);
    for (size_t i = 0; i < count; i++)
        convert_root(unit, roots[i], LLVMGetNextInstruction(roots[i]));
    RH_EACH (LLVMValueRef, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        if (is_constant_pointer(parameter))
            convert_root(unit, parameter, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}
