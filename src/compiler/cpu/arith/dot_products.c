/* Dot products of the bytes or the shorts in two words, which devlib/cpu/dots.c leaves as calls. A name ends with
 * whether each factor is signed, and the bits of a part: rh.parts.dot.us8. */
#include <string.h>

#include "compiler/cpu/arith/arith.h"

struct dot {
    bool is_signed[2];
    unsigned bits;
    LLVMValueRef operands[3];
    int64_t reach; /* if the products of two bytes can be added in a short: how far that sum may be from zero; or 0 */
};

enum { LONGEST_CHAIN = 8 };

#define TOP_BITS UINT32_C(0x80808080)

static bool read_dot(LLVMValueRef call, struct dot *dot)
{
    if (!rh_callee(call) || !rh_name_starts(rh_callee(call), RH_DOT_PREFIX))
        return false;
    const char *form = rh_name(rh_callee(call)) + strlen(RH_DOT_PREFIX);
    *dot = (struct dot){.is_signed = {form[0] == 's', form[1] == 's'}, .bits = form[2] == '8' ? 8 : 16};
    for (unsigned i = 0; i < RH_COUNT(dot->operands); i++)
        dot->operands[i] = LLVMGetOperand(call, i);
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

/* The instruction multiplies unsigned bytes by signed ones, and saturates. */
static LLVMValueRef multiply_pairs(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b)
{
    return rh_build_intrinsic(e->builder, e->simd->processor->dot_byte_pairs, NULL, 0,
                              RH_VALUES(rh_as_parts(e, a, 8), rh_as_parts(e, b, 8)));
}

static LLVMValueRef add_pairs(struct rh_emitter *e, LLVMValueRef sum, LLVMValueRef pairs, int sign)
{
    LLVMValueRef signs = rh_build_constant_like(e->builder, pairs, sign);
    return LLVMBuildAdd(
        e->builder, sum,
        rh_build_intrinsic(e->builder, e->simd->processor->dot_shorts, NULL, 0, RH_VALUES(pairs, signs)), "");
}

/* For a dot product that has a reach. A signed first factor hands its signs to the second. */
static LLVMValueRef small_pairs(struct rh_emitter *e, const struct dot *dot, const LLVMValueRef *in)
{
    if (!dot->is_signed[0])
        return multiply_pairs(e, in[0], in[1]);
    LLVMValueRef a = rh_as_parts(e, in[0], 8), b = rh_as_parts(e, in[1], 8);
    b = rh_build_intrinsic(e->builder, e->simd->processor->take_byte_signs, NULL, 0, RH_VALUES(b, a));
    a = rh_build_intrinsic(e->builder, "llvm.abs", RH_TYPES(LLVMTypeOf(a)), RH_VALUES(a, LLVMConstNull(e->i1)));
    return multiply_pairs(e, a, b);
}

/* For any signed bytes. The first factor's top bits go apart. Two products may add up to 2^15, which fits a short only
 * when negated. */
static LLVMValueRef by_signed_pairs(struct rh_emitter *e, const LLVMValueRef *in)
{
    LLVMValueRef tops = LLVMBuildAnd(e->builder, in[0], rh_build_constant_like(e->builder, in[0], TOP_BITS), "");
    LLVMValueRef rest = multiply_pairs(e, LLVMBuildXor(e->builder, in[0], tops, ""), in[1]);
    return add_pairs(e, in[2], LLVMBuildSub(e->builder, multiply_pairs(e, tops, in[1]), rest, ""), -1);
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

/* The instructions want an unsigned factor and then a signed one. Bytes below 128 are either. */
static void use_bounds(const struct rh_processor *processor, struct dot *dot)
{
    struct rh_bounds bounds[] = {rh_byte_bounds(dot->operands[0]), rh_byte_bounds(dot->operands[1])};
    int64_t sizes[2];
    bool can_lead[2], can_follow[2];
    for (unsigned i = 0; i < 2; i++) {
        can_lead[i] = !dot->is_signed[i] || bounds[i].low >= 0;
        can_follow[i] = dot->is_signed[i] || bounds[i].low >= 0;
        sizes[i] = can_follow[i] ? RH_MAX(RH_MAX(-bounds[i].low, bounds[i].high), 1) : UINT8_MAX;
    }
    bool is_mixed = (can_lead[0] && can_follow[1]) || (can_lead[1] && can_follow[0]);
    unsigned first = is_mixed ? !(can_lead[0] && can_follow[1]) : sizes[1] > sizes[0];
    LLVMValueRef factors[] = {dot->operands[first], dot->operands[!first]};
    memcpy(dot->operands, factors, sizeof factors);
    if (is_mixed) {
        dot->is_signed[0] = false;
        dot->is_signed[1] = true;
    }
    /* That also rules out -128 in the factor that would take signs. */
    bool fits = 2 * sizes[0] * sizes[1] <= INT16_MAX;
    if (fits && processor->dot_byte_pairs && !processor->dot_bytes &&
        (is_mixed || (dot->is_signed[0] && processor->take_byte_signs)))
        dot->reach = 2 * sizes[0] * sizes[1];
}

static bool plan_dot(const struct rh_processor *processor, LLVMValueRef call, struct dot *dot)
{
    if (!read_dot(call, dot))
        return false;
    if (dot->bits == 8)
        use_bounds(processor, dot);
    return true;
}

/* Follows the sums back, for as long as all their pairs can be added up in shorts. Returns how many there are. */
static unsigned extend_chain(const struct rh_processor *processor, LLVMBasicBlockRef block, struct dot *chain)
{
    unsigned length = 1;
    for (int64_t reach = chain->reach; reach && length < LONGEST_CHAIN; length++) {
        LLVMValueRef sum = chain[length - 1].operands[2];
        if (!plan_dot(processor, sum, &chain[length]) || LLVMGetInstructionParent(sum) != block ||
            LLVMGetNextUse(LLVMGetFirstUse(sum)) || !chain[length].reach || (reach += chain[length].reach) > INT16_MAX)
            break;
    }
    return length;
}

/* Poison in an idle lane must not spoil the others in the processor's own intrinsics. */
static void take_register(struct rh_emitter *e, const struct dot *dot, unsigned first, LLVMValueRef *in)
{
    for (unsigned i = 0; i < RH_COUNT(dot->operands); i++)
        in[i] = LLVMBuildFreeze(
            e->builder,
            rh_slice(e, rh_vector(e, dot->operands[i]), first, e->simd->processor->vector_bytes / sizeof(uint32_t)),
            "");
}

static LLVMValueRef by_instructions(struct rh_emitter *e, const struct dot *chain, unsigned length, unsigned first)
{
    const struct rh_processor *processor = e->simd->processor;
    LLVMValueRef in[3];
    take_register(e, chain, first, in);
    if (chain->bits == 8 && processor->dot_bytes)
        return by_bytes(e, chain, in);
    if (!chain->reach)
        return chain->bits == 8 && processor->dot_byte_pairs && chain->is_signed[0] ? by_signed_pairs(e, in)
                                                                                    : by_shorts(e, chain, in);
    LLVMValueRef pairs = small_pairs(e, chain, in);
    for (unsigned i = 1; i < length; i++) {
        take_register(e, &chain[i], first, in);
        pairs = LLVMBuildAdd(e->builder, pairs, small_pairs(e, &chain[i], in), "");
    }
    return add_pairs(e, in[2], pairs, 1);
}

LLVMValueRef rh_widen_dot(struct rh_emitter *e, LLVMValueRef call)
{
    const struct rh_processor *processor = e->simd->processor;
    struct dot chain[LONGEST_CHAIN];
    LLVMValueRef parts[RH_MAX_WIDTH];
    if (!plan_dot(processor, call, chain))
        return NULL;
    unsigned lanes = processor->vector_bytes / sizeof(uint32_t);
    if (!processor->dot_shorts || e->width < lanes || !rh_pass_choose(e->simd->unit, RH_PASS_PACKED_DOTS)) {
        for (unsigned i = 0; i < RH_COUNT(chain->operands); i++)
            parts[i] = rh_vector(e, chain->operands[i]);
        return spell(e->builder, chain, parts);
    }
    unsigned length = extend_chain(processor, LLVMGetInstructionParent(call), chain);
    for (unsigned first = 0; first < e->width; first += lanes)
        parts[first / lanes] = by_instructions(e, chain, length, first);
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
