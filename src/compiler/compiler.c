#include "compiler/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cpu/cpu.h"
#include "compiler/ir/shelter.h"
#include "compiler/pack/pack.h"
#include "compiler/pass.h"
#include "compiler/ptx/ptx.h"

struct packing {
    const struct rh_bitcode *inputs;
    size_t count;
    struct rh_bitcode *object;
};

static bool run_pack(struct rh_unit *unit, void *data)
{
    const struct packing *packing = data;
    return rh_passes_init(unit) && rh_pack(unit, packing->inputs, packing->count, packing->object);
}

static bool pack(const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object, char **error)
{
    return rh_unit_run(NULL, run_pack, &(struct packing){inputs, count, object}, error);
}

static bool run_compile(struct rh_unit *unit, void *code)
{
    if (!rh_passes_init(unit))
        return false;
    struct rh_compile_request *general = RH_NEW(&unit->arena, struct rh_compile_request, 1);
    *general = *unit->request;
    general->facts = (struct rh_facts){.outline = general->facts.outline};
    if (memcmp(&general->facts, &unit->request->facts, sizeof general->facts) != 0 &&
        !rh_pass_choose(unit, RH_PASS_SPECIALISE))
        unit->request = general;
    return unit->request->target.kind == RH_TARGET_NVIDIA ? rh_ptx_compile(unit, code) : rh_cpu_compile(unit, code);
}

static bool compile(const struct rh_compile_request *request, struct rh_code *code, char **error)
{
    char *reason = NULL;
    *code = (struct rh_code){0};
    *error = NULL;
    if (rh_unit_run(request, run_compile, code, &reason))
        return true;
    free(code->bytes);
    *code = (struct rh_code){0};
    if (reason && asprintf(error, "cannot compile the kernel %s: %s", request->kernel, reason) < 0)
        *error = NULL;
    free(reason);
    return false;
}

RH_EXPORT const struct rh_compiler rh_compiler_interface = {pack, compile, rh_shelter_has_ended};
