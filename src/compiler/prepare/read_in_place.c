/* Clang copies a struct argument to a local variable, and a local table from a constant. SROA removes such a copy
 * unless the kernel indexes an array in it, and every thread would then copy it all. */
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/ir/map.h"
#include "compiler/ir/parameters.h"
#include "compiler/prepare/passes.h"

static bool is_only_read(struct rh_map *seen, LLVMValueRef pointer, LLVMValueRef copy);

/* A comparison with anything else would show that the copy has become its original. */
static bool compares_within(struct rh_arena *arena, LLVMValueRef comparison)
{
    struct rh_origins a = rh_origins_of(arena, LLVMGetOperand(comparison, 0));
    struct rh_origins b = rh_origins_of(arena, LLVMGetOperand(comparison, 1));
    return !a.count || !b.count || (a.count == 1 && b.count == 1 && a.items[0] == b.items[0]);
}

static bool callee_only_reads(struct rh_map *seen, LLVMValueRef call, LLVMValueRef pointer)
{
    LLVMValueRef callee = rh_callee(call);
    if (!callee || LLVMIsDeclaration(callee) || LLVMCountParams(callee) != LLVMGetNumArgOperands(call))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (LLVMGetOperand(call, i) == pointer && !is_only_read(seen, LLVMGetParam(callee, i), NULL))
            return false;
    return true;
}

/* Whether nothing but `copy` writes through the pointer. Only offsets and casts can move to another address space, so
 * the rest must come after a cast. */
static bool is_only_read(struct rh_map *seen, LLVMValueRef pointer, LLVMValueRef copy)
{
    if (rh_map_at(seen, pointer)->number++)
        return true;
    bool is_generic = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == RH_SPACE_GENERIC;
    RH_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool reads = LLVMIsALoadInst(user) ? !LLVMGetVolatile(user) && !LLVMIsAtomic(user)
                                           : LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (reads || user == copy || rh_is_lifetime_mark(user) ||
            (is_generic &&
             (LLVMIsAICmpInst(user) ? compares_within(seen->arena, user) : callee_only_reads(seen, user, pointer))))
            continue;
        bool derives = LLVMIsAGetElementPtrInst(user) || (is_generic ? LLVMIsAPHINode(user) || LLVMIsASelectInst(user)
                                                                     : !!LLVMIsAAddrSpaceCastInst(user));
        if (!derives || !is_only_read(seen, user, copy))
            return false;
    }
    return true;
}

/* The alignment of memory that never changes while the kernel runs; 0 for any other. */
static uint64_t constant_alignment(const struct rh_unit *unit, LLVMValueRef root)
{
    if (LLVMIsAGlobalVariable(root))
        return LLVMIsGlobalConstant(root) ? LLVMGetAlignment(root) : 0;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        if (root == LLVMGetParam(unit->kernel, i) && rh_attribute(unit->kernel, i + 1, "byref"))
            return rh_place_parameter(unit, i, 0).alignment;
    return 0;
}

/* Returns whether it removed the copy. */
static bool bypass(struct rh_unit *unit, LLVMValueRef copy)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    int64_t from, to;
    LLVMValueRef variable = rh_constant_root(layout, LLVMGetOperand(copy, 0), &to);
    LLVMValueRef source = rh_constant_root(layout, LLVMGetOperand(copy, 1), &from);
    uint64_t alignment = constant_alignment(unit, source);
    if (!LLVMIsAAllocaInst(variable) || to || !alignment || (alignment | from) & (LLVMGetAlignment(variable) - 1) ||
        !is_only_read(&(struct rh_map){.arena = &unit->arena}, variable, copy))
        return false;
    LLVMInstructionEraseFromParent(copy);
    rh_position_before(unit->builder, variable);
    LLVMValueRef distance = rh_integer(LLVMInt64TypeInContext(unit->context), from);
    rh_redirect_reads(
        unit, variable,
        LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), source, &distance, 1, ""));
    return true;
}

static bool bypass_one(struct rh_unit *unit, LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAMemCpyInst(instruction) && bypass(unit, instruction))
                return true;
    return false;
}

static void mark_invariant(struct rh_unit *unit, LLVMValueRef pointer)
{
    struct rh_derived derived = rh_derived_from(&unit->arena, pointer, RH_BY_OFFSETS);
    for (size_t i = 0; i < derived.use_count; i++) {
        LLVMValueRef user = LLVMGetUser(derived.uses[i]);
        if (LLVMIsALoadInst(user) && !LLVMGetVolatile(user) && !LLVMIsAtomic(user))
            rh_set_metadata(user, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
    }
}

void rh_bypass_copies(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        while (bypass_one(unit, function)) /* a copy may have copies */
            ;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        if (rh_attribute(unit->kernel, i + 1, "byref"))
            mark_invariant(unit, LLVMGetParam(unit->kernel, i));
}
