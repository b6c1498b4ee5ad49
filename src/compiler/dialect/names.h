/* The names of intrinsics: which function of the device library stands in for one, and what the source calls it. */
#ifndef RH_COMPILER_DIALECT_NAMES_H
#define RH_COMPILER_DIALECT_NAMES_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#define RH_AMD_INTRINSIC "llvm.amdgcn."

enum { RH_NAME_SIZE = 128 };

/* For "llvm.amdgcn.a.b", suffixes included, writes the primitive that it is or else "__rh_amdgcn_a_b". Returns false
 * for any other name. */
bool rh_amdgcn_replacement(const char *intrinsic, char name[RH_NAME_SIZE]);

/* For one of AMD's intrinsics, writes the "a.b" without the suffixes that spell its types. Returns false for any other
 * function. */
bool rh_amdgcn_stem(LLVMValueRef function, char stem[RH_NAME_SIZE]);

/* Writes the builtin that clang makes an intrinsic from. It is right for those that we refuse. Returns false if the
 * function is none of AMD's. */
bool rh_builtin_name(LLVMValueRef function, char name[RH_NAME_SIZE]);

/* For an intrinsic whose rounding LLVM leaves open, returns the <stem> of "__ocml_<stem>_f32". Otherwise NULL. */
const char *rh_inexact_stem(const char *intrinsic);

#endif
