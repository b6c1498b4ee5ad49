/* The passes that restate a prepared kernel in NVIDIA's terms. */
#ifndef RH_COMPILER_PTX_LOWER_LOWER_H
#define RH_COMPILER_PTX_LOWER_LOWER_H

#include "abi/ptx.h"
#include "compiler/cfg/cfg.h"
#include "compiler/gpu/gpu.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"
#include "compiler/pass/pass.h"

/* The lanes of the hardware's warps. A program's may have twice as many. */
#define RH_PTX_LANES 32

/* Makes unit->machine for the newest GPU and PTX version that LLVM, the GPU and the driver all accept. */
bool rh_ptx_make_machine(struct rh_unit *unit);

/* Spells the flushes of ir/flush.h. */
void rh_ptx_spell_flushes(struct rh_unit *unit);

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
void rh_ptx_spell_float_atomics(struct rh_unit *unit);
/* Needs the primitives. Notes for it the sums whose address is the same throughout a warp. */
void rh_ptx_note_common_sums(struct rh_unit *unit);

/* Expands the exact maths that NVPTX cannot select, and links libdevice if the kernel needs it. */
bool rh_ptx_link_maths(struct rh_unit *unit);

/* The functions that return a sine and a cosine, of doubles and of floats. */
#define RH_PTX_SINE_PAIR "__rh_sine_pair"
#define RH_PTX_FLOAT_SINE_PAIR "__rh_sine_pairf"

/* Inlines the part of libdevice that has passed through the optimiser as calls. */
void rh_ptx_inline_maths(struct rh_unit *unit);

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

/* Needs the function to name no variable in the constant address space. */
void rh_ptx_leave_constant_bank(struct rh_unit *unit, LLVMValueRef function);
/* The same address as a pointer of another type, with no conversion applied. */
LLVMValueRef rh_ptx_reinterpret(struct rh_unit *unit, LLVMValueRef pointer, unsigned space);

#endif
