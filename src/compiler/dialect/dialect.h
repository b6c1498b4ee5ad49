/* Turns what is AMD's own in clang's code, its builtins, assembly and printf, into primitives and library calls. */
#ifndef RH_COMPILER_DIALECT_DIALECT_H
#define RH_COMPILER_DIALECT_DIALECT_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* Needs the device library not linked yet. Gives printf its strings under any format, and its result. */
void rh_complete_printf(struct rh_unit *unit);

/* Needs that too. Whether the device is the chip that the kernel was compiled for. */
bool rh_is_native(const struct rh_unit *unit);

/* Needs that too. Turns AMD's intrinsics and assembly into calls of primitives and library functions. On the chip that
 * they were written for, it leaves all but those that are no more than a primitive. */
bool rh_translate_builtins(struct rh_unit *unit);

/* Does the same with traps and inexact maths, on any chip. */
bool rh_lower_intrinsics(struct rh_unit *unit);

#endif
