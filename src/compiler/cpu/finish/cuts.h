/* Where a long function is cut into pieces. */
#ifndef RH_COMPILER_CPU_FINISH_CUTS_H
#define RH_COMPILER_CPU_FINISH_CUTS_H

#include "compiler/cfg/cfg.h"
#include "compiler/ir/unit.h"

struct rh_cutting {
    struct rh_cfg cfg;  /* which has no loops if it is irreducible */
    unsigned *piece_of; /* by block; each piece is a run of them */
    unsigned piece_count;
};

bool rh_is_worth_cutting(const struct rh_unit *unit, unsigned vector_bytes, LLVMValueRef function);
/* Needs a function whose blocks can all be reached. */
void rh_choose_cuts(struct rh_unit *unit, unsigned vector_bytes, LLVMValueRef function, struct rh_cutting *cutting);

#endif
