/* Structs, arrays and vectors, treated alike. */
#ifndef RH_COMPILER_IR_COMPOUND_H
#define RH_COMPILER_IR_COMPOUND_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

#include "compiler/ir/arena.h"

bool rh_is_compound(LLVMTypeRef type);
/* Zero for any other type. */
unsigned rh_member_count(LLVMTypeRef type);
LLVMTypeRef rh_member_type(LLVMTypeRef type, unsigned index);
/* A scalar type, or a vector of it that is as long as `like`. */
LLVMTypeRef rh_shaped_like(LLVMTypeRef element, LLVMTypeRef like);

LLVMValueRef rh_build_member(LLVMBuilderRef builder, LLVMValueRef compound, unsigned index);
LLVMValueRef rh_build_with_member(LLVMBuilderRef builder, LLVMValueRef compound, unsigned index, LLVMValueRef member);
LLVMValueRef rh_build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned count);
/* An integer of the type of `like`, or that in each element. */
LLVMValueRef rh_build_constant_like(LLVMBuilderRef builder, LLVMValueRef like, int64_t value);
/* Picks `count` elements of `a` and then `b`, which may be NULL: those that `indices` lists, or without it those from
 * `first` on. One that is out of range is poison. */
LLVMValueRef rh_build_shuffle(LLVMBuilderRef builder, struct rh_arena *arena, LLVMValueRef a, LLVMValueRef b,
                              const int *indices, unsigned first, unsigned count);

#endif
