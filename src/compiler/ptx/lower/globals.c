/* Binds what lies outside the kernel's code to the hidden parameters. */
#include <string.h>

#include "abi/ptx.h"
#include "compiler/ir/ops.h"
#include "compiler/ptx/lower/lower.h"

static bool is_constant(LLVMValueRef variable)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_CONSTANT;
}

static LLVMValueRef hidden_pointer(struct rh_unit *unit, enum rh_ptx_hidden which)
{
    LLVMValueRef address = rh_ptx_build_hidden(unit, which);
    return LLVMBuildIntToPtr(unit->builder, address, LLVMPointerTypeInContext(unit->context, RH_SPACE_GLOBAL), "");
}

/* A constant pointer is given as a reinterpreted global one, which constant.c sees through. */
static LLVMValueRef address_of(struct rh_unit *unit, LLVMValueRef variable)
{
    LLVMValueRef address = rh_build_data_address(unit, hidden_pointer(unit, RH_PTX_DATA), variable);
    if (is_constant(variable))
        return rh_ptx_reinterpret(unit, address, RH_SPACE_CONSTANT);
    return LLVMBuildPointerCast(unit->builder, address, LLVMTypeOf(variable), "");
}

/* The device library's tables move to global memory, where lanes can read different entries at once. */
static LLVMValueRef table_of(struct rh_unit *unit, LLVMValueRef variable)
{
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
    return rh_ptx_reinterpret(unit, LLVMBuildFreeze(unit->builder, table, ""), RH_SPACE_CONSTANT);
}

static LLVMValueRef bind(struct rh_unit *unit, LLVMValueRef variable)
{
    if (rh_name_starts(variable, RH_DATA_PREFIX))
        return address_of(unit, variable);
    return is_constant(variable) ? table_of(unit, variable) : variable;
}

/* At the start of each function that wants it. */
static void bind_primitive(struct rh_unit *unit, enum rh_op op, enum rh_ptx_hidden which)
{
    for (LLVMUseRef use; (use = rh_first_call(unit->module, op));) {
        LLVMValueRef call = LLVMGetUser(use);
        rh_position_before(unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(rh_function_of(call))));
        rh_replace(call, rh_ptx_reinterpret(unit, hidden_pointer(unit, which), RH_SPACE_GENERIC));
    }
}

void rh_ptx_bind_globals(struct rh_unit *unit)
{
    bind_primitive(unit, RH_OP_SERVICES, RH_PTX_SERVICES);
    bind_primitive(unit, RH_OP_GRID_STATE, RH_PTX_GRID_STATE);
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function)) {
            rh_bind_variables(unit, function, bind);
            rh_ptx_leave_constant_bank(unit, function);
        }
    rh_ptx_pass_hidden(unit);
}
