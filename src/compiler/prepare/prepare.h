/* The part of the pipeline that both back ends share. */
#ifndef RH_COMPILER_PREPARE_PREPARE_H
#define RH_COMPILER_PREPARE_PREPARE_H

#include "compiler/ir/unit.h"
#include "util/hash.h"

/* Needs unit->machine. Fills unit->module, unit->kernel, and those parts of unit->info that do not
 * depend on the device.
 *
 * The module then has the machine's triple and data layout, and holds the kernel and what it reaches:
 * - The kernel is the only external definition. Its parameters are clang's: scalars, and `byref` aggregates. Each
 *   lies in the argument buffer at the next multiple of its alignment (its `align` attribute if it is `byref`).
 *   One more follows for each member.
 * - Every call is direct, with the C convention. Functions are inlined, but for recursive ones and large ones with
 *   several callers; one that reaches an ordering primitive or an atomic or volatile read stays only if recursive.
 * - AMD's intrinsics, attributes and `optnone` are gone and the device library is linked. Declarations are
 *   primitives (ir/ops.h, with attributes true to their effects), generic LLVM intrinsics that round exactly, and
 *   the target's own externals. Traps are __rh_trap. Address spaces and sync scopes are as clang wrote them.
 * - Variables are shared ones, the data segment's (RH_DATA_PREFIX), and the device library's constant tables.
 * - Contraction is decided, the warp size and the request's facts are constants, and `noalias` lets no access
 *   cross a barrier or a fence.
 * - Shifts and divisions have a result for every operand, and conversions to integers are saturating intrinsics.
 * - SROA has run, but no pass that reshapes loops. Where lanes must meet there are marks (lockstep/lockstep.h).
 * Under unit->debugging, functions with debug information are neither inlined nor optimised. */
bool rh_prepare(struct rh_unit *unit);

/* Instead of that: a hash of all that it would read from the request's bitcode. */
bool rh_identify_kernel(struct rh_unit *unit, struct rh_digest *digest);

/* The bytes of a thread's variables that are in memory, along the deepest chain of calls without recursion. */
uint64_t rh_private_bytes(struct rh_unit *unit);

/* Has zero, and -1 where that could overflow, divide as 1 does, and puts the sign right. Builds at the builder, and
 * returns what has taken the division's place. */
LLVMValueRef rh_guard_division(LLVMBuilderRef builder, LLVMValueRef division);

/* Lanes that have nothing to give pass an uninitialised value to a shuffle, perhaps through other functions. Were that
 * undefined, the optimiser would conclude that there are no such lanes, and drop the test that guards them. So every
 * function that is linked needs this. */
void rh_accept_undefined(LLVMValueRef function);

/* The most threads that a block of the prepared kernel may have, which it keeps in a string attribute. */
uint32_t rh_launch_bound(LLVMValueRef kernel);
#define RH_LAUNCH_BOUND "rh-launch-bound"

/* The string attribute of the device library's functions. */
#define RH_FROM_LIBRARY "rh-from-library"

/* Whether rh_prepare() can resolve a function that device code declares and does not define. Needs no request. */
enum rh_provision { RH_LACKED, RH_PROVIDED, RH_PROVIDED_AS_ANOTHER_TYPE };
enum rh_provision rh_prepare_provides(struct rh_unit *unit, LLVMValueRef declaration);
/* Takes any direct call. If it is of a builtin that cannot be translated, returns the words that follow "is not
 * supported"; else NULL. */
const char *rh_prepare_objection(struct rh_unit *unit, LLVMValueRef call);

#endif
