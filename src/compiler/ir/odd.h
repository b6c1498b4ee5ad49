/* A result that is first rounded to odd, with bits to spare, then rounds to nearest as the exact one would. See Boldo
 * and Melquiond, "When double rounding is odd". These take a double, a float or a vector of floats. */
#ifndef RH_COMPILER_IR_ODD_H
#define RH_COMPILER_IR_ODD_H

#include "compiler/ir/unit.h"

LLVMValueRef rh_build_real_bits(struct rh_unit *unit, LLVMValueRef real);

/* Takes a value that was rounded to nearest, and the exact one less that, which is NaN if either is not finite. */
LLVMValueRef rh_build_odd(struct rh_unit *unit, LLVMValueRef rounded, LLVMValueRef error);

#endif
