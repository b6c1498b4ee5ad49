/* NVPTX honours the scope and ordering of loads, stores, fences and compare-and-swap, but writes any other atomic as
 * relaxed across the GPU. Those get fences around them, and at system scope an instruction of their own. */
#include <stdio.h>
#include <string.h>

#include "compiler/ptx/lower/lower.h"

enum scope { THREAD, BLOCK, DEVICE, SYSTEM, SCOPE_COUNT };

static const char *const nvptx_scopes[SCOPE_COUNT] = {"singlethread", "block", "device", ""};

static const struct {
    const char *name;
    enum scope scope;
} amdgcn_scopes[] = {
    {"singlethread", THREAD}, {"singlethread-one-as", THREAD}, {"wavefront", BLOCK}, {"wavefront-one-as", BLOCK},
    {"workgroup", BLOCK},     {"workgroup-one-as", BLOCK},     {"cluster", DEVICE},  {"cluster-one-as", DEVICE},
    {"agent", DEVICE},        {"agent-one-as", DEVICE},
};

static unsigned scope_id(struct rh_unit *unit, const char *name)
{
    return LLVMGetSyncScopeID(unit->context, name, strlen(name));
}

static enum scope scope_of(struct rh_unit *unit, LLVMValueRef instruction)
{
    for (size_t i = 0; i < RH_COUNT(amdgcn_scopes); i++)
        if (LLVMGetAtomicSyncScopeID(instruction) == scope_id(unit, amdgcn_scopes[i].name))
            return amdgcn_scopes[i].scope;
    return SYSTEM;
}

LLVMValueRef rh_ptx_build_assembly(struct rh_unit *unit, const char *text, const char *constraints, LLVMTypeRef result,
                                   LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef types[2];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true, false,
                                         LLVMInlineAsmDialectATT, false);
    return LLVMBuildCall2(unit->builder, type, code, arguments, count, "");
}

void rh_ptx_stop_reordering(struct rh_unit *unit)
{
    rh_ptx_build_assembly(unit, "", "~{memory}", LLVMVoidTypeInContext(unit->context), NULL, 0);
}

static void build_fence(struct rh_unit *unit, LLVMAtomicOrdering ordering, enum scope scope)
{
    if (scope == THREAD)
        rh_ptx_stop_reordering(unit);
    else
        LLVMBuildFenceSyncScope(unit->builder, ordering, scope_id(unit, nvptx_scopes[scope]), "");
}

/* The operation and type of PTX's `atom`, or NULL for what float_atomics.c spells, or LLVM expands into a loop that
 * keeps the scope. */
static const char *atom_suffix(LLVMAtomicRMWBinOp operation, bool wide)
{
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg:
        return "exch.b";
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpSub:
        return "add.u";
    case LLVMAtomicRMWBinOpAnd:
        return "and.b";
    case LLVMAtomicRMWBinOpOr:
        return "or.b";
    case LLVMAtomicRMWBinOpXor:
        return "xor.b";
    case LLVMAtomicRMWBinOpMax:
        return "max.s";
    case LLVMAtomicRMWBinOpMin:
        return "min.s";
    case LLVMAtomicRMWBinOpUMax:
        return "max.u";
    case LLVMAtomicRMWBinOpUMin:
        return "min.u";
    case LLVMAtomicRMWBinOpUIncWrap:
        return wide ? NULL : "inc.u";
    case LLVMAtomicRMWBinOpUDecWrap:
        return wide ? NULL : "dec.u";
    default:
        return NULL;
    }
}

static void widen_to_system(struct rh_unit *unit, LLVMValueRef atomic)
{
    LLVMValueRef pointer = LLVMGetOperand(atomic, 0), value = LLVMGetOperand(atomic, 1);
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), type);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    const char *suffix = atom_suffix(LLVMGetAtomicRMWBinOp(atomic), bits == 64);
    if (!suffix || (bits != 32 && bits != 64) || LLVMGetTypeKind(type) == LLVMVectorTypeKind ||
        (space != RH_SPACE_GENERIC && space != RH_SPACE_GLOBAL))
        return;
    char text[64];
    snprintf(text, sizeof text, "atom.sys%s.%s%u $0, [$1], $2;", space ? ".global" : "", suffix, bits);
    rh_position_before(unit->builder, atomic);
    if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub)
        value = LLVMBuildNeg(unit->builder, value, "");
    const char *constraints = bits == 64 ? "=l,l,l,~{memory}" : "=r,l,r,~{memory}";
    rh_replace(atomic, rh_ptx_build_assembly(unit, text, constraints, type, RH_VALUES(pointer, value)));
}

static void lower_read_modify_write(struct rh_unit *unit, LLVMValueRef atomic, enum scope scope)
{
    LLVMAtomicOrdering ordering = LLVMGetOrdering(atomic);
    if (ordering >= LLVMAtomicOrderingRelease) {
        rh_position_before(unit->builder, atomic);
        build_fence(unit, ordering == LLVMAtomicOrderingAcquireRelease ? LLVMAtomicOrderingRelease : ordering, scope);
    }
    if (ordering >= LLVMAtomicOrderingAcquire && ordering != LLVMAtomicOrderingRelease) {
        rh_position_before(unit->builder, LLVMGetNextInstruction(atomic));
        build_fence(unit, LLVMAtomicOrderingAcquire, scope);
    }
    LLVMSetOrdering(atomic, LLVMAtomicOrderingMonotonic);
    if (scope == SYSTEM)
        widen_to_system(unit, atomic);
}

static void lower(struct rh_unit *unit, LLVMValueRef instruction)
{
    enum scope scope = scope_of(unit, instruction);
    if (LLVMIsAFenceInst(instruction)) {
        rh_position_before(unit->builder, instruction);
        build_fence(unit, LLVMGetOrdering(instruction), scope);
        LLVMInstructionEraseFromParent(instruction);
        return;
    }
    /* PTX has no scope narrower than the block. */
    LLVMSetAtomicSyncScopeID(instruction, scope_id(unit, nvptx_scopes[RH_MAX(scope, BLOCK)]));
    if (LLVMIsAAtomicRMWInst(instruction))
        lower_read_modify_write(unit, instruction, scope);
}

/* A call of `__rh_ptx_add_TYPE`, from devlib/nvidia/atomics.c. */
static void spell_addition(struct rh_unit *unit, LLVMValueRef call, const char *type)
{
    char text[64];
    snprintf(text, sizeof text, "atom.add.noftz.%s $0, [$1], $2;", type);
    rh_position_before(unit->builder, call);
    const char *constraints = strchr(type, 'x') ? "=r,l,r,~{memory}" : "=h,l,h,~{memory}";
    rh_replace(call, rh_ptx_build_assembly(unit, text, constraints, LLVMTypeOf(call),
                                           RH_VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1))));
}

static void lower_narrow_additions(struct rh_unit *unit, LLVMValueRef function)
{
    static const char prefix[] = "__rh_ptx_add_";
    if (rh_name_starts(function, prefix))
        RH_EACH_USE (use, function)
            spell_addition(unit, LLVMGetUser(use), rh_name(function) + strlen(prefix));
}

void rh_ptx_lower_atomics(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        lower_narrow_additions(unit, function);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAtomic(instruction))
                    lower(unit, instruction);
}
