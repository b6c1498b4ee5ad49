/* Describes to a debugger what has no fixed address: a thread's coordinates, and its block's shared variables. Each
 * becomes a local variable of the functions that can name it, set before their first line. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

#include "compiler/cpu/lower/lower.h"
#include "compiler/ir/ops.h"

/* From the DWARF standard, and the order of operands in LLVM's nodes. */
enum { DW_OP_DEREF = 0x06, DW_ATE_FLOAT = 0x04, DW_ATE_SIGNED = 0x05, DW_ATE_UNSIGNED = 0x08 };
enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3, FUNCTION_UNIT = 5, UNIT_GLOBALS = 6 };

struct describer {
    struct rh_unit *unit;
    LLVMDIBuilderRef builder;
    LLVMMetadataRef coordinates; /* their type */
    LLVMValueRef function;
};

static LLVMValueRef *operands_of(struct rh_unit *unit, LLVMValueRef node)
{
    LLVMValueRef *operands = RH_NEW(&unit->arena, LLVMValueRef, LLVMGetMDNodeNumOperands(node) + 1);
    LLVMGetMDNodeOperands(node, operands);
    return operands;
}

static const char *variable_name(struct rh_unit *unit, LLVMMetadataRef variable)
{
    LLVMValueRef string = operands_of(unit, LLVMMetadataAsValue(unit->context, variable))[VARIABLE_NAME];
    unsigned length = 0;
    const char *name = string ? LLVMGetMDString(string, &length) : "";
    return memcpy(RH_NEW(&unit->arena, char, length + 1), name, length);
}

static bool is_declared(const struct describer *describer, const char *name)
{
    RH_EACH_BLOCK (block, describer->function)
        RH_EACH_INSTRUCTION (instruction, block)
            RH_EACH (LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord) {
                if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordLabel)
                    continue;
                LLVMMetadataRef variable = LLVMDbgVariableRecordGetVariable(record);
                if (LLVMDIVariableGetScope(variable) == LLVMGetSubprogram(describer->function) &&
                    !strcmp(variable_name(describer->unit, variable), name))
                    return true;
            }
    return false;
}

/* The variable is `value`, or what that points to. */
static void declare(const struct describer *describer, const char *name, LLVMMetadataRef type, LLVMValueRef value,
                    bool indirect)
{
    if (is_declared(describer, name))
        return;
    struct rh_unit *unit = describer->unit;
    LLVMMetadataRef scope = LLVMGetSubprogram(describer->function);
    unsigned line = LLVMDISubprogramGetLine(scope);
    LLVMValueRef slot = LLVMBuildAlloca(unit->builder, LLVMTypeOf(value), "");
    LLVMValueRef store = LLVMBuildStore(unit->builder, value, slot);
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
        describer->builder, scope, name, strlen(name), LLVMDIScopeGetFile(scope), line, type, false, LLVMDIFlagZero, 0);
    LLVMDIBuilderInsertDeclareRecordBefore(
        describer->builder, slot, variable,
        LLVMDIBuilderCreateExpression(describer->builder, &(uint64_t){DW_OP_DEREF}, indirect),
        LLVMDIBuilderCreateDebugLocation(unit->context, line, 0, scope, NULL), store);
}

static LLVMMetadataRef basic_type(const struct describer *describer, const char *name, uint64_t bits, unsigned encoding)
{
    return LLVMDIBuilderCreateBasicType(describer->builder, name, strlen(name), bits, encoding, LLVMDIFlagZero);
}

static LLVMMetadataRef coordinates_type(const struct describer *describer)
{
    LLVMMetadataRef members[3], axis = basic_type(describer, "unsigned int", 32, DW_ATE_UNSIGNED);
    for (unsigned i = 0; i < 3; i++)
        members[i] = LLVMDIBuilderCreateMemberType(describer->builder, NULL, &"xyz"[i], 1, NULL, 0, 32, 0, 32 * i,
                                                   LLVMDIFlagZero, axis);
    return LLVMDIBuilderCreateStructType(describer->builder, NULL, "", 0, NULL, 0, 96, 0, LLVMDIFlagZero, NULL, members,
                                         3, 0, NULL, "", 0);
}

static void declare_coordinates(const struct describer *describer, const char *name, enum rh_op first)
{
    LLVMBuilderRef builder = describer->unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(describer->unit->context);
    LLVMValueRef value = LLVMGetPoison(LLVMArrayType2(i32, 3));
    for (unsigned axis = 0; axis < 3; axis++)
        value = LLVMBuildInsertValue(builder, value, rh_build_op(builder, first + axis, i32), axis, "");
    declare(describer, name, describer->coordinates, value, false);
}

/* Clang describes no `extern` variable, so its elements' type is told from the IR, which has no signs or members. */
static void declare_unsized(const struct describer *describer, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 8;
    const char *integer = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
    LLVMMetadataRef element = kind == LLVMFloatTypeKind    ? basic_type(describer, "float", 32, DW_ATE_FLOAT)
                              : kind == LLVMDoubleTypeKind ? basic_type(describer, "double", 64, DW_ATE_FLOAT)
                                                           : basic_type(describer, integer, bits, DW_ATE_SIGNED);
    declare(describer, rh_name(global), LLVMDIBuilderCreatePointerType(describer->builder, element, 64, 0, 0, "", 0),
            global, false);
}

static void declare_shared(const struct describer *describer, LLVMValueRef global)
{
    struct rh_unit *unit = describer->unit;
    LLVMMetadataRef description = rh_variable_description(global);
    if (!description) {
        if (LLVMIsDeclaration(global))
            declare_unsized(describer, global);
        return;
    }
    LLVMMetadataRef variable = LLVMDIGlobalVariableExpressionGetVariable(description);
    LLVMMetadataRef scope = LLVMDIVariableGetScope(variable);
    if (LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind && scope != LLVMGetSubprogram(describer->function))
        return;
    LLVMValueRef type = operands_of(unit, LLVMMetadataAsValue(unit->context, variable))[VARIABLE_TYPE];
    declare(describer, variable_name(unit, variable), LLVMValueAsMetadata(type), global, true);
}

static bool is_shared(LLVMValueRef global)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == RH_SPACE_SHARED;
}

static void describe_function(struct describer *describer, LLVMValueRef function)
{
    struct rh_unit *unit = describer->unit;
    describer->function = function;
    LLVMPositionBuilderBefore(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    RH_EACH_GLOBAL (global, unit->module)
        if (is_shared(global))
            declare_shared(describer, global);
    declare_coordinates(describer, "threadIdx", RH_OP_THREAD_ID_X);
    declare_coordinates(describer, "blockIdx", RH_OP_BLOCK_ID_X);
    declare_coordinates(describer, "blockDim", RH_OP_BLOCK_DIM_X);
    declare_coordinates(describer, "gridDim", RH_OP_GRID_DIM_X);
    declare(describer, "warpSize", basic_type(describer, "int", 32, DW_ATE_SIGNED),
            rh_integer(LLVMInt32TypeInContext(unit->context), unit->request->target.warp_size), false);
}

/* What is left of a shared variable's own description would have no address, and hide the new one. */
static void forget_shared(struct rh_unit *unit, LLVMValueRef compile_unit)
{
    LLVMValueRef list = operands_of(unit, compile_unit)[UNIT_GLOBALS];
    if (!list)
        return;
    LLVMMetadataRef *kept = NULL;
    size_t count = 0;
    for (LLVMValueRef *entry = operands_of(unit, list); *entry; entry++) {
        bool shared = false;
        RH_EACH_GLOBAL (global, unit->module)
            shared |= is_shared(global) && rh_variable_description(global) == LLVMValueAsMetadata(*entry);
        if (!shared)
            RH_PUSH(&unit->arena, kept, count, LLVMValueAsMetadata(*entry));
    }
    LLVMReplaceMDNodeOperandWith(compile_unit, UNIT_GLOBALS, LLVMMDNodeInContext2(unit->context, kept, count));
}

/* LLVM crashes on a variable in a unit that has only lines, and LLVM-C tells which kind a unit is only as text. */
static bool has_variables(struct rh_unit *unit, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function))
        return false;
    LLVMValueRef subprogram = LLVMMetadataAsValue(unit->context, LLVMGetSubprogram(function));
    char *text = LLVMPrintValueToString(operands_of(unit, subprogram)[FUNCTION_UNIT]);
    bool full = strstr(text, "emissionKind: FullDebug");
    LLVMDisposeMessage(text);
    return full;
}

void rh_describe_variables(struct rh_unit *unit)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(unit->module, "llvm.dbg.cu");
    LLVMValueRef *compile_units = RH_NEW(&unit->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(unit->module, "llvm.dbg.cu", compile_units);
    for (unsigned i = 0; i < count; i++)
        forget_shared(unit, compile_units[i]);

    struct describer describer = {.unit = unit, .builder = LLVMCreateDIBuilder(unit->module)};
    describer.coordinates = coordinates_type(&describer);
    RH_EACH_FUNCTION (function, unit->module)
        if (has_variables(unit, function))
            describe_function(&describer, function);
    LLVMDisposeDIBuilder(describer.builder);
}
