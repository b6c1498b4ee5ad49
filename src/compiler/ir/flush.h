/* A flush turns a denormal float into a zero of the same sign, and leaves any other as it is. Until a back end spells
 * it, it is a call that LLVM does not fold. */
#ifndef RH_COMPILER_IR_FLUSH_H
#define RH_COMPILER_IR_FLUSH_H

#include "compiler/ir/unit.h"

/* Followed by the length of the vector, or 0. Code objects keep the name, for inline PTX. */
#define RH_FLUSH_PREFIX "__rh_flush."

/* Takes a float or a vector of them. */
LLVMValueRef rh_build_flush(LLVMBuilderRef builder, LLVMValueRef value);

bool rh_is_flush(LLVMValueRef value);
/* The value under any flushes. */
LLVMValueRef rh_unflushed(LLVMValueRef value);

/* Whether a flush is known to leave a value as it is. */
bool rh_is_flushed(LLVMValueRef value);

/* Replaces each flush by what `spell` builds before it. */
void rh_spell_flushes(struct rh_unit *unit, LLVMValueRef (*spell)(struct rh_unit *unit, LLVMValueRef flush));

/* A way to spell one for any target. */
LLVMValueRef rh_flush_bits(struct rh_unit *unit, LLVMValueRef flush);

#endif
