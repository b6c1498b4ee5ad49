/* Turns clang's device bitcode into a code object whose kernels can be compiled one at a time. */
#ifndef RH_COMPILER_PACK_PACK_H
#define RH_COMPILER_PACK_PACK_H

#include "compiler/ir/unit.h"

/* Links the inputs and makes `object`, which the caller frees. In its bitcode:
 * - Every function is linkonce_odr and has no comdat, so that linking a kernel brings only what it reaches.
 * - No function's address is taken and every call is direct. An address is a number, a hash of the name; an
 *   indirect call goes to a dispatcher, which calls the function of that number and type, or llvm.trap.
 * - Variables are shared ones and the data segment's (RH_DATA_PREFIX). The latter are declarations, or
 *   available_externally where their value never changes.
 * - Assembly is blank, and every function that is only declared is one that `prepare` provides. */
bool rh_pack(struct rh_unit *unit, const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object);

#endif
