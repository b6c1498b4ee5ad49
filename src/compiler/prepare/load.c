/* Pulls one kernel out of a code object's bitcode and links the device library to it. Both are read lazily and hold
 * linkonce definitions, so the cost follows what the kernel reaches and not the size of either. */
#include <llvm-c/Linker.h>
#include <string.h>

#include "compiler/dialect/assembly.h"
#include "compiler/dialect/builtins.h"
#include "compiler/dialect/dialect.h"
#include "compiler/dialect/names.h"
#include "compiler/ir/flush.h"
#include "compiler/ir/link.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"

bool rh_extract_kernel(struct rh_unit *unit)
{
    const struct rh_compile_request *request = unit->request;
    LLVMModuleRef source = rh_read_lazily(unit, request->bitcode, request->bitcode_size);
    if (!source)
        return false;
    LLVMValueRef kernel = LLVMGetNamedFunction(source, request->kernel);
    if (!kernel || LLVMIsDeclaration(kernel) || LLVMGetFunctionCallConv(kernel) != LLVMAMDGPUKERNELCallConv)
        return rh_unit_fail(unit, "the code object holds no such kernel");
    LLVMSetLinkage(kernel, LLVMExternalLinkage);

    unit->module = LLVMModuleCreateWithNameInContext("kernel", unit->context);
    if (LLVMLinkModules2(unit->module, source))
        return rh_unit_fail(unit, "the code object's bitcode is damaged");
    unit->kernel = LLVMGetNamedFunction(unit->module, request->kernel);
    unit->is_cuda = rh_has_string_attribute(unit->kernel, RH_CUDA_ATTRIBUTE);
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            rh_add_string_attribute(function, RH_AS_WRITTEN, "");
    return true;
}

/* The library may itself use inexact intrinsics, which stand for other functions of its own, so this takes rounds. */
static bool link_library(struct rh_unit *unit)
{
    for (bool linked = false;; linked = true) {
        unsigned before = rh_count_wanted(unit->module);
        if (!rh_lower_intrinsics(unit))
            return false;
        unsigned wanted = rh_count_wanted(unit->module);
        if (!wanted || (linked && wanted == before))
            return true;
        LLVMModuleRef source = rh_read_lazily(unit, unit->target->library, *unit->target->library_size);
        if (!source || !rh_link_needed(unit, source))
            return false;
    }
}

/* Packing has left this to the launch. */
static void refuse_native(struct rh_unit *unit, LLVMValueRef call)
{
    struct rh_assembly assembly;
    char builtin[RH_NAME_SIZE];
    const char *construct = NULL;
    if (!rh_has_string_attribute(rh_function_of(call), RH_NATIVE_ALLOWED))
        return;
    if (rh_is_assembly(call) && !rh_parse_assembly(&unit->arena, call, &assembly))
        construct = assembly.refused;
    else if (rh_callee(call) && rh_prepare_objection(unit, call) && rh_builtin_name(rh_callee(call), builtin))
        construct = builtin;
    if (construct)
        rh_unit_fail(unit, "it has '%s', which only a GPU with the chip %s can run", construct, rh_chip_of(call)->name);
}

bool rh_link_library(struct rh_unit *unit)
{
    rh_complete_printf(unit);
    if (!rh_is_native(unit))
        rh_lower_each(unit, refuse_native);
    if (unit->failed || !rh_translate_builtins(unit) || !link_library(unit))
        return false;
    rh_internalize(unit);
    return true;
}

/* As for the linker, the names of structs do not count. */
static bool are_alike(struct rh_arena *arena, LLVMTypeRef a, LLVMTypeRef b)
{
    LLVMTypeKind kind = LLVMGetTypeKind(a);
    unsigned count = LLVMGetNumContainedTypes(a);
    if (a == b || kind != LLVMGetTypeKind(b) || !count || count != LLVMGetNumContainedTypes(b) ||
        kind == LLVMVectorTypeKind || (kind == LLVMArrayTypeKind && LLVMGetArrayLength2(a) != LLVMGetArrayLength2(b)) ||
        (kind == LLVMFunctionTypeKind && LLVMIsFunctionVarArg(a) != LLVMIsFunctionVarArg(b)))
        return a == b;
    LLVMTypeRef *parts = RH_NEW(arena, LLVMTypeRef, 2 * count);
    LLVMGetSubtypes(a, parts);
    LLVMGetSubtypes(b, parts + count);
    for (unsigned i = 0; i < count; i++)
        if (!are_alike(arena, parts[i], parts[count + i]))
            return false;
    return true;
}

enum rh_provision rh_prepare_provides(struct rh_unit *unit, LLVMValueRef declaration)
{
    char replacement[RH_NAME_SIZE];
    const char *name = rh_name(declaration);
    if (rh_builtin_has_rule(declaration) || rh_name_starts(declaration, RH_FLUSH_PREFIX))
        return RH_PROVIDED;
    if (rh_amdgcn_replacement(name, replacement))
        name = replacement;
    else if (LLVMGetIntrinsicID(declaration))
        return rh_builtin_name(declaration, replacement) ? RH_LACKED : RH_PROVIDED;
    for (int op = RH_OP_NONE + 1; op < RH_OP_COUNT; op++)
        if (!strcmp(name, rh_op_name(op)))
            return RH_PROVIDED;

    if (!unit->library)
        unit->library = rh_read_lazily(unit, unit->target->library, *unit->target->library_size);
    LLVMValueRef function = unit->library ? LLVMGetNamedFunction(unit->library, name) : NULL;
    if (!function || LLVMIsDeclaration(function))
        return RH_LACKED;
    bool fits = are_alike(&unit->arena, LLVMGlobalGetValueType(function), LLVMGlobalGetValueType(declaration));
    return fits ? RH_PROVIDED : RH_PROVIDED_AS_ANOTHER_TYPE;
}

const char *rh_prepare_objection(struct rh_unit *unit, LLVMValueRef call)
{
    char name[RH_NAME_SIZE];
    LLVMValueRef callee = rh_callee(call);
    if (!LLVMGetIntrinsicID(callee) || !rh_builtin_name(callee, name))
        return NULL;
    return rh_prepare_provides(unit, callee) == RH_PROVIDED ? rh_builtin_objection(call) : "";
}
