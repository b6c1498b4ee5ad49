/* What a pointer is derived from, by offsets, casts and choices, and what is derived from it. */
#ifndef RH_COMPILER_ANALYSIS_ORIGINS_H
#define RH_COMPILER_ANALYSIS_ORIGINS_H

#include "compiler/ir/unit.h"

enum { RH_MAX_ORIGINS = 8 };

struct rh_origins {
    /* Variables, parameters, loads and calls. If there are too many, the pointer itself stands for them. */
    LLVMValueRef items[RH_MAX_ORIGINS];
    unsigned count;
    bool may_be_null;
};

/* Leaves out null and undefined pointers. */
struct rh_origins rh_origins_of(struct rh_arena *arena, LLVMValueRef pointer);

/* The only origin of a pointer that is never null, or NULL. */
LLVMValueRef rh_base_of(struct rh_arena *arena, LLVMValueRef pointer);

/* Whether two origins may lead into one object, given the facts of the launch. */
bool rh_origins_may_meet(const struct rh_unit *unit, LLVMValueRef a, LLVMValueRef b);

enum rh_derivation { RH_BY_OFFSETS, RH_BY_CHOICES_TOO };

struct rh_derived {
    LLVMValueRef *pointers; /* the first is the one that was asked about */
    LLVMUseRef *uses;       /* of those, other than to derive another */
    size_t pointer_count, use_count;
    bool is_mixed; /* a choice may give a pointer that is not among them */
};

struct rh_derived rh_derived_from(struct rh_arena *arena, LLVMValueRef pointer, enum rh_derivation derivation);

/* Whether the use is the address of a load or a store. Most other uses let the pointer escape. */
bool rh_is_address_use(LLVMUseRef use);

#endif
