/* The vector forms of instructions that have no effects. */
#ifndef RH_COMPILER_CPU_ARITH_ARITH_H
#define RH_COMPILER_CPU_ARITH_ARITH_H

#include "compiler/analysis/ranges.h"
#include "compiler/cpu/vector/vector.h"

/* arithmetic.c: the vector form of an instruction that has no effects; NULL, with nothing written, if there is none */
LLVMValueRef rh_widen(struct rh_emitter *e, LLVMValueRef instruction);

/* division.c: the same for a quotient or remainder of integers */
LLVMValueRef rh_divide(struct rh_emitter *e, LLVMValueRef instruction);

/* exponents.c: the same for a call of ldexp or frexp */
LLVMValueRef rh_widen_exponent(struct rh_emitter *e, LLVMValueRef call);

/* dot_products.c: the same for a dot product within a word */
LLVMValueRef rh_widen_dot(struct rh_emitter *e, LLVMValueRef call);

/* byte_picks.c: the same for a choice of bytes from two words */
LLVMValueRef rh_widen_pick(struct rh_emitter *e, LLVMValueRef call);

/* packed.c: the same for a cast to one integer from a short vector whose elements are all computed alike */
LLVMValueRef rh_widen_packed(struct rh_emitter *e, LLVMValueRef cast);

/* half_pairs.c: the same for arithmetic on the two halves of a word */
LLVMValueRef rh_widen_half_pair(struct rh_emitter *e, LLVMValueRef call);

enum { RH_MAX_PARTS = 8 };

/* One value for each part of a word. */
struct rh_pack {
    LLVMValueRef parts[RH_MAX_PARTS];
    unsigned count;
};

/* Whether a value is a short vector that is made by putting in each of its elements. */
bool rh_find_parts(LLVMValueRef vector, struct rh_pack *pack);

/* byte_bounds.c: of all four, read as signed */
struct rh_bounds rh_byte_bounds(LLVMValueRef word);

/* pure_calls.c */
LLVMValueRef rh_widen_call(struct rh_emitter *e, LLVMValueRef call);
/* A SLEEF function on scalars, rounded as it would be on vectors; NULL for any other instruction. */
LLVMValueRef rh_scalar_maths(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef *inputs);

/* Writes out the dot products within a word that did not become vector code. Their names start so. */
void rh_spell_dots(struct rh_unit *unit);
#define RH_DOT_PREFIX RH_PARTS_PREFIX "dot."
/* Likewise the choices of bytes. */
void rh_spell_picks(struct rh_unit *unit);
#define RH_PICK_NAME RH_PARTS_PREFIX "pick"
/* And the arithmetic on pairs of halves. */
void rh_spell_half_pairs(struct rh_unit *unit);
/* The same in scalar code, if there is so much of it that compiling would be slow. */
void rh_spell_many_half_pairs(struct rh_unit *unit);
#define RH_HALVES_PREFIX RH_PARTS_PREFIX "halves."

#endif
