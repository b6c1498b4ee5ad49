/* Bounds on the bytes of a word, which say whether a dot product can use instructions that saturate. */
#include "compiler/analysis/bits.h"
#include "compiler/cpu/arith/arith.h"

enum { WORD = 4, MAX_DEPTH = 4 };

static const struct rh_bounds any = {INT8_MIN, INT8_MAX};

static struct rh_bounds of_word(LLVMValueRef word, unsigned depth);

static struct rh_bounds either(struct rh_bounds a, struct rh_bounds b)
{
    return (struct rh_bounds){RH_MIN(a.low, b.low), RH_MAX(a.high, b.high)};
}

static struct rh_bounds from_bits(LLVMValueRef value, unsigned place)
{
    int8_t bits = (int8_t)(rh_possible_bits(value) >> 8 * place);
    return LLVMIsAConstantInt(value) ? (struct rh_bounds){bits, bits} : bits < 0 ? any : (struct rh_bounds){0, bits};
}

static bool is_call_of(LLVMValueRef value, const char *name)
{
    return rh_callee(value) && rh_name_starts(rh_callee(value), name);
}

static struct rh_bounds of_byte(LLVMValueRef byte, unsigned depth)
{
    if (depth == MAX_DEPTH)
        return from_bits(byte, 0);
    if (LLVMIsAExtractElementInst(byte) && LLVMIsABitCastInst(LLVMGetOperand(byte, 0)))
        return of_word(LLVMGetOperand(LLVMGetOperand(byte, 0), 0), depth + 1);
    bool adds = rh_opcode_of(byte) == LLVMAdd || is_call_of(byte, "llvm.sadd.sat.");
    if (!adds && rh_opcode_of(byte) != LLVMSub && !is_call_of(byte, "llvm.ssub.sat."))
        return from_bits(byte, 0);
    struct rh_bounds a = of_byte(LLVMGetOperand(byte, 0), depth + 1), b = of_byte(LLVMGetOperand(byte, 1), depth + 1);
    struct rh_bounds exact = {a.low + (adds ? b.low : -b.high), a.high + (adds ? b.high : -b.low)};
    return exact.low >= any.low && exact.high <= any.high ? exact : any;
}

static struct rh_bounds of_word(LLVMValueRef word, unsigned depth)
{
    if (rh_integer_bits(word) != 8 * WORD)
        return any;
    if (depth < MAX_DEPTH && is_call_of(word, RH_PICK_NAME))
        return either(of_word(LLVMGetOperand(word, 0), depth + 1), of_word(LLVMGetOperand(word, 1), depth + 1));
    struct rh_pack pack;
    bool has_bytes = depth < MAX_DEPTH && LLVMIsABitCastInst(word) && rh_find_parts(LLVMGetOperand(word, 0), &pack) &&
                     pack.count == WORD;
    struct rh_bounds bounds = {INT8_MAX, INT8_MIN};
    for (unsigned i = 0; i < WORD; i++)
        bounds = either(bounds, has_bytes ? of_byte(pack.parts[i], depth + 1) : from_bits(word, i));
    return bounds;
}

struct rh_bounds rh_byte_bounds(LLVMValueRef word)
{
    return of_word(word, 0);
}
