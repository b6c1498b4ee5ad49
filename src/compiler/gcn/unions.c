/* LLVM 22's code generator splits an `or` of 64 bits in two. If it then finds that half of an operand is all ones, it
 * takes the other operand for the result. So such a half is worked out here. */
#include "compiler/gcn/gcn.h"

enum { MAX_DEPTH = 5 };

struct known {
    uint64_t zeros, ones;
};

static struct known known_bits(LLVMValueRef value, int depth)
{
    if (LLVMIsAConstantInt(value))
        return (struct known){~LLVMConstIntGetZExtValue(value), LLVMConstIntGetZExtValue(value)};
    if (LLVMIsAZExtInst(value))
        return (struct known){UINT64_MAX << rh_integer_bits(LLVMGetOperand(value, 0)), 0};
    if (depth && LLVMIsAFreezeInst(value))
        return known_bits(LLVMGetOperand(value, 0), depth - 1);
    bool chooses = LLVMIsASelectInst(value);
    if (!depth || !(chooses || LLVMIsABinaryOperator(value)))
        return (struct known){0, 0};
    struct known a = known_bits(LLVMGetOperand(value, chooses), depth - 1);
    struct known b = known_bits(LLVMGetOperand(value, chooses + 1), depth - 1);
    bool is_count = (b.zeros | b.ones) == UINT64_MAX && b.ones < 64;
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMSelect:
        return (struct known){a.zeros & b.zeros, a.ones & b.ones};
    case LLVMAnd:
        return (struct known){a.zeros | b.zeros, a.ones & b.ones};
    case LLVMOr:
        return (struct known){a.zeros & b.zeros, a.ones | b.ones};
    case LLVMXor:
        return (struct known){(a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)};
    case LLVMShl:
        return is_count ? (struct known){~(~a.zeros << b.ones), a.ones << b.ones} : (struct known){0, 0};
    case LLVMLShr:
        return is_count ? (struct known){~(~a.zeros >> b.ones), a.ones >> b.ones} : (struct known){0, 0};
    default:
        return (struct known){0, 0};
    }
}

static void guard(struct rh_unit *unit, LLVMValueRef both)
{
    if (LLVMGetInstructionOpcode(both) != LLVMOr || rh_integer_bits(both) != 64 ||
        LLVMIsAConstant(LLVMGetOperand(both, 1)))
        return;
    uint64_t ones = known_bits(both, MAX_DEPTH).ones;
    if ((uint32_t)ones != UINT32_MAX && ones >> 32 != UINT32_MAX)
        return;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef pair = LLVMVectorType(LLVMInt32TypeInContext(unit->context), 2);
    LLVMValueRef other = rh_gcn_word(unit, (uint32_t)ones == UINT32_MAX), halves[2];
    for (unsigned i = 0; i < RH_COUNT(halves); i++)
        halves[i] =
            LLVMBuildExtractElement(builder, LLVMBuildBitCast(builder, LLVMGetOperand(both, i), pair, ""), other, "");
    LLVMValueRef half = LLVMBuildOr(builder, halves[0], halves[1], "");
    LLVMValueRef result = LLVMBuildInsertElement(builder, LLVMConstAllOnes(pair), half, other, "");
    rh_replace(both, LLVMBuildBitCast(builder, result, LLVMTypeOf(both), ""));
}

void rh_gcn_guard_unions(struct rh_unit *unit)
{
    rh_lower_each(unit, guard);
}
