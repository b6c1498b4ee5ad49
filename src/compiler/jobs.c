#include "compiler/jobs.h"

#include <string.h>

#include "compiler/pack/pack.h"
#include "compiler/pass/pass.h"
#include "compiler/prepare/prepare.h"
#include "compiler/targets.h"

struct packing {
    const struct rh_bitcode *inputs;
    size_t count;
    struct rh_bitcode *object;
};

static bool run_pack(struct rh_unit *unit, void *data)
{
    const struct packing *packing = data;
    unit->target = rh_targets;
    return rh_passes_init(unit) && rh_pack(unit, packing->inputs, packing->count, packing->object);
}

bool rh_run_packing(const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object, char **error)
{
    return rh_unit_run(NULL, run_pack, &(struct packing){inputs, count, object}, error);
}

static bool run_compile(struct rh_unit *unit, void *code)
{
    unit->target = &rh_targets[unit->request->target.kind];
    if (!rh_passes_init(unit))
        return false;
    struct rh_compile_request *general = RH_NEW(&unit->arena, struct rh_compile_request, 1);
    *general = *unit->request;
    general->facts = (struct rh_facts){.quick = general->facts.quick, .flat = general->facts.flat};
    if (memcmp(&general->facts, &unit->request->facts, sizeof general->facts) != 0 &&
        !rh_pass_choose(unit, RH_PASS_SPECIALISE))
        unit->request = general;
    return unit->target->compile(unit, code);
}

bool rh_run_compilation(const struct rh_compile_request *request, struct rh_code *code, char **error)
{
    return rh_unit_run(request, run_compile, code, error);
}

static bool run_identify(struct rh_unit *unit, void *digest)
{
    return rh_passes_init(unit) && rh_identify_kernel(unit, digest);
}

bool rh_run_identification(const struct rh_compile_request *request, struct rh_digest *digest, char **error)
{
    return rh_unit_run(request, run_identify, digest, error);
}
