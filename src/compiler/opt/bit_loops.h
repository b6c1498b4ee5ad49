/* Replaces the loops that count the bits of a word by instructions. LLVM does so only for some targets, and only where
 * the test that enters the loop has kept one exact form. */
#ifndef RH_COMPILER_OPT_BIT_LOOPS_H
#define RH_COMPILER_OPT_BIT_LOOPS_H

#include "compiler/ir/unit.h"

/* For the kernel's own loops. Needs them simplified and rotated. */
void rh_replace_bit_loops(struct rh_unit *unit);

#endif
