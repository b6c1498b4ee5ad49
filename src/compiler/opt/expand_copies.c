#include "compiler/opt/expand_copies.h"

#include "compiler/ir/ir.h"
#include "compiler/opt/split_accesses.h"

uint64_t rh_constant_length(LLVMValueRef call)
{
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    return length && LLVMIsNull(LLVMGetOperand(call, 3)) ? LLVMConstIntGetZExtValue(length) : 0;
}

static unsigned argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKindForName("align", 5));
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

unsigned rh_copy_alignment(LLVMValueRef call)
{
    return RH_MIN(argument_alignment(call, 0), argument_alignment(call, !LLVMIsAMemSetInst(call)));
}

/* Takes an integer, or a vector of words. */
static LLVMValueRef repeat_byte(LLVMBuilderRef builder, LLVMValueRef byte, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return LLVMBuildMul(builder, LLVMBuildZExt(builder, byte, type, ""), rh_integer(type, 0x01010101), "");
    LLVMValueRef word = repeat_byte(builder, byte, LLVMGetElementType(type)), result = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        result = LLVMBuildInsertElement(builder, result, word, rh_integer(LLVMTypeOf(word), i), "");
    return result;
}

static LLVMValueRef advance(struct rh_unit *unit, LLVMValueRef pointer, LLVMValueRef offset)
{
    return LLVMIsNull(offset)
               ? pointer
               : LLVMBuildGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), pointer, &offset, 1, "");
}

void rh_build_copy(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef offset, unsigned step, unsigned count)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMTypeRef type = step > 4 ? LLVMVectorType(LLVMInt32TypeInContext(unit->context), step / 4)
                                : LLVMIntTypeInContext(unit->context, 8 * step);
    unsigned alignment = RH_MIN(rh_copy_alignment(call), step);
    bool fills = LLVMIsAMemSetInst(call);
    LLVMValueRef to = advance(unit, LLVMGetOperand(call, 0), offset), values[RH_MOST_EXPANDED_ACCESSES];
    LLVMValueRef from =
        fills ? repeat_byte(builder, LLVMGetOperand(call, 1), type) : advance(unit, LLVMGetOperand(call, 1), offset);
    for (int64_t i = 0; i < count; i++)
        values[i] =
            fills ? from
                  : rh_access_like(LLVMBuildLoad2(builder, type, advance(unit, from, rh_integer(i64, i * step)), ""),
                                   call, alignment);
    for (int64_t i = 0; i < count; i++)
        rh_access_like(LLVMBuildStore(builder, values[i], advance(unit, to, rh_integer(i64, i * step))), call,
                       alignment);
}
