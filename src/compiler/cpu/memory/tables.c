/* Look-ups in a table that fits a few registers, by permuting those: a substitution box, a palette, or the lanes of a
 * warp. That takes an instruction or two for each register, where a gather takes one or two for each lane. */
#include "compiler/cpu/memory/memory.h"

enum { WORD = 4, MOST_REGISTERS = 4 };

static LLVMValueRef has_bit(struct rh_emitter *e, LLVMValueRef indices, unsigned bit)
{
    LLVMValueRef bits = rh_splat(e, rh_i32(e, bit), rh_member_count(LLVMTypeOf(indices)));
    return LLVMBuildIsNotNull(e->builder, LLVMBuildAnd(e->builder, indices, bits, ""), "");
}

/* One register of look-ups among `count` words from `first`, a power of two of them. */
static LLVMValueRef look_in(struct rh_emitter *e, LLVMValueRef table, unsigned first, unsigned count,
                            LLVMValueRef indices)
{
    unsigned lanes = rh_member_count(LLVMTypeOf(indices));
    if (count <= lanes || first + count / 2 >= rh_member_count(LLVMTypeOf(table)))
        return count > lanes ? look_in(e, table, first, count / 2, indices)
                             : rh_build_intrinsic(e->builder, e->simd->processor->permute, NULL, 0,
                                                  RH_VALUES(rh_slice(e, table, first, lanes), indices));
    LLVMValueRef low = look_in(e, table, first, count / 2, indices);
    LLVMValueRef high = look_in(e, table, first + count / 2, count / 2, indices);
    return LLVMBuildSelect(e->builder, has_bit(e, indices, count / 2), high, low, "");
}

bool rh_can_look_up(const struct rh_emitter *e, uint64_t bytes)
{
    const struct rh_processor *processor = e->simd->processor;
    return processor->permute && bytes <= MOST_REGISTERS * processor->vector_bytes &&
           e->width * WORD >= processor->vector_bytes;
}

LLVMValueRef rh_look_up(struct rh_emitter *e, LLVMValueRef table, LLVMValueRef indices)
{
    unsigned lanes = e->simd->processor->vector_bytes / WORD;
    LLVMValueRef parts[RH_MAX_WIDTH];
    indices = LLVMBuildFreeze(e->builder, indices, "");
    for (unsigned first = 0; first < e->width; first += lanes)
        parts[first / lanes] = look_in(e, table, 0, MOST_REGISTERS * lanes, rh_slice(e, indices, first, lanes));
    return rh_concat(e, parts, e->width / lanes);
}

static uint64_t table_bytes(const struct rh_emitter *e, const struct rh_access *access,
                            const struct rh_address *address)
{
    return rh_align_up(address->reach + access->size, e->simd->processor->vector_bytes);
}

struct rh_offer rh_offer_table(struct rh_emitter *e, struct rh_access *access)
{
    const struct rh_address *address = &access->address;
    if (access->is_store || access->is_volatile || access->count > 1 || access->lead || access->size > WORD ||
        !address->reach || address->scale % access->size || e->cold ||
        !rh_can_look_up(e, table_bytes(e, access, address)) || !rh_pass_choose(e->simd->unit, RH_PASS_PERMUTE_TABLES))
        return (struct rh_offer){0};
    /* The index may never get as far as it could, and the table end sooner. */
    LLVMValueRef offset =
        LLVMBuildAnd(e->builder, rh_reinterpret(e, address->base, e->i64), rh_i64(e, RH_LEAST_PAGE - 1), "");
    LLVMValueRef is_readable = LLVMBuildICmp(e->builder, LLVMIntULE, offset,
                                             rh_i64(e, RH_LEAST_PAGE - (int64_t)table_bytes(e, access, address)), "");
    return (struct rh_offer){.serves = true, .condition = is_readable, .leaves_cold = true};
}

void rh_access_table(struct rh_emitter *e, struct rh_access *access)
{
    const struct rh_address *address = &access->address;
    LLVMBuilderRef b = e->builder;
    LLVMValueRef table = rh_load(e, LLVMVectorType(e->i32, table_bytes(e, access, address) / WORD), address->base, 1);
    LLVMValueRef offsets = LLVMBuildIntCast2(b, address->index, rh_wide(e, e->i32), false, "");
    offsets = LLVMBuildMul(b, offsets, rh_integers(e, e->i32, address->scale), "");
    LLVMValueRef words = rh_look_up(e, table, LLVMBuildLShr(b, offsets, rh_integers(e, e->i32, 2), ""));
    access->vectors[0] = rh_take_from_words(e, access, words, offsets);
}

LLVMValueRef rh_take_from_words(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef words,
                                LLVMValueRef offsets)
{
    LLVMBuilderRef b = e->builder;
    LLVMValueRef within = LLVMBuildAnd(b, offsets, rh_integers(e, e->i32, WORD - 1), "");
    words = LLVMBuildLShr(b, words, LLVMBuildShl(b, within, rh_integers(e, e->i32, 3), ""), "");
    LLVMTypeRef integer = rh_wide(e, LLVMIntTypeInContext(e->simd->unit->context, 8 * access->size));
    return rh_reinterpret(e, LLVMBuildTrunc(b, words, integer, ""), rh_wide(e, access->element));
}
