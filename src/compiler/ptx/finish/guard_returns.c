/* NVIDIA's assembler copies a function's return into the arms of a divergent branch, and then lets one arm overwrite
 * a register of the whole warp that the other still needs. It keeps one return if that follows a warp's barrier. This
 * one is among the lanes that happen to be together, so it waits for nobody. */
#include "compiler/ptx/finish/finish.h"

void rh_ptx_guard_returns(struct rh_unit *unit)
{
    RH_EACH_FUNCTION (function, unit->module) {
        if (function == unit->kernel || LLVMCountBasicBlocks(function) < 2)
            continue;
        rh_pass_run(unit, function, RH_PASS_MERGE_RETURNS);
        RH_EACH_BLOCK (block, function) {
            if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
                continue;
            rh_position_before(unit->builder, LLVMGetBasicBlockTerminator(block));
            LLVMValueRef lanes = rh_build_intrinsic(unit->builder, "llvm.nvvm.activemask", NULL, 0, NULL, 0);
            rh_build_intrinsic(unit->builder, "llvm.nvvm.bar.warp.sync", NULL, 0, RH_VALUES(lanes));
        }
    }
}
