/* Gives each function that was not inlined the parameters and results in which shadows travel. All start as zero. */
#include "compiler/instrument/locals.h"
#include "compiler/ir/compound.h"

static const char widened[] = "rh-widened";

bool rh_is_widened(LLVMValueRef function)
{
    return rh_has_string_attribute(function, widened);
}

LLVMTypeRef rh_bits_type(struct rh_unit *unit, LLVMTypeRef type)
{
    unsigned count = rh_member_count(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind:
        return LLVMVectorType(rh_bits_type(unit, LLVMGetElementType(type)), count);
    case LLVMArrayTypeKind:
        return LLVMArrayType2(rh_bits_type(unit, LLVMGetElementType(type)), count);
    case LLVMStructTypeKind: {
        LLVMTypeRef *members = RH_NEW(&unit->arena, LLVMTypeRef, count + 1);
        for (unsigned i = 0; i < count; i++)
            members[i] = rh_bits_type(unit, rh_member_type(type, i));
        return LLVMStructTypeInContext(unit->context, members, count, false);
    }
    default:
        return LLVMIntTypeInContext(unit->context, LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), type));
    }
}

static LLVMTypeRef wide_type(struct rh_unit *unit, LLVMTypeRef old)
{
    unsigned count = LLVMCountParamTypes(old);
    LLVMTypeRef *parameters = RH_NEW(&unit->arena, LLVMTypeRef, 3 * count + 1), result = LLVMGetReturnType(old);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMGetParamTypes(old, parameters);
    for (unsigned i = 0; i < count; i++) {
        parameters[count + 2 * i] = rh_bits_type(unit, parameters[i]);
        parameters[count + 2 * i + 1] = i32;
    }
    if (LLVMGetTypeKind(result) != LLVMVoidTypeKind)
        result = LLVMStructTypeInContext(unit->context, RH_TYPES(result, rh_bits_type(unit, result), i32), false);
    return LLVMFunctionType(result, parameters, 3 * count, false);
}

static void widen_call(struct rh_unit *unit, LLVMValueRef old, LLVMValueRef function)
{
    unsigned count = LLVMCountParams(function);
    LLVMValueRef *arguments = RH_NEW(&unit->arena, LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = i < count / 3 ? LLVMGetOperand(old, i) : LLVMConstNull(LLVMTypeOf(LLVMGetParam(function, i)));
    rh_position_before(unit->builder, old);
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    rh_replace(old, LLVMGetFirstUse(old) ? LLVMBuildExtractValue(unit->builder, call, 0, "") : NULL);
}

static void widen(struct rh_unit *unit, LLVMValueRef old)
{
    LLVMTypeRef type = wide_type(unit, LLVMGlobalGetValueType(old));
    char *name = RH_NEW(&unit->arena, char, strlen(rh_name(old)) + 1);
    stpcpy(name, rh_name(old));
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef function = LLVMAddFunction(unit->module, name, type);
    rh_move_body(&unit->arena, function, old);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    rh_add_string_attribute(function, widened, "");
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        rh_copy_attributes(&unit->arena, function, old, i + 1);
        rh_remove_attribute(function, i + 1, "returned");
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
    }
    RH_EACH_BLOCK (block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(end) || !LLVMGetNumOperands(end))
            continue;
        LLVMValueRef blank = LLVMConstNull(LLVMGetReturnType(type));
        rh_position_before(unit->builder, end);
        LLVMSetOperand(end, 0, LLVMBuildInsertValue(unit->builder, blank, LLVMGetOperand(end, 0), 0, ""));
    }
    RH_EACH_USE (use, old)
        widen_call(unit, LLVMGetUser(use), function);
    LLVMDeleteFunction(old);
}

static bool is_only_called(LLVMValueRef function)
{
    RH_EACH_USE (use, function)
        if (rh_callee(LLVMGetUser(use)) != function ||
            LLVMGetCalledFunctionType(LLVMGetUser(use)) != LLVMGlobalGetValueType(function))
            return false;
    return true;
}

/* What is said to be pure is taken to use all of its arguments. */
void rh_widen_functions(struct rh_unit *unit)
{
    RH_EACH (LLVMValueRef, function, LLVMGetLastFunction(unit->module), LLVMGetPreviousFunction)
        if (!LLVMIsDeclaration(function) && function != unit->kernel && !rh_is_pure(function) &&
            !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) && is_only_called(function))
            widen(unit, function);
}
