/* Accesses whose lanes may be anywhere: by the processor's gathers and scatters where those are fast, and otherwise
 * by a scalar access for each lane. */
#include "compiler/cpu/memory/memory.h"

enum { BLENDED_REGISTERS = 2 };

static LLVMValueRef pointers(struct rh_emitter *e, const struct rh_address *address)
{
    if (!address->base)
        return address->index;
    LLVMValueRef index = LLVMBuildIntCast2(e->builder, address->index, rh_wide(e, e->i64), address->is_signed, "");
    if (address->scale <= 0)
        index = LLVMBuildMul(e->builder, index, rh_integers(e, e->i64, address->scale), "");
    return LLVMBuildGEP2(e->builder, LLVMArrayType2(e->i8, RH_MAX(address->scale, 1)), address->base, &index, 1, "");
}

struct rh_offer rh_offer_gather(struct rh_emitter *e, struct rh_access *access)
{
    const struct rh_processor *processor = e->simd->processor;
    return (struct rh_offer){.serves = (access->is_store ? processor->scatters : processor->gathers) &&
                                       access->count == 1 && access->size >= 4 && !access->is_volatile};
}

void rh_access_by_gather(struct rh_emitter *e, struct rh_access *access)
{
    LLVMTypeRef type = rh_wide(e, access->element), where = rh_wide(e, e->pointer);
    LLVMValueRef places = rh_byte_offset(e, pointers(e, &access->address), -(int64_t)access->lead),
                 mask = rh_mask_vector(e, type);
    if (access->is_store)
        rh_build_intrinsic(e->builder, "llvm.masked.scatter", RH_TYPES(type, where),
                           RH_VALUES(access->vectors[0], places, mask));
    else
        access->vectors[0] = rh_build_intrinsic(e->builder, "llvm.masked.gather", RH_TYPES(type, where),
                                                RH_VALUES(places, mask, LLVMGetPoison(type)));
}

/* The address of a lane's first member. */
static LLVMValueRef lane_start(struct rh_emitter *e, const struct rh_access *access, const struct rh_spilled *places,
                               LLVMValueRef lane)
{
    return rh_byte_offset(e, rh_fetch(e, places, lane), -(int64_t)access->lead);
}

static void find_starts(struct rh_emitter *e, const struct rh_access *access, struct rh_address address,
                        LLVMValueRef *starts)
{
    struct rh_spilled places = rh_spill_address(e, address, e->pointer);
    for (unsigned lane = 0; lane < e->width; lane++)
        starts[lane] = lane_start(e, access, &places, rh_i32(e, lane));
}

/* Idle lanes repeat the load of an active one, which needs no branch. */
static void load_unrolled(struct rh_emitter *e, struct rh_access *access, struct rh_address address)
{
    if (!rh_is_full(e, e->mask)) {
        struct rh_spilled indices = rh_reserve(e, LLVMGetElementType(LLVMTypeOf(address.index)));
        rh_put(e, &indices, NULL, address.index);
        LLVMValueRef safe = rh_splat(e, rh_fetch(e, &indices, rh_end_lane(e, false)), e->width);
        address.index = rh_where_active(e, address.index, safe);
    }
    LLVMValueRef starts[RH_MAX_WIDTH], parts[RH_MAX_WIDTH];
    find_starts(e, access, address, starts);
    if (rh_can_transpose(access)) {
        rh_load_structs(e, access, starts);
        return;
    }
    unsigned count = access->count;
    if (count > 1 && count * access->size < sizeof(int32_t)) {
        LLVMTypeRef all = LLVMIntTypeInContext(e->simd->unit->context, 8 * count * access->size);
        for (unsigned lane = 0; lane < e->width; lane++)
            parts[lane] = LLVMBuildZExt(e->builder, rh_load(e, all, starts[lane], 1), e->i32, "");
        rh_split_words(e, access, rh_concat(e, parts, e->width));
        return;
    }
    LLVMTypeRef type = count == 1 ? access->element : LLVMVectorType(access->element, count);
    for (unsigned lane = 0; lane < e->width; lane++)
        parts[lane] = rh_load(e, type, starts[lane], access->alignment);
    LLVMValueRef all = rh_concat(e, parts, e->width);
    for (unsigned member = 0; member < count; member++) {
        int indices[RH_MAX_WIDTH];
        for (unsigned lane = 0; lane < e->width; lane++)
            indices[lane] = (int)(lane * count + member);
        access->vectors[member] = rh_pick(e, all, indices, e->width);
    }
}

static void store_unrolled(struct rh_emitter *e, struct rh_access *access, struct rh_address address)
{
    LLVMValueRef starts[RH_MAX_WIDTH];
    find_starts(e, access, address, starts);
    rh_store_structs(e, access, starts);
}

/* A register that is read from where its lanes were just stored waits for all those stores to finish. */
static void load_by_blends(struct rh_emitter *e, struct rh_access *access)
{
    struct rh_spilled places = rh_spill_address(e, access->address, e->pointer);
    LLVMTypeRef type = rh_wide(e, access->element),
                number = LLVMIntTypeInContext(e->simd->unit->context, 8 * access->size);
    LLVMValueRef result = rh_variable(e, type), numbers[RH_MAX_WIDTH];
    for (unsigned lane = 0; lane < e->width; lane++)
        numbers[lane] = rh_integer(number, lane);
    LLVMBuildStore(e->builder, LLVMConstNull(type), result);
    struct rh_lane_loop loop = rh_begin_lanes(e, false);
    LLVMValueRef value = rh_load(e, access->element, lane_start(e, access, &places, loop.lane), access->alignment);
    LLVMValueRef lane = rh_splat(e, LLVMBuildIntCast2(e->builder, loop.lane, number, false, ""), e->width);
    LLVMValueRef is_lane = LLVMBuildICmp(e->builder, LLVMIntEQ, lane, LLVMConstVector(numbers, e->width), "");
    LLVMBuildStore(e->builder, rh_blend(e, is_lane, rh_splat(e, value, e->width), rh_read(e, result)), result);
    rh_end_lanes(e, &loop);
    access->vectors[0] = rh_read(e, result);
}

void rh_access_in_loop(struct rh_emitter *e, struct rh_access *access)
{
    if (!access->is_store && !access->is_volatile && access->count == 1 && !e->simd->unit->request->facts.quick &&
        e->width * access->size <= BLENDED_REGISTERS * e->simd->processor->vector_bytes) {
        load_by_blends(e, access);
        return;
    }
    struct rh_spilled places = rh_spill_address(e, access->address, e->pointer), members[RH_MAX_BUNDLE];
    unsigned count = access->count;
    for (unsigned i = 0; i < count; i++) {
        members[i] = rh_reserve(e, access->element);
        if (access->is_store)
            rh_put(e, &members[i], NULL, access->vectors[i]);
    }
    struct rh_lane_loop loop = rh_begin_lanes(e, true);
    LLVMValueRef start = lane_start(e, access, &places, loop.lane);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef place = rh_byte_offset(e, start, i * access->size);
        LLVMValueRef done = access->is_store
                                ? rh_store(e, rh_fetch(e, &members[i], loop.lane), place, access->alignment)
                                : rh_load(e, access->element, place, access->alignment);
        LLVMSetVolatile(done, access->is_volatile);
        if (!access->is_store)
            rh_put(e, &members[i], loop.lane, done);
    }
    rh_end_lanes(e, &loop);
    for (unsigned i = 0; !access->is_store && i < count; i++)
        access->vectors[i] = rh_fetch(e, &members[i], NULL);
}

struct rh_offer rh_offer_unrolled(struct rh_emitter *e, struct rh_access *access)
{
    bool is_possible = !access->is_store || (rh_is_full(e, e->mask) && rh_can_transpose(access));
    return (struct rh_offer){.serves = is_possible && !access->is_volatile && !e->cold && e->unrolled_left};
}

void rh_access_unrolled(struct rh_emitter *e, struct rh_access *access)
{
    e->unrolled_left--;
    (access->is_store ? store_unrolled : load_unrolled)(e, access, access->address);
}
