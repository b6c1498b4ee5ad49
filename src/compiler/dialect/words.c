#include "compiler/dialect/words.h"

#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

static bool is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

unsigned rh_bit_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) <= RH_SPACE_PRIVATE ? 64 : 0;
    case LLVMVectorTypeKind:
        return is_pointer(LLVMGetElementType(type)) ? 0
                                                    : LLVMGetVectorSize(type) * rh_bit_count(LLVMGetElementType(type));
    default:
        return 0;
    }
}

unsigned rh_word_count(LLVMTypeRef type)
{
    unsigned count = (rh_bit_count(type) + 31) / 32;
    return count <= RH_MAX_WORDS ? count : 0;
}

static LLVMTypeRef integer(LLVMTypeRef like, unsigned bits)
{
    return LLVMIntTypeInContext(LLVMGetTypeContext(like), bits);
}

static LLVMTypeRef words_type(LLVMTypeRef type)
{
    return rh_word_count(type) == 1 ? integer(type, 32) : LLVMVectorType(integer(type, 32), rh_word_count(type));
}

LLVMValueRef rh_build_word(LLVMBuilderRef builder, LLVMValueRef value, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned count = rh_word_count(type);
    if (index >= count)
        return LLVMConstNull(integer(type, 32));
    if (is_pointer(type))
        value = LLVMBuildPtrToInt(builder, value, integer(type, 64), "");
    if (rh_bit_count(type) % 32)
        value = LLVMBuildZExt(builder, LLVMBuildBitCast(builder, value, integer(type, rh_bit_count(type)), ""),
                              integer(type, 32 * count), "");
    value = LLVMBuildBitCast(builder, value, words_type(type), "");
    return count == 1 ? value : rh_build_member(builder, value, index);
}

LLVMValueRef rh_build_from_words(LLVMBuilderRef builder, LLVMTypeRef type, const LLVMValueRef *words)
{
    unsigned count = rh_word_count(type);
    LLVMValueRef value = count == 1 ? words[0] : LLVMGetPoison(words_type(type));
    for (unsigned i = 0; count > 1 && i < count; i++)
        value = rh_build_with_member(builder, value, i, words[i]);
    if (is_pointer(type))
        return LLVMBuildIntToPtr(builder, LLVMBuildBitCast(builder, value, integer(type, 64), ""), type, "");
    if (rh_bit_count(type) % 32)
        value = LLVMBuildTrunc(builder, LLVMBuildBitCast(builder, value, integer(type, 32 * count), ""),
                               integer(type, rh_bit_count(type)), "");
    return LLVMBuildBitCast(builder, value, type, "");
}

LLVMValueRef rh_build_resized(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (is_pointer(LLVMTypeOf(value)) && is_pointer(type))
        return LLVMBuildPointerCast(builder, value, type, "");
    LLVMValueRef words[RH_MAX_WORDS] = {0};
    for (unsigned i = 0; i < rh_word_count(type); i++)
        words[i] = rh_build_word(builder, value, i);
    return rh_build_from_words(builder, type, words);
}
