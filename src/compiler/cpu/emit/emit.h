/* Writes the vector form of a whole function. */
#ifndef RH_COMPILER_CPU_EMIT_EMIT_H
#define RH_COMPILER_CPU_EMIT_EMIT_H

#include "compiler/cpu/vector/vector.h"

/* Declares the vector form of a function, and writes its body. The kernel's runs one warp, in which barriers, yields,
 * the warp's first thread and its frame are still primitives. */
void rh_declare_vector_function(struct rh_simd *simd, LLVMValueRef function);
void rh_emit_vector_function(struct rh_simd *simd, const struct rh_analysis *analysis, uint64_t frame_size);

/* calls.c */
void rh_emit_call(struct rh_emitter *e, LLVMValueRef call);

/* checks.c: either of the checker's primitives */
void rh_emit_check(struct rh_emitter *e, LLVMValueRef call);

/* scalar_tail.c: finishes a loop one lane at a time, from the present values of the header's phis. Defines the phis of
 * the loop's exits, and returns for each exit the lanes that took it. */
LLVMValueRef *rh_emit_scalar_tail(struct rh_emitter *e, const struct rh_loop *loop);

/* flow.c: writes all the function's blocks under the current mask. `result` is a variable, or NULL. */
void rh_emit_body(struct rh_emitter *e, LLVMValueRef result);
/* function.c: any instruction but a phi or a terminator. */
void rh_emit_instruction(struct rh_emitter *e, LLVMValueRef instruction);

#endif
