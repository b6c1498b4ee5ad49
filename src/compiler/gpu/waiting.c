/* Finds out whether a kernel ends by itself, whatever else runs. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/polling.h"
#include "compiler/gpu/gpu.h"
#include "compiler/ir/ops.h"
#include "compiler/pass/pass.h"
#include "compiler/prepare/prepare.h"

/* The heap and printf wait too, but never for the program. */
bool rh_may_wait(struct rh_unit *unit)
{
    struct rh_map interactions = rh_find_interactions_without(unit, RH_FROM_LIBRARY);
    if (!(rh_map_get(&interactions, unit->kernel).number & (RH_POLLS | RH_FENCES)) &&
        !rh_first_call(unit->module, RH_OP_CLOCK) && !rh_first_call(unit->module, RH_OP_WALL_CLOCK))
        return false;
    RH_EACH_FUNCTION (function, unit->module) {
        if (LLVMIsDeclaration(function) || rh_has_string_attribute(function, RH_FROM_LIBRARY))
            continue;
        rh_pass_require(unit, function, RH_FORM_LOOPS);
        if (rh_find_polls(unit, &interactions, function, NULL))
            return true;
    }
    return false;
}
