/* LLVM's target machines. Making one, with its subtarget, takes as long as a small kernel's passes, so the process
 * keeps those that it has made. */
#ifndef RH_COMPILER_IR_MACHINE_H
#define RH_COMPILER_IR_MACHINE_H

#include "compiler/ir/unit.h"

struct rh_machine_kind {
    const char *triple, *processor, *features;
    LLVMCodeGenOptLevel level;
    LLVMRelocMode relocation;
    LLVMCodeModel model;
};

/* Sets the unit's machine, or fails the unit. */
bool rh_use_machine(struct rh_unit *unit, const struct rh_machine_kind *kind);

#endif
