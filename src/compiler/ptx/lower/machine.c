/* Chooses the target. PTX for an older GPU runs on any newer one, so a GPU that LLVM does not know gets the newest
 * that it does. */
#include <stdio.h>

#include "compiler/ir/machine.h"
#include "compiler/ptx/lower/lower.h"

/* Each GPU with the first PTX version that can name it. Older ones cannot schedule a warp's threads apart, which the
 * device library relies on. */
static const struct {
    uint32_t sm, ptx;
} gpus[] = {{70, 63}, {75, 63}, {80, 70}, {86, 71}, {89, 78}, {90, 78}, {100, 86}, {103, 88}, {110, 90}, {120, 87}};

static const uint32_t versions[] = {63, 64, 65, 70, 71, 72, 73, 74, 75, 76, 77,
                                    78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90};

bool rh_ptx_make_machine(struct rh_unit *unit)
{
    static const char triple[] = "nvptx64-nvidia-cuda";
    const struct rh_target *wanted = &unit->request->target;
    uint32_t sm = 0, ptx = 0;
    for (size_t i = 0; i < RH_COUNT(versions) && versions[i] <= wanted->ptx_version; i++)
        ptx = versions[i];
    for (size_t i = 0; i < RH_COUNT(gpus); i++)
        if (gpus[i].sm <= wanted->sm && gpus[i].ptx <= ptx)
            sm = gpus[i].sm;
    if (!sm)
        return rh_unit_fail(unit, "sm_%u with PTX %u.%u is too old", wanted->sm, wanted->ptx_version / 10,
                            wanted->ptx_version % 10);

    unit->generation = wanted->sm;
    char processor[16], features[16];
    snprintf(processor, sizeof processor, "sm_%u", sm);
    snprintf(features, sizeof features, "+ptx%u", ptx);
    return rh_use_machine(unit, &(struct rh_machine_kind){triple, processor, features, LLVMCodeGenLevelAggressive,
                                                          LLVMRelocDefault, LLVMCodeModelDefault});
}
