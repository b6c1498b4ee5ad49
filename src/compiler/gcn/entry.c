/* The kernel's face to the hardware. LLVM would lay out a kernel's parameters by its own rules, and knows nothing of
 * the members that stand beside them. So the optimiser sees the parameters as they are, with all that is known of them,
 * and only then does an entry read them from the argument buffer. */
#include <stdio.h>
#include <string.h>

#include "compiler/gcn/gcn.h"
#include "compiler/ir/parameters.h"
#include "compiler/prepare/prepare.h"

enum { CODE_OBJECT_VERSION = 500, LEAST_ALIGNMENT = 16 };

static LLVMValueRef load_invariant(struct rh_unit *unit, LLVMValueRef base, uint64_t offset, LLVMTypeRef type,
                                   unsigned base_alignment)
{
    LLVMValueRef distance = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), base, &distance, 1, "");
    if (!type)
        return address;
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, address, "");
    LLVMSetAlignment(load, 1u << __builtin_ctzll(offset | base_alignment));
    rh_set_metadata(load, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
    return load;
}

LLVMValueRef rh_gcn_build_hidden(struct rh_unit *unit, size_t offset, LLVMTypeRef type)
{
    LLVMValueRef record = rh_build_call(unit->builder, "llvm.amdgcn.implicitarg.ptr",
                                        LLVMPointerTypeInContext(unit->context, RH_SPACE_CONSTANT), NULL, 0);
    return load_invariant(unit, record, offset, type, _Alignof(struct rh_gcn_hidden));
}

/* The first that has the hidden record, and that every ROCr since 6.0 loads. */
static void set_version(struct rh_unit *unit)
{
    static const char list[] = "llvm.module.flags", key[] = "amdhsa_code_object_version";
    LLVMMetadataRef version = LLVMValueAsMetadata(rh_gcn_word(unit, CODE_OBJECT_VERSION));
    if (!LLVMGetModuleFlag(unit->module, key, strlen(key)))
        LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorError, key, strlen(key), version);
    unsigned count = LLVMGetNamedMetadataNumOperands(unit->module, list), length;
    LLVMValueRef *flags = RH_NEW(&unit->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(unit->module, list, flags);
    for (unsigned i = 0; i < count; i++)
        if (!strcmp(LLVMGetMDString(LLVMGetOperand(flags[i], 1), &length), key))
            LLVMReplaceMDNodeOperandWith(flags[i], 2, version);
}

/* Fewer threads leave each more registers, and a workgroup of one wave needs no barrier. */
static void describe(struct rh_unit *unit, LLVMValueRef kernel, uint32_t launch_bound)
{
    const uint32_t *block = unit->request->facts.block;
    uint32_t threads = block[0] * block[1] * block[2], most = threads ? threads : launch_bound;
    if (unit->info.spreads)
        most = rh_gcn_spread_size(RH_MIN(most, RH_GCN_MAX_SPREAD_THREADS));
    char range[32];
    snprintf(range, sizeof range, "%u,%u", threads ? most : 1, most);
    LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
    LLVMSetVisibility(kernel, LLVMProtectedVisibility);
    rh_add_string_attribute(kernel, "amdgpu-flat-work-group-size", range);
    rh_add_string_attribute(kernel, "uniform-work-group-size", "true");
    if (!threads)
        return;
    LLVMMetadataRef sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = LLVMValueAsMetadata(rh_gcn_word(unit, !unit->info.spreads ? block[axis] : axis ? 1 : most));
    static const char kind[] = "reqd_work_group_size";
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(unit->context, kind, strlen(kind)),
                          LLVMMDNodeInContext2(unit->context, sides, RH_COUNT(sides)));
}

void rh_gcn_describe_kernel(struct rh_unit *unit)
{
    set_version(unit);
    describe(unit, unit->kernel, rh_launch_bound(unit->kernel));
    /* LLVM puts the address of no thread's own variable into a table that it makes of a switch. */
    RH_EACH_GLOBAL (variable, unit->module)
        if (rh_name_starts(variable, RH_DATA_PREFIX))
            LLVMSetThreadLocal(variable, true);
}

/* What the optimiser found that a function does not read no longer holds. */
static void forget_inputs(struct rh_unit *unit, LLVMValueRef function)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex), length;
    LLVMAttributeRef *attributes = RH_NEW(&unit->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++) {
        const char *key =
            LLVMIsStringAttribute(attributes[i]) ? LLVMGetStringAttributeKind(attributes[i], &length) : "";
        if (!strncmp(key, "amdgpu-no-", strlen("amdgpu-no-")))
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
    }
}

static LLVMValueRef declare_entry(struct rh_unit *unit, uint64_t size, uint64_t alignment)
{
    LLVMTypeRef pointer = LLVMPointerTypeInContext(unit->context, RH_SPACE_CONSTANT);
    LLVMSetValueName2(unit->kernel, "", 0);
    LLVMValueRef entry =
        LLVMAddFunction(unit->module, unit->request->kernel,
                        LLVMFunctionType(LLVMVoidTypeInContext(unit->context), &pointer, size > 0, false));
    describe(unit, entry, rh_launch_bound(unit->kernel));
    rh_add_attribute(entry, LLVMAttributeFunctionIndex, "convergent", 0);
    rh_add_attribute(entry, LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_attribute(entry, LLVMAttributeFunctionIndex, "norecurse", 0);
    if (!size)
        return entry;
    LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), size);
    unsigned byref = LLVMGetEnumAttributeKindForName("byref", strlen("byref"));
    LLVMAddAttributeAtIndex(entry, 1, LLVMCreateTypeAttribute(unit->context, byref, bytes));
    rh_add_attribute(entry, 1, "align", alignment);
    return entry;
}

static void call_kernel(struct rh_unit *unit, LLVMValueRef entry, const struct rh_parameter *places, unsigned alignment)
{
    LLVMBuilderRef builder = unit->builder;
    unsigned count = LLVMCountParams(unit->kernel);
    LLVMValueRef *arguments = RH_NEW(&unit->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(unit->kernel, i));
        LLVMValueRef stored = load_invariant(unit, LLVMGetParam(entry, 0), places[i].offset,
                                             places[i].is_byref ? NULL : rh_stored_type(unit, type), alignment);
        arguments[i] = rh_build_from_stored(unit, stored, type);
    }
    LLVMBasicBlockRef body = LLVMAppendBasicBlockInContext(unit->context, entry, "");
    LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(unit->context, entry, "");
    if (unit->info.spreads)
        LLVMBuildCondBr(builder, rh_gcn_build_is_thread(unit), body, end);
    else
        LLVMBuildBr(builder, body);
    LLVMPositionBuilderAtEnd(builder, body);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(unit->kernel), unit->kernel, arguments, count, "");
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
}

void rh_gcn_make_entry(struct rh_unit *unit)
{
    struct rh_parameter *places = RH_NEW(&unit->arena, struct rh_parameter, LLVMCountParams(unit->kernel));
    uint64_t size = 0, alignment = LEAST_ALIGNMENT;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        const struct rh_argument_member *member = rh_member_at(unit, i);
        places[i] = member ? (struct rh_parameter){.offset = member->offset} : rh_place_parameter(unit, i, size);
        size = RH_MAX(size, places[i].offset + places[i].size);
        alignment = RH_MAX(alignment, places[i].alignment);
    }
    RH_EACH_FUNCTION (function, unit->module)
        forget_inputs(unit, function);
    LLVMValueRef entry = declare_entry(unit, size, alignment);
    LLVMSetFunctionCallConv(unit->kernel, LLVMCCallConv);
    LLVMSetLinkage(unit->kernel, LLVMInternalLinkage);
    rh_remove_attribute(unit->kernel, LLVMAttributeFunctionIndex, "noinline");
    rh_add_attribute(unit->kernel, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, entry, ""));
    call_kernel(unit, entry, places, (unsigned)alignment);
    unit->kernel = entry;
}

static LLVMValueRef bind(struct rh_unit *unit, LLVMValueRef variable)
{
    if (!rh_name_starts(variable, RH_DATA_PREFIX))
        return variable;
    return rh_build_data_address(unit, RH_GCN_HIDDEN(unit, data, LLVMTypeOf(variable)), variable);
}

void rh_gcn_bind_variables(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            rh_bind_variables(unit, function, bind);
}
