#include "compiler/analysis/bits.h"

#include "compiler/ir/ir.h"

enum { MAX_DEPTH = 8 };

static uint64_t possible(LLVMValueRef value, unsigned depth);

static uint64_t of_operand(LLVMValueRef value, unsigned index, unsigned depth)
{
    return possible(LLVMGetOperand(value, index), depth + 1);
}

static uint64_t of_shift(LLVMValueRef shift, unsigned depth)
{
    int64_t distance = rh_small_constant(LLVMGetOperand(shift, 1));
    if (distance <= 0 || distance >= 64)
        return UINT64_MAX;
    uint64_t bits = of_operand(shift, 0, depth);
    return rh_opcode_of(shift) == LLVMShl ? bits << distance : bits >> distance;
}

/* A product whose rows do not overlap has no carries: that is how a byte is repeated. */
static uint64_t of_product(LLVMValueRef product, unsigned depth)
{
    uint64_t row = of_operand(product, 0, depth), sum = 0;
    for (uint64_t rows = of_operand(product, 1, depth); rows; rows &= rows - 1) {
        if (sum & row << __builtin_ctzll(rows))
            return UINT64_MAX;
        sum |= row << __builtin_ctzll(rows);
    }
    return sum;
}

static uint64_t of_instruction(LLVMValueRef value, unsigned depth)
{
    switch (rh_opcode_of(value)) {
    case LLVMAnd:
        return of_operand(value, 0, depth) & of_operand(value, 1, depth);
    case LLVMOr:
    case LLVMXor:
        return of_operand(value, 0, depth) | of_operand(value, 1, depth);
    case LLVMSelect:
        return of_operand(value, 1, depth) | of_operand(value, 2, depth);
    case LLVMZExt:
    case LLVMTrunc:
        return of_operand(value, 0, depth);
    case LLVMShl:
    case LLVMLShr:
        return of_shift(value, depth);
    case LLVMMul:
        return of_product(value, depth);
    default:
        return UINT64_MAX;
    }
}

static uint64_t possible(LLVMValueRef value, unsigned depth)
{
    unsigned bits = rh_integer_bits(value);
    if (!bits || bits > 64)
        return UINT64_MAX;
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetZExtValue(value);
    return (depth < MAX_DEPTH ? of_instruction(value, depth) : UINT64_MAX) & UINT64_MAX >> (64 - bits);
}

uint64_t rh_possible_bits(LLVMValueRef value)
{
    return possible(value, 0);
}
