/* libdevice reduces the angle for a sine, and again for its cosine. Its sincos does that once, and gives the same bits.
 */
#include "compiler/ptx/opt/opt.h"

/* Returns both as a value, so that the optimiser can take it for pure. */
static LLVMValueRef define_pair(struct rh_unit *unit, LLVMTypeRef type)
{
    bool is_float = LLVMGetTypeKind(type) == LLVMFloatTypeKind;
    const char *name = is_float ? RH_PTX_FLOAT_SINE_PAIR : RH_PTX_SINE_PAIR;
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (function)
        return function;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef pair = LLVMArrayType2(type, 2);
    function = LLVMAddFunction(unit->module, name, LLVMFunctionType(pair, &type, 1, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(unit->context, function, ""));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef places[] = {LLVMBuildAlloca(builder, type, ""), LLVMBuildAlloca(builder, type, "")};
    rh_build_call(builder, is_float ? "__nv_sincosf" : "__nv_sincos", LLVMVoidTypeInContext(unit->context),
                  RH_VALUES(LLVMGetParam(function, 0), places[0], places[1]));
    LLVMValueRef result = LLVMGetPoison(pair);
    for (unsigned i = 0; i < 2; i++)
        result = LLVMBuildInsertValue(builder, result, LLVMBuildLoad2(builder, type, places[i], ""), i, "");
    LLVMBuildRet(builder, result);
    return function;
}

static bool has_call(LLVMValueRef function, LLVMValueRef angle, LLVMBasicBlockRef block)
{
    RH_EACH_USE (use, angle)
        if (rh_callee(LLVMGetUser(use)) == function && LLVMGetInstructionParent(LLVMGetUser(use)) == block)
            return true;
    return false;
}

/* Each of the two becomes a call of the pair, and the optimiser merges those. */
static void pair_of_type(struct rh_unit *unit, LLVMValueRef sine, LLVMValueRef cosine)
{
    if (!sine || !cosine)
        return;
    LLVMValueRef functions[] = {sine, cosine}, *calls = NULL;
    size_t count = 0;
    for (unsigned i = 0; i < 2; i++)
        RH_EACH_USE (use, functions[i]) {
            LLVMValueRef call = LLVMGetUser(use), angle = LLVMGetOperand(call, 0);
            if (!LLVMIsAConstant(angle) && has_call(functions[!i], angle, LLVMGetInstructionParent(call)))
                RH_PUSH(&unit->arena, calls, count, call);
        }
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef pair = define_pair(unit, LLVMTypeOf(calls[i]));
        rh_position_before(unit->builder, calls[i]);
        LLVMValueRef both = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(pair), pair,
                                           RH_VALUES(LLVMGetOperand(calls[i], 0)), "");
        rh_replace(calls[i], LLVMBuildExtractValue(unit->builder, both, rh_callee(calls[i]) == cosine, ""));
    }
}

void rh_ptx_pair_sines(struct rh_unit *unit)
{
    LLVMModuleRef module = unit->module;
    pair_of_type(unit, LLVMGetNamedFunction(module, "__nv_sin"), LLVMGetNamedFunction(module, "__nv_cos"));
    pair_of_type(unit, LLVMGetNamedFunction(module, "__nv_sinf"), LLVMGetNamedFunction(module, "__nv_cosf"));
}
