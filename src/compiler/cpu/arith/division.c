/* No common processor divides vectors of integers, so their quotients come from floating-point ones. */
#include "compiler/cpu/arith/arith.h"

/* More than the four roundings of an estimate can add, so that it is never too large. */
#define SHORTFALL 0x1p-50

struct division {
    LLVMValueRef quotient, remainder;
};

static struct division finish(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, LLVMValueRef quotient)
{
    return (struct division){quotient, LLVMBuildSub(builder, a, LLVMBuildMul(builder, quotient, b, ""), "")};
}

/* A floating-point quotient is exact once truncated, if its significand is wider than the integers. */
static struct division divide_short(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b, bool is_signed, unsigned bits)
{
    LLVMContextRef context = e->simd->unit->context;
    LLVMTypeRef real = rh_wide(e, bits <= 16 ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context));
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef dividend = LLVMBuildCast(e->builder, to_real, a, real, "");
    LLVMValueRef ratio = LLVMBuildFDiv(e->builder, dividend, LLVMBuildCast(e->builder, to_real, b, real, ""), "");
    return finish(e->builder, a, b,
                  LLVMBuildCast(e->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, LLVMTypeOf(a), ""));
}

static struct division estimate(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, LLVMValueRef reciprocal)
{
    LLVMValueRef ratio =
        LLVMBuildFMul(builder, LLVMBuildUIToFP(builder, a, LLVMTypeOf(reciprocal), ""), reciprocal, "");
    return finish(builder, a, b, LLVMBuildFPToUI(builder, ratio, LLVMTypeOf(a), ""));
}

/* The first estimate is short by less than 2^15, and with that of its remainder by at most 1. */
static struct division divide_long(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = e->builder;
    LLVMTypeRef real = LLVMDoubleTypeInContext(e->simd->unit->context);
    LLVMValueRef nearly_one = rh_splat(e, LLVMConstReal(real, 1 - SHORTFALL), e->width);
    LLVMValueRef reciprocal = LLVMBuildFDiv(builder, nearly_one, LLVMBuildUIToFP(builder, b, rh_wide(e, real), ""), "");
    struct division first = estimate(builder, a, b, reciprocal),
                    second = estimate(builder, first.remainder, b, reciprocal);
    LLVMValueRef is_short = LLVMBuildICmp(builder, LLVMIntUGE, second.remainder, b, "");
    LLVMValueRef sum = LLVMBuildAdd(builder, first.quotient, second.quotient, "");
    return (struct division){
        LLVMBuildAdd(builder, sum, LLVMBuildZExt(builder, is_short, LLVMTypeOf(a), ""), ""),
        LLVMBuildSelect(builder, is_short, LLVMBuildSub(builder, second.remainder, b, ""), second.remainder, "")};
}

static struct division divide_signed_long(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef size = rh_with_sign_of(builder, a, a);
    struct division sizes = divide_long(e, size, rh_with_sign_of(builder, b, b));
    LLVMValueRef quotient = rh_with_sign_of(builder, sizes.quotient, LLVMBuildXor(builder, a, b, ""));
    return (struct division){quotient, rh_with_sign_of(builder, sizes.remainder, a)};
}

static bool is_power_of_two(LLVMValueRef divisor)
{
    return LLVMIsAConstantInt(divisor) && __builtin_popcountll(LLVMConstIntGetZExtValue(divisor)) == 1;
}

LLVMValueRef rh_divide(struct rh_emitter *e, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(instruction));
    bool is_long = bits == 64 && e->simd->processor->long_integers && !is_power_of_two(divisor);
    bool multiplies = !is_long && LLVMIsAConstant(divisor); /* LLVM does so instead */
    if (!multiplies && ((bits > 32 && !is_long) || !rh_pass_choose(e->simd->unit, RH_PASS_DIVIDE_AS_FLOATS)))
        return NULL;
    LLVMValueRef a = rh_vector(e, LLVMGetOperand(instruction, 0)), b = rh_vector(e, divisor);
    if (multiplies)
        return LLVMBuildBinOp(e->builder, opcode, a, b, "");
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    struct division result = !is_long    ? divide_short(e, a, b, is_signed, bits)
                             : is_signed ? divide_signed_long(e, a, b)
                                         : divide_long(e, a, b);
    return opcode == LLVMSDiv || opcode == LLVMUDiv ? result.quotient : result.remainder;
}
