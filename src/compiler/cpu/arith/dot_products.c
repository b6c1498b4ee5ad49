/* Dot products of the bytes or the shorts in two words, which devlib/cpu/dots.c leaves as calls. A name ends with
 * whether each factor is signed, and the bits of a part: rh.dot.us8. */
#include <string.h>

#include "compiler/cpu/arith/arith.h"

struct dot {
    bool is_signed[2];
    unsigned bits;
};

static bool read_dot(LLVMValueRef call, struct dot *dot)
{
    if (!rh_callee(call) || !rh_name_starts(rh_callee(call), RH_DOT_PREFIX))
        return false;
    const char *form = rh_name(rh_callee(call)) + strlen(RH_DOT_PREFIX);
    *dot = (struct dot){{form[0] == 's', form[1] == 's'}, form[2] == '8' ? 8 : 16};
    return true;
}

static LLVMValueRef constant_like(LLVMBuilderRef builder, LLVMValueRef like, int64_t value)
{
    LLVMTypeRef type = LLVMTypeOf(like);
    unsigned count = rh_member_count(type);
    return count ? rh_build_splat(builder, rh_integer(LLVMGetElementType(type), value), count)
                 : rh_integer(type, value);
}

/* Extends part `index` of each integer of `whole` bits. */
static LLVMValueRef take_part(LLVMBuilderRef builder, LLVMValueRef value, unsigned whole, unsigned bits, unsigned index,
                              bool is_signed)
{
    value = LLVMBuildShl(builder, value, constant_like(builder, value, whole - bits * (index + 1)), "");
    return LLVMBuildBinOp(builder, is_signed ? LLVMAShr : LLVMLShr, value, constant_like(builder, value, whole - bits),
                          "");
}

/* For scalars and vectors alike. `in` has the two factors and the sum. */
static LLVMValueRef spell(LLVMBuilderRef builder, const struct dot *dot, const LLVMValueRef *in)
{
    LLVMValueRef sum = in[2];
    for (unsigned i = 0; i < 32 / dot->bits; i++) {
        LLVMValueRef a = take_part(builder, in[0], 32, dot->bits, i, dot->is_signed[0]);
        LLVMValueRef b = take_part(builder, in[1], 32, dot->bits, i, dot->is_signed[1]);
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, a, b, ""), "");
    }
    return sum;
}

static LLVMValueRef as_parts(struct rh_emitter *e, LLVMValueRef words, unsigned bits)
{
    LLVMTypeRef part = LLVMIntTypeInContext(e->simd->unit->context, bits);
    return LLVMBuildBitCast(e->builder, words, LLVMVectorType(part, rh_member_count(LLVMTypeOf(words)) * 32 / bits),
                            "");
}

/* Bytes are two products of shorts: the even ones and the odd. */
static LLVMValueRef by_shorts(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    LLVMValueRef sum = NULL;
    for (unsigned i = 0; i < 16 / dot->bits; i++) {
        LLVMValueRef a = take_part(e->builder, as_parts(e, in[0], 16), 16, dot->bits, i, dot->is_signed[0]);
        LLVMValueRef b = take_part(e->builder, as_parts(e, in[1], 16), 16, dot->bits, i, dot->is_signed[1]);
        LLVMValueRef products =
            rh_build_intrinsic(e->builder, e->simd->processor->dot_shorts, NULL, 0, RH_VALUES(a, b));
        sum = sum ? LLVMBuildAdd(e->builder, sum, products, "") : products;
    }
    return LLVMBuildAdd(e->builder, in[2], sum, "");
}

static LLVMValueRef add_byte_products(struct rh_emitter *e, LLVMValueRef sum, LLVMValueRef a, LLVMValueRef b)
{
    return rh_build_intrinsic(e->builder, e->simd->processor->dot_bytes, NULL, 0,
                              RH_VALUES(sum, as_parts(e, a, 8), as_parts(e, b, 8)));
}

/* The instruction multiplies unsigned bytes by signed ones. Flipping the top bits of a factor changes its kind, and
 * adds to it what those bits alone are worth in the new kind. */
static LLVMValueRef by_bytes(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    if (dot->is_signed[0] != dot->is_signed[1])
        return add_byte_products(e, in[2], in[0], in[1]);
    LLVMValueRef flipped[] = {in[0], in[1]}, tops[] = {in[0], in[1]};
    unsigned odd_one = !dot->is_signed[0];
    tops[odd_one] = constant_like(e->builder, in[0], 0x80808080);
    flipped[odd_one] = LLVMBuildXor(e->builder, in[odd_one], tops[odd_one], "");
    return LLVMBuildSub(e->builder, add_byte_products(e, in[2], flipped[0], flipped[1]),
                        add_byte_products(e, LLVMConstNull(LLVMTypeOf(in[2])), tops[0], tops[1]), "");
}

LLVMValueRef rh_widen_dot(struct rh_emitter *e, LLVMValueRef call)
{
    const struct rh_processor *processor = e->simd->processor;
    struct dot dot;
    LLVMValueRef vectors[3], in[3], parts[RH_MAX_WIDTH];
    if (!read_dot(call, &dot))
        return NULL;
    for (unsigned i = 0; i < RH_COUNT(vectors); i++)
        vectors[i] = rh_vector(e, LLVMGetOperand(call, i));
    unsigned lanes = processor->vector_bytes / sizeof(uint32_t);
    if (!processor->dot_shorts || e->width < lanes || !rh_pass_choose(e->simd->unit, RH_PASS_PACKED_DOTS))
        return spell(e->builder, &dot, vectors);
    for (unsigned first = 0; first < e->width; first += lanes) {
        /* Poison in an idle lane must not spoil the others in the processor's own intrinsics. */
        for (unsigned i = 0; i < RH_COUNT(in); i++)
            in[i] = LLVMBuildFreeze(e->builder, rh_slice(e, vectors[i], first, lanes), "");
        parts[first / lanes] = (dot.bits == 8 && processor->dot_bytes ? by_bytes : by_shorts)(e, &dot, in);
    }
    return rh_concat(e, parts, e->width / lanes);
}

void rh_spell_dots(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (!rh_name_starts(function, RH_DOT_PREFIX))
            continue;
        RH_EACH_USE (use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            LLVMValueRef in[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
            struct dot dot;
            rh_position_before(unit->builder, call);
            if (read_dot(call, &dot))
                rh_replace(call, spell(unit->builder, &dot, in));
        }
    }
}
