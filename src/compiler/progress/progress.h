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

/* After that. Whether the hazard is only a loop that may wait, on a device for which the next is worth trying. */
bool rh_may_wait_in_step(const struct rh_unit *unit);
/* Has the lanes take turns in such loops, if the survey then finds no hazard. */
void rh_wait_in_step(struct rh_unit *unit, const char *trusted);

/* libraries.c and collectives.c. The calls by which a CUDA kernel enters code that is written in HIP, and that works
 * across lanes. */
struct rh_collectives {
    LLVMValueRef *calls;
    size_t count;
};

/* Needs the attributes that clang gave. Makes a kernel HIP's if it is itself such code. */
struct rh_collectives rh_find_collectives(struct rh_unit *unit);
bool rh_is_from_hip_library(LLVMValueRef function);
/* Before inlining. Marks where each begins and ends, with the lanes that take part. */
void rh_mark_collectives(struct rh_unit *unit, const struct rh_collectives *found);
/* After the survey. Removes the marks, and either gives that code masks or makes the kernel HIP's. */
void rh_settle_collectives(struct rh_unit *unit, const char *trusted);

#endif
