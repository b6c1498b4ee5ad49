/* The hidden parameters. A function that was not inlined cannot see the kernel's, so it is passed those that it needs.
 */
#include <stdio.h>

#include "compiler/ir/ops.h"
#include "compiler/ptx/lower/lower.h"

enum { NAME_SIZE = 32 };

static void name_word(enum rh_ptx_hidden which, char name[static NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "rh.hidden.%d", which);
}

LLVMValueRef rh_ptx_build_hidden(struct rh_unit *unit, enum rh_ptx_hidden which)
{
    if (LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder)) == unit->kernel)
        return rh_ptx_hidden_parameter(unit, which);
    char name[NAME_SIZE];
    name_word(which, name);
    LLVMValueRef call = rh_build_call(unit->builder, name, LLVMInt64TypeInContext(unit->context), NULL, 0);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "willreturn", 0);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "memory", 0);
    return call;
}

static void copy_call_attributes(struct rh_unit *unit, LLVMValueRef to, LLVMAttributeIndex to_index, LLVMValueRef from,
                                 LLVMAttributeIndex from_index)
{
    unsigned count = LLVMGetCallSiteAttributeCount(from, from_index);
    LLVMAttributeRef *attributes = RH_NEW(&unit->arena, LLVMAttributeRef, count);
    LLVMGetCallSiteAttributes(from, from_index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddCallSiteAttribute(to, to_index, attributes[i]);
}

static void call_instead(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef callee, LLVMValueRef word)
{
    unsigned count = LLVMGetNumArgOperands(call), place = LLVMCountParams(callee) - 1;
    LLVMValueRef *arguments = RH_NEW(&unit->arena, LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i + (i >= place)] = LLVMGetOperand(call, i);
    arguments[place] = word;
    LLVMValueRef made = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(callee), callee, arguments, count + 1, "");
    for (unsigned i = 0; i < count; i++)
        copy_call_attributes(unit, made, i + 1 + (i >= place), call, i + 1);
    rh_replace(call, made);
}

LLVMValueRef rh_ptx_append_word(struct rh_unit *unit, LLVMValueRef function,
                                LLVMValueRef (*build)(struct rh_unit *unit, int which), int which)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function);
    LLVMTypeRef *types = RH_NEW(&unit->arena, LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, types);
    types[count] = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef made =
        LLVMAddFunction(unit->module, rh_name(function),
                        LLVMFunctionType(LLVMGetReturnType(type), types, count + 1, LLVMIsFunctionVarArg(type)));
    LLVMSetLinkage(made, LLVMInternalLinkage);
    rh_move_body(&unit->arena, made, function);
    rh_copy_attributes(&unit->arena, made, function, LLVMAttributeReturnIndex);
    for (unsigned i = 0; i < count; i++) {
        rh_copy_attributes(&unit->arena, made, function, i + 1);
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), LLVMGetParam(made, i));
    }
    RH_EACH_USE (use, function) {
        rh_position_before(unit->builder, LLVMGetUser(use));
        call_instead(unit, LLVMGetUser(use), made, build(unit, which));
    }
    LLVMDeleteFunction(function);
    return made;
}

static LLVMValueRef build_word(struct rh_unit *unit, int which)
{
    return rh_ptx_build_hidden(unit, which);
}

void rh_ptx_pass_hidden(struct rh_unit *unit)
{
    for (enum rh_ptx_hidden which = 0; which < RH_PTX_HIDDEN_COUNT; which++) {
        char name[NAME_SIZE];
        name_word(which, name);
        LLVMValueRef reader = LLVMGetNamedFunction(unit->module, name);
        while (reader && LLVMGetFirstUse(reader)) {
            LLVMValueRef function = rh_function_of(LLVMGetUser(LLVMGetFirstUse(reader)));
            if (function != unit->kernel)
                function = rh_ptx_append_word(unit, function, build_word, which);
            LLVMValueRef word =
                function == unit->kernel ? rh_ptx_hidden_parameter(unit, which) : LLVMGetLastParam(function);
            RH_EACH_USE (use, reader)
                if (rh_function_of(LLVMGetUser(use)) == function)
                    rh_replace(LLVMGetUser(use), word);
        }
    }
}
