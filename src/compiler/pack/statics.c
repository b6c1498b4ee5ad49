/* A program that loads a CUDA module may read and write its `static` variables. Clang takes them to be the file's alone
 * unless host code in that file names them, so they are marked here as the others are. cuda/include/detail/module.h
 * leaves the signs that this looks for. */
#include "compiler/pack/steps.h"

#define SIGN "_ZL16__rosehip_module"
#define STATIC_PREFIX "_ZL"

static void expose(LLVMValueRef variable)
{
    while (LLVMIsAConstantExpr(variable))
        variable = LLVMGetOperand(variable, 0);
    if (LLVMIsAGlobalVariable(variable) && rh_name_starts(variable, STATIC_PREFIX) && !rh_name_starts(variable, SIGN) &&
        LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != RH_SPACE_SHARED)
        LLVMSetExternallyInitialized(variable, true);
}

void rh_pack_expose_statics(LLVMModuleRef module)
{
    if (!LLVMGetNamedGlobal(module, SIGN))
        return;
    RH_EACH_GLOBAL (variable, module)
        if (!LLVMIsGlobalConstant(variable))
            expose(variable);
    /* Only its annotation tells a __constant__ variable from a `const` one, whose values may still be folded. */
    LLVMValueRef annotations = LLVMGetNamedGlobal(module, "llvm.global.annotations");
    LLVMValueRef list = annotations ? LLVMGetInitializer(annotations) : NULL;
    for (int i = 0; list && i < LLVMGetNumOperands(list); i++)
        expose(LLVMGetOperand(LLVMGetOperand(list, (unsigned)i), 0));
}
