/* An indexed copy of a function's control flow, with its dominators and loops. */
#ifndef RH_COMPILER_CFG_CFG_H
#define RH_COMPILER_CFG_CFG_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#include "compiler/ir/map.h"

struct rh_basic_blocks {
    struct rh_basic_block **items;
    unsigned count;
};

struct rh_basic_block {
    LLVMBasicBlockRef ref;
    unsigned index;
    struct rh_basic_blocks predecessors, successors;
    struct rh_basic_block *dominator; /* the immediate one; NULL for the entry */
    struct rh_loop *loop;             /* the innermost, or NULL */
};

struct rh_loop {
    struct rh_basic_block *header;
    struct rh_loop *parent;
    unsigned index, depth;        /* an outermost loop has depth 1 */
    unsigned end;                 /* its blocks are those from the header's index up to this one */
    struct rh_basic_blocks exits; /* blocks outside it with a predecessor inside */
};

/* Blocks are in topological order but for back edges, each loop's together. Unreachable ones are left out. */
struct rh_cfg {
    LLVMValueRef function;
    struct rh_basic_blocks blocks;
    struct rh_loop **loops; /* inner before outer */
    unsigned loop_count;
    struct rh_map by_ref;
};

/* Needs reducible control flow. */
void rh_cfg_init(struct rh_cfg *cfg, struct rh_arena *arena, LLVMValueRef function);

/* Takes any control flow, and returns NULL if it is reducible. Otherwise it finds no loops, and returns the earliest
 * block that a cycle goes back to without having been entered there. */
struct rh_basic_block *rh_cfg_init_any(struct rh_cfg *cfg, struct rh_arena *arena, LLVMValueRef function);

/* NULL for an unreachable block. */
struct rh_basic_block *rh_cfg_block(const struct rh_cfg *cfg, LLVMBasicBlockRef ref);
struct rh_basic_block *rh_cfg_block_of(const struct rh_cfg *cfg, LLVMValueRef instruction);

struct rh_basic_block *rh_common_dominator(struct rh_basic_block *a, struct rh_basic_block *b);
bool rh_dominates(const struct rh_basic_block *block, const struct rh_basic_block *later);

static inline bool rh_loop_has(const struct rh_loop *loop, const struct rh_basic_block *block)
{
    return block && block->index >= loop->header->index && block->index < loop->end;
}

static inline struct rh_basic_blocks rh_loop_blocks(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    return (struct rh_basic_blocks){cfg->blocks.items + loop->header->index, loop->end - loop->header->index};
}

static inline bool rh_is_header(const struct rh_basic_block *block)
{
    return block->loop && block->loop->header == block;
}

void rh_basic_blocks_add(struct rh_arena *arena, struct rh_basic_blocks *blocks, struct rh_basic_block *block);

#define RH_EACH_OF(name, list)                                                                                         \
    for (struct rh_basic_block **name##_at = (list).items, *name = NULL;                                               \
         name##_at && name##_at < (list).items + (list).count && (name = *name##_at); name##_at++)

#endif
