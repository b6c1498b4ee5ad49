/* Chooses the target. Code for one of AMD's chips runs on no other, so it is the GPU's own. */
#include <string.h>

#include "compiler/gcn/gcn.h"
#include "compiler/ir/machine.h"

const struct rh_chip *rh_gcn_chip(const struct rh_unit *unit)
{
    return rh_chip_named(unit->request->target.processor);
}

unsigned rh_gcn_wave_size(const struct rh_unit *unit)
{
    return RH_MAX(rh_gcn_chip(unit)->warp_size, unit->request->target.warp_size);
}

bool rh_gcn_make_machine(struct rh_unit *unit)
{
    const struct rh_chip *chip = rh_gcn_chip(unit);
    if (!chip || !rh_chip_is_target(chip))
        return rh_unit_fail(unit, "the GPU %s is not supported", unit->request->target.processor);
    unit->generation = rh_chip_number(chip);
    const char *features = rh_gcn_wave_size(unit) == 64 ? "+wavefrontsize64" : "+wavefrontsize32";
    return rh_use_machine(unit,
                          &(struct rh_machine_kind){"amdgcn-amd-amdhsa", chip->name, features,
                                                    LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelDefault});
}

/* LLVM ends the value with a zero byte. */
static const char *attribute_of(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    return attribute ? LLVMGetStringAttributeValue(attribute, &(unsigned){0}) : NULL;
}

/* A function that names no chip is one that packing made. */
bool rh_gcn_runs_as_written(const struct rh_unit *unit, LLVMValueRef function)
{
    const char *name = attribute_of(function, "target-cpu"), *features = attribute_of(function, "target-features");
    if (!name)
        return true;
    const struct rh_chip *chip = rh_gcn_chip(unit);
    unsigned lanes = features && strstr(features, "+wavefrontsize64") ? 64 : chip->warp_size;
    return rh_chip_named(name) == chip && lanes == unit->request->target.warp_size;
}
