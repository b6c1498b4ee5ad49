/* Recognises the counters of a loop, and asks for it to be unrolled. Needs loops simplified and rotated. */
#ifndef RH_COMPILER_ANALYSIS_COUNTERS_H
#define RH_COMPILER_ANALYSIS_COUNTERS_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

/* phi = [start, preheader], [next, latch], where next = phi + step and the step is the same in every iteration. */
struct rh_counter {
    LLVMValueRef phi, start, step, next;
    struct rh_basic_block *preheader, *latch;
};

bool rh_is_innermost(const struct rh_cfg *cfg, const struct rh_loop *loop);
bool rh_is_invariant(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef value);
/* The terminator that leads back to the header. */
LLVMValueRef rh_latch_branch(const struct rh_cfg *cfg, const struct rh_loop *loop);

/* Takes any value. The first allows a step that is worked out in the loop, and so may differ. */
bool rh_match_counter(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef value,
                      struct rh_counter *counter);
bool rh_find_counter(const struct rh_cfg *cfg, const struct rh_loop *loop, LLVMValueRef value,
                     struct rh_counter *counter);

/* About how often a loop runs; 0 where that is not constant. */
struct rh_trips {
    uint64_t count;
    uint64_t from_zero; /* had its counter started at 0: the most, for one that starts at a thread's number */
};

/* Finds the counter whose comparison with a fixed limit is the loop's only way out. */
bool rh_find_trips(const struct rh_cfg *cfg, const struct rh_loop *loop, struct rh_counter *counter,
                   struct rh_trips *trips);

/* Whether a phi starts from a constant and is shifted by one. */
bool rh_is_geometric(LLVMValueRef phi);
/* At most how often a loop runs that ends on comparing such a value with a constant; 0 for any other. */
unsigned rh_geometric_trips(const struct rh_cfg *cfg, const struct rh_loop *loop);

/* Whether a pointer is into a local array or a struct argument, at an index that is not constant. */
bool rh_is_private_element(LLVMValueRef pointer);

bool rh_has_unroll_pragma(LLVMValueRef latch);
/* Forgets a `#pragma unroll` that has no number. Takes any terminator. */
void rh_drop_whole_unrolling(LLVMValueRef latch);
/* For LLVM's next unrolling passes. With `copies` 0, asks for the whole loop. The remainder takes a second pass. */
void rh_request_unrolling(struct rh_unit *unit, LLVMValueRef latch, unsigned copies, unsigned remainder_copies);

#endif
