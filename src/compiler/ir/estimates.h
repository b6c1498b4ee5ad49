/* An estimate is the reciprocal or the square root of a float that may be off by a few units in the last place, and may
 * take a denormal for zero. It is LLVM's own operation with no flag but `afn`, which its passes fold and move but do
 * not merge with the arithmetic around it. Each target spells it in its own way. */
#ifndef RH_COMPILER_IR_ESTIMATES_H
#define RH_COMPILER_IR_ESTIMATES_H

#include "compiler/ir/ir.h"

/* Of the device library's functions for fast maths. */
#define RH_FAST_PREFIX "__rh_fast_"

/* Whether the source lets an operation of any kind be approximated. Takes any value. */
bool rh_may_estimate(LLVMValueRef value);

LLVMValueRef rh_build_reciprocal_estimate(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef rh_build_root_estimate(LLVMBuilderRef builder, LLVMValueRef value);

/* LLVM may have given such a quotient another dividend than 1. Both take any value. */
bool rh_is_quotient_estimate(LLVMValueRef value);
bool rh_is_root_estimate(LLVMValueRef value);

#endif
