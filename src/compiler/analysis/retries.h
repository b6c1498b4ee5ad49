/* Finds the loops with which programs make atomics of their own out of compare-and-swap. */
#ifndef RH_COMPILER_ANALYSIS_RETRIES_H
#define RH_COMPILER_ANALYSIS_RETRIES_H

#include "compiler/cfg/cfg.h"

/* Whether a loop changes memory only by one swap, goes round only if that fails, and then expects what it has
 * just seen there. Such a loop waits for nobody: a thread that is left alone ends it by its second trip. */
bool rh_is_retry_loop(const struct rh_cfg *cfg, const struct rh_loop *loop);

#endif
