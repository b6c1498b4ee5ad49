/* The kernel's loops whose counters step by a multiple of gridDim.x. A guess: nothing but speed may rest on it. */
#ifndef RH_COMPILER_ANALYSIS_GRID_STRIDES_H
#define RH_COMPILER_ANALYSIS_GRID_STRIDES_H

#include "compiler/ir/unit.h"

/* The blocks that end their trips. */
struct rh_latches {
    LLVMBasicBlockRef *items;
    size_t count;
};

/* Metadata for a step that is to be left out, since its loop seldom has a second trip. */
#define RH_SELDOM_STEPS "rh.seldom_steps"

/* Needs the primitives. */
struct rh_latches rh_find_grid_strides(struct rh_unit *unit);

#endif
