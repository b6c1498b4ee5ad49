/* Clang copies a struct argument to a local variable. SROA removes the copy unless the kernel indexes an array in it,
 * and every thread would then copy the whole struct. */
#include "compiler/ir/map.h"
#include "compiler/ir/pointers.h"
#include "compiler/prepare/passes.h"

static bool is_lifetime_mark(LLVMValueRef user)
{
    return rh_callee(user) && rh_name_starts(rh_callee(user), "llvm.lifetime.");
}

static bool is_only_read(struct rh_map *seen, LLVMValueRef pointer, LLVMValueRef copy);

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
        if (reads || user == copy || is_lifetime_mark(user) ||
            (is_generic && (LLVMIsAICmpInst(user) || callee_only_reads(seen, user, pointer))))
            continue;
        bool derives = LLVMIsAGetElementPtrInst(user) || (is_generic ? LLVMIsAPHINode(user) || LLVMIsASelectInst(user)
                                                                     : !!LLVMIsAAddrSpaceCastInst(user));
        if (!derives || !is_only_read(seen, user, copy))
            return false;
    }
    return true;
}

/* Finds the `byref` parameter that a pointer is a known distance into. */
static bool find_source(struct rh_unit *unit, LLVMValueRef pointer, unsigned *parameter, int64_t *offset)
{
    LLVMValueRef root = rh_constant_root(LLVMGetModuleDataLayout(unit->module), pointer, offset);
    for (*parameter = 0; *parameter < LLVMCountParams(unit->kernel); ++*parameter)
        if (root == LLVMGetParam(unit->kernel, *parameter))
            return rh_attribute(unit->kernel, *parameter + 1, "byref");
    return false;
}

static bool may_stand_for(struct rh_unit *unit, LLVMValueRef variable, unsigned parameter, int64_t offset)
{
    LLVMAttributeRef stated = rh_attribute(unit->kernel, parameter + 1, "align");
    return stated && !((LLVMGetEnumAttributeValue(stated) | offset) & (LLVMGetAlignment(variable) - 1));
}

/* Returns whether it removed the copy. */
static bool bypass(struct rh_unit *unit, LLVMValueRef copy)
{
    unsigned parameter;
    int64_t from, to;
    LLVMValueRef variable = rh_constant_root(LLVMGetModuleDataLayout(unit->module), LLVMGetOperand(copy, 0), &to);
    if (!LLVMIsAAllocaInst(variable) || to || !find_source(unit, LLVMGetOperand(copy, 1), &parameter, &from) ||
        !may_stand_for(unit, variable, parameter, from) ||
        !is_only_read(&(struct rh_map){.arena = &unit->arena}, variable, copy))
        return false;
    LLVMInstructionEraseFromParent(copy);
    rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
    LLVMValueRef distance = rh_integer(LLVMInt64TypeInContext(unit->context), from);
    rh_redirect_reads(unit, variable,
                      LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context),
                                            LLVMGetParam(unit->kernel, parameter), &distance, 1, ""));
    return true;
}

static bool bypass_one(struct rh_unit *unit)
{
    RH_EACH_BLOCK (block, unit->kernel)
        RH_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAMemCpyInst(instruction) && bypass(unit, instruction))
                return true;
    return false;
}

static void mark_invariant(struct rh_unit *unit, LLVMValueRef pointer)
{
    RH_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user))
            mark_invariant(unit, user);
        else if (LLVMIsALoadInst(user) && !LLVMGetVolatile(user) && !LLVMIsAtomic(user))
            rh_set_metadata(user, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
    }
}

void rh_read_arguments_in_place(struct rh_unit *unit)
{
    while (bypass_one(unit)) /* a copy may have copies */
        ;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        if (rh_attribute(unit->kernel, i + 1, "byref"))
            mark_invariant(unit, LLVMGetParam(unit->kernel, i));
}
