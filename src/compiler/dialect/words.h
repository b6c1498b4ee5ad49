/* Values as AMD's registers hold them: in 32-bit words, the low one first. */
#ifndef RH_COMPILER_DIALECT_WORDS_H
#define RH_COMPILER_DIALECT_WORDS_H

#include <llvm-c/Core.h>

enum { RH_MAX_WORDS = 32 };

/* Zero for a type that is no number, pointer or vector of numbers. A pointer has its size on our targets. */
unsigned rh_bit_count(LLVMTypeRef type);
/* Zero for such a type too, and for one that needs more than RH_MAX_WORDS. */
unsigned rh_word_count(LLVMTypeRef type);

/* The bits beyond the value's are zero. */
LLVMValueRef rh_build_word(LLVMBuilderRef builder, LLVMValueRef value, unsigned index);
/* Takes the low bits of rh_word_count(type) words. */
LLVMValueRef rh_build_from_words(LLVMBuilderRef builder, LLVMTypeRef type, const LLVMValueRef *words);
/* Takes the low bits of a value, or extends it with zeros. */
LLVMValueRef rh_build_resized(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type);

#endif
