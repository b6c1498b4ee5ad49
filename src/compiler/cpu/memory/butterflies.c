/* Accesses to a partner's element, `a[i ^ step]`, as sorting networks and butterflies make them. Whatever the step, the
 * lanes of one register reach the elements of one register, in an order that one permutation gives and undoes. */
#include "compiler/cpu/memory/memory.h"

enum { WORD = 4 };

static bool counts_lanes(const struct rh_traits *traits, unsigned lanes)
{
    const struct rh_shape *shape = &traits->shape;
    for (unsigned lane = 0; lane < shape->width; lane++)
        if ((uint64_t)shape->lanes[lane] % lanes != lane % lanes ||
            rh_shape_offset(shape, lane, lane - lane % lanes) != lane % lanes)
            return false;
    return !traits->doubt && shape->group >= lanes && shape->align >= __builtin_ctz(lanes);
}

/* Finds the two sides of the index's exclusive or. */
static bool find_partner(const struct rh_emitter *e, LLVMValueRef index, LLVMValueRef *own, LLVMValueRef *step)
{
    for (unsigned side = 0; side < 2 && index && LLVMGetInstructionOpcode(index) == LLVMXor; side++) {
        struct rh_traits position = rh_traits_of(e->analysis, *own = LLVMGetOperand(index, side));
        struct rh_traits distance = rh_traits_of(e->analysis, *step = LLVMGetOperand(index, !side));
        if (counts_lanes(&position, e->simd->processor->vector_bytes / WORD) && rh_surely_uniform(&distance))
            return true;
    }
    return false;
}

static LLVMValueRef permute(struct rh_emitter *e, LLVMValueRef words, LLVMValueRef order)
{
    LLVMValueRef moved = rh_build_intrinsic(e->builder, e->simd->processor->permute, NULL, 0,
                                            RH_VALUES(rh_reinterpret(e, words, LLVMTypeOf(order)), order));
    return rh_reinterpret(e, moved, LLVMTypeOf(words));
}

struct rh_offer rh_offer_partners(struct rh_emitter *e, struct rh_access *access)
{
    LLVMValueRef own, step;
    return (struct rh_offer){.serves = rh_can_look_up(e, WORD) && access->count == 1 && !access->lead &&
                                       access->size == WORD && !access->is_volatile && access->address.scale == WORD &&
                                       find_partner(e, access->address.term, &own, &step) &&
                                       rh_pass_choose(e->simd->unit, RH_PASS_PERMUTE_PARTNERS)};
}

void rh_access_partners(struct rh_emitter *e, struct rh_access *access)
{
    LLVMBuilderRef b = e->builder;
    const struct rh_address *address = &access->address;
    unsigned lanes = e->simd->processor->vector_bytes / WORD;
    LLVMValueRef own = NULL, step = NULL;
    find_partner(e, address->term, &own, &step);

    LLVMValueRef numbers[RH_MAX_WIDTH], parts[RH_MAX_WIDTH];
    for (unsigned lane = 0; lane < lanes; lane++)
        numbers[lane] = rh_i32(e, lane);
    step = rh_scalar(e, step, 0);
    LLVMValueRef order = LLVMBuildXor(b, LLVMConstVector(numbers, lanes),
                                      rh_splat(e, LLVMBuildIntCast2(b, step, e->i32, false, ""), lanes), "");
    LLVMValueRef far = LLVMBuildAnd(b, step, rh_integer(LLVMTypeOf(step), -(int64_t)lanes), "");
    LLVMValueRef active = LLVMBuildSExt(b, rh_mask_vector(e, e->i32), rh_wide(e, e->i32), "");
    for (unsigned first = 0; first < e->width; first += lanes) {
        LLVMValueRef index = LLVMBuildXor(b, rh_scalar(e, own, first), far, "");
        index = LLVMBuildIntCast2(b, index, e->i64, address->is_signed, "");
        LLVMValueRef place = LLVMBuildGEP2(b, e->i32, address->base, &index, 1, "");
        LLVMValueRef mask = permute(e, rh_slice(e, active, first, lanes), order);
        mask = LLVMBuildICmp(b, LLVMIntSLT, mask, LLVMConstNull(LLVMTypeOf(mask)), "");
        LLVMTypeRef type = LLVMVectorType(access->element, lanes);
        if (access->is_store)
            rh_store_masked(e, permute(e, LLVMBuildFreeze(b, rh_slice(e, access->vectors[0], first, lanes), ""), order),
                            place, mask);
        else
            parts[first / lanes] = permute(e, LLVMBuildFreeze(b, rh_load_masked(e, type, place, mask), ""), order);
    }
    if (!access->is_store)
        access->vectors[0] = rh_concat(e, parts, e->width / lanes);
}
