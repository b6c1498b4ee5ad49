/* Sizes static shared memory. HIP programs may have 64 KiB of it and PTX only 48, so more than that is laid out at
 * the start of dynamic shared memory instead. */
#include "abi/ptx.h"
#include "compiler/ptx/lower/lower.h"

static bool is_shared(LLVMValueRef variable)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_SHARED;
}

static void move_to(struct rh_unit *unit, LLVMValueRef variable, LLVMValueRef base, uint64_t offset)
{
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
    LLVMSetAlignment(base, RH_MAX(LLVMGetAlignment(base), LLVMGetAlignment(variable)));
    LLVMReplaceAllUsesWith(variable, LLVMConstGEP2(LLVMInt8TypeInContext(unit->context), base, &index, 1));
    LLVMDeleteGlobal(variable);
}

/* Returns the size of the static variables, having moved them to `base` if there is one. */
static uint64_t lay_out(struct rh_unit *unit, LLVMValueRef base)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    uint64_t size = 0;
    RH_EACH_GLOBAL (variable, unit->module) {
        if (!is_shared(variable) || LLVMIsDeclaration(variable))
            continue;
        uint64_t offset = rh_align_up(size, LLVMPreferredAlignmentOfGlobal(layout, variable));
        size = offset + LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable));
        if (base)
            move_to(unit, variable, base, offset);
    }
    return size;
}

static void hide_from_size(struct rh_unit *unit, uint64_t taken)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, "llvm.nvvm.read.ptx.sreg.dynamic_smem_size");
    if (!function)
        return;
    RH_EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        rh_position_before(unit->builder, LLVMGetNextInstruction(call));
        LLVMValueRef rest = LLVMBuildSub(unit->builder, call, LLVMConstInt(LLVMTypeOf(call), taken, false), "");
        LLVMReplaceAllUsesWith(call, rest);
        LLVMSetOperand(rest, 0, call);
    }
}

static uint64_t move_to_dynamic(struct rh_unit *unit)
{
    LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(unit->context), 0);
    LLVMValueRef base = LLVMAddGlobalInAddressSpace(unit->module, bytes, "rh_shared", RH_SPACE_SHARED);
    LLVMSetAlignment(base, RH_DYNAMIC_SHARED_ALIGNMENT);
    uint64_t size = rh_align_up(lay_out(unit, base), RH_DYNAMIC_SHARED_ALIGNMENT);
    RH_EACH_GLOBAL (variable, unit->module)
        if (is_shared(variable) && variable != base)
            move_to(unit, variable, base, size);
    hide_from_size(unit, size);
    return size;
}

void rh_ptx_place_shared(struct rh_unit *unit)
{
    rh_align_dynamic_shared(unit);
    uint64_t size = lay_out(unit, NULL);
    if (size > RH_PTX_MAX_STATIC_SHARED)
        size = move_to_dynamic(unit);
    unit->info.static_shared = (uint32_t)RH_MIN(size, UINT32_MAX);
}
