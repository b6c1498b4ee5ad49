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

#endif
