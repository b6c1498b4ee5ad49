/* Keeps HIP's promise of lockstep on NVIDIA's hardware, for warps of 32 lanes and of 64. */
#ifndef RH_COMPILER_PTX_WARPS_WARPS_H
#define RH_COMPILER_PTX_WARPS_WARPS_H

#include "compiler/ptx/lower/lower.h"

static inline bool rh_ptx_has_pairs(const struct rh_unit *unit)
{
    return unit->request->target.warp_size > RH_PTX_LANES;
}

/* Has lanes wait for one another at fences, and ahead of a volatile access or an exchange where they may be apart. */
void rh_ptx_place_waits(struct rh_unit *unit);

/* For lanes that are left to the hardware. Lets one that waits in a loop give way to the rest of its warp. */
void rh_ptx_yield_in_waits(struct rh_unit *unit);

/* For warps of 64 lanes. After it, the primitives are about the hardware's warps, but for RH_OP_PAIR_*. Each function
 * that reads lanes has its pair's mask as a last parameter. */
void rh_ptx_pair_warps(struct rh_unit *unit);
/* Lets the optimiser drop and merge the pair's votes and shuffles, or forbids that. */
void rh_ptx_describe_pair_calls(struct rh_unit *unit, bool may_vanish);
/* Best after unrolling, when it is known which values cross. Spells out what is left of RH_OP_PAIR_*. */
void rh_ptx_call_pairs(struct rh_unit *unit);
/* The thread's place in its block, and the mask of the lanes that its pair starts with. */
LLVMValueRef rh_ptx_build_thread_number(struct rh_unit *unit);
LLVMValueRef rh_ptx_build_whole_pair(struct rh_unit *unit);
/* Fails with the remedy. */
bool rh_ptx_refuse_pairs(struct rh_unit *unit, const char *construct);

/* Replaces __rh_active_mask and __rh_pair_mask by masks computed from the control flow. */
void rh_ptx_keep_lockstep(struct rh_unit *unit);

/* Part of that. Has lanes that return ahead of a barrier end at once, and returns whether there are any. Spoils the
 * uniformity, and the form of loops. */
struct rh_uniformity;
bool rh_ptx_exit_early(struct rh_unit *unit, const struct rh_uniformity *uniformity);

#endif
