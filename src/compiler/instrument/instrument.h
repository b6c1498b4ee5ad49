/* Instruments a kernel for the checker. Each function does nothing unless the request's target asks for checks. */
#ifndef RH_COMPILER_INSTRUMENT_INSTRUMENT_H
#define RH_COMPILER_INSTRUMENT_INSTRUMENT_H

#include "abi/check.h"
#include "compiler/ir/unit.h"

/* Needs code that no pass has touched. Notes the loads that the source has, unlike those that copies will become. */
void rh_check_note_loads(struct rh_unit *unit);

/* Needs that too. Notes where variables are unwritten. Passes over the functions with that string attribute. */
void rh_check_note_declarations(struct rh_unit *unit, const char *from_library);

/* Needs inlining and SROA done, and no pass that merges or speculates accesses. Adds CPU_CHECK_ACCESS, CPU_CHECK_SYNC
 * and calls of the other functions in abi/check.h. */
void rh_check_instrument(struct rh_unit *unit);

/* Needs the primitives lowered, and lets no more passes reason about what lanes exchange. */
void rh_check_lower_slots(struct rh_unit *unit);

/* For a kernel that has been instrumented. */
const struct rh_check_site *rh_check_site(const struct rh_unit *unit, uint32_t number);

/* Records where a shared variable lies. Returns how many unused bytes must follow it. */
uint64_t rh_check_place_shared(struct rh_unit *unit, LLVMValueRef variable, uint64_t offset, uint64_t size);

/* Defines RH_CHECK_TABLE. */
void rh_check_add_table(struct rh_unit *unit);

#endif
