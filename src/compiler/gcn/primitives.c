/* Turns the primitives into AMD's intrinsics. A warp is a whole wave, or half of one (abi/gcn.h). */
#include <string.h>

#include "compiler/gcn/gcn.h"
#include "compiler/ir/link.h"
#include "compiler/lockstep/lockstep.h"
#include "devlib/amd/encodings.h"

static void fence(struct rh_unit *unit, LLVMAtomicOrdering ordering, const char *scope)
{
    LLVMBuildFenceSyncScope(unit->builder, ordering, LLVMGetSyncScopeID(unit->context, scope, strlen(scope)), "");
}

static LLVMValueRef perform(struct rh_unit *unit, const char *name, LLVMValueRef *arguments, unsigned count)
{
    return rh_build_call(unit->builder, name, LLVMVoidTypeInContext(unit->context), arguments, count);
}

static LLVMValueRef meet(struct rh_unit *unit, const char *intrinsic, const char *scope)
{
    fence(unit, LLVMAtomicOrderingRelease, scope);
    LLVMValueRef call = perform(unit, intrinsic, NULL, 0);
    fence(unit, LLVMAtomicOrderingAcquire, scope);
    return call;
}

/* The lane of the wave at which this warp starts, or NULL if that is always the first. */
static LLVMValueRef start_of_warp(struct rh_unit *unit)
{
    if (unit->info.spreads || unit->request->target.warp_size == rh_gcn_wave_size(unit))
        return NULL;
    return LLVMBuildAnd(unit->builder, rh_gcn_build_wave_lane(unit), rh_gcn_word(unit, 32), "");
}

static LLVMValueRef vote(struct rh_unit *unit, LLVMValueRef predicate)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMTypeRef wave = LLVMIntTypeInContext(unit->context, rh_gcn_wave_size(unit));
    LLVMValueRef lanes = rh_build_intrinsic(builder, "llvm.amdgcn.ballot", RH_TYPES(wave), RH_VALUES(predicate));
    LLVMValueRef start = start_of_warp(unit);
    if (start)
        lanes = LLVMBuildLShr(builder, lanes, LLVMBuildZExt(builder, start, i64, ""), "");
    lanes = LLVMBuildTrunc(builder, lanes, LLVMIntTypeInContext(unit->context, unit->request->target.warp_size), "");
    return LLVMBuildZExt(builder, lanes, i64, "");
}

/* Under 64 lanes, the permutation of RDNA's first three generations stays within a half. LLVM makes up for that only on
 * the third. */
static LLVMValueRef shuffle(struct rh_unit *unit, LLVMValueRef value, LLVMValueRef lane)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef start = start_of_warp(unit);
    lane = LLVMBuildAnd(builder, lane, rh_gcn_word(unit, unit->request->target.warp_size - 1), "");
    if (start)
        lane = LLVMBuildOr(builder, lane, start, "");
    if (LLVMIsAConstantInt(lane))
        return RH_GCN_WORD(unit, "readlane.i32", value, lane);
    int major = rh_gcn_wave_size(unit) == 64 ? rh_gcn_chip(unit)->major : 0;
    if (major == 10)
        return rh_build_call(builder, "__rh_gcn_shuffle_across", LLVMTypeOf(value),
                             RH_VALUES(value, lane, rh_gcn_build_wave_lane(unit)));
    if (major == 11)
        return RH_GCN_WORD(unit, "wave.shuffle.i32", value, lane);
    return RH_GCN_WORD(unit, "ds.bpermute", LLVMBuildShl(builder, lane, rh_gcn_word(unit, 2), ""), value);
}

/* The third barrier keeps the next count from clearing the word too soon. */
static LLVMValueRef count_threads(struct rh_unit *unit, LLVMValueRef predicate)
{
    static const char name[] = "rh.count", scope[] = "workgroup";
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef word = LLVMGetNamedGlobal(unit->module, name);
    if (!word) {
        word = LLVMAddGlobalInAddressSpace(unit->module, i32, name, RH_SPACE_SHARED);
        LLVMSetInitializer(word, LLVMGetPoison(i32));
        LLVMSetLinkage(word, LLVMInternalLinkage);
        unit->info.own_shared = sizeof(uint32_t);
    }
    LLVMBuildStore(builder, LLVMConstNull(i32), word);
    meet(unit, "llvm.amdgcn.s.barrier", scope);
    LLVMBuildAtomicRMWSyncScope(builder, LLVMAtomicRMWBinOpAdd, word, LLVMBuildZExt(builder, predicate, i32, ""),
                                LLVMAtomicOrderingMonotonic, LLVMGetSyncScopeID(unit->context, scope, strlen(scope)));
    meet(unit, "llvm.amdgcn.s.barrier", scope);
    LLVMValueRef count = LLVMBuildLoad2(builder, i32, word, "");
    meet(unit, "llvm.amdgcn.s.barrier", scope);
    return count;
}

static LLVMValueRef read_bits(struct rh_unit *unit, unsigned id, unsigned first, unsigned count, unsigned place)
{
    LLVMValueRef bits = RH_GCN_WORD(unit, "s.getreg", rh_gcn_word(unit, id | first << 6 | (count - 1) << 11));
    return LLVMBuildShl(unit->builder, bits, rh_gcn_word(unit, place), "");
}

/* The fields that say where a wave runs, side by side, as devlib/amd/threads.c takes them apart. */
static LLVMValueRef processor(struct rh_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    const struct rh_chip *chip = rh_gcn_chip(unit);
    if (chip->major >= 10) {
        LLVMValueRef low = read_bits(unit, RH_REGISTER_RDNA_PLACE, 10, 4, 0);
        low = LLVMBuildOr(builder, low, read_bits(unit, RH_REGISTER_RDNA_PLACE, 16, 1, 4), "");
        return LLVMBuildOr(builder, low, read_bits(unit, RH_REGISTER_RDNA_PLACE, 18, 3, 5), "");
    }
    bool has_dies = chip->minor >= 4;
    LLVMValueRef low = read_bits(unit, RH_REGISTER_PLACE, 8, 4, 0);
    low = LLVMBuildOr(builder, low, read_bits(unit, RH_REGISTER_PLACE, 13, has_dies ? 2 : 3, 4), "");
    return has_dies ? LLVMBuildOr(builder, low, read_bits(unit, RH_REGISTER_DIE, 0, 4, 6), "") : low;
}

static LLVMValueRef read_counter(struct rh_unit *unit, const char *intrinsic)
{
    return rh_build_call(unit->builder, intrinsic, LLVMInt64TypeInContext(unit->context), NULL, 0);
}

/* RDNA 3 counts cycles in 20 bits only, and a program that waited for more would never end. */
static LLVMValueRef count_cycles(struct rh_unit *unit)
{
    int major = rh_gcn_chip(unit)->major;
    if (major != 11)
        return read_counter(unit, major < 11 ? "llvm.amdgcn.s.memtime" : "llvm.readcyclecounter");
    LLVMValueRef ticks = read_counter(unit, "llvm.readsteadycounter");
    LLVMValueRef factor = RH_GCN_HIDDEN(unit, cycles_a_tick, LLVMInt32TypeInContext(unit->context));
    return LLVMBuildMul(unit->builder, ticks, LLVMBuildZExt(unit->builder, factor, LLVMTypeOf(ticks), ""), "");
}

/* Not LLVM's own trap. On gfx11, where the instruction may do nothing, that is a sequence after which LLVM 22 leaves
 * the rest of the function unfinished. The host needs only the word. */
static LLVMValueRef trap(struct rh_unit *unit)
{
    LLVMValueRef word = RH_GCN_HIDDEN(unit, trapped, LLVMPointerTypeInContext(unit->context, RH_SPACE_GLOBAL));
    LLVMValueRef store = LLVMBuildStore(unit->builder, rh_gcn_word(unit, 1), word);
    LLVMSetOrdering(store, LLVMAtomicOrderingRelease);
    LLVMSetVolatile(store, true); /* which also waits until it is done */
    static const char text[] = "s_trap 2\n\ts_endpgm";
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false);
    LLVMValueRef end = LLVMGetInlineAsm(type, text, strlen(text), "", 0, true, false, LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(unit->builder, type, end, NULL, 0, "");
}

static LLVMValueRef hidden_pointer(struct rh_unit *unit, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef pointer = rh_gcn_build_hidden(unit, offset, LLVMPointerTypeInContext(unit->context, RH_SPACE_GLOBAL));
    return LLVMBuildAddrSpaceCast(unit->builder, pointer, type, "");
}

static LLVMValueRef lower(struct rh_unit *unit, LLVMValueRef call, enum rh_op op)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMValueRef first = LLVMGetOperand(call, 0);
    switch (op) {
    case RH_OP_LANE_ID:
        return LLVMBuildAnd(builder, rh_gcn_build_wave_lane(unit),
                            rh_gcn_word(unit, unit->request->target.warp_size - 1), "");
    case RH_OP_DYNAMIC_SHARED_SIZE:
        return RH_GCN_HIDDEN(unit, dynamic_shared, result);
    case RH_OP_PROCESSOR_ID:
        return processor(unit);
    case RH_OP_BARRIER:
        return meet(unit, "llvm.amdgcn.s.barrier", "workgroup");
    case RH_OP_BARRIER_COUNT:
        return count_threads(unit, first);
    case RH_OP_ACTIVE_MASK:
        return vote(unit, LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context)));
    case RH_OP_BALLOT: {
        LLVMValueRef lanes = vote(unit, LLVMGetOperand(call, 1));
        bool takes_all = rh_op_of_call(first) == RH_OP_ACTIVE_MASK &&
                         LLVMGetInstructionParent(first) == LLVMGetInstructionParent(call);
        return takes_all ? lanes : LLVMBuildAnd(builder, lanes, first, "");
    }
    case RH_OP_SHUFFLE:
        return shuffle(unit, LLVMGetOperand(call, 1), LLVMGetOperand(call, 2));
    case RH_OP_WARP_SYNC:
        return meet(unit, "llvm.amdgcn.wave.barrier", "wavefront");
    case RH_OP_YIELD:
        /* The sleep alone would let the optimiser keep memory in registers across it. */
        fence(unit, LLVMAtomicOrderingSequentiallyConsistent, "singlethread");
        return perform(unit, "llvm.amdgcn.s.sleep", RH_VALUES(rh_gcn_word(unit, 1)));
    case RH_OP_CLOCK:
        return count_cycles(unit);
    case RH_OP_WALL_CLOCK:
        return read_counter(unit, "llvm.readsteadycounter");
    case RH_OP_TRAP:
        return trap(unit);
    case RH_OP_IS_SHARED:
        return rh_build_call(builder, "llvm.amdgcn.is.shared", result, RH_VALUES(first));
    case RH_OP_IS_PRIVATE:
        return rh_build_call(builder, "llvm.amdgcn.is.private", result, RH_VALUES(first));
    case RH_OP_SERVICES:
        return hidden_pointer(unit, offsetof(struct rh_gcn_hidden, services), result);
    case RH_OP_GRID_STATE:
        return hidden_pointer(unit, offsetof(struct rh_gcn_hidden, grid_state), result);
    default:
        return op <= RH_OP_GRID_DIM_Z ? rh_gcn_build_coordinate(unit, op) : NULL;
    }
}

static void lower_calls(struct rh_unit *unit, enum rh_op op)
{
    RH_EACH (LLVMUseRef, use, rh_first_call(unit->module, op), LLVMGetNextUse) {
        LLVMValueRef call = LLVMGetUser(use), range = rh_metadata(call, "range");
        rh_position_before(unit->builder, call);
        LLVMValueRef value = lower(unit, call, op);
        if (range && (LLVMIsACallInst(value) || LLVMIsALoadInst(value)))
            rh_set_metadata(value, "range", LLVMValueAsMetadata(range));
        if (value)
            rh_replace(call, value);
    }
}

void rh_gcn_lower_primitives(struct rh_unit *unit)
{
    /* Backwards, so that a ballot still sees where its mask comes from. */
    for (enum rh_op op = RH_OP_COUNT; --op;)
        lower_calls(unit, op);
    if (!LLVMGetNamedFunction(unit->module, "__rh_gcn_shuffle_across"))
        return;
    LLVMModuleRef library = rh_read_lazily(unit, unit->target->library, *unit->target->library_size);
    if (library && rh_link_needed(unit, library))
        rh_internalize(unit);
}

static void keep_meeting(struct rh_unit *unit, LLVMValueRef instruction)
{
    if (rh_is_meeting_mark(instruction))
        rh_replace(instruction, perform(unit, "llvm.amdgcn.wave.barrier", NULL, 0));
}

void rh_gcn_keep_meetings(struct rh_unit *unit)
{
    rh_lower_each(unit, keep_meeting);
}
