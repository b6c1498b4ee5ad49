/* The optional passes that make PTX faster. */
#ifndef RH_COMPILER_PTX_OPT_OPT_H
#define RH_COMPILER_PTX_OPT_OPT_H

#include "compiler/ptx/lower/lower.h"

/* Needs libdevice still to be linked. Finds the sine and the cosine of one angle together. */
void rh_ptx_pair_sines(struct rh_unit *unit);

/* About how many of the GPU's instructions one of LLVM's becomes. */
unsigned rh_ptx_size_of(LLVMValueRef instruction);

/* Makes selects of short chains of branches in loops. */
void rh_ptx_flatten_branches(struct rh_unit *unit);

/* Needs loops rotated, and their counters in LLVM's canonical form. */
void rh_ptx_unroll(struct rh_unit *unit);

/* Needs loops unrolled. Gives runs of guarded loads a second path, for warps that pass every guard. */
void rh_ptx_skip_guards(struct rh_unit *unit);

/* Needs local variables taken apart where they can be. Turns copies and fills into loads and stores. */
void rh_ptx_expand_copies(struct rh_unit *unit);

/* No instcombine may follow. Has accesses at constant distances from each other share a pointer. */
void rh_ptx_share_pointers(struct rh_unit *unit);

/* Needs maths still as calls. Moves loads above the arithmetic that the assembler will not move them above. */
void rh_ptx_load_early(struct rh_unit *unit);

/* Needs loops unrolled. Lets a short kernel run several blocks in turn, and sets info.folds if it does. */
void rh_ptx_fold_grid(struct rh_unit *unit);

/* The rest serve those passes. This one takes an innermost loop. */
void rh_ptx_widen_indices(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop);
/* So does this, with the counter that rh_find_trips() gave. Returns false if it leaves the loop as it is. */
struct rh_counter;
bool rh_ptx_unroll_strides(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop,
                           const struct rh_counter *counter, unsigned copies);

#endif
