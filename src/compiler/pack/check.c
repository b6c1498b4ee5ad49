/* Refuses, when a program is compiled, what would otherwise fail at a launch. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/dialect/assembly.h"
#include "compiler/dialect/builtins.h"
#include "compiler/dialect/names.h"
#include "compiler/inline_ptx/inline_ptx.h"
#include "compiler/pack/steps.h"
#include "compiler/prepare/prepare.h"
#include "toolchain/clang.h"

#define NATIVE_HINT ". With " RH_CLANG_ALLOW_NATIVE ", a GPU that has this very chip can run it"

/* From the C++ library that LLVM is linked with. */
__attribute__((weak)) char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

const char *rh_pack_source_name(struct rh_unit *unit, LLVMValueRef value)
{
    enum { LONGEST = 1000 };
    char *copy = RH_NEW(&unit->arena, char, LONGEST + 1);
    char *plain =
        __cxa_demangle && rh_name_starts(value, "_Z") ? __cxa_demangle(rh_name(value), NULL, NULL, NULL) : NULL;
    strncpy(copy, plain ? plain : rh_name(value), LONGEST);
    free(plain);
    return copy;
}

/* Some instruction that uses a value, through any constants. */
static LLVMValueRef find_user(LLVMValueRef value)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) || (!LLVMIsAGlobalValue(user) && (user = find_user(user))))
            return user;
    }
    return NULL;
}

/* Worded as clang words an error, so that editors and build tools can follow it. */
static bool refuse(struct rh_unit *unit, LLVMValueRef instruction, const char *what, const char *name,
                   const char *verdict)
{
    if (!instruction)
        return rh_unit_fail(unit, "%s '%s' %s", what, name, verdict);
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    const char *function = rh_pack_source_name(unit, rh_function_of(instruction));
    if (!length)
        return rh_unit_fail(unit, "in '%s': %s '%s' %s", function, what, name, verdict);
    return rh_unit_fail(unit, "%.*s:%u:%u: error: in '%s': %s '%s' %s", (int)length, file,
                        LLVMGetDebugLocLine(instruction), LLVMGetDebugLocColumn(instruction), function, what, name,
                        verdict);
}

static bool refuse_undefined(struct rh_unit *unit, LLVMValueRef value, const char *what)
{
    return refuse(unit, find_user(value), what, rh_pack_source_name(unit, value),
                  "is not defined (a definition in another file needs -fgpu-rdc)");
}

/* A program may also have declared the intrinsic for itself. */
static bool refuse_builtin(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef intrinsic, const char *condition)
{
    char name[RH_NAME_SIZE], verdict[4 * RH_NAME_SIZE];
    rh_builtin_name(intrinsic, name);
    snprintf(verdict, sizeof verdict, "(%s) is not supported%s%s%s", rh_name(intrinsic), *condition ? " " : "",
             condition, LLVMGetIntrinsicID(intrinsic) ? NATIVE_HINT : "");
    return refuse(unit, call, "AMD's builtin", name, verdict);
}

void rh_pack_translate_ptx(struct rh_unit *unit)
{
    struct rh_ptx_refusal refusal = rh_translate_inline_ptx(unit);
    if (!refusal.call)
        return;
    char verdict[2 * RH_NAME_SIZE];
    snprintf(verdict, sizeof verdict, "is not supported%s%s", refusal.reason ? ": " : "",
             refusal.reason ? refusal.reason : "");
    refuse(unit, refusal.call, "the PTX instruction", refusal.instruction, verdict);
}

static bool check_call(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef callee = rh_callee(call);
    if (!callee && !rh_is_assembly(call))
        return refuse(unit, call, "a call through a pointer with", "...", "is not supported");
    if (rh_has_string_attribute(rh_function_of(call), RH_NATIVE_ALLOWED))
        return true;
    if (callee) {
        const char *condition = rh_prepare_objection(unit, call);
        return !condition || refuse_builtin(unit, call, callee, condition);
    }
    struct rh_assembly assembly;
    return rh_parse_assembly(&unit->arena, call, &assembly) ||
           refuse(unit, call, "the assembly", assembly.refused, "is not supported" NATIVE_HINT);
}

static bool check_definition(struct rh_unit *unit, LLVMValueRef function)
{
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsACallInst(instruction) && !check_call(unit, instruction))
                return false;
            if (LLVMIsACallBrInst(instruction))
                return refuse(unit, instruction, "an", "asm goto", "is not supported");
        }
    return true;
}

static bool check_declaration(struct rh_unit *unit, LLVMValueRef function)
{
    enum rh_provision provision = rh_prepare_provides(unit, function);
    char name[RH_NAME_SIZE];
    if (provision == RH_PROVIDED || (LLVMGetIntrinsicID(function) && rh_builtin_name(function, name)))
        return true; /* each call of a builtin is checked */
    if (rh_builtin_name(function, name))
        return refuse_builtin(unit, find_user(function), function, "");
    if (provision == RH_PROVIDED_AS_ANOTHER_TYPE)
        return refuse(unit, find_user(function), "the device function", rh_name(function),
                      "is declared with another type than it has");
    if (rh_name_starts(function, "__ockl_") || rh_name_starts(function, "__ocml_"))
        return refuse(unit, find_user(function), "AMD's library function", rh_name(function), "is not supported");
    return refuse_undefined(unit, function, "the device function");
}

bool rh_pack_check(struct rh_unit *unit)
{
    RH_EACH_GLOBAL (variable, unit->module)
        if (LLVMIsDeclaration(variable) && LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != RH_SPACE_SHARED)
            return refuse_undefined(unit, variable, "the device variable");
    RH_EACH_FUNCTION (function, unit->module)
        if (!(LLVMIsDeclaration(function) ? check_declaration : check_definition)(unit, function))
            return false;
    return true;
}
