/* A quick bound on an index, from the few operations that made it. */
#include "compiler/cpu/shape/analysis.h"
#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 6 };

#define UNBOUNDED UINT32_MAX

static uint64_t bound(LLVMValueRef value, unsigned depth)
{
    unsigned bits = rh_shape_bits(LLVMTypeOf(value));
    uint64_t any = bits && bits < 32 ? (UINT64_C(1) << bits) - 1 : UNBOUNDED;
    if (LLVMIsAConstantInt(value) && bits)
        return RH_MIN(LLVMConstIntGetZExtValue(value), UNBOUNDED);
    if (!depth || !bits)
        return any;
    if (LLVMIsAZExtInst(value) || LLVMIsATruncInst(value))
        return RH_MIN(bound(LLVMGetOperand(value, 0), depth - 1), any);
    if (!LLVMIsABinaryOperator(value) && rh_extremum(value) != LLVMIntULT)
        return any;
    uint64_t a = bound(LLVMGetOperand(value, 0), depth - 1), b = bound(LLVMGetOperand(value, 1), depth - 1);
    bool by_constant = LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMCall:
    case LLVMAnd:
        return RH_MIN(a, b);
    case LLVMAdd:
    case LLVMOr:
    case LLVMXor:
        return RH_MIN(a + b, any);
    case LLVMURem:
        return by_constant && b && b < UNBOUNDED ? b - 1 : any;
    case LLVMLShr:
        return by_constant && b < bits ? RH_MIN((a < UNBOUNDED || bits <= 32 ? a : UINT64_MAX) >> b, any) : any;
    default:
        return any;
    }
}

uint64_t rh_index_bound(LLVMValueRef index)
{
    return bound(index, MAX_DEPTH);
}
