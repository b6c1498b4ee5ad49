/* The offsets of pointers, and what reads through them. */
#ifndef RH_COMPILER_ANALYSIS_POINTERS_H
#define RH_COMPILER_ANALYSIS_POINTERS_H

#include <llvm-c/Target.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* Calls a function for each index of a getelementptr with its scale, and returns the sum of the constant parts. */
int64_t rh_walk_gep(LLVMTargetDataRef layout, LLVMValueRef gep,
                    void (*visit)(void *context, LLVMValueRef index, int64_t scale), void *context);
/* Builds the sum of an integer and the bytes that a getelementptr adds, in that integer's type. */
LLVMValueRef rh_add_gep_offset(struct rh_unit *unit, LLVMValueRef start, LLVMValueRef gep);
/* What a pointer is derived from by casts and constant offsets, whose sum goes in *offset. */
LLVMValueRef rh_constant_root(LLVMTargetDataRef layout, LLVMValueRef pointer, int64_t *offset);

/* Makes what dereferences `old`, a pointer to memory that never changes, use `replacement`, which may be in another
 * address space. Other uses are left as they are. */
void rh_redirect_reads(struct rh_unit *unit, LLVMValueRef old, LLVMValueRef replacement);

#endif
