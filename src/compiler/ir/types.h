/* Substitutes one type for another throughout structs and arrays. */
#ifndef RH_COMPILER_IR_TYPES_H
#define RH_COMPILER_IR_TYPES_H

#include <llvm-c/Core.h>

#include "compiler/ir/map.h"

/* Starts as {substitute, {.arena = arena}}. `substitute` is asked about every type but a struct or an array. */
struct rh_retyping {
    LLVMTypeRef (*substitute)(LLVMTypeRef type);
    struct rh_map known;
};

/* The same type if nothing in it changes. */
LLVMTypeRef rh_retype(struct rh_retyping *retyping, LLVMTypeRef type);

/* A constant struct, array or vector. */
LLVMValueRef rh_constant_compound(LLVMTypeRef type, LLVMValueRef *members);

#endif
