/* cub/ and thrust/ lead to libraries that are written in HIP. Their warp functions have no masks, and go ahead with
 * whichever lanes are at them, so they are right only in lockstep. */
#include "compiler/analysis/effects.h"
#include "compiler/ir/ir.h"
#include "compiler/progress/progress.h"

bool rh_is_from_hip_library(LLVMValueRef function)
{
    return rh_attribute(function, LLVMAttributeFunctionIndex, "noprofile") != NULL;
}

bool rh_borrows_lockstep(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions(unit);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_is_from_hip_library(function) && rh_map_get(&interactions, function).number & RH_READS_LANES)
            return true;
    return false;
}

void rh_hold_to_lockstep(struct rh_unit *unit)
{
    if (unit->progress.hazard)
        rh_unit_fail(unit, "it has %s, and also calls hipCUB or rocPRIM, which need a warp's lanes to stay in step",
                     unit->progress.hazard);
    unit->progress = (struct rh_progress){0};
    unit->is_cuda = false;
}
