/* A flat index is split by `/` and `%` into a row and a column. Unless a row ends among a vector's lanes, they share
 * the row and their columns are neighbours. If one does, the lanes can still run in *segments*, one after the other, of
 * which that is true. No access then needs a gather, or a test of its own. */
#ifndef RH_COMPILER_CPU_PLAN_SEGMENTS_H
#define RH_COMPILER_CPU_PLAN_SEGMENTS_H

#include "compiler/cfg/hub.h"
#include "compiler/cpu/plan/plan.h"

/* How an integer or an address differs between the lanes of a segment. */
struct rh_line {
    bool is_straight; /* it changes by `stride` from each lane to the next */
    bool is_break;    /* but only up to some lane, where a segment must end: it divides, or extends what could wrap */
    bool is_early;    /* it can be worked out ahead of the region */
    bool is_divided;  /* it comes from dividing a thread's number */
    bool is_broken;   /* it comes from a break */
    int64_t stride;
};

/* The code that runs in segments, and what is known of it. */
struct rh_region {
    const struct rh_analysis *analysis;
    LLVMValueRef first, end;  /* its first instruction, and the first after it */
    struct rh_edges ways_out; /* if `end` is NULL: the edges to the one block that follows */
    struct rh_map late;       /* its instructions, as for rh_hoist() */
    struct rh_map lines;
    LLVMValueRef *breaks, *accesses;
    size_t break_count, access_count;
    unsigned least_row; /* in lanes, for a divisor that is not constant */
};

/* lines.c. Finds the lines and the breaks. Until the region has instructions, every value counts as early. */
void rh_trace_lines(struct rh_region *region);
struct rh_line rh_line_of(const struct rh_region *region, LLVMValueRef value);
/* Whether a value's shape holds in every warp, so that segments have nothing to add. */
bool rh_has_sure_shape(const struct rh_analysis *analysis, LLVMValueRef value);
/* How far the first operand of a break goes between two steps; 0 if that is not constant. */
uint64_t rh_period_of(LLVMValueRef instruction);

/* segment_loop.c. Puts the region in a loop over the segments. Spoils the analysis. */
void rh_write_segment_loop(struct rh_region *region);

#endif
