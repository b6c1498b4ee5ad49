#include "compiler/ir/compound.h"

#include "compiler/ir/ir.h"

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

LLVMTypeRef rh_shaped_like(LLVMTypeRef element, LLVMTypeRef like)
{
    return rh_member_count(like) ? LLVMVectorType(element, rh_member_count(like)) : element;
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

LLVMValueRef rh_build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned count)
{
    LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    LLVMTypeRef order = LLVMVectorType(LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(scalar))), count);
    return LLVMBuildShuffleVector(builder, rh_build_with_member(builder, poison, 0, scalar), poison,
                                  LLVMConstNull(order), "");
}

LLVMValueRef rh_build_constant_like(LLVMBuilderRef builder, LLVMValueRef like, int64_t value)
{
    LLVMTypeRef type = LLVMTypeOf(like);
    unsigned count = rh_member_count(type);
    return count ? rh_build_splat(builder, rh_integer(LLVMGetElementType(type), value), count)
                 : rh_integer(type, value);
}

LLVMValueRef rh_build_shuffle(LLVMBuilderRef builder, struct rh_arena *arena, LLVMValueRef a, LLVMValueRef b,
                              const int *indices, unsigned first, unsigned count)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(a)));
    LLVMValueRef *constants = RH_NEW(arena, LLVMValueRef, count);
    int available = (int)rh_member_count(LLVMTypeOf(a)) * (b ? 2 : 1);
    for (unsigned i = 0; i < count; i++) {
        int index = indices ? indices[i] : (int)(first + i);
        constants[i] = index < 0 || index >= available ? LLVMGetPoison(i32) : LLVMConstInt(i32, index, false);
    }
    return LLVMBuildShuffleVector(builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)), LLVMConstVector(constants, count),
                                  "");
}
