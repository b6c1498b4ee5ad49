/* What LLVM would make a call for each lane: fused arithmetic on halves, all of it on bfloat16, and conversions to
 * either that must round only once. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/ir/odd.h"

static bool is_kind(LLVMValueRef value, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

/* Rounds a float or a double to either narrow type. */
static LLVMValueRef narrow(struct rh_unit *unit, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMBuilderRef b = unit->builder;
    if (is_kind(value, LLVMDoubleTypeKind)) {
        LLVMValueRef single = LLVMBuildFPTrunc(b, value, LLVMFloatTypeInContext(unit->context), "");
        value =
            rh_build_odd(unit, single, LLVMBuildFSub(b, value, LLVMBuildFPExt(b, single, LLVMTypeOf(value), ""), ""));
    }
    if (LLVMGetTypeKind(type) == LLVMHalfTypeKind)
        return LLVMBuildFPTrunc(b, value, type, "");
    LLVMValueRef bits = rh_build_real_bits(unit, value);
    LLVMTypeRef i32 = LLVMTypeOf(bits);
    LLVMValueRef last = LLVMBuildAnd(b, LLVMBuildLShr(b, bits, rh_integer(i32, 16), ""), rh_integer(i32, 1), "");
    LLVMValueRef rounded = LLVMBuildAdd(b, LLVMBuildAdd(b, bits, last, ""), rh_integer(i32, 0x7fff), "");
    LLVMValueRef quiet = LLVMBuildOr(b, bits, rh_integer(i32, 1 << 22), "");
    bits = LLVMBuildSelect(b, LLVMBuildFCmp(b, LLVMRealUNO, value, value, ""), quiet, rounded, "");
    bits = LLVMBuildLShr(b, bits, rh_integer(i32, 16), "");
    return LLVMBuildBitCast(b, LLVMBuildTrunc(b, bits, LLVMInt16TypeInContext(unit->context), ""), type, "");
}

/* The product is exact in the wider type, and Knuth's two-sum gives the error of the addition. */
static LLVMValueRef fused(struct rh_unit *unit, const LLVMValueRef operands[static 3], LLVMTypeRef wide)
{
    LLVMBuilderRef b = unit->builder;
    LLVMValueRef in[3];
    for (unsigned i = 0; i < RH_COUNT(in); i++)
        in[i] = LLVMBuildFPExt(b, operands[i], rh_shaped_like(wide, LLVMTypeOf(operands[i])), "");
    LLVMValueRef product = LLVMBuildFMul(b, in[0], in[1], ""), sum = LLVMBuildFAdd(b, product, in[2], "");
    LLVMValueRef added = LLVMBuildFSub(b, sum, product, "");
    LLVMValueRef lost = LLVMBuildFSub(b, product, LLVMBuildFSub(b, sum, added, ""), "");
    return rh_build_odd(unit, sum, LLVMBuildFAdd(b, lost, LLVMBuildFSub(b, in[2], added, ""), ""));
}

LLVMValueRef rh_build_fused_halves(struct rh_unit *unit, const LLVMValueRef in[static 3])
{
    return LLVMBuildFPTrunc(unit->builder, fused(unit, in, LLVMFloatTypeInContext(unit->context)), LLVMTypeOf(in[0]),
                            "");
}

/* A float has over twice the digits of a bfloat16, so rounding such a result twice does no harm. */
static LLVMValueRef in_floats(struct rh_unit *unit, LLVMValueRef binary)
{
    LLVMTypeRef single = LLVMFloatTypeInContext(unit->context);
    LLVMValueRef first = LLVMBuildFPExt(unit->builder, LLVMGetOperand(binary, 0), single, "");
    return LLVMBuildBinOp(unit->builder, LLVMGetInstructionOpcode(binary), first,
                          LLVMBuildFPExt(unit->builder, LLVMGetOperand(binary, 1), single, ""), "");
}

static void lower(struct rh_unit *unit, LLVMValueRef instruction)
{
    bool is_bfloat = is_kind(instruction, LLVMBFloatTypeKind);
    if (!is_bfloat && !is_kind(instruction, LLVMHalfTypeKind))
        return;
    LLVMValueRef wide = NULL;
    if (rh_callee(instruction) && rh_name_starts(rh_callee(instruction), "llvm.fma."))
        wide = fused(unit,
                     (LLVMValueRef[]){LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
                                      LLVMGetOperand(instruction, 2)},
                     is_bfloat ? LLVMDoubleTypeInContext(unit->context) : LLVMFloatTypeInContext(unit->context));
    else if (is_bfloat && LLVMIsABinaryOperator(instruction))
        wide = in_floats(unit, instruction);
    else if (LLVMIsAFPTruncInst(instruction) &&
             (is_bfloat || is_kind(LLVMGetOperand(instruction, 0), LLVMDoubleTypeKind)))
        wide = LLVMGetOperand(instruction, 0);
    if (wide)
        rh_replace(instruction, narrow(unit, wide, LLVMTypeOf(instruction)));
}

void rh_lower_narrow_floats(struct rh_unit *unit)
{
    rh_lower_each(unit, lower);
}
