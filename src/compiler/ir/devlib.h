/* The device library's bitcode, built from src/devlib. */
#ifndef RH_COMPILER_IR_DEVLIB_H
#define RH_COMPILER_IR_DEVLIB_H

#include "abi/request.h"

/* Static bytes in clang's amdgcn dialect, with no call of llvm.amdgcn.*. Functions are linkonce_odr or internal, so
 * linking takes only those that are reached. Both targets define the same names for code objects to call. */
struct rh_bitcode rh_devlib(enum rh_target_kind kind);

#endif
