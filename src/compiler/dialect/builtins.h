/* AMD's intrinsics that are more than another name for a function of the device library: those that take any type, or
 * only some operands, and those that depend on the chip. Each has a rule. */
#ifndef RH_COMPILER_DIALECT_BUILTINS_H
#define RH_COMPILER_DIALECT_BUILTINS_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"
#include "format/chips.h"

bool rh_builtin_has_rule(LLVMValueRef function);
/* Whether an intrinsic comes to no more than primitives, with a rule or without. */
bool rh_builtin_is_primitive(LLVMValueRef function);
/* Takes any direct call. If a rule cannot lower it, returns the words that follow "is not supported"; else NULL. */
const char *rh_builtin_objection(LLVMValueRef call);
/* Replaces all calls of a function that has a rule, and deletes it. */
void rh_lower_builtin(struct rh_unit *unit, LLVMValueRef function);

/* Whether a type is clang's for a buffer's description, which becomes a vector of four words before linking. */
bool rh_is_buffer(LLVMTypeRef type);
/* Changes the name of a function that takes or gives that type, in place, to that of the one for words. */
void rh_rename_for_buffer_words(char *name);

/* The rest is for the rules. An objection is as above. A builder has the unit's builder placed before the call, and
 * returns what takes the place of its result. `stem` is rh_amdgcn_stem()'s. */

/* Needs clang's attributes. */
const struct rh_chip *rh_chip_of(LLVMValueRef instruction);
/* Whether the chip's eight-bit floats are the FNUZ forms, and not the Open Compute Project's. */
bool rh_has_fnuz(LLVMValueRef instruction);

const char *rh_packet_objection(LLVMValueRef call, const char *stem);
LLVMValueRef rh_build_packet(struct rh_unit *unit, LLVMValueRef call, const char *stem);

const char *rh_buffer_objection(LLVMValueRef call, const char *stem);
LLVMValueRef rh_build_buffer_access(struct rh_unit *unit, LLVMValueRef call, const char *stem);

const char *rh_matrix_objection(LLVMValueRef call, const char *stem);
LLVMValueRef rh_build_matrix(struct rh_unit *unit, LLVMValueRef call, const char *stem);

#endif
