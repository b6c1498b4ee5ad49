#include "compiler/ir/ops.h"

#include <string.h>

#include "compiler/ir/ir.h"

static const struct {
    const char *name;
    enum rh_op_effect effect;
} ops[RH_OP_COUNT] = {
#define ROW(upper, lower, effect) [RH_OP_##upper] = {"__rh_" #lower, RH_EFFECT_##effect},
    RH_OPS(ROW)
#undef ROW
};

const char *rh_op_name(enum rh_op op)
{
    return ops[op].name;
}

enum rh_op_effect rh_op_effect(enum rh_op op)
{
    return ops[op].effect;
}

enum rh_op rh_op_of_function(LLVMValueRef function)
{
    size_t length;
    const char *name = LLVMGetValueName2(function, &length);
    if (strncmp(name, "__rh_", 5) != 0)
        return RH_OP_NONE;
    for (int op = RH_OP_NONE + 1; op < RH_OP_COUNT; op++)
        if (!strcmp(name, ops[op].name))
            return (enum rh_op)op;
    return RH_OP_NONE;
}

enum rh_op rh_op_of_call(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee ? rh_op_of_function(callee) : RH_OP_NONE;
}

LLVMValueRef rh_build_op(LLVMBuilderRef builder, enum rh_op op, LLVMTypeRef result)
{
    LLVMValueRef call = rh_build_call(builder, ops[op].name, result, NULL, 0);
    if (ops[op].effect == RH_EFFECT_NONE)
        rh_mark_pure(rh_callee(call));
    return call;
}

LLVMValueRef rh_build_lanes_op(LLVMBuilderRef builder, enum rh_op op, LLVMTypeRef result, LLVMValueRef *arguments,
                               unsigned count)
{
    LLVMValueRef call = rh_build_call(builder, ops[op].name, result, arguments, count);
    rh_add_attribute(rh_callee(call), LLVMAttributeFunctionIndex, "convergent", 0);
    return call;
}

LLVMUseRef rh_first_call(LLVMModuleRef module, enum rh_op op)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, ops[op].name);
    return function ? LLVMGetFirstUse(function) : NULL;
}
