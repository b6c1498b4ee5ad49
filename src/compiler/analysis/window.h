/* A loop such as `for (i = max(x - 1, 0); i < min(x + 2, n); i++)` runs the same few times in nearly every thread. */
#ifndef RH_COMPILER_ANALYSIS_WINDOW_H
#define RH_COMPILER_ANALYSIS_WINDOW_H

#include "compiler/analysis/counters.h"

struct rh_window {
    struct rh_counter counter; /* steps by 1 or -1 */
    LLVMValueRef branch, limit;
    unsigned trips; /* a guess at that number; 0 if the loop is no window, or its count is constant */
};

struct rh_window rh_find_window(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop);

#endif
