/* Reads and writes operands, whose types in the source may be narrower or wider than the instruction's. */
#include "compiler/dialect/words.h"
#include "compiler/inline_ptx/machine.h"

LLVMValueRef rh_ptx_variable(struct rh_ptx_machine *m, LLVMValueRef function, LLVMTypeRef type)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(m->unit->context);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    LLVMBuildStore(builder, LLVMConstNull(type), variable);
    LLVMDisposeBuilder(builder);
    return variable;
}

static bool is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

LLVMValueRef rh_ptx_cast(struct rh_ptx_machine *m, LLVMValueRef value, LLVMTypeRef type, bool is_signed)
{
    LLVMTypeRef from = LLVMTypeOf(value), bits = integer_type(m, rh_bit_count(from));
    if (from == type || (is_pointer(from) && is_pointer(type)))
        return from == type ? value : LLVMBuildPointerCast(m->builder, value, type, "");
    value = LLVMBuildCast(m->builder, is_pointer(from) ? LLVMPtrToInt : LLVMBitCast, value, bits, "");
    value = resize(m, value, rh_bit_count(type), is_signed);
    return LLVMBuildCast(m->builder, is_pointer(type) ? LLVMIntToPtr : LLVMBitCast, value, type, "");
}

static LLVMValueRef home_of(struct rh_ptx_machine *m, struct rh_ptx_register *reg)
{
    if (!reg->home)
        reg->home = rh_ptx_variable(m, m->function, integer_type(m, reg->bits));
    return reg->home;
}

LLVMValueRef rh_ptx_contents(struct rh_ptx_machine *m, struct rh_ptx_register *reg)
{
    LLVMValueRef home = home_of(m, reg);
    return LLVMBuildLoad2(m->builder, LLVMGetAllocatedType(home), home, "");
}

static LLVMValueRef read_constant(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand,
                                  struct rh_ptx_type type)
{
    unsigned bits = type.bits * type.count;
    if (operand->kind == RH_PTX_INTEGER ? !is_real(type) : operand->real_bits == bits)
        return number(m, bits, bits == 1 ? operand->integer != 0 : operand->integer);
    if (type.bits != 32 && type.bits != 64) {
        m->objection = "the constant does not fit its type";
        return number(m, bits, 0);
    }
    double real = operand->kind == RH_PTX_REAL ? operand->real : (double)operand->integer;
    return LLVMConstBitCast(LLVMConstReal(rh_ptx_real_type(m, bits), real), integer_type(m, bits));
}

/* Of each part of a vector. */
static unsigned share_of(struct rh_ptx_machine *m, const struct rh_ptx_operand *vector, unsigned bits)
{
    if (bits % (8 * vector->count))
        m->objection = "the vector does not fit its type";
    return m->objection ? 0 : bits / vector->count;
}

LLVMValueRef rh_ptx_read(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, struct rh_ptx_type type)
{
    unsigned bits = type.bits * type.count;
    LLVMValueRef value = number(m, bits, 0);
    switch (operand->kind) {
    case RH_PTX_REGISTER:
        value = rh_ptx_cast(m, rh_ptx_contents(m, operand->reg), LLVMTypeOf(value), false);
        return operand->is_inverted ? LLVMBuildNot(m->builder, value, "") : value;
    case RH_PTX_SPECIAL:
        return resize(m, rh_ptx_special(m, operand->name), bits, false);
    case RH_PTX_VECTOR:
        type = (struct rh_ptx_type){"", RH_PTX_BITS, share_of(m, operand, bits), 1};
        for (unsigned i = 0; type.bits && i < operand->count; i++)
            value = with_element(m, value, i, rh_ptx_read(m, &operand->parts[i], type));
        return value;
    case RH_PTX_ABSENT:
        return value;
    default:
        return read_constant(m, operand, type);
    }
}

void rh_ptx_write(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, LLVMValueRef value, bool is_signed)
{
    if (operand->kind == RH_PTX_PAIR)
        operand = operand->parts;
    if (operand->kind == RH_PTX_REGISTER) {
        LLVMValueRef home = home_of(m, operand->reg);
        LLVMBuildStore(m->builder, rh_ptx_cast(m, value, LLVMGetAllocatedType(home), is_signed), home);
    } else if (operand->kind == RH_PTX_VECTOR) {
        unsigned bits = share_of(m, operand, rh_integer_bits(value));
        for (unsigned i = 0; bits && i < operand->count; i++)
            rh_ptx_write(m, &operand->parts[i], element(m, value, bits, i), false);
    }
}

/* A pointer stays one, so that the optimiser still knows where it points. */
void rh_ptx_move(struct rh_ptx_machine *m)
{
    const struct rh_ptx_operand *from = &m->in->operands[1];
    bool is_whole = from->kind == RH_PTX_REGISTER && from->reg->bits == m->in->types->bits && !from->is_inverted &&
                    m->in->operands->kind == RH_PTX_REGISTER;
    deliver(m, is_whole ? rh_ptx_contents(m, from->reg) : source(m, 1));
}
