#ifndef RH_COMPILER_PACK_STATICS_H
#define RH_COMPILER_PACK_STATICS_H

#include <llvm-c/Core.h>

/* Needs one file's code, as clang writes it. */
void rh_pack_expose_statics(LLVMModuleRef module);

#endif
