/* Arithmetic on integers. */
#include "compiler/inline_ptx/machine.h"

static LLVMValueRef is_below(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildICmp(m->builder, LLVMIntULT, a, b, "");
}

/* As on NVIDIA's GPUs, a subtraction adds the complement, and so sets the flag if it does not borrow. */
static LLVMValueRef add_with_carry(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b, bool subtracts)
{
    LLVMOpcode opcode = subtracts ? LLVMSub : LLVMAdd;
    LLVMValueRef first = binary(m, opcode, a, b), total = first;
    LLVMValueRef wrapped = subtracts ? is_below(m, a, b) : is_below(m, first, a);
    if (is_named(m, "addc subc madc")) {
        LLVMValueRef flag = LLVMBuildLoad2(m->builder, integer_type(m, 32), rh_ptx_carry_flag(m, m->function), "");
        flag = resize(m, apply(m, LLVMXor, flag, subtracts), rh_integer_bits(a), false);
        total = binary(m, opcode, first, flag);
        wrapped = binary(m, LLVMOr, wrapped, subtracts ? is_below(m, first, flag) : is_below(m, total, first));
    }
    if (has(m, "cc"))
        LLVMBuildStore(m->builder, apply(m, LLVMXor, resize(m, wrapped, 32, false), subtracts),
                       rh_ptx_carry_flag(m, m->function));
    return total;
}

static LLVMValueRef add(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b, bool subtracts)
{
    if (has(m, "sat"))
        return intrinsic(m, subtracts ? "llvm.ssub.sat" : "llvm.sadd.sat", RH_VALUES(a, b));
    if (has(m, "cc") || is_named(m, "addc subc madc"))
        return add_with_carry(m, a, b, subtracts);
    return binary(m, subtracts ? LLVMSub : LLVMAdd, a, b);
}

void rh_ptx_add(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1), b = source(m, 2);
    deliver(m, add(m, a, b, is_named(m, "sub*")));
}

static LLVMValueRef factor(struct rh_ptx_machine *m, unsigned operand)
{
    LLVMValueRef value = source(m, operand);
    if (is_named(m, "mul24 mad24"))
        value = apply(m, is_signed(m, 0) ? LLVMAShr : LLVMLShr, apply(m, LLVMShl, value, 8), 8);
    return has(m, "lo") ? value : resize(m, value, 2 * m->in->types->bits, is_signed(m, 0));
}

void rh_ptx_multiply(struct rh_ptx_machine *m)
{
    unsigned bits = m->in->types->bits;
    LLVMValueRef a = factor(m, 1), product = binary(m, LLVMMul, a, factor(m, 2));
    if (has(m, "hi"))
        product = resize(m, apply(m, LLVMLShr, product, is_named(m, "mul24 mad24") ? 16 : bits), bits, false);
    deliver(m, is_named(m, "mul*") ? product : add(m, product, source_as(m, 3, rh_integer_bits(product)), false));
}

void rh_ptx_divide(struct rh_ptx_machine *m)
{
    static const LLVMOpcode opcodes[2][2] = {{LLVMURem, LLVMSRem}, {LLVMUDiv, LLVMSDiv}};
    /* Frozen, since the builder would fold a division of constants by zero to poison. */
    LLVMValueRef a = LLVMBuildFreeze(m->builder, source(m, 1), "");
    deliver(m, binary(m, opcodes[is_named(m, "div")][is_signed(m, 0)], a, source(m, 2)));
}

void rh_ptx_negate(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1);
    deliver(m, is_named(m, "neg") ? LLVMBuildNeg(m->builder, a, "")
                                  : intrinsic(m, "llvm.abs", RH_VALUES(a, number(m, 1, 0))));
}

static LLVMValueRef extremum(struct rh_ptx_machine *m, bool is_largest, LLVMValueRef a, LLVMValueRef b)
{
    static const char *const names[2][2] = {{"llvm.umin", "llvm.smin"}, {"llvm.umax", "llvm.smax"}};
    return intrinsic(m, names[is_largest][is_signed(m, 0)], RH_VALUES(a, b));
}

void rh_ptx_extremum(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1), result = extremum(m, is_named(m, "max"), a, source(m, 2));
    deliver(m, has(m, "relu") ? extremum(m, true, result, like(result, 0)) : result);
}

void rh_ptx_distance(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1), b = source(m, 2), larger = extremum(m, true, a, b);
    LLVMValueRef distance = binary(m, LLVMSub, larger, extremum(m, false, a, b));
    deliver(m, binary(m, LLVMAdd, distance, source(m, 3)));
}

void rh_ptx_dot(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1), b = source(m, 2), sum = source(m, 3);
    if (is_named(m, "dp4a"))
        sum = rh_build_call(m->builder, "__rh_dot4", LLVMTypeOf(sum),
                            RH_VALUES(a, b, sum, number(m, 1, is_signed(m, 0)), number(m, 1, is_signed(m, 1))));
    for (unsigned i = 0; is_named(m, "dp2a") && i < 2; i++) {
        LLVMValueRef half = resize(m, element(m, a, 16, i), 32, is_signed(m, 0));
        LLVMValueRef byte = resize(m, element(m, b, 8, i + 2 * has(m, "hi")), 32, is_signed(m, 1));
        sum = binary(m, LLVMAdd, sum, binary(m, LLVMMul, half, byte));
    }
    deliver(m, sum);
}
