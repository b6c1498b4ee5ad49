/* Refuses, when a program is compiled, what would otherwise fail at a launch. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/pack/steps.h"
#include "compiler/prepare/names.h"
#include "compiler/prepare/prepare.h"

#define AMD_INTRINSIC "llvm.amdgcn."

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

static bool check_call(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAFunction(callee))
        return true;
    if (!LLVMIsAInlineAsm(callee))
        return refuse(unit, call, "a call through a pointer with", "...", "is not supported");
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(callee, &length);
    return strspn(text, " \t\n") >= length || refuse(unit, call, "the assembly", text, "is not supported");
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
    if (rh_prepare_provides(unit, function))
        return true;
    if (!rh_name_starts(function, AMD_INTRINSIC))
        return refuse_undefined(unit, function, "the device function");
    /* As near to the builtin's name as the intrinsic's allows. */
    char name[RH_NAME_SIZE];
    snprintf(name, sizeof name, "__builtin_amdgcn_%s", rh_name(function) + strlen(AMD_INTRINSIC));
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '_';
    return refuse(unit, find_user(function), "AMD's builtin", name, "is not supported");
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
