/* Clang lays memory out by AMD's data layout, in which a type's size and offsets may not be the target's. Each type
 * that describes memory is restated as one whose size and offsets in bytes are those that clang meant under every
 * layout: a wide integer becomes an array of words, and a long double or a buffer a vector of them. Members keep their
 * numbers. */
#include <llvm-c/Target.h>
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/dialect/builtins.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/types.h"
#include "compiler/opt/split_accesses.h"
#include "compiler/prepare/passes.h"

struct restater {
    struct rh_unit *unit;
    LLVMTargetDataRef layout;
    struct rh_retyping types;
};

static LLVMTypeRef restate_number(LLVMTypeRef type)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetTypeContext(type));
    if (LLVMGetTypeKind(type) == LLVMX86_FP80TypeKind || rh_is_buffer(type))
        return LLVMVectorType(word, 2);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 64)
        return LLVMArrayType2(word, rh_divide_up(LLVMGetIntTypeWidth(type), 64));
    return type;
}

static LLVMTypeRef restate_type(struct restater *restater, LLVMTypeRef type)
{
    return rh_retype(&restater->types, type);
}

/* Constants */

static LLVMValueRef *operands_of(struct rh_unit *unit, LLVMValueRef user)
{
    LLVMValueRef *operands = RH_NEW(&unit->arena, LLVMValueRef, LLVMGetNumOperands(user));
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        operands[i] = LLVMGetOperand(user, i);
    return operands;
}

/* Restates the addresses that a constant computes. The builder folds what it is given here. */
static LLVMValueRef restate_addresses(struct restater *restater, LLVMValueRef value)
{
    if (!LLVMIsAConstantExpr(value) && !LLVMIsAConstantStruct(value) && !LLVMIsAConstantArray(value) &&
        !LLVMIsAConstantVector(value))
        return value;
    LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : 0;
    LLVMTypeRef source = opcode == LLVMGetElementPtr ? LLVMGetGEPSourceElementType(value) : NULL;
    LLVMValueRef *parts = operands_of(restater->unit, value);
    unsigned count = LLVMGetNumOperands(value);
    bool changed = source && restate_type(restater, source) != source;
    for (unsigned i = 0; i < count; i++)
        changed |= (parts[i] = restate_addresses(restater, parts[i])) != LLVMGetOperand(value, i);
    if (!changed)
        return value;
    if (!opcode)
        return rh_constant_compound(LLVMTypeOf(value), parts);
    if (source)
        return LLVMConstGEPWithNoWrapFlags(restate_type(restater, source), *parts, parts + 1, count - 1,
                                           LLVMGEPGetNoWrapFlags(value));
    return count == 1 ? LLVMBuildCast(restater->unit->builder, opcode, *parts, LLVMTypeOf(value), "")
                      : LLVMBuildBinOp(restater->unit->builder, opcode, parts[0], parts[1], "");
}

static LLVMValueRef word_of(struct restater *restater, LLVMValueRef number, unsigned index)
{
    struct rh_unit *unit = restater->unit;
    LLVMTypeRef whole = LLVMIntTypeInContext(unit->context, LLVMSizeOfTypeInBits(restater->layout, LLVMTypeOf(number)));
    LLVMValueRef rest = LLVMBuildLShr(unit->builder, LLVMConstBitCast(number, whole),
                                      LLVMConstInt(whole, UINT64_C(64) * index, false), "");
    return LLVMConstTrunc(rest, LLVMInt64TypeInContext(unit->context));
}

/* The same bytes, as a constant of the restated type. */
static LLVMValueRef restate_contents(struct restater *restater, LLVMValueRef constant)
{
    LLVMTypeRef type = restate_type(restater, LLVMTypeOf(constant));
    if (type == LLVMTypeOf(constant))
        return restate_addresses(restater, constant);
    if (LLVMIsNull(constant) || LLVMIsAUndefValue(constant))
        return LLVMIsNull(constant) ? LLVMConstNull(type) : LLVMGetUndef(type);
    LLVMValueRef *parts = RH_NEW(&restater->unit->arena, LLVMValueRef, rh_member_count(type));
    for (unsigned i = 0; i < rh_member_count(type); i++)
        parts[i] = rh_is_compound(LLVMTypeOf(constant))
                       ? restate_contents(restater, LLVMGetAggregateElement(constant, i))
                       : word_of(restater, constant, i);
    return rh_constant_compound(type, parts);
}

static void restate_variable(struct restater *restater, LLVMValueRef old)
{
    LLVMTypeRef type = restate_type(restater, LLVMGlobalGetValueType(old));
    LLVMValueRef contents = LLVMGetInitializer(old) ? restate_contents(restater, LLVMGetInitializer(old)) : NULL;
    if (type == LLVMGlobalGetValueType(old)) {
        LLVMSetInitializer(old, contents);
        return;
    }
    char *name = RH_NEW(&restater->unit->arena, char, strlen(rh_name(old)) + 1);
    stpcpy(name, rh_name(old));
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef variable =
        LLVMAddGlobalInAddressSpace(restater->unit->module, type, name, LLVMGetPointerAddressSpace(LLVMTypeOf(old)));
    LLVMSetInitializer(variable, contents);
    LLVMSetLinkage(variable, LLVMGetLinkage(old));
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
    rh_describe_variable(variable, rh_variable_description(old));
    LLVMReplaceAllUsesWith(old, variable);
    LLVMDeleteGlobal(old);
}

/* Functions */

/* Takes a function or a call. */
static void restate_attributes(struct restater *restater, LLVMValueRef holder)
{
    static const char *const typed[] = {"byref", "byval", "sret"};
    bool is_call = LLVMIsACallInst(holder);
    unsigned count = is_call ? LLVMGetNumArgOperands(holder) : LLVMCountParams(holder);
    for (unsigned index = 1; index <= count; index++) {
        if (!(is_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(holder, index))
            continue;
        for (size_t i = 0; i < RH_COUNT(typed); i++) {
            unsigned kind = LLVMGetEnumAttributeKindForName(typed[i], strlen(typed[i]));
            LLVMAttributeRef old =
                (is_call ? LLVMGetCallSiteEnumAttribute : LLVMGetEnumAttributeAtIndex)(holder, index, kind);
            if (!old)
                continue;
            LLVMTypeRef type = restate_type(restater, LLVMGetTypeAttributeValue(old));
            (is_call ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex)(
                holder, index, LLVMCreateTypeAttribute(restater->unit->context, kind, type));
        }
    }
}

static void restate_address(struct restater *restater, LLVMValueRef gep)
{
    struct rh_unit *unit = restater->unit;
    LLVMTypeRef type = restate_type(restater, LLVMGetGEPSourceElementType(gep));
    if (type == LLVMGetGEPSourceElementType(gep))
        return;
    LLVMValueRef *parts = operands_of(unit, gep);
    rh_position_before(unit->builder, gep);
    rh_replace(gep, LLVMBuildGEPWithNoWrapFlags(unit->builder, type, *parts, parts + 1, LLVMGetNumOperands(gep) - 1, "",
                                                LLVMGEPGetNoWrapFlags(gep)));
}

static void restate_slot(struct restater *restater, LLVMValueRef old)
{
    LLVMBuilderRef builder = restater->unit->builder;
    LLVMTypeRef type = restate_type(restater, LLVMGetAllocatedType(old));
    if (type == LLVMGetAllocatedType(old))
        return;
    rh_position_before(builder, old);
    LLVMValueRef slot = LLVMBuildArrayAlloca(builder, type, LLVMGetOperand(old, 0), "");
    LLVMSetAlignment(slot, LLVMGetAlignment(old));
    LLVMReplaceAllUsesWith(old, slot); /* a debugger's are not among its uses */
    LLVMInstructionEraseFromParent(old);
}

static void restate_instruction(struct restater *restater, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i), value = restate_addresses(restater, operand);
        if (value != operand)
            LLVMSetOperand(instruction, i, value);
    }
    if (LLVMIsAGetElementPtrInst(instruction))
        restate_address(restater, instruction);
    else if (LLVMIsAAllocaInst(instruction))
        restate_slot(restater, instruction);
    else if (LLVMIsACallInst(instruction))
        restate_attributes(restater, instruction);
    else if ((LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
             restate_type(restater, rh_accessed_type(instruction)) != rh_accessed_type(instruction))
        rh_split_access(restater->unit, instruction);
}

void rh_pin_layout(struct rh_unit *unit)
{
    struct restater restater = {unit, LLVMGetModuleDataLayout(unit->module), {restate_number, {.arena = &unit->arena}}};
    RH_EACH (LLVMValueRef, variable, LLVMGetLastGlobal(unit->module), LLVMGetPreviousGlobal)
        restate_variable(&restater, variable);
    RH_EACH_FUNCTION (function, unit->module) {
        restate_attributes(&restater, function);
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                restate_instruction(&restater, instruction);
    }
}
