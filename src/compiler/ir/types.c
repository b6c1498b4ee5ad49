#include "compiler/ir/types.h"

#include "compiler/ir/compound.h"

static LLVMTypeRef retype_struct(struct rh_retyping *retyping, LLVMTypeRef type)
{
    unsigned count = rh_member_count(type);
    LLVMTypeRef *members = RH_NEW(retyping->known.arena, LLVMTypeRef, count);
    bool changed = false;
    for (unsigned i = 0; i < count; i++)
        changed |= (members[i] = rh_retype(retyping, rh_member_type(type, i))) != rh_member_type(type, i);
    return changed ? LLVMStructTypeInContext(LLVMGetTypeContext(type), members, count, LLVMIsPackedStruct(type)) : type;
}

LLVMTypeRef rh_retype(struct rh_retyping *retyping, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMArrayType2(rh_retype(retyping, LLVMGetElementType(type)), LLVMGetArrayLength2(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return retyping->substitute(type);
    LLVMTypeRef result = rh_map_get(&retyping->known, type).pointer;
    if (!result) {
        result = retype_struct(retyping, type);
        rh_map_at(&retyping->known, type)->pointer = result;
    }
    return result;
}

LLVMValueRef rh_constant_compound(LLVMTypeRef type, LLVMValueRef *members)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMConstNamedStruct(type, members, rh_member_count(type));
    case LLVMArrayTypeKind:
        return LLVMConstArray2(LLVMGetElementType(type), members, rh_member_count(type));
    default:
        return LLVMConstVector(members, rh_member_count(type));
    }
}
