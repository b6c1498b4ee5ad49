/* Keeps a kernel as it was written, for a debugger. Functions with debug information are marked `optnone`, which
 * LLVM's passes honour, so they keep their variables and their calls; the rest are optimised and inlined as ever. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <string.h>

#include "compiler/prepare/passes.h"

bool rh_wants_debugging(const struct rh_unit *unit)
{
    uint32_t wanted = unit->request->target.debugging;
    return wanted && LLVMGetSubprogram(unit->kernel) &&
           (wanted == RH_DEBUG_ALL || rh_attribute(unit->kernel, LLVMAttributeFunctionIndex, "optnone"));
}

/* Clang says which of AMD's address spaces a variable is in, with an operator that gdb does not know. */
static void drop_address_spaces(char *text)
{
    static const char opening[] = "!DIExpression(", first[] = "!DIExpression(DW_OP_constu, ";
    static const char rest[] = ", DW_OP_swap, DW_OP_xderef";
    for (char *at = text; (at = strstr(at, first)); at++) {
        char *end = at + strlen(first) + 1;
        if (!end[-1] || strncmp(end, rest, strlen(rest)) != 0)
            continue;
        end += strlen(rest);
        memset(at + strlen(opening), ' ', (size_t)(end + (*end == ',') - at) - strlen(opening));
    }
}

/* LLVM-C cannot change the expression of a variable, so this goes through the module's text. */
static bool restate_locations(struct rh_unit *unit)
{
    char *text = LLVMPrintModuleToString(unit->module), *error = NULL;
    drop_address_spaces(text);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "kernel", true);
    LLVMModuleRef module;
    if (LLVMParseIRInContext2(unit->context, buffer, &module, &error)) {
        rh_unit_fail(unit, "%s", error);
    } else {
        LLVMDisposeModule(unit->module);
        unit->module = module;
        unit->kernel = LLVMGetNamedFunction(module, unit->request->kernel);
    }
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposeMessage(error);
    LLVMDisposeMessage(text);
    return !unit->failed;
}

bool rh_begin_debugging(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function))
            continue;
        rh_add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
        rh_add_string_attribute(function, "frame-pointer", "all"); /* or gdb steps into the middle of a prologue */
        rh_add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
    }
    return restate_locations(unit);
}
