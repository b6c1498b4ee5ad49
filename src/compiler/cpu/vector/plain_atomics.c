/* What stands in for an atomic instruction in one lane, and locks less. */
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/vector/vector.h"

/* Declares a function of the atomic's operands, and enters it. */
static LLVMValueRef begin_twin(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef inputs[static 3])
{
    struct rh_unit *unit = e->simd->unit;
    LLVMTypeRef types[3];
    unsigned count = rh_input_count(atomic);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(LLVMGetOperand(atomic, i));
    LLVMValueRef twin =
        LLVMAddFunction(unit->module, "rh.twin", LLVMFunctionType(LLVMTypeOf(atomic), types, count, false));
    LLVMSetLinkage(twin, LLVMInternalLinkage);
    rh_add_attribute(twin, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMGetParams(twin, inputs);
    rh_enter(e, LLVMAppendBasicBlockInContext(unit->context, twin, ""));
    return twin;
}

/* LLVM writes its body. */
LLVMValueRef rh_unlocked_atomic(struct rh_emitter *e, LLVMValueRef atomic)
{
    LLVMValueRef twin = rh_map_get(&e->simd->plain_atomics, atomic).pointer, inputs[3];
    if (twin)
        return twin;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder);
    twin = begin_twin(e, atomic, inputs);
    LLVMBuildRet(e->builder, rh_copy(e, atomic, inputs));
    rh_enter(e, current);
    rh_pass_run(e->simd->unit, twin, RH_PASS_SPELL_ATOMIC);
    return rh_map_at(&e->simd->plain_atomics, atomic)->pointer = twin;
}

static bool often_changes_nothing(LLVMValueRef atomic)
{
    if (LLVMGetVolatile(atomic) || !rh_shape_bits(LLVMTypeOf(LLVMGetOperand(atomic, 1))))
        return false;
    if (LLVMIsAAtomicCmpXchgInst(atomic))
        return LLVMGetCmpXchgSuccessOrdering(atomic) == LLVMAtomicOrderingMonotonic &&
               LLVMGetCmpXchgFailureOrdering(atomic) == LLVMAtomicOrderingMonotonic;
    LLVMAtomicRMWBinOp kind = LLVMGetAtomicRMWBinOp(atomic);
    return LLVMGetOrdering(atomic) == LLVMAtomicOrderingMonotonic &&
           (kind == LLVMAtomicRMWBinOpAnd || kind == LLVMAtomicRMWBinOpOr ||
            (kind >= LLVMAtomicRMWBinOpMax && kind <= LLVMAtomicRMWBinOpUMin));
}

/* Tries the atomic on a copy first. A relaxed one that would change nothing is a load, and leaves the line shared. */
static LLVMValueRef cautious_twin(struct rh_emitter *e, LLVMValueRef atomic)
{
    LLVMContextRef context = e->simd->unit->context;
    LLVMBuilderRef b = e->builder;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(b);
    LLVMValueRef plain = rh_unlocked_atomic(e, atomic), inputs[3], twin = begin_twin(e, atomic, inputs);
    LLVMTypeRef type = LLVMTypeOf(inputs[1]);
    /* An atomic may be given poison, such as `1 << 40`, but a branch may not. */
    for (unsigned i = 1; i < rh_input_count(atomic); i++)
        inputs[i] = LLVMBuildFreeze(b, inputs[i], "");
    LLVMValueRef copy = LLVMBuildAlloca(b, type, ""), seen = rh_load(e, type, inputs[0], LLVMGetAlignment(atomic));
    LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
    LLVMBuildStore(b, seen, copy);
    LLVMValueRef trial[] = {rh_reinterpret(e, copy, LLVMTypeOf(inputs[0])), inputs[1],
                            rh_input_count(atomic) > 2 ? inputs[2] : NULL};
    LLVMValueRef result = LLVMBuildCall2(b, LLVMGlobalGetValueType(plain), plain, trial, rh_input_count(atomic), "");
    LLVMBasicBlockRef same = LLVMAppendBasicBlockInContext(context, twin, "");
    LLVMBasicBlockRef changed = LLVMAppendBasicBlockInContext(context, twin, "");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, rh_read(e, copy), seen, ""), same, changed);
    rh_enter(e, same);
    LLVMBuildRet(b, result);
    rh_enter(e, changed);
    LLVMBuildRet(b, rh_copy(e, atomic, inputs));
    rh_enter(e, current);
    return twin;
}

static void counter(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef *inputs)
{
    LLVMBuilderRef b = e->builder;
    e->simd->header->flags |= RH_CPU_PRIVATE_COUNTERS;
    LLVMValueRef address = rh_reinterpret(e, inputs[0], e->i64);
    /* With too many counters, finding a slot is a toss-up that the processor mispredicts. All then try the first. */
    LLVMValueRef misses = rh_byte_offset(e, e->block, RH_BLOCK_FIELD(direct_additions)),
                 missed = rh_load(e, e->i64, misses, 8);
    LLVMValueRef pays = LLVMBuildICmp(b, LLVMIntULE, missed, rh_i64(e, 2 * RH_CPU_COUNTERS), "");
    LLVMValueRef index = LLVMBuildAnd(b, LLVMBuildLShr(b, address, rh_i64(e, 2), ""),
                                      LLVMBuildSelect(b, pays, rh_i64(e, RH_CPU_COUNTERS - 1), rh_i64(e, 0), ""), "");
    LLVMValueRef counters = rh_build_field(e->simd->unit, e->block, RH_BLOCK_FIELD(counters), e->pointer);
    LLVMValueRef place =
        LLVMBuildGEP2(b, LLVMArrayType2(e->i8, sizeof(struct rh_cpu_counter)), counters, &index, 1, "");
    LLVMValueRef sum = rh_byte_offset(e, place, offsetof(struct rh_cpu_counter, sum));
    LLVMValueRef own =
        LLVMBuildOr(b, address, rh_i64(e, LLVMTypeOf(atomic) == e->i64 ? (int64_t)RH_CPU_COUNTER_WIDE : 0), "");
    LLVMValueRef holder = rh_load(e, e->i64, place, 8), addend = LLVMBuildZExt(b, inputs[1], e->i64, "");

    struct rh_if held = rh_begin_if(e, LLVMBuildICmp(b, LLVMIntEQ, holder, own, ""), RH_LIKELY);
    rh_store(e, LLVMBuildAdd(b, rh_load(e, e->i64, sum, 8), addend, ""), sum, 8);
    rh_else(e, &held);
    /* A counter's first addition is done at once, so that a bad address faults in its own block. */
    rh_copy(e, atomic, inputs);
    rh_store(e, LLVMBuildAdd(b, missed, rh_i64(e, 1), ""), misses, 8);
    struct rh_if unused = rh_begin_if(e, LLVMBuildIsNull(b, holder, ""), RH_EVEN);
    rh_store(e, own, place, 8);
    rh_end_if(e, &unused);
    rh_end_if(e, &held);
}

static LLVMValueRef best_twin(struct rh_emitter *e, LLVMValueRef atomic)
{
    if (rh_traits_of(e->analysis, LLVMGetOperand(atomic, 0)).place != RH_PLACE_ANY &&
        rh_pass_choose(e->simd->unit, RH_PASS_UNLOCKED_ATOMICS))
        return rh_unlocked_atomic(e, atomic);
    return often_changes_nothing(atomic) && rh_pass_choose(e->simd->unit, RH_PASS_LOOK_BEFORE_ATOMICS)
               ? cautious_twin(e, atomic)
               : NULL;
}

LLVMValueRef rh_scalar_atomic(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef *inputs)
{
    if (rh_is_private_counter(atomic)) {
        counter(e, atomic, inputs);
        return LLVMGetPoison(LLVMTypeOf(atomic));
    }
    LLVMValueRef twin = best_twin(e, atomic);
    return twin ? LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(twin), twin, inputs, rh_input_count(atomic), "")
                : rh_copy(e, atomic, inputs);
}
