#include "compiler/opt/split_accesses.h"

#include <llvm-c/Target.h>

#include "compiler/analysis/effects.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

unsigned rh_alignment_at(unsigned alignment, uint64_t offset)
{
    return offset ? RH_MIN(alignment, offset & -offset) : alignment;
}

LLVMValueRef rh_access_like(LLVMValueRef access, LLVMValueRef model, unsigned alignment)
{
    static const char *const kept[] = {"alias.scope", "noalias"};
    LLVMSetAlignment(access, alignment);
    for (size_t i = 0; i < RH_COUNT(kept); i++)
        if (rh_metadata(model, kept[i]))
            rh_set_metadata(access, kept[i], LLVMValueAsMetadata(rh_metadata(model, kept[i])));
    return access;
}

/* The elements of a vector of bits have no addresses. */
static bool has_parts(LLVMTargetDataRef layout, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return rh_is_compound(type);
    return LLVMSizeOfTypeInBits(layout, LLVMGetElementType(type)) ==
           8 * LLVMABISizeOfType(layout, LLVMGetElementType(type));
}

/* Stores `value`, or loads if it is NULL. */
static LLVMValueRef split(struct rh_unit *unit, LLVMValueRef access, LLVMTypeRef type, uint64_t offset,
                          LLVMValueRef value)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    LLVMBuilderRef builder = unit->builder;
    if (!has_parts(layout, type)) {
        LLVMValueRef distance = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
        LLVMValueRef pointer =
            LLVMBuildGEP2(builder, LLVMInt8TypeInContext(unit->context), rh_accessed_pointer(access), &distance, 1, "");
        LLVMValueRef part =
            value ? LLVMBuildStore(builder, value, pointer) : LLVMBuildLoad2(builder, type, pointer, "");
        LLVMSetVolatile(part, LLVMGetVolatile(access));
        return rh_access_like(part, access, rh_alignment_at(LLVMGetAlignment(access), offset));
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

void rh_split_access(struct rh_unit *unit, LLVMValueRef instruction)
{
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
        return;
    LLVMTypeRef type = rh_accessed_type(instruction);
    if (!has_parts(LLVMGetModuleDataLayout(unit->module), type) || LLVMIsAtomic(instruction))
        return;
    rh_position_before(unit->builder, instruction);
    LLVMValueRef value = LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    rh_replace(instruction, split(unit, instruction, type, 0, value));
}

void rh_split_accesses(struct rh_unit *unit)
{
    rh_lower_each(unit, rh_split_access);
}
