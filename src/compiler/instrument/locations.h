/* Where in the source each site stands, with the calls that it was inlined into. */
#ifndef RH_COMPILER_INSTRUMENT_LOCATIONS_H
#define RH_COMPILER_INSTRUMENT_LOCATIONS_H

#include "compiler/ir/unit.h"

/* While functions have the source's attributes: keeps what the reports need to know of each function. Does nothing
 * unless checks are asked for. */
void rh_check_note_functions(struct rh_unit *unit, bool (*is_from_hip_library)(LLVMValueRef function));

/* While the kernel has its debug information. */
void rh_add_title(struct rh_checks *checks);

#endif
