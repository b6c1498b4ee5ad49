/* Binds what lies outside the kernel's code to the hidden parameters. */
#include <stdlib.h>
#include <string.h>

#include "abi/ptx.h"
#include "compiler/ir/map.h"
#include "compiler/ir/ops.h"
#include "compiler/ptx/lower/lower.h"

struct binder {
    struct rh_unit *unit;
    LLVMValueRef start;    /* of the current function: new values go before it */
    struct rh_map rebuilt; /* constants to their values in the current function */
};

static unsigned space_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : RH_SPACE_GENERIC;
}

static LLVMValueRef hidden_pointer(struct binder *binder, enum rh_ptx_hidden which)
{
    struct rh_unit *unit = binder->unit;
    rh_position_before(unit->builder, binder->start);
    LLVMValueRef address = rh_ptx_build_hidden(unit, which);
    return LLVMBuildIntToPtr(unit->builder, address, LLVMPointerTypeInContext(unit->context, RH_SPACE_GLOBAL), "");
}

/* A constant pointer is given as a reinterpreted global one, which constant.c sees through. */
static LLVMValueRef address_of(struct binder *binder, LLVMValueRef variable)
{
    struct rh_unit *unit = binder->unit;
    LLVMValueRef base = hidden_pointer(binder, RH_PTX_DATA);
    uint64_t offset = strtoull(rh_name(variable) + strlen(RH_DATA_PREFIX), NULL, 10);
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    LLVMValueRef address =
        LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), base, &index, 1, "");
    if (space_of(variable) == RH_SPACE_CONSTANT)
        return rh_ptx_reinterpret(unit, address, RH_SPACE_CONSTANT);
    return LLVMBuildPointerCast(unit->builder, address, LLVMTypeOf(variable), "");
}

/* The device library's tables move to global memory, where lanes can read different entries at once. */
static LLVMValueRef table_of(struct binder *binder, LLVMValueRef variable)
{
    struct rh_unit *unit = binder->unit;
    char *name = RH_NEW(&unit->arena, char, strlen(rh_name(variable)) + sizeof "rh_");
    stpcpy(stpcpy(name, "rh_"), rh_name(variable));
    LLVMValueRef table = LLVMGetNamedGlobal(unit->module, name);
    if (!table) {
        table = LLVMAddGlobalInAddressSpace(unit->module, LLVMGlobalGetValueType(variable), name, RH_SPACE_GLOBAL);
        LLVMSetInitializer(table, LLVMGetInitializer(variable));
        LLVMSetAlignment(table, LLVMGetAlignment(variable));
        LLVMSetLinkage(table, LLVMInternalLinkage);
        LLVMSetGlobalConstant(table, true);
    }
    rh_position_before(unit->builder, binder->start);
    return rh_ptx_reinterpret(unit, LLVMBuildFreeze(unit->builder, table, ""), RH_SPACE_CONSTANT);
}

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
    if (!LLVMIsAGlobalVariable(constant))
        value = rebuild_from_parts(binder, constant);
    else if (rh_name_starts(constant, RH_DATA_PREFIX))
        value = address_of(binder, constant);
    else
        value = space_of(constant) == RH_SPACE_CONSTANT ? table_of(binder, constant) : constant;
    rh_map_at(&binder->rebuilt, constant)->pointer = value;
    return value;
}

static void bind_instruction(struct binder *binder, LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    if (op == RH_OP_SERVICES || op == RH_OP_GRID_STATE) {
        LLVMValueRef pointer = hidden_pointer(binder, op == RH_OP_SERVICES ? RH_PTX_SERVICES : RH_PTX_GRID_STATE);
        rh_replace(instruction, rh_ptx_reinterpret(binder->unit, pointer, RH_SPACE_GENERIC));
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i), value = rebuild(binder, operand);
        if (value != operand)
            LLVMSetOperand(instruction, i, value);
    }
}

static void bind_function(struct binder *binder, LLVMValueRef function)
{
    struct rh_unit *unit = binder->unit;
    rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    /* An instruction that nothing here replaces, to mark the place. */
    binder->start = LLVMBuildFreeze(unit->builder, LLVMConstNull(LLVMInt1TypeInContext(unit->context)), "");
    binder->rebuilt = (struct rh_map){.arena = &unit->arena};
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            bind_instruction(binder, instruction);
    rh_ptx_leave_constant_bank(unit, function);
}

void rh_ptx_bind_globals(struct rh_unit *unit)
{
    struct binder binder = {.unit = unit};
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            bind_function(&binder, function);
    rh_ptx_pass_hidden(unit);
}
