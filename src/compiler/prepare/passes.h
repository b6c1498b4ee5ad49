/* The passes of rh_prepare(), in the order that it runs them. */
#ifndef RH_COMPILER_PREPARE_PASSES_H
#define RH_COMPILER_PREPARE_PASSES_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* Sets unit->module to the kernel and all that it reaches in its code object, and sets unit->kernel. */
bool rh_extract_kernel(struct rh_unit *unit);

/* Needs AMD's data layout. Leaves no address, variable or access whose meaning depends on the layout. */
void rh_pin_layout(struct rh_unit *unit);
/* Needs that. Leaves no value of x86's long double. May replace the kernel. */
bool rh_lower_long_double(struct rh_unit *unit);

/* Has what -ffast-math and its kin allow to be approximated call the device library's quick forms. */
void rh_choose_fast_functions(struct rh_unit *unit);

/* Links what the module needs of the device library, with AMD's intrinsics and the inexact ones replaced. */
bool rh_link_library(struct rh_unit *unit);

/* Leaves no conversion between floating point and an integer of more than 64 bits. */
void rh_expand_wide_conversions(struct rh_unit *unit);

/* Needs clang's attributes, and nothing folded or inlined. Adds the flushes of ir/flush.h. */
void rh_state_flushes(struct rh_unit *unit);

/* Gives the module the machine's triple and layout, and its functions attributes that hold on any target. */
void rh_leave_dialect(struct rh_unit *unit);

/* Gives the first `extern __shared__` array the uses of the others. */
void rh_join_dynamic_shared(struct rh_unit *unit);

/* Needs code that no pass has touched. Gives each shift, division, conversion and count of bits a result. */
void rh_define_arithmetic(struct rh_unit *unit);

/* Needs SROA, to judge sizes. Inlines, and deletes what is then unused. */
void rh_inline(struct rh_unit *unit);

/* Needs inlining and SROA. Lets accesses of any types reach the same local or shared variable. */
void rh_allow_punning(struct rh_unit *unit);

/* Needs SROA. What never changes its copy of a struct argument or of a constant reads the original instead. */
void rh_bypass_copies(struct rh_unit *unit);
/* Needs that, and no facts applied. Lists the members in unit->info, and replaces the kernel with one that has them as
 * further parameters. */
void rh_unpack_members(struct rh_unit *unit);

/* Needs SROA. Leaves no approximate quotient or root but the estimates of ir/estimates.h. */
void rh_state_estimates(struct rh_unit *unit);

/* Needs SROA and no facts applied. Fuses multiplications and additions, and forbids any later fusing. */
void rh_contract(struct rh_unit *unit);

/* Needs SROA and no facts applied. Returns the arguments that are worth making constant. */
uint32_t rh_specialisable_arguments(struct rh_unit *unit);

/* Applies all the request's facts but `distinct`, and states the ranges of coordinates. */
void rh_apply_facts(struct rh_unit *unit);

/* For vectors. Keeps the loads on the sides of a branch from becoming one. */
void rh_keep_loads_apart(struct rh_unit *unit);

/* Needs the facts folded. Sets info.assumes_64_lanes from the calls of __rh_note_reach, and removes them. */
void rh_check_reaches(struct rh_unit *unit);

/* In a large frame, gives one place to variables that are never alive together. */
void rh_share_locals(struct rh_unit *unit);

/* Needs inlining done. Restates `noalias` and the `distinct` fact in forms that other threads cannot falsify. */
void rh_mark_aliasing(struct rh_unit *unit);

/* Needs the attributes that clang gave the kernel. */
bool rh_wants_debugging(const struct rh_unit *unit);
/* Keeps LLVM's passes from the functions that have debug information, and makes that fit the CPU. Replaces the unit's
 * module. */
bool rh_begin_debugging(struct rh_unit *unit);

#endif
