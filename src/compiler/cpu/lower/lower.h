/* The passes that take a prepared module to the form that both of the CPU's modes start from. */
#ifndef RH_COMPILER_CPU_LOWER_LOWER_H
#define RH_COMPILER_CPU_LOWER_LOWER_H

#include <stddef.h>

#include "abi/cpu.h"
#include "compiler/cfg/cfg.h"
#include "compiler/cpu/machine/processor.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* thread_block.c: reading struct rh_cpu_block */

#define RH_BLOCK_FIELD(field) offsetof(struct rh_cpu_block, field)

/* The threads in a block, or 0 if its shape is not a fact. */
unsigned rh_block_threads(const struct rh_unit *unit);
/* A pointer to a field; and the value of one that never changes. */
LLVMValueRef rh_build_field_address(struct rh_unit *unit, LLVMValueRef block, size_t offset);
LLVMValueRef rh_build_field(struct rh_unit *unit, LLVMValueRef block, size_t offset, LLVMTypeRef type);
LLVMValueRef rh_build_thread_count(struct rh_unit *unit, LLVMValueRef block);
/* A value for each of the kernel's parameters. */
LLVMValueRef *rh_build_arguments(struct rh_unit *unit, LLVMValueRef block);

/* rows.c. Decides whether the kernel runs along rows of the grid rather than block by block, and readies it if so. */
bool rh_run_in_rows(struct rh_unit *unit);
/* For such a kernel. Has all lanes of a tile finish one trip of a loop that strides over the grid before any starts
 * the next, so that they sweep memory together. Barriers do that, and in such a kernel mean nothing more. */
void rh_interleave_grid_strides(struct rh_unit *unit);

/* axes.c. The long axis of the grid, 1 or 2, along which lanes would make far fewer gathers than along x; or 0. */
unsigned rh_preferred_axis(struct rh_unit *unit);
/* Whether its blocks are one thread wide, and lanes along their y would make fewer than lanes across them. */
bool rh_prefers_turned_blocks(struct rh_unit *unit);
/* Exchanges the block's x with another axis, in the code and in the unit's facts. */
void rh_exchange_axes(struct rh_unit *unit, unsigned axis, bool of_grid_too);

/* unroll.c. Needs loops simplified and rotated. Marks those worth unrolling wholly, and returns whether there is one.
 */
bool rh_request_whole_loops(struct rh_unit *unit);

/* series.c. Needs loops simplified and rotated. */
void rh_sum_series(struct rh_unit *unit);

/* prefetch.c. Needs loops simplified, and the primitives. Notes on accesses how many bytes on the same one will soon
 * be; rh_prefetch_distance() gives that, or 0. */
void rh_mark_prefetches(struct rh_unit *unit, const struct rh_processor *processor, bool in_rows);
int64_t rh_prefetch_distance(LLVMValueRef access);
void rh_build_prefetch(struct rh_unit *unit, LLVMValueRef pointer, int64_t distance);

/* private_counters.c. Needs the primitives. Notes the atomic additions that a worker may put off until its share is
 * done. */
void rh_mark_tallies(struct rh_unit *unit);
bool rh_is_tallied(LLVMValueRef atomic);

/* Turns small copies and fills into loads and stores, and removes hints that would only be in the way. */
void rh_expand_memory_calls(struct rh_unit *unit);
/* For the copies that are left. Has all lanes read before any writes, where that could be seen. */
void rh_stage_copies(struct rh_unit *unit);
/* Turns loads and stores of vectors and aggregates into ones of scalars. */
void rh_split_accesses(struct rh_unit *unit);
/* Spells out the conversions that saturate. */
void rh_lower_conversions(struct rh_unit *unit);
/* Spells out the rounding to half and bfloat16 that processors have no instruction for. */
void rh_lower_narrow_floats(struct rh_unit *unit);

/* For finished vector code. Bounds the time that LLVM takes over it. */
void rh_cut_long_blocks(struct rh_unit *unit, unsigned vector_bytes);

/* Keeps vector arithmetic in its own block. No optimisation may follow. */
void rh_anchor_vectors(struct rh_unit *unit);

/* Keeps each vector of conditions as wide as its data. Follows the anchors, which would keep those from sinking. */
void rh_widen_conditions(struct rh_unit *unit, unsigned vector_bytes);
/* For vectors of 64 bytes. Nothing may combine instructions afterwards. */
void rh_respell_byte_shuffles(struct rh_unit *unit, const struct rh_processor *processor);

/* For a debugger. Needs the primitives and the shared variables as rh_prepare() leaves them. */
void rh_describe_variables(struct rh_unit *unit);

/* Leaves only these primitives: the CPU's own, BARRIER, ACTIVE_MASK, BALLOT (whose mask no longer matters), SHUFFLE,
 * WARP_SYNC, the clocks and TRAP. Leaves only the sync scopes that every processor knows. */
void rh_lower_primitives(struct rh_unit *unit, bool in_rows);

/* Gives each shared variable a place in the block's shared memory. Sets `static_shared` and `dynamic_offset`. */
void rh_lay_out_shared(struct rh_unit *unit, struct rh_cpu_header *header);
/* Only before they have been laid out. */
bool rh_has_shared(const struct rh_unit *unit);

/* Needs loops in simplified form. Puts CPU_POLL in each loop that may be waiting for another thread, and returns
 * whether there is one. */
bool rh_mark_polling_loops(struct rh_unit *unit);

/* Whether the kernel does something that vector code cannot, and if so, what. */
const char *rh_needs_lanes(struct rh_unit *unit);
/* Needs the primitives. Notes the accesses before which lanes with stacks of their own must meet. */
void rh_note_lane_waits(struct rh_unit *unit);
/* Adds RH_CPU_ENTRY for one thread, and the calls that keep a warp's lanes in step. Fills in the header. */
void rh_compile_for_lanes(struct rh_unit *unit, struct rh_cpu_header *header);

#endif
