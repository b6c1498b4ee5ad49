#include "compiler/ir/compound.h"

bool rh_is_compound(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind;
}

unsigned rh_member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

LLVMTypeRef rh_member_type(LLVMTypeRef type, unsigned index)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                       : LLVMGetElementType(type);
}

/* An element's index as an operand, or NULL for an aggregate, whose index is part of the instruction. */
static LLVMValueRef element_index(LLVMValueRef compound, unsigned index)
{
    if (LLVMGetTypeKind(LLVMTypeOf(compound)) != LLVMVectorTypeKind)
        return NULL;
    return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetValueContext(compound)), index, false);
}

LLVMValueRef rh_build_member(LLVMBuilderRef builder, LLVMValueRef compound, unsigned index)
{
    LLVMValueRef element = element_index(compound, index);
    return element ? LLVMBuildExtractElement(builder, compound, element, "")
                   : LLVMBuildExtractValue(builder, compound, index, "");
}

LLVMValueRef rh_build_with_member(LLVMBuilderRef builder, LLVMValueRef compound, unsigned index, LLVMValueRef member)
{
    LLVMValueRef element = element_index(compound, index);
    return element ? LLVMBuildInsertElement(builder, compound, member, element, "")
                   : LLVMBuildInsertValue(builder, compound, member, index, "");
}
