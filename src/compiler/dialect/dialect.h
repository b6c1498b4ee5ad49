/* Turns what is AMD's own in clang's code, its builtins, assembly and printf, into primitives and library calls. */
#ifndef RH_COMPILER_DIALECT_DIALECT_H
#define RH_COMPILER_DIALECT_DIALECT_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

/* Needs the device library not linked yet. Gives printf its strings under any format, and its result. */
void rh_complete_printf(struct rh_unit *unit);

/* Turns AMD's intrinsics and assembly, traps and inexact maths into calls of primitives and library functions. */
bool rh_lower_intrinsics(struct rh_unit *unit);

#endif
