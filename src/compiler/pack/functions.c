/* Function pointers. Kernels are compiled apart, so a code address would mean nothing in the next kernel; a number
 * that depends only on the function's name means the same in all of them, and in other modules too.
 *
 * The FFT library must find a callback's module from its number, and two may have different functions of one name. So
 * part of such a number is the module's stamp, which dispatchers ignore. */
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/pack/steps.h"
#include "util/hash.h"

#define STAMP_BITS UINT64_C(0xfffffff0)

/* The functions of one type whose address is taken, and the function that calls one of them by its number. */
struct family {
    LLVMTypeRef type;
    LLVMValueRef *members;
    size_t count;
    LLVMValueRef dispatcher;
};

struct numbering {
    struct rh_unit *unit;
    uint64_t stamp;
    struct family *families;
    size_t count;
};

static bool could_be_callback(const struct rh_unit *unit, LLVMValueRef function)
{
    return rh_pack_callback_element(unit, LLVMGlobalGetValueType(function));
}

/* Never null. The low bits are clear because a pointer to a member uses one to mean "virtual". */
static LLVMValueRef number_of(struct rh_unit *unit, LLVMValueRef function, uint64_t stamp)
{
    const char *name = rh_name(function);
    uint64_t number = (rh_hash_64(name, strlen(name)) & ~UINT64_C(15)) | UINT64_C(1) << 62;
    if (could_be_callback(unit, function))
        number = (number & ~STAMP_BITS) | stamp;
    return LLVMConstInt(LLVMInt64TypeInContext(unit->context), number, false);
}

static struct family *family_of(struct numbering *numbering, LLVMTypeRef type)
{
    for (size_t i = 0; i < numbering->count; i++)
        if (numbering->families[i].type == type)
            return &numbering->families[i];
    RH_PUSH(&numbering->unit->arena, numbering->families, numbering->count, (struct family){.type = type});
    return &numbering->families[numbering->count - 1];
}

static unsigned callee_position(LLVMValueRef call)
{
    return (unsigned)LLVMGetNumOperands(call) - 1;
}

static bool is_call_of(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsACallInst(user) && LLVMGetOperandUse(user, callee_position(user)) == use;
}

static bool is_address_taken(LLVMValueRef function)
{
    RH_EACH_USE (use, function)
        if (!is_call_of(use))
            return true;
    return false;
}

uint64_t rh_pack_make_stamp(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (could_be_callback(unit, function) && is_address_taken(function)) {
            LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(unit->module);
            uint64_t hash = rh_hash_64(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
            LLVMDisposeMemoryBuffer(bitcode);
            return hash & STAMP_BITS;
        }
    return 0;
}

static void number_function(struct numbering *numbering, LLVMValueRef function)
{
    struct rh_unit *unit = numbering->unit;
    LLVMValueRef number = number_of(unit, function, numbering->stamp), *calls = NULL;
    size_t call_count = 0;
    RH_EACH_USE (use, function)
        if (is_call_of(use))
            RH_PUSH(&unit->arena, calls, call_count, LLVMGetUser(use));
    /* Nothing else reaches into constants, so replace every use and then put the direct calls back. */
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(number, LLVMTypeOf(function)));
    for (size_t i = 0; i < call_count; i++)
        LLVMSetOperand(calls[i], callee_position(calls[i]), function);

    if (LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv) {
        struct family *family = family_of(numbering, LLVMGlobalGetValueType(function));
        RH_PUSH(&unit->arena, family->members, family->count, function);
        if (could_be_callback(unit, function) && !LLVMIsDeclaration(function))
            rh_pack_add_callback_kernel(unit, function, LLVMConstIntGetZExtValue(number));
    }
}

static void build_dispatch(struct rh_unit *unit, const struct family *family)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef dispatcher = family->dispatcher;
    unsigned count = LLVMCountParams(dispatcher) - 1;
    LLVMValueRef *arguments = RH_NEW(&unit->arena, LLVMValueRef, count + 1);
    LLVMGetParams(dispatcher, arguments);

    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(unit->context, dispatcher, "");
    LLVMBasicBlockRef unknown = LLVMAppendBasicBlockInContext(unit->context, dispatcher, "");
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMPositionBuilderAtEnd(builder, unknown);
    rh_build_intrinsic(builder, "llvm.trap", NULL, 0, NULL, 0);
    LLVMBuildUnreachable(builder);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef number = LLVMBuildPtrToInt(builder, arguments[count], LLVMInt64TypeInContext(unit->context), "");
    if (rh_pack_callback_element(unit, family->type))
        number = LLVMBuildAnd(builder, number, LLVMConstInt(LLVMTypeOf(number), ~STAMP_BITS, false), "");
    LLVMValueRef choice = LLVMBuildSwitch(builder, number, unknown, (unsigned)family->count);

    for (size_t i = 0; i < family->count; i++) {
        LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(unit->context, dispatcher, "");
        LLVMAddCase(choice, number_of(unit, family->members[i], 0), block);
        LLVMPositionBuilderAtEnd(builder, block);
        LLVMValueRef result = LLVMBuildCall2(builder, family->type, family->members[i], arguments, count, "");
        LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(family->members[i]));
        if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMVoidTypeKind)
            LLVMBuildRetVoid(builder);
        else
            LLVMBuildRet(builder, result);
    }
}

/* It takes the family's parameters, and then the pointer. */
static LLVMValueRef dispatcher_of(struct rh_unit *unit, struct family *family)
{
    if (family->dispatcher)
        return family->dispatcher;
    unsigned count = LLVMCountParamTypes(family->type);
    LLVMTypeRef *parameters = RH_NEW(&unit->arena, LLVMTypeRef, count + 1);
    LLVMGetParamTypes(family->type, parameters);
    parameters[count] = LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC);
    LLVMTypeRef type = LLVMFunctionType(LLVMGetReturnType(family->type), parameters, count + 1, false);
    family->dispatcher = LLVMAddFunction(unit->module, "indirect.call", type);
    LLVMSetLinkage(family->dispatcher, LLVMInternalLinkage);
    rh_add_attribute(family->dispatcher, LLVMAttributeFunctionIndex, "convergent", 0);
    rh_add_attribute(family->dispatcher, LLVMAttributeFunctionIndex, "nounwind", 0);
    build_dispatch(unit, family);
    return family->dispatcher;
}

/* A variadic call cannot be passed on; rh_pack_check refuses it if it is reached. */
static bool is_dispatchable(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && !rh_callee(instruction) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction));
}

static void dispatch_call(struct numbering *numbering, LLVMValueRef call)
{
    struct rh_unit *unit = numbering->unit;
    LLVMValueRef dispatcher = dispatcher_of(unit, family_of(numbering, LLVMGetCalledFunctionType(call)));
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = RH_NEW(&unit->arena, LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(call));
    LLVMTypeRef pointer = LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC);
    arguments[count] = LLVMBuildPointerCast(unit->builder, LLVMGetCalledValue(call), pointer, "");
    LLVMTypeRef type = LLVMGlobalGetValueType(dispatcher);
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(unit->builder, type, dispatcher, arguments, count + 1, ""));
    LLVMInstructionEraseFromParent(call);
}

void rh_pack_number_functions(struct rh_unit *unit, uint64_t stamp)
{
    struct numbering numbering = {.unit = unit, .stamp = stamp};
    RH_EACH_FUNCTION (function, unit->module)
        if (is_address_taken(function))
            number_function(&numbering, function);
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (is_dispatchable(instruction))
                    dispatch_call(&numbering, instruction);
}
