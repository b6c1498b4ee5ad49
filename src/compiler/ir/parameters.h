/* The argument buffer, which is laid out as a struct of the kernel's parameters is on the host. */
#ifndef RH_COMPILER_IR_PARAMETERS_H
#define RH_COMPILER_IR_PARAMETERS_H

#include "compiler/ir/unit.h"

struct rh_parameter {
    uint64_t offset, size, alignment;
    bool is_byref;
};

/* Where one of unit->kernel's parameters lies, if those before it end at `end`. The same under any data layout. */
struct rh_parameter rh_place_parameter(const struct rh_unit *unit, unsigned index, uint64_t end);

/* Needs unit->kernel as clang wrote it. Notes the parameters that are less aligned than their types in the IR say: a
 * _BitInt, and a packed struct that is passed as its only member. */
void rh_note_alignments(struct rh_unit *unit);

/* The type to load a parameter as: its own, unless it has bits to spare, which the host may leave set. */
LLVMTypeRef rh_stored_type(const struct rh_unit *unit, LLVMTypeRef type);
/* A parameter's value, from such a load. */
LLVMValueRef rh_build_from_stored(struct rh_unit *unit, LLVMValueRef stored, LLVMTypeRef type);

#endif
