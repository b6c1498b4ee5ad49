/* The passes of rh_ptx_compile(), in the order that it runs them. */
#ifndef RH_COMPILER_PTX_LOWER_LOWER_H
#define RH_COMPILER_PTX_LOWER_LOWER_H

#include "abi/ptx.h"
#include "compiler/cfg/cfg.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"
#include "compiler/pass/pass.h"

/* Makes unit->machine for the newest GPU and PTX version that LLVM, the GPU and the driver all accept. */
bool rh_ptx_make_machine(struct rh_unit *unit);

/* Spells the flushes of ir/flush.h. */
void rh_ptx_spell_flushes(struct rh_unit *unit);

/* Gives warp functions a constant mask where all the lanes of a warp are known to be present. */
void rh_ptx_use_whole_warps(struct rh_unit *unit);

/* Has lanes wait for one another at volatile accesses and fences, and ahead of an exchange where they may be apart. */
void rh_ptx_place_waits(struct rh_unit *unit);

/* The lanes of the hardware's warps. A program's may have twice as many. */
#define RH_PTX_LANES 32

static inline bool rh_ptx_has_pairs(const struct rh_unit *unit)
{
    return unit->request->target.warp_size > RH_PTX_LANES;
}

/* For such warps. After it, the primitives are about the hardware's warps, but for RH_OP_PAIR_*. Each function that
 * reads lanes has its pair's mask as a last parameter. */
void rh_ptx_pair_warps(struct rh_unit *unit);
/* Lets the optimiser drop and merge the pair's votes and shuffles, or forbids that. */
void rh_ptx_describe_pair_calls(struct rh_unit *unit, bool may_vanish);
/* Best after unrolling, when it is known which values cross. Spells out what is left of RH_OP_PAIR_*. */
void rh_ptx_call_pairs(struct rh_unit *unit);
/* The thread's place in its block, and the mask of the lanes that its pair starts with. */
LLVMValueRef rh_ptx_build_thread_number(struct rh_unit *unit);
LLVMValueRef rh_ptx_build_whole_pair(struct rh_unit *unit);
/* Fails with the remedy. */
bool rh_ptx_refuse_pairs(struct rh_unit *unit, const char *construct);

/* Replaces __rh_active_mask and __rh_pair_mask by masks computed from the control flow. */
void rh_ptx_keep_lockstep(struct rh_unit *unit);

/* Part of that. Has lanes that return ahead of a barrier end at once, and returns whether there are any. Spoils the
 * uniformity, and the form of loops. */
struct rh_uniformity;
bool rh_ptx_exit_early(struct rh_unit *unit, const struct rh_uniformity *uniformity);

/* Replaces unit->kernel by a PTX entry with the hidden parameters. */
void rh_ptx_make_entry(struct rh_unit *unit);
LLVMValueRef rh_ptx_hidden_parameter(struct rh_unit *unit, enum rh_ptx_hidden which);

/* The same in any function, at the builder's place. It is a call until rh_ptx_pass_hidden(). */
LLVMValueRef rh_ptx_build_hidden(struct rh_unit *unit, enum rh_ptx_hidden which);
void rh_ptx_pass_hidden(struct rh_unit *unit);
/* Replaces a function by one with a last parameter of 64 bits, for which `build` makes each call's argument. */
LLVMValueRef rh_ptx_append_word(struct rh_unit *unit, LLVMValueRef function,
                                LLVMValueRef (*build)(struct rh_unit *unit, int which), int which);

/* For the fact `flat`. The first lowers the primitives for a thread's place and its launch's shape. */
void rh_ptx_restate_coordinates(struct rh_unit *unit);
void rh_ptx_end_spare_blocks(struct rh_unit *unit);

/* Lowers every primitive but those that read a hidden parameter. */
void rh_ptx_lower_primitives(struct rh_unit *unit);

/* Builds what the optimiser must take to read and write all memory, and the hardware never sees. */
void rh_ptx_stop_reordering(struct rh_unit *unit);
/* Inline assembly with side effects, and at most two arguments. */
LLVMValueRef rh_ptx_build_assembly(struct rh_unit *unit, const char *text, const char *constraints, LLVMTypeRef result,
                                   LLVMValueRef *arguments, unsigned count);
/* Restates scopes, orderings and fences in NVPTX's terms. */
void rh_ptx_lower_atomics(struct rh_unit *unit);
/* Needs that done, and is best late, when address spaces are known. */
void rh_ptx_spell_float_additions(struct rh_unit *unit);

/* Expands the exact maths that NVPTX cannot select, and links libdevice if the kernel needs it. */
bool rh_ptx_link_maths(struct rh_unit *unit);

/* Needs loops rotated, and their counters in LLVM's canonical form. */
void rh_ptx_unroll(struct rh_unit *unit);

/* Needs loops unrolled. Gives runs of guarded loads a second path, for warps that pass every guard. */
void rh_ptx_skip_guards(struct rh_unit *unit);

/* No instcombine may follow. Has accesses at constant distances from each other share a pointer. */
void rh_ptx_share_pointers(struct rh_unit *unit);

/* Needs maths still as calls. Moves loads above the arithmetic that the assembler will not move them above. */
void rh_ptx_load_early(struct rh_unit *unit);

/* Inlines the part of libdevice that has passed through the optimiser as calls. */
void rh_ptx_inline_maths(struct rh_unit *unit);

/* Needs loops unrolled. Lets a short kernel run several blocks in turn, and sets info.folds if it does. */
void rh_ptx_fold_grid(struct rh_unit *unit);

/* Tells the assembler how large blocks are, and how many to make room for. */
void rh_ptx_bound_threads(struct rh_unit *unit);

/* No optimiser may follow. Has the GPU's own instructions do the conversions that saturate. */
void rh_ptx_lower_conversions(struct rh_unit *unit);

/* Needs the optimiser done, which gains from seeing variables apart. Reads the data segment, the services and the
 * grid's state through the hidden parameters, and takes constant memory out of NVIDIA's constant bank. */
void rh_ptx_bind_globals(struct rh_unit *unit);

/* Sets info.static_shared, and moves shared variables that PTX has no room for. */
void rh_ptx_place_shared(struct rh_unit *unit);

/* Moves stack slots to the generic address space. No instcombine may follow: it would replace a slot that is only a
 * copy by the original, and keep the conversion to a private pointer. */
void rh_ptx_lower_private(struct rh_unit *unit);

/* No optimiser may follow. Puts each loop of one block ahead of its exit. */
void rh_ptx_order_exits(struct rh_unit *unit);

/* No optimiser may follow. Works around a fault of the driver's assembler in functions that are called. */
void rh_ptx_guard_returns(struct rh_unit *unit);

/* Works on the finished text, around a fault of the driver's assembler. Fails only if memory runs out. */
bool rh_ptx_mend_stores(struct rh_code *code);

/* The rest serve those passes. This one takes an innermost loop. */
void rh_ptx_widen_indices(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop);
/* So does this, with the counter that rh_find_trips() gave. Returns false if it leaves the loop as it is. */
struct rh_counter;
bool rh_ptx_unroll_strides(struct rh_unit *unit, const struct rh_cfg *cfg, const struct rh_loop *loop,
                           const struct rh_counter *counter, unsigned copies);
/* Gives loops over a window that an edge may clip a second path with a constant count, for warps that it does not. */
void rh_ptx_fix_windows(struct rh_unit *unit);
/* Whether an instruction counts in the size of a loop. */
bool rh_ptx_takes_time(LLVMValueRef instruction);
/* Needs the function to name no variable in the constant address space. */
void rh_ptx_leave_constant_bank(struct rh_unit *unit, LLVMValueRef function);
/* The same address as a pointer of another type, with no conversion applied. */
LLVMValueRef rh_ptx_reinterpret(struct rh_unit *unit, LLVMValueRef pointer, unsigned space);

#endif
