/* The vectoriser sees memory through scalar loads and stores alone; it puts neighbours together again itself. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/opt/split_accesses.h"

enum { MAX_EXPANDED_UNITS = 128, LARGEST_UNIT = 4 };

static unsigned argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", 5));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

static void expand(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1), length = LLVMGetOperand(call, 2);
    if (!LLVMIsAConstantInt(length) || !LLVMIsNull(LLVMGetOperand(call, 3)))
        return;
    bool fills = LLVMIsAMemSetInst(call);
    uint64_t size = LLVMConstIntGetZExtValue(length);
    unsigned alignment = RH_MIN(argument_alignment(call, 0), fills ? LARGEST_UNIT : argument_alignment(call, 1));
    unsigned step = rh_alignment_at(size <= 16 ? LARGEST_UNIT : RH_MIN(alignment, LARGEST_UNIT), size);
    if (size / step > MAX_EXPANDED_UNITS)
        return;

    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, 8 * step);
    LLVMValueRef values[MAX_EXPANDED_UNITS];
    alignment = RH_MIN(alignment, step);
    for (uint64_t at = 0; at < size; at += step)
        values[at / step] =
            fills ? LLVMBuildMul(unit->builder, LLVMBuildZExt(unit->builder, from, type, ""),
                                 rh_integer(type, 0x01010101), "")
                  : rh_access_like(LLVMBuildLoad2(unit->builder, type, rh_build_field_address(unit, from, at), ""),
                                   call, alignment);
    for (uint64_t at = 0; at < size; at += step)
        rh_access_like(LLVMBuildStore(unit->builder, values[at / step], rh_build_field_address(unit, to, at)), call,
                       alignment);
    LLVMInstructionEraseFromParent(call);
}

static void lower_call(struct rh_unit *unit, LLVMValueRef instruction)
{
    static const char *const hints[] = {"llvm.lifetime.",  "llvm.assume",     "llvm.prefetch",
                                        "llvm.invariant.", "llvm.sideeffect", "llvm.experimental.noalias."};
    LLVMValueRef callee = rh_callee(instruction);
    if (LLVMIsAMemIntrinsic(instruction)) {
        expand(unit, instruction);
        return;
    }
    for (size_t i = 0; callee && i < RH_COUNT(hints); i++)
        if (rh_name_starts(callee, hints[i])) {
            if (LLVMGetFirstUse(instruction))
                LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
            LLVMInstructionEraseFromParent(instruction);
            return;
        }
}

void rh_expand_memory_calls(struct rh_unit *unit)
{
    rh_lower_each(unit, lower_call);
}
