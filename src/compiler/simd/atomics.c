/* Atomics. A block runs on one thread, so those on its own memory need no lock. When all lanes aim at one address
 * they take effect at once, with the results of running them in the order of their lanes. */
#include <llvm-c/DebugInfo.h>

#include "compiler/simd/emit.h"

/* A function that does what an atomic instruction does, without being atomic. LLVM writes its body. */
static LLVMValueRef plain_twin(struct rh_emitter *e, LLVMValueRef atomic)
{
    struct rh_unit *unit = e->simd->unit;
    LLVMValueRef twin = rh_map_get(&e->simd->plain_atomics, atomic).pointer, inputs[3];
    if (twin)
        return twin;
    LLVMTypeRef types[RH_COUNT(inputs)];
    unsigned count = rh_input_count(atomic);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(LLVMGetOperand(atomic, i));
    twin = LLVMAddFunction(unit->module, "rh.plain", LLVMFunctionType(LLVMTypeOf(atomic), types, count, false));
    LLVMSetLinkage(twin, LLVMInternalLinkage);
    rh_add_attribute(twin, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMGetParams(twin, inputs);

    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder);
    rh_enter(e, LLVMAppendBasicBlockInContext(unit->context, twin, ""));
    LLVMBuildRet(e->builder, rh_copy(e, atomic, inputs));
    rh_enter(e, current);
    rh_unit_optimize_function(unit, twin, "lower-atomic");
    return rh_map_at(&e->simd->plain_atomics, atomic)->pointer = twin;
}

static LLVMValueRef call_plain(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef pointer, LLVMValueRef value)
{
    LLVMValueRef twin = plain_twin(e, atomic);
    pointer = rh_reinterpret(e, pointer, LLVMTypeOf(LLVMGetOperand(atomic, 0)));
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(twin), twin, RH_VALUES(pointer, value), "");
}

LLVMValueRef rh_scalar_atomic(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef *inputs)
{
    if (rh_fact_of(e->analysis, LLVMGetOperand(atomic, 0)).place == RH_PLACE_ANY)
        return rh_copy(e, atomic, inputs);
    LLVMValueRef twin = plain_twin(e, atomic);
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(twin), twin, inputs, rh_input_count(atomic), "");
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

/* Combines the active lanes' operands, if the operation is associative; otherwise gives NULL. */
static LLVMValueRef combine(struct rh_emitter *e, LLVMValueRef atomic)
{
    static const struct {
        const char *reduction;
        bool ones, flips_sign; /* of the identity */
    } kinds[] = {
        [LLVMAtomicRMWBinOpAdd] = {"llvm.vector.reduce.add", false, false},
        [LLVMAtomicRMWBinOpSub] = {"llvm.vector.reduce.add", false, false},
        [LLVMAtomicRMWBinOpAnd] = {"llvm.vector.reduce.and", true, false},
        [LLVMAtomicRMWBinOpOr] = {"llvm.vector.reduce.or", false, false},
        [LLVMAtomicRMWBinOpXor] = {"llvm.vector.reduce.xor", false, false},
        [LLVMAtomicRMWBinOpMax] = {"llvm.vector.reduce.smax", false, true},
        [LLVMAtomicRMWBinOpMin] = {"llvm.vector.reduce.smin", true, true},
        [LLVMAtomicRMWBinOpUMax] = {"llvm.vector.reduce.umax", false, false},
        [LLVMAtomicRMWBinOpUMin] = {"llvm.vector.reduce.umin", true, false},
    };
    size_t kind = LLVMGetAtomicRMWBinOp(atomic);
    LLVMTypeRef type = LLVMTypeOf(atomic);
    if (kind >= RH_COUNT(kinds) || !kinds[kind].reduction || !rh_shape_bits(type))
        return NULL;
    uint64_t identity = (kinds[kind].ones ? UINT64_MAX : 0) ^ (uint64_t)kinds[kind].flips_sign
                                                                  << (rh_shape_bits(type) - 1);
    LLVMValueRef operands = rh_vector(e, LLVMGetOperand(atomic, 1));
    operands = rh_where_active(e, operands, rh_splat(e, rh_integer(type, (int64_t)identity), e->width));
    return rh_build_intrinsic(e->builder, kinds[kind].reduction, RH_TYPES(LLVMTypeOf(operands)), &operands, 1);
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
    struct rh_fact address = rh_fact_of(e->analysis, LLVMGetOperand(instruction, 0));
    bool owned = address.place != RH_PLACE_ANY;
    if (LLVMIsAAtomicRMWInst(instruction) && rh_surely_uniform(&address) && !rh_member_count(LLVMTypeOf(instruction))) {
        LLVMValueRef pointer = rh_scalar(e, LLVMGetOperand(instruction, 0), 0), total = combine(e, instruction);
        if (total) {
            LLVMValueRef old = owned ? call_plain(e, instruction, pointer, total)
                                     : rh_copy(e, instruction, (LLVMValueRef[]){pointer, total});
            if (LLVMGetFirstUse(instruction))
                fold(e, instruction, old);
            return;
        }
        if (!owned) {
            fold_and_exchange(e, instruction, pointer);
            return;
        }
    }
    rh_define_vector(e, instruction, rh_serialize(e, instruction, owned ? plain_twin(e, instruction) : NULL));
}
