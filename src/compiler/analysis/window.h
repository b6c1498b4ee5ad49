/* A loop such as `for (i = max(x - 1, 0); i < min(x + 2, n); i++)` runs the same few times in nearly every thread. */
#ifndef RH_COMPILER_ANALYSIS_WINDOW_H
#define RH_COMPILER_ANALYSIS_WINDOW_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

/* A guess at that number; 0 if the loop is no such window, or its count is constant. */
unsigned rh_window_trips(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop);

#endif
