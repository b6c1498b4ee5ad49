/* The lanes of a CUDA kernel make progress independently, but lockstep is far cheaper, and most kernels cannot tell.
 * This finds those that might.
 *
 * In lockstep, while some lanes of a warp run a block the others are *absent*: they stand still on another side of a
 * branch, or after a loop. That shows only if those that run wait for something that the absent would go on to do. */
#ifndef RH_COMPILER_PROGRESS_PROGRESS_H
#define RH_COMPILER_PROGRESS_PROGRESS_H

#include "compiler/ir/unit.h"

/* Fills in unit->progress, and leaves the module as it is. Needs the primitives, and the facts applied. Functions with
 * the string attribute `trusted` never wait for a lane. */
void rh_survey_progress(struct rh_unit *unit, const char *trusted);

/* Whether a function comes from a library that is written in HIP, as cuda/include/detail/hide_cuda.h marks them. */
bool rh_is_from_hip_library(LLVMValueRef function);
/* Whether any such function works across lanes, and so counts on lockstep. Must be asked before inlining. */
bool rh_borrows_lockstep(struct rh_unit *unit);
/* Makes such a kernel HIP's, or fails if the survey has found that its own code needs independent lanes. */
void rh_hold_to_lockstep(struct rh_unit *unit);

#endif
