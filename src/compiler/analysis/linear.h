/* Takes an address apart into a root, multiples of integers, and a constant. It relies on the promises of operations
 * not to wrap, so it holds wherever the address is accessed. */
#ifndef RH_COMPILER_ANALYSIS_LINEAR_H
#define RH_COMPILER_ANALYSIS_LINEAR_H

#include "compiler/ir/ir.h"
#include "compiler/ir/unit.h"

enum { RH_MAX_TERMS = 8 };

struct rh_linear {
    LLVMValueRef root; /* which may be in another address space */
    uint64_t constant;
    unsigned count;
    struct rh_term {
        LLVMValueRef value; /* no two terms have the same, and the same extension */
        uint64_t factor;
        bool is_signed;
    } terms[RH_MAX_TERMS];
};

/* Returns false if it has too many terms. */
bool rh_linear_address(struct rh_unit *unit, LLVMValueRef pointer, struct rh_linear *address);

#endif
