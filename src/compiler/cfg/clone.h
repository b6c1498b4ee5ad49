/* Copies instructions and blocks within a function. The map leads from each original to its copy. */
#ifndef RH_COMPILER_CFG_CLONE_H
#define RH_COMPILER_CFG_CLONE_H

#include "compiler/ir/ir.h"
#include "compiler/ir/map.h"

/* Takes a value or a block, and returns that itself if it has no copy. */
void *rh_clone_of(const struct rh_map *clones, void *original);

/* Inserts a copy at the builder. It is unfinished until it has been bound. */
void rh_clone_instruction(LLVMBuilderRef builder, struct rh_map *clones, LLVMValueRef original);
/* Gives the copy of an instruction the copies of its operands. */
void rh_bind_clone(const struct rh_map *clones, LLVMValueRef original);

/* Copies whole blocks, which may hold loops, to before `place`. Phis outside them are left as they are. */
void rh_clone_blocks(LLVMBuilderRef builder, struct rh_map *clones, const LLVMBasicBlockRef *blocks, size_t count,
                     LLVMBasicBlockRef place);

#endif
