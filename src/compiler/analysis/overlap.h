/* Proves that two accesses, made by different lanes of one warp, never touch the same byte. */
#ifndef RH_COMPILER_ANALYSIS_OVERLAP_H
#define RH_COMPILER_ANALYSIS_OVERLAP_H

#include "compiler/analysis/affine.h"
#include "compiler/analysis/origins.h"
#include "compiler/analysis/pins.h"
#include "compiler/ir/ir.h"

/* What the proofs in one function share. */
struct rh_lanes {
    struct rh_uniformity fixed; /* over time */
    uint64_t proofs;            /* attempts so far */
};

/* Some of the memory that an instruction touches. */
struct rh_reach {
    LLVMValueRef instruction;
    LLVMValueRef pointer; /* NULL if it may be anywhere */
    uint64_t size;        /* 0 if unknown */
    bool writes;
    struct rh_origins origins;
    const struct rh_basic_block *block;
    struct rh_affine *address; /* worked out when it is first needed */
    struct rh_affine *in_rows; /* likewise, for rows of the length that was last tried */
    LLVMValueRef row_length;
    struct rh_pins *pins; /* of its block, once they are needed */
};

/* They may be made on any trips of the loops around them. Returns true unless it finds a proof. */
bool rh_lanes_may_overlap(struct rh_lanes *shared, struct rh_reach *a, struct rh_reach *b);

#endif
