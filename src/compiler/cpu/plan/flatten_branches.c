/* A divergent branch costs a vector its masks, a test for each side and a blend for each result. If the sides only
 * compute a few values, as in rounding to bfloat16, it is cheaper to compute them all and select. LLVM does that only
 * within a scalar processor's limits. */
#include "compiler/cpu/plan/plan.h"
#include "compiler/opt/flatten.h"

enum { MOST_OPERATIONS = 10 /* simple ones on 32 bits, or what costs as much */ };

static bool pays(void *context, const struct rh_basic_block *top, struct rh_basic_blocks sides)
{
    const struct rh_function_plan *plan = context;
    uint64_t cost = 0;
    RH_EACH_OF (side, sides)
        RH_EACH_INSTRUCTION (instruction, side->ref)
            if (!LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction))
                cost += rh_vector_cost(plan, instruction);
    return rh_node(plan->analysis, top)->splits && cost <= MOST_OPERATIONS * rh_simple_cost(plan);
}

bool rh_flatten_branches(struct rh_simd *simd, const struct rh_analysis *analysis)
{
    return rh_flatten(simd->unit, &analysis->cfg, analysis->nodes, pays,
                      &(struct rh_function_plan){simd, analysis, NULL});
}
