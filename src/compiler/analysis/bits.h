/* Proves bits of an integer to be zero, from the masks and shifts that compute it. */
#ifndef RH_COMPILER_ANALYSIS_BITS_H
#define RH_COMPILER_ANALYSIS_BITS_H

#include <llvm-c/Core.h>
#include <stdint.h>

/* Those that may be set. Takes an integer of at most 64 bits. */
uint64_t rh_possible_bits(LLVMValueRef value);

#endif
