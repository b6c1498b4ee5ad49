/* FFT callbacks. Only its own module can call a function, so each that could be a callback gets a kernel there, which
 * applies it to a whole array. The library finds that kernel by its name.
 *
 *     T load(void *buffer, size_t offset, void *data, void *shared);
 *     void store(void *buffer, size_t offset, T element, void *data, void *shared);
 *
 * Clang passes a small struct as integers, and a larger one as a whole or by members, so T is known by its size. */
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

#include "abi/callback.h"
#include "compiler/pack/steps.h"

enum { LEADING = 2, FIXED = 4, MOST_PARTS = 2, LARGEST = 16 }; /* parameters before the element, and besides it */

static bool is_numeric(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind)
        return is_numeric(LLVMGetElementType(type));
    if (kind != LLVMStructTypeKind)
        return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
               (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) >= 16);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (!is_numeric(LLVMStructGetTypeAtIndex(type, i)))
            return false;
    return true;
}

static unsigned size_of(const struct rh_unit *unit, LLVMTypeRef type)
{
    return (unsigned)LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
}

LLVMTypeRef rh_pack_callback_element(const struct rh_unit *unit, LLVMTypeRef type)
{
    LLVMTypeRef parameters[FIXED + MOST_PARTS], element = LLVMGetReturnType(type);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC);
    unsigned count = LLVMCountParamTypes(type);
    if (count < FIXED || count > RH_COUNT(parameters) || LLVMIsFunctionVarArg(type) ||
        (LLVMGetTypeKind(element) == LLVMVoidTypeKind) != (count > FIXED))
        return NULL;
    LLVMGetParamTypes(type, parameters);
    if (count > FIXED)
        element = LLVMStructTypeInContext(unit->context, parameters + LEADING, count - FIXED, false);
    if (parameters[0] != pointer || parameters[1] != LLVMInt64TypeInContext(unit->context) ||
        parameters[count - 2] != pointer || parameters[count - 1] != pointer || !is_numeric(element))
        return NULL;
    unsigned size = size_of(unit, element);
    return size && LARGEST % size == 0 ? element : NULL;
}

static LLVMValueRef declare_kernel(struct rh_unit *unit, LLVMValueRef callback, const char *name)
{
    enum { POINTERS = offsetof(struct rh_callback_pass, first) / 8, WORDS = sizeof(struct rh_callback_pass) / 8 };
    LLVMTypeRef words[WORDS], parameter = LLVMPointerTypeInContext(unit->context, RH_SPACE_CONSTANT);
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = i < POINTERS ? LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC)
                                : LLVMInt64TypeInContext(unit->context);
    LLVMValueRef kernel = LLVMAddFunction(unit->module, name,
                                          LLVMFunctionType(LLVMVoidTypeInContext(unit->context), &parameter, 1, false));
    LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
    LLVMAddAttributeAtIndex(kernel, 1,
                            LLVMCreateTypeAttribute(unit->context,
                                                    LLVMGetEnumAttributeKindForName("byref", strlen("byref")),
                                                    LLVMStructTypeInContext(unit->context, words, WORDS, false)));
    rh_add_attribute(kernel, LLVMAttributeFunctionIndex, "convergent", 0);
    rh_add_attribute(kernel, LLVMAttributeFunctionIndex, "nounwind", 0);
    rh_add_string_attribute(kernel, "target-cpu", rh_pack_attribute(callback, "target-cpu"));
    rh_add_string_attribute(kernel, "target-features", rh_pack_attribute(callback, "target-features"));
    return kernel;
}

static LLVMValueRef read_word(struct rh_unit *unit, size_t offset)
{
    LLVMValueRef kernel = LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder));
    LLVMTypeRef i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(unit->builder, i64, LLVMGetParam(kernel, 0),
                                                 RH_VALUES(rh_integer(i64, (int64_t)offset / 8)), "");
    bool is_pointer = offset < offsetof(struct rh_callback_pass, first);
    return LLVMBuildLoad2(unit->builder, is_pointer ? LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC) : i64,
                          address, "");
}

#define READ(unit, member, index)                                                                                      \
    read_word(unit, offsetof(struct rh_callback_pass, member) + (index) * sizeof(uint64_t))

static LLVMValueRef build_index(struct rh_unit *unit)
{
    LLVMBuilderRef b = unit->builder;
    LLVMValueRef block = rh_build_intrinsic(b, "llvm.amdgcn.workgroup.id.x", NULL, 0, NULL, 0);
    LLVMValueRef thread = rh_build_intrinsic(b, "llvm.amdgcn.workitem.id.x", NULL, 0, NULL, 0);
    thread = LLVMBuildAdd(b, LLVMBuildMul(b, block, rh_integer(LLVMTypeOf(block), RH_CALLBACK_BLOCK), ""), thread, "");
    return LLVMBuildAdd(b, READ(unit, first, 0), LLVMBuildZExt(b, thread, LLVMInt64TypeInContext(unit->context), ""),
                        "");
}

static LLVMValueRef build_offset(struct rh_unit *unit, LLVMValueRef index)
{
    LLVMBuilderRef b = unit->builder;
    LLVMValueRef offset = LLVMConstNull(LLVMTypeOf(index));
    for (unsigned axis = 0; axis < RH_CALLBACK_AXES; axis++) {
        LLVMValueRef position = index;
        if (axis + 1 < RH_CALLBACK_AXES) {
            LLVMValueRef length = READ(unit, lengths, axis);
            position = LLVMBuildURem(b, index, length, "");
            index = LLVMBuildUDiv(b, index, length, "");
        }
        offset = LLVMBuildAdd(b, offset, LLVMBuildMul(b, position, READ(unit, strides, axis), ""), "");
    }
    return offset;
}

static void build_move(struct rh_unit *unit, LLVMValueRef callback, LLVMTypeRef element, LLVMValueRef index)
{
    LLVMBuilderRef b = unit->builder;
    unsigned count = LLVMCountParams(callback);
    LLVMValueRef place = LLVMBuildInBoundsGEP2(b, element, READ(unit, dense, 0), &index, 1, "");
    LLVMValueRef arguments[FIXED + MOST_PARTS] = {READ(unit, buffer, 0), build_offset(unit, index)};
    for (unsigned i = 0; i < count - FIXED; i++)
        arguments[LEADING + i] =
            LLVMBuildLoad2(b, LLVMStructGetTypeAtIndex(element, i), LLVMBuildStructGEP2(b, element, place, i, ""), "");
    arguments[count - 2] = READ(unit, data, 0);
    arguments[count - 1] = LLVMConstNull(LLVMTypeOf(place));
    LLVMValueRef call = LLVMBuildCall2(b, LLVMGlobalGetValueType(callback), callback, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callback));
    if (count == FIXED)
        LLVMBuildStore(b, call, place);
}

void rh_pack_add_callback_kernel(struct rh_unit *unit, LLVMValueRef callback, uint64_t pointer)
{
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef element = rh_pack_callback_element(unit, LLVMGlobalGetValueType(callback));
    char name[RH_CALLBACK_NAME_SIZE];
    rh_name_callback_kernel(LLVMCountParams(callback) > FIXED, size_of(unit, element), pointer, name);
    LLVMValueRef kernel = declare_kernel(unit, callback, name);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(unit->context, kernel, "");
    LLVMBasicBlockRef move = LLVMAppendBasicBlockInContext(unit->context, kernel, "");
    LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(unit->context, kernel, "");
    LLVMSetCurrentDebugLocation2(b, NULL);
    LLVMPositionBuilderAtEnd(b, entry);
    LLVMValueRef index = build_index(unit);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntULT, index, READ(unit, end, 0), ""), move, end);
    LLVMPositionBuilderAtEnd(b, move);
    build_move(unit, callback, element, index);
    LLVMBuildBr(b, end);
    LLVMPositionBuilderAtEnd(b, end);
    LLVMBuildRetVoid(b);
}
