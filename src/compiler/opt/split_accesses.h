/* Takes accesses to memory apart. */
#ifndef RH_COMPILER_OPT_SPLIT_ACCESSES_H
#define RH_COMPILER_OPT_SPLIT_ACCESSES_H

#include "compiler/ir/unit.h"

/* The alignment of what lies `offset` bytes past an address that has `alignment`. */
unsigned rh_alignment_at(unsigned alignment, uint64_t offset);

/* Gives a new load or store an alignment, and the alias scopes of the instruction that it is a part of. Returns it. */
LLVMValueRef rh_access_like(LLVMValueRef access, LLVMValueRef model, unsigned alignment);

/* Replaces a load or store of a struct, array or vector by one of each scalar in it, at the offsets of the module's
 * data layout. Leaves any other instruction as it is. */
void rh_split_access(struct rh_unit *unit, LLVMValueRef instruction);
/* The same for every one in the module. */
void rh_split_accesses(struct rh_unit *unit);

#endif
