/* The hardware leaves a loop for other lanes of the warp only at an instruction YIELD, which PTX cannot spell. The
 * assembler puts one in a loop that has a volatile or atomic read, but not for a fence alone. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/waits.h"
#include "compiler/prepare/prepare.h"
#include "compiler/ptx/warps/warps.h"

/* Takes a load, or a call of a function that may have some. */
static void make_volatile(struct rh_map *seen, LLVMValueRef read)
{
    if (LLVMIsALoadInst(read) && rh_is_plain_access(read) && rh_agreement_of(read) != RH_AGREE_ALWAYS &&
        !LLVMIsAAllocaInst(rh_root_of(rh_accessed_pointer(read))))
        LLVMSetVolatile(read, true);
    if (rh_callee(read) && !rh_map_at(seen, rh_callee(read))->number++)
        RH_EACH_BLOCK (block, rh_callee(read))
            RH_EACH_INSTRUCTION (instruction, block)
                make_volatile(seen, instruction);
}

void rh_ptx_yield_in_waits(struct rh_unit *unit)
{
    rh_pass_require(unit, NULL, RH_FORM_LOOPS);
    struct rh_map interactions = rh_find_interactions(unit), seen = {.arena = &unit->arena};
    RH_EACH_FUNCTION (function, unit->module) {
        struct rh_cfg cfg;
        if (LLVMIsDeclaration(function) || rh_has_string_attribute(function, RH_FROM_LIBRARY))
            continue;
        rh_cfg_init(&cfg, &unit->arena, function);
        const struct rh_node *nodes = rh_make_nodes(&unit->arena, &cfg);
        for (unsigned i = 0; i < cfg.loop_count; i++) {
            struct rh_awaited awaited = rh_find_awaited(unit, &interactions, &cfg, nodes, cfg.loops[i]);
            for (size_t j = 0; j < awaited.count; j++)
                make_volatile(&seen, awaited.reads[j]);
        }
    }
}
