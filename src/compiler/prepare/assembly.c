/* Programs use empty assembly to hold the optimiser back. Its constraints name AMD's registers, which no other
 * target accepts, so each output becomes the input tied to it, and a clobber of memory a fence within the thread. */
#include <stdlib.h>
#include <string.h>

#include "compiler/prepare/passes.h"

static LLVMValueRef set_output(struct rh_unit *unit, LLVMValueRef result, unsigned output, LLVMValueRef value)
{
    if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMStructTypeKind)
        return LLVMBuildInsertValue(unit->builder, result, value, output, "");
    return value;
}

static void lower(struct rh_unit *unit, LLVMValueRef call, char *constraints)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef result = LLVMGetTypeKind(type) == LLVMVoidTypeKind ? NULL : LLVMConstNull(type);
    rh_position_before(unit->builder, call);
    unsigned argument = 0;
    for (char *rest, *item = strtok_r(constraints, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        if (!strcmp(item, "~{memory}"))
            LLVMBuildFence(unit->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
        if (result && *item >= '0' && *item <= '9')
            result = set_output(unit, result, strtoul(item, NULL, 10), LLVMGetOperand(call, argument));
        /* An output takes an argument only if it is in memory. */
        argument += *item != '~' && (*item != '=' || strchr(item, '*'));
    }
    rh_replace(call, result);
}

void rh_lower_empty_assembly(struct rh_unit *unit, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    if (strspn(text, " \t\n") < length)
        return;
    text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    lower(unit, call, memcpy(RH_NEW(&unit->arena, char, length + 1), text, length));
}
