/* Builders that the rest of the emitter is written in. */
#include "compiler/cpu/vector/vector.h"

enum { SCRATCH_ALIGNMENT = 64, LIKELY_WEIGHT = 200 };

LLVMTypeRef rh_wide_type(struct rh_arena *arena, LLVMTypeRef type, unsigned width)
{
    unsigned count = rh_member_count(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return type;
    case LLVMStructTypeKind: {
        LLVMTypeRef *members = RH_NEW(arena, LLVMTypeRef, count);
        for (unsigned i = 0; i < count; i++)
            members[i] = rh_wide_type(arena, rh_member_type(type, i), width);
        return LLVMStructTypeInContext(LLVMGetTypeContext(type), members, count, false);
    }
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind:
        return LLVMArrayType2(rh_wide_type(arena, LLVMGetElementType(type), width), count);
    default:
        return LLVMVectorType(type, width);
    }
}

LLVMTypeRef rh_wide(const struct rh_emitter *e, LLVMTypeRef type)
{
    return rh_wide_type(e->analysis->arena, type, e->width);
}

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

LLVMValueRef rh_get_member(struct rh_emitter *e, LLVMValueRef aggregate, unsigned index)
{
    return rh_build_member(e->builder, aggregate, index);
}

LLVMValueRef rh_set_member(struct rh_emitter *e, LLVMValueRef aggregate, unsigned index, LLVMValueRef member)
{
    return rh_build_with_member(e->builder, aggregate, index, member);
}

LLVMValueRef rh_i32(const struct rh_emitter *e, int64_t value)
{
    return rh_integer(e->i32, value);
}

LLVMValueRef rh_i64(const struct rh_emitter *e, int64_t value)
{
    return rh_integer(e->i64, value);
}

LLVMValueRef rh_byte_offset(struct rh_emitter *e, LLVMValueRef pointer, int64_t offset)
{
    return offset ? LLVMBuildGEP2(e->builder, e->i8, pointer, RH_VALUES(rh_i64(e, offset)), "") : pointer;
}

static bool holds_pointers(LLVMTypeRef type)
{
    return LLVMGetTypeKind(rh_member_count(type) ? LLVMGetElementType(type) : type) == LLVMPointerTypeKind;
}

LLVMValueRef rh_reinterpret(struct rh_emitter *e, LLVMValueRef value, LLVMTypeRef type)
{
    if (holds_pointers(LLVMTypeOf(value)) && holds_pointers(type))
        return LLVMBuildPointerCast(e->builder, value, type, "");
    LLVMTypeRef integer = rh_member_count(type) ? LLVMVectorType(e->i64, rh_member_count(type)) : e->i64;
    if (holds_pointers(LLVMTypeOf(value)))
        value = LLVMBuildPtrToInt(e->builder, value, integer, "");
    if (holds_pointers(type))
        return LLVMBuildIntToPtr(e->builder, LLVMBuildBitCast(e->builder, value, integer, ""), type, "");
    return LLVMBuildBitCast(e->builder, value, type, "");
}

LLVMValueRef rh_as_parts(struct rh_emitter *e, LLVMValueRef vector, unsigned bits)
{
    unsigned count = LLVMSizeOfTypeInBits(e->analysis->layout, LLVMTypeOf(vector)) / bits;
    LLVMTypeRef part = LLVMIntTypeInContext(e->simd->unit->context, bits);
    return LLVMBuildBitCast(e->builder, vector, LLVMVectorType(part, count), "");
}

LLVMValueRef rh_both(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b)
{
    return !a || a == b ? b : !b ? a : LLVMBuildAnd(e->builder, a, b, "");
}

LLVMValueRef rh_splat(struct rh_emitter *e, LLVMValueRef scalar, unsigned count)
{
    return rh_build_splat(e->builder, scalar, count);
}

LLVMValueRef rh_integers(struct rh_emitter *e, LLVMTypeRef type, int64_t value)
{
    return rh_splat(e, rh_integer(type, value), e->width);
}

LLVMValueRef rh_pick(struct rh_emitter *e, LLVMValueRef vector, const int *indices, unsigned count)
{
    bool same = count == rh_member_count(LLVMTypeOf(vector));
    for (unsigned i = 0; i < count; i++)
        same &= indices[i] == (int)i;
    return same ? vector : rh_build_shuffle(e->builder, e->analysis->arena, vector, NULL, indices, 0, count);
}

LLVMValueRef rh_slice(struct rh_emitter *e, LLVMValueRef vector, unsigned first, unsigned count)
{
    return count == rh_member_count(LLVMTypeOf(vector))
               ? vector
               : rh_build_shuffle(e->builder, e->analysis->arena, vector, NULL, NULL, first, count);
}

static LLVMValueRef join(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b)
{
    unsigned first = rh_member_count(LLVMTypeOf(a)), second = rh_member_count(LLVMTypeOf(b));
    return rh_build_shuffle(e->builder, e->analysis->arena, a, rh_slice(e, b, 0, first), NULL, 0, first + second);
}

LLVMValueRef rh_concat(struct rh_emitter *e, LLVMValueRef *parts, unsigned count)
{
    if (!is_vector(parts[0])) {
        LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(parts[0]), count));
        for (unsigned i = 0; i < count; i++)
            vector = rh_set_member(e, vector, i, parts[i]);
        return vector;
    }
    for (; count > 1; count = (count + 1) / 2)
        for (unsigned i = 0; i < count; i += 2)
            parts[i / 2] = i + 1 < count ? join(e, parts[i], parts[i + 1]) : parts[i];
    return parts[0];
}

LLVMValueRef rh_blend(struct rh_emitter *e, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b)
{
    if (is_vector(a))
        return LLVMBuildSelect(e->builder, condition, a, b, "");
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(a));
    for (unsigned i = 0; i < rh_member_count(LLVMTypeOf(a)); i++)
        result = rh_set_member(e, result, i, rh_blend(e, condition, rh_get_member(e, a, i), rh_get_member(e, b, i)));
    return result;
}

LLVMValueRef rh_with_sign_of(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef sign)
{
    LLVMValueRef negative = LLVMBuildICmp(builder, LLVMIntSLT, sign, LLVMConstNull(LLVMTypeOf(sign)), "");
    return LLVMBuildSelect(builder, negative, LLVMBuildNeg(builder, value, ""), value, "");
}

LLVMValueRef rh_lane_range(const struct rh_emitter *e, unsigned first, unsigned count)
{
    return LLVMConstInt(e->mask_type, UINT64_MAX >> (64 - count) << first, false);
}

LLVMValueRef rh_test_full(struct rh_emitter *e, LLVMValueRef mask)
{
    return LLVMBuildICmp(e->builder, LLVMIntEQ, mask, LLVMConstAllOnes(e->mask_type), "");
}

/* Without mask registers, a mask is a vector as wide as the data that it selects. LLVM would get there from a cast
 * one bit at a time. */
static LLVMValueRef test_bits(struct rh_emitter *e, LLVMTypeRef type)
{
    unsigned lanes = RH_MIN(e->width, LLVMGetIntTypeWidth(type));
    LLVMValueRef bits[RH_MAX_WIDTH], words[RH_MAX_WIDTH / 32];
    for (unsigned lane = 0; lane < e->width; lane++)
        bits[lane] = LLVMConstInt(type, UINT64_C(1) << lane % lanes, false);
    for (unsigned first = 0; first < e->width; first += lanes) {
        LLVMValueRef word = first ? LLVMBuildLShr(e->builder, e->mask, rh_integer(e->mask_type, first), "") : e->mask;
        words[first / lanes] = rh_splat(e, LLVMBuildIntCast2(e->builder, word, type, false, ""), lanes);
    }
    LLVMValueRef own = LLVMConstVector(bits, e->width);
    LLVMValueRef kept = LLVMBuildAnd(e->builder, rh_concat(e, words, e->width / lanes), own, "");
    return LLVMBuildICmp(e->builder, LLVMIntEQ, kept, own, "");
}

LLVMValueRef rh_mask_vector(struct rh_emitter *e, LLVMTypeRef data)
{
    if (e->simd->processor->mask_registers && !LLVMIsAConstantInt(e->mask))
        return LLVMBuildBitCast(e->builder, e->mask, rh_wide(e, e->i1), "");
    while (rh_member_count(data))
        data = rh_member_type(data, 0);
    return test_bits(e, LLVMABISizeOfType(e->analysis->layout, data) == 8 ? e->i64 : e->i32);
}

LLVMValueRef rh_mask_of_lanes(struct rh_emitter *e, LLVMTypeRef data, const int *lanes, unsigned count)
{
    bool in_order = true, has_gaps = false;
    int latest = 0; /* a gap tests a neighbour's word, so that most registers need only one */
    for (unsigned i = 0; i < count; i++) {
        in_order &= lanes[i] == lanes[0] + (int)i;
        has_gaps |= lanes[i] < 0;
        latest = latest || lanes[i] < 0 ? latest : lanes[i];
    }
    /* Mask registers have no shuffles. */
    if (!has_gaps && (in_order || !e->simd->processor->mask_registers))
        return rh_pick(e, rh_mask_vector(e, data), lanes, count);
    LLVMValueRef *bits = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    int *halves = RH_NEW(e->analysis->arena, int, count);
    for (unsigned i = 0; i < count; i++) {
        bits[i] = LLVMConstInt(e->i32, lanes[i] < 0 ? 0 : UINT32_C(1) << lanes[i] % 32, false);
        halves[i] = lanes[i] < 0 ? latest / 32 : (latest = lanes[i]) / 32;
    }
    LLVMValueRef words[] = {LLVMBuildZExt(e->builder, e->mask, e->i64, ""), NULL};
    words[1] = LLVMBuildTrunc(e->builder, LLVMBuildLShr(e->builder, words[0], rh_i64(e, 32), ""), e->i32, "");
    words[0] = LLVMBuildTrunc(e->builder, words[0], e->i32, "");
    LLVMValueRef own = rh_pick(e, rh_concat(e, words, 2), halves, count);
    return LLVMBuildIsNotNull(e->builder, LLVMBuildAnd(e->builder, own, LLVMConstVector(bits, count), ""), "");
}

LLVMValueRef rh_where_active(struct rh_emitter *e, LLVMValueRef active, LLVMValueRef idle)
{
    return rh_is_full(e, e->mask) ? active : rh_blend(e, rh_mask_vector(e, LLVMTypeOf(active)), active, idle);
}

LLVMValueRef rh_end_lane(struct rh_emitter *e, bool last)
{
    LLVMValueRef zeros = rh_build_intrinsic(e->builder, last ? "llvm.ctlz" : "llvm.cttz", RH_TYPES(e->mask_type),
                                            RH_VALUES(e->mask, LLVMConstAllOnes(e->i1)));
    zeros = LLVMBuildIntCast2(e->builder, zeros, e->i32, false, "");
    return last ? LLVMBuildSub(e->builder, rh_i32(e, e->width - 1), zeros, "") : zeros;
}

LLVMValueRef rh_variable(struct rh_emitter *e, LLVMTypeRef type)
{
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderBefore(e->builder, e->scratch);
    LLVMValueRef variable = LLVMBuildAlloca(e->builder, type, "");
    rh_enter(e, current);
    return variable;
}

LLVMValueRef rh_read(struct rh_emitter *e, LLVMValueRef variable)
{
    return LLVMBuildLoad2(e->builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMValueRef rh_scratch(struct rh_emitter *e, unsigned size)
{
    unsigned offset = e->scratch_used;
    e->scratch_used += rh_align_up(size, SCRATCH_ALIGNMENT);
    e->scratch_size = RH_MAX(e->scratch_size, e->scratch_used);
    return rh_byte_offset(e, e->scratch, offset);
}

LLVMValueRef rh_load(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(e->builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef rh_store(struct rh_emitter *e, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(e->builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef rh_load_masked(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef address, LLVMValueRef mask)
{
    return rh_build_intrinsic(e->builder, "llvm.masked.load", RH_TYPES(type, e->pointer),
                              RH_VALUES(address, mask, LLVMGetPoison(type)));
}

void rh_store_masked(struct rh_emitter *e, LLVMValueRef value, LLVMValueRef address, LLVMValueRef mask)
{
    rh_build_intrinsic(e->builder, "llvm.masked.store", RH_TYPES(LLVMTypeOf(value), e->pointer),
                       RH_VALUES(value, address, mask));
}

/* The elements of a vector that one register holds, if there are several registers of them; otherwise 0. */
static unsigned register_elements(const struct rh_emitter *e, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return 0;
    unsigned each = e->simd->processor->vector_bytes / LLVMABISizeOfType(e->analysis->layout, LLVMGetElementType(type));
    return LLVMGetVectorSize(type) > each && LLVMGetVectorSize(type) % each == 0 ? each : 0;
}

LLVMValueRef rh_load_in_order(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment)
{
    unsigned each = register_elements(e, type);
    if (!each)
        return rh_load(e, type, pointer, alignment);
    unsigned count = LLVMGetVectorSize(type) / each;
    LLVMValueRef *parts = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = rh_load(e, LLVMVectorType(LLVMGetElementType(type), each),
                           rh_byte_offset(e, pointer, i * e->simd->processor->vector_bytes), alignment);
    return rh_concat(e, parts, count);
}

void rh_store_in_order(struct rh_emitter *e, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment,
                       enum rh_store_kind kind)
{
    unsigned each = register_elements(e, LLVMTypeOf(value)),
             count = each ? rh_member_count(LLVMTypeOf(value)) / each : 1;
    LLVMMetadataRef yes = LLVMValueAsMetadata(rh_i32(e, 1));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef store = rh_store(e, each ? rh_slice(e, value, i * each, each) : value,
                                      rh_byte_offset(e, pointer, i * e->simd->processor->vector_bytes), alignment);
        LLVMSetVolatile(store, kind == RH_STORE_VOLATILE);
        if (kind == RH_STORE_NONTEMPORAL)
            rh_set_metadata(store, "nontemporal", LLVMMDNodeInContext2(e->simd->unit->context, &yes, 1));
    }
}

LLVMBasicBlockRef rh_new_block(struct rh_emitter *e)
{
    return LLVMAppendBasicBlockInContext(e->simd->unit->context, e->function, "");
}

void rh_enter(struct rh_emitter *e, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(e->builder, block);
}

static void set_odds(struct rh_emitter *e, LLVMValueRef branch, bool likely)
{
    LLVMContextRef context = e->simd->unit->context;
    static const char kind[] = "branch_weights";
    LLVMMetadataRef items[] = {LLVMMDStringInContext2(context, kind, sizeof kind - 1),
                               LLVMValueAsMetadata(rh_i32(e, likely ? LIKELY_WEIGHT : 1)),
                               LLVMValueAsMetadata(rh_i32(e, likely ? 1 : LIKELY_WEIGHT))};
    rh_set_metadata(branch, "prof", LLVMMDNodeInContext2(context, items, RH_COUNT(items)));
}

struct rh_if rh_begin_if(struct rh_emitter *e, LLVMValueRef condition, enum rh_odds odds)
{
    LLVMBasicBlockRef then = rh_new_block(e);
    struct rh_if branch = {.otherwise = rh_new_block(e), .done = rh_new_block(e)};
    LLVMValueRef jump = LLVMBuildCondBr(e->builder, condition, then, branch.otherwise);
    if (odds != RH_EVEN)
        set_odds(e, jump, odds == RH_LIKELY);
    rh_enter(e, then);
    return branch;
}

void rh_else(struct rh_emitter *e, struct rh_if *branch)
{
    branch->ends[0] = LLVMGetInsertBlock(e->builder);
    LLVMBuildBr(e->builder, branch->done);
    rh_enter(e, branch->otherwise);
}

void rh_end_if(struct rh_emitter *e, struct rh_if *branch)
{
    if (!branch->ends[0])
        rh_else(e, branch);
    branch->ends[1] = LLVMGetInsertBlock(e->builder);
    LLVMBuildBr(e->builder, branch->done);
    rh_enter(e, branch->done);
}

LLVMValueRef rh_either(struct rh_emitter *e, struct rh_if *branch, LLVMValueRef then, LLVMValueRef otherwise)
{
    LLVMValueRef phi = LLVMBuildPhi(e->builder, LLVMTypeOf(then), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){then, otherwise}, branch->ends, 2);
    return phi;
}
