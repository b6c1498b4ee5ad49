/* LLVM replaces a loop that only sums a polynomial of its counter by a formula. The pass for that also widens the
 * counters of all other loops, which doubles their vectors, so it runs only where every inner loop is of that kind. */
#include "compiler/analysis/counters.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/pass/pass.h"

static bool is_polynomial(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMAdd:
    case LLVMSub:
    case LLVMShl:
    case LLVMMul:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMICmp:
    case LLVMBr:
        return true;
    default:
        return false;
    }
}

static bool is_series(const struct rh_cfg *cfg, const struct rh_loop *loop)
{
    RH_EACH_INSTRUCTION (instruction, loop->header->ref)
        if (!is_polynomial(instruction))
            return false;
    return rh_loop_blocks(cfg, loop).count == 1;
}

void rh_sum_series(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    for (unsigned i = 0; i < cfg.loop_count; i++)
        if (rh_is_innermost(&cfg, cfg.loops[i]) && !is_series(&cfg, cfg.loops[i]))
            return;
    if (cfg.loop_count)
        rh_pass_tidy(unit);
}
