/* Logic, shifts and fields of bits. */
#include "compiler/inline_ptx/machine.h"

static LLVMValueRef invert(struct rh_ptx_machine *m, LLVMValueRef value)
{
    return LLVMBuildNot(m->builder, value, "");
}

void rh_ptx_logic(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1);
    if (is_named(m, "not cnot"))
        deliver(m, is_named(m, "not") ? invert(m, a) : test(m, LLVMIntEQ, a, 0));
    else
        deliver(m, binary(m, is_named(m, "and") ? LLVMAnd : is_named(m, "or") ? LLVMOr : LLVMXor, a, source(m, 2)));
}

/* The bits of `ones` where the mask is set, and elsewhere those of `zeros`. */
static LLVMValueRef blend(struct rh_ptx_machine *m, LLVMValueRef mask, LLVMValueRef ones, LLVMValueRef zeros)
{
    return binary(m, LLVMXor, zeros, binary(m, LLVMAnd, mask, binary(m, LLVMXor, ones, zeros)));
}

/* Each input halves the table. What is constant folds away. */
static LLVMValueRef look_up(struct rh_ptx_machine *m, LLVMValueRef table, unsigned first, const LLVMValueRef *inputs,
                            unsigned count)
{
    if (!count)
        return resize(m, element(m, table, 1, first), 32, true);
    LLVMValueRef zeros = look_up(m, table, first, inputs + 1, count - 1);
    return blend(m, *inputs, look_up(m, table, first + (1 << (count - 1)), inputs + 1, count - 1), zeros);
}

void rh_ptx_look_up(struct rh_ptx_machine *m)
{
    LLVMValueRef a = source(m, 1), b = source(m, 2), c = source(m, 3);
    deliver(m, look_up(m, source(m, 4), 0, RH_VALUES(a, b, c)));
}

/* By a word, which may be the width or more. */
static LLVMValueRef shift(struct rh_ptx_machine *m, LLVMOpcode opcode, LLVMValueRef value, LLVMValueRef count)
{
    unsigned bits = rh_integer_bits(value);
    LLVMValueRef fits = test(m, LLVMIntULT, count, bits);
    count = opcode == LLVMAShr ? choose(m, fits, count, like(count, bits - 1)) : apply(m, LLVMAnd, count, bits - 1);
    LLVMValueRef shifted = binary(m, opcode, value, resize(m, count, bits, false));
    return opcode == LLVMAShr ? shifted : choose(m, fits, shifted, like(value, 0));
}

static LLVMOpcode rightward(const struct rh_ptx_machine *m)
{
    return is_signed(m, 0) ? LLVMAShr : LLVMLShr;
}

void rh_ptx_shift(struct rh_ptx_machine *m)
{
    LLVMValueRef value = source(m, 1);
    deliver(m, shift(m, is_named(m, "shl") ? LLVMShl : rightward(m), value, source_as(m, 2, 32)));
}

void rh_ptx_funnel(struct rh_ptx_machine *m)
{
    LLVMValueRef low = source(m, 1), high = source(m, 2), count = source(m, 3);
    LLVMValueRef shifted = intrinsic(m, has(m, "l") ? "llvm.fshl" : "llvm.fshr", RH_VALUES(high, low, count));
    deliver(m, has(m, "wrap") ? shifted : choose(m, test(m, LLVMIntULT, count, 32), shifted, has(m, "l") ? low : high));
}

void rh_ptx_scan_bits(struct rh_ptx_machine *m)
{
    unsigned top = m->in->types->bits - 1;
    LLVMValueRef a = source(m, 1);
    if (is_named(m, "popc brev")) {
        deliver(m, intrinsic(m, is_named(m, "popc") ? "llvm.ctpop" : "llvm.bitreverse", &a, 1));
        return;
    }
    if (is_signed(m, 0))
        a = binary(m, LLVMXor, a, apply(m, LLVMAShr, a, top));
    LLVMValueRef zeros = resize(m, intrinsic(m, "llvm.ctlz", RH_VALUES(a, number(m, 1, 0))), 32, false);
    if (has(m, "shiftamt"))
        zeros = choose(m, test(m, LLVMIntEQ, a, 0), like(zeros, -1), zeros);
    else if (is_named(m, "bfind"))
        zeros = binary(m, LLVMSub, like(zeros, top), zeros);
    deliver(m, zeros);
}

static LLVMValueRef low_bits(struct rh_ptx_machine *m, LLVMValueRef length)
{
    return invert(m, shift(m, LLVMShl, number(m, m->in->types->bits, -1), length));
}

/* Keeps that many low bits, and extends the last of them if the type has a sign. */
static LLVMValueRef extend(struct rh_ptx_machine *m, LLVMValueRef value, LLVMValueRef length)
{
    if (!is_signed(m, 0))
        return binary(m, LLVMAnd, value, low_bits(m, length));
    LLVMValueRef spare = intrinsic(m, "llvm.usub.sat", RH_VALUES(like(length, rh_integer_bits(value)), length));
    return shift(m, LLVMAShr, shift(m, LLVMShl, value, spare), spare);
}

/* A position or a length. NVIDIA's code for 64 bits looks at the whole word, though the manual takes one byte. */
static LLVMValueRef bound(struct rh_ptx_machine *m, unsigned operand)
{
    bool is_whole = has(m, "clamp") || m->in->types->bits == 64;
    return apply(m, LLVMAnd, source_as(m, operand, 32), is_whole ? -1 : has(m, "wrap") ? 31 : 255);
}

void rh_ptx_field(struct rh_ptx_machine *m)
{
    LLVMValueRef length = bound(m, m->in->operand_count - 1);
    if (is_named(m, "szext")) {
        deliver(m, extend(m, source(m, 1), length));
        return;
    }
    LLVMValueRef position = bound(m, m->in->operand_count - 2);
    if (is_named(m, "bfe")) {
        deliver(m, extend(m, shift(m, rightward(m), source(m, 1), position), length));
        return;
    }
    LLVMValueRef mask = shift(m, LLVMShl, low_bits(m, length), position);
    if (is_named(m, "bmsk")) {
        deliver(m, mask);
        return;
    }
    LLVMValueRef inserted = shift(m, LLVMShl, source(m, 1), position);
    deliver(m, blend(m, mask, inserted, source(m, 2)));
}

void rh_ptx_permute(struct rh_ptx_machine *m)
{
    /* The four selectors of each mode, of which two bits choose one. */
    static const struct {
        const char *name;
        int64_t selectors;
    } modes[] = {{"f4e", 0x6543543243213210}, {"b4e", 0x0123701267015670}, {"rc8", 0x3333222211110000},
                 {"ecl", 0x3333322232113210}, {"ecr", 0x3210221011100000}, {"rc16", 0x3232101032321010}};
    LLVMValueRef low = source(m, 1), high = source(m, 2), selector = source(m, 3);
    for (size_t i = 0; i < RH_COUNT(modes); i++)
        if (has(m, modes[i].name)) {
            LLVMValueRef offset = apply(m, LLVMMul, apply(m, LLVMAnd, selector, 3), 16);
            selector = resize(m, shift(m, LLVMLShr, number(m, 64, modes[i].selectors), offset), 32, false);
        }
    deliver(m, rh_build_call(m->builder, "__rh_ptx_permute", LLVMTypeOf(low), RH_VALUES(low, high, selector)));
}
