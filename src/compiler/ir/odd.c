#include "compiler/ir/odd.h"

#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

static unsigned size_of(LLVMValueRef real)
{
    return LLVMGetTypeKind(LLVMTypeOf(real)) == LLVMDoubleTypeKind ? 64 : 32;
}

LLVMValueRef rh_build_real_bits(struct rh_unit *unit, LLVMValueRef real)
{
    unsigned bits = size_of(real);
    return LLVMBuildBitCast(unit->builder, real,
                            rh_shaped_like(LLVMIntTypeInContext(unit->context, bits), LLVMTypeOf(real)), "");
}

LLVMValueRef rh_build_odd(struct rh_unit *unit, LLVMValueRef rounded, LLVMValueRef error)
{
    LLVMBuilderRef b = unit->builder;
    LLVMValueRef bits = rh_build_real_bits(unit, rounded), zero = LLVMConstNull(LLVMTypeOf(error));
    LLVMTypeRef integer = LLVMTypeOf(bits);
    LLVMValueRef inexact = LLVMBuildSExt(b, LLVMBuildFCmp(b, LLVMRealONE, error, zero, ""), integer, "");
    LLVMValueRef signs =
        LLVMBuildXor(b, bits, rh_build_real_bits(unit, LLVMBuildFPCast(b, error, LLVMTypeOf(rounded), "")), "");
    LLVMValueRef top = rh_build_constant_like(b, bits, size_of(rounded) - 1);
    LLVMValueRef too_far = LLVMBuildLShr(b, LLVMBuildAnd(b, signs, inexact, ""), top, "");
    bits = LLVMBuildOr(b, LLVMBuildSub(b, bits, too_far, ""), LLVMBuildLShr(b, inexact, top, ""), "");
    return LLVMBuildBitCast(b, bits, LLVMTypeOf(rounded), "");
}
