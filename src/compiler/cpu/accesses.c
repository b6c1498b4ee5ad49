/* The vectoriser sees memory through scalar loads and stores alone; it puts neighbours together again itself. */
#include <llvm-c/Target.h>

#include "compiler/cpu/lower.h"
#include "compiler/ir/effects.h"

enum { MAX_EXPANDED_UNITS = 128, LARGEST_UNIT = 4 };

static unsigned alignment_at(unsigned alignment, uint64_t offset)
{
    return offset ? RH_MIN(alignment, offset & -offset) : alignment;
}

static LLVMValueRef access_like(LLVMValueRef access, LLVMValueRef model, unsigned alignment)
{
    static const char *const kept[] = {"alias.scope", "noalias"};
    LLVMSetAlignment(access, alignment);
    for (size_t i = 0; i < RH_COUNT(kept); i++)
        if (rh_metadata(model, kept[i]))
            rh_set_metadata(access, kept[i], LLVMValueAsMetadata(rh_metadata(model, kept[i])));
    return access;
}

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
    unsigned step = alignment_at(size <= 16 ? LARGEST_UNIT : RH_MIN(alignment, LARGEST_UNIT), size);
    if (size / step > MAX_EXPANDED_UNITS)
        return;

    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, 8 * step);
    LLVMValueRef values[MAX_EXPANDED_UNITS];
    alignment = RH_MIN(alignment, step);
    for (uint64_t at = 0; at < size; at += step)
        values[at / step] =
            fills ? LLVMBuildMul(unit->builder, LLVMBuildZExt(unit->builder, from, type, ""),
                                 rh_integer(type, 0x01010101), "")
                  : access_like(LLVMBuildLoad2(unit->builder, type, rh_build_field_address(unit, from, at), ""), call,
                                alignment);
    for (uint64_t at = 0; at < size; at += step)
        access_like(LLVMBuildStore(unit->builder, values[at / step], rh_build_field_address(unit, to, at)), call,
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

/* Stores `value`, or loads if it is NULL. */
static LLVMValueRef split(struct rh_unit *unit, LLVMValueRef access, LLVMTypeRef type, uint64_t offset,
                          LLVMValueRef value)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    LLVMBuilderRef builder = unit->builder;
    if (!rh_is_compound(type)) {
        LLVMValueRef pointer = rh_build_field_address(unit, rh_accessed_pointer(access), offset);
        LLVMValueRef part =
            value ? LLVMBuildStore(builder, value, pointer) : LLVMBuildLoad2(builder, type, pointer, "");
        LLVMSetVolatile(part, LLVMGetVolatile(access));
        return access_like(part, access, alignment_at(LLVMGetAlignment(access), offset));
    }
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < rh_member_count(type); i++) {
        LLVMTypeRef member = rh_member_type(type, i);
        uint64_t at = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMOffsetOfElement(layout, type, i)
                                                                  : i * LLVMABISizeOfType(layout, member);
        LLVMValueRef part = split(unit, access, member, offset + at, value ? rh_build_member(builder, value, i) : NULL);
        result = value ? result : rh_build_with_member(builder, result, i, part);
    }
    return result;
}

static void lower_access(struct rh_unit *unit, LLVMValueRef instruction)
{
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
        return;
    LLVMValueRef value = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    LLVMTypeRef type = LLVMTypeOf(value ? value : instruction);
    bool packs_bits = LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
                      LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), LLVMGetElementType(type)) % 8;
    if (!rh_is_compound(type) || packs_bits || LLVMIsAtomic(instruction))
        return;
    LLVMValueRef loaded = split(unit, instruction, type, 0, value);
    if (!value)
        LLVMReplaceAllUsesWith(instruction, loaded);
    LLVMInstructionEraseFromParent(instruction);
}

void rh_split_accesses(struct rh_unit *unit)
{
    rh_lower_each(unit, lower_access);
}
