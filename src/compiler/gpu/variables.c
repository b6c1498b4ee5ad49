/* What lies outside a kernel's code. A variable whose address is only known at the launch cannot be part of a constant,
 * so the constants that name one become instructions. */
#include <stdlib.h>
#include <string.h>

#include "compiler/gpu/gpu.h"
#include "compiler/ir/map.h"

struct binder {
    struct rh_unit *unit;
    LLVMValueRef (*bind)(struct rh_unit *unit, LLVMValueRef variable);
    LLVMValueRef start;    /* of the function: new values go before it */
    struct rh_map rebuilt; /* constants to their values in the function */
};

static LLVMValueRef rebuild(struct binder *binder, LLVMValueRef constant);

static LLVMValueRef rebuild_aggregate(struct binder *binder, LLVMValueRef constant, LLVMValueRef *parts, unsigned count)
{
    LLVMBuilderRef builder = binder->unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(binder->unit->context);
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(constant));
    for (unsigned i = 0; i < count; i++)
        result = LLVMIsAConstantVector(constant)
                     ? LLVMBuildInsertElement(builder, result, parts[i], LLVMConstInt(i32, i, false), "")
                     : LLVMBuildInsertValue(builder, result, parts[i], i, "");
    return result;
}

static LLVMValueRef rebuild_from_parts(struct binder *binder, LLVMValueRef constant)
{
    LLVMBuilderRef builder = binder->unit->builder;
    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *parts = RH_NEW(&binder->unit->arena, LLVMValueRef, count);
    bool changed = false;
    for (unsigned i = 0; i < count; i++) {
        parts[i] = rebuild(binder, LLVMGetOperand(constant, i));
        changed |= parts[i] != LLVMGetOperand(constant, i);
    }
    if (!changed)
        return constant;
    rh_position_before(builder, binder->start);
    if (!LLVMIsAConstantExpr(constant))
        return rebuild_aggregate(binder, constant, parts, count);
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), parts[0], parts + 1, count - 1, "");
    return count == 1 ? LLVMBuildCast(builder, opcode, parts[0], LLVMTypeOf(constant), "")
                      : LLVMBuildBinOp(builder, opcode, parts[0], parts[1], "");
}

/* Returns an instruction for a constant that names a variable to be bound, and any other value as it is. */
static LLVMValueRef rebuild(struct binder *binder, LLVMValueRef constant)
{
    if (!LLVMIsAConstant(constant) || LLVMIsAFunction(constant) ||
        (!LLVMIsAGlobalVariable(constant) && !LLVMGetNumOperands(constant)))
        return constant;
    LLVMValueRef value = rh_map_get(&binder->rebuilt, constant).pointer;
    if (value)
        return value;
    rh_position_before(binder->unit->builder, binder->start);
    value =
        LLVMIsAGlobalVariable(constant) ? binder->bind(binder->unit, constant) : rebuild_from_parts(binder, constant);
    rh_map_at(&binder->rebuilt, constant)->pointer = value;
    return value;
}

void rh_bind_variables(struct rh_unit *unit, LLVMValueRef function,
                       LLVMValueRef (*bind)(struct rh_unit *unit, LLVMValueRef variable))
{
    struct binder binder = {
        unit, bind, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)), {.arena = &unit->arena}};
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i), value = rebuild(&binder, operand);
                if (value != operand)
                    LLVMSetOperand(instruction, i, value);
            }
}

LLVMValueRef rh_build_data_address(struct rh_unit *unit, LLVMValueRef segment, LLVMValueRef variable)
{
    uint64_t offset = strtoull(rh_name(variable) + strlen(RH_DATA_PREFIX), NULL, 10);
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    return LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), segment, &index, 1, "");
}

void rh_align_dynamic_shared(struct rh_unit *unit)
{
    RH_EACH_GLOBAL (variable, unit->module)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_SHARED && LLVMIsDeclaration(variable))
            LLVMSetAlignment(variable, RH_MAX(LLVMGetAlignment(variable), (unsigned)RH_DYNAMIC_SHARED_ALIGNMENT));
}

bool rh_check_resolved(struct rh_unit *unit, const char *devices)
{
    RH_EACH_FUNCTION (function, unit->module)
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function))
            return rh_unit_fail(unit, "it calls '%s', which is not available on %s", rh_name(function), devices);
    return true;
}
