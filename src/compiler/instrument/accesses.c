/* Instruments loads, stores, atomics, copies and fills. The run-time side judges most. An access to a local variable
 * is tested in line instead, so that the variable's address goes nowhere and it can still live in registers. */
#include <llvm-c/Target.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/instrument/locals.h"
#include "compiler/ir/ops.h"

/* No GPU has a wider access. */
enum { MOST_ALIGNMENT = 16 };

static const char excused[] = "rh.excused";

struct access {
    struct rh_checks *checks;
    LLVMValueRef instruction;
    unsigned operand; /* the pointer */
    LLVMValueRef base, origin;
    struct rh_check_site site;
};

static LLVMTargetDataRef layout_of(const struct rh_checks *checks)
{
    return LLVMGetModuleDataLayout(checks->unit->module);
}

static LLVMValueRef generic(const struct rh_checks *checks, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(checks->unit->builder, pointer, checks->pointer, "");
}

LLVMValueRef rh_address_bits(const struct rh_checks *checks, LLVMValueRef pointer)
{
    return LLVMBuildPtrToInt(checks->unit->builder, generic(checks, pointer), checks->i64, "");
}

void rh_excuse_access(LLVMValueRef access)
{
    rh_set_metadata(access, excused, LLVMMDNodeInContext2(LLVMGetValueContext(access), NULL, 0));
}

static bool classify_variable(struct access *access)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(access->base)) == RH_SPACE_SHARED) {
        access->site.base = RH_BASE_SHARED;
        access->site.variable = rh_shared_variable_number(access->checks, access->base);
        return true;
    }
    access->site.extent = LLVMABISizeOfType(layout_of(access->checks), LLVMGlobalGetValueType(access->base));
    access->site.base = access->site.extent ? RH_BASE_VARIABLE : RH_BASE_UNKNOWN;
    access->origin = generic(access->checks, access->base);
    return rh_name_starts(access->base, RH_DATA_PREFIX);
}

/* Returns false for what needs no check: the device library's tables, and the kernel's own arguments. */
static bool classify(struct access *access)
{
    struct rh_checks *checks = access->checks;
    LLVMValueRef base = rh_base_of(&checks->unit->arena, LLVMGetOperand(access->instruction, access->operand));
    access->base = base;
    access->origin = LLVMConstNull(checks->pointer);
    if (LLVMIsAGlobalVariable(base))
        return classify_variable(access);
    if (LLVMIsAAllocaInst(base) && LLVMIsAConstantInt(LLVMGetOperand(base, 0))) {
        access->site.base = RH_BASE_PRIVATE;
        access->site.variable = rh_map_get(&checks->local_names, base).number;
        access->site.extent = LLVMABISizeOfType(layout_of(checks), LLVMGetAllocatedType(base)) *
                              LLVMConstIntGetZExtValue(LLVMGetOperand(base, 0));
    } else if (LLVMIsAArgument(base) && LLVMGetParamParent(base) == checks->unit->kernel) {
        access->site.base = RH_BASE_ARGUMENT;
        access->origin = generic(checks, base);
        while (LLVMGetParam(checks->unit->kernel, access->site.variable) != base)
            access->site.variable++;
        return !rh_attribute(checks->unit->kernel, access->site.variable + 1, "byref");
    }
    return true;
}

LLVMValueRef rh_build_offset(const struct rh_checks *checks, LLVMValueRef base, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = checks->unit->builder;
    if (pointer == base)
        return LLVMConstNull(checks->i64);
    if (LLVMIsAAddrSpaceCastInst(pointer))
        return rh_build_offset(checks, base, LLVMGetOperand(pointer, 0));
    if (!LLVMIsAGetElementPtrInst(pointer))
        return LLVMBuildSub(builder, rh_address_bits(checks, pointer), rh_address_bits(checks, base), "");
    return rh_add_gep_offset(checks->unit, rh_build_offset(checks, base, LLVMGetOperand(pointer, 0)), pointer);
}

LLVMValueRef rh_build_inside(const struct rh_checks *checks, LLVMValueRef offset, LLVMValueRef size,
                             LLVMValueRef extent)
{
    LLVMBuilderRef b = checks->unit->builder;
    LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntULE, size, extent, "");
    return LLVMBuildAnd(b, fits, LLVMBuildICmp(b, LLVMIntULE, offset, LLVMBuildSub(b, extent, size, ""), ""), "");
}

/* An access out of bounds goes to the variable's start instead, since other lanes' memory lies around it. Returns
 * whether it was inside. */
static LLVMValueRef guard_private(const struct access *access, LLVMValueRef size)
{
    struct rh_checks *checks = access->checks;
    LLVMBuilderRef b = checks->unit->builder;
    LLVMValueRef pointer = LLVMGetOperand(access->instruction, access->operand);
    LLVMValueRef offset = rh_build_offset(checks, access->base, pointer), zero = LLVMConstNull(checks->i64);
    LLVMValueRef inside = rh_build_inside(checks, offset, size, rh_integer(checks->i64, (int64_t)access->site.extent));
    LLVMValueRef excess = LLVMBuildAnd(b, offset, rh_integer(checks->i64, access->site.alignment - 1), "");
    LLVMValueRef fine = LLVMBuildAnd(b, inside, LLVMBuildIsNull(b, excess, ""), "");
    if (LLVMIsAConstantInt(fine) && !LLVMIsNull(fine))
        return inside;
    LLVMValueRef faulty = LLVMBuildAnd(b, LLVMBuildNot(b, fine, ""), LLVMBuildIsNotNull(b, size, ""), "");
    bool is_twin = checks->locals && rh_map_get(&checks->locals->twins, access->base).pointer;
    if (!is_twin && !rh_metadata(access->instruction, excused))
        rh_build_fault_if(checks, faulty, rh_add_site(checks, access->instruction, access->site), offset);
    /* A misaligned one too: the vectoriser lays a variable out by what its accesses promise. */
    offset = LLVMBuildSelect(b, inside, LLVMBuildSub(b, offset, excess, ""), zero, "");
    LLVMValueRef safe = LLVMBuildGEP2(b, LLVMInt8TypeInContext(checks->unit->context), access->base, &offset, 1, "");
    LLVMSetOperand(access->instruction, access->operand, LLVMBuildPointerCast(b, safe, LLVMTypeOf(pointer), ""));
    return inside;
}

static LLVMValueRef bits_of(const struct rh_checks *checks, LLVMValueRef value)
{
    LLVMBuilderRef builder = checks->unit->builder;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
        return LLVMBuildPtrToInt(builder, value, checks->i64, "");
    unsigned bits = LLVMSizeOfTypeInBits(layout_of(checks), LLVMTypeOf(value));
    value = LLVMBuildBitCast(builder, value, LLVMIntTypeInContext(checks->unit->context, bits), "");
    return LLVMBuildZExt(builder, value, checks->i64, "");
}

static bool has_system_scope(const struct rh_checks *checks, LLVMValueRef atomic)
{
    unsigned scope = LLVMGetAtomicSyncScopeID(atomic);
    return scope == LLVMGetSyncScopeID(checks->unit->context, "", 0) ||
           scope == LLVMGetSyncScopeID(checks->unit->context, "one-as", strlen("one-as"));
}

static void describe(struct access *access)
{
    LLVMValueRef instruction = access->instruction;
    struct rh_arena *arena = &access->checks->unit->arena;
    struct rh_check_site *site = &access->site;
    bool loads = LLVMIsALoadInst(instruction), stores = LLVMIsAStoreInst(instruction);
    LLVMValueRef moved = loads ? instruction : LLVMGetOperand(instruction, !stores);
    site->size = LLVMStoreSizeOfType(layout_of(access->checks), LLVMTypeOf(moved));
    site->alignment = RH_MIN(LLVMGetAlignment(instruction), MOST_ALIGNMENT);
    site->action = loads ? RH_ACTION_READ : stores ? RH_ACTION_WRITE : RH_ACTION_UPDATE;
    site->manner = LLVMIsAtomic(instruction)      ? RH_MANNER_ATOMIC
                   : LLVMGetVolatile(instruction) ? RH_MANNER_VOLATILE
                                                  : RH_MANNER_PLAIN;
    site->excludes_host = LLVMIsAtomic(instruction) && !has_system_scope(access->checks, instruction);
    site->acquires = site->manner != RH_MANNER_PLAIN && LLVMGetFirstUse(instruction);
    site->has_value = stores && site->manner != RH_MANNER_ATOMIC && site->size <= sizeof(uint64_t) &&
                      access->checks->kinds & RH_CHECKS_RACES;
    if (loads) {
        uint64_t judged = access->checks->locals ? rh_map_get(&access->checks->locals->needs, instruction).number : 0;
        site->need = judged ? judged - 1 : rh_need_of(arena, instruction);
        site->manner = rh_seeds_exchange(arena, instruction) ? RH_MANNER_ATOMIC : site->manner;
    } else if (!stores) {
        bool replaces = LLVMIsAAtomicRMWInst(instruction) && !LLVMGetFirstUse(instruction) &&
                        LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
        site->need = replaces ? RH_NEEDS_NONE : LLVMIsAAtomicCmpXchgInst(instruction) ? RH_NEEDS_SOME : RH_NEEDS_ALL;
    }
}

static void instrument_scalar(struct rh_checks *checks, LLVMValueRef instruction)
{
    struct access access = {.checks = checks, .instruction = instruction, .operand = !!LLVMIsAStoreInst(instruction)};
    if (!classify(&access))
        return;
    describe(&access);
    if (access.site.base == RH_BASE_PRIVATE) {
        guard_private(&access, rh_integer(checks->i64, access.site.size));
        return;
    }
    if (checks->locals && access.site.base == RH_BASE_UNKNOWN)
        rh_guard_unknown(checks->locals, instruction, access.operand, access.site,
                         rh_integer(checks->i64, access.site.size));
    LLVMValueRef address = generic(checks, LLVMGetOperand(instruction, access.operand));
    LLVMValueRef value =
        access.site.has_value ? bits_of(checks, LLVMGetOperand(instruction, 0)) : LLVMGetPoison(checks->i64);
    rh_build_call(checks->unit->builder, rh_op_name(RH_OP_CPU_CHECK_ACCESS), checks->nothing,
                  RH_VALUES(rh_add_site(checks, instruction, access.site), address, access.origin, value));
}

unsigned rh_stated_alignment(LLVMValueRef call, unsigned operand)
{
    LLVMAttributeRef attribute =
        LLVMGetCallSiteEnumAttribute(call, operand + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
    return attribute ? RH_MIN(LLVMGetEnumAttributeValue(attribute), MOST_ALIGNMENT) : 1;
}

/* Returns the side's address if the run-time side may look at it, or else NULL. */
static LLVMValueRef instrument_side(struct rh_checks *checks, LLVMValueRef call, unsigned operand, LLVMValueRef source)
{
    LLVMBuilderRef builder = checks->unit->builder;
    LLVMValueRef length = LLVMGetOperand(call, 2), size = LLVMBuildZExt(builder, length, checks->i64, "");
    struct access access = {.checks = checks, .instruction = call, .operand = operand};
    access.site = (struct rh_check_site){.action = operand ? RH_ACTION_READ : RH_ACTION_WRITE,
                                         .size = LLVMIsAConstantInt(size) ? LLVMConstIntGetZExtValue(size) : 0,
                                         .manner = LLVMIsNull(LLVMGetOperand(call, 3)) ? 0 : RH_MANNER_VOLATILE,
                                         .alignment = rh_stated_alignment(call, operand),
                                         .has_value = source != NULL};
    if (!classify(&access))
        return NULL;
    if (access.site.base == RH_BASE_PRIVATE) {
        LLVMValueRef inside = guard_private(&access, size);
        LLVMSetOperand(call, 2, LLVMBuildSelect(builder, inside, length, LLVMConstNull(LLVMTypeOf(length)), ""));
        return NULL;
    }
    if (checks->locals && access.site.base == RH_BASE_UNKNOWN)
        rh_guard_unknown(checks->locals, call, operand, access.site, size);
    LLVMValueRef address = generic(checks, LLVMGetOperand(call, operand));
    rh_build_check(checks, "rh_check_range", checks->nothing, rh_add_site(checks, call, access.site),
                   RH_VALUES(address, access.origin, size, source ? source : LLVMConstNull(checks->i64)));
    return address;
}

void rh_instrument_access(struct rh_checks *checks, LLVMValueRef instruction)
{
    if (rh_accessed_pointer(instruction)) {
        instrument_scalar(checks, instruction);
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        LLVMValueRef source = LLVMIsAMemSetInst(instruction) ? LLVMGetOperand(instruction, 1)
                                                             : instrument_side(checks, instruction, 1, NULL);
        instrument_side(checks, instruction, 0, source ? bits_of(checks, source) : NULL);
    }
}
