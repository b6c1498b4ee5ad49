/* What unroll_row_loops.c and vector_trips.c know of a loop in which each lane goes along memory of its own. */
#ifndef RH_COMPILER_CPU_PLAN_UNROLL_ROW_LOOPS_H
#define RH_COMPILER_CPU_PLAN_UNROLL_ROW_LOOPS_H

#include "compiler/analysis/counters.h"
#include "compiler/analysis/slopes.h"
#include "compiler/cpu/shape/analysis.h"

struct rh_row_loop {
    struct rh_unit *unit;
    const struct rh_analysis *analysis;
    struct rh_map bundles;
    const struct rh_loop *loop;
    struct rh_counter counter;
    struct rh_map starts;
};

/* Readies `w` for a loop, if that has a counter and no loop inside. */
bool rh_enter_row_loop(struct rh_row_loop *w, const struct rh_loop *loop, struct rh_trips *trips);
/* Whether the lanes of an access may be far apart. */
bool rh_is_scattered(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access);

#endif
