/* Comparisons, and the choices that they make. */
#include "compiler/inline_ptx/machine.h"

LLVMValueRef rh_ptx_order(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b, bool is_signed)
{
    static const struct {
        const char *names;
        LLVMIntPredicate of_unsigned, of_signed;
    } orders[] = {{"eq", LLVMIntEQ, LLVMIntEQ},      {"ne", LLVMIntNE, LLVMIntNE},
                  {"lt lo", LLVMIntULT, LLVMIntSLT}, {"le ls", LLVMIntULE, LLVMIntSLE},
                  {"gt hi", LLVMIntUGT, LLVMIntSGT}, {"ge hs", LLVMIntUGE, LLVMIntSGE}};
    size_t i = 0;
    while (i + 1 < RH_COUNT(orders) && !has(m, orders[i].names))
        i++;
    is_signed &= !has(m, "lo ls hi hs");
    return LLVMBuildICmp(m->builder, is_signed ? orders[i].of_signed : orders[i].of_unsigned, a, b, "");
}

static LLVMRealPredicate order_of_reals(const struct rh_ptx_machine *m)
{
    static const char *const names[] = {[LLVMRealOEQ] = "eq",  [LLVMRealONE] = "ne",  [LLVMRealOLT] = "lt",
                                        [LLVMRealOLE] = "le",  [LLVMRealOGT] = "gt",  [LLVMRealOGE] = "ge",
                                        [LLVMRealUEQ] = "equ", [LLVMRealUNE] = "neu", [LLVMRealULT] = "ltu",
                                        [LLVMRealULE] = "leu", [LLVMRealUGT] = "gtu", [LLVMRealUGE] = "geu",
                                        [LLVMRealORD] = "num", [LLVMRealUNO] = "nan"};
    LLVMRealPredicate order = LLVMRealOEQ;
    while (order < LLVMRealUNE && !has(m, names[order]))
        order++;
    return order;
}

static LLVMValueRef compare_elements(struct rh_ptx_machine *m, struct rh_ptx_type type, unsigned index)
{
    LLVMValueRef a = source(m, 1), b = source(m, 2);
    if (!is_real(type))
        return rh_ptx_order(m, a, b, type.kind == RH_PTX_SIGNED);
    a = rh_ptx_decode(m, a, type, index);
    return LLVMBuildFCmp(m->builder, order_of_reals(m), a, rh_ptx_decode(m, b, type, index), "");
}

static LLVMValueRef combine(struct rh_ptx_machine *m, LLVMValueRef holds)
{
    if (!has(m, "and or xor"))
        return holds;
    return binary(m, has(m, "and") ? LLVMAnd : has(m, "or") ? LLVMOr : LLVMXor, holds, source_as(m, 3, 1));
}

/* What set gives for true. */
static int64_t truth_in(struct rh_ptx_type type)
{
    return !is_real(type) ? -1 : type.bits == 32 ? 0x3f800000 : type.kind == RH_PTX_BFLOAT ? 0x3f80 : 0x3c00;
}

/* The second predicate is the opposite of the first, or else is for the upper halves. */
void rh_ptx_compare(struct rh_ptx_machine *m)
{
    struct rh_ptx_type to = *m->in->types, from = m->in->types[m->in->type_count - 1];
    if (has(m, "and or xor") != (m->in->operand_count == 4))
        m->objection = "a fourth operand goes with .and, .or or .xor";
    LLVMValueRef first = compare_elements(m, from, 0);
    LLVMValueRef second = from.count == 2 ? compare_elements(m, from, 1) : LLVMBuildNot(m->builder, first, "");
    first = combine(m, first);
    second = combine(m, second);
    if (is_named(m, "setp")) {
        rh_ptx_write(m, m->in->operands, first, false);
        deliver_second(m, second);
        return;
    }
    if (is_real(to) ? to.count != from.count : from.count == 2 && to.bits != 32)
        m->objection = "its types do not fit each other";
    LLVMValueRef result = number(m, to.bits * to.count, 0);
    LLVMValueRef truth = number(m, to.bits * to.count / from.count, truth_in(to));
    for (unsigned i = 0; i < from.count; i++)
        result = with_element(m, result, i, choose(m, i ? second : first, truth, like(truth, 0)));
    deliver(m, result);
}

void rh_ptx_select(struct rh_ptx_machine *m)
{
    const struct rh_ptx_instruction *in = m->in;
    LLVMValueRef a = rh_ptx_read(m, &in->operands[1], *in->types), b = rh_ptx_read(m, &in->operands[2], *in->types);
    LLVMValueRef c = is_named(m, "selp") ? source_as(m, 3, 1) : source(m, 3);
    if (is_named(m, "slct") && is_real(in->types[1])) {
        c = rh_ptx_decode(m, c, in->types[1], 0);
        c = LLVMBuildFCmp(m->builder, LLVMRealOGE, c, LLVMConstNull(LLVMTypeOf(c)), "");
    } else if (is_named(m, "slct")) {
        c = test(m, LLVMIntSGE, c, 0);
    }
    deliver(m, choose(m, c, a, b));
}

void rh_ptx_classify(struct rh_ptx_machine *m)
{
    /* As llvm.is.fpclass numbers them. To PTX, zero is normal. */
    enum { NOT_NUMBER = 0x3, INFINITE = 0x204, NORMAL = 0x168, SUBNORMAL = 0x90 };
    unsigned classes = (has(m, "notanumber") ? NOT_NUMBER : 0) | (has(m, "infinite number") ? INFINITE : 0) |
                       (has(m, "normal finite number") ? NORMAL : 0) |
                       (has(m, "subnormal finite number") ? SUBNORMAL : 0);
    LLVMValueRef real = rh_ptx_decode(m, source(m, 1), *m->in->types, 0);
    deliver(m, intrinsic(m, "llvm.is.fpclass", RH_VALUES(real, number(m, 32, classes))));
}
