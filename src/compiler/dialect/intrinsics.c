/* Replaces the intrinsics that no back end should see: AMD's, unless the device is their chip, and the generic
 * ones whose rounding is open, which each target and the constant folder would compute differently. */
#include <stdio.h>
#include <string.h>

#include "compiler/dialect/assembly.h"
#include "compiler/dialect/builtins.h"
#include "compiler/dialect/dialect.h"
#include "compiler/dialect/names.h"
#include "compiler/ir/ops.h"

enum { MAX_OPERANDS = 2 };

static void redirect(struct rh_unit *unit, LLVMValueRef intrinsic, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function)
        function = LLVMAddFunction(unit->module, name, LLVMGlobalGetValueType(intrinsic));
    LLVMReplaceAllUsesWith(intrinsic, function);
    LLVMDeleteFunction(intrinsic);
}

/* Halves are computed as floats. */
static LLVMValueRef call_scalar(struct rh_unit *unit, const char *stem, LLVMValueRef *operands, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(operands[0]);
    bool is_double = LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
    LLVMTypeRef wide = is_double ? type : LLVMFloatTypeInContext(unit->context);
    for (unsigned i = 0; i < count; i++)
        operands[i] =
            LLVMTypeOf(operands[i]) == type
                ? LLVMBuildFPCast(unit->builder, operands[i], wide, "")
                : LLVMBuildIntCast2(unit->builder, operands[i], LLVMInt32TypeInContext(unit->context), true, "");
    char name[RH_NAME_SIZE];
    snprintf(name, sizeof name, "__ocml_%s_f%d", stem, is_double ? 64 : 32);
    return LLVMBuildFPCast(unit->builder, rh_build_call(unit->builder, name, wide, operands, count), type, "");
}

static void call_library(struct rh_unit *unit, LLVMValueRef instruction, const char *stem, unsigned count)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    rh_position_before(builder, instruction);
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned element = 0; element < (is_vector ? LLVMGetVectorSize(type) : 1); element++) {
        LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(unit->context), element, false);
        LLVMValueRef operands[MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < count; i++) {
            operands[i] = LLVMGetOperand(instruction, i);
            if (LLVMGetTypeKind(LLVMTypeOf(operands[i])) == LLVMVectorTypeKind)
                operands[i] = LLVMBuildExtractElement(builder, operands[i], index, "");
        }
        LLVMValueRef value = call_scalar(unit, stem, operands, count);
        result = is_vector ? LLVMBuildInsertElement(builder, result, value, index, "") : value;
    }
    rh_replace(instruction, result);
}

static void split_sincos(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef angle = LLVMGetOperand(call, 0), pair = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned i = 0; i < 2; i++) {
        rh_position_before(unit->builder, call);
        LLVMValueRef part = LLVMBuildFreeze(unit->builder, angle, "");
        pair = LLVMBuildInsertValue(unit->builder, pair, part, i, "");
        call_library(unit, part, i ? "cos" : "sin", 1);
    }
    rh_replace(call, pair);
}

/* Even on its own chip, what the shared steps must understand becomes a primitive. */
static void lower_builtin(struct rh_unit *unit, LLVMValueRef function, bool is_native)
{
    char replacement[RH_NAME_SIZE];
    if (is_native && !rh_builtin_is_primitive(function))
        return;
    if (rh_builtin_has_rule(function))
        rh_lower_builtin(unit, function);
    else if (rh_amdgcn_replacement(rh_name(function), replacement))
        redirect(unit, function, replacement);
}

static void lower_declaration(struct rh_unit *unit, LLVMValueRef function)
{
    const char *name = rh_name(function), *stem = rh_inexact_stem(name);
    if (!strcmp(name, "llvm.trap") || !strcmp(name, "llvm.debugtrap")) {
        redirect(unit, function, rh_op_name(RH_OP_TRAP));
    } else if (!strcmp(name, "llvm.readcyclecounter")) {
        redirect(unit, function, rh_op_name(RH_OP_CLOCK));
    } else if (!strcmp(name, "llvm.readsteadycounter")) {
        redirect(unit, function, rh_op_name(RH_OP_WALL_CLOCK));
    } else if (stem) {
        RH_EACH_USE (use, function)
            call_library(unit, LLVMGetUser(use), stem, LLVMCountParams(function));
    } else if (rh_name_starts(function, "llvm.ldexp.") && strstr(name, "f16")) { /* x86 gets vectors of them wrong */
        RH_EACH_USE (use, function)
            call_library(unit, LLVMGetUser(use), "ldexp", 2);
    } else if (rh_name_starts(function, "llvm.sincos.")) {
        RH_EACH_USE (use, function)
            split_sincos(unit, LLVMGetUser(use));
    }
}

static bool translate_instruction(struct rh_unit *unit, LLVMValueRef instruction)
{
    /* Only a hint. On x86 it would take a store out of the order of fences, and LLVM crashes on a narrow load. */
    rh_set_metadata(instruction, "nontemporal", NULL);
    return !rh_is_assembly(instruction) || rh_lower_assembly(unit, instruction);
}

bool rh_is_native(const struct rh_unit *unit)
{
    if (!unit->target->runs_as_written)
        return false;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function) && !unit->target->runs_as_written(unit, function))
            return false;
    return true;
}

bool rh_translate_builtins(struct rh_unit *unit)
{
    bool keeps = rh_is_native(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_name_starts(function, RH_AMD_INTRINSIC))
            lower_builtin(unit, function, keeps);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (!keeps && !translate_instruction(unit, instruction))
                    return false;
    return !unit->failed;
}

static void lower_instruction(struct rh_unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef callee = rh_callee(instruction);
    if (callee && LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(callee))
        rh_unit_fail(unit, "'%s' is called with another type than it has", rh_name(callee));
    else if (LLVMGetInstructionOpcode(instruction) == LLVMFRem)
        call_library(unit, instruction, "fmod", 2);
}

bool rh_lower_intrinsics(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_name_starts(function, "llvm."))
            lower_declaration(unit, function);
    rh_lower_each(unit, lower_instruction);
    return !unit->failed;
}
