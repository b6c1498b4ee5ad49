/* Turns the code of one warp into that of a block. */
#ifndef RH_COMPILER_CPU_BARRIERS_SCHEDULE_H
#define RH_COMPILER_CPU_BARRIERS_SCHEDULE_H

#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/ops.h"

struct rh_schedule {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMValueRef entry, block;
    LLVMTypeRef i32;
    unsigned width;
    unsigned rows;           /* of a tile; zero for a kernel that runs in blocks */
    LLVMValueRef first, end; /* the threads of the block, or the columns of the tile */
    LLVMValueRef *stops;     /* calls of BARRIER and YIELD, each the last before its block's jump */
    unsigned stop_count;
    bool polls;
    bool shares_state;     /* no warp stops or notes its place, so all can use the first one's */
    uint64_t state_used;   /* bytes of a warp's state given out so far; its frame comes first */
    uint64_t state_stride; /* once all are given out */
    struct rh_map slots;   /* one more than the slot, of values that are stored already */
};

/* One trip round a loop over the warps. */
struct rh_warp {
    LLVMValueRef row, first_thread, state;
    LLVMValueRef row_state; /* that of the row's first warp */
};

/* schedule.c */

LLVMBasicBlockRef rh_schedule_block(const struct rh_schedule *s);
/* Removes a block's terminator, and leaves the builder at its end. */
void rh_reopen(const struct rh_schedule *s, LLVMBasicBlockRef block);

/* Gives out a place in each warp's state; and computes its address in the running warp's. */
uint64_t rh_add_slot(struct rh_schedule *s, LLVMTypeRef type);
LLVMValueRef rh_load_slot(const struct rh_schedule *s, uint64_t slot, LLVMTypeRef type);
void rh_store_slot(const struct rh_schedule *s, uint64_t slot, LLVMValueRef value);
void rh_close_state(struct rh_schedule *s);

/* Both build at the end of the current block. The second leaves the builder in `after`. */
struct rh_warp rh_begin_warps(const struct rh_schedule *s);
void rh_end_warps(const struct rh_schedule *s, const struct rh_warp *warp, LLVMBasicBlockRef after);
/* Replaces a block's calls of CPU_THREAD, CPU_ROW and CPU_FRAME. */
void rh_bind_warp(const struct rh_warp *warp, LLVMBasicBlockRef block);
/* What happens once for the block when a barrier opens. */
void rh_open_barrier(const struct rh_schedule *s);

/* liveness.c */

/* Saves or recomputes each value that is live on entry to a block in `boundaries`, unless `same` (which may be NULL)
 * says that all warps hold the same. */
void rh_save_live_values(struct rh_schedule *s, const struct rh_map *boundaries, const struct rh_analysis *same);
void rh_store_when_made(const struct rh_schedule *s, uint64_t slot, LLVMValueRef value);
/* Makes each use of a value load it from a slot. */
void rh_load_at_uses(struct rh_schedule *s, LLVMValueRef value, uint64_t slot);

/* phis.c: moves the phis of `heads` that differ between warps to their state. `stretches` tells the blocks of one
 * stretch from those of another. Returns the slots of the other values that it has stored. */
struct rh_map rh_home_phis(struct rh_schedule *s, const struct rh_analysis *same, const struct rh_map *heads,
                           const struct rh_map *stretches);

/* fission.c: for warps that all pass the same barriers. Returns false, having changed nothing, for any others. */
bool rh_split_at_barriers(struct rh_schedule *s);

/* turns.c: for any warps. `body` is the block in which each starts. */
void rh_take_turns(struct rh_schedule *s, LLVMBasicBlockRef body);

/* Makes the code of one warp into a block, and sets the header's state size. Needs SSA form. */
void rh_schedule_warps(struct rh_simd *simd, LLVMValueRef entry, uint64_t frame_size);

#endif
