/* Replaces the inline PTX of CUDA functions by plain IR, which then runs on every device. See docs/ptx.md. */
#ifndef RH_COMPILER_INLINE_PTX_INLINE_PTX_H
#define RH_COMPILER_INLINE_PTX_INLINE_PTX_H

#include "compiler/ir/unit.h"

struct rh_ptx_refusal {
    LLVMValueRef call; /* NULL if nothing was refused */
    const char *instruction;
    const char *reason; /* or NULL */
};

/* Needs every use of a function to be a call of it. Leaves AMD's assembly, and stops at the first refusal. */
struct rh_ptx_refusal rh_translate_inline_ptx(struct rh_unit *unit);

#endif
