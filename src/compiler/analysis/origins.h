/* What a pointer is derived from, by offsets, casts and choices. */
#ifndef RH_COMPILER_ANALYSIS_ORIGINS_H
#define RH_COMPILER_ANALYSIS_ORIGINS_H

#include "compiler/ir/unit.h"

enum { RH_MAX_ORIGINS = 8 };

struct rh_origins {
    /* Variables, parameters, loads and calls. If there are too many, the pointer itself stands for them. */
    LLVMValueRef items[RH_MAX_ORIGINS];
    unsigned count;
};

/* Leaves out null and undefined pointers. */
struct rh_origins rh_origins_of(struct rh_arena *arena, LLVMValueRef pointer);

/* Whether two origins may lead into one object, given the facts of the launch. */
bool rh_origins_may_meet(const struct rh_unit *unit, LLVMValueRef a, LLVMValueRef b);

#endif
