/* Moves shadows into memory and out of it. A local variable has a twin, which the optimiser takes apart along with it.
 * All other memory has the run-time side's marks, which the code asks about only where a byte is unwritten. */
#include "compiler/analysis/effects.h"
#include "compiler/instrument/shadows.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

static struct rh_local *tainted_local_at(const struct rh_shadows *shadows, LLVMValueRef pointer)
{
    struct rh_local *local = rh_local_at(shadows->locals, pointer);
    return local && local->twin ? local : NULL;
}

static LLVMValueRef in_twin(const struct rh_shadows *shadows, const struct rh_local *local, LLVMValueRef pointer)
{
    LLVMValueRef offset = rh_build_offset(shadows->locals->checks, local->alloca, pointer);
    return LLVMBuildGEP2(shadows->builder, LLVMInt8TypeInContext(shadows->unit->context), local->twin, &offset, 1, "");
}

static LLVMValueRef source_in(const struct rh_shadows *shadows, const struct rh_local *local)
{
    return LLVMBuildLoad2(shadows->builder, LLVMTypeOf(shadows->none), local->source, "");
}

static void note_source(const struct rh_shadows *shadows, const struct rh_local *local, LLVMValueRef source)
{
    LLVMBuilderRef builder = shadows->builder;
    if (LLVMIsNull(source))
        return;
    if (!LLVMIsAConstant(source)) {
        LLVMValueRef old = source_in(shadows, local);
        source = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, source, ""), old, source, "");
    }
    LLVMBuildStore(builder, source, local->source);
}

/* The product has a copy of the mask for each byte, seven bits apart, so that the byte's own bit is its lowest. The
 * copies do not overlap, since each has four bits. */
static LLVMValueRef four_bytes(const struct rh_shadows *shadows, LLVMValueRef mask)
{
    LLVMBuilderRef builder = shadows->builder;
    LLVMTypeRef i32 = LLVMTypeOf(mask);
    LLVMValueRef copies =
        LLVMBuildMul(builder, LLVMBuildAnd(builder, mask, rh_integer(i32, 0xf), ""), rh_integer(i32, 0x204081), "");
    return LLVMBuildMul(builder, LLVMBuildAnd(builder, copies, rh_integer(i32, 0x01010101), ""), rh_integer(i32, 0xff),
                        "");
}

static const struct rh_shadow *take_slot(const struct rh_shadows *shadows, LLVMValueRef load)
{
    LLVMBuilderRef builder = shadows->builder;
    const struct rh_checks *checks = shadows->locals->checks;
    LLVMValueRef source = rh_build_take(checks);
    LLVMTypeRef type = rh_bits_type(shadows->unit, LLVMTypeOf(load));
    if (rh_taint_of(shadows->locals, load) != RH_ANY_BITS || rh_is_compound(type) || LLVMGetIntTypeWidth(type) <= 8)
        return rh_whole_shadow(shadows, source);
    LLVMValueRef bits = LLVMBuildIntCast2(builder, four_bytes(shadows, source), type, false, "");
    if (LLVMGetIntTypeWidth(type) > 32) {
        LLVMValueRef high = four_bytes(shadows, LLVMBuildLShr(builder, source, rh_integer(checks->i32, 4), ""));
        high = LLVMBuildShl(builder, LLVMBuildZExt(builder, high, type, ""), rh_integer(type, 32), "");
        bits = LLVMBuildOr(builder, bits, high, "");
    }
    return rh_bits_shadow(shadows, bits, source, source);
}

const struct rh_shadow *rh_load_shadow(const struct rh_shadows *shadows, LLVMValueRef load)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    const struct rh_local *local = tainted_local_at(shadows, pointer);
    if (!local)
        return rh_map_get(&shadows->locals->needs, load).number == RH_NEEDS_TELLING + 1 ? take_slot(shadows, load)
                                                                                        : NULL;
    LLVMValueRef bits = LLVMBuildLoad2(shadows->builder, rh_bits_type(shadows->unit, LLVMTypeOf(load)),
                                       in_twin(shadows, local, pointer), "");
    LLVMSetAlignment(bits, LLVMGetAlignment(load));
    const struct rh_shadow *shadow = rh_bits_shadow(shadows, bits, source_in(shadows, local), NULL);
    return rh_taint_of(shadows->locals, load) == RH_ANY_BITS ? shadow : rh_whole_shadow(shadows, shadow->source);
}

void rh_build_use(const struct rh_shadows *shadows, LLVMValueRef user, struct rh_check_site site, LLVMValueRef source,
                  LLVMValueRef bits, LLVMValueRef address)
{
    struct rh_checks *checks = shadows->locals->checks;
    LLVMBuilderRef builder = shadows->builder;
    site.base = RH_BASE_PRIVATE;
    address = address ? rh_address_bits(checks, address) : LLVMConstNull(checks->i64);
    rh_build_check_if(checks, LLVMBuildIsNotNull(builder, source, ""), "rh_check_use", rh_add_site(checks, user, site),
                      RH_VALUES(source, bits ? bits : LLVMConstAllOnes(checks->i64), address));
}

void rh_store_shadow(const struct rh_shadows *shadows, LLVMValueRef store, const struct rh_shadow *shadow)
{
    struct rh_locals *locals = shadows->locals;
    LLVMValueRef pointer = rh_accessed_pointer(store);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, !LLVMIsAStoreInst(store)));
    const struct rh_local *local = rh_local_at(locals, pointer);
    if (local && local->twin) {
        LLVMValueRef bits = rh_shadow_bits(shadows, shadow, type);
        LLVMSetAlignment(LLVMBuildStore(shadows->builder, bits, in_twin(shadows, local, pointer)),
                         LLVMGetAlignment(store));
        note_source(shadows, local, shadow ? shadow->source : shadows->none);
    }
    if (local || !shadow || (shadow->bits && (!rh_integer_bits(shadow->bits) || rh_integer_bits(shadow->bits) > 64)))
        return;
    struct rh_check_site site = {.need = LLVMIsAStoreInst(store) ? rh_role_of_store(store) : RH_ROLE_VALUE,
                                 .size = LLVMStoreSizeOfType(locals->layout, type),
                                 .manner = LLVMIsAtomic(store) ? RH_MANNER_ATOMIC : RH_MANNER_PLAIN};
    if (rh_may_copy_global(locals, store))
        site.need = RH_ROLE_COPY;
    rh_build_use(shadows, store, site, shadow->source,
                 shadow->bits ? LLVMBuildZExt(shadows->builder, shadow->bits, locals->checks->i64, "") : NULL, pointer);
}

static void fill_twin(const struct rh_shadows *shadows, const struct rh_local *local, LLVMValueRef call,
                      LLVMValueRef bits)
{
    LLVMBuildMemSet(shadows->builder, in_twin(shadows, local, LLVMGetOperand(call, 0)), bits, LLVMGetOperand(call, 2),
                    rh_stated_alignment(call, 0));
}

void rh_fill_shadow(const struct rh_shadows *shadows, LLVMValueRef fill)
{
    LLVMValueRef byte = LLVMGetOperand(fill, 1);
    struct rh_local *local = tainted_local_at(shadows, LLVMGetOperand(fill, 0));
    bool is_mark = rh_is_unwritten_mark(byte);
    if (local && is_mark && rh_marks_end(byte)) {
        local->ending = rh_source_of(shadows, byte);
    } else if (local) {
        fill_twin(shadows, local, fill, rh_bits_of(shadows, byte));
        note_source(shadows, local, rh_source_of(shadows, byte));
    }
    if (is_mark && (!local || rh_marks_end(byte)))
        LLVMInstructionEraseFromParent(fill);
}

/* What is copied to a member is most likely written, so that leaves the source that there is. */
static void copy_twins(const struct rh_shadows *shadows, LLVMValueRef copy, const struct rh_local *to,
                       const struct rh_local *from)
{
    LLVMBuilderRef builder = shadows->builder;
    LLVMValueRef length = LLVMGetOperand(copy, 2), target = in_twin(shadows, to, LLVMGetOperand(copy, 0));
    (LLVMIsAMemMoveInst(copy) ? LLVMBuildMemMove : LLVMBuildMemCpy)(builder, target, rh_stated_alignment(copy, 0),
                                                                    in_twin(shadows, from, LLVMGetOperand(copy, 1)),
                                                                    rh_stated_alignment(copy, 1), length);
    LLVMValueRef source = source_in(shadows, from);
    if (LLVMIsAConstant(length) && (uint64_t)rh_small_constant(length) != to->size) {
        LLVMValueRef old = source_in(shadows, to);
        source = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, old, ""), source, old, "");
    }
    note_source(shadows, to, source);
}

static LLVMValueRef side_of_copy(const struct rh_shadows *shadows, const struct rh_local *local, LLVMValueRef pointer,
                                 LLVMValueRef *size)
{
    struct rh_checks *checks = shadows->locals->checks;
    if (local) {
        LLVMValueRef inside = rh_build_inside(checks, rh_build_offset(checks, local->alloca, pointer), *size,
                                              rh_integer(checks->i64, (int64_t)local->size));
        *size = LLVMBuildSelect(shadows->builder, inside, *size, LLVMConstNull(checks->i64), "");
    }
    return rh_address_bits(checks, local ? in_twin(shadows, local, pointer) : pointer);
}

void rh_copy_shadow(const struct rh_shadows *shadows, LLVMValueRef copy)
{
    struct rh_locals *locals = shadows->locals;
    struct rh_checks *checks = locals->checks;
    LLVMValueRef target = LLVMGetOperand(copy, 0), origin = LLVMGetOperand(copy, 1);
    const struct rh_local *to = rh_local_at(locals, target), *from = rh_local_at(locals, origin);
    bool is_clean = from ? !from->twin : rh_is_always_written(locals, origin);
    bool may_be_local = (rh_pointees_of(locals, target) | rh_pointees_of(locals, origin)) & RH_POINTS_TO_LOCAL;
    if (to && to->twin && is_clean)
        fill_twin(shadows, to, copy, LLVMConstNull(LLVMInt8TypeInContext(shadows->unit->context)));
    if (is_clean || (to && !to->twin) || (!to && !from && !may_be_local))
        return;
    if (to && from) {
        copy_twins(shadows, copy, to, from);
        return;
    }
    LLVMValueRef size = LLVMBuildZExt(shadows->builder, LLVMGetOperand(copy, 2), checks->i64, "");
    target = side_of_copy(shadows, to, target, &size);
    origin = side_of_copy(shadows, from, origin, &size);
    LLVMValueRef site =
        rh_add_site(checks, copy, (struct rh_check_site){.base = RH_BASE_PRIVATE, .need = RH_ROLE_PIECE});
    LLVMValueRef source =
        rh_build_check(checks, "rh_check_copy_shadow", checks->i32, site,
                       RH_VALUES(target, origin, size, rh_integer(checks->i32, (to ? 1 : 0) + (from ? 2 : 0)),
                                 from ? source_in(shadows, from) : shadows->none));
    if (to)
        note_source(shadows, to, source);
}
