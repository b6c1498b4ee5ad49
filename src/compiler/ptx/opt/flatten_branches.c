/* The assembler turns one short branch into predicates, but not a chain of them, and it moves no load across the rest.
 * In a loop that sorts each element into a few cases, every load would then wait for the last one's branches. */
#include "compiler/opt/flatten.h"
#include "compiler/ptx/opt/opt.h"

enum { MOST_OPERATIONS = 16 };

static bool pays(void *context, const struct rh_basic_block *top, struct rh_basic_blocks sides)
{
    (void)context;
    unsigned size = 0, branches = 0;
    RH_EACH_OF (side, sides) {
        branches += side->successors.count > 1;
        RH_EACH_INSTRUCTION (instruction, side->ref)
            size += LLVMIsATerminatorInst(instruction) ? 0 : rh_ptx_size_of(instruction);
    }
    return top->loop && branches && size <= MOST_OPERATIONS;
}

void rh_ptx_flatten_branches(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    if (rh_flatten(unit, &cfg, rh_make_nodes(&unit->arena, &cfg), pays, NULL))
        rh_pass_tidy(unit);
    else
        rh_pass_idle(unit);
}
