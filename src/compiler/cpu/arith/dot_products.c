/* Dot products of the bytes or the shorts in two words, which devlib/cpu/dots.c leaves as calls. A name ends with
 * whether each factor is signed, and the bits of a part: rh.parts.dot.us8. */
#include <string.h>

#include "compiler/analysis/bits.h"
#include "compiler/cpu/arith/arith.h"

struct dot {
    bool is_signed[2];
    unsigned bits;
    bool is_small; /* the first factor's bytes are below 128 */
};

#define TOP_BITS UINT32_C(0x80808080)

static bool read_dot(LLVMValueRef call, struct dot *dot)
{
    if (!rh_callee(call) || !rh_name_starts(rh_callee(call), RH_DOT_PREFIX))
        return false;
    const char *form = rh_name(rh_callee(call)) + strlen(RH_DOT_PREFIX);
    *dot = (struct dot){.is_signed = {form[0] == 's', form[1] == 's'}, .bits = form[2] == '8' ? 8 : 16};
    return true;
}

/* Extends part `index` of each integer of `whole` bits. */
static LLVMValueRef take_part(LLVMBuilderRef builder, LLVMValueRef value, unsigned whole, unsigned bits, unsigned index,
                              bool is_signed)
{
    value = LLVMBuildShl(builder, value, rh_build_constant_like(builder, value, whole - bits * (index + 1)), "");
    return LLVMBuildBinOp(builder, is_signed ? LLVMAShr : LLVMLShr, value,
                          rh_build_constant_like(builder, value, whole - bits), "");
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

/* Bytes are two products of shorts: the even ones and the odd. */
static LLVMValueRef by_shorts(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    LLVMValueRef sum = NULL;
    for (unsigned i = 0; i < 16 / dot->bits; i++) {
        LLVMValueRef a = take_part(e->builder, rh_as_parts(e, in[0], 16), 16, dot->bits, i, dot->is_signed[0]);
        LLVMValueRef b = take_part(e->builder, rh_as_parts(e, in[1], 16), 16, dot->bits, i, dot->is_signed[1]);
        LLVMValueRef products =
            rh_build_intrinsic(e->builder, e->simd->processor->dot_shorts, NULL, 0, RH_VALUES(a, b));
        sum = sum ? LLVMBuildAdd(e->builder, sum, products, "") : products;
    }
    return LLVMBuildAdd(e->builder, in[2], sum, "");
}

static LLVMValueRef byte_pairs(struct rh_emitter *e, LLVMValueRef a, int64_t kept, LLVMValueRef b)
{
    a = LLVMBuildAnd(e->builder, a, rh_build_constant_like(e->builder, a, kept), "");
    return rh_build_intrinsic(e->builder, e->simd->processor->dot_byte_pairs, NULL, 0,
                              RH_VALUES(rh_as_parts(e, a, 8), rh_as_parts(e, b, 8)));
}

/* The second factor is signed. The instruction saturates unless the first's bytes are at most 128, so their top bits go
 * apart. Two products of signed bytes may add up to 2^15, which fits a short only when negated. */
static LLVMValueRef by_byte_pairs(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    LLVMValueRef pairs = byte_pairs(e, in[0], dot->is_small ? -1 : ~(int64_t)TOP_BITS, in[1]);
    if (!dot->is_small)
        pairs = LLVMBuildSub(e->builder, byte_pairs(e, in[0], TOP_BITS, in[1]), pairs, "");
    LLVMValueRef signs = rh_build_constant_like(e->builder, pairs, dot->is_small ? 1 : -1);
    LLVMValueRef products =
        rh_build_intrinsic(e->builder, e->simd->processor->dot_shorts, NULL, 0, RH_VALUES(pairs, signs));
    return LLVMBuildAdd(e->builder, in[2], products, "");
}

static LLVMValueRef add_byte_products(struct rh_emitter *e, LLVMValueRef sum, LLVMValueRef a, LLVMValueRef b)
{
    return rh_build_intrinsic(e->builder, e->simd->processor->dot_bytes, NULL, 0,
                              RH_VALUES(sum, rh_as_parts(e, a, 8), rh_as_parts(e, b, 8)));
}

/* The instruction multiplies unsigned bytes by signed ones. Flipping the top bits of a factor changes its kind, and
 * adds to it what those bits alone are worth in the new kind. */
static LLVMValueRef by_bytes(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    if (dot->is_signed[0] != dot->is_signed[1])
        return add_byte_products(e, in[2], in[0], in[1]);
    LLVMValueRef flipped[] = {in[0], in[1]}, tops[] = {in[0], in[1]};
    unsigned odd_one = !dot->is_signed[0];
    tops[odd_one] = rh_build_constant_like(e->builder, in[0], TOP_BITS);
    flipped[odd_one] = LLVMBuildXor(e->builder, in[odd_one], tops[odd_one], "");
    return LLVMBuildSub(e->builder, add_byte_products(e, in[2], flipped[0], flipped[1]),
                        add_byte_products(e, LLVMConstNull(LLVMTypeOf(in[2])), tops[0], tops[1]), "");
}

/* Bytes below 128 are signed and unsigned alike, so they are taken for the kind that the instructions want. */
static void use_small_bytes(struct dot *dot, LLVMValueRef *factors)
{
    for (unsigned i = 0; i < 2 && dot->bits == 8; i++) {
        if (rh_possible_bits(factors[i]) & TOP_BITS)
            continue;
        /* The unsigned factor comes first. */
        bool is_first = dot->is_signed[!i] || !(rh_possible_bits(factors[!i]) & TOP_BITS);
        LLVMValueRef small = factors[i], other = factors[!i];
        factors[!is_first] = small;
        factors[is_first] = other;
        *dot = (struct dot){.is_signed = {false, true}, .bits = 8, .is_small = is_first};
        return;
    }
}

static LLVMValueRef by_instructions(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    const struct rh_processor *processor = e->simd->processor;
    if (dot->bits == 8 && processor->dot_bytes)
        return by_bytes(e, dot, in);
    bool in_pairs = dot->bits == 8 && processor->dot_byte_pairs && (dot->is_small || dot->is_signed[0]);
    return (in_pairs ? by_byte_pairs : by_shorts)(e, dot, in);
}

LLVMValueRef rh_widen_dot(struct rh_emitter *e, LLVMValueRef call)
{
    const struct rh_processor *processor = e->simd->processor;
    struct dot dot;
    LLVMValueRef vectors[3], in[3], parts[RH_MAX_WIDTH];
    if (!read_dot(call, &dot))
        return NULL;
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)};
    use_small_bytes(&dot, operands);
    for (unsigned i = 0; i < RH_COUNT(vectors); i++)
        vectors[i] = rh_vector(e, operands[i]);
    unsigned lanes = processor->vector_bytes / sizeof(uint32_t);
    if (!processor->dot_shorts || e->width < lanes || !rh_pass_choose(e->simd->unit, RH_PASS_PACKED_DOTS))
        return spell(e->builder, &dot, vectors);
    for (unsigned first = 0; first < e->width; first += lanes) {
        /* Poison in an idle lane must not spoil the others in the processor's own intrinsics. */
        for (unsigned i = 0; i < RH_COUNT(in); i++)
            in[i] = LLVMBuildFreeze(e->builder, rh_slice(e, vectors[i], first, lanes), "");
        parts[first / lanes] = by_instructions(e, &dot, in);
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
