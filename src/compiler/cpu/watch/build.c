#include "compiler/cpu/watch/build.h"

#include <llvm-c/Target.h>

#include "compiler/analysis/effects.h"
#include "compiler/cfg/guard.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/instrument/steps.h"
#include "compiler/ir/ops.h"

bool rh_looks_for_hangs(const struct rh_unit *unit)
{
    return unit->request->target.checks & RH_CHECKS(DEADLOCK);
}

void rh_watcher_init(struct rh_watcher *watcher, struct rh_unit *unit)
{
    *watcher = (struct rh_watcher){.unit = unit,
                                   .builder = unit->builder,
                                   .i1 = LLVMInt1TypeInContext(unit->context),
                                   .i32 = LLVMInt32TypeInContext(unit->context),
                                   .i64 = LLVMInt64TypeInContext(unit->context)};
}

void rh_watcher_finish(struct rh_watcher *watcher)
{
    for (size_t i = 0; i < watcher->guarded_count; i++)
        rh_guard_call(watcher->builder, watcher->guarded[i].call, watcher->guarded[i].condition);
}

static LLVMTypeRef pointer_type(const struct rh_watcher *watcher)
{
    return LLVMPointerTypeInContext(watcher->unit->context, 0);
}

static LLVMValueRef build_block(struct rh_watcher *watcher)
{
    return rh_build_op(watcher->builder, RH_OP_CPU_BLOCK, pointer_type(watcher));
}

LLVMValueRef rh_build_watch_field(struct rh_watcher *watcher, size_t offset)
{
    LLVMValueRef address =
        rh_build_field_address(watcher->unit, build_block(watcher), sizeof(struct rh_cpu_block) + offset);
    return LLVMBuildLoad2(watcher->builder, watcher->i32, address, "");
}

void rh_build_mark(struct rh_watcher *watcher, LLVMValueRef place, enum rh_stop stop)
{
    LLVMBuilderRef b = watcher->builder;
    uint32_t location = place ? rh_locate(watcher->unit->checks, place) : 0;
    LLVMValueRef marks =
        rh_build_field(watcher->unit, build_block(watcher),
                       sizeof(struct rh_cpu_block) + offsetof(struct rh_watch, marks), pointer_type(watcher));
    LLVMValueRef thread = rh_build_op(b, RH_OP_CPU_THREAD, watcher->i32);
    LLVMBuildStore(b, rh_integer(watcher->i32, RH_MARK(location, stop)),
                   LLVMBuildInBoundsGEP2(b, watcher->i32, marks, &thread, 1, ""));
}

void rh_build_call_if(struct rh_watcher *watcher, LLVMValueRef condition, const char *name, LLVMValueRef place,
                      LLVMValueRef *more, unsigned count)
{
    struct rh_unit *unit = watcher->unit;
    LLVMValueRef location = rh_integer(watcher->i32, rh_locate(unit->checks, place));
    LLVMValueRef call = rh_build_check(unit->checks, name, LLVMVoidTypeInContext(unit->context), location, more, count);
    RH_PUSH(&unit->arena, watcher->guarded, watcher->guarded_count, (struct rh_guarded){call, condition});
}

LLVMValueRef rh_build_address(struct rh_watcher *watcher, LLVMValueRef access)
{
    return LLVMBuildPointerCast(watcher->builder, rh_accessed_pointer(access), pointer_type(watcher), "");
}

static uint64_t bits_in(const struct rh_watcher *watcher, LLVMTypeRef type)
{
    return LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(watcher->unit->module), type);
}

LLVMValueRef rh_size_of_access(const struct rh_watcher *watcher, LLVMValueRef access)
{
    LLVMTypeRef type =
        LLVMIsAAtomicCmpXchgInst(access) ? LLVMTypeOf(LLVMGetOperand(access, 1)) : rh_accessed_type(access);
    return rh_integer(watcher->i32, (int64_t)rh_divide_up(bits_in(watcher, type), 8));
}

/* Frozen, since a branch will depend on it. NULL for what has parts. */
static LLVMValueRef bits_of(struct rh_watcher *watcher, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
        (kind == LLVMVectorTypeKind && LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind))
        return NULL;
    LLVMTypeRef integer = LLVMIntTypeInContext(watcher->unit->context, bits_in(watcher, type));
    value = (kind == LLVMPointerTypeKind ? LLVMBuildPtrToInt : LLVMBuildBitCast)(watcher->builder, value, integer, "");
    return LLVMBuildFreeze(watcher->builder, value, "");
}

LLVMValueRef rh_build_differs(struct rh_watcher *watcher, LLVMValueRef a, LLVMValueRef b)
{
    a = bits_of(watcher, a);
    return a ? LLVMBuildICmp(watcher->builder, LLVMIntNE, a, bits_of(watcher, b), "") : LLVMConstAllOnes(watcher->i1);
}

static LLVMValueRef build_update_changes(struct rh_watcher *watcher, LLVMValueRef old)
{
    LLVMBuilderRef b = watcher->builder;
    LLVMValueRef operand = LLVMGetOperand(old, 1);
    switch (LLVMGetAtomicRMWBinOp(old)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:
    case LLVMAtomicRMWBinOpXor:
        return rh_build_differs(watcher, operand, LLVMConstNull(LLVMTypeOf(old)));
    case LLVMAtomicRMWBinOpXchg:
        return rh_build_differs(watcher, old, operand);
    case LLVMAtomicRMWBinOpOr:
        return rh_build_differs(watcher, old, LLVMBuildOr(b, old, operand, ""));
    case LLVMAtomicRMWBinOpAnd:
        return rh_build_differs(watcher, old, LLVMBuildAnd(b, old, operand, ""));
    case LLVMAtomicRMWBinOpFAdd:
        return rh_build_differs(watcher, old, LLVMBuildFAdd(b, old, operand, ""));
    case LLVMAtomicRMWBinOpMax:
        return LLVMBuildICmp(b, LLVMIntSGT, operand, old, "");
    case LLVMAtomicRMWBinOpMin:
        return LLVMBuildICmp(b, LLVMIntSLT, operand, old, "");
    case LLVMAtomicRMWBinOpUMax:
        return LLVMBuildICmp(b, LLVMIntUGT, operand, old, "");
    case LLVMAtomicRMWBinOpUMin:
        return LLVMBuildICmp(b, LLVMIntULT, operand, old, "");
    default:
        return LLVMConstAllOnes(watcher->i1);
    }
}

LLVMValueRef rh_build_changes(struct rh_watcher *watcher, LLVMValueRef write)
{
    LLVMBuilderRef b = watcher->builder;
    LLVMValueRef old = NULL;
    rh_position_before(b, write);
    if (LLVMIsAStoreInst(write)) {
        old = LLVMBuildLoad2(b, rh_accessed_type(write), rh_accessed_pointer(write), "");
        LLVMSetAlignment(old, LLVMGetAlignment(write));
    }
    LLVMPositionBuilderBefore(b, LLVMGetNextInstruction(write));
    if (old)
        return rh_build_differs(watcher, old, LLVMGetOperand(write, 0));
    if (LLVMIsAAtomicRMWInst(write))
        return build_update_changes(watcher, write);
    LLVMValueRef differs = rh_build_differs(watcher, LLVMGetOperand(write, 1), LLVMGetOperand(write, 2));
    return LLVMBuildAnd(b, LLVMBuildExtractValue(b, write, 1, ""), differs, "");
}
