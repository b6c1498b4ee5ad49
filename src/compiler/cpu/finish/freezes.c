/* Each time that LLVM meets a freeze, it looks at every branch that dominates it. Vector code has a freeze for most of
 * its branches, so a long function takes time in the square of its length. There, calls stand in for them while LLVM
 * optimises. */

#include "compiler/cpu/finish/finish.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/map.h"

#define PREFIX "rh.frozen."

static LLVMValueRef stand_in(struct rh_unit *unit, struct rh_map *by_type, LLVMTypeRef type)
{
    union rh_word *function = rh_map_at(by_type, type);
    if (!function->pointer) {
        function->pointer = LLVMAddFunction(unit->module, PREFIX, LLVMFunctionType(type, &type, 1, false));
        rh_mark_pure(function->pointer);
        rh_add_attribute(function->pointer, LLVMAttributeReturnIndex, "noundef", 0);
    }
    return function->pointer;
}

void rh_hide_freezes(struct rh_unit *unit)
{
    struct rh_map by_type = {.arena = &unit->arena};
    RH_EACH_FUNCTION (function, unit->module) {
        if (!rh_is_long_function(function))
            continue;
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (freeze, block) {
                if (!LLVMIsAFreezeInst(freeze))
                    continue;
                LLVMValueRef callee = stand_in(unit, &by_type, LLVMTypeOf(freeze)), value = LLVMGetOperand(freeze, 0);
                rh_position_before(unit->builder, freeze);
                rh_replace(freeze,
                           LLVMIsAConstantInt(value)
                               ? value
                               : LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(callee), callee, &value, 1, ""));
            }
    }
}

void rh_restore_freezes(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (!rh_name_starts(function, PREFIX))
            continue;
        RH_EACH_USE (use, function) {
            LLVMValueRef call = LLVMGetUser(use), value = LLVMGetOperand(call, 0);
            rh_position_before(unit->builder, call);
            rh_replace(call, LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(unit->builder, value, ""));
        }
        LLVMDeleteFunction(function);
    }
}
