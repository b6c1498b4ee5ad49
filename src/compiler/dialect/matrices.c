/* MFMA and WMMA: D = A x B + C, for small square C and D that lie spread over the registers of a warp.
 *
 * A lane holds a stretch of one row of A, the same stretch of one column of B, and a few elements of one column of C.
 * The lanes that hold one stretch of all the rows are a group. Some instructions do several products, called blocks.
 * Each lane fetches the stretches that it needs with shuffles, and sums its elements in the order of the groups. All
 * shuffles stay within a half of the warp, after one that brings each word over from the other half. */
#include <stdlib.h>
#include <string.h>

#include "compiler/dialect/builtins.h"
#include "compiler/dialect/words.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

enum { HALF_WARP = 32, MAX_PIECES = 16, MAX_RESULTS = 32, XF32_BITS = ~0x1fff };

enum element { F64, F32, XF32, F16, BF16, FP8, BF8, I8, I4 };

static const struct {
    const char *name;
    enum element element;
    unsigned bits;
} elements[] = {{"f64", F64, 64}, {"f32", F32, 32}, {"xf32", XF32, 32}, {"f16", F16, 16}, {"bf16", BF16, 16},
                {"fp8", FP8, 8},  {"bf8", BF8, 8},  {"i8", I8, 8},      {"iu8", I8, 8},   {"iu4", I4, 4}};

struct shape {
    bool is_mfma, has_signs; /* the second if the call says whether A and B are signed */
    bool is_replicated;      /* gfx11's: each row of 16 lanes holds all of A and B */
    enum element a, b, d;
    unsigned size, groups, lanes, results; /* the rows of D; and the last for each lane */
};

/* A piece is what one shuffle moves and one step multiplies: an element, or a word of several. */
struct factor {
    LLVMValueRef pieces[2][MAX_PIECES]; /* as the two halves of the warp hold them, at this lane's place */
    unsigned count;
    LLVMValueRef is_signed;
};

struct product {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMTypeRef i32, f32;
    LLVMValueRef call, active, lane;
    struct shape shape;
    struct factor a, b;
    bool keeps_pairs; /* of 16-bit floats, where a shuffle costs more than a conversion */
};

/* Takes a type and the dot after it from the text. Returns its bits, or 0 if there is none. */
static unsigned take_element(const char **text, enum element *element)
{
    size_t length = strcspn(*text, ".");
    for (size_t i = 0; i < RH_COUNT(elements); i++)
        if (strlen(elements[i].name) == length && !strncmp(*text, elements[i].name, length)) {
            *text += length + ((*text)[length] == '.');
            *element = elements[i].element;
            return elements[i].bits;
        }
    return 0;
}

static LLVMValueRef operand(LLVMValueRef call, const struct shape *shape, char matrix)
{
    return LLVMGetOperand(call, shape->has_signs ? (matrix == 'c' ? 4 : 1 + 2 * (matrix - 'a')) : matrix - 'a');
}

/* From a stem such as mfma.f32.16x16x4f16 or wmma.f32.16x16x16.fp8.bf8. */
static bool read_shape(LLVMValueRef call, const char *stem, struct shape *shape)
{
    *shape = (struct shape){.is_mfma = *stem == 'm', .d = I8};
    const char *text = stem + strlen("mfma.");
    if (!take_element(&text, &shape->d))
        text += strncmp(text, "i32.", 4) ? 0 : 4;
    unsigned long sizes[3];
    for (unsigned i = 0; i < 3; i++) {
        char *end;
        sizes[i] = strtoul(text, &end, 10);
        text = end + (*end == (i < 2 ? 'x' : '.'));
    }
    unsigned bits = take_element(&text, &shape->a);
    if (!take_element(&text, &shape->b))
        shape->b = shape->a;
    shape->has_signs = !shape->is_mfma && shape->a >= I8;
    if (!bits || !sizes[0] || sizes[0] != sizes[1] || LLVMGetNumArgOperands(call) > 6 ||
        (!shape->is_mfma && !shape->has_signs && LLVMGetNumArgOperands(call) > 4))
        return false;
    unsigned stretch = 32 * rh_word_count(LLVMTypeOf(operand(call, shape, 'a'))) / bits;
    if (!stretch || stretch > sizes[2] || (stretch > MAX_PIECES && shape->a < I8))
        return false;
    shape->size = sizes[0];
    shape->groups = sizes[2] / stretch;
    shape->is_replicated = !shape->is_mfma && shape->groups == 1;
    shape->results = RH_MAX(rh_member_count(LLVMTypeOf(call)), 1);
    if (shape->is_replicated && (shape->d == F16 || shape->d == BF16))
        shape->results /= 2;
    shape->lanes = shape->is_mfma ? 64 : shape->results == 8 ? 32 : 64;
    return shape->is_mfma || shape->results == 8 || shape->results == 4;
}

const char *rh_matrix_objection(LLVMValueRef call, const char *stem)
{
    struct shape shape;
    return read_shape(call, stem, &shape) ? NULL : "";
}

/* Lanes */

static LLVMValueRef apply(struct product *p, LLVMOpcode opcode, LLVMValueRef value, uint32_t constant)
{
    return LLVMBuildBinOp(p->builder, opcode, value, rh_integer(p->i32, constant), "");
}

static LLVMValueRef lane_bits(struct product *p, uint32_t mask, int shift)
{
    return apply(p, shift < 0 ? LLVMLShr : LLVMShl, apply(p, LLVMAnd, p->lane, mask), abs(shift));
}

static LLVMValueRef fetch(struct product *p, LLVMValueRef value, LLVMValueRef lane, unsigned width)
{
    LLVMValueRef words[RH_MAX_WORDS] = {0};
    for (unsigned i = 0; i < rh_word_count(LLVMTypeOf(value)); i++)
        words[i] =
            rh_build_call(p->builder, "__rh_shuffle_index", p->i32,
                          RH_VALUES(p->active, rh_build_word(p->builder, value, i), lane, rh_integer(p->i32, width)));
    return rh_build_from_words(p->builder, LLVMTypeOf(value), words);
}

/* Which row of its block a lane's result is in: a part that depends on the lane, and one on the result's number. */
static LLVMValueRef first_row(struct product *p)
{
    const struct shape *shape = &p->shape;
    if (shape->is_replicated || shape->a == F64)
        return lane_bits(p, shape->lanes - 16, -4);
    if (!shape->is_mfma)
        return LLVMBuildOr(p->builder, lane_bits(p, 16, -1), lane_bits(p, shape->lanes & 64 ? 32 : 0, -3), "");
    return shape->size == 4 ? rh_integer(p->i32, 0) : lane_bits(p, 64 - shape->size, shape->size == 32 ? -3 : -2);
}

static unsigned further_rows(const struct shape *shape, unsigned result)
{
    if (shape->is_replicated || shape->a == F64)
        return result * shape->lanes / 16;
    return !shape->is_mfma ? result : result % 4 + (shape->size == 32 ? result % 16 / 4 * 8 : 0);
}

/* Whether a lane's blocks lie among its own neighbours. Otherwise every lane has a part in every block. */
static bool is_local(const struct shape *shape)
{
    return shape->is_replicated || (shape->size == 4 && shape->a != F64);
}

/* The lane at which a group of a result's block starts, less what depends on the lane that asks. */
static unsigned group_start(const struct shape *shape, unsigned result, unsigned group)
{
    if (shape->size == 4 || shape->is_replicated)
        return 16 * group;
    unsigned block = shape->is_mfma ? result / (shape->size * shape->size / 64) : 0;
    return (block * shape->groups + group) * shape->size;
}

/* Factors */

static LLVMValueRef widen_bfloat(struct product *p, LLVMValueRef word, unsigned index)
{
    return LLVMBuildBitCast(p->builder, index ? apply(p, LLVMAnd, word, 0xffff0000) : apply(p, LLVMShl, word, 16),
                            p->f32, "");
}

static LLVMValueRef widen_half(struct product *p, LLVMValueRef word, unsigned index)
{
    LLVMValueRef half = apply(p, LLVMLShr, word, 16 * index);
    return LLVMBuildFPExt(p->builder, rh_build_resized(p->builder, half, LLVMHalfTypeInContext(p->unit->context)),
                          p->f32, "");
}

static LLVMValueRef widen(struct product *p, enum element element, LLVMValueRef word, unsigned index)
{
    if (element == F16 || element == BF16)
        return (element == F16 ? widen_half : widen_bfloat)(p, word, index);
    if (element == F32 || element == XF32)
        return LLVMBuildBitCast(p->builder, apply(p, LLVMAnd, word, element == F32 ? ~0 : XF32_BITS), p->f32, "");
    LLVMValueRef is_fnuz = rh_integer(LLVMInt1TypeInContext(p->unit->context), rh_has_fnuz(p->call));
    return rh_build_call(p->builder, element == FP8 ? "__rh_amdgcn_cvt_f32_fp8" : "__rh_amdgcn_cvt_f32_bf8", p->f32,
                         RH_VALUES(word, rh_integer(p->i32, index), is_fnuz));
}

static unsigned take_apart(struct product *p, enum element element, LLVMValueRef value, LLVMValueRef *pieces)
{
    if (element == F64) {
        pieces[0] = value;
        return 1;
    }
    bool keeps_words = element >= I8 || p->keeps_pairs;
    unsigned each = keeps_words || element <= XF32 ? 1 : element <= BF16 ? 2 : 4;
    unsigned count = each * rh_word_count(LLVMTypeOf(value));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef word = rh_build_word(p->builder, value, i / each);
        pieces[i] = keeps_words ? word : widen(p, element, word, i % each);
    }
    return count;
}

static void spread(struct product *p, struct factor *factor, enum element element, LLVMValueRef value)
{
    LLVMValueRef halves[2] = {value, value};
    if (p->shape.lanes > HALF_WARP && !is_local(&p->shape)) {
        LLVMValueRef other = fetch(p, value, apply(p, LLVMXor, p->lane, HALF_WARP), 64);
        LLVMValueRef is_upper = LLVMBuildIsNotNull(p->builder, apply(p, LLVMAnd, p->lane, HALF_WARP), "");
        halves[0] = LLVMBuildSelect(p->builder, is_upper, other, value, "");
        halves[1] = LLVMBuildSelect(p->builder, is_upper, value, other, "");
    }
    for (unsigned half = 0; half < 1 + (halves[0] != halves[1]); half++)
        factor->count = take_apart(p, element, halves[half], factor->pieces[half]);
}

static unsigned modifier(const struct product *p, unsigned index)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(p->call, index));
}

/* CBSZ gives each run of 2^CBSZ blocks the A of its block ABID. BLGP has lanes take the B of others; but for doubles
 * it negates A, B and C on the chips after gfx90a, which ignores it. */
static void modify(struct product *p, LLVMValueRef *a, LLVMValueRef *b, LLVMValueRef *c)
{
    static const struct {
        uint8_t kept, added;
    } patterns[8] = {{63, 0}, {31, 0}, {31, 32}, {63, 16}, {15, 0}, {15, 16}, {15, 32}, {15, 48}};
    unsigned cbsz = modifier(p, 3) & 7, abid = modifier(p, 4), blgp = modifier(p, 5) & 7;
    if (p->shape.a == F64) {
        LLVMValueRef *matrices[] = {a, b, c};
        for (unsigned i = 0; i < RH_COUNT(matrices); i++)
            if (blgp >> i & 1 && rh_chip_of(p->call)->minor >= 4)
                *matrices[i] = LLVMBuildFNeg(p->builder, *matrices[i], "");
        return;
    }
    unsigned block_lanes = p->shape.size * p->shape.groups, chosen = ((block_lanes << cbsz) - block_lanes) & 63;
    if (chosen)
        *a = fetch(p, *a, apply(p, LLVMOr, apply(p, LLVMAnd, p->lane, ~chosen), abid * block_lanes & chosen),
                   chosen < HALF_WARP ? HALF_WARP : 64);
    if (blgp)
        *b = fetch(p, *b, apply(p, LLVMAdd, apply(p, LLVMAnd, p->lane, patterns[blgp].kept), patterns[blgp].added), 64);
}

/* Sums */

static LLVMValueRef fuse(struct product *p, LLVMValueRef a, LLVMValueRef b, LLVMValueRef sum)
{
    return rh_build_intrinsic(p->builder, "llvm.fma", RH_TYPES(LLVMTypeOf(sum)), RH_VALUES(a, b, sum));
}

static LLVMValueRef step(struct product *p, LLVMValueRef a, LLVMValueRef b, LLVMValueRef sum)
{
    enum element element = p->shape.a;
    if (element >= I8)
        return rh_build_call(
            p->builder, element == I8 ? "__rh_amdgcn_sudot4" : "__rh_amdgcn_sudot8", p->i32,
            RH_VALUES(p->a.is_signed, a, p->b.is_signed, b, sum, LLVMConstNull(LLVMTypeOf(p->a.is_signed))));
    if (!p->keeps_pairs)
        return fuse(p, a, b, sum);
    for (unsigned i = 0; i < 2; i++)
        sum = fuse(p, widen(p, element, a, i), widen(p, element, b, i), sum);
    return sum;
}

static void accumulate(struct product *p, LLVMValueRef *sums)
{
    const struct shape *shape = &p->shape;
    /* A block of 4 by 4, or a copy, starts at a lane's own neighbours. */
    unsigned neighbours = shape->is_replicated ? 16 : shape->size > 4 ? 0 : shape->a == F64 ? 12 : 28;
    LLVMValueRef row = LLVMBuildOr(p->builder, first_row(p), apply(p, LLVMAnd, p->lane, neighbours), "");
    LLVMValueRef column = apply(p, LLVMAnd, p->lane, neighbours | (shape->size - 1));
    for (unsigned group = 0; group < shape->groups; group++)
        for (unsigned piece = 0; piece < p->a.count; piece++) {
            LLVMValueRef b = NULL;
            for (unsigned result = 0; result < shape->results; result++) {
                unsigned start = group_start(shape, result, group), half = start / HALF_WARP;
                if (!result || start != group_start(shape, result - 1, group)) {
                    b = p->b.pieces[half][piece];
                    b = is_local(shape) ? b : fetch(p, b, apply(p, LLVMAdd, column, start), HALF_WARP);
                }
                LLVMValueRef source = apply(p, LLVMAdd, row, start + further_rows(shape, result));
                sums[result] = step(p, fetch(p, p->a.pieces[half][piece], source, HALF_WARP), b, sums[result]);
            }
        }
}

/* Where a result is in C and D. On gfx11 a 16-bit one has a word to itself, and the call chooses the half. */
static unsigned place_of(const struct product *p, unsigned result)
{
    bool has_word = p->shape.is_replicated && (p->shape.d == F16 || p->shape.d == BF16);
    return has_word ? 2 * result + modifier(p, 3) : result;
}

static LLVMValueRef start_sum(struct product *p, LLVMValueRef addend, bool clamps)
{
    if (p->shape.d == F16 || p->shape.d == BF16)
        return widen(p, p->shape.d, rh_build_word(p->builder, addend, 0), 0);
    return clamps ? LLVMConstNull(p->i32) : addend;
}

static LLVMValueRef finish_sum(struct product *p, LLVMValueRef sum, LLVMValueRef addend, bool clamps)
{
    LLVMContextRef context = p->unit->context;
    if (p->shape.d == F16 || p->shape.d == BF16) {
        LLVMTypeRef narrow = p->shape.d == F16 ? LLVMHalfTypeInContext(context) : LLVMBFloatTypeInContext(context);
        return LLVMBuildBitCast(p->builder, LLVMBuildFPTrunc(p->builder, sum, narrow, ""), LLVMTypeOf(addend), "");
    }
    return clamps ? rh_build_intrinsic(p->builder, "llvm.sadd.sat", RH_TYPES(p->i32), RH_VALUES(sum, addend)) : sum;
}

LLVMValueRef rh_build_matrix(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    struct product product = {unit, unit->builder, LLVMInt32TypeInContext(unit->context),
                              LLVMFloatTypeInContext(unit->context), .call = call},
                   *p = &product;
    struct shape *shape = &p->shape;
    read_shape(call, stem, shape);
    if (shape->lanes > unit->request->target.warp_size)
        rh_unit_fail(unit, "%s needs warps of %u lanes", stem, shape->lanes);
    p->active = rh_build_op(p->builder, RH_OP_ACTIVE_MASK, LLVMInt64TypeInContext(unit->context));
    p->lane = rh_build_op(p->builder, RH_OP_LANE_ID, p->i32);
    p->keeps_pairs = (shape->a == F16 || shape->a == BF16) && unit->target->has_cheap_conversions;
    LLVMValueRef yes = LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context));
    p->a.is_signed = shape->has_signs ? LLVMGetOperand(call, 0) : yes;
    p->b.is_signed = shape->has_signs ? LLVMGetOperand(call, 2) : yes;
    bool clamps = shape->has_signs && modifier(p, 5), is_vector = rh_member_count(LLVMTypeOf(call));

    LLVMValueRef a = operand(call, shape, 'a'), b = operand(call, shape, 'b'), c = operand(call, shape, 'c');
    if (shape->is_mfma)
        modify(p, &a, &b, &c);
    spread(p, &p->a, shape->a, a);
    spread(p, &p->b, shape->b, b);
    LLVMValueRef addends[MAX_RESULTS] = {0}, sums[MAX_RESULTS] = {0};
    for (unsigned i = 0; i < shape->results; i++) {
        addends[i] = is_vector ? rh_build_member(p->builder, c, place_of(p, i)) : c;
        sums[i] = start_sum(p, addends[i], clamps);
    }
    accumulate(p, sums);
    for (unsigned i = 0; i < shape->results; i++) {
        LLVMValueRef sum = finish_sum(p, sums[i], addends[i], clamps);
        c = is_vector ? rh_build_with_member(p->builder, c, place_of(p, i), sum) : sum;
    }
    return c;
}
