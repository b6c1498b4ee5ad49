/* Structs, arrays and vectors, treated alike. */
#ifndef RH_COMPILER_IR_COMPOUND_H
#define RH_COMPILER_IR_COMPOUND_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

bool rh_is_compound(LLVMTypeRef type);
/* Zero for any other type. */
unsigned rh_member_count(LLVMTypeRef type);
LLVMTypeRef rh_member_type(LLVMTypeRef type, unsigned index);

LLVMValueRef rh_build_member(LLVMBuilderRef builder, LLVMValueRef compound, unsigned index);
LLVMValueRef rh_build_with_member(LLVMBuilderRef builder, LLVMValueRef compound, unsigned index, LLVMValueRef member);

#endif
