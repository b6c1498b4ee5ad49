/* Removes what ties a module to AMD's target, before any pass can draw conclusions from it. */
#include <llvm-c/Target.h>
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"

#define FUNCTION LLVMAttributeFunctionIndex

static void retarget(struct rh_unit *unit)
{
    char *triple = LLVMGetTargetMachineTriple(unit->machine);
    LLVMSetTarget(unit->module, triple);
    LLVMDisposeMessage(triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(unit->machine);
    LLVMSetModuleDataLayout(unit->module, layout);
    LLVMDisposeTargetData(layout);
}

/* Clang states a launch bound as "least,most". */
static void keep_launch_bound(LLVMValueRef kernel, LLVMAttributeRef attribute)
{
    unsigned length;
    const char *range = LLVMGetStringAttributeValue(attribute, &length);
    const char *comma = memchr(range, ',', length);
    if (!comma)
        return;
    size_t size = (size_t)(range + length - comma - 1);
    LLVMAddAttributeAtIndex(kernel, FUNCTION,
                            LLVMCreateStringAttribute(LLVMGetValueContext(kernel), RH_LAUNCH_BOUND,
                                                      strlen(RH_LAUNCH_BOUND), comma + 1, size));
}

static void drop_string_attributes(struct rh_unit *unit, LLVMValueRef function)
{
    static const char bound[] = "amdgpu-flat-work-group-size";
    unsigned count = LLVMGetAttributeCountAtIndex(function, FUNCTION);
    LLVMAttributeRef *attributes = RH_NEW(&unit->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, FUNCTION, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsStringAttribute(attributes[i]))
            continue;
        unsigned length;
        const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
        if (function == unit->kernel && length == strlen(bound) && !memcmp(key, bound, length))
            keep_launch_bound(function, attributes[i]);
        LLVMRemoveStringAttributeAtIndex(function, FUNCTION, key, length);
    }
}

static void describe_primitive(LLVMValueRef function, enum rh_op op)
{
    rh_add_attribute(function, FUNCTION, "nounwind", 0);
    rh_remove_attribute(function, FUNCTION, "memory");
    if (op == RH_OP_TRAP) {
        rh_add_attribute(function, FUNCTION, "noreturn", 0);
        rh_add_attribute(function, FUNCTION, "cold", 0);
        return;
    }
    rh_add_attribute(function, FUNCTION, "willreturn", 0);
    switch (rh_op_effect(op)) {
    case RH_EFFECT_NONE:
        rh_mark_pure(function);
        break;
    case RH_EFFECT_LANES:
        /* A pure call could be merged with an earlier one that more lanes ran. */
        rh_add_attribute(function, FUNCTION, "memory", RH_MEMORY_INACCESSIBLE);
        rh_add_attribute(function, FUNCTION, "convergent", 0);
        break;
    case RH_EFFECT_ORDER:
        rh_add_attribute(function, FUNCTION, "convergent", 0);
        break;
    case RH_EFFECT_OTHER:
        break;
    }
}

void rh_accept_undefined(LLVMValueRef function)
{
    unsigned noundef = LLVMGetEnumAttributeKindForName("noundef", strlen("noundef"));
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(function); index++) {
        if (!LLVMGetIntrinsicID(function))
            LLVMRemoveEnumAttributeAtIndex(function, index, noundef);
        RH_EACH_USE (use, function)
            if (rh_callee(LLVMGetUser(use)) == function)
                LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), index, noundef);
    }
}

/* A call then has the effects of its callee, whatever the declaration that clang saw. */
static void reset_calls(LLVMValueRef function, bool is_primitive)
{
    unsigned convergent = LLVMGetEnumAttributeKindForName("convergent", strlen("convergent"));
    unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
    unsigned noinline = LLVMGetEnumAttributeKindForName("noinline", strlen("noinline"));
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (rh_callee(call) != function)
            continue;
        LLVMSetInstructionCallConv(call, LLVMCCallConv);
        LLVMRemoveCallSiteEnumAttribute(call, FUNCTION, convergent);
        LLVMRemoveCallSiteEnumAttribute(call, FUNCTION, noinline);
        if (is_primitive)
            LLVMRemoveCallSiteEnumAttribute(call, FUNCTION, memory);
    }
}

/* Clang stores a kernel's global pointer and loads it back as a generic one, which SROA would turn into a round trip
 * through an integer. That hides where the pointer points. */
static void cast_before_storing(struct rh_unit *unit, LLVMValueRef parameter)
{
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) != LLVMPointerTypeKind ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(parameter)) != RH_SPACE_GLOBAL)
        return;
    RH_EACH_USE (use, parameter) {
        LLVMValueRef store = LLVMGetUser(use);
        if (!LLVMIsAStoreInst(store) || LLVMGetOperand(store, 0) != parameter)
            continue;
        rh_position_before(unit->builder, store);
        LLVMTypeRef generic = LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC);
        LLVMSetOperand(store, 0, LLVMBuildAddrSpaceCast(unit->builder, parameter, generic, ""));
    }
}

/* NVPTX would copy such an argument as if its address were generic, so the function makes the copy itself. */
static void copy_in_callee(struct rh_unit *unit, LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef byval = rh_attribute(function, index + 1, "byval");
    if (!byval || LLVMIsDeclaration(function))
        return;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(byval);
    LLVMValueRef parameter = LLVMGetParam(function, index),
                 size = rh_integer(LLVMInt64TypeInContext(unit->context),
                                   (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type));
    rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, "");
    LLVMSetAlignment(copy, RH_MAX(LLVMGetAlignment(copy), 16));
    LLVMReplaceAllUsesWith(parameter, LLVMBuildPointerCast(unit->builder, copy, LLVMTypeOf(parameter), ""));
    LLVMBuildMemCpy(unit->builder, copy, 1, parameter, 1, size);
    RH_EACH_USE (use, function)
        LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), index + 1, LLVMGetEnumAttributeKind(byval));
    rh_remove_attribute(function, index + 1, "byval");
}

/* LLVM goes through the types of all a copied struct's members for each that it takes out of memory. */
static void forget_many_members(struct rh_unit *unit, LLVMValueRef copy)
{
    enum { MOST_MEMBERS = 100, OPERANDS_OF_A_MEMBER = 3 };
    LLVMValueRef members = LLVMIsAMemCpyInst(copy) ? rh_metadata(copy, "tbaa.struct") : NULL;
    (void)unit;
    if (members && LLVMGetMDNodeNumOperands(members) > MOST_MEMBERS * OPERANDS_OF_A_MEMBER)
        rh_set_metadata(copy, "tbaa.struct", NULL);
}

void rh_leave_dialect(struct rh_unit *unit)
{
    static const char *const dropped[] = {"optnone", "alwaysinline", "optsize", "minsize", "convergent"};
    RH_EACH_FUNCTION (function, unit->module)
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            copy_in_callee(unit, function, i);
    retarget(unit);
    rh_lower_each(unit, forget_many_members);
    struct rh_map interactions = rh_find_interactions(unit);
    RH_EACH_FUNCTION (function, unit->module) {
        rh_accept_undefined(function);
        if (LLVMGetIntrinsicID(function))
            continue;
        bool is_from_library = !LLVMIsDeclaration(function) && !rh_has_string_attribute(function, RH_AS_WRITTEN);
        drop_string_attributes(unit, function);
        if (is_from_library)
            rh_add_string_attribute(function, RH_FROM_LIBRARY, "");
        /* At -O0 clang marks every function so. */
        if (rh_attribute(function, FUNCTION, "optnone"))
            rh_remove_attribute(function, FUNCTION, "noinline");
        for (size_t i = 0; i < RH_COUNT(dropped); i++)
            rh_remove_attribute(function, FUNCTION, dropped[i]);
        LLVMSetFunctionCallConv(function, LLVMCCallConv);

        enum rh_op op = rh_op_of_function(function);
        bool interacts = rh_map_get(&interactions, function).number;
        reset_calls(function, op || interacts);
        if (op) {
            describe_primitive(function, op);
        } else if (interacts) {
            rh_add_attribute(function, FUNCTION, "convergent", 0);
            rh_remove_attribute(function, FUNCTION, "memory");
        }
    }
    RH_EACH (LLVMValueRef, parameter, LLVMGetFirstParam(unit->kernel), LLVMGetNextParam)
        cast_before_storing(unit, parameter);
}
