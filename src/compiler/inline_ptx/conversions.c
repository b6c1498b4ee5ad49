/* cvt, whose first type is the result's. */
#include <stdio.h>

#include "compiler/inline_ptx/machine.h"

void rh_ptx_resize(struct rh_ptx_machine *m)
{
    unsigned to = m->in->types[0].bits, from = m->in->types[1].bits;
    LLVMValueRef value = source(m, 1);
    if (has(m, "sat") && is_signed(m, 1) && to < from)
        value = saturate(m, value, to, is_signed(m, 0));
    else if (has(m, "sat") && is_signed(m, 1) && !is_signed(m, 0))
        value = intrinsic(m, "llvm.smax", RH_VALUES(value, like(value, 0)));
    else if (has(m, "sat") && !is_signed(m, 1) && to <= from)
        value = intrinsic(m, "llvm.umin",
                          RH_VALUES(value, like(value, (int64_t)(UINT64_MAX >> (64 - to + is_signed(m, 0))))));
    deliver(m, resize(m, value, to, is_signed(m, 1)));
}

static LLVMValueRef whole(struct rh_ptx_machine *m, LLVMValueRef real)
{
    static const char *const names[] = {"llvm.rint", "llvm.floor", "llvm.ceil", "llvm.trunc"};
    return has(m, "rni rmi rpi rzi") ? intrinsic(m, names[rh_ptx_rounding(m)], &real, 1) : real;
}

/* Always saturates. A NaN gives zero, or the top bit alone if either type has 64 bits. */
void rh_ptx_to_integer(struct rh_ptx_machine *m)
{
    struct rh_ptx_type to = m->in->types[0], from = m->in->types[1];
    LLVMValueRef real = rh_ptx_decode(m, source(m, 1), from, 0);
    real = has(m, "rzi") ? real : whole(m, real);
    LLVMValueRef value =
        rh_build_intrinsic(m->builder, is_signed(m, 0) || to.bits < 32 ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                           RH_TYPES(integer_type(m, RH_MAX(to.bits, 32)), LLVMTypeOf(real)), &real, 1);
    if (to.bits < 32)
        value = resize(m, saturate(m, value, to.bits, is_signed(m, 0)), to.bits, false);
    if (to.bits == 64 || from.bits == 64) {
        LLVMValueRef is_nan = LLVMBuildFCmp(m->builder, LLVMRealUNO, real, real, "");
        value = choose(m, is_nan, like(value, (int64_t)(UINT64_MAX << (to.bits - 1))), value);
    }
    deliver(m, value);
}

/* For a result of 16 bits, the real is exact, or else beyond that format's range. */
static LLVMValueRef from_integer(struct rh_ptx_machine *m, LLVMValueRef value)
{
    struct rh_ptx_type to = m->in->types[0], from = m->in->types[1];
    unsigned bits = to.bits == 64 || (to.kind == RH_PTX_BFLOAT && from.bits == 32) ? 64 : 32;
    LLVMTypeRef type = rh_ptx_real_type(m, bits);
    if (rh_ptx_rounding(m) == RH_PTX_NEAREST || to.bits == 16 || from.bits < bits)
        return LLVMBuildCast(m->builder, is_signed(m, 1) ? LLVMSIToFP : LLVMUIToFP, value, type, "");
    char name[32];
    snprintf(name, sizeof name, "__ocml_cvt%s_f%u_%c64", rh_ptx_rounding_name(m), bits, is_signed(m, 1) ? 's' : 'u');
    return rh_build_call(m->builder, name, type, RH_VALUES(resize(m, value, 64, is_signed(m, 1))));
}

/* Of two sources, the first gives the upper half. */
void rh_ptx_to_real(struct rh_ptx_machine *m)
{
    struct rh_ptx_type to = m->in->types[0], from = m->in->types[1];
    LLVMValueRef result = number(m, to.bits * to.count, 0);
    for (unsigned index = 0; index < to.count; index++) {
        LLVMValueRef value = source(m, to.count - index);
        value = is_real(from) ? whole(m, rh_ptx_decode(m, value, from, 0)) : from_integer(m, value);
        result = with_element(m, result, index, rh_ptx_encode(m, value, to));
    }
    deliver(m, result);
}
