/* What the parts of the survey share. */
#ifndef RH_COMPILER_PROGRESS_SURVEY_H
#define RH_COMPILER_PROGRESS_SURVEY_H

#include "compiler/analysis/uniformity.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"

struct rh_survey {
    struct rh_unit *unit;
    const char *trusted;
    struct rh_map interactions;
    struct rh_uniformity lanes; /* of the kernel, in step */
    struct rh_map by_mask;      /* the same among the lanes that each mask names */
};

/* libraries.c */

/* The calls between which a library's code runs. The first takes the mask of those that run it, or 0 if that is not
 * known. */
#define RH_COLLECTIVE_BEGIN "rh.collective.begin"
#define RH_COLLECTIVE_END "rh.collective.end"

static inline bool rh_begins_collective(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), RH_COLLECTIVE_BEGIN);
}

static inline bool rh_ends_collective(LLVMValueRef instruction)
{
    return rh_callee(instruction) && rh_name_starts(rh_callee(instruction), RH_COLLECTIVE_END);
}

/* masks.c */

/* RH_OP_BARRIER, RH_OP_BALLOT, RH_OP_SHUFFLE or RH_OP_WARP_SYNC for a call at which lanes wait for others, and that may
 * be matched by another of the same kind; else RH_OP_NONE. The start of a collective counts as a vote. */
enum rh_op rh_kind_of_gathering(LLVMValueRef instruction);
/* Whether an instruction is such a call, and may name other lanes than those that are at it. */
bool rh_waits_for_lanes(LLVMValueRef instruction);
/* Of such a call. NULL if it waits for the whole warp, or for lanes that are not known. */
LLVMValueRef rh_mask_of(LLVMValueRef gathering);
/* The same, or the mask that a test on the way to its block has found equal to that, which says more of the lanes. */
LLVMValueRef rh_best_mask_of(const struct rh_survey *survey, LLVMValueRef gathering);
/* Whether no lane passes an instruction while another lane of its warp is held elsewhere. */
bool rh_gathers_warp(LLVMValueRef instruction);

/* Whether the lanes that a mask names may leave a block, or the loop that it enters, by different ways. With no mask,
 * that is asked of all lanes. */
bool rh_parts_named_lanes(struct rh_survey *survey, LLVMValueRef mask, const struct rh_basic_block *block);
/* Whether some of them may have left a loop while others use the mask within it. */
bool rh_loses_named_lanes(struct rh_survey *survey, LLVMValueRef mask, const struct rh_loop *loop);

/* absent.c */

struct rh_prospects {
    bool are_absent;
    LLVMValueRef *instructions;
    size_t count;
};

/* What the lanes that a mask names, and that are absent from a block, could go on to do: up to and with the first
 * instruction on each way that gathers the warp. */
struct rh_prospects rh_prospects_of_absent(struct rh_survey *survey, const struct rh_basic_block *block,
                                           LLVMValueRef mask);

/* suspend.c */

/* Rewrites the kernel's waiting loops where it can, and returns whether it has. Its own meetings are not marked. */
bool rh_suspend_waits(struct rh_unit *unit, const char *trusted);
/* Whether that has made a loop give up after some trips, or had found it to end by itself. */
bool rh_is_known_to_end(const struct rh_cfg *cfg, const struct rh_loop *loop);

/* signals.c */

/* Whether a loop of the kernel may wait for a write by a lane that is absent from it. */
bool rh_awaits_absent_lanes(struct rh_survey *survey);
/* Whether it has loops that may wait, and they read nothing but shared memory. */
bool rh_waits_within_block(struct rh_survey *survey);
/* Whether the first instruction writes to the object that the second reads. */
bool rh_writes_for(struct rh_survey *survey, LLVMValueRef write, LLVMValueRef read);

#endif
