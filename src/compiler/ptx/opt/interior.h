/* Most warps of a stencil are far from every edge, and pass all its tests. They take a copy of the code without them.
 */
#ifndef RH_COMPILER_PTX_OPT_INTERIOR_H
#define RH_COMPILER_PTX_OPT_INTERIOR_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

/* Code that is entered only by the terminator of `first`, and left only into `last`, which nothing else leads to. */
struct rh_interior {
    struct rh_unit *unit;
    struct rh_basic_block *first, *last;
    struct rh_basic_blocks between;
    struct rh_map late;   /* for cfg/hoist.h */
    struct rh_map clones; /* for cfg/clone.h */
    struct rh_guard {
        LLVMValueRef condition;
        bool outcome; /* in the copy */
    } *guards;
    size_t guard_count;
};

/* Finds the guards, and changes nothing. */
void rh_interior_init(struct rh_interior *interior, struct rh_unit *unit, struct rh_basic_block *first,
                      struct rh_basic_blocks between, struct rh_basic_block *last);

/* Makes the copy. A warp takes it if its lanes pass the guards. Blocks outside the region keep their place in the cfg.
 */
void rh_interior_split(struct rh_interior *interior);

/* Whether an instruction may be in such a region. */
bool rh_interior_allows(LLVMValueRef instruction);

#endif
