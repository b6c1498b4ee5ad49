/* Addresses that have no shape often lie together all the same: a stride read from memory is 1, a clamp seldom bites,
 * a picture is enlarged, a mesh is regular. Finding that out as the code runs costs a small part of a gather.
 *
 * The lanes are cut into pieces that fill a register, and memory into aligned spans of that size. A piece of a load
 * may reach two spans, those of its first and last lanes, and permutes them. A piece of a store must be contiguous.
 * Where permuting is slow, a load too is only tested for that, unless its index is scaled. */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/memory/memory.h"

enum { WORD = 4 };

/* Where a guess of dense lanes often fails, as in the short steps of a butterfly, they are still close. */
static bool may_be_near(const struct rh_emitter *e, const struct rh_access *access)
{
    const struct rh_shape *shape = &access->traits.shape;
    return access->traits.frail ? rh_shape_widest_span(shape) < (uint64_t)access->size * shape->group
                                : rh_may_lie_together(e->analysis, access->pointer);
}

/* Gives all the lanes of each piece the value in one of them. */
static LLVMValueRef from_lane(struct rh_emitter *e, const struct rh_nearby *near, LLVMValueRef vector, unsigned lane)
{
    int sources[RH_MAX_WIDTH];
    for (unsigned i = 0; i < e->width; i++)
        sources[i] = (int)(i - i % near->lanes + lane);
    return rh_pick(e, vector, sources, e->width);
}

/* Whether `holds` in every active lane, and an index that is counted on from does not wrap in doing so. */
static LLVMValueRef in_active_lanes(struct rh_emitter *e, const struct rh_nearby *near, LLVMValueRef holds,
                                    LLVMValueRef index)
{
    LLVMBuilderRef b = e->builder;
    if (LLVMGetElementType(LLVMTypeOf(index)) == e->i32) {
        LLVMValueRef limit =
            rh_build_constant_like(e->builder, index, (near->is_signed ? INT32_MAX : -1) - RH_CACHE_LINE);
        holds =
            LLVMBuildAnd(b, holds, LLVMBuildICmp(b, near->is_signed ? LLVMIntSLT : LLVMIntULT, index, limit, ""), "");
    }
    LLVMValueRef fails = LLVMBuildBitCast(b, LLVMBuildNot(b, holds, ""), e->mask_type, "");
    return LLVMBuildIsNull(b, LLVMBuildAnd(b, fails, e->mask, ""), "");
}

static LLVMValueRef test_contiguous(struct rh_emitter *e, struct rh_nearby *near)
{
    LLVMValueRef steps[RH_MAX_WIDTH], first = from_lane(e, near, near->index, 0);
    for (unsigned lane = 0; lane < e->width; lane++)
        steps[lane] = rh_integer(LLVMGetElementType(LLVMTypeOf(first)), lane % near->lanes);
    LLVMValueRef expected = LLVMBuildAdd(e->builder, first, LLVMConstVector(steps, e->width), "");
    return in_active_lanes(e, near, LLVMBuildICmp(e->builder, LLVMIntEQ, near->index, expected, ""), first);
}

/* Moves the base down to the start of a span. */
static LLVMValueRef test_spans(struct rh_emitter *e, const struct rh_access *access, struct rh_nearby *near)
{
    LLVMBuilderRef b = e->builder;
    int64_t span = e->simd->processor->vector_bytes;
    LLVMValueRef index = near->index, excess = LLVMBuildAnd(b, near->base, rh_i64(e, span - 1), "");
    LLVMValueRef skipped = LLVMBuildUDiv(b, excess, rh_i64(e, access->size), "");
    skipped = LLVMBuildTrunc(b, skipped, LLVMGetElementType(LLVMTypeOf(index)), "");
    near->base = LLVMBuildSub(b, near->base, excess, "");
    near->index = LLVMBuildAdd(b, index, rh_splat(e, skipped, e->width), "");
    near->starts = LLVMBuildAnd(b, near->index, rh_build_constant_like(e->builder, index, -span / access->size), "");
    near->in_first = LLVMBuildICmp(b, LLVMIntEQ, near->starts, from_lane(e, near, near->starts, 0), "");
    LLVMValueRef in_last =
        LLVMBuildICmp(b, LLVMIntEQ, near->starts, from_lane(e, near, near->starts, near->lanes - 1), "");
    return rh_both(e, LLVMBuildIsNull(b, LLVMBuildAnd(b, excess, rh_i64(e, access->size - 1), ""), ""),
                   in_active_lanes(e, near, LLVMBuildOr(b, near->in_first, in_last, ""), index));
}

struct rh_offer rh_offer_nearby(struct rh_emitter *e, struct rh_access *access)
{
    const struct rh_address *address = &access->address;
    struct rh_nearby *near = &access->near;
    const struct rh_processor *processor = e->simd->processor;
    unsigned lanes = processor->vector_bytes / RH_MAX(access->size, WORD);
    bool can_mask = rh_is_full(e, e->mask) || access->size >= processor->least_masked;
    if (!processor->permute || lanes > e->width || access->count > 1 || access->lead || access->is_volatile ||
        !address->base || address->scale != access->size || e->cold || e->nearby_left < e->width / lanes ||
        !may_be_near(e, access))
        return (struct rh_offer){0};
    LLVMTypeRef index_type = LLVMGetElementType(LLVMTypeOf(address->index));
    bool contiguous = access->is_store || (processor->slow_crossing && !rh_is_scaled(e->analysis, access->pointer));
    if ((index_type != e->i32 && index_type != e->i64) || (contiguous && !can_mask) ||
        !rh_pass_choose(e->simd->unit, RH_PASS_TEST_NEARBY))
        return (struct rh_offer){0};
    e->nearby_left -= e->width / lanes;
    *near = (struct rh_nearby){.lanes = lanes,
                               .contiguous = contiguous,
                               .is_signed = address->is_signed,
                               .base = rh_reinterpret(e, address->base, e->i64),
                               .index = LLVMBuildFreeze(e->builder, address->index, "")};
    return (struct rh_offer){.serves = true,
                             .condition = contiguous ? test_contiguous(e, near) : test_spans(e, access, near),
                             .often_fails = true};
}

static LLVMValueRef place_of(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near,
                             LLVMValueRef indices, unsigned lane)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef index = LLVMBuildIntCast2(b, rh_get_member(e, indices, lane), e->i64, near->is_signed, "");
    LLVMValueRef offset = LLVMBuildMul(b, index, rh_i64(e, access->size), "");
    return rh_reinterpret(e, LLVMBuildAdd(b, near->base, offset, ""), e->pointer);
}

static LLVMValueRef load_contiguous(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near)
{
    LLVMValueRef parts[RH_MAX_WIDTH], mask = rh_is_full(e, e->mask) ? NULL : rh_mask_vector(e, access->element);
    LLVMTypeRef type = LLVMVectorType(access->element, near->lanes);
    for (unsigned first = 0; first < e->width; first += near->lanes) {
        LLVMValueRef place = place_of(e, access, near, near->index, first);
        parts[first / near->lanes] = mask ? rh_load_masked(e, type, place, rh_slice(e, mask, first, near->lanes))
                                          : rh_load(e, type, place, access->alignment);
    }
    return rh_concat(e, parts, e->width / near->lanes);
}

static void store_contiguous(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near)
{
    LLVMValueRef mask = rh_is_full(e, e->mask) ? NULL : rh_mask_vector(e, access->element);
    for (unsigned first = 0; first < e->width; first += near->lanes) {
        LLVMValueRef value = rh_slice(e, access->vectors[0], first, near->lanes);
        LLVMValueRef place = place_of(e, access, near, near->index, first);
        if (mask)
            rh_store_masked(e, value, place, rh_slice(e, mask, first, near->lanes));
        else
            rh_store(e, value, place, access->alignment);
    }
}

/* For each word of a piece's result, its number in the span. The permutation ignores the upper bits. */
static LLVMValueRef word_order(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef index)
{
    LLVMBuilderRef b = e->builder;
    unsigned lanes = rh_member_count(LLVMTypeOf(index));
    index = LLVMBuildTrunc(b, index, LLVMVectorType(e->i32, lanes), "");
    if (access->size <= WORD)
        return LLVMBuildUDiv(b, index, rh_build_constant_like(e->builder, index, WORD / access->size), "");
    int twice[RH_MAX_WIDTH];
    LLVMValueRef halves[RH_MAX_WIDTH];
    for (unsigned word = 0; word < 2 * lanes; word++) {
        twice[word] = (int)word / 2;
        halves[word] = rh_i32(e, word % 2);
    }
    index = rh_pick(e, index, twice, 2 * lanes);
    return LLVMBuildOr(b, LLVMBuildAdd(b, index, index, ""), LLVMConstVector(halves, 2 * lanes), "");
}

/* Permutes the span of one end of a piece. It can be read if any of the lanes that want it is active. */
static LLVMValueRef load_end(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near,
                             unsigned first, bool is_last, LLVMValueRef order)
{
    LLVMBuilderRef b = e->builder;
    unsigned span = e->simd->processor->vector_bytes;
    LLVMValueRef place = place_of(e, access, near, near->starts, is_last ? first + near->lanes - 1 : first);
    if (!rh_is_full(e, e->mask)) {
        LLVMValueRef wanting = LLVMBuildBitCast(b, near->in_first, e->mask_type, "");
        wanting = LLVMBuildAnd(b, is_last ? LLVMBuildNot(b, wanting, "") : wanting, e->mask, "");
        wanting = LLVMBuildAnd(b, wanting, rh_lane_range(e, first, near->lanes), "");
        place = LLVMBuildSelect(b, LLVMBuildIsNull(b, wanting, ""), rh_scratch(e, span), place, "");
    }
    LLVMValueRef words = LLVMBuildFreeze(b, rh_load(e, LLVMTypeOf(order), place, 1), "");
    words = rh_build_intrinsic(b, e->simd->processor->permute, NULL, 0, RH_VALUES(words, order));
    LLVMTypeRef unit = LLVMIntTypeInContext(e->simd->unit->context, 8 * span / near->lanes);
    return rh_reinterpret(e, words, LLVMVectorType(unit, near->lanes));
}

static LLVMValueRef load_spans(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef parts[RH_MAX_WIDTH];
    for (unsigned first = 0; first < e->width; first += near->lanes) {
        LLVMValueRef order = word_order(e, access, rh_slice(e, near->index, first, near->lanes));
        LLVMValueRef low = load_end(e, access, near, first, false, order);
        LLVMValueRef high = load_end(e, access, near, first, true, order);
        parts[first / near->lanes] = LLVMBuildSelect(b, rh_slice(e, near->in_first, first, near->lanes), low, high, "");
    }
    LLVMValueRef all = rh_concat(e, parts, e->width / near->lanes);
    if (access->size >= WORD)
        return rh_reinterpret(e, all, rh_wide(e, access->element));
    LLVMValueRef index = LLVMBuildTrunc(b, near->index, LLVMTypeOf(all), "");
    return rh_take_from_words(e, access, all,
                              LLVMBuildMul(b, index, rh_build_constant_like(e->builder, index, access->size), ""));
}

void rh_access_nearby(struct rh_emitter *e, struct rh_access *access)
{
    if (access->is_store)
        store_contiguous(e, access, &access->near);
    else
        access->vectors[0] = (access->near.contiguous ? load_contiguous : load_spans)(e, access, &access->near);
}
