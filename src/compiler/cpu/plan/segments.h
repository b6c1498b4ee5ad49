/* A flat index is split by `/` and `%` into a row and a column. Unless a row ends among a vector's lanes, they share
 * the row and their columns are neighbours. If one does, the lanes can still run in *segments*, one after the other, of
 * which that is true. No access then needs a gather, or a test of its own.
 *
 * Where lanes need not keep their threads, a segment can be a whole row, of many vectors: see unflatten.c. */
#ifndef RH_COMPILER_CPU_PLAN_SEGMENTS_H
#define RH_COMPILER_CPU_PLAN_SEGMENTS_H

#include "compiler/cfg/hub.h"
#include "compiler/cpu/plan/plan.h"

enum {
    RH_MOST_REGION_ACCESSES = 1000,
    RH_LARGEST_REGION_COPY = 600, /* instructions */
};

/* How an integer or an address differs between the lanes of a segment. */
struct rh_line {
    bool is_straight; /* it changes by `stride` from each lane to the next */
    bool is_break;    /* but only up to some lane, where a segment must end: it divides, or extends what could wrap */
    bool is_early;    /* it can be worked out ahead of the region */
    bool is_divided;  /* it comes from dividing a thread's number */
    bool is_broken;   /* it comes from a break */
    bool moves;       /* it comes from the thread's position */
    int64_t stride;
};

/* The code that runs in segments, and what is known of it. */
struct rh_region {
    const struct rh_analysis *analysis;
    bool spans_tile;          /* it is the whole kernel, and a segment may span many vectors */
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
/* Whether a value's shape holds in every warp, and for groups of some size, so that segments have nothing to add. */
bool rh_has_sure_shape(const struct rh_analysis *analysis, LLVMValueRef value);
/* How far the first operand of a break goes between two steps; 0 if that is not constant. */
uint64_t rh_period_of(LLVMValueRef instruction);

/* segments.c. Whether an access that may be a gather would be none. */
bool rh_gains_from_segments(const struct rh_region *region, LLVMValueRef access);
/* Adds instructions up to the end of their block, and returns whether lanes could not tell if they ran them apart. */
bool rh_take_block(struct rh_region *region, const struct rh_basic_block *block);
/* Whether no lanes exchange values in a region whose own blocks lie in that loop. */
bool rh_keeps_lockstep(const struct rh_region *region, const struct rh_loop *loop);

/* breaks.c. The values that describe one segment, as they are built. */
struct rh_segment {
    const struct rh_region *region;
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMTypeRef i64;
    unsigned width;
    LLVMValueRef distance;      /* of each lane from the first */
    LLVMValueRef reach;         /* the greatest distance within the segment */
    LLVMValueRef rows_are_long; /* NULL if they surely are */
    struct rh_map leads;
};

struct rh_segment rh_begin_segment(const struct rh_region *region, unsigned width);
/* An early value in the first lane. */
LLVMValueRef rh_lead(struct rh_segment *s, LLVMValueRef value);
/* Lowers the reach to where a break stops being straight. */
void rh_end_at_break(struct rh_segment *s, LLVMValueRef instruction);
/* What then stands for the break. */
LLVMValueRef rh_straighten(struct rh_segment *s, LLVMValueRef instruction);
/* The lane's number; and whether it is at most `last`, which is below 64. */
LLVMValueRef rh_build_lane(struct rh_segment *s);
LLVMValueRef rh_is_up_to_lane(struct rh_segment *s, LLVMValueRef last);

/* segment_loop.c. Puts the region in a loop over the segments. Spoils the analysis. */
void rh_write_segment_loop(struct rh_region *region);

#endif
