/* The carry flag belongs to the thread: libraries wrap add.cc in one function and addc in another. Each function that
 * uses it, or calls one that does, has a variable for it. Such a function gets one more parameter, the address of its
 * caller's variable, which it reads on entry and writes on return. Inlining then leaves only values. */
#include <string.h>

#include "compiler/inline_ptx/machine.h"

LLVMValueRef rh_ptx_carry_flag(struct rh_ptx_machine *m, LLVMValueRef function)
{
    LLVMValueRef flag = rh_map_get(&m->carries, function).pointer;
    if (flag)
        return flag;
    flag = rh_ptx_variable(m, function, integer_type(m, 32));
    rh_map_at(&m->carries, function)->pointer = flag;
    RH_EACH_USE (use, function)
        if (rh_callee(LLVMGetUser(use)) == function)
            rh_ptx_carry_flag(m, rh_function_of(LLVMGetUser(use)));
    return flag;
}

static void copy_call_attributes(struct rh_arena *arena, LLVMValueRef to, LLVMAttributeIndex to_index,
                                 LLVMValueRef from, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetCallSiteAttributeCount(from, index);
    LLVMAttributeRef *attributes = RH_NEW(arena, LLVMAttributeRef, count);
    LLVMGetCallSiteAttributes(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddCallSiteAttribute(to, to_index, attributes[i]);
}

/* The flag comes first, since the function may take any number of arguments. */
static void redirect(struct rh_ptx_machine *m, LLVMValueRef call, LLVMValueRef callee)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = RH_NEW(&m->unit->arena, LLVMValueRef, count + 1);
    arguments[0] = rh_map_get(&m->carries, rh_function_of(call)).pointer;
    for (unsigned i = 0; i < count; i++)
        arguments[i + 1] = LLVMGetOperand(call, i);
    rh_position_before(m->builder, call);
    LLVMValueRef next = LLVMBuildCall2(m->builder, LLVMGlobalGetValueType(callee), callee, arguments, count + 1, "");
    LLVMSetInstructionCallConv(next, LLVMGetInstructionCallConv(call));
    for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++)
        copy_call_attributes(&m->unit->arena, next, index + (index > 0), call, index);
    rh_replace(call, next);
}

static void copy_flag(struct rh_ptx_machine *m, LLVMValueRef before, LLVMValueRef to, LLVMValueRef from)
{
    rh_position_before(m->builder, before);
    LLVMBuildStore(m->builder, LLVMBuildLoad2(m->builder, integer_type(m, 32), from, ""), to);
}

static LLVMValueRef declare_with_flag(struct rh_ptx_machine *m, LLVMValueRef old, LLVMValueRef flag)
{
    struct rh_arena *arena = &m->unit->arena;
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    unsigned count = LLVMCountParams(old);
    LLVMTypeRef *types = RH_NEW(arena, LLVMTypeRef, count + 1);
    types[0] = LLVMTypeOf(flag);
    LLVMGetParamTypes(type, types + 1);
    type = LLVMFunctionType(LLVMGetReturnType(type), types, count + 1, LLVMIsFunctionVarArg(type));
    LLVMValueRef function = LLVMAddFunction(m->unit->module, "", type);
    LLVMSetLinkage(function, LLVMGetLinkage(old));
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
    for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++) {
        unsigned attribute_count = LLVMGetAttributeCountAtIndex(old, index);
        LLVMAttributeRef *attributes = RH_NEW(arena, LLVMAttributeRef, attribute_count);
        LLVMGetAttributesAtIndex(old, index, attributes);
        for (unsigned i = 0; i < attribute_count; i++)
            LLVMAddAttributeAtIndex(function, index + (index > 0), attributes[i]);
    }
    return function;
}

static void add_parameter(struct rh_ptx_machine *m, LLVMValueRef old, LLVMValueRef flag)
{
    LLVMValueRef function = declare_with_flag(m, old, flag), outer = LLVMGetParam(function, 0);
    rh_move_body(&m->unit->arena, function, old);
    rh_remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
    for (unsigned i = 0; i < LLVMCountParams(old); i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i + 1));
    rh_map_at(&m->carries, function)->pointer = flag;
    rh_map_at(&m->carries, old)->pointer = NULL;
    RH_EACH_USE (use, old)
        redirect(m, LLVMGetUser(use), function);

    LLVMValueRef zeroing = LLVMGetNextInstruction(flag);
    copy_flag(m, LLVMGetNextInstruction(zeroing), flag, outer);
    RH_EACH_BLOCK (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            copy_flag(m, LLVMGetBasicBlockTerminator(block), outer, flag);

    size_t length = strlen(rh_name(old));
    char *name = memcpy(RH_NEW(&m->unit->arena, char, length + 1), rh_name(old), length);
    LLVMDeleteFunction(old);
    LLVMSetValueName2(function, name, length);
}

static bool is_only_called(LLVMValueRef function)
{
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (rh_callee(call) != function || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
            return false;
    }
    return LLVMGetFirstUse(function);
}

void rh_ptx_pass_carries(struct rh_ptx_machine *m)
{
    LLVMValueRef *functions = NULL;
    size_t count = 0;
    RH_EACH_FUNCTION (function, m->unit->module)
        if (rh_map_get(&m->carries, function).pointer && is_only_called(function))
            RH_PUSH(&m->unit->arena, functions, count, function);
    for (size_t i = 0; i < count; i++)
        add_parameter(m, functions[i], rh_map_get(&m->carries, functions[i]).pointer);
}
