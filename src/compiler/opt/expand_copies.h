/* Turns copies and fills of a constant length into loads and stores, which other passes see through. */
#ifndef RH_COMPILER_OPT_EXPAND_COPIES_H
#define RH_COMPILER_OPT_EXPAND_COPIES_H

#include "compiler/ir/unit.h"

enum { RH_MOST_EXPANDED_ACCESSES = 128 };

/* Of a memcpy, memmove or memset: its length, or 0 if that is not constant or the call is volatile. */
uint64_t rh_constant_length(LLVMValueRef call);
/* And the alignment that its pointers have in common. */
unsigned rh_copy_alignment(LLVMValueRef call);

/* Builds what such a call does to `count` pieces of `step` bytes, from `offset` on. All are read before any is
 * written. A step is a power of two up to 16, and there are at most RH_MOST_EXPANDED_ACCESSES. */
void rh_build_copy(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef offset, unsigned step, unsigned count);

#endif
