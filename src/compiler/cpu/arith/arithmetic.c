/* The vector form of each instruction that has no effects. None keeps its promises not to wrap, which idle lanes
 * would break. */
#include "compiler/cpu/arith/arith.h"

static LLVMValueRef input(struct rh_emitter *e, LLVMValueRef instruction, unsigned index)
{
    return rh_vector(e, LLVMGetOperand(instruction, index));
}

static LLVMValueRef with_math_flags(LLVMValueRef result, LLVMValueRef instruction)
{
    if (LLVMIsAInstruction(result) && LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(instruction));
    return result;
}

static LLVMValueRef binary(struct rh_emitter *e, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (rh_is_division(opcode))
        return rh_divide(e, instruction);
    LLVMValueRef a = input(e, instruction, 0), b = input(e, instruction, 1);
    return with_math_flags(LLVMBuildBinOp(e->builder, opcode, a, b, ""), instruction);
}

static LLVMValueRef convert(struct rh_emitter *e, LLVMValueRef cast, LLVMOpcode opcode)
{
    return LLVMBuildCast(e->builder, opcode, input(e, cast, 0), rh_wide(e, LLVMTypeOf(cast)), "");
}

static LLVMValueRef scalar_if_uniform(struct rh_emitter *e, LLVMValueRef operand)
{
    struct rh_traits traits = rh_traits_of(e->analysis, operand);
    return rh_surely_uniform(&traits) ? rh_scalar(e, operand, 0) : rh_vector(e, operand);
}

static LLVMValueRef address(struct rh_emitter *e, LLVMValueRef gep)
{
    unsigned count = rh_input_count(gep);
    LLVMValueRef *inputs = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        inputs[i] = scalar_if_uniform(e, LLVMGetOperand(gep, i));
    LLVMValueRef result =
        LLVMBuildGEP2(e->builder, LLVMGetGEPSourceElementType(gep), *inputs, inputs + 1, count - 1, "");
    return rh_member_count(LLVMTypeOf(result)) ? result : rh_splat(e, result, e->width);
}

static LLVMValueRef select_lanes(struct rh_emitter *e, LLVMValueRef instruction)
{
    if (rh_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
        return NULL;
    LLVMValueRef condition = scalar_if_uniform(e, LLVMGetOperand(instruction, 0));
    LLVMValueRef a = input(e, instruction, 1);
    return rh_blend(e, condition, a, input(e, instruction, 2));
}

/* A bit cast to or from a short vector goes through an integer that holds all its elements, the first lowest. */
static LLVMValueRef repack(struct rh_emitter *e, LLVMValueRef instruction)
{
    LLVMTypeRef from = LLVMTypeOf(LLVMGetOperand(instruction, 0)), to = LLVMTypeOf(instruction);
    LLVMContextRef context = e->simd->unit->context;
    LLVMBuilderRef b = e->builder;
    unsigned bits = LLVMSizeOfTypeInBits(e->analysis->layout, from);
    if (bits > 64)
        return NULL;
    LLVMValueRef at_once = rh_widen_packed(e, instruction);
    if (at_once)
        return at_once;
    LLVMTypeRef whole = LLVMIntTypeInContext(context, bits);
    LLVMValueRef source = input(e, instruction, 0), packed = LLVMConstNull(rh_wide(e, whole));
    for (unsigned count = RH_MAX(rh_member_count(from), 1), i = 0; i < count; i++) {
        LLVMValueRef part = rh_member_count(from) ? rh_get_member(e, source, i) : source;
        part = LLVMBuildBitCast(b, part, rh_wide(e, LLVMIntTypeInContext(context, bits / count)), "");
        part = LLVMBuildZExt(b, LLVMBuildFreeze(b, part, ""), LLVMTypeOf(packed), "");
        part = LLVMBuildShl(b, part, rh_integers(e, whole, i * bits / count), "");
        packed = LLVMBuildOr(b, packed, part, "");
    }
    if (!rh_member_count(to))
        return LLVMBuildBitCast(b, packed, rh_wide(e, to), "");
    LLVMValueRef result = LLVMGetPoison(rh_wide(e, to));
    for (unsigned count = rh_member_count(to), i = 0; i < count; i++) {
        LLVMValueRef part = LLVMBuildLShr(b, packed, rh_integers(e, whole, i * bits / count), "");
        part = LLVMBuildTrunc(b, part, rh_wide(e, LLVMIntTypeInContext(context, bits / count)), "");
        result = rh_set_member(e, result, i, LLVMBuildBitCast(b, part, rh_wide(e, LLVMGetElementType(to)), ""));
    }
    return result;
}

static LLVMValueRef insert_at(struct rh_emitter *e, LLVMValueRef aggregate, const unsigned *path, unsigned length,
                              LLVMValueRef member)
{
    if (length > 1)
        member = insert_at(e, rh_get_member(e, aggregate, *path), path + 1, length - 1, member);
    return rh_set_member(e, aggregate, *path, member);
}

static LLVMValueRef member(struct rh_emitter *e, LLVMValueRef instruction, bool inserts)
{
    const unsigned *path;
    unsigned length = 1, element;
    if (LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction)) {
        path = LLVMGetIndices(instruction);
        length = LLVMGetNumIndices(instruction);
    } else {
        LLVMValueRef index = LLVMGetOperand(instruction, 1 + inserts);
        if (!LLVMIsAConstantInt(index))
            return NULL;
        element = LLVMConstIntGetZExtValue(index) % rh_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
        path = &element;
    }
    LLVMValueRef aggregate = input(e, instruction, 0);
    if (inserts)
        return insert_at(e, aggregate, path, length, input(e, instruction, 1));
    for (unsigned i = 0; i < length; i++)
        aggregate = rh_get_member(e, aggregate, path[i]);
    return aggregate;
}

static LLVMValueRef on_scalars(struct rh_emitter *e, LLVMValueRef instruction, LLVMOpcode opcode)
{
    if (opcode == LLVMGetElementPtr)
        return address(e, instruction);
    if (LLVMIsABinaryOperator(instruction))
        return binary(e, instruction);
    if (LLVMIsACastInst(instruction))
        return convert(e, instruction, opcode);
    if (opcode == LLVMFNeg)
        return LLVMBuildFNeg(e->builder, input(e, instruction, 0), "");
    if (opcode != LLVMICmp && opcode != LLVMFCmp)
        return NULL;
    LLVMValueRef a = input(e, instruction, 0), b = input(e, instruction, 1);
    return opcode == LLVMICmp ? LLVMBuildICmp(e->builder, LLVMGetICmpPredicate(instruction), a, b, "")
                              : LLVMBuildFCmp(e->builder, LLVMGetFCmpPredicate(instruction), a, b, "");
}

LLVMValueRef rh_widen(struct rh_emitter *e, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMCall:
        return rh_widen_call(e, instruction);
    case LLVMSelect:
        return select_lanes(e, instruction);
    case LLVMFreeze:
        return LLVMBuildFreeze(e->builder, input(e, instruction, 0), "");
    case LLVMExtractValue:
    case LLVMExtractElement:
        return member(e, instruction, false);
    case LLVMInsertValue:
    case LLVMInsertElement:
        return member(e, instruction, true);
    default:
        if (!rh_member_count(LLVMTypeOf(instruction)) && !rh_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
            return on_scalars(e, instruction, opcode);
        return opcode == LLVMBitCast ? repack(e, instruction) : NULL;
    }
}
