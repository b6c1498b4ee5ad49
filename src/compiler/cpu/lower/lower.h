/* The passes that take a prepared module to the form that both of the CPU's modes start from. */
#ifndef RH_COMPILER_CPU_LOWER_LOWER_H
#define RH_COMPILER_CPU_LOWER_LOWER_H

#include "compiler/cfg/cfg.h"
#include "compiler/cpu/machine/processor.h"
#include "compiler/cpu/machine/thread_block.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* unroll.c. Needs loops simplified and rotated. Marks those worth unrolling wholly, and returns whether there is one.
 */
bool rh_request_whole_loops(struct rh_unit *unit);

/* prefetch.c. Needs loops simplified, and the primitives. Notes on accesses how many bytes on the same one will soon
 * be; rh_prefetch_distance() gives that, or 0. */
void rh_mark_prefetches(struct rh_unit *unit, const struct rh_processor *processor, bool in_rows);
int64_t rh_prefetch_distance(LLVMValueRef access);
/* Where an access with such a distance will soon be, if it is now at `pointer`. */
LLVMValueRef rh_build_later_address(struct rh_unit *unit, LLVMValueRef block, LLVMValueRef access, LLVMValueRef pointer,
                                    int64_t distance);
void rh_build_prefetch(struct rh_unit *unit, LLVMValueRef pointer, int64_t distance);

/* private_counters.c. Needs the primitives. Notes the atomic additions that a worker may put off until its share is
 * done. */
void rh_mark_private_counters(struct rh_unit *unit);
bool rh_is_private_counter(LLVMValueRef atomic);

/* Turns small copies and fills into loads and stores, and removes hints that would only be in the way. */
void rh_expand_memory_calls(struct rh_unit *unit);
/* For the copies that are left. Has all lanes read before any writes, where that could be seen. */
void rh_stage_copies(struct rh_unit *unit);
/* Spells the estimates of ir/estimates.h. */
void rh_lower_estimates(struct rh_unit *unit);
/* Spells out the conversions that saturate. */
void rh_lower_conversions(struct rh_unit *unit);
/* Spells out the rounding to half and bfloat16 that processors have no instruction for. */
void rh_lower_narrow_floats(struct rh_unit *unit);
/* A fused multiplication and addition, so spelt, of halves or of vectors of them. */
LLVMValueRef rh_build_fused_halves(struct rh_unit *unit, const LLVMValueRef in[static 3]);

/* For a debugger. Needs the primitives and the shared variables as rh_prepare() leaves them. */
void rh_describe_variables(struct rh_unit *unit);

/* Leaves only these primitives: the CPU's own, BARRIER, ACTIVE_MASK, BALLOT, SHUFFLE and WARP_SYNC (whose masks no
 * longer matter, unless `keeps_masks`), the clocks and TRAP. Leaves only the sync scopes that every processor knows. */
void rh_lower_primitives(struct rh_unit *unit, bool in_rows, bool keeps_masks);

/* Gives each shared variable a place in the block's shared memory. Sets `static_shared` and `dynamic_offset`. */
void rh_lay_out_shared(struct rh_unit *unit, struct rh_cpu_header *header);
/* Only before they have been laid out. */
bool rh_has_shared(const struct rh_unit *unit);

/* Needs loops in simplified form. Puts CPU_POLL in each loop that may be waiting for another thread, and returns
 * whether there is one. */
bool rh_mark_polling_loops(struct rh_unit *unit);
/* After that, for lanes that make progress independently. Puts YIELD in each loop that may not end by itself. */
bool rh_mark_waiting_loops(struct rh_unit *unit);

#endif
