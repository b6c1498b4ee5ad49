/* Undoes LLVM's spelling of `(long)(int)x` as a pair of shifts, which hides from every analysis that it is an index. */
#ifndef RH_COMPILER_OPT_EXTENSIONS_H
#define RH_COMPILER_OPT_EXTENSIONS_H

#include "compiler/ir/unit.h"

/* The next run of instcombine makes the shifts again. */
void rh_restore_extensions(struct rh_unit *unit);

#endif
