#include "compiler/ir/link.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

static LLVMModuleRef read_buffer(struct rh_unit *unit, LLVMMemoryBufferRef buffer)
{
    LLVMModuleRef module = NULL;
    if (!LLVMGetBitcodeModuleInContext2(unit->context, buffer, &module))
        return module; /* which owns the buffer */
    LLVMDisposeMemoryBuffer(buffer);
    rh_unit_fail(unit, "the bitcode cannot be read");
    return NULL;
}

LLVMModuleRef rh_read_lazily(struct rh_unit *unit, const void *bytes, size_t size)
{
    return read_buffer(unit, LLVMCreateMemoryBufferWithMemoryRange(bytes, size, "bitcode", false));
}

LLVMModuleRef rh_read_file_lazily(struct rh_unit *unit, const char *path)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (!LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        return read_buffer(unit, buffer);
    rh_unit_fail(unit, "cannot read %s: %s", path, message);
    LLVMDisposeMessage(message);
    return NULL;
}

unsigned rh_count_wanted(LLVMModuleRef module)
{
    unsigned count = 0;
    RH_EACH_FUNCTION (function, module)
        count += LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && !rh_op_of_function(function);
    return count;
}

static bool is_visible_definition(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return !LLVMIsDeclaration(global) && linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage &&
           linkage != LLVMAppendingLinkage;
}

static void make_optional(LLVMValueRef global)
{
    if (is_visible_definition(global))
        LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
}

bool rh_link_needed(struct rh_unit *unit, LLVMModuleRef library)
{
    LLVMSetTarget(library, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(unit->module));
    RH_EACH_FUNCTION (function, library)
        make_optional(function);
    RH_EACH_GLOBAL (variable, library)
        make_optional(variable);
    return !LLVMLinkModules2(unit->module, library) || rh_unit_fail(unit, "a library cannot be linked");
}

static void make_internal(LLVMValueRef global)
{
    LLVMSetComdat(global, NULL);
    LLVMSetSection(global, "");
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    if (is_visible_definition(global) && !rh_name_starts(global, RH_DATA_PREFIX))
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

void rh_internalize(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        make_internal(function);
    RH_EACH_GLOBAL (variable, unit->module) {
        if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(variable);
        else
            make_internal(variable);
    }
    LLVMSetLinkage(unit->kernel, LLVMExternalLinkage);
}
