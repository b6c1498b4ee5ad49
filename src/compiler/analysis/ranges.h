/* Proves bounds on integers, from how they are computed and from the tests on the way to a block. */
#ifndef RH_COMPILER_ANALYSIS_RANGES_H
#define RH_COMPILER_ANALYSIS_RANGES_H

#include "compiler/cfg/cfg.h"

/* Of a value that is read as signed. Both ends are included. */
struct rh_bounds {
    int64_t low, high;
};

/* Takes an integer of at most 64 bits. */
struct rh_bounds rh_bounds_of(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef value);

/* Whether a test has shown the value to lie from zero up to, and without, `limit` or an extension of it. */
bool rh_is_below(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef value, LLVMValueRef limit);

/* Whether a sum, difference, product or left shift gives the true result there, in a signed or unsigned reading. */
bool rh_is_exact(const struct rh_cfg *cfg, const struct rh_basic_block *block, LLVMValueRef value, bool is_signed);

/* Whether an edge is taken only after a condition has had that outcome. With no `to`, it is about all of `from`. */
bool rh_is_known_on_edge(const struct rh_cfg *cfg, const struct rh_basic_block *from, const struct rh_basic_block *to,
                         LLVMValueRef condition, bool outcome);

#endif
