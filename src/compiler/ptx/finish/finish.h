/* The last passes, which work around LLVM's code generator and NVIDIA's assembler. */
#ifndef RH_COMPILER_PTX_FINISH_FINISH_H
#define RH_COMPILER_PTX_FINISH_FINISH_H

#include "compiler/ptx/lower/lower.h"

/* No optimiser may follow. Puts each loop of one block ahead of its exit. */
void rh_ptx_order_exits(struct rh_unit *unit);

/* No optimiser may follow. Works around a fault of the driver's assembler in functions that are called. */
void rh_ptx_guard_returns(struct rh_unit *unit);

/* Works on the finished text, around a fault of the driver's assembler. Fails only if memory runs out. */
bool rh_ptx_mend_stores(struct rh_code *code);

#endif
