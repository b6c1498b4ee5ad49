/* Atomics. A block runs on one thread, so those on its own memory need no lock. When all lanes aim at one address
 * they take effect at once, with the results of running them in the order of their lanes. Only a sum of floats in
 * global memory that nobody reads back is taken in another order, as it is on AMD's GPUs. */
#include "compiler/cpu/memory/memory.h"

static LLVMValueRef call_plain(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef pointer, LLVMValueRef value)
{
    LLVMValueRef twin = rh_unlocked_atomic(e, atomic);
    pointer = rh_reinterpret(e, pointer, LLVMTypeOf(LLVMGetOperand(atomic, 0)));
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(twin), twin, RH_VALUES(pointer, value), "");
}

/* Applies each active lane's operand in turn to `start`. Defines the atomic's result, and returns the last value. */
static LLVMValueRef fold(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef start)
{
    struct rh_spilled operands = rh_spill(e, LLVMGetOperand(atomic, 1)), results = rh_reserve(e, LLVMTypeOf(atomic));
    LLVMValueRef running = rh_variable(e, LLVMTypeOf(atomic));
    LLVMBuildStore(e->builder, start, running);
    struct rh_lane_loop loop = rh_begin_lanes(e, true);
    rh_put(e, &results, loop.lane, call_plain(e, atomic, running, rh_fetch(e, &operands, loop.lane)));
    rh_end_lanes(e, &loop);
    rh_define_vector(e, atomic, rh_fetch(e, &results, NULL));
    return rh_read(e, running);
}

static const struct reduction {
    const char *name;
    bool ones, flips_sign; /* of the identity */
} reductions[] = {
    [LLVMAtomicRMWBinOpAdd] = {"llvm.vector.reduce.add", false, false},
    [LLVMAtomicRMWBinOpSub] = {"llvm.vector.reduce.add", false, false},
    [LLVMAtomicRMWBinOpAnd] = {"llvm.vector.reduce.and", true, false},
    [LLVMAtomicRMWBinOpOr] = {"llvm.vector.reduce.or", false, false},
    [LLVMAtomicRMWBinOpXor] = {"llvm.vector.reduce.xor", false, false},
    [LLVMAtomicRMWBinOpMax] = {"llvm.vector.reduce.smax", false, true},
    [LLVMAtomicRMWBinOpMin] = {"llvm.vector.reduce.smin", true, true},
    [LLVMAtomicRMWBinOpUMax] = {"llvm.vector.reduce.umax", false, false},
    [LLVMAtomicRMWBinOpUMin] = {"llvm.vector.reduce.umin", true, false},
    [LLVMAtomicRMWBinOpFAdd] = {"llvm.vector.reduce.fadd", false, true},
};

static bool can_combine(LLVMValueRef atomic, const struct rh_traits *address)
{
    size_t kind = LLVMGetAtomicRMWBinOp(atomic);
    LLVMTypeKind type = LLVMGetTypeKind(LLVMTypeOf(atomic));
    if (kind == LLVMAtomicRMWBinOpFAdd)
        return address->place == RH_PLACE_ANY && !LLVMGetFirstUse(atomic) &&
               (type == LLVMFloatTypeKind || type == LLVMDoubleTypeKind);
    return kind < RH_COUNT(reductions) && reductions[kind].name && rh_shape_bits(LLVMTypeOf(atomic));
}

/* Does the atomic once for `count` lanes from `first`, which share its address, and returns the value before. */
static LLVMValueRef combine(struct rh_emitter *e, LLVMValueRef atomic, unsigned first, unsigned count)
{
    const struct reduction *reduction = &reductions[LLVMGetAtomicRMWBinOp(atomic)];
    LLVMTypeRef type = LLVMTypeOf(atomic);
    unsigned bits = LLVMSizeOfTypeInBits(e->analysis->layout, type);
    uint64_t pattern = (reduction->ones ? UINT64_MAX : 0) ^ (uint64_t)reduction->flips_sign << (bits - 1);
    LLVMValueRef identity =
        rh_reinterpret(e, rh_integer(LLVMIntTypeInContext(e->simd->unit->context, bits), (int64_t)pattern), type);
    LLVMValueRef operands =
        rh_where_active(e, rh_vector(e, LLVMGetOperand(atomic, 1)), rh_splat(e, identity, e->width));
    /* Poison in one lane must not spoil what the others add. */
    operands = rh_slice(e, LLVMBuildFreeze(e->builder, operands, ""), first, count);
    bool is_real = !rh_shape_bits(type);
    LLVMValueRef total = rh_build_intrinsic(e->builder, reduction->name, RH_TYPES(LLVMTypeOf(operands)),
                                            is_real ? (LLVMValueRef[]){identity, operands} : &operands, 1 + is_real);
    if (is_real)
        LLVMSetFastMathFlags(total, LLVMFastMathAllowReassoc);
    return rh_scalar_atomic(e, atomic, (LLVMValueRef[]){rh_scalar(e, LLVMGetOperand(atomic, 0), first), total});
}

/* For an atomic whose result is unused, and whose address is, or is guessed to be, the same in each group of lanes. */
static void combine_groups(struct rh_emitter *e, LLVMValueRef atomic, unsigned group)
{
    LLVMValueRef guard = rh_guard(e, LLVMGetOperand(atomic, 0));
    struct rh_if holds = rh_begin_if(e, guard ? guard : LLVMConstAllOnes(e->i1), RH_EVEN);
    for (unsigned first = 0; first < e->width; first += group) {
        LLVMValueRef active = LLVMBuildAnd(e->builder, e->mask, rh_lane_range(e, first, group), "");
        struct rh_if any = rh_begin_if(e, LLVMBuildIsNotNull(e->builder, active, ""), RH_EVEN);
        combine(e, atomic, first, group);
        rh_end_if(e, &any);
    }
    rh_else(e, &holds);
    if (guard)
        rh_serialize(e, atomic);
    rh_end_if(e, &holds);
}

static void fold_and_exchange(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef pointer)
{
    LLVMTypeRef type = LLVMTypeOf(atomic);
    LLVMTypeRef bits = LLVMIntTypeInContext(e->simd->unit->context, LLVMSizeOfTypeInBits(e->analysis->layout, type));
    LLVMBasicBlockRef retry = rh_new_block(e), done = rh_new_block(e);
    LLVMBuildBr(e->builder, retry);
    rh_enter(e, retry);
    LLVMValueRef seen = rh_load(e, bits, pointer, LLVMGetAlignment(atomic));
    LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
    LLVMValueRef next = rh_reinterpret(e, fold(e, atomic, rh_reinterpret(e, seen, type)), bits);
    LLVMValueRef exchange = LLVMBuildAtomicCmpXchg(e->builder, pointer, seen, next, LLVMGetOrdering(atomic),
                                                   LLVMAtomicOrderingMonotonic, false);
    LLVMBuildCondBr(e->builder, rh_get_member(e, exchange, 1), done, retry);
    rh_enter(e, done);
}

void rh_emit_atomic(struct rh_emitter *e, LLVMValueRef instruction)
{
    LLVMValueRef pointer = LLVMGetOperand(instruction, 0);
    struct rh_traits address = rh_traits_of(e->analysis, pointer);
    bool folds = LLVMIsAAtomicRMWInst(instruction) && !rh_member_count(LLVMTypeOf(instruction));
    bool combines = folds && can_combine(instruction, &address);
    bool by_groups = combines && !LLVMGetFirstUse(instruction) && rh_is_flat(&address.shape);
    bool as_one = rh_surely_uniform(&address) && (combines || (folds && address.place == RH_PLACE_ANY));
    if ((!by_groups && !as_one) || !rh_pass_choose(e->simd->unit, RH_PASS_COMBINE_ATOMICS))
        rh_define_vector(e, instruction, rh_serialize(e, instruction));
    else if (by_groups)
        combine_groups(e, instruction, address.shape.group);
    else if (combines)
        fold(e, instruction, combine(e, instruction, 0, e->width));
    else
        fold_and_exchange(e, instruction, rh_scalar(e, pointer, 0));
}
