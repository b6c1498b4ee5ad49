/* Four bytes chosen from the eight of two words, which devlib/cpu/bits.c leaves as a call. Its operands are the high
 * word, the low word, and a word whose bytes are each below 8. */
#include "compiler/cpu/arith/arith.h"

enum { HIGH, LOW, SELECTORS, OPERANDS };
enum { WORD = 4, WORDS_IN_REACH = 4 /* of the instruction */ };

/* For scalars and vectors alike. */
static LLVMValueRef spell(LLVMBuilderRef b, const LLVMValueRef *in)
{
    LLVMValueRef result = LLVMConstNull(LLVMTypeOf(in[LOW]));
    for (unsigned place = 0; place < 8 * WORD; place += 8) {
        LLVMValueRef shift = rh_build_constant_like(b, result, place);
        LLVMValueRef selector = LLVMBuildLShr(b, in[SELECTORS], shift, "");
        LLVMValueRef side = LLVMBuildAnd(b, selector, rh_build_constant_like(b, result, WORD), "");
        LLVMValueRef word = LLVMBuildSelect(b, LLVMBuildIsNull(b, side, ""), in[LOW], in[HIGH], "");
        LLVMValueRef within = LLVMBuildAnd(b, selector, rh_build_constant_like(b, result, WORD - 1), "");
        word = LLVMBuildLShr(b, word, LLVMBuildShl(b, within, rh_build_constant_like(b, result, 3), ""), "");
        word = LLVMBuildAnd(b, word, rh_build_constant_like(b, result, UINT8_MAX), "");
        result = LLVMBuildOr(b, result, LLVMBuildShl(b, word, shift, ""), "");
    }
    return result;
}

static LLVMValueRef pick(struct rh_emitter *e, LLVMValueRef words, LLVMValueRef places)
{
    return rh_build_intrinsic(e->builder, e->simd->processor->pick_bytes, NULL, 0,
                              RH_VALUES(rh_as_parts(e, words, 8), rh_as_parts(e, places, 8)));
}

/* All lanes have the same two words, which are then a table. */
static LLVMValueRef from_table(struct rh_emitter *e, const LLVMValueRef *in, unsigned lanes)
{
    int sources[RH_MAX_WIDTH];
    for (unsigned lane = 0; lane < lanes; lane++)
        sources[lane] = (int)(lane % 2 * lanes);
    return pick(e, rh_build_shuffle(e->builder, e->analysis->arena, in[LOW], in[HIGH], sources, 0, lanes),
                in[SELECTORS]);
}

static LLVMValueRef from_own_words(struct rh_emitter *e, const LLVMValueRef *in, unsigned lanes)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef starts[RH_MAX_WIDTH];
    for (unsigned lane = 0; lane < lanes; lane++)
        starts[lane] = rh_i32(e, lane % WORDS_IN_REACH * WORD * 0x01010101);
    LLVMValueRef places = LLVMBuildAnd(b, in[SELECTORS], rh_build_constant_like(b, in[LOW], 0x03030303), "");
    places = LLVMBuildOr(b, places, LLVMConstVector(starts, lanes), "");
    LLVMValueRef sides = rh_as_parts(e, LLVMBuildShl(b, in[SELECTORS], rh_build_constant_like(b, in[LOW], 5), ""), 8);
    LLVMValueRef is_high = LLVMBuildICmp(b, LLVMIntSLT, sides, LLVMConstNull(LLVMTypeOf(sides)), "");
    LLVMValueRef high = pick(e, in[HIGH], places);
    return LLVMBuildSelect(b, is_high, high, pick(e, in[LOW], places), "");
}

LLVMValueRef rh_widen_pick(struct rh_emitter *e, LLVMValueRef call)
{
    const struct rh_processor *processor = e->simd->processor;
    LLVMValueRef vectors[OPERANDS], in[OPERANDS], parts[RH_MAX_WIDTH];
    bool is_table = true;
    for (unsigned i = 0; i < OPERANDS; i++) {
        struct rh_traits traits = rh_traits_of(e->analysis, LLVMGetOperand(call, i));
        is_table &= i == SELECTORS || rh_surely_uniform(&traits);
        vectors[i] = rh_vector(e, LLVMGetOperand(call, i));
    }
    unsigned lanes = processor->vector_bytes / WORD;
    if (!processor->pick_bytes || e->width < lanes || !rh_pass_choose(e->simd->unit, RH_PASS_PICK_BYTES))
        return spell(e->builder, vectors);
    /* The instruction works byte by byte, so poison in an idle lane stays there. */
    for (unsigned first = 0; first < e->width; first += lanes) {
        for (unsigned i = 0; i < OPERANDS; i++)
            in[i] = rh_slice(e, vectors[i], first, lanes);
        parts[first / lanes] = rh_as_parts(e, (is_table ? from_table : from_own_words)(e, in, lanes), 8 * WORD);
    }
    return rh_concat(e, parts, e->width / lanes);
}

void rh_spell_picks(struct rh_unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, RH_PICK_NAME);
    if (!function)
        return;
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        LLVMValueRef in[] = {LLVMGetOperand(call, HIGH), LLVMGetOperand(call, LOW), LLVMGetOperand(call, SELECTORS)};
        rh_position_before(unit->builder, call);
        rh_replace(call, spell(unit->builder, in));
    }
}
