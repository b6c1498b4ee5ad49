/* Which function of the device library stands in for an intrinsic. */
#ifndef RH_COMPILER_PREPARE_NAMES_H
#define RH_COMPILER_PREPARE_NAMES_H

#include <stdbool.h>

enum { RH_NAME_SIZE = 128 };

/* For "llvm.amdgcn.a.b", suffixes included, writes the primitive that it is or else "__rh_amdgcn_a_b". Returns false
 * for any other name. */
bool rh_amdgcn_replacement(const char *intrinsic, char name[RH_NAME_SIZE]);

/* For an intrinsic whose rounding LLVM leaves open, returns the <stem> of "__ocml_<stem>_f32". Otherwise NULL. */
const char *rh_inexact_stem(const char *intrinsic);

#endif
