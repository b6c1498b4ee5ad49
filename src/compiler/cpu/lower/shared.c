/* Lays a kernel's shared variables end to end. All its unsized ones start together, after the rest. */
#include <llvm-c/Target.h>

#include "compiler/cpu/lower/lower.h"
#include "compiler/instrument/instrument.h"
#include "compiler/ir/ops.h"

struct layout {
    struct rh_unit *unit;
    struct rh_map offsets; /* from each variable to its offset, plus one */
};

static bool is_shared_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == RH_SPACE_SHARED;
}

static bool mentions_shared(LLVMValueRef value)
{
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value))
        return is_shared_variable(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (mentions_shared(LLVMGetOperand(value, i)))
            return true;
    return false;
}

/* Instructions that compute what a constant stands for. */
static LLVMValueRef rebuild(struct layout *layout, LLVMValueRef constant)
{
    struct rh_unit *unit = layout->unit;
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!mentions_shared(constant))
        return constant;
    if (is_shared_variable(constant)) {
        LLVMValueRef start = rh_build_op(unit->builder, RH_OP_CPU_SHARED, LLVMPointerTypeInContext(unit->context, 0));
        start = rh_build_field_address(unit, start, rh_map_get(&layout->offsets, constant).number - 1);
        return LLVMBuildPointerCast(unit->builder, start, type, "");
    }
    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *parts = RH_NEW(&unit->arena, LLVMValueRef, count), result = LLVMGetPoison(type);
    for (unsigned i = 0; i < count; i++)
        parts[i] = rebuild(layout, LLVMGetOperand(constant, i));
    if (!LLVMIsAConstantExpr(constant)) {
        for (unsigned i = 0; i < count; i++)
            result = rh_build_with_member(unit->builder, result, i, parts[i]);
        return result;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(unit->builder, LLVMGetGEPSourceElementType(constant), *parts, parts + 1, count - 1, "");
    return count == 1 ? LLVMBuildCast(unit->builder, opcode, parts[0], type, "")
                      : LLVMBuildBinOp(unit->builder, opcode, parts[0], parts[1], "");
}

/* Each constant is computed once, at the function's start, which also serves phis. */
static void rewrite(struct layout *layout, LLVMValueRef function)
{
    struct rh_map rebuilt = {.arena = &layout->unit->arena};
    rh_position_before(layout->unit->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    RH_EACH_BLOCK (block, function)
        RH_EACH_INSTRUCTION (instruction, block)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (!mentions_shared(operand))
                    continue;
                if (!rh_map_get(&rebuilt, operand).pointer) {
                    LLVMValueRef value = rebuild(layout, operand);
                    rh_map_at(&rebuilt, operand)->pointer = value;
                }
                LLVMSetOperand(instruction, i, rh_map_get(&rebuilt, operand).pointer);
            }
}

void rh_lay_out_shared(struct rh_unit *unit, struct rh_cpu_header *header)
{
    LLVMTargetDataRef data = LLVMGetModuleDataLayout(unit->module);
    struct layout layout = {unit, {.arena = &unit->arena}};
    uint64_t end = 0, as_on_a_gpu = 0;
    RH_EACH_GLOBAL (variable, unit->module) {
        if (!is_shared_variable(variable) || LLVMIsDeclaration(variable))
            continue;
        uint64_t size = LLVMABISizeOfType(data, LLVMGlobalGetValueType(variable));
        uint64_t alignment = RH_MAX(LLVMGetAlignment(variable), 1);
        as_on_a_gpu = rh_align_up(as_on_a_gpu, alignment) + size;
        /* So that a warp's vectors do not straddle cache lines. */
        end = rh_align_up(end, RH_MAX(alignment, size >= RH_CACHE_LINE ? RH_CACHE_LINE : 1));
        rh_map_at(&layout.offsets, variable)->number = end + 1;
        end += size + rh_check_place_shared(unit, variable, end, size);
    }
    unit->info.static_shared = RH_MIN(as_on_a_gpu, UINT32_MAX);
    header->dynamic_offset = RH_MIN(rh_align_up(end, RH_CPU_ALIGNMENT), UINT32_MAX);
    RH_EACH_GLOBAL (variable, unit->module)
        if (is_shared_variable(variable) && LLVMIsDeclaration(variable)) {
            rh_map_at(&layout.offsets, variable)->number = header->dynamic_offset + 1;
            rh_check_place_shared(unit, variable, header->dynamic_offset, 0);
        }

    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            rewrite(&layout, function);
}

bool rh_has_shared(const struct rh_unit *unit)
{
    RH_EACH_GLOBAL (variable, unit->module)
        if (is_shared_variable(variable))
            return true;
    return false;
}
